//===- Fuse.cpp - Makes one loop of sibling loops -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's fusion looks at SSA uses only, and so reorders reads and writes.

#include "ascend/Transforms/Reshape.h"

#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;

/// Each access of a loop is compared with all those before it.
static constexpr size_t maxAccesses = 512;

FusedLoops::FusedLoops(const BufferSurvey &survey, scf::ForOp first)
    : survey(survey), kernel(survey.getKernel()), summary(kernel, first) {
  summary.accesses.clear();
  append(first, rebase(first));
}

SmallVector<FusedLoops::Rebased, 0> FusedLoops::rebase(scf::ForOp loop) const {
  IndexAnalysis &indices = kernel.getIndices();
  Atom own = indices.getIteration(loop);
  Polynomial shared =
      Polynomial::of(loops.empty() ? own : indices.getIteration(loops.front()));
  return llvm::map_to_vector<0>(
      kernel.collect(loop), [&](const ByteAccess *access) {
        Rebased rebased{*access, survey.isPrivate(*access, loop.getBody()) ||
                                     survey.getUse(*access->storage).isScratch};
        rebased.offset = rebased.offset.substitute(own, shared);
        return rebased;
      });
}

void FusedLoops::append(scf::ForOp loop, ArrayRef<Rebased> rebased) {
  loops.push_back(loop);
  llvm::append_range(accesses, rebased);
  Summary own(kernel, loop);
  llvm::append_range(summary.accesses, own.accesses);
  summary.reads |= own.reads;
  summary.writes |= own.writes;
  for (Operation *user : loop->getUsers())
    users.insert(loop->getBlock()->findAncestorOpInBlock(*user));
}

static bool haveSameTrips(IndexAnalysis &indices, scf::ForOp a, scf::ForOp b) {
  if (a.getStep().getType() != b.getStep().getType())
    return false;
  Interval x = indices.getTripCount(a), y = indices.getTripCount(b);
  auto getSpan = [&](scf::ForOp loop) {
    return indices.get(loop.getUpperBound()) -
           indices.get(loop.getLowerBound());
  };
  return (x.min == x.max && y.min == y.max && x.min == y.min) ||
         (getSpan(a) == getSpan(b) &&
          indices.get(a.getStep()) == indices.get(b.getStep()));
}

static DiagnosedSilenceableFailure refuse(Operation *op, const Twine &reason,
                                          Operation *other, StringRef note) {
  DiagnosedSilenceableFailure refusal = emitSilenceableFailure(op)
                                        << "cannot fuse: " << reason.str();
  refusal.attachNote(other->getLoc()) << note;
  return refusal;
}

/// The loops so far sink past the ops that stand before the next.
DiagnosedSilenceableFailure FusedLoops::checkPassing(Operation *op) const {
  if (users.contains(op) ||
      dependsOn(kernel, Summary(kernel, op), summary, {op->getBlock()}))
    return refuse(op, "this op must stay between the loops", loops.back(),
                  "it depends on this loop");
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure FusedLoops::add(scf::ForOp loop) {
  scf::ForOp first = loops.front();
  for (scf::ForOp each : {first, loop})
    if (DiagnosedSilenceableFailure allowed = requireCountable(each, "fuse");
        !allowed.succeeded())
      return allowed;
  if (!haveSameTrips(kernel.getIndices(), first, loop))
    return refuse(loop, "this loop may run another number of times", first,
                  "than this one");
  if (users.contains(loop))
    return refuse(loop, "this loop needs the result of an earlier one", first,
                  "the fused loop starts here");
  SmallVector<Rebased, 0> rebased = rebase(loop);
  if (accesses.size() + rebased.size() > maxAccesses)
    return emitSilenceableFailure(loop)
           << "cannot fuse: the loop would make more than " << maxAccesses
           << " accesses";
  Summary own(kernel, loop);
  if (own.hasFence || summary.hasFence ||
      any(summary.writes & (own.reads | own.writes)) ||
      any(summary.reads & own.writes))
    return refuse(loop,
                  "the loops share a register or an object that one changes, "
                  "or hold an op that is not understood",
                  first, "the fused loop starts here");
  for (Operation *op = loops.back()->getNextNode(); op != loop;
       op = op->getNextNode())
    if (DiagnosedSilenceableFailure passed = checkPassing(op);
        !passed.succeeded())
      return passed;

  // An iteration of the new loop will run before later ones of the others.
  for (const Rebased &late : rebased)
    for (const Rebased &early : accesses)
      if (!(late.isPrivate && early.isPrivate) &&
          mayConflict(kernel, late, early, {first.getBody(), 1, true}))
        return refuse(late.op,
                      "this op depends on a later iteration of an earlier loop",
                      early.op, "it must follow this op");
  append(loop, rebased);
  return DiagnosedSilenceableFailure::success();
}

/// The induction variable of `loop` in the same iteration of `fused`.
static Value translate(OpBuilder &builder, scf::ForOp fused, scf::ForOp loop) {
  Location location = loop.getLoc();
  Value offset =
      isEqualConstantIntOrValue(loop.getStep(), fused.getStep())
          ? builder.createOrFold<arith::SubIOp>(
                location, fused.getInductionVar(), fused.getLowerBound())
          : builder.createOrFold<arith::MulIOp>(
                location, createIterationNumber(builder, fused),
                loop.getStep());
  return builder.createOrFold<arith::AddIOp>(location, offset,
                                             loop.getLowerBound());
}

scf::ForOp FusedLoops::rewrite(RewriterBase &rewriter) const {
  scf::ForOp first = loops.front();
  if (loops.size() == 1)
    return first;
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(loops.back());
  SmallVector<Value> initial, yielded;
  for (scf::ForOp loop : loops)
    llvm::append_range(initial, loop.getInitArgs());
  auto fused =
      scf::ForOp::create(rewriter, first.getLoc(), first.getLowerBound(),
                         first.getUpperBound(), first.getStep(), initial,
                         [](OpBuilder &, Location, Value, ValueRange) {});

  Block *body = fused.getBody();
  for (scf::ForOp loop : loops) {
    rewriter.setInsertionPointToEnd(body);
    size_t start = yielded.size(), size = loop.getNumResults();
    SmallVector<Value> arguments = {translate(rewriter, fused, loop)};
    llvm::append_range(arguments, fused.getRegionIterArgs().slice(start, size));
    rewriter.inlineBlockBefore(loop.getBody(), body, body->end(), arguments);
    llvm::append_range(yielded, body->back().getOperands());
    rewriter.eraseOp(&body->back());
    rewriter.replaceAllOpUsesWith(loop, fused.getResults().slice(start, size));
    rewriter.eraseOp(loop);
  }
  rewriter.setInsertionPointToEnd(body);
  scf::YieldOp::create(rewriter, fused.getLoc(), yielded);
  return fused;
}
