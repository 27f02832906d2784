// A schedule that leaves its numbers to ascend-tune.

!kernel = !transform.ascend.kernel
!buffers = !transform.ascend.buffer
!ops = !transform.any_op
!count = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %written = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %kernel = transform.ascend.normalize %written : !kernel
    %buffers = transform.ascend.get_buffers %kernel : (!kernel) -> !buffers
    %private = transform.ascend.privatize %buffers : !buffers

    %factor = transform.tune.knob<"interleave"> options = [1, 2, 3, 4] -> !count
    %inner = transform.ascend.get_loops %kernel innermost : (!kernel) -> !ops
    %main, %rest = transform.ascend.interleave %inner by %factor : (!ops, !count) -> (!ops, !ops)

    transform.tune.alternatives<"order"> {
      transform.yield
    }, {
      %distance = transform.tune.knob<"prefetch"> options = [1, 2, 3, 4] -> !count
      %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
      transform.ascend.pipeline %loops distance %distance where_legal : !ops, !count
      transform.yield
    }

    %slots = transform.tune.knob<"slots"> options = [1, 2, 3, 4, 5] -> !count
    %tiles = transform.ascend.get_buffers %kernel : (!kernel) -> !buffers
    %rotating = transform.ascend.multi_buffer %tiles slots %slots as_fits : !buffers, !count
    transform.ascend.plan_memory %kernel drop_slots : !kernel
    transform.ascend.insert_sync %kernel : !kernel
    transform.ascend.finalize %kernel : !kernel
    transform.yield
  }
}
