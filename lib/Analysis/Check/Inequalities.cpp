//===- Inequalities.cpp - Fourier-Motzkin elimination over the integers ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's Presburger sets decide more, but cannot be given a budget, and a
// few dozen variables can keep them busy for hours.

#include "Inequalities.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

void Inequalities::add(const Term &term, Interval range) {
  if (term.getSummands().empty()) {
    isPlainlyEmpty |= !term.isLost() && !range.contains(term.getOffset());
    return;
  }
  auto [form, bounds] = normalize(term, range);
  Interval &known = ranges[std::move(form)];
  known = known.intersect(bounds);
  isPlainlyEmpty |= known.isEmpty();
}

/// Removes a variable of the equation, or else changes variables so that its
/// factors shrink, as in Euclid's algorithm.
void Inequalities::solve(const Term &zero) {
  ArrayRef<Term::Summand> summands = zero.getSummands();
  auto [variable, least] =
      *std::ranges::min_element(summands, {}, [](const Term::Summand &summand) {
        return std::abs(summand.factor);
      });
  Term shift;
  if (std::abs(least) == 1)
    shift = zero * least;
  else
    for (auto [atom, factor] : summands)
      if (atom != variable)
        shift = shift.addScaled(Term(atom), factor / least);
  for (const auto &[form, range] : std::exchange(ranges, {}))
    add(form.addScaled(shift, -form.getFactor(variable)), range);
}

std::pair<const Atom *, bool> Inequalities::pickVariable() const {
  struct Side {
    int64_t count = 0;
    bool hasUnitFactors = true;
  };
  llvm::SmallMapVector<const Atom *, std::array<Side, 2>, 16> sidesOf;
  for (const auto &[form, range] : ranges) {
    for (auto [atom, factor] : form.getSummands()) {
      auto count = [&](bool isLower) {
        Side &side = sidesOf[atom][isLower];
        ++side.count;
        side.hasUnitFactors &= std::abs(factor) == 1;
      };
      if (range.lo != -Interval::infinity)
        count(factor > 0);
      if (range.hi != Interval::infinity)
        count(factor < 0);
    }
  }
  auto getLoss = [](const auto &entry) {
    auto [upper, lower] = entry.second;
    return std::pair(!upper.hasUnitFactors && !lower.hasUnitFactors,
                     upper.count * lower.count - upper.count - lower.count);
  };
  if (sidesOf.empty())
    return {nullptr, false};
  auto best = std::ranges::min_element(sidesOf, {}, getLoss);
  return {best->first, !getLoss(*best).first};
}

void Inequalities::eliminate(const Atom *variable, int64_t &fuel) {
  SmallVector<Term> rising, falling;
  std::erase_if(ranges, [&](const auto &entry) {
    if (entry.first.getFactor(variable) == 0)
      return false;
    for (Term &side : getSides(entry.first, entry.second))
      (side.getFactor(variable) > 0 ? rising : falling).push_back(side);
    return true;
  });
  fuel -= rising.size() * falling.size();
  if (fuel >= 0)
    for (const Term &lower : rising)
      for (const Term &upper : falling)
        add(cancel(variable, lower, upper));
}

/// Splits on the form that has fewest values, if they are few.
std::optional<bool> Inequalities::isEmptyAtEachValue(int64_t &fuel) const {
  constexpr int64_t maxValues = 16;
  const auto &[form, range] =
      *std::ranges::min_element(ranges, {}, [](const auto &entry) {
        return __int128(entry.second.hi) - entry.second.lo;
      });
  if (range.hi - maxValues >= range.lo)
    return std::nullopt;
  return llvm::all_of(llvm::seq_inclusive(range.lo, range.hi),
                      [&](int64_t value) {
                        Inequalities narrowed = *this;
                        narrowed.add(form, Interval::exactly(value));
                        return narrowed.isEmpty(fuel);
                      });
}

bool Inequalities::isEmpty(int64_t &fuel) const {
  Inequalities rest = *this;
  while (!rest.isPlainlyEmpty) {
    if ((fuel -= 1 + rest.ranges.size()) < 0)
      return false;
    if (auto equation = llvm::find_if(rest.ranges,
                                      [](const auto &entry) {
                                        return entry.second.getConstant() &&
                                               !Term(entry.second.lo).isLost();
                                      });
        equation != rest.ranges.end()) {
      rest.solve(equation->first - equation->second.lo);
      continue;
    }
    auto [variable, isExact] = rest.pickVariable();
    if (!variable)
      return false;
    if (!isExact) {
      // Elimination now lets in points between the integers, so a split that is
      // at hand decides more.
      if (std::optional<bool> answer = rest.isEmptyAtEachValue(fuel))
        return *answer;
    }
    rest.eliminate(variable, fuel);
  }
  return true;
}
