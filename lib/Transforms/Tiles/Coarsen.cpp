//===- Coarsen.cpp - Merges consecutive tiles of a loop into one ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Widening.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Reshape.h"

using namespace mlir;
using namespace mlir::ascend;

DiagnosedSilenceableFailure ascend::coarsen(RewriterBase &rewriter,
                                            KernelAnalyses &analyses,
                                            scf::ForOp loop, int64_t factor,
                                            bool mustFit, Unrolled &result) {
  DiagnosedSilenceableFailure allowed = requireCountable(loop, "coarsen");
  if (!allowed.succeeded())
    return allowed;
  if (factor == 1 ||
      analyses.getAccesses().getIndices().getTripCount(loop).max < factor) {
    result = factor == 1 ? Unrolled{loop, nullptr} : Unrolled{nullptr, loop};
    return allowed;
  }
  allowed = requireCopyable(loop, factor, "coarsening by");
  if (!allowed.succeeded())
    return allowed;

  const BufferSurvey &survey = analyses.getSurvey();
  Widening widening(survey, loop);
  allowed = widening.plan(factor);
  if (!allowed.succeeded())
    return allowed;
  ArrayRef<Operation *> instructions = widening.getInstructions();
  auto isWidened = [&](Operation *op) { return widening.getWidened(op); };
  if (llvm::none_of(instructions, isWidened))
    return emitSilenceableFailure(instructions.empty() ? loop : instructions[0])
           << "neither this op nor any other of the loop can take " << factor
           << " tiles at once; unroll the loop instead";
  for (Memory memory : localMemories) {
    int64_t growth = widening.getGrowth(memory, factor);
    if (mustFit && growth > 0 && growth > survey.getFreeBytes(memory, loop))
      return emitSilenceableFailure(loop)
             << "tiles " << factor << " times as large need " << growth
             << " more bytes of " << getName(memory) << ", which may not fit";
  }

  for (Operation *op : instructions)
    if (!isWidened(op))
      explain(op, "this op runs once for each of the merged tiles");
  result = widening.getTiles().rebuild(
      rewriter, factor, [&](Value first, ValueRange carried) {
        return widening.emit(rewriter, first, carried,
                             rewriter.getI32IntegerAttr(factor));
      });
  widening.eraseReplaced(rewriter);
  return allowed;
}
