//===- CopyOps.h - Moving data between memories ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_COPYOPS_H
#define ASCEND_DIALECT_ASCENDC_COPYOPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/CopyOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_COPYOPS_H
