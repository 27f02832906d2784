// RUN: ascend-opt %s --split-input-file --verify-diagnostics --transform-interpreter -o /dev/null \
// RUN:   | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!ops = !transform.any_op

// The guard moves with the load. The load from y stays, since the iteration
// before stores what it reads.
// CHECK-LABEL: @guarded
// CHECK:         %[[RING:.*]] = ascend.buffer veccalc bytes 256 slots 3
// CHECK-COUNT-2: ascendc.data_copy_l2
// CHECK:         scf.for %[[I:.*]] = %
// CHECK:           %[[AHEAD:.*]] = arith.addi %[[I]], %c2
// CHECK:           arith.cmpi slt, %[[AHEAD]]
// CHECK:             scf.if
// CHECK:               ascend.slot %[[RING]][%[[AHEAD]]]
// CHECK:               ascendc.data_copy_l2
// CHECK:           scf.if
// CHECK-NEXT:        ascend.slot %[[RING]][%[[I]]]
// CHECK-NEXT:        ascend.buffer
// CHECK-NEXT:        ascendc.data_copy_l2
// CHECK-NEXT:        ascendc.add_l2
func.func @guarded(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %c5 = arith.constant 5 : i32
  scf.for %i = %c1 to %n step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    %next = ascendc.global_tensor.subindex %out[%c64] : !gm, i32, !gm
    %early = arith.cmpi slt, %i, %c5 : i32
    scf.if %early {
      %a = ascend.buffer veccalc bytes 256 : !ub
      %b = ascend.buffer veccalc bytes 256 : !ub
      %spare = ascendc.global_tensor.subindex %in[%at] : !gm, i32, !gm
      ascendc.data_copy_l2 %a, %spare, %c64 : !ub, !gm, i32
      ascendc.data_copy_l2 %b, %out, %c64 : !ub, !gm, i32
      ascendc.add_l2 %b, %a, %b, %c64 : !ub, !ub, !ub, i32
      ascendc.data_copy_l2 %next, %b, %c64 : !gm, !ub, i32
    }
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %before = transform.ascend.snapshot %root : (!ops) -> !transform.any_param
    %loops = transform.ascend.get_loops %root : (!ops) -> !ops
    transform.ascend.pipeline %loops distance 2 : !ops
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

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!ops = !transform.any_op

// CHECK-LABEL: @three_stages
// CHECK-COUNT-2: bytes 256 slots 2
// CHECK:         scf.for
// CHECK:           scf.if
// CHECK:             data_copy_l2
// CHECK:           scf.if
// CHECK:             abs_l2
// CHECK:           }
// CHECK:           data_copy_l2
func.func @three_stages(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %c3 = arith.constant 3 : i32
  scf.for %i = %c0 to %n step %c3 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    %a = ascend.buffer veccalc bytes 256 : !ub
    %b = ascend.buffer veccalc bytes 256 : !ub
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    ascendc.abs_l2 %b, %a, %c64 : !ub, !ub, i32
    ascendc.data_copy_l2 %out, %b, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %before = transform.ascend.snapshot %root : (!ops) -> !transform.any_param
    %loops = transform.ascend.get_loops %root : (!ops) -> !ops
    transform.ascend.pipeline %loops stages {mte2 = 0, v = 1, mte3 = 2} : !ops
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

// -----

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!ops = !transform.any_op

func.func @recurrence(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  scf.for %i = %c0 to %n step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    // expected-error @below {{cannot run this 1 iteration(s) ahead}}
    ascendc.data_copy_l2 %a, %y, %c64 : !ub, !gm, i32
    // expected-note @below {{it may depend on this op, 1 iteration(s) earlier}}
    ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %loops = transform.ascend.get_loops %root : (!ops) -> !ops
    transform.ascend.pipeline %loops distance 1 where_legal : !ops
    transform.ascend.pipeline %loops distance 1 : !ops
    transform.yield
  }
}
