//===- DescribeOps.cpp - The transform op that shows the models -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/DescribeOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Analysis/Describe.h"

using namespace mlir;
using namespace mlir::ascend;

#define GET_OP_CLASSES
#include "ascend/TransformOps/DescribeOps.cpp.inc"

DiagnosedSilenceableFailure
DescribeOp::apply(transform::TransformRewriter &, transform::TransformResults &,
                  transform::TransformState &state) {
  if (failed(describeOps(getDistinctOps(state, getTarget()))))
    return DiagnosedSilenceableFailure::definiteFailure();
  return DiagnosedSilenceableFailure::success();
}

void ascend::registerDescribeOps(DialectRegistry &registry) {
  addTransformOps<DescribeOp>(registry);
}
