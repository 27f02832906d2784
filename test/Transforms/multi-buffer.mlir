// RUN: ascend-opt %s --transform-interpreter -o /dev/null | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!ops = !transform.any_op

// Tiles that each iteration fills anew move into the loop. The sum and the tile
// that is only half refilled carry data, so they keep one slot.
// CHECK-LABEL: @carried
// CHECK:      bytes 256 {sum}
// CHECK-NEXT: bytes 256 {partial}
// CHECK:      scf.for
// CHECK-DAG:    bytes 256 slots 3 {halves}
// CHECK-DAG:    bytes 256 slots 3 {local}
func.func @carried(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %sum = ascend.buffer veccalc bytes 256 {sum} : !ub
  %partial = ascend.buffer veccalc bytes 256 {partial} : !ub
  %halves = ascend.buffer veccalc bytes 256 {halves} : !ub
  %upper = ascendc.local_tensor.subindex %halves[%c32] : !ub, i32, !ub
  ascendc.data_copy_l2 %sum, %x, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %partial, %x, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    %t = ascend.buffer veccalc bytes 256 {local} : !ub
    ascendc.data_copy_l2 %partial, %in, %c32 : !ub, !gm, i32
    ascendc.data_copy_l2 %halves, %in, %c32 : !ub, !gm, i32
    ascendc.data_copy_l2 %upper, %in, %c32 : !ub, !gm, i32
    ascendc.mul_l2 %t, %halves, %partial, %c64 : !ub, !ub, !ub, i32
    ascendc.add_l2 %sum, %sum, %t, %c64 : !ub, !ub, !ub, i32
  }
  ascendc.data_copy_l2 %y, %sum, %c64 : !gm, !ub, i32
  return
}

// What the last iteration leaves is read, if there is a last iteration.
// CHECK-LABEL: @read_after
// CHECK: bytes 256 :
// CHECK: scf.for
func.func @read_after(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %t = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %t, %x, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %t, %in, %c64 : !ub, !gm, i32
  }
  ascendc.data_copy_l2 %y, %t, %c64 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %before = transform.ascend.snapshot %root : (!ops) -> !transform.any_param
    %tiles = transform.ascend.get_buffers %root : (!ops) -> !transform.ascend.buffer<ub>
    %slots = transform.param.constant 3 : i64 -> !transform.param<i64>
    %rotating = transform.ascend.multi_buffer %tiles slots %slots
        : !transform.ascend.buffer<ub>, !transform.param<i64>
    transform.print %root : !ops
    transform.ascend.plan_memory %root : !ops
    transform.ascend.insert_sync %root : !ops
    transform.ascend.check %root {strict, proven} : !ops
    transform.ascend.assert_equivalent %root, %before {scalars = [0], strict} : !ops, !transform.any_param
    transform.ascend.assert_equivalent %root, %before {scalars = [1], strict} : !ops, !transform.any_param
    transform.ascend.assert_equivalent %root, %before {scalars = [2], strict} : !ops, !transform.any_param
    transform.ascend.assert_equivalent %root, %before {scalars = [7], strict} : !ops, !transform.any_param
    transform.yield
  }
}
