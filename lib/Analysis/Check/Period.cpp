//===- Period.cpp - Works out how a loop depends on its count -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Period.h"

#include <numeric>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

namespace {
struct PeriodFinder {
  const Program &program;
  const Atom *count;
  Period period;
  bool isPeriodic = true;

  void repeatAfter(int64_t iterations);
  void visit(const Term &term);
  void visit(const Code &code);
};
} // namespace

void PeriodFinder::repeatAfter(int64_t iterations) {
  constexpr int64_t maxLength = 1024;
  isPeriodic &= iterations <= maxLength && period.length <= maxLength;
  if (isPeriodic)
    period.length = std::lcm(period.length, iterations);
}

void PeriodFinder::visit(const Term &term) {
  using enum Atom::Kind;
  for (auto [atom, factor] : term.getSummands()) {
    if (!Term(atom).mentions(count))
      continue;
    if (atom == count) {
      isPeriodic = false;
      continue;
    }
    const Term &first = atom->operands[0];
    Term rest = first.addScaled(Term(count), -first.getFactor(count));
    bool isRestFixed = true;
    rest.forEachSymbol([&](const Atom *symbol) {
      isRestFixed &= !program.changing.contains(symbol);
    });
    if (atom->kind == Mod && atom->operands[1].getConstant()) {
      repeatAfter(atom->operands[1].getOffset());
      visit(rest);
    } else if ((atom->kind == IsNonNegative || atom->kind == IsZero) &&
               isRestFixed) {
      period.thresholds.push_back(first);
    } else {
      for (const Term &operand : atom->operands)
        visit(operand);
    }
  }
}

void PeriodFinder::visit(const Code &code) {
  for (const Instruction &instruction : code) {
    if (const auto *touch = std::get_if<Touch>(&instruction)) {
      for (const Site *site : touch->sites)
        if (!site->space->isGlobal())
          site->forEachTerm([&](const Term &term) { visit(term); });
    } else {
      instruction.forEachTerm([&](const Term &term) { visit(term); });
    }
    if (const auto *call = std::get_if<Call>(&instruction);
        call && call->kind == Call::Kind::Alloc)
      repeatAfter(program.queues[call->queue].slots);
    if (const auto *branch = std::get_if<Branch>(&instruction)) {
      visit(branch->ifTrue);
      visit(branch->ifFalse);
    } else if (const auto *loop = std::get_if<Loop>(&instruction)) {
      visit(loop->body);
      visit(loop->latch);
    }
  }
}

std::optional<Period> Period::find(const Program &program, const Loop &loop) {
  if (loop.carried.size() != 1 || !loop.lastCount)
    return std::nullopt;
  PeriodFinder finder{program, loop.carried.front()};
  finder.visit(loop.body);
  return finder.isPeriodic ? std::optional(finder.period) : std::nullopt;
}
