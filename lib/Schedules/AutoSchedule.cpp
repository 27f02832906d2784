//===- AutoSchedule.cpp - The built-in script that finishes a kernel ------===//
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

  return script->run(root);
}

/// Finishing a kernel reads its whole module, so one run takes all kernels of a
/// module where it can.
static SmallVector<Operation *> findRoots(ArrayRef<func::FuncOp> kernels) {
  llvm::MapVector<Operation *, SmallVector<func::FuncOp>> byModule;
  for (func::FuncOp kernel : kernels)
    byModule[kernel->getParentOp()].push_back(kernel);
  SmallVector<Operation *> roots;
  for (auto &[module, chosen] : byModule)
    if (module && getKernels(module).size() == chosen.size())
      roots.push_back(module);
    else
      llvm::append_range(roots, chosen);
  return roots;
}

DiagnosedSilenceableFailure
AutoScheduleOp::apply(transform::TransformRewriter &,
                      transform::TransformResults &results,
                      transform::TransformState &state) {
  SmallVector<func::FuncOp> kernels = getKernelsOf(state, getTarget());
  for (Operation *root : findRoots(kernels))
    if (failed(runAutoSchedule(root)))
      return DiagnosedSilenceableFailure::definiteFailure();
  results.set(cast<OpResult>(getKernels()), kernels);
  return DiagnosedSilenceableFailure::success();
}
