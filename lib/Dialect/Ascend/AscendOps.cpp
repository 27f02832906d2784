//===- AscendOps.cpp - Kernels, their stages and their buffers ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/Ascend/AscendOps.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::ascend;

#include "ascend/Dialect/Ascend/AscendOpsDialect.cpp.inc"

#define GET_OP_CLASSES
#include "ascend/Dialect/Ascend/AscendOps.cpp.inc"

namespace {
struct AlwaysInline : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void AscendDialect::initialize() {
  addOperations<BufferOp, SlotOp>();
  addInterfaces<AlwaysInline>();
}

static constexpr std::array<StringRef, 4> stageNames = {
    "", "sequential", "planned", "synchronized"};

static Stage parseStage(Attribute value) {
  auto name = dyn_cast_if_present<StringAttr>(value);
  const auto *found = llvm::find(stageNames, name ? name.getValue() : "");
  return found == stageNames.end() ? Stage::None
                                   : Stage(found - stageNames.begin());
}

LogicalResult
AscendDialect::verifyOperationAttribute(Operation *op,
                                        NamedAttribute attribute) {
  if (attribute.getName() == stageAttrName &&
      parseStage(attribute.getValue()) == Stage::None)
    return op->emitError() << stageAttrName << " must be one of "
                           << llvm::join(llvm::drop_begin(stageNames), ", ");
  if (attribute.getName() == "ascend.chip" &&
      !isa<StringAttr>(attribute.getValue()))
    return op->emitError("ascend.chip must be a string");
  return success();
}

Stage ascend::getStage(func::FuncOp kernel) {
  return parseStage(kernel->getDiscardableAttr(stageAttrName));
}

void ascend::setStage(RewriterBase &rewriter, func::FuncOp kernel,
                      Stage stage) {
  rewriter.modifyOpInPlace(kernel, [&] {
    if (stage == Stage::None)
      kernel->removeDiscardableAttr(stageAttrName);
    else
      kernel->setDiscardableAttr(
          stageAttrName, rewriter.getStringAttr(stageNames[unsigned(stage)]));
  });
}

bool ascend::isKernel(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op);
  return function && !function.isExternal() && op->hasAttr("ascendc.global");
}

SmallVector<func::FuncOp> ascend::getKernels(Operation *root) {
  SmallVector<func::FuncOp> kernels;
  root->walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
    if (isKernel(function))
      kernels.push_back(function);
    return WalkResult::skip();
  });
  return kernels;
}

void BufferOp::build(OpBuilder &builder, OperationState &state, Type type,
                     ascendc::TPosition position, OpFoldResult bytes,
                     int64_t slots) {
  std::optional<int64_t> constant = getConstantIntValue(bytes);
  build(builder, state, type,
        ascendc::TPositionAttr::get(builder.getContext(), position),
        constant ? builder.getI64IntegerAttr(*constant) : nullptr,
        constant ? nullptr : cast<Value>(bytes),
        slots == 1 ? nullptr : builder.getI64IntegerAttr(slots), nullptr);
}

bool BufferOp::isRing() {
  return !use_empty() && isa<SlotOp>(*getResult().user_begin());
}

LogicalResult BufferOp::verify() {
  using enum ascendc::TPosition;
  if (llvm::is_contained({GM, CO2, MAX}, getPosition()))
    return emitOpError("must lie in a local memory");
  if (!getDynamicBytes() == !getBytes())
    return emitOpError("needs either a static or a dynamic size");
  if (getDynamicBytes() && (getSlots() != 1 || getAddress()))
    return emitOpError("of dynamic size has one slot and no address");
  bool ring = isRing();
  for (Operation *user : getResult().getUsers())
    if (isa<SlotOp>(user) != ring)
      return emitOpError(
          "is a ring, so it must be used only through ascend.slot");
  return success();
}

LogicalResult SlotOp::verify() {
  if (!getRing())
    return emitOpError("expects the result of an ascend.buffer");
  return success();
}
