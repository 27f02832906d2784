//===- LoopMath.cpp - What all loop steps share ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Loops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::ascend;

DiagnosedSilenceableFailure ascend::requireCountable(scf::ForOp loop,
                                                     StringRef step) {
  Type type = loop.getStep().getType();
  if (loop.getUnsignedCmp() ||
      (!type.isIndex() && type.getIntOrFloatBitWidth() < 32))
    return emitSilenceableFailure(loop)
           << step << " needs a signed loop of 32 bits or more";
  if (getConstantIntValue(loop.getStep()).value_or(1) < 1)
    return emitSilenceableFailure(loop) << step << " needs a positive step";
  return requireStage(loop, Stage::Sequential, step);
}

Value ascend::createLoopConstant(OpBuilder &builder, scf::ForOp loop,
                                 int64_t value) {
  return arith::ConstantOp::create(
      builder, loop.getLoc(),
      builder.getIntegerAttr(loop.getStep().getType(), value));
}

Value ascend::createTripCount(OpBuilder &builder, scf::ForOp loop, Value from) {
  Location location = loop.getLoc();
  if (std::optional<APInt> trips = loop.getStaticTripCount();
      !from && trips && trips->isNonNegative())
    return createLoopConstant(builder, loop, trips->getSExtValue());
  Value span = builder.createOrFold<arith::SubIOp>(
      location, loop.getUpperBound(), from ? from : loop.getLowerBound());
  Value rounding = builder.createOrFold<arith::SubIOp>(
      location, loop.getStep(), createLoopConstant(builder, loop, 1));
  return builder.createOrFold<arith::DivSIOp>(
      location, builder.createOrFold<arith::AddIOp>(location, span, rounding),
      loop.getStep());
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

scf::ForOp ascend::createGroupedLoop(OpBuilder &builder, scf::ForOp loop,
                                     Value trips, int64_t factor,
                                     BodyBuilder buildBody) {
  Location location = loop.getLoc();
  // Division rounds towards zero, so an empty loop leaves both loops empty.
  Value groups = builder.createOrFold<arith::DivSIOp>(
      location, trips, createLoopConstant(builder, loop, factor));
  Value stride = createSteps(builder, loop, factor);
  Value end = builder.createOrFold<arith::AddIOp>(
      location, loop.getLowerBound(),
      builder.createOrFold<arith::MulIOp>(location, groups, stride));
  return scf::ForOp::create(
      builder, location, loop.getLowerBound(), end, stride, loop.getInitArgs(),
      [&](OpBuilder &, Location, Value first, ValueRange carried) {
        scf::YieldOp::create(builder, location, buildBody(first, carried));
      });
}

void ascend::resumeAfter(RewriterBase &rewriter, scf::ForOp loop,
                         scf::ForOp grouped) {
  rewriter.modifyOpInPlace(loop, [&] {
    loop.setLowerBound(grouped.getUpperBound());
    loop.getInitArgsMutable().assign(grouped.getResults());
  });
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
