//===- VectorOps.cpp - Other instructions of the vector unit --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/VectorOps.h"

using namespace mlir;
using namespace mlir::ascendc;

LogicalResult SetDeqScaleOp::verify() {
  if (getSignMode() && !getOffset())
    return emitOpError("has a sign mode but no offset");
  return success();
}

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/VectorOps.cpp.inc"

void AscendCDialect::registerVectorOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/VectorOps.cpp.inc"
      >();
}
