//===- EraseUnread.cpp - Erases the loads into buffers that nothing reads -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Accesses.h"
#include "ascend/TransformOps/Common.h"
#include "ascend/Transforms/Stages.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

#define GET_OP_CLASSES
#include "EraseUnreadOps.h.inc"
#define GET_OP_CLASSES
#include "EraseUnreadOps.cpp.inc"

using namespace mlir;
using namespace mlir::ascend;

static DiagnosedSilenceableFailure eraseUnreadLoads(RewriterBase &rewriter,
                                                    func::FuncOp kernel) {
  DiagnosedSilenceableFailure status =
      requireStage(kernel, Stage::Sequential, "erase_unread_loads");
  if (!status.succeeded())
    return status;
  FailureOr<Chip> chip = getChip(kernel);
  if (failed(chip))
    return DiagnosedSilenceableFailure::definiteFailure();

  KernelAccesses analysis(kernel, *chip);
  DenseSet<const Storage *> unread;
  for (const Storage *buffer : analysis.getBuffers())
    if (!buffer->escapes &&
        llvm::none_of(buffer->accesses, [](auto *use) { return use->reads; }))
      unread.insert(buffer);

  SmallVector<Operation *> dead;
  kernel.walk([&](Operation *op) {
    const OpEffects *effects = analysis.getEffects(op);
    if (effects && !effects->isFence && effects->getPipe() == Pipe::MTE2 &&
        llvm::all_of(effects->accesses, [&](const ByteAccess &access) {
          return !access.writes || unread.contains(access.storage);
        }))
      dead.push_back(op);
  });
  for (Operation *op : dead)
    rewriter.eraseOp(op);
  return status;
}

DiagnosedSilenceableFailure
example::EraseUnreadLoadsOp::apply(transform::TransformRewriter &rewriter,
                                   transform::TransformResults &,
                                   transform::TransformState &state) {
  return applyToKernels(rewriter, state, getTarget(), [&](func::FuncOp kernel) {
    return eraseUnreadLoads(rewriter, kernel);
  });
}

void example::EraseUnreadLoadsOp::getEffects(EffectList &effects) {
  getInPlaceEffects(*this, effects);
}

namespace {
struct Extension : transform::TransformDialectExtension<Extension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Extension)
  void init() { registerTransformOps<example::EraseUnreadLoadsOp>(); }
};
} // namespace

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "EraseUnread", "1",
      [](DialectRegistry *registry) { registry->addExtensions<Extension>(); }};
}
