//===- ApplySchedule.cpp - The ascend-apply-schedule pass -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Passes/Passes.h"
#include "ascend/Schedules/Script.h"

namespace mlir::ascend {
#define GEN_PASS_DEF_APPLYSCHEDULEPASS
#include "ascend/Passes/Passes.h.inc"

namespace {
struct ApplySchedulePass : impl::ApplySchedulePassBase<ApplySchedulePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    getScriptDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<Script> loaded = Script::load(
        script, &getContext(), [&] { return emitError(module.getLoc()); });
    if (failed(loaded) || failed(selectChip(module, chip)) ||
        failed(loaded->run(module)))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::ascend
