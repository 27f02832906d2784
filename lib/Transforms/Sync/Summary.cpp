//===- Summary.cpp - What a solved block orders, as seen from outside -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Sync/Knowledge.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sync;

/// The pipes that know a touch to be complete.
static PipeSet findKnowers(const Knowledge &knowledge, const Touch &touch,
                           PipeSet precedes, int item) {
  PipeSet knowers = 0;
  for (Pipe pipe : allPipes)
    if (isKnown(touch, precedes, item, pipe, knowledge.of(pipe)))
      knowers |= setOf(pipe);
  return knowers;
}

namespace {
/// Runs a block with all its flags: from its first iteration on for what
/// accesses follow, and its last for what they precede.
struct Run {
  /// `inFlight` says whether the flags that run on across a nest count too.
  Run(const BlockPlan &plan, const Agenda &agenda, bool inFlight,
      bool runsOnce);

  std::vector<PerPipe<uint8_t>> followsFrom;
  std::vector<PipeSet> follows, precedes;
  PerPipe<PipeSet> orders{};

private:
  void replay(int iteration);
  void recordExit(bool runsOnce);

  const BlockPlan &plan;
  const Agenda &agenda;
  bool inFlight, isPrimed;
  Knowledge knowledge;
  std::vector<SmallVector<Clock, 1>> signals;
};
} // namespace

Run::Run(const BlockPlan &plan, const Agenda &agenda, bool inFlight,
         bool runsOnce)
    : plan(plan), agenda(agenda), inFlight(inFlight),
      isPrimed(inFlight || !plan.nestLevels), signals(plan.flags.size()) {
  replay(0);
  recordExit(runsOnce);
  if (!isa_and_present<scf::ForOp>(plan.loop))
    return;
  int64_t slots = 2;
  for (const Item &item : plan.items)
    for (const Touch &touch : item.touches)
      if (touch.access->storage->isRing)
        slots = std::max(slots, touch.access->storage->slots);
  for (int iteration = 1; iteration < std::min<int64_t>(slots, 8); ++iteration)
    replay(iteration);
}

void Run::replay(int iteration) {
  int size = plan.items.size();
  for (int item = 0, index = 0; item <= size; ++item) {
    int time = timeAfter(iteration ? size : item - 1);
    for (unsigned flag : agenda.sets[item])
      signals[flag].push_back(
          knowledge.signal(plan.flags[flag].pair.from, time));
    for (const Barrier &barrier : agenda.barriers[item])
      knowledge.passBarrier(barrier.pipe, time);
    if (item == size)
      break;
    for (unsigned waiter : agenda.waits[item]) {
      const Flag &flag = plan.flags[waiter];
      if (iteration >= flag.distance)
        knowledge.learn(flag.pair.to,
                        signals[waiter][iteration - flag.distance]);
      else if (isPrimed)
        knowledge.learn(flag.pair.to,
                        Knowledge().signal(flag.pair.from, blockEntry));
    }
    const Item &current = plan.items[item];
    for (const Touch &touch : current.touches) {
      PipeSet known = getReached(
          knowledge.afterFlags(touch.follows, touch.access->pipe, time),
          blockEntry);
      if (!iteration) {
        follows.push_back(known | (inFlight ? touch.followsIfPrimed : 0));
        followsFrom.push_back(Touch::never());
      }
      for (Pipe pipe : allPipes)
        if (iteration && isa<scf::ForOp>(plan.loop) && (known & setOf(pipe)))
          followsFrom[index][pipe] =
              std::min<int>(followsFrom[index][pipe], iteration);
      ++index;
    }
    knowledge.passItem(current.orders, time);
  }
}

void Run::recordExit(bool runsOnce) {
  // A while loop ends before its body, so what is set after that is not
  // drained. Instead its test runs once more, with all its flags and barriers.
  bool isWhile = isa_and_present<scf::WhileOp>(plan.loop);
  Knowledge atExit = knowledge;
  if (isWhile)
    replay(1);
  Knowledge afterBody = knowledge;
  for (auto [flag, signal] : llvm::zip_equal(plan.flags, signals)) {
    if (!flag.distance || !isPrimed ||
        (isWhile && flag.setAfter + 1 == int(plan.items.size())))
      continue;
    afterBody.learn(flag.pair.to, signal.back());
    atExit.learn(flag.pair.to, signal.front());
    orders[flag.pair.to] |= setOf(flag.pair.from);
  }
  for (auto [index, item] : llvm::enumerate(plan.items)) {
    for (const Touch &touch : item.touches)
      precedes.push_back(findKnowers(item.op ? atExit : afterBody, touch,
                                     touch.precedes, index) |
                         (inFlight ? touch.precedesIfDrained : 0));
    if (inFlight)
      for (Pipe pipe : allPipes)
        orders[pipe] |= item.ordersIfDrained[pipe];
  }
  if (runsOnce)
    for (Pipe pipe : allPipes)
      orders[pipe] |= getReached(atExit.of(pipe), blockEntry);
}

Item sync::summarize(const BlockPlan &plan, bool runsOnce) {
  Agenda agenda(plan);
  Item summary;
  Run run(plan, agenda, /*inFlight=*/!plan.nestLevels, runsOnce);
  std::optional<Run> whole;
  if (plan.nestLevels) {
    whole.emplace(plan, agenda, /*inFlight=*/true, /*runsOnce=*/false);
    summary.ordersIfDrained = whole->orders;
  }
  summary.orders = run.orders;

  for (const Item &item : plan.items) {
    for (const Touch &touch : item.touches) {
      size_t index = summary.touches.size();
      summary.touches.push_back(
          {touch.access, run.follows[index], run.precedes[index]});
      Touch &lifted = summary.touches.back();
      lifted.followsFrom = run.followsFrom[index];
      if (!whole)
        continue;
      lifted.followsIfPrimed = whole->follows[index];
      lifted.precedesIfDrained = whole->precedes[index];
      BufferOp buffer = touch.access->storage->buffer;
      lifted.settled = buffer && plan.loop->isAncestor(buffer);
    }
    if (item.op && !item.op->getNumRegions())
      continue;
    for (Pipe from : allPipes)
      for (Pipe to : allPipes) {
        summary.usedIds[from][to] |= item.usedIds[from][to];
        if (plan.nestLevels)
          summary.heldIds[from][to] |= item.heldIds[from][to];
      }
  }
  for (const Flag &flag : plan.flags) {
    summary.usedIds[flag.pair] |= flag.getIds();
    if (flag.distance && plan.nestLevels)
      summary.heldIds[flag.pair] |= flag.getIds();
  }
  return summary;
}
