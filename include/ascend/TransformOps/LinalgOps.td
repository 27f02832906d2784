//===- LinalgOps.td - Transform ops that lead from linalg to a kernel -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_LINALGOPS_TD
#define ASCEND_TRANSFORMOPS_LINALGOPS_TD

include "ascend/TransformOps/Common.td"

// Takes functions, and leaves the handle to them valid.
class Ascend_FunctionStep<string mnemonic> : Ascend_InPlaceOp<mnemonic> {
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

def Ascend_MatchTensorFunctionsOp : Ascend_QueryOp<"match_tensor_functions"> {
  let summary = "Finds the functions on tensors";
  let description = [{
    Yields the functions at or below `target` that have a body and take or
    return a tensor. Refuses if there is none.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let results = (outs TransformHandleTypeInterface:$functions);
  let assemblyFormat = "$target attr-dict `:` functional-type($target, results)";
}

def Ascend_PrepareLinalgOp : Ascend_FunctionStep<"prepare_linalg"> {
  let summary = "Makes untiled functions easy to tile";
  let description = [{
    Splits every linalg op, softmax included, into generics that are one
    instruction each. Broadcasts, transposes and fills become maps and scalar
    operands; reshapes move to the arguments and the results; dimensions of size
    1 go, and those that always occur together merge. Reductions of 16-bit floats
    are widened to f32. Each result ends in a copy, from which tiling can start.

    `plan_tiles` needs this form. A hand-written script needs it only for an op
    that upstream cannot tile or fuse as it stands.

    Refuses, at the op, whatever no instruction can do.
  }];
}

// The same, with an optional number of cores and a result.
class Ascend_StepForCores<string mnemonic, dag result> : Ascend_InPlaceOp<mnemonic> {
  let arguments = (ins TransformHandleTypeInterface:$target,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>:$cores);
  let results = result;
  let assemblyFormat = "$target (`cores` $cores^)? attr-dict `:` functional-type($target, results)";
}

def Ascend_PlanTilesOp
    : Ascend_StepForCores<"plan_tiles", (outs TransformHandleTypeInterface:$tiled)> {
  let summary = "Chooses tile sizes from the chip's data";
  let description = [{
    Compares tile sizes for prepared functions by their estimated cycles on
    `cores` cores, by default all that the chip has, and leaves room for the
    slots of `ascend-auto-schedule`. Sizes that read each input once are preferred
    to faster ones. It records the number of cores as `ascend.cores`, for
    `ascend-auto-schedule`, and sets two attributes, each with a size for every loop
    of an op, or zero:

    - `ascend.core_tile`, on the last op of a result, is for
      `transform.structured.tile_using_forall`. `tiled` yields these ops.
    - `ascend.loop_tile` is for `stream_tiles`. It marks the reduction of a matmul,
      and the ops on rows that are too long for local memory.

    Refuses if no size fits.
  }];
}

def Ascend_GetCoreTileOp : Ascend_QueryOp<"get_core_tile"> {
  let summary = "The sizes that plan_tiles chose for one op";
  let description = [{
    Yields the `ascend.core_tile` of the one op in `target`, as a parameter with
    a value for each loop. Refuses an op that has none.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let results = (outs TransformParamTypeInterface:$sizes);
  let assemblyFormat = "$target attr-dict `:` functional-type($target, results)";
}

def Ascend_FuseProducersOp : Ascend_FunctionStep<"fuse_producers"> {
  let summary = "Fuses into a loop all that it takes slices of";
  let description = [{
    Applies upstream's fusion to every linalg op whose result is sliced within
    `target`, and then to the producers of that. Unlike
    `transform.structured.fuse_into_containing_op`, it computes a tile once
    however many ops use it, and keeps the ops in their order.
  }];
}

def Ascend_StreamTilesOp : Ascend_FunctionStep<"stream_tiles"> {
  let summary = "Cuts up what is too large for local memory";
  let description = [{
    Applies upstream's tiling, with `scf.for`, to each op of the functions that
    has the attribute `ascend.loop_tile`, and then `fuse_producers`. A value that
    two such loops need is computed in both.
  }];
}

def Ascend_StageTilesOp : Ascend_FunctionStep<"stage_tiles"> {
  let summary = "Places the tiles of a function in local memory";
  let description = [{
    Takes tiled and fused functions on tensors. Their arguments become those of a
    kernel: a pointer for each tensor, then one for each result, then an i32 for
    each dynamic dimension of the arguments. Ops are split as by `prepare_linalg`.
    Independent loops with the same bounds merge, each slice of an input is
    copied to local memory once, outside the loops that do not change it, and
    tiles that are no longer needed are overwritten.

    The factors of a matmul go to L1 and its sum to L0C. A bias becomes the start
    of the sum.

    Apply `transform.bufferization.one_shot_bufferize` next. Refuses a value that
    would need a temporary in global memory, at the op that makes it.
  }];
}

def Ascend_MapToCoresOp : Ascend_ConsumingOp<"map_to_cores"> {
  let summary = "Deals the iterations of a forall out to the cores";
  let description = [{
    Replaces each outermost, bufferized `scf.forall` by an `scf.for` in which core
    c of n takes iterations c, c + n, and so on. The kernel is right on any number
    of cores.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let results = (outs TransformHandleTypeInterface:$loops);
  let assemblyFormat = "$target attr-dict `:` functional-type($target, results)";
}

def Ascend_LowerTilesOp : Ascend_FunctionStep<"lower_tiles"> {
  let summary = "Turns staged tiles into a kernel in the sequential form";
  let description = [{
    Takes functions after `stage_tiles`, bufferization and `map_to_cores`. What is
    stored outside a loop that is mapped to cores is stored by core 0.

    Refuses a tile that is too large for its memory, has more than two dimensions
    other than 1, or is transposed on a vector core.
  }];
}

def Ascend_FromLinalgOp
    : Ascend_StepForCores<"from_linalg", (outs TransformHandleTypeInterface:$kernels)> {
  let summary = "Runs the script of ascend-from-linalg";
  let description = [{
    Turns the functions on tensors at or below `target` into kernels in the
    sequential form, with tiles that suit `cores` cores. If the script refuses,
    they are left as they were.
  }];
}

#endif // ASCEND_TRANSFORMOPS_LINALGOPS_TD
