// The script of ascend-auto-schedule. Copy it, edit it, and pass it to --schedule.

!kernel = !transform.ascend.kernel
!buffers = !transform.ascend.buffer
!ops = !transform.any_op
!count = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernels = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %fastest = transform.ascend.choose %kernels : !kernel {
    ^bb0(%written: !kernel):
      %scheduled = transform.include @schedule failures(propagate) (%written) : (!kernel) -> !kernel
      transform.yield %scheduled : !kernel
    }, {
    // A kernel that was synchronized by hand competes as it is, if it is right.
    ^bb0(%written: !kernel):
      transform.ascend.match.pipe %written fix : !kernel
      transform.yield %written : !kernel
    }
    transform.ascend.finalize %fastest keep_sync : !kernel
    //CHECK2
    transform.yield
  }

  transform.named_sequence @schedule(%written: !kernel {transform.consumed}) -> !kernel {
    %kernel = transform.ascend.normalize %written : !kernel
    %buffers = transform.ascend.get_buffers %kernel : (!kernel) -> !buffers
    %private = transform.ascend.privatize %buffers : !buffers

    %fastest = transform.ascend.choose %kernel
        knobs(prefetch = [0, 1, 2], interleave = [1, 2, 3, 4]) : !kernel {
    ^bb0(%copy: !kernel, %prefetch: !count, %interleave: !count):
      %inner = transform.ascend.get_loops %copy innermost : (!kernel) -> !ops
      %main, %rest = transform.ascend.interleave %inner by %interleave where_legal
          : (!ops, !count) -> (!ops, !ops)

      %loops = transform.ascend.get_loops %copy : (!kernel) -> !ops
      transform.ascend.pipeline %loops distance %prefetch where_legal : !ops, !count

      %tiles = transform.ascend.get_buffers %copy : (!kernel) -> !buffers
      %rotating = transform.ascend.multi_buffer %tiles slots 4 as_fits : !buffers
      transform.ascend.plan_memory %copy drop_slots : !kernel
      transform.ascend.insert_sync %copy : !kernel
      transform.yield %copy : !kernel
    }
    transform.yield %fastest : !kernel
  }
}
