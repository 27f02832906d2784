// RUN: ascend-opt %s --transform-interpreter --canonicalize | FileCheck %s --check-prefixes=CHECK,FRONT
// RUN: sed 's/iterations 2/& back/' %s | ascend-opt --transform-interpreter --canonicalize \
// RUN:   | FileCheck %s --check-prefixes=CHECK,BACK

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op
!snapshot = !transform.any_param

// CHECK-LABEL: @run_time_bounds
// BACK: scf.for
// CHECK-COUNT-2: scf.if
// FRONT: scf.for
func.func @run_time_bounds(%px: !ptr, %py: !ptr, %n: i32)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  %zero = arith.constant 0.0 : f32
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  %total = scf.for %i = %c2 to %n step %c3 iter_args(%sum = %zero) -> f32 : i32 {
    %value = ascendc.global_tensor.get_value %x, %i : !gm, i32, f32
    ascendc.muls_l2 %a, %a, %value, %c64 {isSetMask} : !ub, !ub, f32, i32
    %next = arith.subf %value, %sum : f32
    scf.yield %next : f32
  }
  ascendc.adds_l2 %a, %a, %total, %c64 {isSetMask} : !ub, !ub, f32, i32
  ascendc.data_copy_l2 %y, %a, %c64 : !gm, !ub, i32
  return
}

// CHECK-LABEL: @too_short
// CHECK-NOT: scf.
// CHECK: exp_l2
// CHECK-NOT: {{scf\.|exp_l2}}
// CHECK: return
func.func @too_short(%px: !ptr, %n: i32) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %a = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %c1 step %c1 : i32 {
    ascendc.exp_l2 %a, %a, %c64 : !ub, !ub, i32
  }
  ascendc.data_copy_l2 %x, %a, %c64 : !gm, !ub, i32
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %kernel : (!kernel) -> !snapshot
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    transform.ascend.peel %loops iterations 2 : !ops
    transform.ascend.assert_equivalent %kernel, %before {scalars = [15]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [6]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [3]} : !kernel, !snapshot
    transform.ascend.assert_equivalent %kernel, %before {scalars = [-7]} : !kernel, !snapshot
    transform.yield
  }
}
