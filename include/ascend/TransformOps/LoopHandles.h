//===- LoopHandles.h - Applying a step to each loop of a handle -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_LOOPHANDLES_H
#define ASCEND_TRANSFORMOPS_LOOPHANDLES_H

#include "ascend/Analysis/BufferUse.h"
#include "ascend/TransformOps/Common.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::ascend {

struct Unrolled;

/// `analyses` describe the loop and all that is in or around it. `index` is
/// the loop's place among the handle's distinct ops.
using LoopStep = function_ref<DiagnosedSilenceableFailure(
    scf::ForOp loop, size_t index, KernelAnalyses &analyses)>;

/// Applies `step` to the loops of `target`, inner ones first. A kernel is
/// analysed once for each depth, so a step may change only its own loop and add
/// ops beside it. With `whereLegal` a refusal becomes a remark; otherwise it
/// undoes the whole handle.
DiagnosedSilenceableFailure applyToLoops(transform::TransformRewriter &rewriter,
                                         transform::TransformState &state,
                                         Value target, bool whereLegal,
                                         LoopStep step);

using FactorStep = function_ref<DiagnosedSilenceableFailure(
    scf::ForOp loop, int64_t factor, KernelAnalyses &analyses, Unrolled &made)>;

/// `applyToLoops` for an op whose operands are loops and a factor, and whose
/// results are the main loops and the remainders. `changed` gets the main loops
/// whose factor is more than 1.
DiagnosedSilenceableFailure
applyWithFactors(Operation *op, IntegerAttr literal, bool whereLegal,
                 transform::TransformRewriter &rewriter,
                 transform::TransformResults &results,
                 transform::TransformState &state, FactorStep step,
                 SmallVectorImpl<Operation *> *changed = nullptr);

/// Silences a refusal, and says in a remark that the loop is left alone.
void explainRefusal(scf::ForOp loop, DiagnosedSilenceableFailure refusal);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_LOOPHANDLES_H
