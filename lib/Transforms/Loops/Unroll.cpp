//===- Unroll.cpp - Unrolls a loop with run-time bounds -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's unroller runs an empty loop once when its lower bound is past its
// upper bound, so the bounds are computed here.

#include "ascend/Transforms/Loops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::ascend;

DiagnosedSilenceableFailure ascend::unroll(RewriterBase &rewriter,
                                           scf::ForOp loop, int64_t factor,
                                           Unrolled &result) {
  DiagnosedSilenceableFailure allowed = requireCountable(loop, "unroll");
  if (!allowed.succeeded())
    return allowed;
  std::optional<APInt> trips = loop.getStaticTripCount();
  if (factor == 1 || (trips && trips->ult(factor))) {
    result = factor == 1 ? Unrolled{loop, nullptr} : Unrolled{nullptr, loop};
    return allowed;
  }
  int64_t size = 0;
  loop.getBody()->walk([&](Operation *) { ++size; });
  if (size * factor > maxUnrolledOps)
    return emitSilenceableFailure(loop)
           << "unrolling by " << factor << " would make " << size * factor
           << " ops, and the limit is " << maxUnrolledOps;
  if (getConstantIntValue(loop.getStep()).value_or(1) > INT32_MAX / factor)
    return emitSilenceableFailure(loop)
           << "unrolling by " << factor << " would overflow the step";

  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(loop);
  Location location = loop.getLoc();
  auto steps = [&](int64_t count) {
    return rewriter.createOrFold<arith::MulIOp>(
        location, loop.getStep(), createLoopConstant(rewriter, loop, count));
  };
  // Division rounds towards zero, so an empty loop leaves both loops empty.
  Value groups = rewriter.createOrFold<arith::DivSIOp>(
      location, createTripCount(rewriter, loop),
      createLoopConstant(rewriter, loop, factor));
  Value stride = steps(factor);
  Value split = rewriter.createOrFold<arith::AddIOp>(
      location, loop.getLowerBound(),
      rewriter.createOrFold<arith::MulIOp>(location, groups, stride));
  SmallVector<Value> offsets = llvm::map_to_vector(llvm::seq(factor), steps);
  result.main = scf::ForOp::create(
      rewriter, location, loop.getLowerBound(), split, stride,
      loop.getInitArgs(),
      [&](OpBuilder &builder, Location, Value first, ValueRange arguments) {
        SmallVector<Value> carried = arguments;
        for (Value offset : offsets) {
          IRMapping mapping;
          mapping.map(
              loop.getInductionVar(),
              builder.createOrFold<arith::AddIOp>(location, first, offset));
          mapping.map(loop.getRegionIterArgs(), carried);
          for (Operation &op : loop.getBody()->without_terminator())
            builder.clone(op, mapping);
          carried =
              llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
                return mapping.lookupOrDefault(value);
              });
        }
        scf::YieldOp::create(builder, location, carried);
      });

  if (trips && trips->urem(factor) == 0) {
    rewriter.replaceOp(loop, result.main);
    return allowed;
  }
  rewriter.modifyOpInPlace(loop, [&] {
    loop.setLowerBound(split);
    loop.getInitArgsMutable().assign(result.main.getResults());
  });
  result.remainder = loop;
  return allowed;
}
