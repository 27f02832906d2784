//===- PipelineOps.h - Overlapping the iterations of loops ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_PIPELINEOPS_H
#define ASCEND_TRANSFORMOPS_PIPELINEOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/PipelineOps.h.inc"

namespace mlir::ascend {
void registerPipelineOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_PIPELINEOPS_H
