//===- TensorOps.h - Making, viewing and querying tensors -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_TENSOROPS_H
#define ASCEND_DIALECT_ASCENDC_TENSOROPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/TensorOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_TENSOROPS_H
