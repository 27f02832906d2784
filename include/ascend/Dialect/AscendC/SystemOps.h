//===- SystemOps.h - Scalars, registers, caches and debugging -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_SYSTEMOPS_H
#define ASCEND_DIALECT_ASCENDC_SYSTEMOPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/SystemOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_SYSTEMOPS_H
