//===- LoopOps.td - Reshaping loops and their tiles -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_LOOPOPS_TD
#define ASCEND_TRANSFORMOPS_LOOPOPS_TD

include "ascend/TransformOps/Common.td"

defvar Factor = Ascend_Count<"factor">;

class Ascend_RetilingOp<string mnemonic> : Ascend_ConsumingOp<mnemonic> {
  let arguments = !con((ins TransformHandleTypeInterface:$target), Factor.arguments,
                       (ins UnitAttr:$where_legal));
  let results = (outs TransformHandleTypeInterface:$main, TransformHandleTypeInterface:$remainder);
  let assemblyFormat = !strconcat("$target `by` ", Factor.format,
    " (`where_legal` $where_legal^)? attr-dict `:` functional-type(operands, results)");
}

def Ascend_CoarsenOp : Ascend_RetilingOp<"coarsen"> {
  let summary = "Merges consecutive tiles of a loop into one larger tile";
  let description = [{
    Makes a main loop that takes `factor` iterations at once. Their buffers become
    one each, and a copy or an elementwise op becomes one longer, strided or
    repeating instruction. Any other op, such as a reduction, runs once for each
    old tile, on its part of the buffer. The old loop takes the iterations that are
    left, and any whose count `min(tile, rest)` falls short of a tile. Either
    result may hold fewer loops than the target.

    Consumes the handle. Refuses if an op depends on a later op of an earlier
    iteration, naming both, or if no op can be merged. With `where_legal` such
    loops are left alone with a remark, as are those whose larger tiles might not
    fit in memory.

    ```mlir
    %main, %rest = transform.ascend.coarsen %tiles by 2
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    ```
  }];
}

def Ascend_SplitOp : Ascend_RetilingOp<"split"> {
  let summary = "Takes each tile of a loop in smaller pieces";
  let description = [{
    Moves the work of an iteration into an inner loop over up to `factor` pieces,
    and shrinks the iteration's buffers to one piece. Pieces are whole blocks of 32
    bytes; the last may be shorter. The first result is the new inner loop. The
    second takes a ragged last tile, as for `coarsen`.

    Consumes the handle. Refuses unless all ops are elementwise ops or copies, in
    count form with one count, and no element depends on another. With
    `where_legal` such loops are left alone, with a remark.
  }];
}

def Ascend_HoistOp : Ascend_InPlaceOp<"hoist"> {
  let summary = "Moves invariant loads and fills before their loop";
  let description = [{
    An op moves if it does the same in every iteration and nothing that stays
    writes its buffer. So do the ops that compute from such data alone. They are
    guarded unless the loop is sure to run, so an empty loop reads nothing. With a
    whole nest in the handle, an op leaves as many loops as it can.

    The handle stays valid. Refuses if the loop has ops with invariant operands and
    none can move. With `where_legal` such loops are left alone with a remark, as
    are those where the buffers might then not fit in memory.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, UnitAttr:$where_legal);
  let assemblyFormat = "$target (`where_legal` $where_legal^)? attr-dict `:` type($target)";
}

defvar Iterations = Ascend_Count<"iterations">;

def Ascend_PeelOp : Ascend_InPlaceOp<"peel"> {
  let summary = "Takes the first or the last iterations out of a loop";
  let description = [{
    Copies the body once for each of the first `iterations` iterations, or of the
    last with `back`. Each copy runs only if the loop would have run it. The handle
    stays valid, and holds the loops over the other iterations.

    Refuses an unsigned loop, and growth past 200,000 ops. With `where_legal` such
    loops are left alone, with a remark.

    ```mlir
    transform.ascend.peel %k iterations 1 : !transform.any_op
    transform.ascend.peel %tiles iterations %n back : !transform.any_op, !transform.param<i64>
    ```
  }];
  let arguments = !con((ins TransformHandleTypeInterface:$target), Iterations.arguments,
                       (ins UnitAttr:$back, UnitAttr:$where_legal));
  let assemblyFormat = !strconcat("$target `iterations` ", Iterations.format,
    " (`back` $back^)? (`where_legal` $where_legal^)? attr-dict `:` type($target)",
    Iterations.typeFormat);
}

def Ascend_FuseOp : Ascend_ConsumingOp<"fuse"> {
  let summary = "Makes one loop of the loops of a handle that share a block";
  let description = [{
    The loops must run equally often; their bounds and steps may differ. The fused
    loop stands where the last one stood, so the ops between them must not depend
    on the earlier loops.

    Consumes the handle, and returns the fused loops. Refuses, naming both ops, if
    one loop needs a later iteration of an earlier one; and refuses a loop with no
    sibling in the handle. With `where_legal`, a loop that cannot join those before
    it starts a group of its own, with a remark.

    ```mlir
    %fused = transform.ascend.fuse %loops : (!transform.any_op) -> !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, UnitAttr:$where_legal);
  let results = (outs TransformHandleTypeInterface:$fused);
  let assemblyFormat =
    "$target (`where_legal` $where_legal^)? attr-dict `:` functional-type(operands, results)";
}

def Ascend_SetCacheHintOp : Ascend_InPlaceOp<"set_cache_hint"> {
  let summary = "Lets streaming tensors bypass the L2 cache";
  let description = [{
    Calls `SetL2CacheHint(CACHE_MODE_DISABLE)` on the global tensors that are bound
    to the kernel's `arguments`, counted from 0, in place of any earlier hint. With
    `cached` it sets `CACHE_MODE_NORMAL`. With no list it takes the arguments that
    copies walk through once, each core on its own part.

    The cost model does not see the hint: measure it on a device. On the 910B,
    Ascend C ignores it unless the kernel is compiled with `L2_CACHE_HINT` defined.
    Refuses a listed argument that no global tensor is bound to.

    ```mlir
    transform.ascend.set_cache_hint %kernel : !transform.ascend.kernel
    transform.ascend.set_cache_hint %kernel arguments [0, 2] : !transform.ascend.kernel
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
                       OptionalAttr<DenseI64ArrayAttr>:$arguments, UnitAttr:$cached);
  let assemblyFormat =
    "$target (`arguments` $arguments^)? (`cached` $cached^)? attr-dict `:` type($target)";
}

#endif // ASCEND_TRANSFORMOPS_LOOPOPS_TD
