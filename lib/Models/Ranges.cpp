//===- Ranges.cpp - Integer ranges for upstream's dataflow analysis -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ranges.h"

#include "ascend/Hardware/Limits.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"

using namespace mlir;

static unsigned getWidth(Type type) {
  return type.isIntOrIndex() ? ConstantIntRanges::getStorageBitwidth(type) : 0;
}

// Each gives the range of a result of this width, if it can.
using MaybeRange = std::optional<ConstantIntRanges>;

template <uint64_t least>
static MaybeRange ofCores(Operation *, unsigned width,
                          ArrayRef<ConstantIntRanges>) {
  // A narrower type could wrap.
  if (width < 32)
    return std::nullopt;
  return ConstantIntRanges::fromSigned(
      APInt(width, least), APInt(width, 2 * ascend::maxLaunchBlocks));
}

static MaybeRange ofConstant(Operation *op, unsigned width,
                             ArrayRef<ConstantIntRanges>) {
  APInt value;
  if (!matchPattern(op, m_ConstantInt(&value)) || value.getBitWidth() != width)
    return std::nullopt;
  return ConstantIntRanges::constant(value);
}

static MaybeRange ofCast(Operation *op, unsigned width,
                         ArrayRef<ConstantIntRanges> operands) {
  Type source = op->getOperand(0).getType();
  unsigned sourceWidth = getWidth(source);
  // A cast to bool is a comparison, not a truncation.
  if (width == 1)
    return std::nullopt;
  const ConstantIntRanges &range = operands.front();
  if (width == sourceWidth)
    return range;
  if (width < sourceWidth)
    return intrange::truncRange(range, width);
  return source.isUnsignedInteger() || sourceWidth == 1
             ? intrange::extUIRange(range, width)
             : intrange::extSIRange(range, width);
}

namespace {
template <auto getRange>
struct RangeModel
    : InferIntRangeInterface::FallbackModel<RangeModel<getRange>> {
  void inferResultRanges(Operation *op, ArrayRef<ConstantIntRanges> operands,
                         SetIntRangeFn set) const {
    Value result = op->getResult(0);
    if (unsigned width = getWidth(result.getType()))
      set(result, getRange(op, width, operands)
                      .value_or(ConstantIntRanges::maxRange(width)));
  }
  void inferResultRangesFromOptional(Operation *op,
                                     ArrayRef<IntegerValueRange> operands,
                                     SetIntLatticeFn set) const {
    // What is not an integer never gets a range, so there is none to wait for.
    if (llvm::all_of(op->getOperandTypes(), getWidth))
      intrange::detail::defaultInferResultRanges(
          cast<InferIntRangeInterface>(op), operands, set);
    else if (getWidth(op->getResult(0).getType()))
      set(op->getResult(0), IntegerValueRange::getMaxRange(op->getResult(0)));
  }
};
} // namespace

void ascend::attachRangeModel(RegisteredOperationName name) {
  StringRef text = name.getStringRef();
  if (text == "ascendc.get_block_idx")
    name.attachInterface<RangeModel<ofCores<0>>>();
  else if (text == "ascendc.get_block_num")
    name.attachInterface<RangeModel<ofCores<1>>>();
  else if (text == "emitc.constant")
    name.attachInterface<RangeModel<ofConstant>>();
  else if (text == "emitc.cast")
    name.attachInterface<RangeModel<ofCast>>();
}
