// RUN: ascend-opt %s --transform-interpreter --verify-diagnostics | FileCheck %s

!ops = !transform.any_op
!kernel = !transform.ascend.kernel
!buffers = !transform.ascend.buffer

// The second kernel is refused, so the first is left as it was too.
// CHECK-LABEL: @fine() attributes {ascendc.global}
// CHECK-NEXT: local_tensor_auto
// CHECK-NEXT: pipe_barrier
func.func @fine() attributes {ascendc.global} {
  %tile = ascendc.local_tensor_auto() : <8xf32>
  ascendc.pipe_barrier pipe_v
  return
}

// It is refused late, after its barrier has been dropped from the working copy.
// CHECK-LABEL: @refused() attributes {ascendc.global}
// CHECK-NEXT: pipe_barrier
func.func @refused() attributes {ascendc.global} {
  ascendc.pipe_barrier pipe_v
  %q = ascendc.queue : <vecin, 1>
  %tile = ascendc.que_bind.alloc_tensor %q : !ascendc.queue<vecin, 1>, !ascendc.local_tensor<*xf32>
  return
}

// CHECK-LABEL: @overlapping() attributes {ascend.chip = "910B3", ascend.may_alias, ascend.stage = "sequential"
module @other attributes {ascend.chip = "910B3"} {
  func.func @overlapping() attributes {ascendc.global} {
    return
  }
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    transform.sequence %root : !ops failures(suppress) {
    ^bb0(%inside: !ops):
      %all = transform.ascend.get_kernels %inside : (!ops) -> !kernel
      transform.ascend.normalize %all : !kernel
    }

    %overlapping = transform.ascend.get_kernels %root named "overlapping" : (!ops) -> !kernel
    transform.alternatives %overlapping : !kernel {
    ^bb0(%detached: !kernel):
      transform.ascend.normalize %detached may_alias : !kernel
    }

    // Every op takes an empty handle.
    %nothing = transform.structured.match ops{["scf.while"]} in %root : (!ops) -> !ops
    %none = transform.ascend.get_kernels %nothing : (!ops) -> !kernel
    %kernel = transform.ascend.normalize %none : !kernel
    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %tiles = transform.ascend.get_buffers %kernel : (!kernel) -> !buffers
    %readers = transform.ascend.get_readers %tiles : (!buffers) -> !ops
    %writers = transform.ascend.get_writers %tiles : (!buffers) -> !ops
    transform.ascend.match.pipe %loops v : !ops
    transform.ascend.finalize %kernel : !kernel
    %found = transform.merge_handles %loops, %readers, %writers : !ops
    %count = transform.num_associations %found : (!ops) -> !transform.param<i64>
    // expected-remark @below {{0 : i64}}
    transform.debug.emit_param_as_remark %count : !transform.param<i64>
    transform.yield
  }
}
