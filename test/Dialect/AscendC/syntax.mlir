// RUN: ascend-opt %s --split-input-file | ascend-opt --split-input-file | FileCheck %s
// RUN: %if pyasc-tools %{ ascend-opt %s --split-input-file | sh -c '"$PYASC_BIN/ascir-opt" --split-input-file'  %}

// CHECK-LABEL: @types
// CHECK-SAME: !ascendc.local_tensor<8x?xf16>
// CHECK-SAME: !ascendc.global_tensor<*xbf16>
// CHECK-SAME: !ascendc.que_bind<vecin, vecout, 2>
// CHECK-SAME: memref<?x!ascendc.cube_tiling, 22>
func.func private @types(!ascendc.local_tensor<8x?xf16>, !ascendc.global_tensor<*xbf16>,
                         !ascendc.que_bind<vecin, vecout, 2>, memref<?x!ascendc.cube_tiling, 22>)
    attributes {ascendc.api = #ascendc.api<name = "Add">, ascendc.sample = #ascendc.sample<3>}

// -----

// CHECK-LABEL: @tensors
func.func @tensors(%n: i64, %i: i32) {
  // CHECK: %[[T:.*]] = ascendc.local_tensor_auto(%{{.*}}) input : <*xf32>
  %t = ascendc.local_tensor_auto(%n) input : <*xf32>
  // CHECK: ascendc.local_tensor.subindex %[[T]][%{{.*}}] : !ascendc.local_tensor<*xf32>, i32,
  %u = ascendc.local_tensor.subindex %t[%i] : !ascendc.local_tensor<*xf32>, i32, !ascendc.local_tensor<*xf32>
  // CHECK: ascendc.construct !ascendc.data_copy_params(%{{.*}}, %{{.*}}) [ui16, ui16] constexpr : i32, i32
  %p = ascendc.construct !ascendc.data_copy_params(%i, %i) [ui16, ui16] constexpr : i32, i32
  // CHECK: ascendc.set_flag mte2_v, %{{.*}} : i32
  ascendc.set_flag mte2_v, %i : i32
  return
}

// -----

// pyasc prints these and cannot read them back. We read them, and print what it can read.
// CHECK-LABEL: @unreadable_by_pyasc
func.func @unreadable_by_pyasc(%image: !ascendc.global_tensor<*xi8>, %config: !ascendc.aipp_params) {
  // CHECK-NEXT: ascendc.set_atomic_add {dtype = f16} : () -> ()
  ascendc.set_atomic_add  {dtype = f16} :
  // CHECK-NEXT: ascendc.get_icache_preload_status : i64
  %status = ascendc.get_icache_preload_status  :
  // CHECK-NEXT: ascendc.set_aipp_functions %arg0, , %arg1, format = RGB888_U8
  ascendc.set_aipp_functions %image, %config, format = RGB888_U8 : (!ascendc.global_tensor<*xi8>, !ascendc.aipp_params) -> ()
  // CHECK-NEXT: ascendc.set_atomic_none : () -> ()
  ascendc.set_atomic_none  :
  // CHECK-NEXT: return
  return
}

// -----

!matmul = !ascendc.matmul<gm, 0 : i32, f16, false, 0 : i32, gm, 0 : i32, f16, true, 0 : i32,
                          vecin, 1 : i32, f32, false, 0 : i32, gm, 0 : i32, f32, <do_norm = true>>

// CHECK-LABEL: @iterate
func.func @iterate(%m: !matmul, %b: i1, %c: !ascendc.local_tensor<*xf32>) {
  // CHECK-NEXT: ascendc.matmul.iterate {{.*}}<do_norm = true>>, i1, i1, , i1
  %0 = ascendc.matmul.iterate %m, %b, %b : !matmul, i1, i1, i1
  // CHECK-NEXT: ascendc.matmul.iterate {{.*}}, i1, i1, !ascendc.local_tensor<*xf32>, i1
  %1 = ascendc.matmul.iterate %m, %b, %b, %c : !matmul, i1, i1, <*xf32>, i1
  return
}
