//===- LoopMath.cpp - What all loop steps share ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Loops.h"

#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::ascend;

/// In a narrower type, the distance between the bounds can overflow.
static bool hasWideSignedCounter(scf::ForOp loop) {
  Type type = loop.getStep().getType();
  return !loop.getUnsignedCmp() &&
         (type.isIndex() || type.getIntOrFloatBitWidth() >= 32);
}

bool ascend::isCountable(scf::ForOp loop) {
  return hasWideSignedCounter(loop) &&
         getConstantIntValue(loop.getStep()).value_or(1) > 0;
}

DiagnosedSilenceableFailure ascend::requireCountable(scf::ForOp loop,
                                                     StringRef step) {
  if (!isCountable(loop))
    return emitSilenceableFailure(loop)
           << step
           << (hasWideSignedCounter(loop)
                   ? " needs a positive step"
                   : " needs a signed loop of 32 bits or more");
  return requireStage(loop, Stage::Sequential, step);
}

Value ascend::createLoopConstant(OpBuilder &builder, scf::ForOp loop,
                                 int64_t value) {
  return arith::ConstantOp::create(
      builder, loop.getLoc(),
      builder.getIntegerAttr(loop.getStep().getType(), value));
}

/// `(to - from) / step`, in 64 bits unless `fits`.
static Value createQuotient(OpBuilder &builder, Location location, Value from,
                            Value to, Value step, bool roundsUp, bool fits) {
  Type type = step.getType(), wide = type;
  // Upstream's folders would wrap a sum with a very negative constant.
  if ((!fits || getConstantIntValue(from).value_or(0) < 0) &&
      (type.isIndex() || type.getIntOrFloatBitWidth() < 64))
    wide = builder.getI64Type();
  for (Value *value : {&from, &to, &step})
    *value = convertInteger(builder, location, *value, wide);
  Value span = builder.createOrFold<arith::SubIOp>(location, to, from);
  if (roundsUp)
    span = builder.createOrFold<arith::AddIOp>(
        location, span,
        builder.createOrFold<arith::SubIOp>(
            location, step, createInteger(builder, location, 1, wide)));
  return convertInteger(
      builder, location,
      builder.createOrFold<arith::DivSIOp>(location, span, step), type);
}

/// `endFits` says that the value after the last step does not overflow.
static Value countSteps(OpBuilder &builder, Location location, Value from,
                        Value to, Value step, bool endFits) {
  std::optional<int64_t> start = getConstantIntValue(from);
  if (start >= 0 && getConstantIntValue(step).value_or(0) - 1 == start)
    return builder.createOrFold<arith::DivSIOp>(location, to, step);
  constexpr int64_t safe = 1 << 30;
  IndexAnalysis indices;
  Polynomial distance = indices.get(to) - indices.get(from);
  Interval span = indices.getRange(distance);
  // Ascend C's index is unsigned.
  if (start != 0 && span.min < (step.getType().isIndex() ? 0 : -safe))
    to = builder.createOrFold<arith::MaxSIOp>(location, to, from);
  bool isExact = distance.divideExactly(indices.get(step)).has_value();
  // Rounding up stays below the multiple after the end.
  bool roundingFits =
      isExact ||
      (endFits && llvm::isPowerOf2_64(getConstantIntValue(step).value_or(0)));
  bool fits = isOneInteger(step) || (roundingFits && start == 0) ||
              std::max(span.max, indices.getRange(step).max) < safe;
  return createQuotient(builder, location, from, to, step,
                        /*roundsUp=*/!isExact, fits);
}

Value ascend::createStepCount(OpBuilder &builder, Location location, Value from,
                              Value to, Value step) {
  return countSteps(builder, location, from, to, step, /*endFits=*/false);
}

Value ascend::createTripCount(OpBuilder &builder, scf::ForOp loop) {
  if (std::optional<APInt> trips = loop.getStaticTripCount();
      trips && trips->isNonNegative())
    return createLoopConstant(builder, loop, trips->getSExtValue());
  return countSteps(builder, loop.getLoc(), loop.getLowerBound(),
                    loop.getUpperBound(), loop.getStep(), /*endFits=*/true);
}

Value ascend::createIterationNumber(OpBuilder &builder, scf::ForOp loop) {
  bool fits =
      isOneInteger(loop.getStep()) || getConstantIntValue(loop.getLowerBound());
  return createQuotient(builder, loop.getLoc(), loop.getLowerBound(),
                        loop.getInductionVar(), loop.getStep(),
                        /*roundsUp=*/false, fits);
}

Value ascend::createInductionValue(OpBuilder &builder, scf::ForOp loop,
                                   Value iteration) {
  return builder.createOrFold<arith::AddIOp>(
      loop.getLoc(),
      builder.createOrFold<arith::MulIOp>(loop.getLoc(), iteration,
                                          loop.getStep()),
      loop.getLowerBound());
}

void ascend::renumber(RewriterBase &rewriter, scf::ForOp loop, Value trips,
                      int64_t factor) {
  OpBuilder::InsertionGuard guard(rewriter);
  Value counter = loop.getInductionVar();
  auto uses = llvm::to_vector(llvm::make_pointer_range(counter.getUses()));
  rewriter.setInsertionPointToStart(loop.getBody());
  Value original = createInductionValue(rewriter, loop, counter);
  for (OpOperand *use : uses)
    rewriter.modifyOpInPlace(use->getOwner(), [&] { use->set(original); });
  rewriter.setInsertionPoint(loop);
  Value zero = createLoopConstant(rewriter, loop, 0),
        step = createLoopConstant(rewriter, loop, factor);
  rewriter.modifyOpInPlace(loop, [&] {
    loop.setLowerBound(zero);
    loop.setUpperBound(trips);
    loop.setStep(step);
  });
}

Value ascend::createSteps(OpBuilder &builder, scf::ForOp loop, int64_t count) {
  return builder.createOrFold<arith::MulIOp>(
      loop.getLoc(), loop.getStep(), createLoopConstant(builder, loop, count));
}

bool ascend::canGroup(scf::ForOp loop, int64_t factor) {
  return getConstantIntValue(loop.getStep()).value_or(1) <= INT32_MAX / factor;
}

DiagnosedSilenceableFailure
ascend::requireCopyable(scf::ForOp loop, int64_t factor, StringRef doing) {
  int64_t size = 0;
  loop.getBody()->walk([&](Operation *) { ++size; });
  if (size * factor > maxUnrolledOps)
    return emitSilenceableFailure(loop)
           << doing << " " << factor << " would make " << size * factor
           << " ops, and the limit is " << maxUnrolledOps;
  if (!canGroup(loop, factor))
    return emitSilenceableFailure(loop)
           << doing << " " << factor << " would overflow the step";
  return DiagnosedSilenceableFailure::success();
}

SmallVector<Value>
ascend::createGuarded(OpBuilder &builder, Location location, Value condition,
                      ValueRange others,
                      function_ref<SmallVector<Value>()> build) {
  if (!condition || matchPattern(condition, m_One()))
    return build();
  auto branch =
      scf::IfOp::create(builder, location, others.getTypes(), condition,
                        /*addThenBlock=*/true,
                        /*addElseBlock=*/!others.empty());
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, location, build());
  if (!others.empty()) {
    builder.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(builder, location, others);
  }
  return branch.getResults();
}

scf::ForOp ascend::splitOffGroups(RewriterBase &rewriter, scf::ForOp loop,
                                  int64_t factor, BodyBuilder buildBody,
                                  Value limit) {
  Location location = loop.getLoc();
  Value trips = createTripCount(rewriter, loop);
  Value usable =
      limit ? rewriter.createOrFold<arith::MinSIOp>(location, trips, limit)
            : trips;
  Value size = createLoopConstant(rewriter, loop, factor);
  // Division rounds towards zero, so an empty loop leaves both loops empty.
  Value groups = rewriter.createOrFold<arith::DivSIOp>(location, usable, size);
  Value taken = rewriter.createOrFold<arith::MulIOp>(location, groups, size);
  Value end = createInductionValue(rewriter, loop, taken);
  auto grouped = scf::ForOp::create(
      rewriter, location, loop.getLowerBound(), end,
      createSteps(rewriter, loop, factor), loop.getInitArgs(),
      [&](OpBuilder &, Location, Value first, ValueRange carried) {
        scf::YieldOp::create(rewriter, location, buildBody(first, carried));
      });
  // A multiple of a run-time step may overflow, but only if there is no group.
  if (!getConstantIntValue(loop.getStep())) {
    renumber(rewriter, grouped, groups);
    renumber(rewriter, loop, trips);
    end = taken;
  }
  rewriter.modifyOpInPlace(loop, [&] {
    loop.setLowerBound(end);
    loop.getInitArgsMutable().assign(grouped.getResults());
  });
  return grouped;
}

SmallVector<Value> ascend::cloneIteration(OpBuilder &builder, scf::ForOp loop,
                                          Value inductionVar,
                                          ValueRange carried) {
  IRMapping mapping;
  mapping.map(loop.getInductionVar(), inductionVar);
  mapping.map(loop.getRegionIterArgs(), carried);
  for (Operation &op : loop.getBody()->without_terminator())
    builder.clone(op, mapping);
  return llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
    return mapping.lookupOrDefault(value);
  });
}

void ascend::eraseDeadOps(RewriterBase &rewriter, Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (isa<scf::IfOp>(op))
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          eraseDeadOps(rewriter, nested);
    if (isOpTriviallyDead(&op))
      rewriter.eraseOp(&op);
  }
}
