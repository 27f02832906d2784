//===- CubeOps.h - Instructions of the cube unit --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_CUBEOPS_H
#define ASCEND_DIALECT_ASCENDC_CUBEOPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/CubeOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_CUBEOPS_H
