//===- Finalize.cpp - From a synchronized kernel to ordinary pyasc IR -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Finalize.h"

#include "Transforms/Finalize/Steps.h"
#include "Transforms/Pipes.h"
#include "ascend/Dialect/Ascend/Hints.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Transforms/Inline.h"
#include "ascend/Transforms/Scalars.h"
#include "ascend/Transforms/Stages.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::finalization;

static void finish(RewriterBase &rewriter, func::FuncOp kernel,
                   ModuleOp module) {
  simplifyScalars(rewriter, kernel);
  makePortable(rewriter, kernel);
  addLaunchArguments(rewriter, kernel, module);
  setStage(rewriter, kernel, Stage::None);
  rewriter.modifyOpInPlace(kernel, [&] {
    kernel.setPublic();
    kernel->removeAttr(eventIdsAttrName);
    kernel->removeAttr(coresAttrName);
    if (kernel->getAttr(chipAttrName) == module->getAttr(chipAttrName))
      kernel->removeAttr(chipAttrName);
  });
}

DiagnosedSilenceableFailure ascend::finalize(RewriterBase &rewriter,
                                             func::FuncOp kernel,
                                             ModuleOp module,
                                             const Chip &chip) {
  DiagnosedSilenceableFailure result =
      requireStage(kernel, Stage::Synchronized, "finalize");
  if (result.succeeded())
    result = checkPortable(kernel);
  if (result.succeeded())
    result = checkEventIds(kernel, chip);
  if (result.succeeded())
    result = checkOwnership(kernel);
  if (!result.succeeded())
    return result;
  KernelAccesses accesses(kernel, chip);
  lowerOwnership(rewriter, accesses);
  finish(rewriter, kernel, module);
  return result;
}

static DiagnosedSilenceableFailure checkAllPlaced(func::FuncOp kernel) {
  Operation *unplaced = nullptr;
  kernel.walk([&](Operation *op) {
    if (!unplaced && isa<ascendc::LocalTensorAutoOp, BufferOp>(op))
      unplaced = op;
  });
  if (!unplaced)
    return DiagnosedSilenceableFailure::success();
  return emitSilenceableFailure(unplaced)
         << "this tensor has no memory and no flags yet, so the kernel cannot "
            "be finished as it is written";
}

DiagnosedSilenceableFailure
ascend::finalizeAsWritten(RewriterBase &rewriter, func::FuncOp kernel,
                          ModuleOp module, SymbolTableCollection &symbols) {
  if (auto result = requireStage(kernel, Stage::None, "finalize keep_sync");
      !result.succeeded())
    return result;
  return rewriteCopy(rewriter, kernel,
                     [&](RewriterBase &untracked, func::FuncOp copy) {
                       DiagnosedSilenceableFailure result =
                           inlineCalls(untracked, copy, module, symbols);
                       if (result.succeeded())
                         result = checkAllPlaced(copy);
                       if (result.succeeded())
                         result = checkPortable(copy);
                       if (!result.succeeded())
                         return result;
                       // A lone TPipe stays where it is: in a loop, it starts
                       // afresh each time.
                       if (size_t pipes = findPipes(copy).size(); pipes > 1)
                         unifyPipes(untracked, copy);
                       else if (pipes == 0)
                         addStaticFrame(untracked, copy);
                       finish(untracked, copy, module);
                       return result;
                     });
}
