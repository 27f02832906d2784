//===- FromLinalg.cpp - The ascend-from-linalg pass -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Schedules/FromLinalg.h"
#include "ascend/Passes/Passes.h"
#include "ascend/Schedules/Script.h"

namespace mlir::ascend {
#define GEN_PASS_DEF_FROMLINALGPASS
#include "ascend/Passes/Passes.h.inc"

namespace {
struct FromLinalgPass : impl::FromLinalgPassBase<FromLinalgPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    getScriptDialects(registry);
  }

  void runOnOperation() override {
    if (printScript) {
      llvm::outs() << getFromLinalgScript();
      return;
    }
    ModuleOp module = getOperation();
    if (failed(selectChip(module, chip)))
      return signalPassFailure();
    IRRewriter rewriter(&getContext());
    SetVector<func::FuncOp> kernels;
    std::optional<int64_t> count;
    if (cores != 0)
      count = cores;
    if (failed(runFromLinalg(rewriter, module.getOperation(), count, kernels)
                   .checkAndReport()))
      signalPassFailure();
  }
};
} // namespace
} // namespace mlir::ascend
