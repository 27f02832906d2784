//===- QueueOrder.cpp - Which tensor each operation on a queue is about ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Normalize/QueueOrder.h"

#include "ascend/Analysis/Polynomial.h"
#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Interfaces/Roles.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <deque>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::normalization;
using namespace mlir::ascendc;

using Fifo = std::deque<Operation *>;

std::optional<QueueCall> normalization::getQueueCall(Operation *op) {
  if (isa<QueBindAllocTensorOp>(op))
    return QueueCall::Alloc;
  if (isa<QueBindEnqueTensorOp, QueBindEnqueTensorPosOp>(op))
    return QueueCall::EnQue;
  if (isa<QueBindDequeTensorOp, QueBindDequeTensorPosOp>(op))
    return QueueCall::DeQue;
  if (isa<QueBindFreeTensorOp>(op))
    return QueueCall::Free;
  return std::nullopt;
}

/// The op that made the tensor of an EnQue or FreeTensor. A view stands for the
/// whole tensor there.
static Operation *getMaker(Operation *call) {
  Operation *maker = call->getOperand(1).getDefiningOp();
  while (std::optional<View> view = maker ? getView(maker) : std::nullopt)
    maker = view->source->get().getDefiningOp();
  return maker;
}

static LogicalResult pair(const OpTree &calls, Block *block, Fifo &queued,
                          Pairing &pairing, bool isCertain) {
  for (Operation *op : calls.getChildren(block)) {
    std::optional<QueueCall> call = getQueueCall(op);
    if (call == QueueCall::EnQue) {
      Operation *maker = getMaker(op);
      if (!maker || !getQueueCall(maker)) {
        pairing.obstacle = op;
        return failure();
      }
      queued.push_back(pairing.sources.lookup_or(maker, maker));
    } else if (call == QueueCall::DeQue) {
      if (queued.empty()) {
        pairing.obstacle = op;
        pairing.isStarved = isCertain;
        return failure();
      }
      pairing.sources[op] = queued.front();
      queued.pop_front();
    }
    // A loop, or a branch with one side, must leave the queue as it found it.
    SmallVector<Block *, 2> blocks = calls.getBlocks(op);
    std::optional<Fifo> expected;
    if (!blocks.empty() && (blocks.size() < 2 || !isa<scf::IfOp>(op)))
      expected = queued;
    for (Block *nested : blocks) {
      Fifo after = queued;
      // An outermost loop's first iteration finds the queue as it is now.
      bool isOutermost =
          isa<scf::ForOp>(op) && !op->getParentOfType<LoopLikeOpInterface>();
      if (failed(pair(calls, nested, after, pairing, isCertain && isOutermost)))
        return failure();
      if (expected && after != *expected) {
        pairing.obstacle = op;
        return failure();
      }
      expected = std::move(after);
    }
    if (expected)
      queued = std::move(*expected);
  }
  return success();
}

Pairing normalization::pairCalls(const OpTree &calls, Block *root) {
  Pairing pairing;
  Fifo queued;
  (void)pair(calls, root, queued, pairing, /*isCertain=*/true);
  return pairing;
}

/// Each tensor that `take` makes must go to a `give` in the same block, in
/// order, with no such calls nested in between.
static Operation *findUnmatched(const OpTree &calls, Block *block,
                                QueueCall take, QueueCall give, bool mayTake,
                                bool mayKeep) {
  Fifo held;
  for (Operation *op : calls.getChildren(block)) {
    std::optional<QueueCall> call = getQueueCall(op);
    if (call == take) {
      if (!mayTake)
        return op;
      held.push_back(op);
    } else if (call == give) {
      if (held.empty() || held.front() != getMaker(op))
        return op;
      held.pop_front();
    }
    for (Block *nested : calls.getBlocks(op))
      if (Operation *unmatched =
              findUnmatched(calls, nested, take, give, mayTake && held.empty(),
                            /*mayKeep=*/false))
        return unmatched;
  }
  return held.empty() || mayKeep ? nullptr : held.front();
}

Operation *normalization::findCallOutOfOrder(const OpTree &calls, Block *root) {
  using enum QueueCall;
  for (auto [take, give] : {std::pair(Alloc, EnQue), std::pair(DeQue, Free)})
    if (Operation *unmatched = findUnmatched(
            calls, root, take, give, /*mayTake=*/true, /*mayKeep=*/true))
      return unmatched;
  return nullptr;
}

namespace {
/// How a block changes the number of tensors alive.
struct Load {
  int64_t net = 0, peak = 0;
  bool isExact = true;
};
} // namespace

static Load getLoad(const OpTree &calls, Block *block);

static Load getLoad(const OpTree &calls, Operation *op) {
  if (std::optional<QueueCall> call = getQueueCall(op)) {
    int64_t change = (call == QueueCall::Alloc) - (call == QueueCall::Free);
    return {change, std::max<int64_t>(change, 0)};
  }
  auto loads = llvm::map_to_vector(
      calls.getBlocks(op), [&](Block *block) { return getLoad(calls, block); });
  Load load = *llvm::max_element(
      loads, [](const Load &a, const Load &b) { return a.peak < b.peak; });
  auto loop = dyn_cast<scf::ForOp>(op);
  std::optional<APInt> trips = loop ? loop.getStaticTripCount() : std::nullopt;
  if (!trips || !load.isExact)
    return {load.net, load.peak, /*isExact=*/load.isExact && load.net == 0};
  Interval later = Interval::point(trips->getLimitedValue(INT32_MAX) - 1) *
                   Interval::point(load.net);
  return {load.net + later.max, load.peak + std::max<int64_t>(later.max, 0)};
}

static Load getLoad(const OpTree &calls, Block *block) {
  Load total;
  for (Operation *op : calls.getChildren(block)) {
    Load load = getLoad(calls, op);
    total.peak = std::max(total.peak, total.net + load.peak);
    total.net = std::clamp<int64_t>(total.net + load.net, INT32_MIN, INT32_MAX);
    total.isExact &= load.isExact;
  }
  return total;
}

int64_t normalization::estimateTensorsInFlight(const OpTree &calls,
                                               Block *root) {
  return getLoad(calls, root).peak;
}
