//===- PatternOps.cpp - Pattern sets for transform.apply_patterns ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Whether a rewrite is legal takes an analysis of the whole kernel, which the
// driver's own folding would leave out of date from one match to the next. So
// one pattern matches once for each kernel, and does all the rewrites then.

#include "ascend/TransformOps/PatternOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Transforms/Patterns.h"
#include "ascend/Transforms/Stages.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;

static void populateSweeps(Operation *set, RewritePatternSet &patterns,
                           transform::TransformState *state);

#define GET_OP_CLASSES
#include "ascend/TransformOps/PatternOps.cpp.inc"

namespace {
/// The driver offers only the ops within its target, so the pattern is anchored
/// on the target's terminator. It tests that itself: listing all ops that have
/// the trait takes longer than a small kernel's rewrites.
class SweepPattern : public RewritePattern {
public:
  SweepPattern(MLIRContext *context, SmallVector<Sweep *> sweeps,
               transform::TransformState *state, Value handle)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context),
        sweeps(std::move(sweeps)), state(state), handle(handle) {}

  LogicalResult matchAndRewrite(Operation *terminator,
                                PatternRewriter &rewriter) const override {
    if (!terminator->hasTrait<OpTrait::IsTerminator>())
      return failure();
    auto kernel = terminator->getParentOfType<func::FuncOp>();
    if (!kernel || done.contains(kernel) || !isKernel(kernel))
      return failure();
    SmallVector<Operation *> scopes =
        getScopes(kernel, terminator->getParentOp());
    if (scopes.empty())
      return failure();
    done.insert(kernel);

    // A pattern has no way to refuse.
    DiagnosedSilenceableFailure allowed =
        requireStage(kernel, Stage::Sequential, "an ascend pattern set");
    if (!allowed.succeeded()) {
      kernel.emitWarning(allowed.getMessage());
      (void)allowed.silence();
      return failure();
    }
    FailureOr<Chip> chip = getChip(kernel);
    return success(succeeded(chip) &&
                   applySweeps(rewriter, kernel, *chip, scopes, sweeps));
  }

private:
  /// What to rewrite on reaching the end of `op`. The first of the targets that
  /// lie in a kernel does the work of all.
  SmallVector<Operation *> getScopes(func::FuncOp kernel, Operation *op) const {
    if (op == kernel)
      return {op};
    if (!state)
      return {};
    SmallVector<Operation *> targets;
    for (Operation *target : state->getPayloadOps(handle)) {
      if (target->isAncestor(kernel))
        return {};
      if (!target->getNumRegions() || !kernel->isAncestor(target))
        continue;
      if (targets.empty() && target != op)
        return {};
      targets.push_back(target);
    }
    return targets;
  }

  SmallVector<Sweep *> sweeps;
  transform::TransformState *state;
  Value handle;
  mutable DenseSet<Operation *> done;
};
} // namespace

static Sweep *getSweep(Operation &op) {
  return TypeSwitch<Operation *, Sweep *>(&op)
      .Case([](RepeatsPatternsOp) { return loopsToRepeats; })
      .Case([](MergeAdjacentPatternsOp) { return mergeAdjacentOps; })
      .Case([](InPlacePatternsOp) { return computeInPlace; })
      .Case([](InPlaceLoadedPatternsOp) { return computeInLoadedTiles; })
      .Case([](ShrinkBuffersPatternsOp) { return shrinkBuffers; })
      .Case([](ShareScratchPatternsOp) { return shareScratch; })
      .Case([](ForwardStoresPatternsOp) { return forwardStores; })
      .Case([](DeadWritesPatternsOp) { return eraseDeadWrites; })
      .Case([](FoldExtremesPatternsOp) { return foldExtremes; })
      .Case([](StageStoresPatternsOp) { return stageStores; })
      .Case([](FastMathPatternsOp) { return fuseArithmetic; })
      .Default([](Operation *) -> Sweep * { return nullptr; });
}

static void populateSweeps(Operation *set, RewritePatternSet &patterns,
                           transform::TransformState *state) {
  SmallVector<Sweep *> sweeps;
  for (Operation &op : *set->getBlock()) {
    Sweep *sweep = getSweep(op);
    if (sweep && sweeps.empty() && &op != set)
      return;
    if (sweep)
      sweeps.push_back(sweep);
  }
  Operation *driver = set->getParentOp();
  Value handle = driver->getNumOperands() ? driver->getOperand(0) : nullptr;
  patterns.add<SweepPattern>(patterns.getContext(), std::move(sweeps),
                             handle ? state : nullptr, handle);
}

void ascend::registerPatternOps(DialectRegistry &registry) {
  addTransformOps<
#define GET_OP_LIST
#include "ascend/TransformOps/PatternOps.cpp.inc"
      >(registry, Generates<AscendDialect, arith::ArithDialect>());
}
