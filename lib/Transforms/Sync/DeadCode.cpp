//===- DeadCode.cpp - Removes code that never runs ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Sync/DeadCode.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;

/// The analysis takes a cast to keep its value, but a branch may well test for
/// one that does not, such as an unsigned -1.
static bool isFreeOfCasts(ValueRange values, int &budget) {
  return llvm::all_of(values, [&](Value value) {
    if (--budget < 0)
      return false;
    if (scf::ForOp loop = scf::getForInductionVarOwner(value))
      return isFreeOfCasts(
          loop->getOperands().take_front(loop.getNumControlOperands()), budget);
    Operation *op = value.getDefiningOp();
    if (!op)
      return isa<func::FuncOp>(value.getParentBlock()->getParentOp());
    return !op->getNumRegions() && !isa<CastOpInterface>(op) &&
           isFreeOfCasts(op->getOperands(), budget);
  });
}

static std::optional<bool> decide(IndexAnalysis &indices, Value condition) {
  if (std::optional<int64_t> constant = getConstantIntValue(condition))
    return *constant != 0;
  auto compare = condition.getDefiningOp<arith::CmpIOp>();
  // The analysis reads narrower values with either sign.
  if (!compare || (!compare.getLhs().getType().isInteger(32) &&
                   !compare.getLhs().getType().isInteger(64)))
    return std::nullopt;
  Interval gap = indices.getRange(indices.get(compare.getLhs()) -
                                  indices.get(compare.getRhs()));
  using enum arith::CmpIPredicate;
  if (llvm::is_contained({ult, ule, ugt, uge}, compare.getPredicate()))
    return std::nullopt;
  auto holdsAt = [&](int64_t nearest) {
    return arith::applyCmpPredicate(
        compare.getPredicate(),
        APInt(64, std::clamp(nearest, gap.min, gap.max), /*isSigned=*/true),
        APInt(64, 0));
  };
  if (gap.min > gap.max || holdsAt(-1) != holdsAt(0) ||
      holdsAt(0) != holdsAt(1))
    return std::nullopt;
  return holdsAt(0);
}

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
  IndexAnalysis &indices = kernel.getIndices();
  // Inner ops come first. A loop has no side.
  SmallVector<std::pair<Operation *, Region *>> decided;
  kernel.getKernel().walk([&](Operation *op) {
    int budget = 256;
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      if (indices.getTripCount(loop).max == 0 &&
          isFreeOfCasts(loop.getInductionVar(), budget))
        decided.emplace_back(op, nullptr);
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      if (std::optional<bool> taken = decide(indices, branch.getCondition());
          taken && isFreeOfCasts(branch.getCondition(), budget))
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
