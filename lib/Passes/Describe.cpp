//===- Describe.cpp - The ascend-describe and ascend-list-models passes ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Describe.h"

#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Interfaces/MachineOpInterface.h"
#include "ascend/Models/Models.h"
#include "ascend/Passes/Passes.h"
#include "ascend/Support/Limits.h"

namespace mlir::ascend {
#define GEN_PASS_DEF_DESCRIBEPASS
#define GEN_PASS_DEF_LISTMODELSPASS
#include "ascend/Passes/Passes.h.inc"

namespace {
struct DescribePass : impl::DescribePassBase<DescribePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(requireWithinLimits(getOperation()).checkAndReport()))
      return signalPassFailure();
    Operation *module = getOperation();
    if (failed(getChip(module, chip)) || failed(describeOps(module, chip)))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};

struct ListModelsPass : impl::ListModelsPassBase<ListModelsPass> {
  void runOnOperation() override {
    auto names = llvm::to_vector(getContext().getRegisteredOperations());
    llvm::sort(names, [](OperationName lhs, OperationName rhs) {
      return lhs.getStringRef() < rhs.getStringRef();
    });
    for (OperationName name : names)
      if (isa<ascendc::AscendCDialect, emitasc::EmitAscDialect>(
              name.getDialect()))
        llvm::outs() << "// " << name << ": "
                     << (!name.hasInterface<MachineOpInterface>() ? "missing"
                         : isDeclaredOpaque(name)                 ? "opaque"
                                                                  : "modelled")
                     << '\n';
    llvm::outs().flush();
    markAllAnalysesPreserved();
  }
};
} // namespace
} // namespace mlir::ascend
