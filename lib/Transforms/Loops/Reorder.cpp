//===- Reorder.cpp - List scheduling within a block -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Loops/Reorder.h"

#include "ascend/Analysis/Liveness.h"
#include "ascend/Transforms/Loops.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::reordering;

namespace {
/// A run of consecutive ops.
class Window {
public:
  explicit Window(KernelAccesses &kernel) : kernel(kernel) {}

  void add(Operation *op);
  bool isFull() const { return nodes.size() == windowSize; }
  bool isEmpty() const { return ops.empty(); }
  Operation *front() const { return ops.front().op; }
  Operation *back() const { return ops.back().op; }
  void schedule(RewriterBase &rewriter, const PerMemory<int64_t> &spare);

private:
  struct Entry {
    Operation *op;
    SmallVector<unsigned, 2> operands;
    /// The nodes whose results it needs, itself included.
    NodeSet needs;
    bool isNode = false, isPlaced = false;
  };
  void place(RewriterBase &rewriter, unsigned entry, Operation *end);

  KernelAccesses &kernel;
  std::vector<Entry> ops;
  std::vector<Node> nodes;
  DenseMap<Operation *, unsigned> positions;
};
} // namespace

void Window::add(Operation *op) {
  Entry entry{op};
  op->walk([&](Operation *user) {
    for (Value operand : user->getOperands())
      if (auto found = positions.find(operand.getDefiningOp());
          found != positions.end()) {
        entry.operands.push_back(found->second);
        entry.needs |= ops[found->second].needs;
      }
  });
  if (Summary summary(kernel, op); !summary.isEmpty()) {
    Node node{op, std::move(summary), {}, entry.needs};
    if (const OpEffects *effects = kernel.getEffects(op))
      node.steps = effects->steps;
    for (auto [index, earlier] : llvm::enumerate(nodes))
      if (dependsOn(kernel, node.effects, earlier.effects, {op->getBlock()})) {
        node.predecessors.set(index);
        node.conflicts.push_back(index);
      }
    entry.isNode = true;
    entry.needs.reset().set(nodes.size());
    nodes.push_back(std::move(node));
  }
  positions[op] = ops.size();
  ops.push_back(std::move(entry));
}

/// Moves an op to the end, after those of its operands that are not there yet.
void Window::place(RewriterBase &rewriter, unsigned entry, Operation *end) {
  SmallVector<unsigned> needed;
  auto need = [&](unsigned index) {
    if (!std::exchange(ops[index].isPlaced, true))
      needed.push_back(index);
  };
  need(entry);
  for (size_t next = 0; next < needed.size(); ++next)
    llvm::for_each(ops[needed[next]].operands, need);
  llvm::sort(needed);
  for (unsigned index : needed)
    rewriter.moveOpBefore(ops[index].op, end);
}

/// Scalar arithmetic goes just before its first use. Only before a stall does
/// all that can go, to run while the vector pipe still has work.
void Window::schedule(RewriterBase &rewriter, const PerMemory<int64_t> &spare) {
  if (nodes.size() < 2)
    return;
  Operation *end = back()->getNextNode();
  NodeSet placed;
  bool vectorIsBusy = false;
  for (unsigned node :
       findOrder(nodes, spare, isa<scf::ForOp>(end->getParentOp()))) {
    if (vectorIsBusy && nodes[node].stalls())
      for (auto [index, entry] : llvm::enumerate(ops))
        if (!entry.isNode && (entry.needs & ~placed).none())
          place(rewriter, index, end);
    place(rewriter, positions[nodes[node].op], end);
    placed.set(node);
    if (nodes[node].computes())
      vectorIsBusy = !nodes[node].stalls();
  }
  for (unsigned index = 0; index < ops.size(); ++index)
    place(rewriter, index, end);
}

void ascend::reorder(RewriterBase &rewriter, KernelAccesses &kernel,
                     ArrayRef<Block *> blocks) {
  // Slots are a wish, which is granted from the memory that is left.
  for (Storage *storage : kernel.getBuffers())
    storage->slots = storage->isRing ? storage->slots : 1;
  Liveness liveness(kernel);
  PerMemory<SmallVector<Storage *>> sized = getSizedBuffers(kernel);
  PerMemory<std::vector<int64_t>> profiles;
  for (Memory memory : localMemories)
    if (!sized[memory].empty())
      profiles[memory] = liveness.getProfile(sized[memory], {}, {});

  auto schedule = [&](Window &window) {
    PerMemory<int64_t> spare{};
    int64_t begin = liveness.getSpan(window.front()).min,
            end = liveness.getSpan(window.back()).max + 1;
    for (Memory memory : localMemories)
      if (const int64_t *profile = profiles[memory].data())
        spare[memory] = std::max<int64_t>(
            getCapacity(kernel, memory) -
                *std::max_element(profile + begin, profile + end),
            0);
    window.schedule(rewriter, spare);
  };
  for (Block *block : blocks) {
    std::optional<Window> window(std::in_place, kernel);
    for (Operation *op : llvm::to_vector(
             llvm::make_pointer_range(block->without_terminator()))) {
      window->add(op);
      if (window->isFull()) {
        schedule(*window);
        window.emplace(kernel);
      }
    }
    if (!window->isEmpty())
      schedule(*window);
  }
}
