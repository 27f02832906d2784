//===- PatternOps.h - Pattern sets for transform.apply_patterns -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_PATTERNOPS_H
#define ASCEND_TRANSFORMOPS_PATTERNOPS_H

#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/PatternOps.h.inc"

namespace mlir::ascend {
void registerPatternOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_PATTERNOPS_H
