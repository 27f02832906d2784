//===- ElementwiseOps.h - Lane-by-lane arithmetic -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ELEMENTWISEOPS_H
#define ASCEND_DIALECT_ASCENDC_ELEMENTWISEOPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/ElementwiseOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_ELEMENTWISEOPS_H
