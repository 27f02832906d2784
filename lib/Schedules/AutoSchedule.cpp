//===- AutoSchedule.cpp - The built-in script from front-end IR to a finished
// kernel -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Schedules/AutoSchedule.h"

#include "ascend/Schedules/Script.h"
#include "ascend/TransformOps/ChooseOps.h"

using namespace mlir;
using namespace mlir::ascend;

StringRef ascend::getAutoScheduleScript() {
  return
#include "Schedules/AutoSchedule.mlir.inc"
      ;
}

LogicalResult ascend::runAutoSchedule(Operation *root) {
  FailureOr<Script> script = Script::parse(
      getAutoScheduleScript(), "AutoSchedule.mlir", root->getContext());
  return failed(script) ? failure() : script->run(root);
}

DiagnosedSilenceableFailure
AutoScheduleOp::apply(transform::TransformRewriter &,
                      transform::TransformResults &results,
                      transform::TransformState &state) {
  SmallVector<func::FuncOp> kernels = getKernelsOf(state, getTarget());
  for (Operation *root : getDistinctOps(state, getTarget()))
    if (failed(runAutoSchedule(root)))
      return DiagnosedSilenceableFailure::definiteFailure();
  results.set(cast<OpResult>(getKernels()), kernels);
  return DiagnosedSilenceableFailure::success();
}
