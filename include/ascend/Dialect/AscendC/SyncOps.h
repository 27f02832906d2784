//===- SyncOps.h - Flags and barriers -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_SYNCOPS_H
#define ASCEND_DIALECT_ASCENDC_SYNCOPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/SyncOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_SYNCOPS_H
