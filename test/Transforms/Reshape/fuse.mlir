// RUN: ascend-opt %s --transform-interpreter | FileCheck %s --implicit-check-not=scf.for

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// The second loop starts elsewhere, reads what the first stored up to then, and
// shares its temporary. The fill between them does not depend on the first.
// CHECK-LABEL: @producer_and_consumer
// CHECK: duplicate_l2
// CHECK: scf.for
// CHECK:   exp_l2
// CHECK:   add_l2
func.func @producer_and_consumer(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %t = ascend.buffer veccalc bytes 256 : !ub
  %ones = ascend.buffer veccalc bytes 256 : !ub
  %one = arith.constant 1.0 : f32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %at = arith.muli %i, %c64 : i32
    %tile = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %t, %tile, %c64 : !ub, !gm, i32
    ascendc.exp_l2 %t, %t, %c64 : !ub, !ub, i32
    ascendc.data_copy_l2 %tile, %t, %c64 : !gm, !ub, i32
  }
  ascendc.duplicate_l2 %ones, %one, %c64 : !ub, f32, i32
  %end = arith.addi %n, %c5 : i32
  scf.for %j = %c5 to %end step %c1 : i32 {
    %i = arith.subi %j, %c5 : i32
    %at = arith.muli %i, %c64 : i32
    %in = ascendc.global_tensor.subindex %x[%at] : !gm, i32, !gm
    %out = ascendc.global_tensor.subindex %y[%at] : !gm, i32, !gm
    ascendc.data_copy_l2 %t, %in, %c64 : !ub, !gm, i32
    ascendc.add_l2 %t, %t, %ones, %c64 : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %out, %t, %c64 : !gm, !ub, i32
  }
  return
}

// Steps differ, and both loops have results. The third needs one of those.
// CHECK-LABEL: @results
// CHECK: %[[BOTH:.*]]:2 = scf.for
// CHECK: scf.for
// CHECK:   muls_l2 {{.*}}, %[[BOTH]]#1,
func.func @results(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  %c7 = arith.constant 7 : i32
  %c18 = arith.constant 18 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %zero = arith.constant 0.0 : f32
  %a = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  %first = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %zero) -> f32 : i32 {
    %value = ascendc.global_tensor.get_value %x, %i : !gm, i32, f32
    %next = arith.addf %sum, %value : f32
    scf.yield %next : f32
  }
  %second = scf.for %i = %c7 to %c18 step %c3 iter_args(%sum = %zero) -> f32 : i32 {
    %value = ascendc.global_tensor.get_value %x, %i : !gm, i32, f32
    %next = arith.addf %sum, %value : f32
    scf.yield %next : f32
  }
  scf.for %i = %c0 to %c4 step %c1 : i32 {
    ascendc.muls_l2 %a, %a, %second, %c64 {isSetMask} : !ub, !ub, f32, i32
    ascendc.adds_l2 %a, %a, %first, %c64 {isSetMask} : !ub, !ub, f32, i32
  }
  ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %fused = transform.ascend.fuse %loops where_legal : (!ops) -> !ops
    transform.ascend.assert_equivalent %kernel, %before {scalars = [4]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [-1]} : !kernel, !snapshot
    transform.yield
  }
}
