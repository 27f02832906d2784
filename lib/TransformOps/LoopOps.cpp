//===- LoopOps.cpp - Reshaping loops and their tiles ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/LoopOps.h"

#include "TransformOps/Extension.h"
#include "ascend/TransformOps/LoopHandles.h"
#include "ascend/Transforms/BeginStep.h"
#include "ascend/Transforms/CacheHints.h"
#include "ascend/Transforms/Reshape.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::transform;

#define GET_OP_CLASSES
#include "ascend/TransformOps/LoopOps.cpp.inc"

DiagnosedSilenceableFailure CoarsenOp::apply(TransformRewriter &rewriter,
                                             TransformResults &results,
                                             TransformState &state) {
  return applyWithFactors(*this, getStaticFactorAttr(), getWhereLegal(),
                          rewriter, results, state,
                          [&](scf::ForOp loop, int64_t factor,
                              KernelAnalyses &analyses, Unrolled &made) {
                            return coarsen(rewriter, analyses, loop, factor,
                                           /*mustFit=*/getWhereLegal(), made);
                          });
}

DiagnosedSilenceableFailure SplitOp::apply(TransformRewriter &rewriter,
                                           TransformResults &results,
                                           TransformState &state) {
  return applyWithFactors(
      *this, getStaticFactorAttr(), getWhereLegal(), rewriter, results, state,
      [&](scf::ForOp loop, int64_t factor, KernelAnalyses &analyses,
          Unrolled &made) {
        return split(rewriter, analyses, loop, factor, made);
      });
}

DiagnosedSilenceableFailure HoistOp::apply(TransformRewriter &rewriter,
                                           TransformResults &,
                                           TransformState &state) {
  return applyToLoops(rewriter, state, getTarget(), getWhereLegal(),
                      [&](scf::ForOp loop, size_t, KernelAnalyses &analyses) {
                        return hoist(rewriter, analyses.getSurvey(), loop,
                                     /*mustFit=*/getWhereLegal());
                      });
}

DiagnosedSilenceableFailure PeelOp::apply(TransformRewriter &rewriter,
                                          TransformResults &,
                                          TransformState &state) {
  SmallVector<int64_t> counts;
  DiagnosedSilenceableFailure read =
      getCounts(state, *this, getTarget(), getIterations(),
                getStaticIterationsAttr(), counts);
  if (!read.succeeded())
    return read;
  return applyToLoops(rewriter, state, getTarget(), getWhereLegal(),
                      [&](scf::ForOp loop, size_t index, KernelAnalyses &) {
                        return peel(rewriter, loop, counts[index], getBack());
                      });
}

/// Groups the loops of `chosen` in one kernel, and rewrites them once no more
/// can be refused.
static DiagnosedSilenceableFailure
fuseWithin(RewriterBase &rewriter, func::FuncOp kernel,
           const DenseSet<Operation *> &chosen, bool whereLegal,
           SmallVectorImpl<Operation *> &fused) {
  Chip chip;
  DiagnosedSilenceableFailure outcome =
      beginStep(kernel, Stage::Sequential, "fuse", chip);
  if (!outcome.succeeded())
    return outcome;
  KernelAccesses accesses(kernel, chip);
  BufferSurvey survey(accesses);

  llvm::MapVector<Block *, SmallVector<scf::ForOp>> siblings;
  kernel.walk([&](scf::ForOp loop) {
    if (chosen.contains(loop))
      siblings[loop->getBlock()].push_back(loop);
  });
  std::deque<FusedLoops> groups;
  for (auto &[block, loops] : siblings) {
    if (loops.size() == 1 && !whereLegal)
      return emitSilenceableFailure(loops.front())
             << "cannot fuse: the handle holds no other loop of this block";
    groups.emplace_back(survey, loops.front());
    for (scf::ForOp loop : llvm::drop_begin(loops)) {
      DiagnosedSilenceableFailure added = groups.back().add(loop);
      if (added.succeeded())
        continue;
      if (!whereLegal)
        return added;
      explainRefusal(loop, std::move(added));
      groups.emplace_back(survey, loop);
    }
  }
  for (const FusedLoops &group : groups)
    fused.push_back(group.rewrite(rewriter));
  return outcome;
}

DiagnosedSilenceableFailure FuseOp::apply(TransformRewriter &rewriter,
                                          TransformResults &results,
                                          TransformState &state) {
  DenseSet<Operation *> chosen;
  for (Operation *op : state.getPayloadOps(getTarget())) {
    if (!isa<scf::ForOp>(op) && getWhereLegal())
      continue;
    if (!isa<scf::ForOp>(op))
      return emitSilenceableFailure(op)
             << "expected an scf.for, not '" << op->getName() << "'";
    if (DiagnosedSilenceableFailure allowed =
            requireStage(op, Stage::Sequential, "fuse");
        !allowed.succeeded())
      return allowed;
    chosen.insert(op);
  }
  SmallVector<Operation *> fused;
  DiagnosedSilenceableFailure outcome =
      applyToKernels(rewriter, state, getTarget(), [&](func::FuncOp kernel) {
        return fuseWithin(rewriter, kernel, chosen, getWhereLegal(), fused);
      });
  if (outcome.succeeded())
    results.set(getOperation()->getResult(0), fused);
  return outcome;
}

DiagnosedSilenceableFailure SetCacheHintOp::apply(TransformRewriter &rewriter,
                                                  TransformResults &,
                                                  TransformState &state) {
  return applyToKernels(rewriter, state, getTarget(), [&](func::FuncOp kernel) {
    Chip chip;
    DiagnosedSilenceableFailure allowed =
        beginStep(kernel, Stage::Sequential, "set_cache_hint", chip);
    if (!allowed.succeeded())
      return allowed;
    KernelAccesses accesses(kernel, chip);
    return setCacheHint(rewriter, accesses,
                        getArguments() ? llvm::to_vector(*getArguments())
                                       : findStreamedArguments(accesses),
                        getCached() ? ascendc::CacheMode::CACHE_MODE_NORMAL
                                    : ascendc::CacheMode::CACHE_MODE_DISABLE);
  });
}

void ascend::registerLoopOps(DialectRegistry &registry) {
  addTransformOps<
#define GET_OP_LIST
#include "ascend/TransformOps/LoopOps.cpp.inc"
      >(registry,
        Generates<AscendDialect, arith::ArithDialect, scf::SCFDialect>());
}
