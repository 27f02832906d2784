//===- Runner.cpp - Follows a program's control flow with concrete values -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runner.h"

#include "Machine.h"
#include "Period.h"
#include "TPipe.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

const Fault *Run::find(const Fault &like) const {
  const Fault *found = llvm::find_if(
      faults, [&](const Fault &fault) { return fault.isLike(like); });
  return found == faults.end() ? nullptr : found;
}

bool check::isWorthKeeping(const Fault &fault, ArrayRef<Fault> others) {
  constexpr size_t maxFaults = 16, maxIfInPlace = 4;
  return others.size() < (fault.isInPlace ? maxIfInPlace : maxFaults) &&
         llvm::none_of(
             others, [&](const Fault &other) { return other.isLike(fault); });
}

namespace {
class Runner {
public:
  Runner(const Program &program, const Trial &trial,
         ArrayRef<int64_t> dataValues, int64_t maxSteps)
      : program(program), trial(trial), dataValues(dataValues),
        maxSteps(maxSteps), machine(program, run),
        values(program.algebra.getNumSymbols()) {}
  Run execute();

private:
  std::optional<int64_t> evaluate(const Term &term) const {
    return term.evaluate(values);
  }
  /// Ends the run with no verdict on the rest.
  static bool abandon() { return false; }
  std::optional<Visit> evaluate(const Site &site);
  bool signal(Operation *op, PipePair pair, int64_t id, bool sets);
  void skipAhead(const Loop &loop, const Period &period, int64_t last);

  // Each is false if the run ends.
  bool step(const Code &code);
  bool step(const Touch &touch);
  bool step(const Fence &fence);
  bool step(const Flag &flag);
  bool step(const Barrier &barrier);
  bool step(const Call &call);
  bool step(const Assign &assign);
  bool step(const Choose &choose);
  bool step(const Forget &) { return true; }
  bool step(const Require &require);
  bool step(const Unmodelled &) { return abandon(); }
  bool step(const Branch &branch);
  bool step(const Loop &loop);

  const Program &program;
  const Trial &trial;
  ArrayRef<int64_t> dataValues;
  int64_t maxSteps;
  Run run;
  Machine machine;
  TPipe tpipe;
  std::vector<std::optional<int64_t>> values;
  /// Whether C++ that we cannot see may have set or awaited flags.
  bool areFlagsUnknown = false;
};
} // namespace

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

std::optional<Visit> Runner::evaluate(const Site &site) {
  constexpr size_t maxStretches = 4096;
  const Extent &extent = site.extent;
  std::optional<int64_t> start = evaluate(extent.offset);
  std::optional<int64_t> bytes = evaluate(extent.bytes);
  if (!start || !bytes || site.space->untraced)
    return std::nullopt;
  Visit visit{&site,
              {},
              site.exact,
              evaluate(site.selfOrdering) > 0,
              site.reads && evaluate(site.overwrites) == 0};
  // One fault is enough: what it overruns is not reported as a race too.
  if (site.bounds && evaluate(site.bounds->fault) != 0)
    visit.isExact = false;
  if (*bytes > 0)
    visit.stretches.push_back({*start, *start + *bytes});

  for (const Extent::Repeat &repeat : extent.repeats) {
    std::optional<int64_t> count = evaluate(repeat.count);
    std::optional<int64_t> stride = evaluate(repeat.stride);
    size_t inner = visit.stretches.size();
    if (!count || !stride || std::abs(*stride) > INT32_MAX ||
        *count > int64_t(maxStretches / std::max<size_t>(inner, 1)))
      return std::nullopt;
    if (*count < 1)
      visit.stretches.clear();
    for (int64_t index = 1; index < *count; ++index)
      for (size_t part = 0; part < inner; ++part) {
        auto [first, end] = visit.stretches[part];
        visit.stretches.push_back(
            {first + index * *stride, end + index * *stride});
      }
  }
  run.steps += visit.stretches.size();
  return visit;
}

bool Runner::step(const Touch &touch) {
  SmallVector<Visit, 3> visits;
  for (const Site *site : touch.sites) {
    if (std::optional<Visit> visit = evaluate(*site))
      visits.push_back(std::move(*visit));
    else if (site->writes && !site->space->isGlobal())
      machine.defineEverything();
  }
  machine.touch(visits);
  return true;
}

bool Runner::step(const Require &require) {
  const Requirement &requirement = *require.requirement;
  std::optional<int64_t> isBroken = evaluate(requirement.fault);
  if (!isBroken || !requirement.isExact)
    return true;
  run.tested.insert(&requirement);
  Fault fault{requirement.kind, requirement.op};
  if (!*isBroken || run.find(fault))
    return true;

  // What a faulty access fails to write is not reported as well.
  if (requirement.kind != FindingKind::Reserved)
    machine.defineEverything();
  StringRef rest = requirement.message;
  for (const Term &term : requirement.values) {
    auto [text, after] = rest.split("{}");
    std::optional<int64_t> value = evaluate(term);
    fault.message += text.str() + (value ? std::to_string(*value) : "?");
    rest = after;
  }
  fault.message += rest;
  fault.advice = requirement.advice;
  fault.other = requirement.declaration;
  fault.note = "the buffer";
  fault.requirement = &requirement;
  machine.report(std::move(fault));
  return true;
}

//===----------------------------------------------------------------------===//
// Synchronization
//===----------------------------------------------------------------------===//

bool Runner::signal(Operation *op, PipePair pair, int64_t id, bool sets) {
  if (program.runsInOrder)
    return true;
  if (!isEventId(program, id)) {
    machine.report({FindingKind::OutOfBounds, op,
                    "there is no event id " + std::to_string(id)});
    return false;
  }
  if (areFlagsUnknown && machine.isSet(pair, id) == sets)
    return abandon();
  return machine.signal(op, pair, id, sets);
}

bool Runner::step(const Flag &flag) {
  std::optional<int64_t> id = evaluate(flag.id);
  return id ? signal(flag.op, flag.pair, *id, flag.sets) : abandon();
}

bool Runner::step(const Barrier &barrier) {
  machine.barrier(barrier.pipe);
  return true;
}

bool Runner::step(const Fence &fence) {
  areFlagsUnknown |= fence.isForeign;
  return step(Barrier{});
}

bool Runner::step(const Call &call) {
  std::optional<int64_t> operand = evaluate(call.operand);
  if (!operand)
    return abandon();
  TPipe::Outcome outcome = tpipe.perform(program, call, *operand);
  if (!outcome.fault.empty()) {
    if (program.runsInOrder || areFlagsUnknown)
      return abandon();
    machine.report(
        {outcome.kind, call.op, outcome.fault.str(), outcome.advice.str()});
    return false;
  }
  if (call.result)
    values[call.result->index] = outcome.result;
  for (auto [pair, id, sets] : outcome.signals)
    if (!signal(call.op, pair, id, sets))
      return false;
  return !outcome.drains || step(Barrier{});
}

//===----------------------------------------------------------------------===//
// Values and control flow
//===----------------------------------------------------------------------===//

bool Runner::step(const Assign &assign) {
  values[assign.symbol->index] = evaluate(assign.value);
  return true;
}

bool Runner::step(const Choose &choose) {
  std::optional<int64_t> &value = values[choose.symbol->index];
  value.reset();
  if (choose.symbol->source != Source::Data)
    return true;
  SmallVector<int64_t> key;
  for (const Term &input : choose.inputs) {
    std::optional<int64_t> known = evaluate(input);
    if (!known && !choose.site)
      return true;
    key.push_back(known.value_or(0));
  }
  Interval range = choose.symbol->range;
  if (!choose.site) {
    value = computeWithFloats(choose.op, key);
    if (value && !range.contains(*value))
      value.reset();
    return true;
  }

  // Two reads of bytes that have not been written in between agree.
  const Stamp *write = machine.getLastWrite(choose.site->space, key.back());
  if (write && write->site->writesOwnValues)
    return true;
  key.append({trial.seed, write ? write->time : 0});
  uint64_t pick = llvm::xxh3_64bits(ArrayRef(
      reinterpret_cast<const uint8_t *>(key.data()), key.size_in_bytes()));
  constexpr unsigned uniformSeeds = 2;
  int64_t datum = dataValues[(trial.seed < uniformSeeds ? trial.seed : pick) %
                             dataValues.size()];
  value = isa<FloatType>(choose.op->getResult(0).getType())
              ? getRankToTry(datum)
              : std::clamp(datum, range.lo, range.hi);
  run.usedData = true;
  return true;
}

bool Runner::step(const Branch &branch) {
  std::optional<int64_t> condition = evaluate(branch.condition);
  return condition ? step(*condition ? branch.ifTrue : branch.ifFalse)
                   : abandon();
}

/// How many iterations are run at each end of a long loop, at least.
static constexpr int64_t margin = 32;

/// Skips whole periods, up to near the last iteration. The barrier that stands
/// in for them may hide a race, but makes up none.
void Runner::skipAhead(const Loop &loop, const Period &period, int64_t last) {
  std::optional<int64_t> &count = values[loop.carried.front()->index];
  auto getSigns = [&] {
    return llvm::map_to_vector(period.thresholds, [&](const Term &term) {
      std::optional<int64_t> value = evaluate(term);
      return std::pair(value > 0, value < 0);
    });
  };
  int64_t current = *count;
  *count -= period.length;
  auto signs = getSigns();
  count = current + (last - margin - current) / period.length * period.length;
  if (*count <= current || getSigns() != signs)
    count = current;
  else
    machine.barrier(std::nullopt);
}

bool Runner::step(const Loop &loop) {
  // Data that keeps a loop going for this long is as good as endless.
  bool isOnData = false;
  loop.condition.forEachSymbol(
      [&](const Atom *symbol) { isOnData |= symbol->source == Source::Data; });
  std::optional<int64_t> last =
      loop.lastCount ? evaluate(*loop.lastCount) : std::nullopt;
  std::optional<Period> period =
      last > 4 * margin ? Period::find(program, loop) : std::nullopt;
  std::optional<std::pair<TPipe, Machine::FlagNames>> periodStart;

  for (int64_t iteration = 1; step(loop.body); ++iteration) {
    std::optional<int64_t> continues = evaluate(loop.condition);
    if (continues == 0)
      return true;
    if (!continues || ++run.steps > maxSteps ||
        (isOnData && iteration > margin))
      return abandon();
    if (!step(loop.latch))
      break;
    if (!period || iteration < margin || iteration % period->length != 0)
      continue;
    std::pair state(tpipe, machine.getSetFlags());
    if (std::exchange(periodStart, state) == state)
      skipAhead(loop, *period, *last);
  }
  return false;
}

bool Runner::step(const Code &code) {
  run.steps += code.size();
  return llvm::all_of(code, [&](const Instruction &instruction) {
    return instruction.visit([&](const auto &next) { return step(next); });
  });
}

Run Runner::execute() {
  for (auto [input, value] : llvm::zip(program.inputs, trial.inputs))
    values[input.symbol->index] = input.isFloat ? getRankToTry(value) : value;
  if (evaluate(program.launchCondition) == 1 && step(program.code) &&
      !areFlagsUnknown)
    machine.finish();
  return std::move(run);
}

Run check::execute(const Program &program, const Trial &trial,
                   ArrayRef<int64_t> dataValues, int64_t maxSteps) {
  return Runner(program, trial, dataValues, maxSteps).execute();
}
