//===- Steps.h - The steps that normalize is made of ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_NORMALIZE_STEPS_H
#define ASCEND_LIB_TRANSFORMS_NORMALIZE_STEPS_H

#include "ascend/Analysis/Accesses.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend::normalization {

/// A copy of the kernel, which is dropped if a step refuses.
struct Draft {
  RewriterBase &rewriter;
  func::FuncOp kernel;
  const Chip &chip;
  /// Shown only if every step succeeds.
  SmallVector<std::pair<Location, std::string>> remarks;

  template <typename... Ops>
  SmallVector<Operation *> collect() {
    SmallVector<Operation *> found;
    kernel.walk([&](Operation *op) {
      if (isa<Ops...>(op))
        found.push_back(op);
    });
    return found;
  }
};

/// In the order in which they run.
DiagnosedSilenceableFailure dropSynchronization(Draft &draft);
DiagnosedSilenceableFailure rewriteInPlaceQueues(Draft &draft);
DiagnosedSilenceableFailure placeAllocations(Draft &draft);
DiagnosedSilenceableFailure convertQueues(Draft &draft);
DiagnosedSilenceableFailure convertPlacedTensors(Draft &draft);
DiagnosedSilenceableFailure convertAutomaticTensors(Draft &draft);
DiagnosedSilenceableFailure dropPipes(Draft &draft);

/// Verbatim C++, and calls of functions that are defined elsewhere.
SmallVector<Operation *> findForeignCode(Draft &draft);

/// Whole blocks that hold up to `bytes` bytes, if `memory` can have that many.
std::optional<int64_t> getStaticSize(Interval bytes, Memory memory,
                                     const Chip &chip);

/// A buffer lives to the end of its block. Where a branch or loop yields it,
/// this declares it further out, as a ring if several are alive at once.
DiagnosedSilenceableFailure extendLifetime(RewriterBase &rewriter,
                                           BufferOp buffer);

} // namespace mlir::ascend::normalization

#endif // ASCEND_LIB_TRANSFORMS_NORMALIZE_STEPS_H
