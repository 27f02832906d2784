//===- QueueOps.h - Pipes, queues, scratch buffers and pools --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_QUEUEOPS_H
#define ASCEND_DIALECT_ASCENDC_QUEUEOPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/QueueOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_QUEUEOPS_H
