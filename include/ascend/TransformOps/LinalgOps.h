//===- LinalgOps.h - Transform ops that lead from linalg to a kernel ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_LINALGOPS_H
#define ASCEND_TRANSFORMOPS_LINALGOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/LinalgOps.h.inc"

namespace mlir::ascend {
void registerLinalgOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_LINALGOPS_H
