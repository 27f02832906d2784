//===- Plan.h - Where flags and barriers go, before any is inserted -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each block is solved on its own, innermost first. Its *items* are the ops
// that touch memory; a loop or branch is one item, whose summary says what its
// own flags already order. Flags stand between items and so run
// unconditionally: they pair up on every path and for every trip count.

#ifndef ASCEND_LIB_TRANSFORMS_SYNC_PLAN_H
#define ASCEND_LIB_TRANSFORMS_SYNC_PLAN_H

#include "Transforms/Sync/Guards.h"

namespace mlir::ascend::sync {

/// Bit i stands for pipe i, or for event id i.
using PipeSet = uint8_t;
using IdSet = uint8_t;

inline PipeSet setOf(Pipe pipe) { return 1 << unsigned(pipe); }

/// A value for each kind of flag.
template <typename T>
struct PerPair : PerPipe<PerPipe<T>> {
  using PerPipe<PerPipe<T>>::operator[];
  T &operator[](PipePair pair) { return (*this)[pair.from][pair.to]; }
  const T &operator[](PipePair pair) const {
    return (*this)[pair.from][pair.to];
  }
};

/// An access within an item.
struct Touch {
  const ByteAccess *access;
  /// The pipes whose work before the item is complete when the access starts.
  PipeSet follows = 0;
  /// The pipes that know it to be complete when the item ends.
  PipeSet precedes = 0;
  /// The same, once the flags that run on across a nest are primed and drained.
  PipeSet followsIfPrimed = 0, precedesIfDrained = 0;
  /// Whether those flags order it against the same buffers' other iterations.
  bool settled = false;
  /// If the item is a for loop: the iteration from which it follows each pipe.
  PerPipe<uint8_t> followsFrom = never();

  static PerPipe<uint8_t> never() {
    PerPipe<uint8_t> iterations;
    iterations.fill(UINT8_MAX);
    return iterations;
  }
};

struct Item {
  Operation *op = nullptr;
  SmallVector<Touch, 3> touches;
  /// For each pipe, those whose work before the item it knows afterwards to be
  /// complete, on every path.
  PerPipe<PipeSet> orders{}, ordersIfDrained{};
  PerPair<IdSet> usedIds{};
  /// The ids that stay in use between executions of the item.
  PerPair<IdSet> heldIds{};
  bool isFence = false;
  /// For a vector op, how long it holds the pipe and when its result follows.
  int64_t cycles = 0, latency = 0;
};

/// The two accesses that a flag or barrier is there for.
struct Reason {
  const ByteAccess *first = nullptr, *second = nullptr;
  int distance = 0;
};

struct Flag {
  PipePair pair;
  /// Indices of items. -1 is the start of the block.
  int setAfter, waitBefore;
  /// How many iterations after its set it is awaited.
  int distance = 0;
  Reason reason;
  /// Iteration n awaits id `firstId + n mod numIds`.
  int firstId = 0, numIds = 1;
  /// Whether it was made stronger than its reason asks, to save ids.
  bool isShared = false;

  IdSet getIds() const { return ((1 << numIds) - 1) << firstId; }
  /// An id is taken from its set until its wait, in program order.
  int getNeededIds() const { return distance + (setAfter < waitBefore); }
};

struct Barrier {
  /// No pipe means all of them.
  std::optional<Pipe> pipe;
  /// The index of an item, or the number of items for the end of the block.
  int before;
  Reason reason;
};

struct BlockPlan {
  /// For a while loop this is the condition block, and the last item, which has
  /// no op, is the body.
  Block *block;
  /// The loop that repeats the block, if any does.
  Operation *loop = nullptr;
  /// How many enclosing loops the iteration count runs on across. Slots then
  /// keep rotating, and flags stay in flight, from one run of the loop to the
  /// next.
  unsigned nestLevels = 0;
  /// The most slots of a buffer that rotates on this loop.
  int64_t slots = 1;
  /// Whether dependent vector ops may be ordered by a wait on S.
  bool scalarWaits = false;

  std::vector<Item> items;
  std::vector<Flag> flags;
  std::vector<Barrier> barriers;
};

/// The ids that a block may use.
using IdBudget = PerPair<IdSet>;

/// Fills in the flags and barriers of `plan`, whose items are given.
void solveBlock(KernelAccesses &kernel, Guards &guards, BlockPlan &plan,
                const IdBudget &budget);

/// Gives the flags that cross iterations their ids. Where they are too few, it
/// joins or shortens those flags and returns false: the block must be solved
/// again around them.
bool numberCarriedFlags(BlockPlan &plan, const IdBudget &budget);

/// Spends ids that are left on one id per slot for the other flags.
void spreadOverSlots(BlockPlan &plan, const IdBudget &budget);

/// What the block looks like from outside. A loop's block may not run at all
/// unless `runsOnce`.
Item summarize(const BlockPlan &plan, bool runsOnce);

/// Plans for every block that touches memory, innermost first.
std::deque<BlockPlan> planKernel(KernelAccesses &kernel, bool scalarWaits);

} // namespace mlir::ascend::sync

#endif // ASCEND_LIB_TRANSFORMS_SYNC_PLAN_H
