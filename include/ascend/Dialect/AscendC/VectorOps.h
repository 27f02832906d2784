//===- VectorOps.h - Other instructions of the vector unit ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_VECTOROPS_H
#define ASCEND_DIALECT_ASCENDC_VECTOROPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/VectorOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_VECTOROPS_H
