// Schedules kernels whose one scalar is a trip count, then schedules the result again. After each
// stage they must compute what they did at first.
!kernel = !transform.ascend.kernel
!param = !transform.any_param
module attributes {transform.with_named_sequence} {
  transform.named_sequence @compare(%kernel: !kernel {transform.readonly}, %first: !param {transform.readonly}) {
    transform.ascend.assert_equivalent %kernel, %first {scalars = [0], strict} : !kernel, !param
    transform.ascend.assert_equivalent %kernel, %first {scalars = [1], strict} : !kernel, !param
    transform.ascend.assert_equivalent %kernel, %first {scalars = [6], strict} : !kernel, !param
    transform.ascend.assert_equivalent %kernel, %first {scalars = [9], strict} : !kernel, !param
    transform.yield
  }
  transform.named_sequence @schedule(%written: !kernel {transform.consumed}, %first: !param {transform.readonly}) -> !kernel {
    %kernel = transform.ascend.normalize %written : !kernel
    transform.include @compare failures(propagate) (%kernel, %first) : (!kernel, !param) -> ()
    %tiles = transform.ascend.get_buffers %kernel : (!kernel) -> !transform.ascend.buffer
    transform.ascend.multi_buffer %tiles slots 2 : !transform.ascend.buffer
    transform.ascend.plan_memory %kernel drop_slots : !kernel
    transform.ascend.insert_sync %kernel : !kernel
    transform.ascend.finalize %kernel : !kernel
    transform.include @compare failures(propagate) (%kernel, %first) : (!kernel, !param) -> ()
    transform.yield %kernel : !kernel
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %written = transform.ascend.get_kernels %root : (!transform.any_op) -> !kernel
    %first = transform.ascend.snapshot %written : (!kernel) -> !param
    %once = transform.include @schedule failures(propagate) (%written, %first) : (!kernel, !param) -> !kernel
    %twice = transform.include @schedule failures(propagate) (%once, %first) : (!kernel, !param) -> !kernel
    transform.yield
  }
}
