//===- Knowledge.h - Vector clocks over the items of one block ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_SYNC_KNOWLEDGE_H
#define ASCEND_LIB_TRANSFORMS_SYNC_KNOWLEDGE_H

#include "Transforms/Sync/Plan.h"

namespace mlir::ascend::sync {

/// For each pipe, how much of its work is complete: nothing, all that came
/// before the block, or also the items up to some point of the first iteration.
using Clock = PerPipe<int>;
inline constexpr int blockEntry = 1;
inline int timeAfter(int item) { return item + 2; }

/// What each pipe knows to be complete.
class Knowledge {
public:
  /// S dispatches everything, so all that it knows, every later op knows.
  Clock of(Pipe pipe) const { return join(clocks[pipe], clocks[Pipe::S]); }

  /// What a flag tells that is set on `pipe` at `time`.
  Clock signal(Pipe pipe, int time) const {
    Clock clock = of(pipe);
    clock[pipe] = time;
    return clock;
  }

  void learn(Pipe pipe, const Clock &clock) {
    clocks[pipe] = join(clocks[pipe], clock);
  }

  void passBarrier(std::optional<Pipe> pipe, int time) {
    if (pipe)
      clocks[*pipe][*pipe] = time;
    else
      clocks[Pipe::S].fill(time);
  }

  /// `time` is that just before the item.
  void passItem(const PerPipe<PipeSet> &orders, int time) {
    if (orders == PerPipe<PipeSet>{})
      return;
    Knowledge before = *this;
    for (Pipe to : allPipes)
      learn(to, before.afterFlags(orders[to], to, time));
  }

  /// What `pipe` knows once it has heard from each of `sources` since `time`.
  Clock afterFlags(PipeSet sources, Pipe pipe, int time) const {
    Clock clock = of(pipe);
    if (sources)
      for (Pipe from : allPipes)
        if (sources & setOf(from))
          clock = join(clock, signal(from, time));
    return clock;
  }

private:
  static Clock join(Clock a, const Clock &b) {
    for (Pipe pipe : allPipes)
      a[pipe] = std::max(a[pipe], b[pipe]);
    return a;
  }

  PerPipe<Clock> clocks{};
};

/// The pipes whose clock has reached `time`.
inline PipeSet getReached(const Clock &clock, int time) {
  PipeSet pipes = 0;
  for (Pipe pipe : allPipes)
    if (clock[pipe] >= time)
      pipes |= setOf(pipe);
  return pipes;
}

/// Whether a touch is complete for `pipe`, which knows `clock`. `precedes` is
/// who knew of the touch when its item ended.
inline bool isKnown(const Touch &touch, PipeSet precedes, int item, Pipe pipe,
                    const Clock &clock) {
  return (precedes & (setOf(pipe) | setOf(Pipe::S))) ||
         (getReached(clock, timeAfter(item)) &
          (precedes | setOf(touch.access->pipe)));
}

/// The flags and barriers of a plan, by the item that they stand beside.
class Agenda {
public:
  explicit Agenda(const BlockPlan &plan)
      : sets(plan.items.size() + 1), waits(sets.size()), barriers(sets.size()) {
    for (auto [index, flag] : llvm::enumerate(plan.flags))
      add(flag, index);
    for (const Barrier &barrier : plan.barriers)
      barriers[barrier.before].push_back(barrier);
  }
  void add(const Flag &flag, unsigned index) {
    sets[flag.setAfter + 1].push_back(index);
    waits[flag.waitBefore].push_back(index);
  }

  /// Entry i is the gap before item i, which holds its sets, then its barriers,
  /// then its waits.
  std::vector<SmallVector<unsigned, 2>> sets, waits;
  std::vector<SmallVector<Barrier, 0>> barriers;
};

} // namespace mlir::ascend::sync

#endif // ASCEND_LIB_TRANSFORMS_SYNC_KNOWLEDGE_H
