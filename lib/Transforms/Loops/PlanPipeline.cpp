//===- PlanPipeline.cpp - Decides which ops may run iterations ahead ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A *unit* is an op with effects. Branches are looked through, so that a
// guarded load moves with a copy of its guard. An op without effects belongs to
// no stage: each stage computes it anew.

#include "ascend/Analysis/Dependence.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Loops.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::ascend;

/// Every two units are compared.
static constexpr size_t maxUnits = 1024;

namespace {
struct Unit {
  Operation *op;
  Summary effects;
  int64_t wanted = 0;
};

/// What keeps a group of units from running further ahead.
struct Limit {
  int64_t lead = BufferOp::maxSlots;
  Operation *cause = nullptr;
  std::string reason;
};

class Stager {
public:
  Stager(KernelAccesses &kernel, scf::ForOp loop,
         const PipelineRequest &request)
      : kernel(kernel), loop(loop), request(request) {}

  DiagnosedSilenceableFailure run(PipelinePlan &plan);

private:
  void collect(Block &block);
  bool isInside(Value value) { return !loop.isDefinedOutsideOfLoop(value); }
  bool isLocalMutator(Operation *op, const Summary &effects);
  /// Those that have changed `object` by the time that `user` runs.
  ArrayRef<Operation *> getMutators(Value object, Operation *user) const;
  void findUnits();
  void tieByValues();
  void tieByBuffers();
  void respectDependences();
  void lower(unsigned unit, int64_t lead, Operation *cause,
             const Twine &reason);
  int64_t getLead(unsigned unit) { return limits[ties[unit]].lead; }
  void addToSlice(Operation *op, DenseSet<Operation *> &slice);
  void fill(PipelinePlan &plan);

  KernelAccesses &kernel;
  scf::ForOp loop;
  const PipelineRequest &request;

  /// The body's ops in order, with those inside its branches.
  SmallVector<Operation *> ops;
  /// Unit 0 is the loop's carried values, which the last stage has.
  std::vector<Unit> units;
  DenseMap<Operation *, unsigned> unitOf;
  /// The ops that set up an object that the body makes, such as a global
  /// tensor.
  DenseMap<Value, SmallVector<Operation *, 1>> mutators;
  /// Units that must share a stage.
  llvm::IntEqClasses ties;
  SmallVector<Limit> limits;
};
} // namespace

void Stager::collect(Block &block) {
  for (Operation &op : block.without_terminator()) {
    ops.push_back(&op);
    if (isLookedThrough(&op))
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          collect(nested);
  }
}

bool Stager::isLocalMutator(Operation *op, const Summary &effects) {
  return effects.accesses.empty() && !effects.hasFence &&
         effects.writes == State::Objects && !op->getNumResults() &&
         op->getNumOperands() && !op->getNumRegions() &&
         op->getOperand(0).getParentBlock() == op->getBlock() &&
         isa<OpResult>(op->getOperand(0)) &&
         !op->getOperand(0).getType().isIntOrIndexOrFloat();
}

ArrayRef<Operation *> Stager::getMutators(Value object, Operation *user) const {
  auto found = mutators.find(object);
  if (found == mutators.end())
    return {};
  user = object.getParentBlock()->findAncestorOpInBlock(*user);
  return ArrayRef(found->second).take_while([&](Operation *mutator) {
    return mutator->isBeforeInBlock(user);
  });
}

void Stager::findUnits() {
  std::vector<Unit> candidates;
  State written = State::None;
  for (Operation *op : ops) {
    if (isLookedThrough(op))
      continue;
    Summary effects(kernel, op);
    if (isLocalMutator(op, effects)) {
      mutators[op->getOperand(0)].push_back(op);
      continue;
    }
    written |= effects.writes;
    candidates.push_back({op, std::move(effects)});
  }
  Operation *yield = loop.getBody()->getTerminator();
  units.push_back({yield, Summary(kernel, yield)});
  for (Unit &unit : candidates) {
    if (unit.effects.accesses.empty() && !any(unit.effects.writes) &&
        !any(unit.effects.reads & written))
      continue;
    unit.wanted = unit.effects.accesses.empty() ? request.leads[Pipe::S]
                                                : BufferOp::maxSlots;
    for (const ByteAccess *access : unit.effects.accesses)
      unit.wanted = std::min(
          unit.wanted, request.leads[kernel.getEffects(access->op)->getPipe()]);
    unitOf[unit.op] = units.size();
    units.push_back(std::move(unit));
  }
  ties.grow(units.size());
}

/// No value is kept from one stage for another, so a unit stays with those
/// whose results it uses.
void Stager::tieByValues() {
  DenseMap<Operation *, unsigned> anchors;
  auto follow = [&](Operation *op, std::optional<unsigned> anchor) {
    auto tie = [&](Operation *source) {
      if (auto found = anchors.find(source); found != anchors.end())
        anchor = ties.join(anchor.value_or(found->second), found->second);
    };
    auto visit = [&](Operation *user) {
      for (Value operand : user->getOperands()) {
        if (isa<BlockArgument>(operand) &&
            operand.getParentBlock() == loop.getBody() &&
            operand != loop.getInductionVar())
          anchor = ties.join(anchor.value_or(0), 0);
        tie(operand.getDefiningOp());
        for (Operation *mutator : getMutators(operand, user))
          tie(mutator);
      }
    };
    isLookedThrough(op) ? visit(op) : op->walk(visit);
    tie(op->getParentOp());
    if (anchor)
      anchors[op] = *anchor;
  };
  for (Operation *op : ops)
    follow(op, unitOf.contains(op) ? std::optional(unitOf[op]) : std::nullopt);
  follow(units.front().op, 0);
}

/// Only a plain buffer can become a ring.
void Stager::tieByBuffers() {
  DenseMap<const Storage *, unsigned> users;
  for (auto [index, unit] : llvm::enumerate(units))
    for (const ByteAccess *access : unit.effects.accesses) {
      Storage &storage = *access->storage;
      if (isInside(storage.root) && storage.memory != Memory::GM &&
          (!storage.buffer || !storage.buffer.getBytes() || storage.isRing ||
           storage.escapes))
        ties.join(index, users.try_emplace(&storage, index).first->second);
    }
}

void Stager::lower(unsigned unit, int64_t lead, Operation *cause,
                   const Twine &reason) {
  if (Limit &limit = limits[ties[unit]]; lead < limit.lead)
    limit = {lead, cause, reason.str()};
}

/// Earlier stages come first in the new body. So an op may lead another by less
/// than the distance of its dependence on it.
void Stager::respectDependences() {
  struct Edge {
    unsigned from, to;
    int64_t distance;
  };
  SmallVector<Edge> edges;
  for (unsigned to = 1; to < units.size(); ++to)
    for (unsigned from = 1; from < units.size() && getLead(to); ++from) {
      if (ties[from] == ties[to])
        continue;
      const Summary &first = units[from].effects, &second = units[to].effects;
      if (from < to && dependsOn(kernel, second, first, {loop.getBody()}))
        edges.push_back({from, to, 0});
      else if (auto distance = getDistance(kernel, second, first,
                                           loop.getBody(), getLead(to) + 1))
        edges.push_back({from, to, *distance});
    }
  for (bool changed = true; changed;) {
    changed = false;
    for (auto [from, to, distance] : edges) {
      int64_t allowed = getLead(from) + std::max<int64_t>(distance - 1, 0);
      changed |= allowed < getLead(to);
      lower(to, allowed, units[from].op,
            distance ? "it may depend on this op, " + Twine(distance) +
                           " iteration(s) earlier"
                     : Twine("it may depend on this op"));
    }
  }
}

void Stager::addToSlice(Operation *root, DenseSet<Operation *> &slice) {
  SmallVector<Operation *> pending = {root};
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    if (op == loop || !slice.insert(op).second)
      continue;
    pending.push_back(op->getParentOp());
    auto visit = [&](Operation *user) {
      for (Value operand : user->getOperands())
        if (Operation *source = operand.getDefiningOp();
            source && isInside(operand) && !op->isAncestor(source)) {
          pending.push_back(source);
          llvm::append_range(pending, getMutators(operand, user));
        }
    };
    isLookedThrough(op) ? visit(op) : op->walk(visit);
  }
}

void Stager::fill(PipelinePlan &plan) {
  llvm::MapVector<Operation *, Interval> leadsOfBuffer;
  for (auto [index, unit] : llvm::drop_begin(llvm::enumerate(units))) {
    int64_t lead = getLead(index);
    for (const ByteAccess *access : unit.effects.accesses)
      if (BufferOp buffer = access->storage->buffer;
          buffer && isInside(buffer)) {
        Interval &leads =
            leadsOfBuffer.try_emplace(buffer, Interval::point(lead))
                .first->second;
        leads = leads.join(Interval::point(lead));
      }
    if (!lead)
      continue;
    plan.maxLead = std::max(plan.maxLead, lead);
    plan.slices.resize(plan.maxLead + 1);
    addToSlice(unit.op, plan.slices[lead]);
    plan.moved.push_back(unit.op);
  }
  for (auto [buffer, leads] : leadsOfBuffer)
    if (leads.min < leads.max)
      plan.rings[buffer] = leads.max - leads.min + 1;
}

DiagnosedSilenceableFailure Stager::run(PipelinePlan &plan) {
  collect(*loop.getBody());
  findUnits();
  if (units.size() > maxUnits)
    return emitSilenceableFailure(loop) << "pipeline takes loops of at most "
                                        << maxUnits << " ops with effects";
  tieByValues();
  tieByBuffers();
  ties.compress();
  limits.resize(ties.getNumClasses());
  lower(0, 0, loop, "it shares a value with those that this loop carries");
  for (auto [index, unit] : llvm::enumerate(units))
    lower(index, unit.wanted, unit.op, "it shares a value with this op");
  respectDependences();

  plan.loop = loop;
  fill(plan);
  for (auto [index, unit] : llvm::enumerate(units)) {
    const Limit &limit = limits[ties[index]];
    if (limit.lead >= unit.wanted)
      continue;
    if (request.isUpperLimit && plan.maxLead) {
      explain(unit.op, "this runs only " + Twine(limit.lead) +
                           " iteration(s) ahead: " + limit.reason + " at " +
                           describeLine(limit.cause->getLoc()));
      continue;
    }
    DiagnosedSilenceableFailure refusal = emitSilenceableFailure(unit.op)
                                          << "cannot run this " << unit.wanted
                                          << " iteration(s) ahead";
    refusal.attachNote(limit.cause->getLoc()) << limit.reason;
    return refusal;
  }
  if (!plan.maxLead)
    return emitSilenceableFailure(loop)
           << "no op directly in this loop is on a pipe that runs ahead";
  // If every op runs as far ahead as the others, the order is the old one.
  if (llvm::all_of(llvm::seq<unsigned>(1, units.size()), [&](unsigned unit) {
        return getLead(unit) == plan.maxLead;
      }))
    plan = {loop};
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure ascend::planPipeline(KernelAccesses &kernel,
                                                 scf::ForOp loop,
                                                 const PipelineRequest &request,
                                                 PipelinePlan &plan) {
  DiagnosedSilenceableFailure allowed = requireCountable(loop, "pipeline");
  if (!allowed.succeeded())
    return allowed;
  if (*llvm::max_element(request.leads) >= BufferOp::maxSlots)
    return emitSilenceableFailure(loop)
           << "a pipeline has at most " << BufferOp::maxSlots << " stages";
  return Stager(kernel, loop, request).run(plan);
}
