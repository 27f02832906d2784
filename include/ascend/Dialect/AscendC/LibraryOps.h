//===- LibraryOps.h - Vector routines of the high-level library -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_LIBRARYOPS_H
#define ASCEND_DIALECT_ASCENDC_LIBRARYOPS_H

#include "ascend/Dialect/AscendC/OpBase.h"

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/LibraryOps.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_LIBRARYOPS_H
