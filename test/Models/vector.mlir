// The bytes and cycles of vector instructions.
// RUN: ascend-opt %s --ascend-describe --verify-diagnostics=only-expected -o /dev/null

!f32 = !ascendc.local_tensor<*xf32>
!f16 = !ascendc.local_tensor<*xf16>
!ui8 = !ascendc.local_tensor<*xui8>
!ui32 = !ascendc.local_tensor<*xui32>

func.func @counted(%x: f32, %n: i32) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c2048 = arith.constant 2048 : i32
  %c130 = arith.constant 130 : i32
  %c64 = arith.constant 64 : i32
  %c640 = arith.constant 640 : i32
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16
  // expected-remark @below {{V for 64 + 24 cycles; V writes #0: 8192 B; V reads #1: 8192 B; V reads #2: 8192 B; sets the mask; elementwise, may be in place}}
  ascendc.add_l2 %ub_f32, %ub_f32, %ub_f32, %c2048 : !f32, !f32, !f32, i32
  // expected-remark @below {{V for 8 + 31 cycles; V writes #0: 260 B}}
  ascendc.exp_l2 %ub_f16, %ub_f16, %c130 : !f16, !f16, i32
  // expected-remark @below {{V for 6 + 31 cycles; V updates #0: 256 B}}
  ascendc.axpy_l2 %ub_f32, %ub_f32, %x, %c64 : !f32, !f32, f32, i32
  // expected-remark @below {{V writes #0: (s0 * 4) B}}
  ascendc.duplicate_l2 %ub_f32, %x, %n : !f32, f32, i32

  // The wider type sets the number of repeats.
  // expected-remark @below {{V for 10 + 26 cycles; V writes #0: 1280 B; V reads #1: 2560 B; sets the mask; elementwise}}
  ascendc.cast_l2 %ub_f16, %ub_f32, %c640 {roundMode = 0 : i32} : !f16, !f32, i32

  // Without isSetMask, the count is in the register.
  // expected-remark @below {{V writes #0: any bytes; V reads #1: any bytes; uses the mask}}
  ascendc.muls_l2 %ub_f32, %ub_f32, %x, %c64 : !f32, !f32, f32, i32
  return
}

func.func @masked(%x: f32) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c64 = arith.constant 64 : i32
  %c4 = arith.constant 4 : i32
  %c1 = arith.constant 1 : i32
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  %c8 = arith.constant 8 : i32
  %c16 = arith.constant 16 : i32
  %c20 = arith.constant 20 : i32
  %c3 = arith.constant 3 : i32
  %cm56_i8 = arith.constant -56 : i8
  %c18446744073709551615_ui64 = "emitc.constant"() <{value = 18446744073709551615 : ui64}> : () -> ui64
  %c3_ui64 = "emitc.constant"() <{value = 3 : ui64}> : () -> ui64
  %c5_ui64 = "emitc.constant"() <{value = 5 : ui64}> : () -> ui64
  %c0_ui64 = "emitc.constant"() <{value = 0 : ui64}> : () -> ui64
  %true = arith.constant true
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16
  %p0 = ascendc.construct !ascendc.binary_repeat_params(%c1, %c0, %c2, %c8, %c1, %c16) : i32, i32, i32, i32, i32, i32
  // expected-remark @below {{V writes #0: 1024 B; V reads #1: 128 B; V reads #2: 32 B x 32 every 64}}
  ascendc.add_l0 %ub_f32, %ub_f32, %ub_f32, %c64, %c4, %p0 {isSetMask} : !f32, !f32, !f32, i32, i32, !ascendc.binary_repeat_params
  %p1 = ascendc.construct !ascendc.unary_repeat_params(%c1, %c2, %c8, %c16) : i32, i32, i32, i32
  // expected-remark @below {{V writes #0: 80 B x 3 every 256; V reads #1: up to 32 B x 3 every 64 x 3 every 512}}
  ascendc.abs_l0 %ub_f32, %ub_f32, %c20, %c3, %p1 {isSetMask} : !f32, !f32, i32, i32, !ascendc.unary_repeat_params

  // pyasc passes 200 repeats as a negative i8.
  %p2 = ascendc.construct !ascendc.unary_repeat_params()
  // expected-remark @below {{V writes #0: 51200 B}}
  ascendc.abs_l0 %ub_f32, %ub_f32, %c64, %cm56_i8, %p2 {isSetMask} : !f32, !f32, i32, i8, !ascendc.unary_repeat_params
  %p3 = ascendc.construct !ascendc.unary_repeat_params()
  // expected-remark @below {{V writes #0: 132 B x 2 every 256}}
  ascendc.abs_l1 %ub_f16, %ub_f16, %c18446744073709551615_ui64, %c3_ui64, %c2, %p3 {isSetMask} : !f16, !f16, ui64, ui64, i32, !ascendc.unary_repeat_params
  %p4 = ascendc.construct !ascendc.unary_repeat_params()
  // expected-remark @below {{V writes #0: up to 6 B}}
  ascendc.abs_l1 %ub_f16, %ub_f16, %c5_ui64, %c0_ui64, %c1, %p4 {isSetMask} : !f16, !f16, ui64, ui64, i32, !ascendc.unary_repeat_params
  %p5 = ascendc.construct !ascendc.unary_repeat_params()
  // expected-remark @below {{V writes #0: up to 512 B; V reads #1: up to 512 B; uses the mask}}
  ascendc.abs_l0 %ub_f16, %ub_f16, %c0, %c2, %p5 : !f16, !f16, i32, i32, !ascendc.unary_repeat_params
  // expected-remark @below {{V writes #0: 32 B x 4 every 64}}
  ascendc.duplicate_l0 %ub_f32, %x, %c8, %c4, %c1, %c2 {isSetMask} : !f32, f32, i32, i32, i32, i32
  %p6 = ascendc.construct !ascendc.copy_repeat_params(%c1, %c0, %c8, %c1) : i32, i32, i32, i32
  // expected-remark @below {{V writes #0: 512 B; V reads #1: 64 B}}
  ascendc.copy_l1 %ub_f32, %ub_f32, %c64, %c2, %p6, %true : !f32, !f32, i32, i32, !ascendc.copy_repeat_params, i1
  return
}

func.func @counter_mode() attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c4096 = arith.constant 4096 : i32
  %c1 = arith.constant 1 : i32
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32
  ascendc.set_mask_count
  %p0 = ascendc.construct !ascendc.unary_repeat_params()
  // expected-remark @below {{V writes #0: any bytes}}
  ascendc.abs_l0 %ub_f32, %ub_f32, %c4096, %c1, %p0 {isSetMask} : !f32, !f32, i32, i32, !ascendc.unary_repeat_params
  // expected-remark @below {{V writes #0: 16384 B}}
  ascendc.abs_l2 %ub_f32, %ub_f32, %c4096 : !f32, !f32, i32
  return
}

func.func @reductions(%n: i32) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c1024 = arith.constant 1024 : i32
  %false = arith.constant false
  %c64 = arith.constant 64 : i32
  %true = arith.constant true
  %c40 = arith.constant 40 : i32
  %c8 = arith.constant 8 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c128 = arith.constant 128 : i32
  %c4 = arith.constant 4 : i32
  %c2 = arith.constant 2 : i32
  %c20 = arith.constant 20 : i32
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16
  // expected-remark @below {{V for 112 + 46 cycles; V reads #1: 4096 B; flag V_S; S for 11 cycles; S writes #0: 4 B; flag S_V; flag S_MTE3; sets the mask; needs a TPipe}}
  ascendc.reduce_sum_l2 %ub_f32, %ub_f32, %ub_f32, %c1024 : !f32, !f32, !f32, i32
  // expected-remark @below {{flag V_S if s0 > 0}}
  ascendc.reduce_sum_l2 %ub_f32, %ub_f32, %ub_f32, %n : !f32, !f32, !f32, i32
  // expected-remark @below {{V clobbers #2: up to 128 B; flag V_S; S for 11 cycles; S writes #0: 4 B; S clobbers #2: up to 128 B; flag S_V; flag S_MTE3}}
  ascendc.reduce_max_l2 %ub_f32, %ub_f32, %ub_f32, %c1024, %false : !f32, !f32, !f32, i32, i1

  // One repeat gives its maximum and index straight away.
  // expected-remark @below {{V writes #0: 8 B; sets the mask; needs a TPipe}}
  ascendc.reduce_max_l2 %ub_f32, %ub_f32, %ub_f32, %c64, %true : !f32, !f32, !f32, i32, i1
  // expected-remark @below {{V writes #0: 32 B; V reads #1: 1280 B}}
  ascendc.whole_reduce_sum_l0 %ub_f32, %ub_f32, %c40, %c8, %c1, %c1, %c5 {isSetMask} : !f32, !f32, i32, i32, i32, i32, i32
  // expected-remark @below {{V writes #0: 4 B x 4 every 8}}
  ascendc.whole_reduce_max_l0 %ub_f16, %ub_f16, %c128, %c4, %c2, %c1, %c8 {isSetMask, order = 0 : i32} : !f16, !f16, i32, i32, i32, i32, i32
  // expected-remark @below {{V writes #0: 8 B;}}
  ascendc.whole_reduce_max_l0 %ub_f16, %ub_f16, %c128, %c4, %c1, %c1, %c8 {isSetMask, order = 2 : i32} : !f16, !f16, i32, i32, i32, i32, i32
  // expected-remark @below {{V for 3 + 38 cycles; V writes #0: 12 B x 2 every 32}}
  ascendc.block_reduce_sum_l0 %ub_f32, %ub_f32, %c2, %c20, %c1, %c1, %c8 : !f32, !f32, i32, i32, i32, i32, i32
  // expected-remark @below {{V writes #0: 256 B; V reads #1: 512 B}}
  ascendc.pair_reduce_sum_l0 %ub_f16, %ub_f16, %c2, %c128, %c1, %c1, %c8 {isSetMask} : !f16, !f16, i32, i32, i32, i32, i32
  return
}

func.func @selection(%x: f32) attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c200 = arith.constant 200 : i32
  %c64 = arith.constant 64 : i32
  %ub_ui8 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !ui8
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32

  // Compare rounds its count down to whole repeats.
  // expected-remark @below {{V writes #0: 24 B; V reads #1: 768 B; V reads #2: 768 B}}
  ascendc.compare_l2 %ub_ui8, %ub_f32, %ub_f32, %c200 {cmpMode = 0 : i64} : !ui8, !f32, !f32, i32
  // expected-remark @below {{V writes #0: 800 B; V reads #1: 25 B; V reads #2: 800 B; V reads #3: 800 B}}
  ascendc.select_l2 %ub_f32, %ub_ui8, %ub_f32, %ub_f32, %c200 {selMode = 2 : i32} : !f32, !ui8, !f32, !f32, i32
  // expected-remark @below {{V reads #1: up to 8 B}}
  ascendc.select_l2 %ub_f32, %ub_ui8, %ub_f32, %ub_f32, %c200 {selMode = 0 : i32} : !f32, !ui8, !f32, !f32, i32
  // expected-remark @below {{V reads #2: 256 B; sets the mask and the comparison register; needs a TPipe}}
  ascendc.select_scalar_l2 %ub_f32, %ub_ui8, %ub_f32, %x, %c64 {selMode = 1 : i32} : !f32, !ui8, !f32, f32, i32
  return
}

func.func @permutations() attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c4 = arith.constant 4 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c0 = arith.constant 0 : i32
  %c100 = arith.constant 100 : i32
  %c2 = arith.constant 2 : i32
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16
  %ub_ui32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !ui32
  %p0 = ascendc.construct !ascendc.brcb_repeat_params(%c1, %c8) : i32, i32
  // expected-remark @below {{V writes #0: 1024 B; V reads #1: 128 B}}
  ascendc.brcb_l0 %ub_f32, %ub_f32, %c4, %p0 : !f32, !f32, i32, !ascendc.brcb_repeat_params
  // expected-remark @below {{V writes #0: 200 B; V reads #1: any bytes; V reads #2: 400 B}}
  ascendc.gather_l2 %ub_f16, %ub_f16, %ub_ui32, %c0, %c100 : !f16, !f16, !ui32, i32, i32
  // expected-remark @below {{V writes #0: 512 B; V reads #1: 512 B}}
  ascendc.transpose %ub_f16, %ub_f16 : !f16, !f16
  // expected-remark @below {{V writes #0: 512 B; V reads #1: 128 B; V reads #2: 256 B}}
  ascendc.sort32 %ub_f16, %ub_f16, %ub_ui32, %c2 : !f16, !f16, !ui32, i32
  return
}

func.func @library() attributes {ascendc.global} {
  %c0_ui32 = "emitc.constant"() <{value = 0 : ui32}> : () -> ui32
  %c1024_ui32 = "emitc.constant"() <{value = 1024 : ui32}> : () -> ui32
  %c1024 = arith.constant 1024 : i32
  %false = arith.constant false
  %true = arith.constant true
  %ub_f32 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f32
  %ub_f16 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !f16
  %ub_ui8 = ascendc.local_tensor_v2 vecin, %c0_ui32, %c1024_ui32 : !ui8

  // 16 repeats of 5 unary instructions, an Exp and a Div: 176 cycles, with 167 for the six barriers.
  // expected-remark @below {{V for 343 + 31 cycles; V writes #0: 4096 B; V reads #1: 4096 B; sets the mask and the comparison register; takes 1024 B of stack; needs a TPipe}}
  ascendc.tanh %ub_f32, %ub_f32, %c1024, %false {operandSegmentSizes = array<i32: 1, 1, 0, 1, 1>} : !f32, !f32, i32, i1
  // expected-remark @below {{V reads #1: 2048 B; V clobbers #1: up to 2048 B; V clobbers #2: any bytes}}
  ascendc.erf %ub_f16, %ub_f16, %ub_ui8, %c1024, %true {operandSegmentSizes = array<i32: 1, 1, 1, 1, 1>} : !f16, !f16, !ui8, i32, i1
  // expected-remark @below {{V writes #0: any bytes}}
  ascendc.sin %ub_f32, %ub_f32, %false {operandSegmentSizes = array<i32: 1, 1, 0, 0, 1>} : !f32, !f32, i1
  return
}
