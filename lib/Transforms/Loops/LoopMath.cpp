//===- LoopMath.cpp - What all loop steps share ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Loops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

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

Value ascend::createTripCount(OpBuilder &builder, scf::ForOp loop) {
  Location location = loop.getLoc();
  if (std::optional<APInt> trips = loop.getStaticTripCount();
      trips && trips->isNonNegative())
    return createLoopConstant(builder, loop, trips->getSExtValue());
  Value span = builder.createOrFold<arith::SubIOp>(
      location, loop.getUpperBound(), loop.getLowerBound());
  Value rounding = builder.createOrFold<arith::SubIOp>(
      location, loop.getStep(), createLoopConstant(builder, loop, 1));
  return builder.createOrFold<arith::DivSIOp>(
      location, builder.createOrFold<arith::AddIOp>(location, span, rounding),
      loop.getStep());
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
