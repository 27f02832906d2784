//===- TuneOps.h - Searching a script's knobs -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_TUNEOPS_H
#define ASCEND_TRANSFORMOPS_TUNEOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/TuneOps.h.inc"

namespace mlir::ascend {
void registerTuneOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_TUNEOPS_H
