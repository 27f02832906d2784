//===- PatternOps.td - Pattern sets for transform.apply_patterns ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_PATTERNOPS_TD
#define ASCEND_TRANSFORMOPS_PATTERNOPS_TD

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"

/// The sets of one `apply_patterns` share an analysis, so the first adds them all.
class Ascend_PatternSet<string mnemonic>
    : Op<Transform_Dialect, "apply_patterns.ascend." # mnemonic,
         [DeclareOpInterfaceMethods<PatternDescriptorOpInterface, ["populatePatternsWithState"]>]> {
  let cppNamespace = "::mlir::ascend";
  let assemblyFormat = "attr-dict";
  let extraClassDefinition = [{
    void $cppClass::populatePatterns(::mlir::RewritePatternSet &patterns) {
      populateSweeps(getOperation(), patterns, nullptr);
    }
    void $cppClass::populatePatternsWithState(::mlir::RewritePatternSet &patterns,
                                              ::mlir::transform::TransformState &state) {
      populateSweeps(getOperation(), patterns, &state);
    }
  }];
}

def Ascend_RepeatsPatternsOp : Ascend_PatternSet<"repeats"> {
  let summary = "Turns a loop of small vector ops or copies into instructions that repeat";
  let description = [{
    Applies to an innermost loop whose instructions run on one pipe, on tensors
    that move by constant strides. Each becomes a longer op, a masked op with
    repeats, a strided copy or a longer LoadData. Temporaries grow to hold all
    iterations, and take at most a quarter of the free memory; a loop that needs
    more, or more than 255 repeats, is done in parts. The trip count may be a
    run-time value.

    ```mlir
    transform.apply_patterns to %kernel {
      transform.apply_patterns.ascend.repeats
    } : !transform.any_op
    ```
  }];
}

def Ascend_MergeAdjacentPatternsOp : Ascend_PatternSet<"merge_adjacent"> {
  let summary = "Merges neighbouring copies or vector ops into one";
  let description = [{
    Like ops on contiguous views become one longer op, and those at equal
    distances one strided copy or one op with repeats. An op moves up past
    independent ops of its own pipe only.
  }];
}

def Ascend_InPlacePatternsOp : Ascend_PatternSet<"in_place"> {
  let summary = "Lets an elementwise op write over a temporary that dies there";
  let description = [{
    The two buffers become one. Only a source that no copy touches is written
    over, so no load or store waits longer for its tile. Both buffers must be
    declared in the loop that holds the op, as `privatize` leaves them.
  }];
}

def Ascend_InPlaceLoadedPatternsOp : Ascend_PatternSet<"in_place_loaded"> {
  let summary = "Lets an elementwise op write over a loaded tile too";
  let description = [{
    As `in_place`, but the tile that was loaded may become the one that is
    stored. That saves the most memory. The tile is then busy from its load to its
    store, so it needs more slots for the same overlap.
  }];
}

def Ascend_ShrinkBuffersPatternsOp : Ascend_PatternSet<"shrink_buffers"> {
  let summary = "Cuts each buffer after the last byte that is touched";
  let description = [{
    A buffer keeps its size if some op reads that size or uses it as scratch space.
  }];
}

def Ascend_ShareScratchPatternsOp : Ascend_PatternSet<"share_scratch"> {
  let summary = "Makes one buffer of the work tensors of a block";
  let description = [{
    Applies to buffers that only serve as the scratch space of reductions and
    library calls.
  }];
}

def Ascend_ForwardStoresPatternsOp : Ascend_PatternSet<"forward_stores"> {
  let summary = "Takes data that was just stored from where it still lies";
  let description = [{
    A load of bytes that the block has just stored becomes a copy within UB, and
    a load into a tile that already holds its data is erased. The store stays.
  }];
}

def Ascend_DeadWritesPatternsOp : Ascend_PatternSet<"dead_writes"> {
  let summary = "Erases copies and vector ops whose results nothing reads";
  let description = [{
    A write to a buffer is dead if no read can follow it. Any write, a store too,
    is dead if its block writes the same bytes again before they are read.
  }];
}

def Ascend_FoldExtremesPatternsOp : Ascend_PatternSet<"fold_extremes"> {
  let summary = "Halves a tensor with Max or Min before it is reduced";
  let description = [{
    An elementwise repeat is several times cheaper than a reducing one, and a
    maximum does not depend on the order. Applies to `ReduceMax` and `ReduceMin`
    of a constant count with no index, for as many halvings as pay.

    Both instructions pass a NaN on, and put -0 below +0. Ascend C's manual lists that
    order for `Max` and `Min`; of the 910B's reductions it says only that they follow
    IEEE 754.
  }];
}

def Ascend_StageStoresPatternsOp : Ascend_PatternSet<"stage_stores"> {
  let summary = "Stores a copy of a tile that the next iteration changes";
  let description = [{
    A tile that carries data between iterations has one slot, so its next update
    would wait for its store. A copy within UB is several times faster than the
    store, and can have slots. Applies where memory allows two of them.
  }];
}

def Ascend_FastMathPatternsOp : Ascend_PatternSet<"fast_math"> {
  let summary = "Fuses floating-point ops, which may change the results";
  let description = [{
    Two `Muls` or two `Adds` become one, `Add` or `Sub` takes in a `Relu`, and a
    product and a sum become `MulAddDst`, `FusedMulAdd` or `Axpy` on tiles so short
    that this is faster. No other set changes the value of a result.
  }];
}

#endif // ASCEND_TRANSFORMOPS_PATTERNOPS_TD
