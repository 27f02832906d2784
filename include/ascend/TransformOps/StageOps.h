//===- StageOps.h - The first and the last step of a schedule -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_STAGEOPS_H
#define ASCEND_TRANSFORMOPS_STAGEOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/StageOps.h.inc"

namespace mlir::ascend {

void registerStageOps(DialectRegistry &registry);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_STAGEOPS_H
