//===- Reorder.cpp - List scheduling within a block -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Pipes run in order, so only two things are worth arranging. A copy is issued
// as soon as it may be, ahead of anything that stalls the dispatcher. Vector
// and scalar ops go where they need not wait, so that one barrier serves
// several.

#include "ascend/Analysis/Dependence.h"
#include "ascend/Analysis/Liveness.h"
#include "ascend/Transforms/Loops.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::ascend;

/// Ops move within runs of this many ops with effects, which keeps time linear.
static constexpr size_t windowSize = 96;

namespace {
struct Node {
  Operation *op;
  Summary effects;
  ArrayRef<TimedStep> steps;
  SmallVector<unsigned, 4> predecessors, successors;
  unsigned waitingFor = 0;
  /// The longest chain of work from its start to the window's end.
  int64_t height = 0;
  int64_t done = 0;
  /// Where it ends.
  Pipe pipe = Pipe::S;
};

/// A rough clock of the core, enough to tell a stall from none.
struct Timeline {
  /// When each pipe can start an op, and when its last result is there.
  PerPipe<int64_t> free{}, drained{};
  /// The time up to which a barrier has ordered each pipe.
  PerPipe<int64_t> known{};

  /// Runs `node`, and returns how long its pipe stood idle for it.
  int64_t run(Node &node, ArrayRef<Node> nodes, bool inputsAreReady);
};

/// The bytes of buffers that are live, as their accesses are scheduled.
class Pressure {
public:
  explicit Pressure(ArrayRef<Node> nodes) {
    for (const Node &node : nodes)
      for (const ByteAccess *access : node.effects.accesses)
        ++uses[access->storage].total;
  }
  PerMemory<int64_t> getPeakWith(const Node &node) const;
  void run(const Node &node);
  PerMemory<int64_t> peak{};

private:
  struct Uses {
    size_t total = 0, seen = 0;
  };
  /// One that is also used elsewhere may be live throughout, whatever the
  /// order.
  bool isLocal(const Storage *storage) const {
    return storage->buffer && storage->stride < Interval::infinity &&
           uses.lookup(storage).total == storage->accesses.size();
  }
  DenseMap<const Storage *, Uses> uses;
  PerMemory<int64_t> live{};
};
} // namespace

int64_t Timeline::run(Node &node, ArrayRef<Node> nodes, bool inputsAreReady) {
  Pipe pipe = node.steps.empty() ? Pipe::S : node.steps.front().pipe;
  int64_t ready = free[Pipe::S];
  for (unsigned index : node.predecessors) {
    const Node &earlier = nodes[index];
    if (earlier.pipe == Pipe::MTE2 && inputsAreReady)
      continue;
    // A barrier waits for all that its pipe has started.
    if (earlier.pipe == pipe && earlier.done > known[pipe])
      ready = std::max(ready, known[pipe] = drained[pipe]);
    ready = std::max(ready, earlier.done);
  }
  int64_t idle = std::max<int64_t>(ready - free[pipe], 0);
  free[pipe] += idle;
  node.done = free[pipe];
  for (const TimedStep &step : node.steps) {
    if (step.kind != Step::Kind::Work) {
      Pipe waiter = step.kind == Step::Kind::Flag ? step.to : step.pipe;
      free[waiter] =
          std::max(free[waiter], known[step.pipe] = drained[step.pipe]);
      continue;
    }
    free[step.pipe] = std::max(free[step.pipe], free[Pipe::S]) + step.cycles;
    node.done = drained[step.pipe] = free[step.pipe] + step.latency;
    node.pipe = step.pipe;
  }
  return idle;
}

PerMemory<int64_t> Pressure::getPeakWith(const Node &node) const {
  PerMemory<int64_t> bytes = live;
  SmallPtrSet<const Storage *, 4> opened;
  for (const ByteAccess *access : node.effects.accesses)
    if (const Storage *storage = access->storage; isLocal(storage) &&
                                                  !uses.lookup(storage).seen &&
                                                  opened.insert(storage).second)
      bytes[*storage->memory] += storage->getBytes();
  return bytes;
}

void Pressure::run(const Node &node) {
  live = getPeakWith(node);
  for (Memory memory : localMemories)
    peak[memory] = std::max(peak[memory], live[memory]);
  for (const ByteAccess *access : node.effects.accesses)
    if (Uses &own = uses[access->storage];
        ++own.seen == own.total && isLocal(access->storage))
      live[*access->storage->memory] -= access->storage->getBytes();
}

static void connect(KernelAccesses &kernel, MutableArrayRef<Node> nodes) {
  Block *block = nodes.front().op->getBlock();
  DenseMap<Operation *, unsigned> indices;
  SmallVector<unsigned> effectful;
  for (auto [index, node] : llvm::enumerate(nodes)) {
    SetVector<unsigned> predecessors;
    node.op->walk([&](Operation *user) {
      for (Value operand : user->getOperands())
        if (auto found = indices.find(operand.getDefiningOp());
            found != indices.end())
          predecessors.insert(found->second);
    });
    if (!node.effects.isEmpty()) {
      for (unsigned earlier : effectful)
        if (dependsOn(kernel, node.effects, nodes[earlier].effects, {block}))
          predecessors.insert(earlier);
      effectful.push_back(index);
    }
    indices[node.op] = index;
    node.predecessors.assign(predecessors.begin(), predecessors.end());
    node.waitingFor = predecessors.size();
    for (unsigned earlier : predecessors)
      nodes[earlier].successors.push_back(index);
  }
  for (Node &node : llvm::reverse(nodes)) {
    for (unsigned later : node.successors)
      node.height = std::max(node.height, nodes[later].height);
    for (const TimedStep &step : node.steps)
      node.height += step.cycles + step.latency;
  }
}

/// The least goes first: by kind of op, start, height and written order.
using Rank = std::tuple<int, int64_t, int64_t, unsigned>;

static bool fitsIn(const PerMemory<int64_t> &bytes,
                   const PerMemory<int64_t> &room) {
  return llvm::all_of(localMemories, [&](Memory memory) {
    return bytes[memory] <= room[memory];
  });
}

/// `spare` is how much more memory than now the new order may take.
static void scheduleWindow(RewriterBase &rewriter, KernelAccesses &kernel,
                           MutableArrayRef<Node> nodes,
                           const PerMemory<int64_t> &spare) {
  connect(kernel, nodes);
  Pressure pressure(nodes), written = pressure;
  for (const Node &node : nodes)
    written.run(node);
  PerMemory<int64_t> room = written.peak;
  for (Memory memory : localMemories)
    room[memory] += spare[memory];

  // In a loop, slots let the loads of an iteration end before it starts.
  bool inputsAreReady = isa<scf::ForOp>(nodes.front().op->getParentOp());
  Timeline timeline;
  SmallVector<unsigned> ready, order;
  for (auto [index, node] : llvm::enumerate(nodes))
    if (!node.waitingFor)
      ready.push_back(index);
  auto rank = [&](unsigned index) {
    Node &node = nodes[index];
    Pipe pipe = node.steps.empty() ? Pipe::S : node.steps.front().pipe;
    if (node.effects.accesses.empty() && !node.op->getNumRegions())
      return Rank(0, 0, 0, index);
    if (!fitsIn(pressure.getPeakWith(node), room))
      return Rank(3, 0, 0, index);
    if (llvm::none_of(node.effects.accesses, [](const ByteAccess *access) {
          return access->pipe == Pipe::V || access->pipe == Pipe::S;
        }))
      return Rank(1, 0, 0, index);
    int64_t start = timeline.free[pipe] +
                    Timeline(timeline).run(node, nodes, inputsAreReady);
    // A scalar access that need not wait is as good as a vector op that need
    // not.
    return Rank(2, std::max(start, timeline.free[Pipe::V]), -node.height,
                index);
  };
  while (!ready.empty()) {
    unsigned *best = llvm::find_if(
        ready, [&](unsigned index) { return nodes[index].effects.isEmpty(); });
    if (best == ready.end()) {
      auto ranks = llvm::map_to_vector(ready, rank);
      best = ready.begin() + (llvm::min_element(ranks) - ranks.begin());
    }
    order.push_back(*best);
    ready.erase(best);
    Node &node = nodes[order.back()];
    timeline.run(node, nodes, inputsAreReady);
    pressure.run(node);
    for (unsigned later : node.successors)
      if (!--nodes[later].waitingFor)
        ready.push_back(later);
  }

  if (!fitsIn(pressure.peak, room) || llvm::is_sorted(order))
    return;
  Operation *end = nodes.back().op->getNextNode();
  for (unsigned index : order)
    rewriter.moveOpBefore(nodes[index].op, end);
}

void ascend::reorder(RewriterBase &rewriter, KernelAccesses &kernel,
                     ArrayRef<Block *> blocks) {
  Liveness liveness(kernel);
  PerMemory<SmallVector<Storage *>> sized = getSizedBuffers(kernel);
  PerMemory<std::vector<int64_t>> profiles;
  for (Memory memory : localMemories)
    if (!sized[memory].empty())
      profiles[memory] = liveness.getProfile(sized[memory], {}, {});

  std::vector<Node> window;
  auto flush = [&] {
    PerMemory<int64_t> spare{};
    int64_t begin = liveness.getSpan(window.front().op).min,
            end = liveness.getSpan(window.back().op).max + 1;
    for (Memory memory : localMemories)
      if (const int64_t *profile = profiles[memory].data())
        spare[memory] = std::max<int64_t>(
            getCapacity(kernel, memory) -
                *std::max_element(profile + begin, profile + end),
            0);
    scheduleWindow(rewriter, kernel, window, spare);
    window.clear();
  };
  for (Block *block : blocks) {
    size_t effectful = 0;
    for (Operation &op :
         llvm::make_early_inc_range(block->without_terminator())) {
      const OpEffects *effects = kernel.getEffects(&op);
      window.push_back(
          {&op, Summary(kernel, &op),
           effects ? ArrayRef(effects->steps) : ArrayRef<TimedStep>()});
      if ((effectful += !window.back().effects.isEmpty()) == windowSize ||
          window.size() == 8 * windowSize) {
        flush();
        effectful = 0;
      }
    }
    if (!window.empty())
      flush();
  }
}
