//===- ElementwiseOps.cpp - Lane-by-lane arithmetic -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/ElementwiseOps.h"

using namespace mlir;
using namespace mlir::ascendc;

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/ElementwiseOps.cpp.inc"

void AscendCDialect::registerElementwiseOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/ElementwiseOps.cpp.inc"
      >();
}
