// Hides the vector pipe's latency, and tests the result: it must be proven free of races, equal
// to the kernel as written, and within a budget of cycles.
//
// RUN: ascend-opt %S/../swish/codegen.mlir --schedule=%s -o /dev/null

!kernel = !transform.ascend.kernel
!tiles = !transform.ascend.buffer<ub>
!ops = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !ops) {
    %written = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %before = transform.ascend.snapshot %written : (!kernel) -> !transform.any_param
    %kernel = transform.ascend.normalize %written : !kernel

    %loop = transform.ascend.get_loops %kernel : (!kernel) -> !ops
    %pairs, %rest = transform.ascend.interleave %loop by 2 : (!ops) -> (!ops, !ops)
    transform.ascend.pipeline %pairs distance 2 : !ops
    %tiles = transform.ascend.get_buffers %kernel : (!kernel) -> !tiles
    %rotating = transform.ascend.multi_buffer %tiles slots 3 as_fits : !tiles
    transform.ascend.plan_memory %kernel : !kernel
    transform.ascend.insert_sync %kernel scalar_waits : !kernel
    transform.ascend.finalize %kernel : !kernel

    transform.ascend.check %kernel {strict, proven} : !kernel
    transform.ascend.assert_equivalent %kernel, %before {scalars = [7]} : !kernel, !transform.any_param
    %cycles = transform.ascend.estimate_cycles %kernel {scalars = [24]}
        : (!kernel) -> !transform.param<i64>
    %budget = transform.param.constant 8000 : i64 -> !transform.param<i64>
    transform.match.param.cmpi le %cycles, %budget : !transform.param<i64>
    transform.yield
  }
}
