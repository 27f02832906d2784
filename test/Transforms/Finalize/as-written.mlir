// Finishing a second time adds nothing.
// RUN: ascend-opt %s --split-input-file --schedule=%S/../Inputs/keep-sync.mlir -o %t
// RUN: FileCheck %s < %t
// RUN: ascend-opt %t --split-input-file --schedule=%S/../Inputs/keep-sync.mlir | FileCheck %s

!ub = !ascendc.local_tensor<*xf32>
!inner = !emitasc.py_struct<"Inner", [i32], ["count"]>
!outer = !emitasc.py_struct<"Outer", [!inner], ["inner"]>

// CHECK: module attributes {asc.enable_debug} {
// CHECK-NEXT: emitc.include "kernel_operator.h"
// CHECK-NEXT: emitasc.declare_py_struct !emitasc.py_struct<"Inner"
// CHECK-NEXT: emitasc.declare_py_struct !emitasc.py_struct<"Outer"
// CHECK-NEXT: func.func @not_ours
func.func @not_ours() {
  return
}

// CHECK-NOT: @handshake
func.func @handshake(%id: i32) attributes {ascendc.aicore} {
  ascendc.set_flag v_s, %id : i32
  ascendc.wait_flag v_s, %id : i32
  return
}

// CHECK: @by_hand(%arg0: {{.*}} {emitasc.kernel_arg = #emitasc<kernel_arg explicit>},
// CHECK-SAME: %arg1: memref<?xui64, 22> {emitasc.kernel_arg = #emitasc<kernel_arg ffts_addr>})
// CHECK-NEXT: ascendc.set_ffts_base_addr %arg1
// CHECK-NEXT: arith.constant 5
// CHECK-NEXT: ascendc.init_soc_state
// CHECK-NEXT: ascendc.set_flag v_s, %c5_i32
// CHECK-NEXT: ascendc.wait_flag v_s, %c5_i32
// CHECK-NEXT: ascendc.printf
// CHECK-NEXT: ascendc.pipe_barrier pipe_all
// CHECK-NEXT: return
func.func @by_hand(%tiling: memref<?x!outer, 22>) attributes {ascendc.global} {
  %id = arith.constant 5 : i32
  func.call @handshake(%id) : (i32) -> ()
  "ascendc.printf"() <{desc = "done"}> : () -> ()
  return
}

// -----

!matmul = !ascendc.matmul<gm, 0 : i32, f16, false, 0 : i32, gm, 0 : i32, f16, false, 0 : i32, gm, 0 : i32, f32, false, 0 : i32, gm, 0 : i32, f32, <>>

// CHECK: module attributes {asc.compile_mix} {
// CHECK-NEXT: emitc.include "kernel_operator.h"
// CHECK-NEXT: emitc.include "lib/matmul_intf.h"
// CHECK-NEXT: @mixed
// CHECK: ascendc.ascend_is_aic
// CHECK: ascendc.ffts_cross_core_sync
// CHECK-NOT: {{ffts_cross_core_sync|init_soc_state}}
// CHECK: regist_matmul_obj
func.func @mixed(%workspace: memref<?xui8, 22>) attributes {ascendc.global} {
  %pipe = ascendc.pipe
  %matmul = ascendc.construct !matmul()
  ascendc.regist_matmul_obj %pipe, %workspace, %matmul : !ascendc.pipe, memref<?xui8, 22>, !matmul
  return
}

// -----

!matmul = !ascendc.matmul<gm, 0 : i32, f16, false, 0 : i32, gm, 0 : i32, f16, false, 0 : i32, gm, 0 : i32, f32, false, 0 : i32, gm, 0 : i32, f32, <>>

// CHECK: emitc.verbatim "#define ASCENDC_CUBE_ONLY"
// CHECK-NEXT: emitc.include "kernel_operator.h"
// CHECK-NOT: ffts_cross_core_sync
module attributes {asc.matmul_cube_only} {
  emitc.verbatim "#define ASCENDC_CUBE_ONLY"
  func.func @cube_only(%workspace: memref<?xui8, 22>) attributes {ascendc.global} {
    %pipe = ascendc.pipe
    %matmul = ascendc.construct !matmul()
    ascendc.regist_matmul_obj %pipe, %workspace, %matmul : !ascendc.pipe, memref<?xui8, 22>, !matmul
    return
  }
}
