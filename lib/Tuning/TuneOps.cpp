//===- TuneOps.cpp - The transform.ascend.tune op -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/TuneOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Tuning/Tuner.h"

using namespace mlir;
using namespace mlir::ascend;

#define GET_OP_CLASSES
#include "ascend/TransformOps/TuneOps.cpp.inc"

DiagnosedSilenceableFailure TuneOp::apply(transform::TransformRewriter &,
                                          transform::TransformResults &results,
                                          transform::TransformState &state) {
  SmallVector<Operation *> targets = getDistinctOps(state, getTarget());
  results.set(cast<OpResult>(getResult()), targets);
  if (targets.empty())
    return DiagnosedSilenceableFailure::success();
  auto module = dyn_cast<ModuleOp>(targets.front());
  if (!module || targets.size() > 1)
    return emitSilenceableError() << "expected a handle to one module";
  return tune(module, {.script = getScript(),
                       .launch = getLaunch(),
                       .inputs = getInputs(),
                       .output = getOutput(),
                       .table = getTable(),
                       .command = getCommand(),
                       .chip = getChip(),
                       .budget = getBudget(),
                       .seed = getSeed(),
                       .timeout = getTimeout(),
                       .tolerant = getTolerant()});
}

void ascend::registerTuneOps(DialectRegistry &registry) {
  addTransformOps<TuneOp>(registry);
}
