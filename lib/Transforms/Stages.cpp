//===- Stages.cpp - Refusing a step that comes out of order ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Stages.h"

#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Support/Limits.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;

/// The step that leads out of each stage.
static constexpr std::array<StringRef, 4> nextStep = {
    "normalize", "plan_memory", "insert_sync", "finalize"};

static StringRef findControlFault(Operation *op) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return loop.getStep().getType().isInteger(1) ? "cannot count in i1" : "";
  if (op->getNumSuccessors() ||
      (op->getNumRegions() && !isa<scf::IfOp, scf::WhileOp>(op)))
    return "is not supported in a kernel; use scf.for, scf.if and scf.while";
  return "";
}

DiagnosedSilenceableFailure ascend::requireStructured(func::FuncOp kernel) {
  return requireWithinLimits(kernel, findControlFault);
}

static DiagnosedSilenceableFailure requireForm(func::FuncOp kernel,
                                               Stage stage) {
  if (stage == Stage::None)
    return requireWithinLimits(kernel);
  if (!kernel.getBody().hasOneBlock())
    return emitSilenceableFailure(kernel)
           << "a kernel has one block; use scf.for, scf.if and scf.while";
  SymbolTableCollection symbols;
  return requireWithinLimits(kernel, [&](Operation *op) -> StringRef {
    if (isa<ascendc::LocalTensorAutoOp>(op))
      return "has no storage; transform.ascend.normalize makes it a buffer";
    if (auto buffer = dyn_cast<BufferOp>(op))
      if (stage >= Stage::Planned && buffer.getBytes() && !buffer.getAddress())
        return "has no address; addresses are given by "
               "transform.ascend.plan_memory";
    if (auto slot = dyn_cast<SlotOp>(op); slot && !slot.getRing())
      return "has lost its ring";
    if (auto call = dyn_cast<func::CallOp>(op)) {
      auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(
          call, call.getCalleeAttr());
      if (callee && !callee.isExternal())
        return "hides the ops of a helper; transform.ascend.normalize inlines "
               "it";
    }
    return findControlFault(op);
  });
}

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
  return op == kernel ? requireForm(kernel, stage)
                      : DiagnosedSilenceableFailure::success();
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
