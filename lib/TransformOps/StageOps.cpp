//===- StageOps.cpp - The first and the last step of a schedule -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/StageOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Transforms/Finalize.h"
#include "ascend/Transforms/Inline.h"
#include "ascend/Transforms/Normalize.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;

#define GET_OP_CLASSES
#include "ascend/TransformOps/StageOps.cpp.inc"

/// Within `alternatives` a kernel is a detached copy. This finds the kernel
/// that it was made from, if that can be told; any other kernel is its own
/// original.
static func::FuncOp findOriginal(const transform::TransformState &state,
                                 func::FuncOp kernel) {
  if (kernel->getParentOp())
    return kernel;
  auto namesakes = llvm::filter_to_vector(
      getKernels(state.getTopLevel()), [&](func::FuncOp candidate) {
        return candidate.getName() == kernel.getName() &&
               candidate.getLoc() == kernel.getLoc();
      });
  return namesakes.size() == 1 ? namesakes.front() : kernel;
}

static ModuleOp getModule(func::FuncOp kernel) {
  return dyn_cast_if_present<ModuleOp>(kernel->getParentOp());
}

/// Names the chip on the kernel itself, where a detached copy still finds it.
static void pinChip(RewriterBase &rewriter, func::FuncOp kernel,
                    Operation *original) {
  for (Operation *op = original; op && !kernel->hasAttr(chipAttrName);
       op = op->getParentOp())
    if (Attribute chip = op->getAttr(chipAttrName))
      rewriter.modifyOpInPlace(kernel,
                               [&] { kernel->setAttr(chipAttrName, chip); });
}

DiagnosedSilenceableFailure
NormalizeOp::apply(transform::TransformRewriter &rewriter,
                   transform::TransformResults &results,
                   transform::TransformState &state) {
  SmallVector<Operation *> targets = getDistinctOps(state, getTarget());
  for (Operation *target : targets)
    if (!isKernel(target))
      return emitSilenceableFailure(target)
             << "normalize applies to kernels; find them with "
                "transform.ascend.get_kernels";
  // A script that suppresses a refusal goes on with the kernels as they were.
  results.set(cast<OpResult>(getResult()), targets);
  SymbolTableCollection symbols;
  return applyToKernels(rewriter, state, getTarget(), [&](func::FuncOp kernel) {
    func::FuncOp original = findOriginal(state, kernel);
    FailureOr<Chip> chip = getChip(original);
    if (failed(chip))
      return DiagnosedSilenceableFailure::definiteFailure();
    DiagnosedSilenceableFailure result =
        normalize(rewriter, kernel, getModule(original), symbols, *chip);
    if (!result.succeeded())
      return result;
    pinChip(rewriter, kernel, original);
    if (getMayAlias())
      rewriter.modifyOpInPlace(kernel, [&] {
        kernel->setAttr(mayAliasAttrName, rewriter.getUnitAttr());
      });
    return result;
  });
}

DiagnosedSilenceableFailure
FinalizeOp::apply(transform::TransformRewriter &rewriter,
                  transform::TransformResults &,
                  transform::TransformState &state) {
  SetVector<func::FuncOp> originals;
  SymbolTableCollection symbols;
  DiagnosedSilenceableFailure result = applyToKernels(
      rewriter, state, getTarget(),
      [&](func::FuncOp kernel) -> DiagnosedSilenceableFailure {
        func::FuncOp original = findOriginal(state, kernel);
        ModuleOp module = getModule(original);
        if (!module)
          return emitSilenceableFailure(kernel)
                 << "finalize needs the kernel's module, for its includes";
        originals.insert(original);
        if (getKeepSync() && getStage(kernel) == Stage::None)
          return finalizeAsWritten(rewriter, kernel, module, symbols);
        FailureOr<Chip> chip = getChip(original);
        if (failed(chip))
          return DiagnosedSilenceableFailure::definiteFailure();
        return finalize(rewriter, kernel, module, *chip);
      });
  if (!result.succeeded())
    return result;

  llvm::MapVector<ModuleOp, SmallVector<func::FuncOp>> modules;
  for (func::FuncOp original : originals) {
    // The original of a detached copy would keep its helpers alive.
    (void)inlineCalls(rewriter, original, getModule(original), symbols)
        .silence();
    modules[getModule(original)].push_back(original);
  }
  for (auto &[module, kernels] : modules)
    finalizeModule(rewriter, module, kernels);
  return result;
}

void ascend::registerStageOps(DialectRegistry &registry) {
  addTransformOps<
#define GET_OP_LIST
#include "ascend/TransformOps/StageOps.cpp.inc"
      >(registry,
        Generates<AscendDialect, arith::ArithDialect, emitasc::EmitAscDialect,
                  emitc::EmitCDialect, scf::SCFDialect>());
}
