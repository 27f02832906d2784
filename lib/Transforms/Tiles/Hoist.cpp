//===- Hoist.cpp - Moves invariant instructions out of a loop -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Tensors.h"
#include "Transforms/Tiles/TileLoop.h"
#include "ascend/Interfaces/Roles.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Buffers.h"
#include "ascend/Transforms/Reshape.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;

/// An op that stays may pin others that came before it, which takes a new pass.
static constexpr int maxPasses = 16;

namespace {
struct Obstacle {
  Operation *op;
  StringRef reason;
  /// May be null.
  Operation *culprit = nullptr;
};

class Hoisting {
public:
  Hoisting(const BufferSurvey &survey, scf::ForOp loop);

  DiagnosedSilenceableFailure plan(bool mustFit);
  void rewrite(RewriterBase &rewriter);

private:
  /// Returns whether it found no new pinned buffer.
  bool runPass();
  std::optional<Obstacle> findObstacle(Operation *op, const Summary &summary);
  SmallVector<Value> createHoisted(RewriterBase &rewriter);

  const BufferSurvey &survey;
  KernelAccesses &kernel;
  scf::ForOp loop;
  /// What the loop does to registers, and writes to what is not a buffer.
  Summary foreign;

  /// For each buffer, an op that stays and writes it.
  DenseMap<const Storage *, Operation *> pinned;
  /// For each buffer, an op so far that would see a hoisted write too early.
  DenseMap<const Storage *, Operation *> readers;
  /// The ops that move, and those that compute the same values each time.
  SmallVector<Operation *> invariant;
  SetVector<Operation *> moved;
  SetVector<BufferOp> buffers;
  SmallVector<Obstacle> obstacles;
};
} // namespace

Hoisting::Hoisting(const BufferSurvey &survey, scf::ForOp loop)
    : survey(survey), kernel(survey.getKernel()), loop(loop),
      foreign(kernel, loop) {
  llvm::erase_if(foreign.accesses, [](const ByteAccess *access) {
    return access->storage->buffer || !access->writes;
  });
}

std::optional<Obstacle> Hoisting::findObstacle(Operation *op,
                                               const Summary &summary) {
  if (any(summary.writes & (foreign.reads | foreign.writes)) ||
      any(summary.reads & foreign.writes))
    return Obstacle{op,
                    "the loop changes a register or an object that it uses"};
  if (!llvm::all_of(op->getResultTypes(),
                    [](Type type) { return type.isSignlessIntOrFloat(); }))
    return Obstacle{op, "its result is not a plain number"};
  for (const ByteAccess *access : summary.accesses) {
    const Storage *storage = access->storage;
    if (!storage->buffer) {
      if (access->writes)
        return Obstacle{op, "it writes what is not a buffer"};
      for (const ByteAccess *write : foreign.accesses)
        if (foreign.accesses.size() > maxComparedOps ||
            mayConflict(kernel, *write, *access, {loop.getBody()}) ||
            mayConflict(kernel, *write, *access, {loop.getBody(), 1, true}))
          return Obstacle{op, "the loop may write what it reads", write->op};
      continue;
    }
    if (op->isAncestor(storage->buffer))
      continue;
    if (!survey.getUse(*storage).isPlain)
      return Obstacle{op, "not all uses of its buffer are known"};
    if (Operation *writer = pinned.lookup(storage); writer && writer != op)
      return Obstacle{op, "the loop also writes its buffer", writer};
    if (access->reads && !survey.isPrivate(*access, loop.getBody()))
      readers.try_emplace(storage, op);
  }
  for (const ByteAccess *access : summary.accesses)
    if (Operation *reader = readers.lookup(access->storage);
        reader && access->writes)
      return Obstacle{op, "what its buffer held before is read", reader};
  return std::nullopt;
}

bool Hoisting::runPass() {
  size_t numPinned = pinned.size();
  readers.clear();
  invariant.clear();
  moved.clear();
  obstacles.clear();
  DenseSet<Value> varying(llvm::from_range, loop.getBody()->getArguments());
  for (Operation &op : loop.getBody()->without_terminator()) {
    if (auto buffer = dyn_cast<BufferOp>(op)) {
      if (!survey.getUse(kernel.getStorage(buffer)).isPlain)
        varying.insert(buffer);
      continue;
    }
    bool stays =
        usesAny(&op, varying) || (getView(&op) && kernel.getEffects(&op) &&
                                  any(foreign.writes & State::Objects));
    if (!stays && onlyComputes(&op)) {
      invariant.push_back(&op);
      continue;
    }
    Summary summary(kernel, &op);
    stays |= summary.accesses.empty();
    if (std::optional<Obstacle> obstacle =
            stays ? std::nullopt : findObstacle(&op, summary)) {
      obstacles.push_back(*obstacle);
    } else if (!stays) {
      invariant.push_back(&op);
      moved.insert(&op);
      continue;
    }
    varying.insert_range(op.getResults());
    for (const ByteAccess *access : summary.accesses)
      (access->writes ? pinned : readers).try_emplace(access->storage, &op);
  }
  return pinned.size() == numPinned || moved.empty();
}

DiagnosedSilenceableFailure Hoisting::plan(bool mustFit) {
  if (foreign.hasFence) {
    Operation *fence = nullptr;
    loop.walk([&](Operation *op) {
      if (const OpEffects *effects = kernel.getEffects(op))
        fence = effects->isFence ? op : fence;
    });
    return emitSilenceableFailure(fence)
           << "nothing can be hoisted past an op that is not understood";
  }
  for (int passes = 1; !runPass(); ++passes)
    if (passes == maxPasses)
      return emitSilenceableFailure(loop)
             << "the loop's buffers depend on one another more than "
             << maxPasses << " deep";

  if (moved.empty() && !obstacles.empty()) {
    auto [op, reason, culprit] = obstacles.front();
    DiagnosedSilenceableFailure refusal =
        emitSilenceableFailure(op) << "this op cannot be hoisted: " << reason;
    if (culprit)
      refusal.attachNote(culprit->getLoc()) << "this op is in the way";
    return refusal;
  }

  PerMemory<int64_t> growth{};
  for (Operation *op : moved)
    op->walk([&](Operation *nested) {
      for (Value operand : nested->getOperands())
        if (isa<ascendc::LocalTensorType>(operand.getType()))
          for (Value root : kernel.getRoots(operand))
            if (Storage &storage = kernel.getStorage(root);
                storage.buffer && root.getParentBlock() == loop.getBody() &&
                buffers.insert(storage.buffer))
              growth[*storage.memory] += storage.stride;
    });
  for (Memory memory : localMemories)
    if (mustFit && growth[memory] &&
        growth[memory] > survey.getFreeBytes(memory, loop))
      return emitSilenceableFailure(loop)
             << "keeping " << growth[memory] << " bytes of " << getName(memory)
             << " throughout the loop may not fit";
  for (const Obstacle &obstacle : obstacles)
    explain(obstacle.op, "this op is not hoisted: " + obstacle.reason);
  return DiagnosedSilenceableFailure::success();
}

/// Copies the moved ops, with all that they need, and gives their results.
SmallVector<Value> Hoisting::createHoisted(RewriterBase &rewriter) {
  DenseSet<Operation *> needed(llvm::from_range, moved);
  for (Operation *op : llvm::reverse(invariant))
    if (needed.contains(op))
      op->walk([&](Operation *nested) {
        for (Value operand : nested->getOperands())
          needed.insert(operand.getDefiningOp());
      });
  IRMapping mapping;
  SmallVector<Value> results;
  for (Operation *op : invariant) {
    if (!needed.contains(op))
      continue;
    Operation *copy = rewriter.clone(*op, mapping);
    if (moved.contains(op))
      llvm::append_range(results, copy->getResults());
  }
  return results;
}

void Hoisting::rewrite(RewriterBase &rewriter) {
  if (moved.empty())
    return;
  OpBuilder::InsertionGuard guard(rewriter);
  for (BufferOp buffer : buffers) {
    rewriter.moveOpBefore(buffer, loop);
    setSlots(rewriter, buffer, 1);
  }
  rewriter.setInsertionPoint(loop);
  Location location = loop.getLoc();
  SmallVector<Value> old, unused;
  for (Operation *op : moved)
    llvm::append_range(old, op->getResults());
  for (Value value : old)
    unused.push_back(arith::ConstantOp::create(
        rewriter, location, rewriter.getZeroAttr(value.getType())));

  // An empty loop reads nothing, and its addresses may be out of bounds.
  Value runs;
  if (kernel.getIndices().getTripCount(loop).min < 1)
    runs = arith::CmpIOp::create(rewriter, location, arith::CmpIPredicate::slt,
                                 loop.getLowerBound(), loop.getUpperBound());
  rewriter.replaceAllUsesWith(
      old, createGuarded(rewriter, location, runs, unused,
                         [&] { return createHoisted(rewriter); }));
  for (Operation *op : moved) {
    explain(op, "this op is hoisted out of its loop");
    rewriter.eraseOp(op);
  }
  eraseDeadOps(rewriter, *loop.getBody());
}

DiagnosedSilenceableFailure ascend::hoist(RewriterBase &rewriter,
                                          const BufferSurvey &survey,
                                          scf::ForOp loop, bool mustFit) {
  DiagnosedSilenceableFailure allowed = requireCountable(loop, "hoist");
  if (!allowed.succeeded())
    return allowed;
  Hoisting hoisting(survey, loop);
  allowed = hoisting.plan(mustFit);
  if (allowed.succeeded())
    hoisting.rewrite(rewriter);
  return allowed;
}
