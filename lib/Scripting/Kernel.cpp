//===- Kernel.cpp - What the built-in steps ask of a kernel, for C --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend-c/Kernel.h"

#include "ascend/Analysis/Dependence.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Target/AscendC.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"

using namespace mlir;
using namespace mlir::ascend;

bool ascendOperationIsAKernel(MlirOperation op) { return isKernel(unwrap(op)); }

bool ascendNeedsSynchronization(MlirOperation op) {
  auto isPending = [](Operation *nested) {
    if (auto function = dyn_cast<func::FuncOp>(nested))
      return llvm::is_contained({Stage::Sequential, Stage::Planned},
                                getStage(function));
    return isa<ascendc::LocalTensorAutoOp>(nested);
  };
  return unwrap(op)
      ->walk([&](Operation *nested) {
        return WalkResult(failure(isPending(nested)));
      })
      .wasInterrupted();
}

MlirLogicalResult ascendTranslateToAscendC(MlirOperation op,
                                           MlirStringCallback callback,
                                           void *userData) {
  mlir::detail::CallbackOstream stream(callback, userData);
  return wrap(translateToAscendC(unwrap(op), stream));
}

namespace {
struct Analysis {
  Analysis(func::FuncOp kernel, Chip chip)
      : chip(std::move(chip)), accesses(kernel, this->chip) {}

  Chip chip;
  KernelAccesses accesses;
};
} // namespace

static KernelAccesses &unwrap(AscendKernelAnalysis analysis) {
  return static_cast<Analysis *>(analysis.ptr)->accesses;
}

AscendKernelAnalysis ascendKernelAnalysisCreate(MlirOperation kernel) {
  Operation *op = unwrap(kernel);
  if (!isKernel(op)) {
    emitError(op->getLoc()) << "'" << op->getName() << "' is not a kernel";
    return {};
  }
  FailureOr<Chip> chip = getChip(op);
  if (failed(chip))
    return {};
  return {new Analysis(cast<func::FuncOp>(op), std::move(*chip))};
}

void ascendKernelAnalysisDestroy(AscendKernelAnalysis analysis) {
  delete static_cast<Analysis *>(analysis.ptr);
}

MlirStringRef ascendKernelAnalysisGetPipe(AscendKernelAnalysis analysis,
                                          MlirOperation op) {
  const OpEffects *effects = unwrap(analysis).getEffects(unwrap(op));
  return wrap(effects && !effects->isFence ? getName(effects->getPipe()) : "");
}

bool ascendKernelAnalysisHasHiddenEffects(AscendKernelAnalysis analysis,
                                          MlirOperation op) {
  Summary summary(unwrap(analysis), unwrap(op));
  return summary.hasFence || summary.writes != State::None;
}

static int64_t toNumber(const Polynomial &polynomial) {
  return polynomial.asConstant().value_or(ASCEND_UNKNOWN);
}

static int64_t toBound(int64_t bound) {
  return std::abs(bound) < Interval::infinity ? bound : ASCEND_UNKNOWN;
}

void ascendKernelAnalysisForEachAccess(
    AscendKernelAnalysis analysis, MlirOperation op,
    void (*callback)(const AscendAccess *access, void *userData),
    void *userData) {
  for (const ByteAccess *access : unwrap(analysis).collect(unwrap(op))) {
    SmallVector<AscendRepetition> repetitions;
    for (const auto &[count, stride] : access->repetitions)
      repetitions.push_back({toNumber(count), toNumber(stride)});
    std::optional<Memory> memory = access->storage->memory;
    AscendAccess described = {.id = access,
                              .op = wrap(access->op),
                              .root = wrap(access->storage->root),
                              .pipe = wrap(getName(access->pipe)),
                              .memory = wrap(memory ? getName(*memory) : ""),
                              .reads = access->reads,
                              .writes = access->writes,
                              .exact = access->exact,
                              .offset = toNumber(access->offset),
                              .bytes = toNumber(access->bytes),
                              .numRepetitions = std::ssize(repetitions),
                              .repetitions = repetitions.data(),
                              .firstByte = toBound(access->hull.min),
                              .lastByte = toBound(access->hull.max)};
    callback(&described, userData);
  }
}

/// One execution of the innermost block that holds both.
static Separation getSameIteration(KernelAccesses &kernel, Operation *first,
                                   Operation *second) {
  for (; first != kernel.getKernel(); first = first->getParentOp())
    if (first->getBlock()->findAncestorOpInBlock(*second))
      return {first->getBlock()};
  return {&kernel.getKernel().front()};
}

bool ascendKernelAnalysisMayConflict(AscendKernelAnalysis analysis,
                                     const void *firstId,
                                     const void *secondId) {
  KernelAccesses &kernel = unwrap(analysis);
  const auto &first = *static_cast<const ByteAccess *>(firstId);
  const auto &second = *static_cast<const ByteAccess *>(secondId);
  return mayConflict(kernel, first, second,
                     getSameIteration(kernel, first.op, second.op));
}

bool ascendKernelAnalysisDependsOn(AscendKernelAnalysis analysis,
                                   MlirOperation second, MlirOperation first) {
  KernelAccesses &kernel = unwrap(analysis);
  return dependsOn(kernel, Summary(kernel, unwrap(second)),
                   Summary(kernel, unwrap(first)),
                   getSameIteration(kernel, unwrap(first), unwrap(second)));
}

int64_t ascendKernelAnalysisGetDistance(AscendKernelAnalysis analysis,
                                        MlirOperation second,
                                        MlirOperation first, MlirOperation loop,
                                        int64_t limit) {
  KernelAccesses &kernel = unwrap(analysis);
  auto counted = dyn_cast<scf::ForOp>(unwrap(loop));
  if (!counted || !counted->isProperAncestor(unwrap(first)) ||
      !counted->isProperAncestor(unwrap(second)))
    return -1;
  return getDistance(kernel, Summary(kernel, unwrap(second)),
                     Summary(kernel, unwrap(first)), counted.getBody(), limit)
      .value_or(0);
}
