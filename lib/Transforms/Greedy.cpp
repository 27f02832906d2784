//===- Greedy.cpp - Greedy rewriting in linear time -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Greedy.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::ascend;

/// More ops or uses than this are too many to read after every rewrite.
static constexpr unsigned many = 256;

namespace {
using OpPredicate = bool (*)(Operation *);

/// Applies a pattern only to the ops that `isCheap` accepts.
class BoundedPattern : public RewritePattern {
public:
  BoundedPattern(std::unique_ptr<RewritePattern> pattern, OpPredicate isCheap)
      : RewritePattern(pattern->getRootKind()->getStringRef(),
                       pattern->getBenefit(), pattern->getContext()),
        pattern(std::move(pattern)), isCheap(isCheap) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    return isCheap(op) ? pattern->matchAndRewrite(op, rewriter) : failure();
  }

private:
  std::unique_ptr<RewritePattern> pattern;
  OpPredicate isCheap;
};
} // namespace

static bool hasRareCondition(Operation *branch) {
  return !cast<scf::IfOp>(branch).getCondition().hasNUsesOrMore(many);
}

static bool followsShortBranch(Operation *branch) {
  auto previous = dyn_cast_if_present<scf::IfOp>(branch->getPrevNode());
  return previous && llvm::all_of(previous->getRegions(), [](Region &region) {
           return region.empty() || llvm::hasNItemsOrLess(region.front(), many);
         });
}

static bool carriesFewValues(Operation *op) {
  return op->getNumResults() <= many;
}

void ascend::addScalarCanonicalizations(RewritePatternSet &patterns) {
  MLIRContext *context = patterns.getContext();
  for (RegisteredOperationName name : context->getRegisteredOperations())
    if (isa<arith::ArithDialect, scf::SCFDialect>(name.getDialect()))
      name.getCanonicalizationPatterns(patterns, context);

  // This one is wrong for a result that the loop's test forwards twice.
  llvm::erase_if(patterns.getNativePatterns(), [](const auto &pattern) {
    return pattern->getDebugName().ends_with("::WhileMoveIfDown");
  });

  static constexpr std::pair<StringRef, OpPredicate> bounds[] = {
      {"::ConditionPropagation", hasRareCondition},
      {"::CombineIfs", followsShortBranch},
      {"::RemoveDuplicateSuccessorInputUses", carriesFewValues}};
  for (std::unique_ptr<RewritePattern> &pattern : patterns.getNativePatterns())
    for (auto [name, isCheap] : bounds)
      if (pattern->getDebugName().ends_with(name) && pattern->getRootKind())
        pattern = std::make_unique<BoundedPattern>(std::move(pattern), isCheap);
}

/// Sorts the ops within `parent` by whether they hold many, and counts them.
static size_t sortBySize(Operation *parent, SmallVectorImpl<Operation *> &small,
                         SmallVectorImpl<Operation *> &large) {
  size_t total = 0;
  for (Region &region : parent->getRegions())
    for (Block &block : region)
      for (Operation &op : llvm::reverse(block)) {
        size_t size = 1 + sortBySize(&op, small, large);
        (size > many ? large : small).push_back(&op);
        total += size;
      }
  return total;
}

/// After each rewrite the driver reads all ops around it again, which in a long
/// loop takes quadratic time. So large ops and small ones take turns first.
static bool rewriteInTurns(func::FuncOp kernel,
                           const FrozenRewritePatternSet &patterns,
                           GreedyRewriteConfig config) {
  constexpr int maxTurns = 16;
  config.setScope(&kernel.getBody());
  bool changedAny = false;
  for (int turn = 0, idle = 0; idle < 2 && turn < maxTurns; ++turn) {
    // The driver takes the last op first.
    SmallVector<Operation *> small, large;
    sortBySize(kernel, small, large);
    if (large.empty())
      break;
    bool takesLarge = turn % 2, changed = false;
    config.setStrictness(takesLarge
                             ? GreedyRewriteStrictness::ExistingOps
                             : GreedyRewriteStrictness::ExistingAndNewOps);
    (void)applyOpPatternsGreedily(takesLarge ? large : small, patterns, config,
                                  &changed);
    idle = changed ? 0 : idle + 1;
    changedAny |= changed;
  }
  return changedAny;
}

bool ascend::rewriteGreedily(RewriterBase &rewriter, func::FuncOp kernel,
                             const FrozenRewritePatternSet &patterns) {
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal()
      .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
      .setListener(
          dyn_cast_if_present<RewriterBase::Listener>(rewriter.getListener()));
  bool changedInTurns = rewriteInTurns(kernel, patterns, config),
       changed = false;
  (void)applyPatternsGreedily(kernel.getBody(), patterns, config, &changed);
  return changedInTurns || changed;
}
