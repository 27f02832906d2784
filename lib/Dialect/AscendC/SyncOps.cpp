//===- SyncOps.cpp - Flags and barriers -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/SyncOps.h"

using namespace mlir;
using namespace mlir::ascendc;

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/SyncOps.cpp.inc"

void AscendCDialect::registerSyncOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/SyncOps.cpp.inc"
      >();
}
