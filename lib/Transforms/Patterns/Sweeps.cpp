//===- Sweeps.cpp - Runs sweeps until none changes anything ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Patterns.h"

using namespace mlir;
using namespace mlir::ascend;

/// Bounds the time. A round takes one level off a nest of loops.
static constexpr size_t maxRounds = 8;

bool ascend::applySweeps(RewriterBase &rewriter, func::FuncOp kernel,
                         const Chip &chip, ArrayRef<Operation *> scopes,
                         ArrayRef<Sweep *> sweeps) {
  OpBuilder::InsertionGuard guard(rewriter);
  DenseSet<Operation *> roots(llvm::from_range, scopes);
  std::optional<KernelAccesses> accesses;
  SmallVector<Block *> blocks;
  bool changed = false;
  for (size_t turn = 0, idle = 0;
       idle < sweeps.size() && turn < maxRounds * sweeps.size(); ++turn) {
    if (!accesses) {
      accesses.emplace(kernel, chip);
      blocks.clear();
      kernel->walk<WalkOrder::PreOrder>([&](Operation *op) {
        if (!op->getNumRegions() || !roots.contains(op))
          return WalkResult::advance();
        op->walk([&](Block *block) { blocks.push_back(block); });
        return WalkResult::skip();
      });
    }
    ++idle;
    if (sweeps[turn % sweeps.size()](rewriter, *accesses, blocks)) {
      accesses.reset();
      changed = true;
      idle = 0;
    }
  }
  return changed;
}
