//===- Accesses.cpp - The bytes that each op of a kernel touches ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Accesses.h"

#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Interfaces/MachineOpInterface.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using namespace mlir::ascend;

/// Stands in for the cycles of an op whose size has no bound.
static constexpr int64_t unboundedCycles = 128;

KernelAccesses::KernelAccesses(func::FuncOp kernel, const Chip &chip)
    : kernel(kernel), chip(chip), origins(kernel, indices),
      mayAlias(kernel->hasAttr(mayAliasAttrName)) {
  kernel.getBody().walk<WalkOrder::PreOrder>(
      [&](Operation *op) { describe(op); });

  State read = State::None;
  for (const OpEffects &op : allEffects)
    read |= op.readsState;
  for (OpEffects &op : allEffects) {
    op.writesState &= read | State::Objects;
    for (const ByteAccess &access : op.accesses) {
      access.storage->accesses.push_back(&access);
      access.storage->isWritten |= access.writes;
    }
  }
}

Storage &KernelAccesses::getStorage(Value root) {
  Storage *&entry = storage[root];
  if (entry)
    return *entry;
  entry = &allStorage.emplace_back(Storage::Kind::Foreign, root,
                                   origins.getMemory(root));
  entry->depth = indices.getDepth(root.getParentBlock());
  if (auto buffer = root.getDefiningOp<BufferOp>()) {
    entry->address = buffer.getAddress();
    entry->kind = Storage::Kind::Buffer;
    entry->buffer = buffer;
    entry->slots = buffer.getSlots();
    entry->isRing = buffer.isRing();
    if (buffer.getBytes())
      entry->stride = getSlotStride(buffer, chip);
  } else if (isa<BlockArgument>(root) &&
             root.getParentBlock()->getParentOp() == kernel &&
             entry->memory == Memory::GM) {
    entry->kind = Storage::Kind::Argument;
  }
  return *entry;
}

const ByteAccess &KernelAccesses::getStackAccess(Operation *op) {
  return stackAccesses.emplace_back(ByteAccess{.op = op,
                                               .storage = &stack,
                                               .pipe = Pipe::V,
                                               .writes = true,
                                               .scratch = true,
                                               .bytes = Polynomial::unknown()});
}

SmallVector<Value> KernelAccesses::getRoots(Value tensor) {
  return llvm::map_to_vector(origins.getOrigins(tensor),
                             [](const Origin &origin) { return origin.root; });
}

/// What upstream's effects say of an op that has no model.
static Behavior describeByEffects(Operation *op, const BehaviorQuery &query) {
  Behavior behavior;
  if (isa<RegionBranchOpInterface, BufferOp>(op) ||
      op->hasTrait<OpTrait::IsTerminator>())
    return behavior;
  auto effects = getEffectsRecursively(op);
  behavior.opaque = !effects;
  if (!effects)
    return behavior;
  for (const MemoryEffects::EffectInstance &effect : *effects) {
    bool reads = isa<MemoryEffects::Read>(effect.getEffect());
    auto *operand = effect.getEffectValue<OpOperand *>();
    if (operand && operand->getOwner() == op && query.getMemory(operand->get()))
      behavior.accesses.push_back({operand, Pipe::S, reads, !reads});
    else
      (reads ? behavior.readsState : behavior.writesState) |= State::Objects;
  }
  return behavior;
}

Behavior KernelAccesses::getBehavior(Operation *op) {
  auto getMemory = [&](Value tensor) { return origins.getMemory(tensor); };
  BehaviorQuery query{chip, getMemory, &memo};
  if (auto modelled = dyn_cast<MachineOpInterface>(op))
    return modelled.getBehavior(query);
  return describeByEffects(op, query);
}

void KernelAccesses::countQueueBytes(Operation *op) {
  if (!isa<ascendc::PipeInitBufferOp, ascendc::PipeInitQueueOp>(op))
    return;
  std::optional<Memory> memory = getMemoryOfOwner(op->getOperand(1).getType());
  if (!memory)
    return;
  auto least = [&](Value value) {
    return std::clamp<int64_t>(indices.getRange(value).min, 0, INT32_MAX);
  };
  int64_t count =
      isa<ascendc::PipeInitQueueOp>(op) ? least(op->getOperand(2)) : 1;
  queueBytes[*memory] +=
      std::min(count, chip.maxTPipeBuffers) *
      llvm::alignTo(least(op->getOperands().back()), blockBytes);
}

void KernelAccesses::describe(Operation *op) {
  if (auto buffer = dyn_cast<BufferOp>(op)) {
    buffers.push_back(&getStorage(buffer));
    usesTPipe |= !buffer.getBytes();
    return;
  }
  countQueueBytes(op);
  Behavior behavior = getBehavior(op);
  usesTPipe |= behavior.needsTPipe || behavior.opaque;
  anyFence |= behavior.opaque;
  stackBytes = std::max(stackBytes, behavior.stackBytes);

  for (OpOperand &use : op->getOpOperands()) {
    if (!isTensorOrPointer(use.get().getType()) || origins.isFollowed(use))
      continue;
    bool accessed = llvm::any_of(behavior.accesses, [&](const Access &access) {
      return access.operand == &use;
    });
    if (behavior.opaque || !accessed)
      for (Value root : getRoots(use.get()))
        getStorage(root).escapes = true;
  }

  if (!behavior.opaque && behavior.accesses.empty() &&
      (behavior.readsState | behavior.writesState) == State::None &&
      llvm::all_of(behavior.steps,
                   [](const Step &step) { return step.pipe == Pipe::S; }) &&
      (op->getNumRegions() || isMemoryEffectFree(op) ||
       hasSingleEffect<MemoryEffects::Allocate>(op)))
    return;

  OpEffects &result = *(effects[op] = &allEffects.emplace_back());
  result.isFence = behavior.opaque;
  result.usesStack = behavior.stackBytes > 0;
  result.readsState = behavior.opaque ? State::All : behavior.readsState;
  result.writesState = behavior.opaque ? State::All : behavior.writesState;

  auto symbols =
      llvm::map_to_vector<4>(behavior.symbols, [&](const Symbol &symbol) {
        return symbol.field ? indices.makeAtom(indices.getDepth(op->getBlock()),
                                               {0, Interval::infinity})
                            : indices.get(symbol.value);
      });
  auto getRange = [&](AffineExpr expr) {
    return expr ? indices.getRange(indices.get(expr, symbols))
                : Interval::point(0);
  };
  result.isSelfOrdering = getRange(behavior.selfOrdering).min > 0;
  // A library call that skips a flag has returned early.
  size_t certainSteps = behavior.steps.size();
  for (const Step &step : behavior.steps) {
    Interval work = getRange(step.work);
    int64_t cycles =
        work.max < INT32_MAX ? work.max / step.workPerCycle : unboundedCycles;
    // A flag or barrier that may be skipped orders nothing, but keeps its `to`.
    bool certain = !step.work || work.min > 0;
    if (!certain && step.kind == Step::Kind::Flag)
      certainSteps = std::min(certainSteps, result.steps.size());
    result.steps.push_back({certain ? step.kind : Step::Kind::Work, step.pipe,
                            step.kind == Step::Kind::Flag ? step.to : step.pipe,
                            std::max(cycles, step.minCycles), step.latency});
  }
  result.accesses.reserve(behavior.accesses.size());
  for (const Access &access : behavior.accesses)
    resolve(op, access, symbols, result);
  for (ByteAccess &access : result.accesses)
    access.exact &= access.step <= certainSteps;

  // An effect that no model explains keeps its place among all the others.
  if (result.accesses.empty() &&
      (result.readsState | result.writesState) == State::None)
    result.readsState = result.writesState = State::Objects;
}

void KernelAccesses::resolve(Operation *op, const Access &access,
                             ArrayRef<Polynomial> symbols, OpEffects &result) {
  SmallVector<Origin, 1> all = origins.getOrigins(access.operand->get());
  for (const Origin &origin : all) {
    Storage &target = getStorage(origin.root);
    ByteAccess bytes{op,
                     access.operand,
                     &target,
                     access.pipe,
                     access.reads,
                     access.writes,
                     access.scratch,
                     /*exact=*/false,
                     access.step,
                     origin.offset,
                     Polynomial::unknown(),
                     origin.slot};
    Interval reach = {0, Interval::infinity};
    if (const std::optional<Footprint> &footprint = access.footprint) {
      bytes.exact =
          footprint->exact && all.size() == 1 &&
          (!access.condition ||
           indices.getRange(indices.get(access.condition, symbols)).min > 0);
      if (footprint->offset)
        bytes.offset = bytes.offset + indices.get(footprint->offset, symbols);
      bytes.bytes = indices.get(footprint->bytes, symbols);
      for (const Repetition &repetition : footprint->repetitions) {
        Polynomial count = indices.get(repetition.count, symbols);
        Polynomial stride = indices.get(repetition.stride, symbols);
        if (bytes.repetitions.empty() && stride == bytes.bytes &&
            indices.isNonNegative(count))
          bytes.bytes = bytes.bytes * count;
        else if (count != 1)
          bytes.repetitions.emplace_back(count, stride);
      }
      reach.max = indices.getRange(bytes.bytes - 1).max;
      for (auto &[count, stride] : bytes.repetitions)
        reach =
            reach + indices.getRange(stride) *
                        Interval{0, std::max<int64_t>(
                                        indices.getRange(count - 1).max, 0)};
    }
    bytes.hull = indices.getRange(bytes.offset) + reach;
    // Staying inside a buffer is the kernel's duty, and the checker's to prove.
    if (target.buffer)
      bytes.hull = {std::max<int64_t>(bytes.hull.min, 0),
                    std::min(bytes.hull.max, target.stride - 1)};
    result.accesses.push_back(std::move(bytes));
  }
}

SmallVector<const ByteAccess *> KernelAccesses::collect(Operation *op) const {
  SmallVector<const ByteAccess *> all;
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    if (const OpEffects *found = getEffects(nested))
      llvm::append_range(all, llvm::make_pointer_range(found->accesses));
  });
  return all;
}
