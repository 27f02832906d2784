//===- Witness.cpp - Chooses launches to try, and says which of them fail -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Witness.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <random>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

bool check::isOfSynchronization(FindingKind kind) {
  return kind == FindingKind::Race || kind == FindingKind::Deadlock ||
         kind == FindingKind::DoubleSet || kind == FindingKind::FlagLeftSet;
}

/// The values from 0 up to this are tried for every input.
static constexpr int64_t lastSmall = 8;

namespace {
/// How hard to look. `steps` is for all runs, on top of a number of passes over
/// the program.
struct Effort {
  unsigned trials;
  int64_t steps, passes;
};
constexpr Effort glance = {6, 12'000, 4}, look = {64, 60'000, 16},
                 hunt = {400, 2'000'000, 60};

class Searcher {
public:
  explicit Searcher(Program &program);
  SmallVector<Witness, 0> run(Effort effort);

private:
  void collectConstants(const Term &term, llvm::SetVector<int64_t> &into);
  Trial getTrial(unsigned number);
  void allow(Effort effort);
  const Run &execute(const Trial &trial);
  bool fails(const Trial &trial, const Fault &fault) {
    return execute(trial).find(fault);
  }
  std::string narrowDown(Trial &trial, unsigned input, const Fault &fault);
  Witness explain(Trial trial, const Fault &fault);

  Program &program;
  /// Small values, then those near the program's constants.
  SmallVector<int64_t> values, dataValues;
  std::minstd_rand random;
  std::map<Trial, Run> runs;
  int64_t steps = 0, stepsPerRun = 0;
};
} // namespace

//===----------------------------------------------------------------------===//
// Trials
//===----------------------------------------------------------------------===//

/// The values around which a condition may change.
void Searcher::collectConstants(const Term &term,
                                llvm::SetVector<int64_t> &into) {
  constexpr size_t maxConstants = 64;
  auto add = [&](int64_t value) {
    if (into.size() < maxConstants && value < firstNaN - 1)
      into.insert(value);
  };
  for (auto [atom, factor] : term.getSummands()) {
    using enum Atom::Kind;
    if (atom->kind == IsNonNegative || atom->kind == IsZero)
      for (int64_t near : {0, 1, -1})
        add(std::max<int64_t>(std::abs(atom->operands[0].getOffset()) + near,
                              0));
    if (atom->kind == Div || atom->kind == Mod || atom->kind == Quot)
      for (int64_t multiple : {1, 2, 3, 5})
        for (int64_t past : {0, 1})
          add(std::abs(atom->operands[1].getOffset()) * multiple + past);
    for (const Term &operand : atom->operands)
      collectConstants(operand, into);
  }
}

Searcher::Searcher(Program &program) : program(program) {
  llvm::SetVector<int64_t> constants;
  constants.insert_range(llvm::seq_inclusive<int64_t>(0, lastSmall));
  llvm::SetVector<int64_t> thresholds;
  thresholds.insert_range(ArrayRef<int64_t>{0, 1, 2, 3});
  walk(program.code, [&](Instruction &instruction) {
    if (std::holds_alternative<Touch>(instruction))
      return;
    instruction.forEachTerm([&](const Term &term) {
      bool isOnData = false;
      term.forEachSymbol([&](const Atom *symbol) {
        isOnData |= symbol->source == Source::Data;
      });
      collectConstants(term, isOnData ? thresholds : constants);
    });
  });
  constants.insert_range(
      ArrayRef<int64_t>{16, 64, 256, 1 << 10, 1 << 13, 1 << 16, 1 << 22});
  values = llvm::to_vector(constants);
  llvm::sort(values);

  // The first two are what the first two seeds give.
  dataValues = {0, *llvm::max_element(thresholds), -1};
  for (int64_t value : llvm::drop_begin(thresholds)) {
    dataValues.push_back(value);
    if (value > lastSmall)
      dataValues.push_back(-value);
  }
}

/// All inputs equal and small, then random small ones, mixed more and more with
/// larger values, and at last with negative ones.
Trial Searcher::getTrial(unsigned number) {
  constexpr unsigned firstRandom = 5, firstLarge = 24, firstNegative = 56;
  auto pick = [&]() -> int64_t {
    if (number >= firstNegative && random() % 8 == 0)
      return -1 - int64_t(random() % 2);
    if (number >= firstLarge && random() % 2 == 0)
      return values[random() % values.size()];
    return random() % (random() % 2 ? lastSmall + 1 : 3);
  };
  // Every other trial goes through the values in order.
  bool isUniform = number < firstRandom || number % 2 == 0;
  size_t position = number < firstRandom ? number : number / 2 + 2;
  isUniform &= position < values.size();

  Trial trial{.seed = number};
  for (const Input &input : program.inputs) {
    int64_t value = isUniform ? values[position] : pick();
    if (input.isOfCore && (isUniform || random() % 2))
      value = 0;
    trial.inputs.push_back(
        std::clamp(value, input.symbol->range.lo, input.symbol->range.hi));
  }
  return trial;
}

void Searcher::allow(Effort effort) {
  steps = effort.steps + effort.passes * program.size;
  stepsPerRun = effort.steps / 8 + effort.passes * program.size / 2;
}

const Run &Searcher::execute(const Trial &trial) {
  // A run that reads no data is the same for every seed.
  Trial dataless{trial.inputs, 0};
  if (auto known = runs.find(dataless);
      known != runs.end() && !known->second.usedData)
    return known->second;
  if (auto known = runs.find(trial); known != runs.end())
    return known->second;
  // A large input is there to reach a limit, which it does early or not at all.
  bool isLarge = llvm::any_of(trial.inputs,
                              [](int64_t value) { return value > lastSmall; });
  int64_t maxSteps =
      isLarge ? std::min<int64_t>(stepsPerRun, 2000 + 8 * program.size)
              : stepsPerRun;
  Run run = steps > 0 ? check::execute(program, trial, dataValues, maxSteps)
                      : Run{.usedData = true};
  steps -= run.steps + program.algebra.getNumSymbols() / 16;
  return runs[run.usedData ? trial : dataless] = std::move(run);
}

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

/// Makes one input as small as it can be, and says what it must be. Says
/// nothing if it does not seem to matter.
std::string Searcher::narrowDown(Trial &trial, unsigned input,
                                 const Fault &fault) {
  const Input &subject = program.inputs[input];
  int64_t &value = trial.inputs[input];
  auto failsWith = [&](int64_t other) {
    Trial varied = trial;
    varied.inputs[input] = other;
    return fails(varied, fault);
  };
  SmallVector<int64_t> failing;
  unsigned tried = 0;
  for (int64_t small = 0; small <= lastSmall; ++small) {
    if (!subject.symbol->range.contains(small))
      continue;
    ++tried;
    if (failsWith(small))
      failing.push_back(small);
  }
  if (!failing.empty())
    value = failing.front();
  if (failing.size() == tried) {
    // It may be a size, and too small for an access.
    bool isTooSmall = fault.requirement &&
                      fault.requirement->fault.mentions(subject.symbol) &&
                      llvm::any_of(values, [&](int64_t larger) {
                        Trial varied = trial;
                        varied.inputs[input] = larger;
                        return larger > lastSmall &&
                               subject.symbol->range.contains(larger) &&
                               execute(varied).meets(fault);
                      });
    if (!isTooSmall)
      return "";
  }
  if (subject.isFloat)
    return "for some values of " + subject.name;

  for (int64_t passing = lastSmall; value - passing > 1 && steps > 0;) {
    int64_t middle = std::midpoint(passing, value);
    (failsWith(middle) ? value : passing) = middle;
  }
  bool isOneParity = llvm::all_of(
      failing, [&](int64_t other) { return (other - value) % 2 == 0; });
  if (isOneParity && failing.size() >= lastSmall / 2)
    return llvm::formatv("for {0} {1}, such as {2}", value % 2 ? "odd" : "even",
                         subject.name, value);
  return llvm::formatv("when {0} is {1}", subject.name, value);
}

Witness Searcher::explain(Trial trial, const Fault &fault) {
  constexpr size_t maxNamed = 6;
  SmallVector<std::string> conditions;
  for (unsigned input = 0; input < program.inputs.size(); ++input) {
    std::string condition = narrowDown(trial, input, fault);
    if (!conditions.empty() && StringRef(condition).starts_with("when ") &&
        StringRef(conditions.back()).starts_with("when "))
      conditions.back() += " and " + condition.substr(strlen("when "));
    else if (!condition.empty())
      conditions.push_back(condition);
    if (input == maxNamed && program.inputs.size() > maxNamed + 1 &&
        steps <= 0) {
      conditions.push_back("for some values of the other arguments");
      break;
    }
  }
  if (execute(trial).usedData &&
      llvm::any_of(llvm::seq(4u), [&](unsigned seed) {
        return !fails({trial.inputs, seed}, fault);
      }))
    conditions.push_back("for some data");

  Witness witness{*execute(trial).find(fault), llvm::join(conditions, ", ")};
  for (auto [input, value] : llvm::zip(program.inputs, trial.inputs))
    witness.needsNegativeInput |= value < 0 && !input.isFloat;
  witness.isAvoidable =
      fault.requirement &&
      llvm::any_of(llvm::make_second_range(runs),
                   [&](const Run &run) { return run.meets(fault); });
  return witness;
}

SmallVector<Witness, 0> Searcher::run(Effort effort) {
  allow(effort);
  SmallVector<Fault, 0> faults;
  SmallVector<Trial> trials;
  for (unsigned number = 0; number < effort.trials && steps > 0; ++number) {
    Trial trial = getTrial(number);
    for (const Fault &fault : execute(trial).faults) {
      if (!isWorthKeeping(fault, faults))
        continue;
      faults.push_back(fault);
      trials.push_back(trial);
      // One fault settles the doubt.
      if (isOfSynchronization(fault.kind) && !fault.isInPlace &&
          llvm::none_of(trial.inputs,
                        [](int64_t value) { return value < 0; })) {
        effort.trials = std::min(effort.trials, number + glance.trials);
        steps =
            std::min(steps, look.steps + look.passes * int64_t(program.size));
      }
    }
  }

  steps = 4 * look.steps + look.passes * program.size;
  SmallVector<Witness, 0> witnesses;
  for (auto [trial, fault] : llvm::zip(trials, faults)) {
    // The flag that cures the other race of an op often cures this one too.
    Fault plainRace{FindingKind::Race, fault.op};
    if ((!fault.isRepairedByAutoSync && !fault.isInPlace) ||
        llvm::none_of(faults, [&](const Fault &other) {
          return other.isLike(plainRace);
        }))
      witnesses.push_back(explain(trial, fault));
  }
  return witnesses;
}

SmallVector<Witness, 0> check::findWitnesses(Program &program, Zeal zeal) {
  return Searcher(program).run(zeal == Zeal::Hunt   ? hunt
                               : zeal == Zeal::Look ? look
                                                    : glance);
}
