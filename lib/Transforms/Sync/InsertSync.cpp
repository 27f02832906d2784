//===- InsertSync.cpp - Writes the planned flags, barriers and slots ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/InsertSync.h"

#include "Transforms/Sync/DeadCode.h"
#include "Transforms/Sync/Knowledge.h"
#include "Transforms/Sync/LoopCounter.h"
#include "ascend/Analysis/Dependence.h"
#include "ascend/Dialect/AscendC/SyncOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/BeginStep.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sync;

static void explainOrder(const Twine &what, const Reason &reason, bool always) {
  if (!reason.second || (!always && !isExplaining(reason.second->op)))
    return;
  auto describe = [](const ByteAccess &access) {
    return llvm::formatv("{0} {1} by {2} at {3}", getName(access.pipe),
                         access.writes ? "write" : "read",
                         access.op->getName().stripDialect(),
                         describeLine(access.op->getLoc()))
        .str();
  };
  std::string text =
      llvm::formatv("{0} orders the {1} before the {2}", what,
                    describe(*reason.first), describe(*reason.second));
  if (reason.distance)
    text += llvm::formatv(", {0} iteration{1} later", reason.distance,
                          reason.distance > 1 ? "s" : "");
  const Storage *first = reason.first->storage,
                *second = reason.second->storage;
  if (first != second && first->kind == Storage::Kind::Argument &&
      second->kind == Storage::Kind::Argument)
    text += ", in case their pointers share an array; the kernel attribute "
            "ascend.no_alias says that they never do";
  if (always)
    emitRemark(reason.second->op->getLoc(), text);
  else
    explain(reason.second->op, text);
}

namespace {
class BlockWriter {
public:
  BlockWriter(RewriterBase &rewriter, const BlockPlan &plan,
              LoopCounter &counter)
      : rewriter(rewriter), plan(plan), counter(counter) {}

  void writeBody();
  void writePrimingAndDraining();

private:
  void moveAfter(int item);
  void moveBefore(int item);
  template <typename FlagOp>
  void create(const Flag &flag, Value id) {
    const ByteAccess *cause = std::is_same_v<FlagOp, ascendc::SetFlagOp>
                                  ? flag.reason.first
                                  : flag.reason.second;
    FlagOp::create(rewriter, cause->op->getLoc(), *getEvent(flag.pair), id);
  }

  RewriterBase &rewriter;
  const BlockPlan &plan;
  LoopCounter &counter;
};
} // namespace

void BlockWriter::moveAfter(int item) {
  if (item < 0)
    moveBefore(0);
  else if (Operation *op = plan.items[item].op)
    rewriter.setInsertionPointAfter(op);
  else
    rewriter.setInsertionPoint(cast<scf::WhileOp>(plan.loop).getYieldOp());
}

void BlockWriter::moveBefore(int item) {
  if (item == int(plan.items.size()))
    return moveAfter(item - 1);
  Operation *op = plan.items[item].op;
  rewriter.setInsertionPoint(op ? op : plan.block->getTerminator());
}

void BlockWriter::writeBody() {
  Agenda agenda(plan);
  for (int gap = 0, size = plan.items.size(); gap <= size && size; ++gap) {
    moveAfter(gap - 1);
    for (unsigned index : agenda.sets[gap]) {
      const Flag &flag = plan.flags[index];
      create<ascendc::SetFlagOp>(
          flag, counter.getId(flag.firstId, flag.distance, flag.numIds));
    }
    if (gap < size)
      moveBefore(gap);
    for (const Barrier &barrier : agenda.barriers[gap])
      ascendc::PipeBarrierOp::create(
          rewriter,
          barrier.reason.second ? barrier.reason.second->op->getLoc()
                                : rewriter.getInsertionPoint()->getLoc(),
          barrier.pipe ? getDialectPipe(*barrier.pipe)
                       : ascendc::Pipe::PIPE_ALL);
    for (unsigned index : agenda.waits[gap]) {
      const Flag &flag = plan.flags[index];
      create<ascendc::WaitFlagOp>(flag,
                                  counter.getId(flag.firstId, 0, flag.numIds));
    }
  }
}

void BlockWriter::writePrimingAndDraining() {
  for (const Flag &flag : plan.flags) {
    if (!flag.distance)
      continue;
    Operation *outermost = counter.getOutermostLoop();
    rewriter.setInsertionPoint(outermost);
    for (int early = 0; early < flag.distance; ++early)
      create<ascendc::SetFlagOp>(flag,
                                 counter.getConstant(flag.firstId + early));
    // A while loop has awaited last what its body set.
    if (flag.setAfter >= 0 && !plan.items[flag.setAfter].op)
      continue;
    rewriter.setInsertionPointAfter(counter.getEnd());
    for (int late = 0; late < flag.distance; ++late)
      create<ascendc::WaitFlagOp>(
          flag, flag.numIds == flag.distance
                    ? counter.getConstant(flag.firstId + late)
                    : counter.getIdAfterLoop(flag.firstId, late, flag.numIds));
  }
}

/// The buffer moves out of all loops, as a ring that the counter indexes.
static void makeRing(RewriterBase &rewriter, BufferOp buffer, Value counter) {
  rewriter.setInsertionPoint(buffer);
  auto slot = SlotOp::create(rewriter, buffer.getLoc(), buffer, counter);
  rewriter.replaceAllUsesExcept(buffer, slot, slot);
}

static void hoistOutOfLoops(RewriterBase &rewriter, func::FuncOp kernel,
                            BufferOp buffer) {
  Operation *outermost = kernel.getBody().findAncestorOpInRegion(*buffer);
  if (outermost != buffer)
    rewriter.moveOpBefore(buffer, outermost);
}

static DiagnosedSilenceableFailure checkControlFlow(KernelAccesses &accesses) {
  Operation *culprit = nullptr;
  accesses.getKernel().walk<WalkOrder::PreOrder>([&](Operation *op) {
    bool known = isa<func::FuncOp, scf::ForOp, scf::WhileOp, scf::IfOp,
                     scf::IndexSwitchOp, scf::ExecuteRegionOp>(op);
    for (Region &region : op->getRegions())
      if (!region.empty() && (!known || !region.hasOneBlock()) &&
          !Summary(accesses, op).isEmpty())
        culprit = op;
    if (isa<ascendc::SetFlagOp, ascendc::WaitFlagOp>(op) &&
        !accesses.hasFences())
      culprit = op;
    return culprit ? WalkResult::interrupt() : WalkResult::advance();
  });
  if (!culprit)
    return DiagnosedSilenceableFailure::success();
  return emitSilenceableFailure(culprit)
         << "insert_sync cannot order the pipes around '" << culprit->getName()
         << "', which is not part of the sequential form";
}

static void recordIds(RewriterBase &rewriter, func::FuncOp kernel,
                      const std::deque<BlockPlan> &plans) {
  std::map<PipePair, int> counts;
  for (const BlockPlan &plan : plans)
    for (const Flag &flag : plan.flags)
      counts[flag.pair] =
          std::max(counts[flag.pair], flag.firstId + flag.numIds);
  NamedAttrList ids;
  for (auto [pair, count] : counts)
    ids.append(getName(pair), rewriter.getI64IntegerAttr(count));
  rewriter.modifyOpInPlace(kernel, [&] {
    kernel->setDiscardableAttr(eventIdsAttrName,
                               ids.getDictionary(kernel.getContext()));
  });
}

DiagnosedSilenceableFailure ascend::insertSync(RewriterBase &rewriter,
                                               func::FuncOp kernel,
                                               SyncOptions options) {
  Chip chip;
  DiagnosedSilenceableFailure allowed =
      beginStep(kernel, Stage::Planned, "insert_sync", chip);
  if (!allowed.succeeded())
    return allowed;
  std::optional<KernelAccesses> live(std::in_place, kernel, chip);
  if (allowed = checkControlFlow(*live); !allowed.succeeded())
    return allowed;
  if (removeDeadCode(rewriter, *live))
    live.emplace(kernel, chip);
  KernelAccesses &accesses = *live;

  std::deque<BlockPlan> plans = planKernel(accesses, options.scalarWaits);

  DenseMap<Operation *, SmallVector<BufferOp>> rotatingOn;
  for (Storage *storage : accesses.getBuffers())
    if (storage->slots > 1 && !storage->isRing)
      rotatingOn[getRotationLoop(storage->buffer)].push_back(storage->buffer);

  OpBuilder::InsertionGuard guard(rewriter);
  ConstantPool constants(rewriter, kernel);
  std::deque<LoopCounter> counters;
  // Outer blocks go first: a loop's priming and draining must end up between it
  // and the flags around it.
  for (const BlockPlan &plan : llvm::reverse(plans)) {
    for (const Flag &flag : plan.flags)
      explainOrder("flag " + getName(flag.pair), flag.reason, options.explain);
    for (const Barrier &barrier : plan.barriers)
      explainOrder("a barrier on " +
                       (barrier.pipe ? getName(*barrier.pipe) : "all pipes"),
                   barrier.reason, options.explain);
    LoopCounter &counter =
        counters.emplace_back(rewriter, constants, plan.loop, plan.nestLevels);
    BlockWriter writer(rewriter, plan, counter);
    writer.writeBody();
    writer.writePrimingAndDraining();
    if (plan.loop)
      for (BufferOp buffer : rotatingOn.lookup(plan.loop))
        makeRing(rewriter, buffer, counter.get());
  }
  for (Storage *storage : accesses.getBuffers())
    if (storage->slots > 1)
      hoistOutOfLoops(rewriter, kernel, storage->buffer);
  recordIds(rewriter, kernel, plans);
  // This replaces loops, to which the plans refer.
  for (LoopCounter &counter : counters)
    counter.materialize();
  setStage(rewriter, kernel, Stage::Synchronized);
  return DiagnosedSilenceableFailure::success();
}
