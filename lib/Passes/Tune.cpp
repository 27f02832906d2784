//===- Tune.cpp - The ascend-tune pass ------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Passes/Passes.h"
#include "ascend/Schedules/Script.h"
#include "ascend/Support/Limits.h"
#include "ascend/Tuning/Tuner.h"

namespace mlir::ascend {
#define GEN_PASS_DEF_TUNEPASS
#include "ascend/Passes/Passes.h.inc"

namespace {
struct TunePass : impl::TunePassBase<TunePass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    getScriptDialects(registry);
  }

  void runOnOperation() override {
    if (failed(requireWithinLimits(getOperation()).checkAndReport()))
      return signalPassFailure();
    TuneOptions options{script, launch, inputs, output,  table,   command,
                        chip,   budget, seed,   timeout, tolerant};
    if (failed(tune(getOperation(), options).checkAndReport()))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::ascend
