//===- HandleTypes.h - Handle types that check their payload --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_HANDLETYPES_H
#define ASCEND_TRANSFORMOPS_HANDLETYPES_H

#include "ascend/Hardware/Machine.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_TYPEDEF_CLASSES
#include "ascend/TransformOps/HandleTypes.h.inc"

namespace mlir::ascend {

void registerHandleTypes(DialectRegistry &registry);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_HANDLETYPES_H
