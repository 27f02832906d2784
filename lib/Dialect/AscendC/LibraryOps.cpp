//===- LibraryOps.cpp - Vector routines of the high-level library ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/LibraryOps.h"

using namespace mlir;
using namespace mlir::ascendc;

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/LibraryOps.cpp.inc"

void AscendCDialect::registerLibraryOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/LibraryOps.cpp.inc"
      >();
}
