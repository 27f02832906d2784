// RUN: ascend-opt %s --split-input-file --transform-interpreter --verify-diagnostics | FileCheck %s

!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
!ptr = memref<?xf32, 22>
!kernel = !transform.ascend.kernel
!ops = !transform.any_op

// Only what lies within the targets changes.
// CHECK-LABEL: @two_loops
// CHECK: ascend.buffer veccalc bytes 1024
// CHECK-COUNT-2: ascend.buffer veccalc bytes 256
func.func @two_loops(%px: !ptr) attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c64 = arith.constant 64 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, !ptr
  %outside = ascend.buffer veccalc bytes 1024 : !ub
  ascendc.data_copy_l2 %outside, %x, %c64 : !ub, !gm, i32
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 1024 : !ub
    ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  }
  scf.for %i = %c0 to %c2 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 1024 : !ub
    ascendc.data_copy_l2 %a, %x, %c64 : !ub, !gm, i32
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    transform.apply_patterns to %loops {
      transform.apply_patterns.ascend.shrink_buffers
    } : !ops
    transform.yield
  }
}

// -----

!kernel = !transform.ascend.kernel
!ops = !transform.any_op

// expected-warning @below {{normalize}}
func.func @not_normalized() attributes {ascendc.global} {
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernel = transform.ascend.get_kernels %root : (!ops) -> !kernel
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.repeats
    } : !kernel
    transform.yield
  }
}
