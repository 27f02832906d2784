//===- PipelineOps.td - Overlapping the iterations of loops ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_PIPELINEOPS_TD
#define ASCEND_TRANSFORMOPS_PIPELINEOPS_TD

include "ascend/TransformOps/Common.td"

defvar Factor = Ascend_Count<"factor">;

class Ascend_UnrollingOp<string mnemonic> : Ascend_ConsumingOp<mnemonic> {
  let arguments = !con((ins TransformHandleTypeInterface:$target), Factor.arguments,
                       (ins UnitAttr:$where_legal));
  let results = (outs TransformHandleTypeInterface:$main, TransformHandleTypeInterface:$remainder);
  let assemblyFormat = !strconcat("$target `by` ", Factor.format,
    " (`where_legal` $where_legal^)? attr-dict `:` functional-type(operands, results)");
}

def Ascend_UnrollOp : Ascend_UnrollingOp<"unroll"> {
  let summary = "Runs several iterations in each pass of a loop";
  let description = [{
    Makes a main loop whose body is `factor` copies of the old one, each with
    buffers of its own, and keeps the old loop for the iterations that are left.
    Bounds and step may be run-time values. A loop that can never run is not
    made, so either result may hold fewer loops than the target.

    Consumes the handle. Refuses an unsigned loop, and growth past 200,000 ops.
    With `where_legal` such loops are left alone, with a remark.

    ```mlir
    %main, %rest = transform.ascend.unroll %loops by 4
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    ```
  }];
}

def Ascend_InterleaveOp : Ascend_UnrollingOp<"interleave"> {
  let summary = "Overlaps independent iterations, so that one barrier serves several ops";
  let description = [{
    `unroll`, then `reorder` of the main loop. Dependent vector ops need a barrier
    between them, which exposes the pipe's latency; with the ops of `factor`
    iterations side by side, that is paid once for all of them. Iterations that
    depend on one another keep their order.

    With `where_legal`, a loop that has no two vector or scalar accesses is left alone too.
  }];
}

defvar Trips = Ascend_Count<"trips", /*least=*/0>;

def Ascend_UnrollFullyOp : Ascend_ConsumingOp<"unroll_fully"> {
  let summary = "Replaces short loops by their iterations";
  let description = [{
    Unrolls each loop whose trip count is a constant of at most `up_to`, and
    leaves the others. The loop around it then sees each of its loads, so they
    can be hoisted, prefetched or reordered. Consumes the handle.

    ```mlir
    transform.ascend.unroll_fully %inner up_to 8 : !transform.any_op
    ```
  }];
  let arguments = !con((ins TransformHandleTypeInterface:$target), Trips.arguments);
  let assemblyFormat =
    !strconcat("$target `up_to` ", Trips.format, " attr-dict `:` type($target)", Trips.typeFormat);
}

defvar Distance = Ascend_Count<"distance", /*least=*/0>;

def Ascend_PipelineOp : Ascend_InPlaceOp<"pipeline"> {
  let summary = "Runs the early ops of a loop some iterations ahead";
  let description = [{
    With `distance N`, each load from global memory is issued up to N iterations
    before the rest of its iteration. One that cannot be stays nearer, with a
    remark; it refuses if none can move. This matters where a reduction or a
    scalar access stalls the dispatcher, which slots alone cannot hide.

    With `stages`, each listed pipe runs in the given stage and the others in the
    last. It refuses, naming both ops, if a dependence forbids that.

    Buffers that pass between stages become rings with enough slots. A branch is
    copied into each stage that has ops in it; an inner loop moves whole, and may
    be in the handle too. Early stages are guarded by the trip count, so nothing
    is read that the loop would not have read. The handle stays valid. With
    `where_legal`, a loop that would be refused is left alone, with a remark.

    ```mlir
    transform.ascend.pipeline %rows distance 2 : !transform.any_op
    transform.ascend.pipeline %k stages {mte2 = 0, mte1 = 1, m = 2} : !transform.any_op
    ```
  }];
  let arguments = !con((ins TransformHandleTypeInterface:$target), Distance.arguments,
                       (ins OptionalAttr<DictionaryAttr>:$stages, UnitAttr:$where_legal));
  let assemblyFormat = !strconcat(
    "$target (`stages` $stages^)? (`distance` custom<Count>($distance, $static_distance)^)?",
    " (`where_legal` $where_legal^)? attr-dict `:` type($target)", Distance.typeFormat);
  let hasVerifier = 1;
}

def Ascend_ReorderOp : Ascend_InPlaceOp<"reorder"> {
  let summary = "List-schedules the ops of a block";
  let description = [{
    Reorders the blocks that the given kernels, loops or branches hold directly.
    Copies are issued as early as their dependences allow, and vector ops are
    ordered so that few wait for a barrier or for the scalar pipe. An order that
    would not fit in memory is not taken. Ops move within runs of 96.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

#endif // ASCEND_TRANSFORMOPS_PIPELINEOPS_TD
