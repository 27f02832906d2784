//===- ImplicitNesting.cpp - A pass flag inside a textual pipeline --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Passes/Passes.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

static LogicalResult
addNested(OpPassManager &manager, StringRef text,
          function_ref<LogicalResult(const Twine &)> reportError) {
  auto [name, options] = text.split(' ');
  const PassRegistryEntry *entry = PassInfo::lookup(name);
  if (!entry)
    entry = PassPipelineInfo::lookup(name);
  if (!entry)
    return reportError("'" + name + "' is not a pass");

  OpPassManager::Nesting before = manager.getNesting();
  manager.setNesting(OpPassManager::Nesting::Implicit);
  LogicalResult result = entry->addToPipeline(manager, options, reportError);
  manager.setNesting(before);
  return result;
}

void ascend::registerImplicitNesting() {
  registerPassPipeline("implicitly-nested",
                       "Runs a pass on the ops that it is meant for", addNested,
                       /*optHandler=*/[](auto) {});
}
