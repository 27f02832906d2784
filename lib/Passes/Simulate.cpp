//===- Simulate.cpp - The ascend-simulate pass ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Passes/Passes.h"
#include "ascend/Simulator/Driver.h"
#include "ascend/Support/Limits.h"

namespace mlir::ascend {
#define GEN_PASS_DEF_SIMULATEPASS
#define GEN_PASS_DEF_SIMULATORCOVERAGEPASS
#include "ascend/Passes/Passes.h.inc"
} // namespace mlir::ascend

using namespace mlir;
using namespace mlir::ascend;

namespace {
struct SimulatePass : ascend::impl::SimulatePassBase<SimulatePass> {
  using Base::Base;

  void runOnOperation() override {
    markAllAnalysesPreserved();
    if (failed(requireWithinLimits(getOperation()).checkAndReport()))
      return signalPassFailure();
    SimulationFiles files{launch,   inputs, outputs, report,        trace,
                          timeline, chip,   seed,    timelineCycles};
    SimulationOptions options{.timingOnly = timingOnly,
                              .autoSync = autoSync,
                              .strict = strict,
                              .programOrder = programOrder,
                              .verifyModels = verifyModels,
                              .maxSteps = maxSteps};
    if (failed(simulateWithFiles(getKernels(getOperation()),
                                 getOperation().getLoc(), files, options)
                   .checkAndReport()))
      signalPassFailure();
  }
};

struct CoveragePass : ascend::impl::SimulatorCoveragePassBase<CoveragePass> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    llvm::outs() << renderCoverage(&getContext());
  }
};
} // namespace
