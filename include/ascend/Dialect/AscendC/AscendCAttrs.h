//===- AscendCAttrs.h - Attributes of ascendc -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ASCENDCATTRS_H
#define ASCEND_DIALECT_ASCENDC_ASCENDCATTRS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpImplementation.h"

#define GET_ATTRDEF_CLASSES
#include "ascend/Dialect/AscendC/AscendCAttrs.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_ASCENDCATTRS_H
