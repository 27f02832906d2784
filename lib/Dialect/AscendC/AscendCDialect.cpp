//===- AscendCDialect.cpp - The dialect and its attributes ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "ascend/Dialect/AscendC/AscendCAttrs.h"
#include "ascend/Dialect/AscendC/AscendCEnums.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascendc;

#include "ascend/Dialect/AscendC/AscendCDialect.cpp.inc"
#include "ascend/Dialect/AscendC/AscendCEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "ascend/Dialect/AscendC/AscendCAttrs.cpp.inc"

void AscendCDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "ascend/Dialect/AscendC/AscendCAttrs.cpp.inc"
      >();
  registerTypes();
  registerCopyOps();
  registerCubeOps();
  registerElementwiseOps();
  registerLibraryOps();
  registerMatmulOps();
  registerQueueOps();
  registerSyncOps();
  registerSystemOps();
  registerTensorOps();
  registerVectorOps();
}
