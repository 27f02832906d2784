//===- DeadCode.cpp - Removes code that never runs ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Sync/DeadCode.h"

#include "Transforms/Sync/Guards.h"

using namespace mlir;
using namespace mlir::ascend;

static void replaceBySide(RewriterBase &rewriter, scf::IfOp branch,
                          Region &side) {
  if (side.empty())
    return rewriter.eraseOp(branch);
  Operation *yield = side.front().getTerminator();
  rewriter.inlineBlockBefore(&side.front(), branch);
  rewriter.replaceAllUsesWith(branch.getResults(), yield->getOperands());
  rewriter.eraseOp(yield);
  rewriter.eraseOp(branch);
}

bool sync::removeDeadCode(RewriterBase &rewriter, KernelAccesses &kernel) {
  Guards guards(kernel.getIndices());
  // Inner ops come first. A loop has no side.
  SmallVector<std::pair<Operation *, Region *>> decided;
  kernel.getKernel().walk([&](Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      if (guards.decide(loop) == false)
        decided.emplace_back(op, nullptr);
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      if (std::optional<bool> taken = guards.decide(branch))
        decided.emplace_back(op, &op->getRegion(*taken ? 0 : 1));
    }
  });
  for (auto [op, side] : decided) {
    if (side) {
      replaceBySide(rewriter, cast<scf::IfOp>(op), *side);
      continue;
    }
    rewriter.replaceAllUsesWith(op->getResults(),
                                cast<scf::ForOp>(op).getInitArgs());
    rewriter.eraseOp(op);
  }
  return !decided.empty();
}
