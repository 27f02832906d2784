//===- TensorOps.cpp - Making, viewing and querying tensors ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/TensorOps.h"

using namespace mlir;
using namespace mlir::ascendc;

template <typename ViewOp>
static LogicalResult verifyView(ViewOp op) {
  Type from = op.getTensor().getType().getElementType();
  Type to = op.getType().getElementType();
  if (from != to)
    return op.emitOpError()
           << "changes the element type from " << from << " to " << to;
  return success();
}

LogicalResult GlobalTensorBracketOp::verify() { return verifyView(*this); }
LogicalResult GlobalTensorSubindexOp::verify() { return verifyView(*this); }
LogicalResult LocalTensorBracketOp::verify() { return verifyView(*this); }
LogicalResult LocalTensorSubindexOp::verify() { return verifyView(*this); }

LogicalResult LocalTensorAutoOp::verify() {
  // The operands, when there are any, give the whole shape.
  ArrayRef<int64_t> shape = getType().getShape();
  if (getDynamicShape().empty() && ShapedType::isDynamicShape(shape))
    return emitOpError("has a dynamic shape but no operands to give it");
  return success();
}

OpFoldResult ReinterpretCastOp::fold(FoldAdaptor) {
  if (getIn().getType() == getType())
    return getIn();
  return {};
}

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/TensorOps.cpp.inc"

void AscendCDialect::registerTensorOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/TensorOps.cpp.inc"
      >();
}
