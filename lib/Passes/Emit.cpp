//===- Emit.cpp - The ascend-emit pass ------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Passes/Passes.h"
#include "ascend/Support/Files.h"
#include "ascend/Target/AscendC.h"

namespace mlir::ascend {
#define GEN_PASS_DEF_ASCENDEMIT
#include "ascend/Passes/Passes.h.inc"
} // namespace mlir::ascend

using namespace mlir;
using namespace mlir::ascend;

namespace {
struct EmitPass : ascend::impl::AscendEmitBase<EmitPass> {
  using Base::Base;

  void runOnOperation() override {
    markAllAnalysesPreserved();
    std::string code;
    llvm::raw_string_ostream os(code);
    Location loc = getOperation().getLoc();
    if (failed(translateToAscendC(getOperation(), os)) ||
        failed(writeFile(output, code, [&] { return emitError(loc); })))
      signalPassFailure();
  }
};
} // namespace
