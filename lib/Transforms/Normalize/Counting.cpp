//===- Counting.cpp - Following ops through the control flow around them --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Normalize/Counting.h"

#include "ascend/Analysis/IndexMath.h"
#include "ascend/Transforms/Loops.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::normalization;

OpTree::OpTree(Block *root, ArrayRef<Operation *> leaves) {
  for (Operation *op : leaves)
    for (;; op = op->getParentOp()) {
      SmallVectorImpl<Operation *> &siblings = children[op->getBlock()];
      if (!siblings.empty() && siblings.back() == op)
        break;
      siblings.push_back(op);
      if (op->getBlock() == root)
        break;
    }
}

SmallVector<Block *, 2> OpTree::getBlocks(Operation *op) const {
  SmallVector<Block *, 2> blocks;
  for (Region &region : op->getRegions())
    if (!region.empty() && children.contains(&region.front()))
      blocks.push_back(&region.front());
  return blocks;
}

/// If `condition` gives `holds` in one unbroken run of the loop's iterations,
/// whose start is a constant, that start.
static std::optional<int64_t> findStartOfRun(Value condition, bool holds,
                                             scf::ForOp loop) {
  IndexAnalysis indices;
  Atom iteration = indices.getIteration(loop);
  unsigned depth = indices.getDepth(loop.getBody());
  int64_t start = 0;
  SetVector<Value> conjuncts;
  conjuncts.insert(condition);
  for (size_t next = 0; next < conjuncts.size(); ++next) {
    Value conjunct = conjuncts[next];
    if (loop.isDefinedOutsideOfLoop(conjunct))
      continue;
    if (auto both = conjunct.getDefiningOp<arith::AndIOp>(); both && holds) {
      conjuncts.insert_range(both.getOperands());
      continue;
    }
    SmallVector<Polynomial, 2> margins = indices.getMargins(conjunct, holds);
    if (margins.empty())
      return std::nullopt;
    for (const Polynomial &margin : margins) {
      Polynomial slope = margin.getCofactor(iteration);
      Polynomial initial = margin.substitute(iteration, 0);
      if (!slope.isKnown() || indices.getDepth(slope) >= depth ||
          indices.getDepth(initial) >= depth)
        return std::nullopt;
      if (indices.isNonNegative(-slope))
        continue;
      if (!slope.asConstant() || !initial.asConstant())
        return std::nullopt;
      start = std::max(start, llvm::divideCeilSigned(-*initial.asConstant(),
                                                     *slope.asConstant()));
    }
  }
  return start;
}

namespace {
class Counter {
public:
  Counter(RewriterBase &rewriter, Block *root, const Counts &increments)
      : rewriter(rewriter), increments(increments), sums(increments),
        tree(root, llvm::to_vector(increments.keys())) {}

  /// Gives the sum at the end of `block`, which is null unless `isNeeded`.
  Value visit(Block *block, Value sum, bool isNeeded);
  Counts takeSums() { return std::move(sums); }

private:
  /// The one block in which a loop counts: `perIteration` in each iteration
  /// from `start` on, until it stops for good.
  struct GuardedRun {
    Block *block;
    int64_t start, perIteration;
  };
  std::optional<GuardedRun> findGuardedRun(Operation *op);
  void visit(const GuardedRun &run, Value sum);
  Value carryThrough(Operation *op, Value sum);

  RewriterBase &rewriter;
  const Counts &increments;
  Counts sums;
  OpTree tree;
};
} // namespace

Value Counter::visit(Block *block, Value sum, bool isNeeded) {
  ArrayRef<Operation *> children = tree.getChildren(block);
  for (auto [index, op] : llvm::enumerate(children)) {
    if (Value increment = increments.lookup(op)) {
      sums[op] = sum;
      rewriter.setInsertionPoint(op);
      sum = rewriter.createOrFold<arith::AddIOp>(op->getLoc(), sum, increment);
      continue;
    }
    bool isNeededAfter = isNeeded || index + 1 < children.size();
    std::optional<GuardedRun> run = findGuardedRun(op);
    Value after;
    if (isNeededAfter || (!run && !isa<scf::IfOp>(op)))
      after = carryThrough(op, sum);
    else if (!run)
      for (Block *branch : tree.getBlocks(op))
        visit(branch, sum, /*isNeeded=*/false);
    // The synchronizer reads distances from this form, not from a carried sum.
    if (run)
      visit(*run, sum);
    sum = after;
  }
  return sum;
}

std::optional<Counter::GuardedRun> Counter::findGuardedRun(Operation *op) {
  auto loop = dyn_cast<scf::ForOp>(op);
  if (!loop || loop.getUnsignedCmp())
    return std::nullopt;
  ArrayRef<Operation *> children = tree.getChildren(loop.getBody());
  auto guard = dyn_cast<scf::IfOp>(children.front());
  if (!guard || children.size() != 1 || tree.getBlocks(guard).size() != 1)
    return std::nullopt;

  GuardedRun run{tree.getBlocks(guard).front(), 0, 0};
  for (Operation *counted : tree.getChildren(run.block)) {
    Value increment = increments.lookup(counted);
    if (!increment || !getConstantIntValue(increment))
      return std::nullopt;
    run.perIteration += *getConstantIntValue(increment);
  }
  std::optional<int64_t> start = findStartOfRun(
      guard.getCondition(), run.block == guard.thenBlock(), loop);
  if (!start)
    return std::nullopt;
  run.start = *start;
  return run;
}

void Counter::visit(const GuardedRun &run, Value sum) {
  auto loop = cast<scf::ForOp>(run.block->getParentOp()->getParentOp());
  Location loc = loop.getLoc();
  Type type = sum.getType();
  rewriter.setInsertionPointToStart(run.block);
  Value earlier = rewriter.createOrFold<arith::SubIOp>(
      loc,
      convertInteger(rewriter, loc, createIterationNumber(rewriter, loop),
                     type),
      createInteger(rewriter, loc, run.start, type));
  earlier = rewriter.createOrFold<arith::MulIOp>(
      loc, earlier, createInteger(rewriter, loc, run.perIteration, type));
  visit(run.block, rewriter.createOrFold<arith::AddIOp>(loc, earlier, sum),
        /*isNeeded=*/false);
}

/// A for, a while and an if all take one more value in the same way. The blocks
/// stay the same, so that `tree` still knows them.
Value Counter::carryThrough(Operation *op, Value sum) {
  bool isLoop = !isa<scf::IfOp>(op);
  OperationState state(op->getLoc(), op->getName(), op->getOperands(),
                       op->getResultTypes(),
                       op->getAttrDictionary().getValue());
  state.addTypes(sum.getType());
  if (isLoop)
    state.addOperands(sum);
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  rewriter.setInsertionPoint(op);
  Operation *carrier = rewriter.create(state);
  rewriter.replaceOp(op, carrier->getResults().drop_back());

  for (Region &region : carrier->getRegions()) {
    if (region.empty())
      scf::IfOp::ensureTerminator(region, rewriter, carrier->getLoc());
    Block *block = &region.front();
    Value first =
        isLoop ? block->addArgument(sum.getType(), carrier->getLoc()) : sum;
    Value last = visit(block, first, /*isNeeded=*/true);
    Operation *terminator = block->getTerminator();
    rewriter.modifyOpInPlace(terminator, [&] {
      terminator->insertOperands(terminator->getNumOperands(), last);
    });
  }
  return carrier->getResults().back();
}

static Value createAtStart(RewriterBase &rewriter, Block *block,
                           int64_t value) {
  rewriter.setInsertionPointToStart(block);
  return createInteger(rewriter, block->getParentOp()->getLoc(), value,
                       rewriter.getI32Type());
}

Counts normalization::countExecutions(RewriterBase &rewriter, Block *root,
                                      const Counts &increments) {
  Counter counter(rewriter, root, increments);
  counter.visit(root, createAtStart(rewriter, root, 0), /*isNeeded=*/false);
  return counter.takeSums();
}

Counts normalization::countExecutions(RewriterBase &rewriter, Block *root,
                                      ArrayRef<Operation *> ops) {
  Value one = createAtStart(rewriter, root, 1);
  Counts increments;
  for (Operation *op : ops)
    increments[op] = one;
  return countExecutions(rewriter, root, increments);
}
