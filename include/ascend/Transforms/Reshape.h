//===- Reshape.h - Steps that change what one iteration of a loop does ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_RESHAPE_H
#define ASCEND_TRANSFORMS_RESHAPE_H

#include "ascend/Analysis/BufferUse.h"
#include "ascend/Analysis/Dependence.h"
#include "ascend/Transforms/Loops.h"

namespace mlir::ascend {

/// Makes a loop that takes `factor` tiles as one, then one for the rest. With
/// `mustFit`, it refuses if the larger buffers might not fit.
DiagnosedSilenceableFailure coarsen(RewriterBase &rewriter,
                                    KernelAnalyses &analyses, scf::ForOp loop,
                                    int64_t factor, bool mustFit,
                                    Unrolled &result);

/// Takes each tile in `factor` pieces. The main loop of the result is the new
/// loop over pieces; a ragged last tile is left to the remainder.
DiagnosedSilenceableFailure split(RewriterBase &rewriter,
                                  KernelAnalyses &analyses, scf::ForOp loop,
                                  int64_t factor, Unrolled &result);

/// Moves what every iteration loads, fills or computes alike before the loop.
DiagnosedSilenceableFailure hoist(RewriterBase &rewriter,
                                  const BufferSurvey &survey, scf::ForOp loop,
                                  bool mustFit);

/// Takes the first or last `count` iterations out of the loop, which stays.
DiagnosedSilenceableFailure peel(RewriterBase &rewriter, scf::ForOp loop,
                                 int64_t count, bool fromBack);

/// Loops of one block that may run as one, where the last of them stands.
class FusedLoops {
public:
  FusedLoops(const BufferSurvey &survey, scf::ForOp first);

  /// Adds a later loop of the block, or refuses.
  DiagnosedSilenceableFailure add(scf::ForOp loop);
  /// Other groups of the kernel may be rewritten before or after.
  scf::ForOp rewrite(RewriterBase &rewriter) const;

private:
  /// An access, in terms of the iterations of the first loop.
  struct Rebased : ByteAccess {
    bool isPrivate;
  };
  SmallVector<Rebased, 0> rebase(scf::ForOp loop) const;
  DiagnosedSilenceableFailure checkPassing(Operation *op) const;
  void append(scf::ForOp loop, ArrayRef<Rebased> rebased);

  const BufferSurvey &survey;
  KernelAccesses &kernel;
  SmallVector<scf::ForOp> loops;
  SmallVector<Rebased, 0> accesses;
  /// Of all the loops, as they stand.
  Summary summary;
  /// The ops of the block that use their results.
  DenseSet<Operation *> users;
};

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_RESHAPE_H
