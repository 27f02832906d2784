// RUN: ascend-opt %s --transform-interpreter | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// A load, the op that changes it in place and a scalar read leave both loops,
// under a guard for the one that may be empty.
// CHECK-LABEL: @nest
// CHECK: %[[W:.*]] = ascend.buffer
// CHECK: %[[RUNS:.*]] = arith.cmpi slt, %c0_i32, %arg3
// CHECK: scf.if %[[RUNS]] -> (f32)
// CHECK:   data_copy_l2 %[[W]],
// CHECK:   exp_l2 %[[W]], %[[W]],
// CHECK:   get_value
// CHECK: scf.for
// CHECK-NEXT: scf.for
// CHECK-NOT: exp_l2
func.func @nest(%px: !ptr, %pw: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %w = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %w, %pw : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  scf.for %i = %c0 to %n step %c1 : i32 {
    scf.for %j = %c0 to %c2 step %c1 : i32 {
      %weights = ascend.buffer veccalc bytes 256 : !ub
      %a = ascend.buffer veccalc bytes 256 : !ub
      %last = arith.subi %n, %c1 : i32
      %from = ascendc.global_tensor.subindex %w[%last] : !gm, i32, !gm
      ascendc.data_copy_l2 %weights, %from, %c64 : !ub, !gm, i32
      ascendc.exp_l2 %weights, %weights, %c64 : !ub, !ub, i32
      %scale = ascendc.global_tensor.get_value %w, %c3 : !gm, i32, f32
      %row = arith.muli %i, %c2 : i32
      %tile = arith.addi %row, %j : i32
      %at = arith.muli %tile, %c64 : i32
      %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
      %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
      ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
      ascendc.mul_l2 %a, %a, %weights, %c64 : !ub, !ub, !ub, i32
      ascendc.muls_l2 %a, %a, %scale, %c64 {isSetMask} : !ub, !ub, f32, i32
      ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
    }
  }
  return
}

// These stay: a fill that the loop partly overwrites, a sum that grows, and a
// load of what the loop stores.
// CHECK-LABEL: @left_alone
// CHECK: scf.for
// CHECK:   duplicate_l2
// CHECK:   adds_l2
// CHECK-COUNT-2: data_copy_l2
func.func @left_alone(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %sum = ascend.buffer veccalc bytes 256 : !ub
  %one = arith.constant 1.0 : f32
  ascendc.data_copy_l2 %sum, %x, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    %b = ascend.buffer veccalc bytes 256 : !ub
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    ascendc.duplicate_l2 %a, %one, %c64 : !ub, f32, i32
    ascendc.adds_l2 %sum, %sum, %one, %c64 {isSetMask} : !ub, !ub, f32, i32
    ascendc.data_copy_l2 %a, %in, %c32 : !ub, !gm, i32
    ascendc.data_copy_l2 %b, %y, %c64 : !ub, !gm, i32
    ascendc.add_l2 %a, %a, %b, %c64 : !ub, !ub, !ub, i32
    ascendc.add_l2 %a, %a, %sum, %c64 : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    transform.ascend.hoist %loops where_legal : !ops
    transform.ascend.assert_equivalent %kernel, %before {scalars = [3]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [0]} : !kernel, !snapshot
    transform.yield
  }
}
