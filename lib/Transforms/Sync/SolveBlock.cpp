//===- SolveBlock.cpp - Finds the flags and barriers that one block needs -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The block is run abstractly, for as many iterations as a flag can span, and
// each access is held against those of the first iteration. A flag is added
// only for a conflict that nothing orders yet. Shorter distances come first,
// then earlier waits, then later sets; a flag found later can therefore never
// stand in for an earlier one.

#include "Transforms/Sync/Knowledge.h"
#include "ascend/Analysis/Dependence.h"
#include "ascend/Hardware/Mapping.h"

#include <set>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sync;

/// An access is compared with this many earlier ones of a kind. The next is
/// taken to conflict, which keeps the time linear.
static constexpr unsigned maxComparisons = 192;
static constexpr unsigned maxRounds = 24;

namespace {
struct Source {
  int item = -1;
  const Touch *touch = nullptr;
};

/// Two items on one pipe that need a barrier between them.
struct Gap {
  int first, second;
  Reason reason;
};

class Solver {
public:
  Solver(KernelAccesses &kernel, Guards &guards, BlockPlan &plan,
         const IdBudget &budget);

  /// Adds to the flags and all-pipe barriers that the plan has. Returns false
  /// if it had to add such a barrier for a later iteration, and must start
  /// again.
  bool run();
  /// Whether a flag that was added may have told more than was assumed, and so
  /// make a barrier needless.
  bool hasGapsAcrossIterations() const;
  /// Runs with the flags as they are, for the barriers' sake.
  void replay() {
    areFlagsFinal = true;
    run();
  }
  void addBarriers();

private:
  bool visit(int item);
  Source findSource(const Touch &touch, int item, Pipe pipe);
  bool conflicts(const Source &source, const Touch &touch, int item);
  bool isOrderedByHardware(const ByteAccess &first, const ByteAccess &second);
  void addFlag(PipePair pair, const Source &source, int item, Reason reason);
  void takeId(Flag &flag);
  bool isAllKnown() const;
  bool comesLateEnough(const ByteAccess &first, const Touch &touch, int item,
                       Separation separation);
  bool tryScalarWait(int item, int notBefore);

  int now(int item) const { return timeAfter(iteration ? size : item); }
  static unsigned getSpace(const ByteAccess &access) {
    return access.storage->memory ? unsigned(*access.storage->memory)
                                  : numMemories;
  }

  KernelAccesses &kernel;
  Guards &guards;
  BlockPlan &plan;
  const IdBudget &budget;
  Agenda agenda;
  int size, iteration = 0, lastIteration = 0;
  int64_t maxTrips = Interval::infinity;
  unsigned depth;

  Knowledge knowledge;
  /// What was known in the first iteration, in the gap before each item.
  std::vector<Knowledge> early;
  /// What each flag told, in each iteration that set it.
  std::vector<SmallVector<Clock, 1>> signals;
  /// The first iteration's touches by pipe, memory and whether they write.
  PerPipe<std::array<std::array<SmallVector<Source, 0>, 2>, numMemories + 1>>
      history;
  /// The last item that uses each id, or stands behind a wait for it.
  PerPair<std::array<int, 8>> busyUntil;
  PerPipe<std::vector<Gap>> gaps;
  PipeSet activePipes = 0;
  /// The vector cycles of all items before each, and the last barrier among
  /// them.
  std::vector<int64_t> vectorCycles = {0};
  int lastVectorBarrier = 0;
  /// Whether an iteration waits for its own loads.
  bool awaitsLoads = false;
  bool areFlagsFinal = false;
};
} // namespace

Solver::Solver(KernelAccesses &kernel, Guards &guards, BlockPlan &plan,
               const IdBudget &budget)
    : kernel(kernel), guards(guards), plan(plan), budget(budget), agenda(plan),
      size(plan.items.size()), depth(kernel.getIndices().getDepth(plan.block)),
      signals(plan.flags.size()) {
  for (auto &row : busyUntil)
    for (auto &ids : row)
      ids.fill(-1);
  for (const Item &item : plan.items)
    vectorCycles.push_back(vectorCycles.back() + item.cycles);
  if (!plan.loop)
    return;
  // A while loop has no counter to rotate ids on.
  lastIteration = 1;
  if (auto loop = dyn_cast<scf::ForOp>(plan.loop)) {
    maxTrips = kernel.getIndices().getTripCount(loop).max;
    lastIteration = kernel.getChip().usableEventIds;
  }
}

bool Solver::run() {
  early.reserve(size + 1);
  for (; iteration <= lastIteration; ++iteration) {
    if (iteration &&
        ((iteration >= maxTrips && !plan.nestLevels) || isAllKnown()))
      break;
    for (int item = 0; item <= size; ++item) {
      if (!iteration)
        early.push_back(knowledge);
      for (unsigned flag : agenda.sets[item])
        signals[flag].push_back(
            knowledge.signal(plan.flags[flag].pair.from, now(item - 1)));
      if (!agenda.barriers[item].empty())
        knowledge.passBarrier(std::nullopt, now(item - 1));
      if (item < size && !visit(item))
        return false;
    }
  }
  return true;
}

bool Solver::hasGapsAcrossIterations() const {
  return llvm::any_of(gaps, [](const std::vector<Gap> &onPipe) {
    return !onPipe.empty() && onPipe.back().reason.distance > 1;
  });
}

/// Whether the first iteration is over as far as any pipe can tell.
bool Solver::isAllKnown() const {
  for (Pipe to : allPipes)
    if ((activePipes & setOf(to)) &&
        (activePipes & ~getReached(knowledge.of(to), timeAfter(size - 1))))
      return false;
  return true;
}

bool Solver::visit(int item) {
  for (unsigned index : agenda.waits[item]) {
    Flag &flag = plan.flags[index];
    if (!iteration && !flag.distance && !areFlagsFinal)
      takeId(flag);
    if (iteration >= flag.distance)
      knowledge.learn(flag.pair.to, signals[index][iteration - flag.distance]);
  }

  const Item &current = plan.items[item];
  for (bool added = !areFlagsFinal; added;) {
    // A flag that may vouch for others goes first: one from a later item, or
    // from the end of a chain of flags within it, or to the start of a chain
    // within this item, or to S. Each new flag makes the rest worth a new look.
    Source best;
    const Touch *waiter = nullptr;
    auto rank = [](const Source &source, const Touch &touch) {
      return std::tuple(
          source.item,
          -llvm::popcount(PipeSet(source.touch->precedes |
                                  setOf(source.touch->access->pipe))),
          touch.access->pipe == Pipe::S,
          -llvm::popcount(PipeSet(touch.follows | setOf(touch.access->pipe))));
    };
    for (const Touch &touch : current.touches)
      for (Pipe from : allPipes) {
        if (from == touch.access->pipe || !(activePipes & setOf(from)))
          continue;
        Source source = findSource(touch, item, from);
        if (source.touch &&
            (!waiter || rank(source, touch) > rank(best, *waiter)))
          std::tie(best, waiter) = std::pair(source, &touch);
      }
    if (tryScalarWait(item, waiter ? best.item : -1))
      continue;
    if (!(added = waiter))
      break;
    PipePair pair{best.touch->access->pipe, waiter->access->pipe};
    Reason reason{best.touch->access, waiter->access, iteration};
    if (getEvent(pair) && budget[pair]) {
      addFlag(pair, best, item, reason);
      continue;
    }
    plan.barriers.push_back({std::nullopt, item, reason});
    if (iteration || !agenda.waits[item].empty())
      return false;
    agenda.barriers[item].push_back(plan.barriers.back());
    knowledge.passBarrier(std::nullopt, now(item - 1));
  }

  for (const Touch &touch : current.touches) {
    Pipe pipe = touch.access->pipe;
    if (Source source =
            pipe == Pipe::S ? Source() : findSource(touch, item, pipe);
        source.touch)
      gaps[pipe].push_back(
          {source.item, item, {source.touch->access, touch.access, iteration}});
  }

  knowledge.passItem(current.orders, now(item - 1));
  if (iteration)
    return true;
  for (const Touch &touch : current.touches) {
    const ByteAccess &access = *touch.access;
    activePipes |= setOf(access.pipe);
    history[access.pipe][getSpace(access)][access.writes].push_back(
        {item, &touch});
  }
  if (current.op && !current.op->getNumRegions())
    return true;
  for (Pipe from : allPipes)
    for (Pipe to : allPipes)
      for (IdSet ids = current.usedIds[from][to]; ids; ids &= ids - 1)
        busyUntil[from][to][llvm::countr_zero(ids)] = item;
  return true;
}

/// A barrier waits for the last vector op, and so exposes its latency. A wait
/// on S for an earlier one costs nothing while those in between run. A flag
/// from an item later than its source, `notBefore`, may make either needless.
bool Solver::tryScalarWait(int item, int notBefore) {
  constexpr PipePair pair{Pipe::V, Pipe::S};
  if (!plan.scalarWaits || awaitsLoads || iteration > 1 || !budget[pair] ||
      !plan.items[item].cycles)
    return false;
  Source latest;
  const Touch *waiter = nullptr;
  for (const Touch &touch : plan.items[item].touches)
    if (touch.access->pipe == Pipe::V)
      if (Source source = findSource(touch, item, Pipe::V);
          source.item > latest.item)
        std::tie(latest, waiter) = std::pair(source, &touch);
  if (!waiter || latest.item < notBefore || latest.item < lastVectorBarrier ||
      (iteration && lastVectorBarrier && lastVectorBarrier <= item))
    return false;
  int64_t between = vectorCycles[item] - vectorCycles[latest.item + 1] +
                    iteration * vectorCycles.back();
  if (!hidesLatency(between, plan.items[latest.item].latency)) {
    lastVectorBarrier = iteration ? lastVectorBarrier : item;
    return false;
  }
  addFlag(pair, latest, item,
          {latest.touch->access, waiter->access, iteration});
  return true;
}

/// A slot that was used before a loop is met again only some iterations in, by
/// when the loop's own flags may have ordered the two.
bool Solver::comesLateEnough(const ByteAccess &first, const Touch &touch,
                             int item, Separation separation) {
  unsigned orderedFrom = touch.followsFrom[first.pipe];
  if (orderedFrom == UINT8_MAX)
    return false;
  IndexAnalysis &indices = kernel.getIndices();
  Atom counter = indices.getIteration(cast<scf::ForOp>(plan.items[item].op));
  return llvm::none_of(llvm::seq(orderedFrom), [&](unsigned early) {
    ByteAccess second = *touch.access;
    for (Polynomial *place : {&second.offset, &second.slot}) {
      for (Polynomial::Term term : llvm::to_vector(place->getTerms())) {
        const AtomInfo &info = indices.getInfo(term.atoms[0]);
        std::optional<int64_t> dividend =
            info.dividend.substitute(counter, early).asConstant();
        if (info.modulus && dividend)
          *place = place->substitute(term.atoms[0],
                                     llvm::mod(*dividend, info.modulus));
      }
      *place = place->substitute(counter, early);
    }
    return mayConflict(kernel, first, second, separation);
  });
}

/// The last touch on `pipe` that conflicts with `touch` and is not ordered.
Source Solver::findSource(const Touch &touch, int item, Pipe pipe) {
  const ByteAccess &access = *touch.access;
  Clock clock = knowledge.afterFlags(touch.follows, access.pipe, now(item - 1));
  Source found;
  auto scan = [&](ArrayRef<Source> sources) {
    unsigned comparisons = 0;
    for (const Source &source : llvm::reverse(sources)) {
      if (source.item <= found.item || clock[pipe] >= timeAfter(source.item))
        return;
      if (++comparisons > maxComparisons ||
          (!isKnown(*source.touch, source.touch->precedes, source.item,
                    access.pipe, clock) &&
           conflicts(source, touch, item))) {
        found = source;
        return;
      }
    }
  };
  unsigned own = getSpace(access);
  for (auto [space, byKind] : llvm::enumerate(history[pipe])) {
    if (space != own && space != numMemories && own != numMemories)
      continue;
    scan(byKind[true]);
    if (access.writes)
      scan(byKind[false]);
  }
  return found;
}

bool Solver::conflicts(const Source &source, const Touch &touch, int item) {
  const ByteAccess &first = *source.touch->access, &second = *touch.access;
  if ((source.touch->settled && touch.settled) ||
      isOrderedByHardware(first, second))
    return false;
  auto isInside = [&](const Storage &storage) {
    return storage.buffer && storage.depth >= depth;
  };
  bool acrossNest = iteration && plan.nestLevels && isInside(*first.storage) &&
                    isInside(*second.storage);
  if (iteration >= maxTrips && iteration && !acrossNest)
    return false;
  Separation separation{plan.block, iteration,
                        iteration && iteration == lastIteration, acrossNest};
  return mayConflict(kernel, first, second, separation) &&
         guards.mayMeet(first, second, separation) &&
         !comesLateEnough(first, touch, item, separation);
}

bool Solver::isOrderedByHardware(const ByteAccess &first,
                                 const ByteAccess &second) {
  return first.pipe == Pipe::M && second.pipe == Pipe::M &&
         first.operand->get() == second.operand->get() &&
         kernel.getIndices().getDepth(first.operand->get().getParentBlock()) +
                 (iteration != 0) <=
             depth &&
         kernel.getEffects(first.op)->isSelfOrdering &&
         kernel.getEffects(second.op)->isSelfOrdering;
}

void Solver::addFlag(PipePair pair, const Source &source, int item,
                     Reason reason) {
  Flag flag{pair, source.item, item, iteration, reason};
  awaitsLoads |= !iteration && pair.from == Pipe::MTE2;
  if (!iteration)
    takeId(flag);
  agenda.add(flag, plan.flags.size());
  plan.flags.push_back(flag);
  // Only what the first iteration tells matters at this distance; for longer
  // ones it is a safe guess.
  Clock signal =
      early[flag.setAfter + 1].signal(pair.from, timeAfter(flag.setAfter));
  signals.emplace_back(1, signal);
  signal[pair.from] = timeAfter(size);
  signals.back().append(iteration ? iteration - (flag.setAfter >= item) : 0,
                        signal);
  knowledge.learn(pair.to, signals.back().front());
}

/// Takes the lowest id that is free from the set on. If there is none, the set
/// moves down to where one is, and then serves the sources in between too.
void Solver::takeId(Flag &flag) {
  std::array<int, 8> &busy = busyUntil[flag.pair];
  auto freeAfter = [&](int id) { return std::max(busy[id], flag.setAfter); };
  flag.firstId = llvm::countr_zero(budget[flag.pair]);
  for (IdSet ids = budget[flag.pair]; ids; ids &= ids - 1)
    if (int id = llvm::countr_zero(ids);
        freeAfter(id) < freeAfter(flag.firstId))
      flag.firstId = id;
  flag.setAfter = freeAfter(flag.firstId);
  busy[flag.firstId] = flag.waitBefore;
}

/// Whether a barrier before one of `places` lies in the gap.
static bool isClosed(const Gap &gap, const std::map<int, Reason> &places) {
  auto next = places.upper_bound(gap.first);
  if (!gap.reason.distance)
    return next != places.end() && next->first <= gap.second;
  return !places.empty() && (gap.reason.distance > 1 || next != places.end() ||
                             places.begin()->first <= gap.second);
}

/// A barrier tells other pipes nothing, so barriers can wait until the flags
/// are known. Each goes as late as it may, where it serves the most.
void Solver::addBarriers() {
  for (Pipe pipe : allPipes) {
    std::map<int, Reason> places;
    bool wraps = false;
    for (const Gap &gap : gaps[pipe])
      if (!isClosed(gap, places)) {
        places[gap.second] = gap.reason;
        wraps |= gap.reason.distance > 0;
      }
    // The one that serves the back edge may relieve the one after it.
    if (wraps && places.size() > 1) {
      auto second = places.extract(std::next(places.begin()));
      if (!llvm::all_of(gaps[pipe],
                        [&](const Gap &gap) { return isClosed(gap, places); }))
        places.insert(std::move(second));
    }
    for (auto &[item, reason] : places)
      plan.barriers.push_back({pipe, item, reason});
  }
}

void sync::solveBlock(KernelAccesses &kernel, Guards &guards, BlockPlan &plan,
                      const IdBudget &budget) {
  for (unsigned round = 0;; ++round) {
    if (round == maxRounds) {
      // Draining every pipe once an iteration orders all that crosses one.
      plan.flags.clear();
      plan.barriers.push_back({std::nullopt, 0});
    }
    size_t given = plan.flags.size();
    Solver solver(kernel, guards, plan, budget);
    if (!solver.run()) {
      plan.flags.resize(given);
      continue;
    }
    if (!numberCarriedFlags(plan, budget))
      continue;
    if (solver.hasGapsAcrossIterations()) {
      Solver exact(kernel, guards, plan, budget);
      exact.replay();
      exact.addBarriers();
    } else {
      solver.addBarriers();
    }
    return spreadOverSlots(plan, budget);
  }
}
