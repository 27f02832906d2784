// RUN: ascend-opt %s --split-input-file --transform-interpreter -o /dev/null | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!ops = !transform.any_op

// The loop starts at 2, so it is empty for n below that: the two loops must be too.
// CHECK-LABEL:   @side_by_side
// CHECK:         scf.for
// CHECK-COUNT-3:   data_copy_l2
// CHECK-COUNT-3:   abs_l2
// CHECK:           sqrt_l2
// CHECK:         scf.for
// CHECK:           abs_l2
// CHECK-NEXT:      sqrt_l2
func.func @side_by_side(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %c2 = arith.constant 2 : i32
  scf.for %i = %c2 to %n step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    %a = ascend.buffer veccalc bytes 256 : !ub
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
    ascendc.sqrt_l2 %a, %a, %c64 : !ub, !ub, i32
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %before = transform.ascend.snapshot %root : (!ops) -> !transform.any_param
    %loops = transform.ascend.get_loops %root : (!ops) -> !ops
    %main, %rest = transform.ascend.interleave %loops by 3 : (!ops) -> (!ops, !ops)
    transform.print %root : !ops
    transform.ascend.plan_memory %root : !ops
    transform.ascend.insert_sync %root scalar_waits : !ops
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

// CHECK-LABEL:   @short_and_long
// CHECK-NOT:     scf.for
// CHECK-COUNT-2: sqrt_l2
// CHECK:         scf.for %{{.*}} to %c32
func.func @short_and_long(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %c2 = arith.constant 2 : i32
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    %a = ascend.buffer veccalc bytes 256 : !ub
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
    ascendc.sqrt_l2 %a, %a, %c64 : !ub, !ub, i32
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  scf.for %i = %c0 to %c32 step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    %a = ascend.buffer veccalc bytes 256 : !ub
    ascendc.data_copy_l2 %a, %in, %c64 : !ub, !gm, i32
    ascendc.abs_l2 %a, %a, %c64 : !ub, !ub, i32
    ascendc.sqrt_l2 %a, %a, %c64 : !ub, !ub, i32
    ascendc.data_copy_l2 %out, %a, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %before = transform.ascend.snapshot %root : (!ops) -> !transform.any_param
    %loops = transform.ascend.get_loops %root : (!ops) -> !ops
    transform.ascend.unroll_fully %loops up_to 8 : !ops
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

// CHECK-LABEL: @running_sum
// CHECK:      add_l2 %[[SUM:[^,]*]],
// CHECK-NEXT: %[[COPY:.*]] = ascend.buffer vecout bytes 256
// CHECK-NEXT: data_copy_l2 %[[COPY]], %[[SUM]],
// CHECK-NEXT: data_copy_l2 %{{.*}}, %[[COPY]],
func.func @running_sum(%p: !ptr, %q: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c32 = arith.constant 32 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %p : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %q : !gm, !ptr
  %sum = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %sum, %x, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.add_l2 %sum, %sum, %sum, %c64 : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %out, %sum, %c64 : !gm, !ub, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %before = transform.ascend.snapshot %root : (!ops) -> !transform.any_param
    %kernels = transform.ascend.get_kernels %root : (!ops) -> !ops
    transform.apply_patterns to %kernels {
      transform.apply_patterns.ascend.stage_stores
    } : !ops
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
