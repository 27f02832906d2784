//===- Guards.cpp - The iterations in which branches let an op run --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Sync/Guards.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;

/// Narrows the iterations to those in which `compare` gives `outcome`.
static void narrow(Interval &iterations, IndexAnalysis &indices, Atom counter,
                   arith::CmpIOp compare, bool outcome) {
  Polynomial gap =
      indices.get(compare.getLhs()) - indices.get(compare.getRhs());
  int64_t slope = gap.getCofactor(counter).asConstant().value_or(0);
  std::optional<int64_t> start = gap.substitute(counter, 0).asConstant();
  if (slope < 1 || !start || compare.getLhs().getType().isInteger(1))
    return;
  auto atLeast = [&](int64_t least) {
    iterations.min =
        std::max(iterations.min, llvm::divideCeilSigned(least - *start, slope));
  };
  auto atMost = [&](int64_t most) {
    iterations.max =
        std::min(iterations.max, llvm::divideFloorSigned(most - *start, slope));
  };
  using enum arith::CmpIPredicate;
  arith::CmpIPredicate predicate =
      outcome ? compare.getPredicate()
              : arith::invertPredicate(compare.getPredicate());
  if (predicate == eq || predicate == sge)
    atLeast(0);
  if (predicate == eq || predicate == sle)
    atMost(0);
  if (predicate == sgt || (predicate == ne && *start == 0))
    atLeast(1);
  if (predicate == slt)
    atMost(-1);
}

static Interval getIterations(IndexAnalysis &indices, Operation *op,
                              scf::ForOp loop) {
  Atom counter = indices.getIteration(loop);
  Interval iterations = indices.getInfo(counter).range;
  for (Block *block = op->getBlock(); block != loop.getBody();
       block = block->getParentOp()->getBlock())
    if (auto branch = dyn_cast<scf::IfOp>(block->getParentOp()))
      if (auto compare = branch.getCondition().getDefiningOp<arith::CmpIOp>())
        narrow(iterations, indices, counter, compare,
               block == branch.thenBlock());
  return iterations;
}

bool sync::mayBothRun(IndexAnalysis &indices, Operation *first,
                      Operation *second, Separation separation) {
  auto loop = dyn_cast<scf::ForOp>(separation.block->getParentOp());
  if (!loop || separation.acrossNest)
    return true;
  Interval distances = getIterations(indices, second, loop) +
                       -getIterations(indices, first, loop);
  return distances.intersects(
      {separation.iterations,
       separation.orMore ? Interval::infinity : separation.iterations});
}
