//===- PlanKernel.cpp - Turns control flow into blocks to solve -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Sync/Plan.h"
#include "ascend/Analysis/Dependence.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sync;

namespace {
class Planner {
public:
  Planner(KernelAccesses &kernel, bool scalarWaits);
  std::deque<BlockPlan> run();

private:
  IdBudget getBudget() const;
  Item planBlock(BlockPlan plan, IdBudget budget, bool runsOnce);
  Item describeOp(Operation *op, const OpEffects &effects);
  Item describeRegions(Operation *op, const IdBudget &budget,
                       unsigned nestLevels);
  void fenceOff(BlockPlan &plan);
  Operation *findContinuingLoop(const BlockPlan &plan);

  KernelAccesses &kernel;
  Guards guards;
  bool scalarWaits;
  std::deque<BlockPlan> plans;
  /// For loops that rotate buffers, or hold loops that do: the most slots.
  DenseMap<Operation *, int64_t> rotating;
};
} // namespace

Planner::Planner(KernelAccesses &kernel, bool scalarWaits)
    : kernel(kernel), guards(kernel.getIndices()), scalarWaits(scalarWaits) {
  for (Storage *storage : kernel.getBuffers()) {
    if (storage->slots == 1 || storage->isRing)
      continue;
    Operation *loop = getRotationLoop(storage->buffer);
    for (int64_t slots = storage->slots; isa_and_present<scf::ForOp>(loop);
         slots = 1) {
      rotating[loop] = std::max(rotating[loop], slots);
      loop = loop->getParentOp();
    }
  }
}

IdBudget Planner::getBudget() const {
  const Chip &chip = kernel.getChip();
  PerPair<int64_t> counts;
  // Queues and libraries that we cannot see into take their ids from the TPipe.
  for (auto &row : counts)
    row.fill(kernel.hasFences() ? (chip.usableEventIds + 2) / 3
                                : chip.usableEventIds);
  if (kernel.needsTPipe()) {
    int64_t &cube = counts[{Pipe::M, Pipe::MTE1}];
    cube = std::min(cube, chip.usableEventIds - chip.tpipeCubeEventIds);
  }
  IdBudget budget;
  for (Pipe from : allPipes)
    for (Pipe to : allPipes)
      budget[from][to] = (1 << counts[from][to]) - 1;
  // Library calls fetch a free id for each flag of their own.
  kernel.getKernel().walk([&](Operation *op) {
    if (const OpEffects *effects = kernel.getEffects(op))
      for (const TimedStep &step : effects->steps)
        if (step.to != step.pipe)
          budget[{step.pipe, step.to}] &= (1 << (chip.usableEventIds - 1)) - 1;
  });
  return budget;
}

std::deque<BlockPlan> Planner::run() {
  planBlock({&kernel.getKernel().getBody().front()}, getBudget(),
            /*runsOnce=*/true);
  return std::move(plans);
}

/// A library call is a little block whose flags are given.
Item Planner::describeOp(Operation *op, const OpEffects &effects) {
  Item item{op};
  item.isFence = effects.isFence;
  if (effects.isFence)
    return item;
  for (const TimedStep &step : effects.steps)
    if (step.kind == Step::Kind::Work && step.pipe == Pipe::V) {
      item.cycles += step.cycles;
      item.latency = step.latency;
    }
  if (effects.steps.size() < 2) {
    for (const ByteAccess &access : effects.accesses)
      item.touches.push_back({&access});
    if (effects.usesStack)
      item.touches.push_back({&kernel.getStackAccess(op)});
    return item;
  }
  BlockPlan inner{nullptr};
  inner.items.resize(effects.steps.size(), Item{op});
  for (const ByteAccess &access : effects.accesses)
    inner.items[access.step].touches.push_back({&access});
  for (auto [index, step] : llvm::enumerate(effects.steps)) {
    int place = index;
    if (step.kind == Step::Kind::Flag)
      inner.flags.push_back({{step.pipe, step.to}, place - 1, place});
    else if (step.kind == Step::Kind::Barrier)
      inner.barriers.push_back({step.pipe, place});
  }
  Item summary = summarize(inner, /*runsOnce=*/true);
  item.touches = std::move(summary.touches);
  item.orders = summary.orders;
  return item;
}

Item Planner::describeRegions(Operation *op, const IdBudget &budget,
                              unsigned nestLevels) {
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return planBlock({loop.getBody(), loop, nestLevels,
                      std::max<int64_t>(rotating.lookup(op), 1)},
                     budget, guards.decide(loop) == true);
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return planBlock({loop.getBeforeBody(), loop}, budget, /*runsOnce=*/true);

  // Exactly one region of anything else runs, or none if one is empty.
  Item item;
  item.orders.fill(~PipeSet(0));
  for (Region &region : op->getRegions()) {
    Item branch = region.empty()
                      ? Item()
                      : planBlock({&region.front()}, budget, /*runsOnce=*/true);
    llvm::append_range(item.touches, branch.touches);
    for (Pipe from : allPipes) {
      item.orders[from] &= branch.orders[from];
      for (Pipe to : allPipes)
        item.usedIds[from][to] |= branch.usedIds[from][to];
    }
  }
  return item;
}

/// Ids that stay in flight are lost to the rest of the nest, so only a loop
/// with no rival keeps its flags from one run to the next.
Operation *Planner::findContinuingLoop(const BlockPlan &plan) {
  auto outer = dyn_cast_if_present<scf::ForOp>(plan.loop);
  if (!outer || kernel.hasFences() ||
      (!plan.nestLevels && kernel.getIndices().getTripCount(outer).max < 2))
    return nullptr;
  auto loops = llvm::make_filter_range(
      *plan.block, [&](Operation &op) { return rotating.contains(&op); });
  return llvm::hasSingleElement(loops) ? &*loops.begin() : nullptr;
}

void Planner::fenceOff(BlockPlan &plan) {
  bool isEntry = plan.block->getParentOp() == kernel.getKernel();
  int size = plan.items.size();
  for (int gap = isEntry; gap <= size - isEntry; ++gap)
    if ((gap > 0 && plan.items[gap - 1].isFence) ||
        (gap < size && plan.items[gap].isFence))
      plan.barriers.push_back({std::nullopt, gap});
}

Item Planner::planBlock(BlockPlan plan, IdBudget budget, bool runsOnce) {
  Operation *continuing = findContinuingLoop(plan);
  Item continued;
  if (continuing) {
    continued = describeRegions(continuing, budget, plan.nestLevels + 1);
    for (Pipe from : allPipes)
      for (Pipe to : allPipes)
        budget[from][to] &= ~continued.heldIds[from][to];
  }

  for (Operation &op : *plan.block) {
    size_t plansBefore = plans.size();
    Item item;
    if (&op == continuing)
      item = std::exchange(continued, {});
    else if (const OpEffects *effects = kernel.getEffects(&op))
      item = describeOp(&op, *effects);
    else if (op.getNumRegions())
      item = describeRegions(&op, budget, 0);
    item.op = &op;
    if (!item.touches.empty() || item.isFence || plans.size() > plansBefore ||
        &op == continuing)
      plan.items.push_back(std::move(item));
  }
  if (auto loop = dyn_cast_if_present<scf::WhileOp>(plan.loop)) {
    size_t plansBefore = plans.size();
    Item body = planBlock({loop.getAfterBody()}, budget, /*runsOnce=*/false);
    if (!plan.items.empty() || plans.size() > plansBefore)
      plan.items.push_back(std::move(body));
  }
  if (plan.items.empty() && plan.slots == 1)
    return {};

  fenceOff(plan);
  plan.scalarWaits = scalarWaits && isa_and_present<scf::ForOp>(plan.loop);
  solveBlock(kernel, guards, plan, budget);
  Item summary = summarize(plan, runsOnce);
  for (Item &item : plan.items)
    item.touches = {};
  plans.push_back(std::move(plan));
  return summary;
}

std::deque<BlockPlan> sync::planKernel(KernelAccesses &kernel,
                                       bool scalarWaits) {
  return Planner(kernel, scalarWaits).run();
}
