// RUN: ascend-opt %s --split-input-file --ascend-emit -o /dev/null | FileCheck %s --match-full-lines

// CHECK: extern "C" __global__ __aicore__ void names(__gm__ bfloat16_t* v1_a_b___) {
// CHECK-NEXT: AscendC::printf("\"%d\"\n\\ \303\251", v1_a_b___);
// CHECK-NEXT: bfloat16_t c1_5_bf16 = 1.5000e+00;
// CHECK-NEXT: half c1_5_f16 = 1.50000e+00;
// CHECK-NEXT: float v2 = AscendC::Cast(c1_5_bf16);
// CHECK-NEXT: bfloat16_t v3 = AscendC::Cast(v2);
func.func @names(%p: memref<?xbf16, 22> loc("a b;*/")) attributes {ascendc.global} {
  ascendc.printf %p {desc = "\"%d\"\n\\ é"} : memref<?xbf16, 22>
  %0 = arith.constant 1.5 : bf16
  %1 = arith.constant 1.5 : f16
  %2 = arith.extf %0 : bf16 to f32
  %3 = arith.truncf %2 : f32 to bf16
  return
}

// -----

!tile = !ascendc.local_tensor<*xf16>
!repeat = !ascendc.unary_repeat_params

// An array whose name is taken gets a block of its own.
// CHECK: uint64_t v1_mask_list0[] = {v2, v2};
// CHECK-NEXT: AscendC::Abs<half, 1>(v1, v1, v1_mask_list0, v3, v4);
// CHECK-NEXT: { uint64_t v1_mask_list0[] = {v2, v2};
// CHECK-NEXT: AscendC::Exp<half, 0>(v1, v1, v1_mask_list0, v3, v4); };
// CHECK-NEXT: uint64_t v1_mask_list1[] = {v2, v2};
// CHECK-NEXT: AscendC::Abs<half, 0>(v1, v1, v1_mask_list1, v3, v4);
// CHECK-NEXT: { uint64_t v1_mask_list0[] = {static_cast<uint64_t>(v3), static_cast<uint64_t>(v3)};
func.func @masks(%t: !tile, %m: ui64, %n: i8, %r: !repeat) {
  ascendc.abs_l1 %t, %t, %m, %m, %n, %r {isSetMask} : !tile, !tile, ui64, ui64, i8, !repeat
  ascendc.exp_l1 %t, %t, %m, %m, %n, %r : !tile, !tile, ui64, ui64, i8, !repeat
  ascendc.abs_l1 %t, %t, %m, %m, %n, %r : !tile, !tile, ui64, ui64, i8, !repeat
  ascendc.reduce_sum_l1 %t, %t, %t, %n, %n, %n, %n : !tile, !tile, !tile, i8, i8, i8, i8
  return
}

// -----

!tile = !ascendc.local_tensor<*xf16>
!words = !ascendc.local_tensor<*xui64>
!params = !ascendc.trans_data_to_5hd_params

// CHECK: AscendC::LocalTensor<half> v1_list[] = {v1, v1};
// CHECK-NEXT: AscendC::LocalTensor<half> v1_list_1[] = {v1, v2};
// CHECK-NEXT: AscendC::TransDataTo5HD<half>(v1_list, v1_list_1, v4);
// CHECK: AscendC::TransDataTo5HD<half>(v4_dst_list, v4_src_list, v4);
// CHECK: AscendC::TransDataTo5HD<half>(v3, v3, v4);
func.func @lists(%a: !tile, %b: !tile, %w: !words, %p: !params, %i: i32) {
  ascendc.trans_data_to_5hd_tensor_list %a, %a, %a, %b, %p {operandSegmentSizes = array<i32: 2, 2, 1>} : !tile, !tile, !tile, !tile, !params
  %address = ascendc.local_tensor.get_phy_addr %a : !tile, ui64
  ascendc.trans_data_to_5hd_uint_list %address, %address, %p {operandSegmentSizes = array<i32: 1, 1, 1>} : ui64, ui64, !params
  ascendc.local_tensor.set_value %w, %i, %address : !words, i32, ui64
  ascendc.trans_data_to_5hd %w, %w, %p : !words, !words, !params
  return
}

// -----

!out = !ascendc.global_tensor<*xf16>
!product = !ascendc.local_tensor<*xf32>

// CHECK: AscendC::FixpipeConfig v4{static_cast<AscendC::CO2Layout>(c2_i32)};
// CHECK-NEXT: AscendC::Fixpipe<half, float, AscendC::CFG_COLUMN_MAJOR>(v1, v2, v3);
func.func @fixpipe(%g: !out, %c: !product, %p: !ascendc.fixpipe_params_v220) {
  %layout = arith.constant 2 : i32
  %config = ascendc.construct !ascendc.fixpipe_config(%layout) [!ascendc.co2_layout] : i32
  ascendc.fixpipe %g, %c, %p, %config : !out, !product, !ascendc.fixpipe_params_v220, !ascendc.fixpipe_config
  return
}

// -----

// CHECK: AscendC::AippParams<half> v3;
// CHECK-NEXT: v3.paddingParams.paddingMode = v1;
// CHECK-NEXT: v3.paddingParams.paddingValueCh0 = v2;
func.func @image(%mode: i32, %x: f16) {
  %0 = ascendc.construct !ascendc.aipp_padding_params(%mode, %x, %x, %x, %x) : i32, f16, f16, f16, f16
  %1 = ascendc.construct !ascendc.aipp_params(%0) : !ascendc.aipp_padding_params
  return
}

// -----

!tile = !ascendc.local_tensor<*xf16>

// CHECK: AscendC::Select<half, AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE>(v1, v1, v1, v2, v3);
func.func @select(%t: !tile, %n: i8, %r: !ascendc.binary_repeat_params) {
  ascendc.select_reg %t, %t, %t, %n, %r {selMode = 2 : i32} : !tile, !tile, !tile, i8, !ascendc.binary_repeat_params
  // With no template arguments, C++ would pick the overload that takes a scalar.
  // CHECK: AscendC::Select<half, AscendC::SELMODE::VSEL_CMPMASK_SPR>(v1, v1, v1, v2, v3);
  ascendc.select_reg %t, %t, %t, %n, %r {selMode = 0 : i32} : !tile, !tile, !tile, i8, !ascendc.binary_repeat_params
  // pyasc's tests fix this spelling, where nothing reads the result.
  // CHECK-NEXT: AscendC::Select(v1, v1, v1, v2, v3);
  ascendc.select_reg %t, %t, %t, %n, %r {selMode = 0 : i32} : !tile, !tile, !tile, i8, !ascendc.binary_repeat_params
  return
}

// A caller may read what a helper selects last.
// CHECK: AscendC::Select<half, AscendC::SELMODE::VSEL_CMPMASK_SPR>(v1, v1, v1, v2, v3);
func.func @helper(%t: !tile, %n: i8, %r: !ascendc.binary_repeat_params) attributes {ascendc.aicore} {
  ascendc.select_reg %t, %t, %t, %n, %r {selMode = 0 : i32} : !tile, !tile, !tile, i8, !ascendc.binary_repeat_params
  return
}
