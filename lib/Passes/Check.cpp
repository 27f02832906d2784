//===- Check.cpp - The ascend-check pass ----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Checker.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Passes/Passes.h"
#include "ascend/Support/Limits.h"

namespace mlir::ascend {
#define GEN_PASS_DEF_ASCENDCHECK
#include "ascend/Passes/Passes.h.inc"
} // namespace mlir::ascend

using namespace mlir;
using namespace mlir::ascend;

namespace {
struct CheckPass : ascend::impl::AscendCheckBase<CheckPass> {
  using Base::Base;

  void runOnOperation() override {
    markAllAnalysesPreserved();
    if (failed(requireWithinLimits(getOperation()).checkAndReport()))
      return signalPassFailure();
    SmallVector<func::FuncOp> kernels = getKernels(getOperation());
    if (kernels.empty())
      emitWarning(getOperation().getLoc())
          << "there is no kernel to check: no function has the attribute "
          << ascendc::kGlobalAttrName;
    CheckMemo memo;
    for (func::FuncOp kernel : kernels) {
      FailureOr<Chip> target = getChip(kernel, chip);
      if (failed(target))
        return signalPassFailure();
      CheckReport report =
          checkKernel(kernel, *target, {.strict = strict, .memo = &memo});
      for (const CheckFinding &finding : report.findings)
        getContext().getDiagEngine().emit(toDiagnostic(finding));
      emitRemark(kernel.getLoc())
          << kernel.getName() << ": " << summarize(report, *target);
      if (report.hasErrors())
        signalPassFailure();
    }
  }
};
} // namespace
