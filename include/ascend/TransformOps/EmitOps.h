//===- EmitOps.h - Writing Ascend C from a script -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_EMITOPS_H
#define ASCEND_TRANSFORMOPS_EMITOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/EmitOps.h.inc"

namespace mlir::ascend {
void registerEmitOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_EMITOPS_H
