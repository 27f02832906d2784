//===- Prover.cpp - An abstract interpreter over worlds -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Its cost does not depend on trip counts, nor on the product of the periods
// with which ids and slots rotate: `i mod 3` stays a term. Only ids that are
// not of that form are enumerated.

#include "Prover.h"

#include "Races.h"
#include "llvm/ADT/SetVector.h"

#include <map>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// Past these the prover gives up. A unit of effort is one look at a record.
static constexpr size_t maxWorlds = 256;
static constexpr int64_t maxEnumerated = 16;
static constexpr int64_t baseEffort = 40'000'000, effortPerInstruction = 10'000;
static constexpr int64_t effortOfRecall = 10, effortOfStep = 40,
                         effortOfQuestion = 200, effortOfSplit = 400;

namespace {
class Prover {
public:
  Prover(Program &program, Operation *kernel, const ProofOptions &options)
      : program(program), kernel(kernel), isThorough(options.isThorough),
        effort(baseEffort + effortPerInstruction * program.size +
               effortOfSplit * program.algebra.numSplits),
        refuter(program.size), history(program, refuter, isThorough),
        races(program, history, options, doubts) {}
  SmallVector<Doubt, 0> run();

private:
  /// Splits from before this attempt were added to its `effort`.
  bool hasGivenUp() const {
    return effort < history.numRecalls * effortOfRecall +
                        history.numQuestions * effortOfQuestion +
                        program.algebra.numSplits * effortOfSplit;
  }

  /// A world at the start of a loop's body, and what came of it when it last
  /// changed. Heads outlive the iteration of an outer loop, so the cost of a
  /// nest is not exponential in its depth.
  struct Head {
    World world;
    unsigned changes = 0;
    bool isStale = true;
    SmallVector<unsigned, 2> successors;
    Worlds exits;
  };
  using Heads = std::deque<Head>;

  void doubt(FindingKind kind, Operation *op, const Twine &message);
  void merge(Worlds &worlds);
  Worlds assume(Worlds &worlds, const Term &condition);
  bool enumerate(World &world, const Term &term,
                 function_ref<void(World &, int64_t)> callback);

  void run(const Code &code, Worlds &worlds);
  void runLoop(const Loop &loop, Worlds &worlds);
  void anchor(const Loop &loop, World &world);
  unsigned admit(Heads &heads, World world, bool isEntry);

  // Each adds to `next` the worlds that follow.

  void step(const Flag &flag, World &world, Worlds &next);
  void step(const Call &call, World &world, Worlds &next);
  void step(const Assign &assign, World &world, Worlds &next);
  void forget(const Atom *symbol, World &world, Worlds &next);
  void signal(const Flag &flag, World &world, Worlds &next);

  Program &program;
  Operation *kernel;
  bool isThorough;
  int64_t effort;
  SmallVector<Doubt, 0> doubts;
  DenseSet<std::pair<Operation *, FindingKind>> doubted;
  Refuter refuter;
  History history;
  Races races;
  std::map<const Loop *, Heads> headsOf;
  unsigned loopDepth = 0;
};
} // namespace

void Prover::doubt(FindingKind kind, Operation *op, const Twine &message) {
  if (doubted.insert({op, kind}).second)
    doubts.push_back({kind, op, message.str()});
}

//===----------------------------------------------------------------------===//
// Splitting and merging
//===----------------------------------------------------------------------===//

void Prover::merge(Worlds &worlds) {
  // A few worlds that agree on their flags may still differ in a way that no
  // bound can express.
  constexpr size_t maxUnmerged = 4;
  if (worlds.size() <= (isThorough ? maxUnmerged : 1))
    return;
  Worlds merged;
  for (World &world : worlds) {
    effort -= effortOfQuestion + merged.size() * world.flags.size();
    if (llvm::none_of(merged, [&](World &old) {
          return old
              .absorb(history, world,
                      isThorough ? Merge::JoinAndRemember : Merge::Join)
              .has_value();
        }))
      merged.push_back(std::move(world));
  }
  worlds = std::move(merged);
  if (worlds.size() > maxWorlds)
    effort = -1;
}

/// Leaves the worlds in which `condition` holds, and gives the others.
Worlds Prover::assume(Worlds &worlds, const Term &condition) {
  Worlds ifTrue, ifFalse;
  for (World &world : worlds) {
    effort -= effortOfQuestion + world.pending.size();
    Term resolved = world.resolve(condition);
    SmallVector<Facts, 1> cases = world.facts.assume(resolved);
    size_t numTrue = cases.size();
    cases.append(world.facts.assume(negate(resolved)));
    for (auto [index, facts] : llvm::enumerate(cases)) {
      Worlds &side = index < numTrue ? ifTrue : ifFalse;
      if (index + 1 < cases.size())
        side.push_back(world); // NOLINT(bugprone-use-after-move): moved last
      else
        side.push_back(std::move(world));
      side.back().facts = std::move(facts);
    }
  }
  worlds = std::move(ifTrue);
  return ifFalse;
}

/// Calls `callback` with a world for each value of `term`, if there are few.
bool Prover::enumerate(World &world, const Term &term,
                       function_ref<void(World &, int64_t)> callback) {
  Interval range = world.facts.getRange(term);
  if (std::optional<int64_t> value = range.getConstant()) {
    callback(world, *value);
    return true;
  }
  if (range.hi - maxEnumerated >= range.lo)
    return false;
  for (int64_t value = range.lo; value <= range.hi && !hasGivenUp(); ++value) {
    effort -= effortOfQuestion + world.pending.size();
    if (World narrowed = world;
        narrowed.facts.restrict(term, Interval::exactly(value)))
      callback(narrowed, value);
  }
  return true;
}

//===----------------------------------------------------------------------===//
// Flags
//===----------------------------------------------------------------------===//

/// The id of `flag` is a constant or a rotation.
void Prover::signal(const Flag &flag, World &world, Worlds &next) {
  auto cannotProve = [&](FindingKind kind, StringRef claim) {
    if (!doubted.contains({flag.op, kind}) && !refuter.refutes(world.facts))
      doubt(kind, flag.op,
            "cannot prove that its " + getName(flag.pair) + " flag " + claim);
  };
  if (Interval ids = flag.id.getRange();
      !isEventId(program, ids.lo) || !isEventId(program, ids.hi))
    return cannotProve(FindingKind::OutOfBounds, "has a valid id");

  if (std::optional<Term> obstacle = world.spellLike(flag.pair, flag.id)) {
    if (!enumerate(world, *obstacle, [&](World &narrowed, int64_t value) {
          if (narrowed.facts.getConstant(*obstacle) == value)
            signal(flag, narrowed, next);
          else
            effort = -1;
        }))
      effort = -1;
    return;
  }

  Raised *raised = world.findFlag(flag.pair, flag.id);
  if (flag.sets && raised)
    return cannotProve(FindingKind::DoubleSet, "is clear when it is set");
  if (!flag.sets && !raised)
    return cannotProve(FindingKind::Deadlock, "has been set");
  if (!flag.sets)
    world.wait(*raised);
  else if (!world.set(flag.pair, flag.id, flag.op))
    effort = -1;
  next.push_back(std::move(world));
}

void Prover::step(const Flag &flag, World &world, Worlds &next) {
  Flag resolved{flag.op, flag.pair, flag.sets,
                world.facts.simplify(world.resolve(flag.id))};
  if (Rotation::match(resolved.id))
    return signal(resolved, world, next);
  if (!enumerate(world, resolved.id, [&](World &narrowed, int64_t id) {
        signal({flag.op, flag.pair, flag.sets, id}, narrowed, next);
      }))
    doubt(FindingKind::Deadlock, flag.op,
          "cannot prove anything from here on, because the event id is not "
          "known");
}

void Prover::step(const Call &call, World &world, Worlds &next) {
  Term operand = world.resolve(call.operand);
  bool isKnown = enumerate(world, operand, [&](World &narrowed, int64_t value) {
    TPipe::Outcome outcome = narrowed.tpipe.perform(program, call, value);
    if (!outcome.fault.empty())
      return doubt(outcome.kind, call.op,
                   "cannot rule out that " + outcome.fault);
    if (call.result)
      narrowed.pin(call.result, outcome.result);
    Worlds worlds;
    worlds.push_back(std::move(narrowed));
    for (auto [pair, id, sets] : outcome.signals)
      for (World &before : std::exchange(worlds, {}))
        signal({call.op, pair, sets, id}, before, worlds);
    for (World &after : worlds) {
      if (outcome.drains)
        after.barrier(std::nullopt);
      next.push_back(std::move(after));
    }
  });
  if (!isKnown)
    effort = -1;
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

void Prover::forget(const Atom *symbol, World &world, Worlds &next) {
  if (program.isPinned(symbol)) {
    world.pin(symbol, std::nullopt);
    return next.push_back(std::move(world));
  }
  if (std::optional<Term> value = world.facts.solveFor(symbol)) {
    if (world.replace(history, symbol, *value))
      next.push_back(std::move(world));
    return;
  }

  Raised *named = llvm::find_if(world.flags, [&](const Raised &flag) {
    return flag.id.mentions(symbol);
  });
  if (named == world.flags.end()) {
    world.pending.changeGuardsOn(history, symbol, [&](Facts &guard) {
      for (const auto &[form, range] : world.facts.getBounds())
        if (isThorough && form.mentions(symbol) && !guard.restrict(form, range))
          return false;
      return guard.eliminate(symbol);
    });
    if (world.facts.eliminate(symbol))
      next.push_back(std::move(world));
    return;
  }

  // The flags that rotate on it get constant ids, and the accesses that rotate
  // on it remember which turn that was.
  Term id = named->id;
  size_t index = named - world.flags.begin();
  if (!enumerate(world, id, [&](World &narrowed, int64_t value) {
        narrowed.flags[index].id = value;
        if (narrowed.facts.find(id.getForm()))
          narrowed.pending.changeGuardsOn(history, symbol, [&](Facts &guard) {
            return guard.add(id, Interval::exactly(value));
          });
        forget(symbol, narrowed, next);
      }))
    effort = -1;
}

void Prover::step(const Assign &assign, World &world, Worlds &next) {
  Term symbol(assign.symbol), value = world.resolve(assign.value);
  if (program.isPinned(assign.symbol)) {
    if (!enumerate(world, value, [&](World &narrowed, int64_t constant) {
          narrowed.pin(assign.symbol, constant);
          next.push_back(std::move(narrowed));
        }))
      effort = -1;
    return;
  }
  if (int64_t sign = value.getFactor(assign.symbol)) {
    Term rest = value - symbol * sign;
    if (world.replace(history, assign.symbol, (symbol - rest) * sign))
      next.push_back(std::move(world));
    return;
  }
  size_t first = next.size();
  forget(assign.symbol, world, next);
  for (World &after : llvm::drop_begin(next, first))
    after.facts.add(symbol - value, Interval::exactly(0));
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

static DenseSet<const Facts *> getGuards(const Worlds &worlds) {
  DenseSet<const Facts *> guards;
  for (const World &world : worlds)
    for (const Pending::Record &record : world.pending.getRecords())
      guards.insert(record.guard);
  return guards;
}

void Prover::run(const Code &code, Worlds &worlds) {
  Worlds next;
  auto forEachWorld = [&](function_ref<void(World &)> callback) {
    llvm::for_each(worlds, callback);
    std::swap(worlds, next);
    next.clear();
  };
  for (const Instruction &instruction : code) {
    if (hasGivenUp())
      worlds.clear();
    if (worlds.empty())
      return;
    for (World &world : worlds) {
      effort -= effortOfStep + world.pending.size();
      races.prune(world);
    }

    instruction.visit(llvm::makeVisitor(
        [&](const Branch &branch) {
          Worlds others = assume(worlds, branch.condition);
          run(branch.ifTrue, worlds);
          run(branch.ifFalse, others);
          worlds.append(std::make_move_iterator(others.begin()),
                        std::make_move_iterator(others.end()));
        },
        [&](const Loop &loop) { runLoop(loop, worlds); },
        [&](const Touch &touch) {
          for (World &world : worlds)
            races.touch(touch, world);
        },
        [&](const Barrier &barrier) {
          for (World &world : worlds)
            world.barrier(barrier.pipe);
        },
        [&](const Unmodelled &gap) {
          doubt(FindingKind::Race, gap.op,
                "cannot prove anything from here on, because " + gap.reason);
          worlds.clear();
        },
        [&](const Forget &dead) {
          forEachWorld([&](World &world) { forget(dead.symbol, world, next); });
        },
        [&](const Choose &data) {
          forEachWorld([&](World &world) { forget(data.symbol, world, next); });
        },
        [](const Fence &) {}, [](const Require &) {},
        [&](const auto &simple) {
          forEachWorld([&](World &world) { step(simple, world, next); });
        }));
    if (!std::holds_alternative<Touch>(instruction))
      merge(worlds);
    // Only outside all branches and loops are there no other worlds.
    if (&code == &program.code && history.hasManyGuards())
      history.keepOnly(getGuards(worlds));
  }
}

/// Global accesses of earlier loops are many, and seldom need it, but for loads
/// that a pipeline makes ahead.
static bool isWorthAnchoring(const Site &site) {
  return site.isAmongMoving && (!site.space->isGlobal() || !site.isInLoop ||
                                (site.space->isInPlace && !site.writes));
}

/// Tells the accesses from before a loop where its counters start. A tile that
/// was loaded into slot 0 is then in the slot of iteration 0 and of no other.
void Prover::anchor(const Loop &loop, World &world) {
  auto mentionsCarried = [&](const auto &subject) {
    return llvm::any_of(loop.carried, [&](const Atom *symbol) {
      return subject.mentions(symbol);
    });
  };
  world.pending.changeGuards(
      history,
      [&](const Pending::Record &record) {
        return !record.place->isBlurred() &&
               (isThorough || isWorthAnchoring(*record.place->site)) &&
               !mentionsCarried(*record.guard);
      },
      [&](Facts &guard) {
        for (const auto &[form, range] : world.facts.getBounds())
          if (range.getConstant() && mentionsCarried(form))
            guard.add(form, range);
        return true;
      });
}

unsigned Prover::admit(Heads &heads, World world, bool isEntry) {
  // What enters comes to rest with the outer loop, so it need not be widened.
  constexpr unsigned patience = 24;
  for (auto [index, head] : llvm::enumerate(heads)) {
    effort -= effortOfStep;
    bool isPatient = head.changes < patience;
    std::optional<bool> changed =
        head.world.absorb(history, world,
                          isEntry && isPatient ? Merge::Join
                          : isThorough         ? Merge::WidenLate
                                               : Merge::Widen,
                          /*takesForms=*/isPatient);
    if (!changed)
      continue;
    head.changes += *changed;
    head.isStale |= *changed;
    return index;
  }
  if (heads.size() == maxWorlds)
    effort = -1;
  heads.push_back({std::move(world)});
  return heads.size() - 1;
}

void Prover::runLoop(const Loop &loop, Worlds &worlds) {
  Heads &heads = headsOf[&loop];
  llvm::SetVector<unsigned> reached;
  for (World &world : std::exchange(worlds, {})) {
    anchor(loop, world);
    reached.insert(admit(heads, std::move(world), /*isEntry=*/true));
  }

  ++loopDepth;
  while (!hasGivenUp()) {
    auto stale = llvm::find_if(heads, std::mem_fn(&Head::isStale));
    if (stale == heads.end())
      break;
    Head &head = *stale;
    head.isStale = false;
    Worlds current = {head.world};
    // Widening may have lost this.
    current[0].facts.add(current[0].resolve(loop.remaining),
                         Interval::atLeast(1));
    run(loop.body, current);
    head.exits = assume(current, loop.condition);
    run(loop.latch, current);
    head.successors.clear();
    for (World &world : current)
      head.successors.push_back(
          admit(heads, std::move(world), /*isEntry=*/false));
  }

  for (size_t position = 0; position < reached.size(); ++position) {
    const Head &head = heads[reached[position]];
    reached.insert_range(head.successors);
    worlds.append(head.exits);
  }
  if (--loopDepth > 0)
    return;
  headsOf.clear();
  history.leaveNest();
}

SmallVector<Doubt, 0> Prover::run() {
  Worlds worlds(1);
  worlds[0].facts = Facts().assume(program.launchCondition).front();
  run(program.code, worlds);
  if (hasGivenUp()) {
    worlds.clear();
    doubt(FindingKind::Race, kernel,
          "cannot prove the kernel's synchronization, because it has more "
          "states than the checker follows");
  }
  for (const World &world : worlds)
    if (!world.flags.empty() && !refuter.refutes(world.facts))
      for (const Raised &flag : world.flags)
        doubt(FindingKind::FlagLeftSet, flag.setter,
              "cannot prove that its " + getName(flag.pair) +
                  " flag is awaited before the kernel ends");
  return std::move(doubts);
}

SmallVector<Doubt, 0> check::prove(Program &program, Operation *kernel,
                                   const ProofOptions &options) {
  return Prover(program, kernel, options).run();
}
