//===- LoopOps.h - Reshaping loops and their tiles ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_LOOPOPS_H
#define ASCEND_TRANSFORMOPS_LOOPOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/LoopOps.h.inc"

namespace mlir::ascend {
void registerLoopOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_LOOPOPS_H
