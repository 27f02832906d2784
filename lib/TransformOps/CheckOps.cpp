//===- CheckOps.cpp - The transform op that runs the checker --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/CheckOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Analysis/Checker.h"
#include "ascend/Transforms/Stages.h"

using namespace mlir;
using namespace mlir::ascend;

#define GET_OP_CLASSES
#include "ascend/TransformOps/CheckOps.cpp.inc"

DiagnosedSilenceableFailure CheckOp::apply(transform::TransformRewriter &,
                                           transform::TransformResults &,
                                           transform::TransformState &state) {
  SmallVector<Diagnostic, 1> errors;
  CheckMemo memo;
  for (func::FuncOp kernel : getKernelsOf(state, getTarget())) {
    if (getProven() && awaitsSynchronization(kernel))
      return emitSilenceableFailure(kernel)
             << kernel.getName() << " has no synchronization to prove yet";
    FailureOr<Chip> chip = getChip(kernel);
    if (failed(chip))
      return DiagnosedSilenceableFailure::definiteFailure();
    CheckReport report = checkKernel(
        kernel, *chip,
        {.strict = getStrict(), .scheduled = getScheduled(), .memo = &memo});
    for (const CheckFinding &finding : report.findings) {
      if (finding.isError)
        errors.push_back(toDiagnostic(finding));
      else
        getContext()->getDiagEngine().emit(toDiagnostic(finding));
    }
    if (getSummary())
      mlir::emitRemark(kernel.getLoc())
          << kernel.getName() << ": " << summarize(report, *chip);
    if (getProven() && !report.isSynchronizationProven && !report.hasErrors())
      errors.emplace_back(kernel.getLoc(), DiagnosticSeverity::Error)
          << "the synchronization of " << kernel.getName() << " is not proven";
  }
  if (errors.empty())
    return DiagnosedSilenceableFailure::success();
  return DiagnosedSilenceableFailure::silenceableFailure(std::move(errors));
}

void ascend::registerCheckOps(DialectRegistry &registry) {
  addTransformOps<CheckOp>(registry);
}
