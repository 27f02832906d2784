//===- EmitOps.cpp - Writing Ascend C from a script -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/EmitOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Support/Files.h"
#include "ascend/Target/AscendC.h"

using namespace mlir;
using namespace mlir::ascend;

#define GET_OP_CLASSES
#include "ascend/TransformOps/EmitOps.cpp.inc"

void EmitOp::getEffects(EffectList &effects) {
  getQueryEffects(getOperation(), effects);
  effects.emplace_back(MemoryEffects::Write::get());
}

DiagnosedSilenceableFailure EmitOp::apply(transform::TransformRewriter &,
                                          transform::TransformResults &,
                                          transform::TransformState &state) {
  SmallVector<Operation *> roots = getDistinctOps(state, getTarget());
  if (roots.empty())
    return DiagnosedSilenceableFailure::success();
  for (Operation *root : roots) {
    bool fits = isa<ModuleOp>(root)
                    ? roots.size() == 1
                    : isa<func::FuncOp>(root) &&
                          isa_and_present<ModuleOp>(root->getParentOp()) &&
                          root->getParentOp() == roots.front()->getParentOp();
    if (fits)
      continue;
    DiagnosedSilenceableFailure refusal =
        emitSilenceableError()
        << "can emit only one module, or functions that are in one module";
    refusal.attachNote(root->getLoc()) << "given this op";
    return refusal;
  }

  std::string code;
  if (auto status = printAscendC(roots, code); !status.succeeded())
    return status;

  if (failed(writeFile(getOutput(), code, [&] { return emitError(); })))
    return DiagnosedSilenceableFailure::definiteFailure();
  return DiagnosedSilenceableFailure::success();
}

void ascend::registerEmitOps(DialectRegistry &registry) {
  addTransformOps<EmitOp>(registry);
}
