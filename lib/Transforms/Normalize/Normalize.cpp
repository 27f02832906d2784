//===- Normalize.cpp - From front-end IR to the sequential form -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Normalize.h"

#include "Transforms/Normalize/Steps.h"
#include "Transforms/RefuseFirst.h"
#include "ascend/Dialect/AscendC/CubeOps.h"
#include "ascend/Transforms/Inline.h"
#include "ascend/Transforms/Loops.h"
#include "ascend/Transforms/Scalars.h"
#include "ascend/Transforms/Stages.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::normalization;

static DiagnosedSilenceableFailure checkStructure(Draft &draft) {
  return requireStructured(draft.kernel);
}

/// An access to a tensor counts as one to each of the tensors that it may be.
static DiagnosedSilenceableFailure checkOrigins(Draft &draft) {
  constexpr size_t maxOrigins = 256;
  IndexAnalysis indices;
  OriginAnalysis origins(draft.kernel, indices);
  auto hasTooMany = [&](Value value) {
    return origins.isMerged(value) &&
           origins.getOrigins(value).size() > maxOrigins;
  };
  return refuseFirst(
      draft.kernel, [&](Operation *op) -> DiagnosedSilenceableFailure {
        if (llvm::any_of(op->getOperands(), hasTooMany))
          return emitSilenceableFailure(op)
                 << "more than " << maxOrigins
                 << " tensors meet this one in branches and loops; "
                    "declare fewer, and reuse them";
        return DiagnosedSilenceableFailure::success();
      });
}

static DiagnosedSilenceableFailure simplify(Draft &draft) {
  simplifyScalarsAndCounters(draft.rewriter, draft.kernel);
  return DiagnosedSilenceableFailure::success();
}

/// A loop that runs has a positive step. Saying so keeps that known once steps
/// have moved it out of the loop's bounds.
static DiagnosedSilenceableFailure makeStepsPositive(Draft &draft) {
  IndexAnalysis indices;
  RewriterBase &rewriter = draft.rewriter;
  draft.kernel.walk([&](scf::ForOp loop) {
    Value step = loop.getStep();
    Interval range = indices.getRange(step);
    if (loop.getUnsignedCmp() || range.min > 0 || range.max < 1)
      return;
    rewriter.setInsertionPoint(loop);
    Value positive = arith::MaxSIOp::create(
        rewriter, loop.getLoc(), step, createLoopConstant(rewriter, loop, 1));
    // The body may use it too, as the size of its tile.
    loop.walk([&](Operation *op) { op->replaceUsesOfWith(step, positive); });
  });
  return DiagnosedSilenceableFailure::success();
}

/// Both kinds of core run such a kernel, and each lacks pipes of the other. A
/// flag that they shared could name a missing pipe, or order nothing.
static DiagnosedSilenceableFailure checkOneKindOfCore(KernelAccesses &kernel) {
  Operation *onVector = nullptr, *onCube = nullptr;
  for (const ByteAccess *access : kernel.collect(kernel.getKernel())) {
    Memory memory = access->storage->memory.value_or(Memory::GM);
    Operation *&first = memory == Memory::UB ? onVector : onCube;
    if (memory != Memory::GM && !first)
      first = access->op;
  }
  if (!onVector || !onCube)
    return DiagnosedSilenceableFailure::success();
  DiagnosedSilenceableFailure refusal = emitSilenceableFailure(onCube);
  refusal << "a kernel with instructions for both cube and vector cores cannot "
             "be rescheduled; this one is for a cube core";
  refusal.attachNote(onVector->getLoc()) << "this one is for a vector core";
  return refusal;
}

/// With `cmatrixSource`, an Mmad that is given no bias reads the start of BT.
/// No step would see that read, so the table could be moved or never filled.
static DiagnosedSilenceableFailure checkBiasIsNamed(Draft &draft,
                                                    KernelAccesses &kernel) {
  for (const Storage *storage : kernel.getBuffers())
    if (storage->memory == Memory::BT && storage->isWritten &&
        !storage->escapes &&
        llvm::none_of(storage->accesses,
                      [](const ByteAccess *access) { return access->reads; }) &&
        !draft.collect<ascendc::MmadOp>().empty())
      return emitSilenceableFailure(storage->accesses.front()->op)
             << "no Mmad names this bias; pass it as an operand, or finish the "
                "kernel with `finalize keep_sync`";
  return DiagnosedSilenceableFailure::success();
}

/// One remark for each kind of op, at the first of them.
static void remarkOnOpaqueOps(Draft &draft, KernelAccesses &accesses) {
  DenseSet<OperationName> seen;
  draft.kernel.walk([&](Operation *op) {
    const OpEffects *effects = accesses.getEffects(op);
    if (effects && effects->isFence && seen.insert(op->getName()).second)
      draft.remarks.emplace_back(
          op->getLoc(),
          ("'" + op->getName().getStringRef() +
           "' is opaque: it is left as it is, and all pipes drain around it")
              .str());
  });
}

static DiagnosedSilenceableFailure review(Draft &draft) {
  KernelAccesses accesses(draft.kernel, draft.chip);
  remarkOnOpaqueOps(draft, accesses);
  DiagnosedSilenceableFailure result = checkOneKindOfCore(accesses);
  if (!result.succeeded())
    return result;
  return checkBiasIsNamed(draft, accesses);
}

DiagnosedSilenceableFailure
ascend::normalize(RewriterBase &rewriter, func::FuncOp kernel, ModuleOp module,
                  SymbolTableCollection &symbols, const Chip &chip) {
  if (getStage(kernel) > Stage::Sequential)
    return requireStage(kernel, Stage::Sequential, "normalize");
  return rewriteCopy(
      rewriter, kernel, [&](RewriterBase &untracked, func::FuncOp copy) {
        if (auto result = inlineCalls(untracked, copy, module, symbols);
            !result.succeeded())
          return result;
        Draft draft{untracked, copy, chip};
        for (auto step : {dropSynchronization, makeStepsPositive, simplify,
                          checkStructure, checkOrigins, rewriteInPlaceQueues,
                          placeAllocations, convertQueues, convertPlacedTensors,
                          convertAutomaticTensors, dropPipes, simplify, review})
          if (auto result = step(draft); !result.succeeded())
            return result;
        setStage(untracked, copy, Stage::Sequential);
        for (auto &[loc, message] : draft.remarks)
          emitRemark(loc, message);
        return DiagnosedSilenceableFailure::success();
      });
}
