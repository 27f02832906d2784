//===- AutoSchedule.cpp - The ascend-auto-schedule pass -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Schedules/AutoSchedule.h"
#include "ascend/Passes/Passes.h"
#include "ascend/Schedules/Script.h"

namespace mlir::ascend {
#define GEN_PASS_DEF_AUTOSCHEDULEPASS
#include "ascend/Passes/Passes.h.inc"

namespace {
struct AutoSchedulePass : impl::AutoSchedulePassBase<AutoSchedulePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    getScriptDialects(registry);
  }

  void runOnOperation() override {
    if (printScript)
      llvm::outs() << getAutoScheduleScript();
    else if (failed(selectChip(getOperation(), chip)) ||
             failed(runAutoSchedule(getOperation())))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::ascend
