//===- Patterns.h - Rewrites that remove work or free memory --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_PATTERNS_H
#define ASCEND_TRANSFORMS_PATTERNS_H

#include "ascend/Analysis/Accesses.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend {

/// One pass over some blocks of a sequential kernel, which says whether it
/// changed anything. The analysis is then out of date. docs/loops.md describes
/// each of them.
using Sweep = bool(RewriterBase &rewriter, KernelAccesses &kernel,
                   ArrayRef<Block *> blocks);

Sweep loopsToRepeats;
Sweep mergeAdjacentOps;
Sweep computeInPlace;
Sweep computeInLoadedTiles;
Sweep shrinkBuffers;
Sweep shareScratch;
Sweep forwardStores;
Sweep eraseDeadWrites;
Sweep foldExtremes;
Sweep stageStores;
Sweep fuseArithmetic;

/// Runs the sweeps in turn on all that lies within `scopes`, until none changes
/// anything. The kernel is analysed again only after a change.
bool applySweeps(RewriterBase &rewriter, func::FuncOp kernel, const Chip &chip,
                 ArrayRef<Operation *> scopes, ArrayRef<Sweep *> sweeps);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_PATTERNS_H
