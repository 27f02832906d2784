//===- QueryOps.h - Finding and matching kernels, loops, buffers and ops --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_QUERYOPS_H
#define ASCEND_TRANSFORMOPS_QUERYOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/QueryOps.h.inc"

namespace mlir::ascend {

void registerQueryOps(DialectRegistry &registry);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_QUERYOPS_H
