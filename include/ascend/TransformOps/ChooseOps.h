//===- ChooseOps.h - Choosing among schedules with the cost model ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_CHOOSEOPS_H
#define ASCEND_TRANSFORMOPS_CHOOSEOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/ChooseOps.h.inc"

namespace mlir::ascend {
void registerChooseOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_CHOOSEOPS_H
