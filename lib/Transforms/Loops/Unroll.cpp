//===- Unroll.cpp - Unrolls a loop with run-time bounds -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's unroller runs an empty loop once when its lower bound is past its
// upper bound, so the bounds are computed here.

#include "ascend/Transforms/Loops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;

DiagnosedSilenceableFailure ascend::unroll(RewriterBase &rewriter,
                                           scf::ForOp loop, int64_t factor,
                                           Unrolled &result) {
  DiagnosedSilenceableFailure allowed = requireCountable(loop, "unroll");
  if (!allowed.succeeded())
    return allowed;
  std::optional<APInt> trips = loop.getStaticTripCount();
  if (factor == 1 ||
      (trips ? trips->ult(factor)
             : IndexAnalysis().getTripCount(loop).max < factor)) {
    result = factor == 1 ? Unrolled{loop, nullptr} : Unrolled{nullptr, loop};
    return allowed;
  }
  allowed = requireCopyable(loop, factor, "unrolling by");
  if (!allowed.succeeded())
    return allowed;

  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(loop);
  auto offsets = llvm::map_to_vector(llvm::seq(factor), [&](int64_t count) {
    return createSteps(rewriter, loop, count);
  });
  result.main = splitOffGroups(
      rewriter, loop, factor, [&](Value first, ValueRange arguments) {
        SmallVector<Value> carried = arguments;
        for (Value offset : offsets)
          carried = cloneIteration(rewriter, loop,
                                   rewriter.createOrFold<arith::AddIOp>(
                                       loop.getLoc(), first, offset),
                                   carried);
        return carried;
      });

  if (trips && trips->urem(factor) == 0)
    rewriter.replaceOp(loop, result.main);
  else
    result.remainder = loop;
  return allowed;
}

DiagnosedSilenceableFailure ascend::unrollFully(RewriterBase &rewriter,
                                                scf::ForOp loop) {
  Unrolled result;
  DiagnosedSilenceableFailure done =
      unroll(rewriter, loop, loop.getStaticTripCount()->getZExtValue(), result);
  if (!done.succeeded())
    return done;
  scf::ForOp once = result.main;
  SmallVector<Value> arguments = {once.getLowerBound()};
  llvm::append_range(arguments, once.getInitArgs());
  Operation *yield = once.getBody()->getTerminator();
  rewriter.inlineBlockBefore(once.getBody(), once, arguments);
  rewriter.replaceAllUsesWith(once.getResults(), yield->getOperands());
  rewriter.eraseOp(yield);
  rewriter.eraseOp(once);
  return done;
}
