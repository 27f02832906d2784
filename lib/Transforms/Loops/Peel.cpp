//===- Peel.cpp - Takes the first or the last iterations out of a loop ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's peeling runs an empty loop once, and needs `index` bounds.

#include "ascend/Transforms/Reshape.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;

DiagnosedSilenceableFailure ascend::peel(RewriterBase &rewriter,
                                         scf::ForOp loop, int64_t count,
                                         bool fromBack) {
  DiagnosedSilenceableFailure allowed = requireCountable(loop, "peel");
  if (!allowed.succeeded())
    return allowed;
  if (std::optional<APInt> trips = loop.getStaticTripCount())
    count = trips->getLimitedValue(count);
  if (count == 0)
    return allowed;
  allowed = requireCopyable(loop, count, "peeling");
  if (!allowed.succeeded())
    return allowed;

  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(loop);
  Location location = loop.getLoc();
  auto constant = [&](int64_t value) {
    return createLoopConstant(rewriter, loop, value);
  };
  Value trips = createTripCount(rewriter, loop);
  // The bound after the peeled iterations is computed even if they never run.
  std::optional<int64_t> start = getConstantIntValue(loop.getLowerBound()),
                         step = getConstantIntValue(loop.getStep());
  if (!fromBack && !(start && step && *start <= INT32_MAX - count * *step))
    renumber(rewriter, loop, trips);

  SmallVector<Value> carried = loop.getInitArgs();
  SmallVector<OpOperand *> oldUses;
  if (fromBack) {
    Value kept = rewriter.createOrFold<arith::SubIOp>(
        location,
        rewriter.createOrFold<arith::MaxSIOp>(location, trips, constant(count)),
        constant(count));
    Value end = createInductionValue(rewriter, loop, kept);
    rewriter.modifyOpInPlace(loop, [&] { loop.setUpperBound(end); });
    carried = loop.getResults();
    llvm::append_range(oldUses, llvm::make_pointer_range(loop->getUses()));
    rewriter.setInsertionPointAfter(loop);
  }

  for (int64_t index : llvm::seq(count)) {
    Value needed = constant(fromBack ? count - index : index + 1);
    Value runs = rewriter.createOrFold<arith::CmpIOp>(
        location, arith::CmpIPredicate::sge, trips, needed);
    carried = createGuarded(rewriter, location, runs, carried, [&] {
      Value iteration =
          fromBack
              ? rewriter.createOrFold<arith::SubIOp>(location, trips, needed)
              : constant(index);
      return cloneIteration(rewriter, loop,
                            createInductionValue(rewriter, loop, iteration),
                            carried);
    });
  }

  for (OpOperand *use : oldUses)
    rewriter.modifyOpInPlace(use->getOwner(), [&] {
      use->set(carried[cast<OpResult>(use->get()).getResultNumber()]);
    });
  if (!fromBack)
    rewriter.modifyOpInPlace(loop, [&] {
      loop.setLowerBound(createInductionValue(rewriter, loop, constant(count)));
      loop.getInitArgsMutable().assign(carried);
    });
  return allowed;
}
