//===- DescribeOps.cpp - The transform op that shows the models -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/DescribeOps.h"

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

namespace {
struct DescribeOpsExtension
    : transform::TransformDialectExtension<DescribeOpsExtension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DescribeOpsExtension)

  void init() { registerTransformOps<DescribeOp>(); }
};
} // namespace

void ascend::registerDescribeOps(DialectRegistry &registry) {
  registry.addExtensions<DescribeOpsExtension>();
}
