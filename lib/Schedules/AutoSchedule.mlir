// The script of ascend-auto-schedule. Copy it, edit it, and pass it to --schedule.

!kernel = !transform.ascend.kernel
!buffers = !transform.ascend.buffer
!ops = !transform.any_op
!count = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %kernels = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %fastest = transform.ascend.choose %kernels last_resort : !kernel {
    ^bb0(%written: !kernel):
      %lean = transform.include @remove_work failures(propagate) (%written) : (!kernel) -> !kernel
      %scheduled = transform.include @overlap failures(propagate) (%lean) : (!kernel) -> !kernel
      transform.yield %scheduled : !kernel
    }, {
    // A kernel that was synchronized by hand competes as it is, if it is proven right.
    ^bb0(%written: !kernel):
      transform.ascend.check %written {strict, proven, scheduled} : !kernel
      transform.yield %written : !kernel
    }, {
    ^bb0(%written: !kernel):
      %safe = transform.include @fall_back failures(propagate) (%written) : (!kernel) -> !kernel
      transform.yield %safe : !kernel
    }
    transform.ascend.finalize %fastest keep_sync : !kernel
    transform.ascend.check %fastest {strict, scheduled} : !kernel
    transform.yield
  }

  transform.named_sequence @remove_work(%written: !kernel {transform.consumed}) -> !kernel {
    %kernel = transform.ascend.normalize %written : !kernel

    // Slots are given out later. Only the author's rings grow now, so that iterations can pass.
    %buffers = transform.ascend.get_buffers %kernel : (!kernel) -> !buffers
    %single = transform.ascend.multi_buffer %buffers slots 1 : !buffers
    %rings = transform.ascend.get_buffers %kernel rings : (!kernel) -> !buffers
    %grown = transform.ascend.multi_buffer %rings slots 4 as_fits : !buffers

    %loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    transform.ascend.hoist %loops where_legal : !ops
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.forward_stores
      transform.apply_patterns.ascend.dead_writes
      transform.apply_patterns.ascend.repeats
      transform.apply_patterns.ascend.merge_adjacent
      transform.apply_patterns.ascend.fold_extremes
      transform.apply_patterns.ascend.stage_stores
      transform.apply_patterns.ascend.shrink_buffers
      transform.apply_patterns.ascend.in_place
    } : !kernel
    transform.yield %kernel : !kernel
  }

  transform.named_sequence @overlap(%kernel: !kernel {transform.consumed}) -> !kernel {
    %fastest = transform.ascend.choose %kernel knobs(
        prefetch = [0, 1, 2], interleave = [1, 2, 3, 4], coarsen = [1, 2, 4, 8],
        split = [1, 2, 4], slots = [4, 6], flatten = [0, 8], overwrite = [0, 1]) : !kernel {
    ^bb0(%copy: !kernel, %prefetch: !count, %interleave: !count, %coarsen: !count,
         %split: !count, %slots: !count, %flatten: !count, %overwrite: !count):
      transform.sequence %copy : !kernel failures(suppress) {
      ^bb0(%same: !kernel):
        transform.include @overwrite_loaded_tiles failures(propagate) (%same, %overwrite)
            : (!kernel, !count) -> ()
      }

      // The shape of the tiles.
      %short = transform.ascend.get_loops %copy innermost : (!kernel) -> !ops
      transform.ascend.unroll_fully %short up_to %flatten : !ops, !count
      %small = transform.ascend.get_loops %copy innermost : (!kernel) -> !ops
      %merged:2 = transform.ascend.coarsen %small by %coarsen where_legal
          : (!ops, !count) -> (!ops, !ops)
      %large = transform.ascend.get_loops %copy innermost : (!kernel) -> !ops
      %pieces, %ragged = transform.ascend.split %large by %split where_legal
          : (!ops, !count) -> (!ops, !ops)
      transform.ascend.unroll_fully %pieces up_to 4 : !ops

      // The order of the ops.
      %inner = transform.ascend.get_loops %copy innermost : (!kernel) -> !ops
      %interleaved:2 = transform.ascend.interleave %inner by %interleave where_legal
          : (!ops, !count) -> (!ops, !ops)
      %loops = transform.ascend.get_loops %copy : (!kernel) -> !ops
      transform.ascend.reorder %loops : !ops
      transform.ascend.pipeline %loops distance %prefetch where_legal : !ops, !count

      // Memory and flags.
      %tiles = transform.ascend.get_buffers %copy : (!kernel) -> !buffers
      %rotating = transform.ascend.multi_buffer %tiles slots %slots as_fits : !buffers, !count
      transform.ascend.plan_memory %copy drop_slots : !kernel
      transform.ascend.insert_sync %copy scalar_waits : !kernel
      transform.yield %copy : !kernel
    }
    transform.yield %fastest : !kernel
  }

  transform.named_sequence @overwrite_loaded_tiles(%kernel: !kernel {transform.readonly},
                                                   %wanted: !count {transform.readonly}) {
    %yes = transform.param.constant 1 : i64 -> !count
    transform.match.param.cmpi eq %wanted, %yes : !count
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.in_place_loaded
    } : !kernel
    transform.yield
  }

  transform.named_sequence @fall_back(%kernel: !kernel {transform.consumed}) -> !kernel {
    %safe = transform.ascend.choose %kernel last_resort : !kernel {
    // Some rewrites take memory, so a kernel may fit only without them.
    ^bb0(%written: !kernel):
      %plain = transform.ascend.normalize %written : !kernel
      transform.ascend.plan_memory %plain drop_slots : !kernel
      transform.ascend.insert_sync %plain : !kernel
      transform.yield %plain : !kernel
    }, {
    // One that cannot be scheduled at all is kept unless it is proven wrong.
    ^bb0(%written: !kernel):
      transform.ascend.check %written {strict} : !kernel
      transform.yield %written : !kernel
    }
    transform.yield %safe : !kernel
  }
}
