//===- BufferOps.h - Slots, addresses and flags ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_BUFFEROPS_H
#define ASCEND_TRANSFORMOPS_BUFFEROPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/BufferOps.h.inc"

namespace mlir::ascend {
void registerBufferOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_BUFFEROPS_H
