//===- CheckOps.h - The transform op that runs the checker ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_CHECKOPS_H
#define ASCEND_TRANSFORMOPS_CHECKOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/CheckOps.h.inc"

namespace mlir::ascend {
void registerCheckOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_CHECKOPS_H
