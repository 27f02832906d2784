//===- Patterns.cpp - Ops that give `apply_patterns` its patterns ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scripting/Application.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Rewrite.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
/// Keeps an extension's pattern from hanging or crashing the greedy driver.
class GuardedPattern : public RewritePattern {
public:
  GuardedPattern(std::unique_ptr<RewritePattern> pattern, CallbackFrame &frame)
      : RewritePattern(pattern->getRootKind()->getStringRef(),
                       pattern->getBenefit(), pattern->getContext()),
        pattern(std::move(pattern)), frame(frame) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (frame.hasFailed())
      return failure();
    Operation *target = op->getParentOp();
    while (target && !frame.isPinned(target))
      target = target->getParentOp();

    ChangeWatcher watcher(rewriter);
    (void)pattern->matchAndRewrite(op, rewriter);
    if (std::optional<Damage> damage = watcher.findDamage()) {
      frame.fail("a pattern left invalid IR: " + damage->reason, damage->loc);
      // The driver cannot be stopped, and would crash on folding invalid ops.
      if (target)
        eraseContents(target, rewriter);
    }
    // The driver would call forever a pattern that only claims a change.
    return success(watcher.getFirstChange() != nullptr);
  }

private:
  static void eraseContents(Operation *op, PatternRewriter &rewriter) {
    rewriter.clearInsertionPoint();
    for (Region &region : op->getRegions()) {
      for (Block &block : region)
        while (!block.empty())
          rewriter.eraseOp(&block.back());
      while (!region.empty())
        rewriter.eraseBlock(&region.back());
    }
  }

  std::unique_ptr<RewritePattern> pattern;
  CallbackFrame &frame;
};

struct PatternsModel
    : transform::PatternDescriptorOpInterface::FallbackModel<PatternsModel> {
  void populatePatterns(Operation *op, RewritePatternSet &patterns) const {
    const auto &callbacks = *ScriptedOp(op).getDefinition().patterns;
    if (callbacks.populatePatterns)
      callbacks.populatePatterns(wrap(op), wrap(&patterns), callbacks.userData);
  }

  /// This is the one that `apply_patterns` calls, under the frame of
  /// `applyPatternsInFrame`.
  void populatePatternsWithState(Operation *op, RewritePatternSet &patterns,
                                 transform::TransformState &state) const {
    const auto &callbacks = *ScriptedOp(op).getDefinition().patterns;
    CallbackFrame &applyFrame = *CallbackFrame::getCurrent();
    if (applyFrame.hasFailed())
      return;

    auto &added = patterns.getNativePatterns();
    size_t others = added.size();
    CallbackFrame frame(op);
    Application application(ScriptedOp(op), state, frame);
    if (callbacks.populatePatternsWithState)
      callbacks.populatePatternsWithState(wrap(op), wrap(&patterns),
                                          {&application}, callbacks.userData);
    else
      populatePatterns(op, patterns);
    if (!frame.conclude().succeeded())
      applyFrame.setFailed();

    for (auto &pattern : llvm::drop_begin(added, others))
      if (pattern->getRootKind())
        pattern =
            std::make_unique<GuardedPattern>(std::move(pattern), applyFrame);
  }
};
} // namespace

/// Upstream gives neither a descriptor nor a pattern a way to fail the script,
/// so this takes the place of `apply` in the interface of `apply_patterns`.
static DiagnosedSilenceableFailure
applyPatternsInFrame(const transform::TransformOpInterface::Concept *,
                     Operation *op, transform::TransformRewriter &rewriter,
                     transform::TransformResults &results,
                     transform::TransformState &state) {
  auto applyPatterns = cast<transform::ApplyPatternsOp>(op);
  CallbackFrame frame(op);
  frame.pin(op);
  for (Operation *target : state.getPayloadOps(applyPatterns.getTarget()))
    frame.pin(target);
  DiagnosedSilenceableFailure status =
      applyPatterns.apply(rewriter, results, state);
  if (!frame.hasFailed())
    return status;
  (void)status.silence();
  return frame.conclude();
}

void mlirPatternDescriptorOpInterfaceAttachFallbackModel(
    MlirContext ctx, MlirStringRef opName,
    MlirPatternDescriptorOpInterfaceCallbacks callbacks) {
  bool canPopulate =
      callbacks.populatePatterns || callbacks.populatePatternsWithState;
  FailureOr<RegisteredOperationName> name =
      attachCallbacks(unwrap(ctx), unwrap(opName), &OpDefinition::patterns,
                      callbacks, canPopulate ? "" : "populatePatterns");
  if (failed(name))
    return;
  name->attachInterface<PatternsModel>();
  OperationName(transform::ApplyPatternsOp::getOperationName(), unwrap(ctx))
      .getInterface<transform::TransformOpInterface>()
      ->apply = applyPatternsInFrame;
}
