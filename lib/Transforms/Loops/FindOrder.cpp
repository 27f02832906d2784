//===- FindOrder.cpp - Finds the order of a window that idles least -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pipes run in order, so only two things are worth arranging. A copy is issued
// as soon as it may be. Vector and scalar ops are placed by a beam search on a
// rough clock, since the best next op is often not the one that can start
// first.

#include "Transforms/Loops/Reorder.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::reordering;

static constexpr size_t beamWidth = 12, maxChoices = 6;
/// What issuing an op takes, with its address arithmetic and a flag.
static constexpr int dispatchCycles = 3;

namespace {
/// A buffer that only this window uses, so that the order decides its lifetime.
struct Tile {
  Memory memory;
  int64_t bytes;
  NodeSet users;
};

/// Some nodes in an order, and the clock after them.
struct Partial {
  NodeSet placed;
  SmallVector<uint8_t, windowSize> order;
  /// When each node's result is there, and the vector work up to its end.
  std::array<int, windowSize> done, workThrough;
  /// When each pipe can start an op, and when its last result is there.
  PerPipe<int> free{}, drained{};
  /// Vector results up to this time need no barrier.
  int ordered = 0;
  int vectorWork = 0;
  /// Vector time that no order can save: work, and the stalls of reductions.
  int unavoidable = 0;
  PerMemory<int64_t> live{};
  int64_t score = 0;
};

class Search {
public:
  Search(ArrayRef<Node> nodes, bool inputsAreReady);
  SmallVector<unsigned> run(const PerMemory<int64_t> &spare);

private:
  bool isReady(const Partial &partial, unsigned node) const {
    return !partial.placed[node] &&
           (nodes[node].predecessors & ~partial.placed).none();
  }
  PerMemory<int64_t> getLiveWith(const Partial &partial, unsigned node) const;
  bool fits(const Partial &partial, unsigned node) const;
  void place(Partial &partial, unsigned node) const;
  void advanceClock(Partial &partial, unsigned node) const;
  void placeCopies(Partial &partial) const;
  void score(Partial &partial) const;

  ArrayRef<Node> nodes;
  bool inputsAreReady;
  NodeSet computing;
  SmallVector<Tile> tiles;
  SmallVector<SmallVector<unsigned, 3>> tilesOf;
  /// For each node, where it ends, and the longest chain of latencies from it.
  SmallVector<Pipe> lastPipe;
  SmallVector<int> height;
  PerMemory<int64_t> room{};
};
} // namespace

static int clamped(int64_t cycles) {
  return std::min<int64_t>(cycles, 1 << 16);
}

Search::Search(ArrayRef<Node> nodes, bool inputsAreReady)
    : nodes(nodes), inputsAreReady(inputsAreReady), tilesOf(nodes.size()),
      lastPipe(nodes.size(), Pipe::S), height(nodes.size()) {
  llvm::MapVector<const Storage *, std::pair<size_t, NodeSet>> uses;
  for (auto [index, node] : llvm::enumerate(nodes)) {
    computing[index] = node.computes();
    for (const ByteAccess *access : node.effects.accesses) {
      ++uses[access->storage].first;
      uses[access->storage].second.set(index);
    }
    for (const TimedStep &step : node.steps)
      if (step.kind == Step::Kind::Work)
        lastPipe[index] = step.pipe;
  }
  for (auto &[storage, use] : uses) {
    if (!storage->buffer || storage->stride == Interval::infinity ||
        use.first != storage->accesses.size())
      continue;
    for (unsigned node = 0; node < nodes.size(); ++node)
      if (use.second[node])
        tilesOf[node].push_back(tiles.size());
    tiles.push_back({*storage->memory, storage->stride, use.second});
  }
  for (unsigned node = nodes.size(); node--;) {
    if (lastPipe[node] == Pipe::V)
      height[node] += clamped(nodes[node].steps.back().latency);
    for (unsigned earlier = 0; earlier < node; ++earlier)
      if (nodes[node].predecessors[earlier])
        height[earlier] = std::max(height[earlier], height[node] + 1);
  }
}

PerMemory<int64_t> Search::getLiveWith(const Partial &partial,
                                       unsigned node) const {
  PerMemory<int64_t> live = partial.live;
  for (unsigned index : tilesOf[node])
    if (const Tile &tile = tiles[index]; (tile.users & partial.placed).none())
      live[tile.memory] += tile.bytes;
  return live;
}

bool Search::fits(const Partial &partial, unsigned node) const {
  PerMemory<int64_t> live = getLiveWith(partial, node);
  return llvm::all_of(localMemories, [&](Memory memory) {
    return live[memory] <= room[memory];
  });
}

void Search::advanceClock(Partial &partial, unsigned index) const {
  const Node &node = nodes[index];
  Pipe pipe = node.steps.empty() ? Pipe::S : node.steps.front().pipe;
  int &dispatcher = partial.free[Pipe::S], ready = 0, source = -1;
  dispatcher += dispatchCycles;
  for (unsigned earlier : node.conflicts) {
    if (lastPipe[earlier] == Pipe::V &&
        (source < 0 || partial.done[earlier] > partial.done[source]))
      source = earlier;
    if (lastPipe[earlier] != Pipe::MTE2 || !inputsAreReady)
      ready = std::max(ready, partial.done[earlier]);
  }
  if (computing[index] && source >= 0 &&
      partial.done[source] > partial.ordered) {
    bool waitsOnScalar =
        pipe == Pipe::S ||
        hidesLatency(partial.vectorWork - partial.workThrough[source],
                     nodes[source].steps.back().latency);
    partial.ordered =
        waitsOnScalar ? partial.done[source] : partial.drained[Pipe::V];
    int &waiter = partial.free[waitsOnScalar ? Pipe::S : Pipe::V];
    waiter = std::max(waiter, partial.ordered + 2);
  }
  partial.done[index] = partial.free[pipe] =
      std::max(partial.free[pipe], ready);
  for (const TimedStep &step : node.steps) {
    int &free =
        partial.free[step.kind == Step::Kind::Flag ? step.to : step.pipe];
    if (step.kind != Step::Kind::Work) {
      if (step.pipe == Pipe::V) {
        partial.ordered = partial.drained[Pipe::V];
        partial.unavoidable += partial.ordered - partial.free[Pipe::V];
      }
      free = std::max(free, partial.drained[step.pipe]);
      continue;
    }
    int cycles = clamped(step.cycles);
    free = std::max(free, dispatcher) + cycles;
    partial.done[index] = partial.drained[step.pipe] =
        free + clamped(step.latency);
    partial.vectorWork += step.pipe == Pipe::V ? cycles : 0;
    partial.unavoidable += pipe == Pipe::V ? cycles : 0;
  }
  partial.workThrough[index] = partial.vectorWork;
}

void Search::place(Partial &partial, unsigned node) const {
  advanceClock(partial, node);
  partial.live = getLiveWith(partial, node);
  partial.placed.set(node);
  partial.order.push_back(node);
  for (unsigned index : tilesOf[node])
    if (const Tile &tile = tiles[index]; (tile.users & ~partial.placed).none())
      partial.live[tile.memory] -= tile.bytes;
}

/// A copy that takes memory waits while an earlier op could still need that.
void Search::placeCopies(Partial &partial) const {
  bool isNext = true;
  for (unsigned node = 0; node < nodes.size(); ++node) {
    if (partial.placed[node])
      continue;
    if (!computing[node] && isReady(partial, node)) {
      PerMemory<int64_t> live = getLiveWith(partial, node);
      if (isNext || live == partial.live ||
          llvm::all_of(localMemories, [&](Memory memory) {
            return 2 * live[memory] <= room[memory];
          })) {
        place(partial, node);
        continue;
      }
    }
    isNext = false;
  }
}

/// Idle time so far, plus a share of the latencies that are still to be hidden.
void Search::score(Partial &partial) const {
  int longest = 0, total = 0;
  for (unsigned node = 0; node < nodes.size(); ++node)
    if (!partial.placed[node]) {
      longest = std::max(longest, height[node]);
      total += height[node];
    }
  int idle = std::max(partial.free[Pipe::V], partial.free[Pipe::S]) -
             partial.unavoidable;
  partial.score = (int64_t(idle) * 2 + longest) * 1024 + total / 16;
}

SmallVector<unsigned> Search::run(const PerMemory<int64_t> &spare) {
  Partial best;
  for (unsigned node = 0; node < nodes.size(); ++node) {
    PerMemory<int64_t> live = getLiveWith(best, node);
    for (Memory memory : localMemories)
      room[memory] = std::max(room[memory], live[memory] + spare[memory]);
    place(best, node);
  }
  score(best);
  // On a tie the search wins, since it issues copies early.
  ++best.score;

  std::vector<Partial> beam(1), next;
  placeCopies(beam.front());
  while (!beam.empty()) {
    for (Partial &partial : beam) {
      if (partial.order.size() == nodes.size()) {
        score(partial);
        if (partial.score < best.score)
          best = partial;
        continue;
      }
      size_t choices = 0;
      for (unsigned node = 0; node < nodes.size() && choices < maxChoices;
           ++node) {
        if (!isReady(partial, node) || !fits(partial, node))
          continue;
        ++choices;
        Partial &longer = next.emplace_back(partial);
        place(longer, node);
        placeCopies(longer);
        score(longer);
      }
    }
    SmallVector<Partial *, 64> ranked(llvm::make_pointer_range(next));
    llvm::stable_sort(
        ranked, [](Partial *a, Partial *b) { return a->score < b->score; });
    beam.clear();
    for (Partial *partial : ranked)
      if (beam.size() < beamWidth &&
          llvm::none_of(beam, [&](const Partial &kept) {
            return kept.placed == partial->placed;
          }))
        beam.push_back(*partial);
    next.clear();
  }
  return llvm::to_vector_of<unsigned>(best.order);
}

SmallVector<unsigned> reordering::findOrder(ArrayRef<Node> nodes,
                                            const PerMemory<int64_t> &spare,
                                            bool inputsAreReady) {
  return Search(nodes, inputsAreReady).run(spare);
}
