//===- MatmulOps.h - The Matmul library and its message server ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_MATMULOPS_H
#define ASCEND_DIALECT_ASCENDC_MATMULOPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/MatmulOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_MATMULOPS_H
