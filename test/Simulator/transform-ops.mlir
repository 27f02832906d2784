// RUN: cd %S/Inputs
// DEFINE: %{run} = ascend-opt vadd.mlir -o /dev/null --transform-preload-library=transform-library-paths=%s \
// DEFINE:   --transform-interpreter=entry-point
// RUN: %{run}=scheduled 2>&1 | FileCheck %s --check-prefix=SCHEDULED
// RUN: not %{run}=miscompiled 2>&1 | FileCheck %s --check-prefix=MISCOMPILED
// RUN: not %{run}=unsynchronized 2>&1 | FileCheck %s --check-prefix=UNSYNCHRONIZED
// RUN: not %{run}=wrong_scalars 2>&1 | FileCheck %s --check-prefix=SCALARS

!op = !transform.any_op
!kernel = !transform.ascend.kernel
!snapshot = !transform.any_param
!cycles = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  // Every stage computes the same, and the schedule is quicker than program order.
  // SCHEDULED: remark: 'vadd' takes {{[0-9]+}} estimated cycles; the bound is 320 (MTE2)
  transform.named_sequence @scheduled(%root: !op {transform.readonly}) {
    %before = transform.ascend.snapshot %root : (!op) -> !snapshot
    %slow = transform.ascend.estimate_cycles %root launch "vadd.json" : (!op) -> !cycles
    %kernel = transform.ascend.get_kernels %root : (!op) -> !kernel
    %plain = transform.ascend.normalize %kernel : !kernel
    transform.ascend.assert_equivalent %plain, %before : !kernel, !snapshot
    transform.ascend.plan_memory %plain : !kernel
    transform.ascend.assert_equivalent %plain, %before {seed = 1} : !kernel, !snapshot
    transform.ascend.insert_sync %plain : !kernel
    transform.ascend.assert_equivalent %plain, %before {strict} : !kernel, !snapshot
    transform.ascend.finalize %plain : !kernel
    transform.ascend.assert_equivalent %plain, %before launch "vadd.json" {strict} : !kernel, !snapshot

    %quick = transform.ascend.estimate_cycles %plain launch "vadd.json" : (!kernel) -> !cycles
    %guessed = transform.ascend.estimate_cycles %plain : (!kernel) -> !cycles
    transform.match.param.cmpi lt %quick, %slow : !cycles
    transform.match.param.cmpi eq %quick, %guessed : !cycles
    transform.ascend.simulate %plain launch "vadd.json" {strict} : !kernel
    transform.yield
  }

  // Upstream's pipeliner follows SSA values only, so it reorders the copies and the sum.
  // MISCOMPILED: error: the results differ: z[7, 0] is {{.*}}, but was {{.*}} (64 of 512 elements differ)
  transform.named_sequence @miscompiled(%root: !op {transform.readonly}) {
    %before = transform.ascend.snapshot %root : (!op) -> !snapshot
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !transform.op<"scf.for">
    %piped = transform.loop.pipeline %loop : (!transform.op<"scf.for">) -> !op
    transform.ascend.assert_equivalent %root, %before launch "vadd.json" : !op, !snapshot
    transform.yield
  }

  // The values of a kernel that races may happen to be right.
  // UNSYNCHRONIZED: error: race: V reads UB bytes
  transform.named_sequence @unsynchronized(%root: !op {transform.readonly}) {
    %before = transform.ascend.snapshot %root : (!op) -> !snapshot
    %kernel = transform.ascend.get_kernels %root : (!op) -> !kernel
    %plain = transform.ascend.normalize %kernel : !kernel
    transform.ascend.plan_memory %plain : !kernel
    %stage = transform.param.constant "synchronized" -> !transform.any_param
    transform.annotate %plain "ascend.stage" = %stage : !kernel, !transform.any_param
    transform.ascend.assert_equivalent %plain, %before {program_order} : !kernel, !snapshot
    transform.ascend.assert_equivalent %plain, %before : !kernel, !snapshot
    transform.yield
  }

  // SCALARS: error: 'scalars' has 1 entries, but 'vadd' takes 0
  transform.named_sequence @wrong_scalars(%root: !op {transform.readonly}) {
    %cycles = transform.ascend.estimate_cycles %root {scalars = [7]} : (!op) -> !cycles
    transform.yield
  }
}
