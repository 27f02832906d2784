//===- Peel.cpp - Takes the first or the last iterations out of a loop ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's peeling runs an empty loop once, and needs `index` bounds.

#include "ascend/Transforms/Reshape.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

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
  auto advance = [&](Value start, Value steps) {
    return rewriter.createOrFold<arith::AddIOp>(
        location, start,
        rewriter.createOrFold<arith::MulIOp>(location, steps, loop.getStep()));
  };
  auto constant = [&](int64_t value) {
    return createLoopConstant(rewriter, loop, value);
  };
  Value trips = createTripCount(rewriter, loop), start = loop.getLowerBound();
  SmallVector<Value> carried = loop.getInitArgs();
  SmallVector<OpOperand *> oldUses;
  if (fromBack) {
    // With too few iterations, this is negative.
    Value kept =
        rewriter.createOrFold<arith::SubIOp>(location, trips, constant(count));
    Value end = advance(start, rewriter.createOrFold<arith::MaxSIOp>(
                                   location, kept, constant(0)));
    start = advance(start, kept);
    rewriter.modifyOpInPlace(loop, [&] { loop.setUpperBound(end); });
    carried = loop.getResults();
    llvm::append_range(oldUses, llvm::make_pointer_range(loop->getUses()));
    rewriter.setInsertionPointAfter(loop);
  }

  for (int64_t index : llvm::seq(count)) {
    Value runs = rewriter.createOrFold<arith::CmpIOp>(
        location, arith::CmpIPredicate::sge, trips,
        constant(fromBack ? count - index : index + 1));
    carried = createGuarded(rewriter, location, runs, carried, [&] {
      return cloneIteration(rewriter, loop, advance(start, constant(index)),
                            carried);
    });
  }

  for (OpOperand *use : oldUses)
    rewriter.modifyOpInPlace(use->getOwner(), [&] {
      use->set(carried[cast<OpResult>(use->get()).getResultNumber()]);
    });
  if (!fromBack)
    rewriter.modifyOpInPlace(loop, [&] {
      loop.setLowerBound(advance(start, constant(count)));
      loop.getInitArgsMutable().assign(carried);
    });
  return allowed;
}
