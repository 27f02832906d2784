//===- CopyOps.cpp - Moving data between memories -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/CopyOps.h"

using namespace mlir;
using namespace mlir::ascendc;

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/CopyOps.cpp.inc"

void AscendCDialect::registerCopyOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/CopyOps.cpp.inc"
      >();
}
