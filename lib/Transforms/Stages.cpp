//===- Stages.cpp - Refusing a step that comes out of order ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Stages.h"

#include "ascend/Dialect/AscendC/TensorOps.h"

using namespace mlir;
using namespace mlir::ascend;

/// The step that leads out of each stage.
static constexpr std::array<StringRef, 4> nextStep = {
    "normalize", "plan_memory", "insert_sync", "finalize"};

DiagnosedSilenceableFailure ascend::requireStage(Operation *op, Stage wanted,
                                                 StringRef step) {
  auto kernel = dyn_cast<func::FuncOp>(op);
  if (!kernel)
    kernel = op->getParentOfType<func::FuncOp>();
  if (!kernel || !isKernel(kernel))
    return emitSilenceableFailure(op)
           << step
           << " applies within a kernel, a function with ascendc.global";
  Stage stage = getStage(kernel);
  if (stage < wanted)
    return emitSilenceableFailure(op)
           << step << " needs transform.ascend." << nextStep[unsigned(stage)]
           << " to have run first";
  if (stage > wanted)
    return emitSilenceableFailure(op)
           << step << " cannot follow transform.ascend."
           << nextStep[unsigned(wanted)] << ", which has already run";
  return DiagnosedSilenceableFailure::success();
}

bool ascend::awaitsSynchronization(func::FuncOp kernel) {
  if (Stage stage = getStage(kernel); stage != Stage::None)
    return stage != Stage::Synchronized;
  SetVector<Operation *> functions;
  functions.insert(kernel);
  SymbolTableCollection symbols;
  for (size_t index = 0; index < functions.size(); ++index) {
    WalkResult walk = functions[index]->walk([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op))
        if (Operation *callee = call.resolveCallableInTable(&symbols))
          functions.insert(callee);
      return isa<ascendc::LocalTensorAutoOp>(op) ? WalkResult::interrupt()
                                                 : WalkResult::advance();
    });
    if (walk.wasInterrupted())
      return true;
  }
  return false;
}
