//===- DescribeOps.h - The transform op that shows the models -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_DESCRIBEOPS_H
#define ASCEND_TRANSFORMOPS_DESCRIBEOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/DescribeOps.h.inc"

namespace mlir::ascend {
void registerDescribeOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_DESCRIBEOPS_H
