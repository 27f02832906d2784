//===- AutoSchedule.cpp - The built-in script from front-end IR to a finished
// kernel -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Schedules/AutoSchedule.h"

#include "ascend/Dialect/Ascend/AscendOps.h"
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
  if (failed(script))
    return failure();
  script->trust();
  return script->run(root);
}

/// The kernels and modules that hold `ops`, none within another: scheduling a
/// kernel erases the ops in it.
static SmallVector<Operation *> findRoots(ArrayRef<Operation *> ops) {
  SetVector<Operation *> holders;
  for (Operation *op : ops) {
    auto function = op->getParentOfType<func::FuncOp>();
    holders.insert(function ? function.getOperation() : op);
  }
  return llvm::filter_to_vector(holders, [&](Operation *root) {
    for (Operation *op = root->getParentOp(); op; op = op->getParentOp())
      if (holders.contains(op))
        return false;
    return !getKernels(root).empty();
  });
}

DiagnosedSilenceableFailure
AutoScheduleOp::apply(transform::TransformRewriter &,
                      transform::TransformResults &results,
                      transform::TransformState &state) {
  SmallVector<func::FuncOp> kernels = getKernelsOf(state, getTarget());
  for (Operation *root : findRoots(getDistinctOps(state, getTarget())))
    if (failed(runAutoSchedule(root)))
      return DiagnosedSilenceableFailure::definiteFailure();
  results.set(cast<OpResult>(getKernels()), kernels);
  return DiagnosedSilenceableFailure::success();
}
