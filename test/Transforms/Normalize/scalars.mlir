// RUN: ascend-opt %s --schedule=%S/../Inputs/normalize.mlir | sed -n '/@counters/,$p' | FileCheck %s
// RUN: ascend-opt %s --schedule=%S/../Inputs/there-and-back.mlir -o /dev/null

!ptr = memref<?xf32, 22>
!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>

func.func @load(%tile: !ub, %pointer: !ptr, %row: i32) attributes {ascendc.aicore} {
  %count = arith.constant 64 : i32
  %all = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %all, %pointer : !gm, !ptr
  %offset = arith.muli %row, %count : i32
  %part = ascendc.global_tensor.subindex %all[%offset] : !gm, i32, !gm
  ascendc.data_copy_l2 %tile, %part, %count : !ub, !gm, i32
  return
}

func.func @store(%tile: !ub, %pointer: !ptr, %row: i32) attributes {ascendc.aicore} {
  %count = arith.constant 64 : i32
  %all = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %all, %pointer : !gm, !ptr
  %offset = arith.muli %row, %count : i32
  %part = ascendc.global_tensor.subindex %all[%offset] : !gm, i32, !gm
  ascendc.data_copy_l2 %part, %tile, %count : !gm, !ub, i32
  return
}

// One counter runs through a nest whose inner loop may be empty; the other counts down.
// CHECK-LABEL: @counters
// CHECK-NOT: iter_args
// CHECK: return
func.func @counters(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c6 = arith.constant 6 : i32
  %c40 = arith.constant 40 : i32
  %size = arith.constant 64 : i64
  %tile = ascendc.local_tensor_auto(%size) : !ub
  %total = scf.for %i = %c0 to %c3 step %c1 iter_args(%outer = %c2) -> i32 : i32 {
    %sums:2 = scf.for %j = %c4 to %n step %c3 iter_args(%up = %outer, %down = %c40) -> (i32, i32) : i32 {
      func.call @load(%tile, %xp, %down) : (!ub, !ptr, i32) -> ()
      func.call @store(%tile, %yp, %up) : (!ub, !ptr, i32) -> ()
      %higher = arith.addi %c2, %up : i32
      %lower = arith.subi %down, %c6 : i32
      scf.yield %higher, %lower : i32, i32
    }
    %next = arith.addi %sums#0, %c1 : i32
    scf.yield %next : i32
  }
  func.call @load(%tile, %xp, %c0) : (!ub, !ptr, i32) -> ()
  func.call @store(%tile, %yp, %total) : (!ub, !ptr, i32) -> ()
  return
}

// CHECK-LABEL: @invariants
// CHECK: arith.muli %arg2, %c192_i32
// CHECK: scf.for
// CHECK-NOT: arith.muli %arg2
// CHECK: arith.select
// CHECK: scf.if
// CHECK-NOT: arith.muli %arg2
func.func @invariants(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c7 = arith.constant 7 : i32
  %size = arith.constant 64 : i64
  scf.for %i = %c0 to %n step %c1 : i32 {
    %early = arith.cmpi slt, %i, %c2 : i32
    %row = scf.if %early -> i32 {
      %shifted = arith.addi %i, %c7 : i32
      scf.yield %shifted : i32
    } else {
      scf.yield %i : i32
    }
    %tile = ascendc.local_tensor_auto(%size) : !ub
    func.call @load(%tile, %xp, %row) : (!ub, !ptr, i32) -> ()
    scf.if %early {
      %far = arith.muli %n, %c3 : i32
      func.call @store(%tile, %yp, %far) : (!ub, !ptr, i32) -> ()
    }
  }
  return
}

// To pyasc, True is 1 and 2 is true.
// CHECK-LABEL: @booleans
// CHECK: global_tensor.subindex %{{.+}}[%c64_i32]
func.func @booleans(%xp: !ptr, %yp: !ptr, %n: i32) attributes {ascendc.global} {
  %c2 = arith.constant 2 : i32
  %size = arith.constant 64 : i64
  %tile = ascendc.local_tensor_auto(%size) : !ub
  %true = arith.trunci %c2 : i32 to i1
  %one = arith.extsi %true : i1 to i32
  func.call @load(%tile, %xp, %one) : (!ub, !ptr, i32) -> ()
  func.call @store(%tile, %yp, %n) : (!ub, !ptr, i32) -> ()
  return
}
