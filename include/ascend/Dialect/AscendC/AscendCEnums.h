//===- AscendCEnums.h - Enums of Ascend C ---------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ASCENDCENUMS_H
#define ASCEND_DIALECT_ASCENDC_ASCENDCENUMS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpImplementation.h"

#include "ascend/Dialect/AscendC/AscendCEnums.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_ASCENDCENUMS_H
