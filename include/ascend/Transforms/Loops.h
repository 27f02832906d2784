//===- Loops.h - Steps that overlap the iterations of a loop --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_LOOPS_H
#define ASCEND_TRANSFORMS_LOOPS_H

#include "ascend/Analysis/Accesses.h"
#include "ascend/Transforms/Stages.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::ascend {

/// No step makes more ops than this out of one loop.
inline constexpr int64_t maxUnrolledOps = 200'000;

/// Whether the trip count can be computed: the loop is signed, has 32 bits or
/// more, and its step may be positive.
bool isCountable(scf::ForOp loop);

/// Refuses `step` on any other loop.
DiagnosedSilenceableFailure requireCountable(scf::ForOp loop, StringRef step);

/// How many steps lead from `from` to `to` or just past it; below one if `to`
/// is not ahead. Nothing on the way overflows.
Value createStepCount(OpBuilder &builder, Location location, Value from,
                      Value to, Value step);

/// The number of iterations, or some number below one if there are none.
Value createTripCount(OpBuilder &builder, scf::ForOp loop);

/// The number of the current iteration from zero, in the loop's own type. The
/// loop must be a signed one.
Value createIterationNumber(OpBuilder &builder, scf::ForOp loop);

/// What the induction variable is in the iteration of that number.
Value createInductionValue(OpBuilder &builder, scf::ForOp loop,
                           Value iteration);

/// Makes `loop` count from zero to `trips` in steps of `factor`; its body keeps
/// the old values. Unlike those, the count is far from overflowing.
void renumber(RewriterBase &rewriter, scf::ForOp loop, Value trips,
              int64_t factor = 1);

/// A constant of the loop's own integer type.
Value createLoopConstant(OpBuilder &builder, scf::ForOp loop, int64_t value);

/// `count` times the loop's step.
Value createSteps(OpBuilder &builder, scf::ForOp loop, int64_t count);

/// Whether `factor` steps of the loop fit in 32 bits, as far as is known.
bool canGroup(scf::ForOp loop, int64_t factor);

/// Refuses if `factor` copies of the body are too many, or their steps
/// overflow. The message starts with `doing` and the factor.
DiagnosedSilenceableFailure requireCopyable(scf::ForOp loop, int64_t factor,
                                            StringRef doing);

/// What `build` makes and gives, if `condition` holds or is null; else
/// `others`.
SmallVector<Value> createGuarded(OpBuilder &builder, Location location,
                                 Value condition, ValueRange others,
                                 function_ref<SmallVector<Value>()> build);

/// Fills a loop's body, given its induction variable and its carried values,
/// and gives what it yields.
using BodyBuilder = function_ref<SmallVector<Value>(Value, ValueRange)>;

/// Makes a loop over the whole groups of `factor` iterations of `loop`, or of
/// its first `limit`, and lets `loop` go on from there.
scf::ForOp splitOffGroups(RewriterBase &rewriter, scf::ForOp loop,
                          int64_t factor, BodyBuilder buildBody,
                          Value limit = {});

/// Copies the body for one iteration, and gives what that yields.
SmallVector<Value> cloneIteration(OpBuilder &builder, scf::ForOp loop,
                                  Value inductionVar, ValueRange carried);

/// Erases the ops of `block` that have no effect and no use.
void eraseDeadOps(RewriterBase &rewriter, Block &block);

/// Either may be null: a loop that would never run is not made.
struct Unrolled {
  scf::ForOp main, remainder;
};

/// Makes a loop that runs `factor` iterations at a time, then one for the rest.
DiagnosedSilenceableFailure unroll(RewriterBase &rewriter, scf::ForOp loop,
                                   int64_t factor, Unrolled &result);

/// Replaces a loop whose trip count is a positive constant by its iterations.
DiagnosedSilenceableFailure unrollFully(RewriterBase &rewriter,
                                        scf::ForOp loop);

/// List-schedules the ops of each block, so that dependent ops stand apart and
/// copies start early.
void reorder(RewriterBase &rewriter, KernelAccesses &kernel,
             ArrayRef<Block *> blocks);

struct PipelineRequest {
  /// How many iterations ahead of the last stage each pipe runs.
  PerPipe<int64_t> leads{};
  /// Whether an op that cannot run so far ahead just runs less far.
  bool isUpperLimit = false;
};

/// Whether the ops within `op` may each take a stage of their own.
inline bool isLookedThrough(Operation *op) {
  return isa<scf::IfOp>(op) && !op->getNumResults();
}

/// A legal choice of stages for the ops of a loop.
struct PipelinePlan {
  scf::ForOp loop;
  int64_t maxLead = 0;
  /// The ops that each lead runs, with all that they need. Entry 0 is unused.
  SmallVector<DenseSet<Operation *>> slices;
  /// The ops that leave the last stage.
  SmallVector<Operation *> moved;
  /// The buffers that pass between stages, and the slots that this takes.
  llvm::MapVector<Operation *, int64_t> rings;
};

DiagnosedSilenceableFailure planPipeline(KernelAccesses &kernel,
                                         scf::ForOp loop,
                                         const PipelineRequest &request,
                                         PipelinePlan &plan);

/// Starts the early stages before the loop, which stays the same op.
void expandPipeline(RewriterBase &rewriter, const PipelinePlan &plan);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_LOOPS_H
