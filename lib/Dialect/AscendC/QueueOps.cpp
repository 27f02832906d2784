//===- QueueOps.cpp - Pipes, queues, scratch buffers and pools ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/QueueOps.h"

using namespace mlir;
using namespace mlir::ascendc;

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/QueueOps.cpp.inc"

void AscendCDialect::registerQueueOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/QueueOps.cpp.inc"
      >();
}
