//===- Facts.cpp - Adding, merging and forgetting bounds ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Facts.h"

using namespace mlir;
using namespace mlir::ascend::check;

/// Limits that keep each operation's cost constant.
static constexpr unsigned maxBounds = 48, maxFormSize = 128, maxCases = 8;

const Facts::Bound *Facts::find(const Term &form) const {
  for (const Bound &bound : bounds)
    if (bound.form == form)
      return &bound;
  return nullptr;
}

bool Facts::mentions(const Atom *symbol) const {
  return mayMention(symbol) && llvm::any_of(bounds, [&](const Bound &bound) {
           return bound.form.mentions(symbol);
         });
}

void Facts::noteSymbols(const Term &form) {
  form.forEachSymbol([&](const Atom *symbol) { symbolBits |= getBit(symbol); });
}

void Facts::sort() {
  llvm::sort(bounds,
             [](const Bound &a, const Bound &b) { return a.form < b.form; });
  symbolBits = 0;
  for (const Bound &bound : bounds)
    noteSymbols(bound.form);
}

//===----------------------------------------------------------------------===//
// Learning
//===----------------------------------------------------------------------===//

bool Facts::add(const Term &term, Interval range) {
  Interval evident = term.getRange();
  if (range.intersect(evident).isEmpty())
    return false;
  if (range.contains(evident) || term.isLost() || term.getSize() > maxFormSize)
    return true;

  Term form;
  std::tie(form, range) = normalize(term, range);
  range = range.intersect(form.getRange());
  for (Bound &bound : bounds)
    if (bound.form == form)
      return !(bound.range = bound.range.intersect(range)).isEmpty();
  if (bounds.size() == maxBounds)
    bounds.erase(bounds.begin());
  noteSymbols(form);
  bounds.push_back({std::move(form), range});
  return !range.isEmpty();
}

bool Facts::add(const Facts &other) {
  return llvm::all_of(other.bounds, [&](const Bound &bound) {
    return add(bound.form, bound.range);
  });
}

bool Facts::restrict(const Term &term, Interval range, Oracle oracle) {
  auto isNonNegative = [&](const Term &excess) {
    return oracle ? oracle(*this, excess) : provesAtLeast(excess, 0);
  };
  if (range.lo != -Interval::infinity && isNonNegative(range.lo - 1 - term))
    return false;
  if (range.hi != Interval::infinity && isNonNegative(term - range.hi - 1))
    return false;
  return add(term, range);
}

bool Facts::restrict(const Facts &other) {
  return llvm::all_of(other.bounds, [&](const Bound &bound) {
    const Bound *known = find(bound.form);
    return (known && bound.range.contains(known->range)) ||
           restrict(bound.form, bound.range);
  });
}

SmallVector<Facts, 1> Facts::assume(const Term &condition,
                                    Oracle oracle) const {
  SmallVector<Facts, 1> cases;
  auto addCase = [&](const Term &term, Interval range) {
    if (Facts narrowed = *this; narrowed.restrict(term, range, oracle))
      cases.push_back(std::move(narrowed));
  };
  auto addBoth = [&](const Term &first, const Term &second) {
    for (const Facts &narrowed : assume(first, oracle))
      cases.append(narrowed.assume(second, oracle));
  };

  const Atom *atom = condition.getAtom();
  bool holds = atom && condition.getOffset() == 0;
  if (!holds)
    atom = condition.getOffset() == 1 ? (-condition).getAtom() : nullptr;
  ArrayRef<Term> operands = atom ? atom->operands : ArrayRef<Term>();
  auto is = [&](Atom::Kind kind) { return atom && atom->kind == kind; };
  bool combinesConditions = llvm::all_of(operands, [](const Term &operand) {
    return Interval{0, 1}.contains(operand.getRange());
  });

  if (is(Atom::Kind::IsNonNegative)) {
    addCase(holds ? operands[0] : -operands[0] - 1, Interval::atLeast(0));
  } else if (is(Atom::Kind::IsZero) && holds) {
    addCase(operands[0], Interval::exactly(0));
  } else if (is(Atom::Kind::IsZero)) {
    addCase(operands[0], Interval::atLeast(1));
    addCase(-operands[0], Interval::atLeast(1));
  } else if (is(Atom::Kind::And) && combinesConditions) {
    if (!holds)
      cases = assume(negate(operands[0]), oracle);
    addBoth(operands[0], holds ? operands[1] : negate(operands[1]));
  } else if (is(Atom::Kind::Select) && combinesConditions) {
    addBoth(operands[0], holds ? operands[1] : negate(operands[1]));
    addBoth(negate(operands[0]), holds ? operands[2] : negate(operands[2]));
  } else {
    addCase(condition, Interval::atLeast(1));
  }
  if (cases.size() > maxCases)
    return {*this};
  return cases;
}

//===----------------------------------------------------------------------===//
// Asking
//===----------------------------------------------------------------------===//

Interval Facts::getRange(const Term &term) const {
  Interval evident = term.getRange();
  int64_t lo = findLowerBound(*this, term, evident.hi);
  int64_t hi = -findLowerBound(*this, -term, -lo);
  // The ends cross only if the facts are contradictory.
  return lo <= hi ? Interval{lo, hi} : evident;
}

bool Facts::proves(const Term &term, Interval range) const {
  return findLowerBound(*this, term, range.lo) >= range.lo &&
         findLowerBound(*this, -term, -range.hi) >= -range.hi;
}

Term Facts::simplify(const Term &term) const {
  return term.replace([&](const Atom *atom) -> std::optional<Term> {
    if (atom->kind != Atom::Kind::Select)
      return std::nullopt;
    ArrayRef<Term> operands = atom->operands;
    auto makesNoDifference = [&](const Term &condition) {
      return llvm::all_of(assume(condition), [&](const Facts &facts) {
        return facts.proves(operands[1] - operands[2], Interval::exactly(0));
      });
    };
    if (makesNoDifference(operands[0]))
      return simplify(operands[2]);
    if (makesNoDifference(negate(operands[0])))
      return simplify(operands[1]);
    return std::nullopt;
  });
}

std::optional<int64_t> Facts::getConstant(const Term &term) const {
  return getRange(term).getConstant();
}

//===----------------------------------------------------------------------===//
// Forgetting
//===----------------------------------------------------------------------===//

/// The factor of `symbol`, if it occurs nowhere else in `form`.
static int64_t getLinearFactor(const Term &form, const Atom *symbol) {
  int64_t factor = form.getFactor(symbol);
  return form.addScaled(Term(symbol), -factor).mentions(symbol) ? 0 : factor;
}

std::optional<Term> Facts::solveFor(const Atom *symbol) const {
  std::optional<Term> solution;
  for (const auto &[form, range] : bounds) {
    if (range.lo != range.hi || std::abs(getLinearFactor(form, symbol)) != 1)
      continue;
    // A relation to other symbols outlives the first iteration of a loop, and
    // a constant does not.
    if (!solution || form.getSummands().size() > 1)
      solution =
          Term(symbol).addScaled(form - range.lo, -form.getFactor(symbol));
  }
  return solution;
}

bool Facts::replace(function_ref<std::optional<Term>(const Atom *)> replacement,
                    Oracle oracle) {
  SmallVector<Bound, 2> changed;
  llvm::erase_if(bounds, [&](const Bound &bound) {
    Term form = bound.form.replace(replacement);
    if (form == bound.form)
      return false;
    changed.push_back({std::move(form), bound.range});
    return true;
  });
  return llvm::all_of(changed, [&](const Bound &bound) {
    return oracle ? restrict(bound.form, bound.range, oracle)
                  : add(bound.form, bound.range);
  });
}

bool Facts::replace(const Atom *symbol, const Term &value) {
  return !mentions(symbol) || replace([&](const Atom *atom) {
    return atom == symbol ? std::optional(value) : std::nullopt;
  });
}

bool Facts::eliminate(const Atom *symbol) {
  if (!mentions(symbol))
    return true;
  if (std::optional<Term> value = solveFor(symbol))
    return replace(symbol, *value);

  // Terms that are not negative, by the sign of the symbol's factor in them.
  SmallVector<Term> rising, falling;
  auto collect = [&](const Term &form, Interval range) {
    if (getLinearFactor(form, symbol) != 0)
      for (Term &side : getSides(form, range))
        (side.getFactor(symbol) > 0 ? rising : falling).push_back(side);
  };
  if (!find(Term(symbol)))
    collect(Term(symbol), symbol->range);
  llvm::erase_if(bounds, [&](const Bound &bound) {
    collect(bound.form, bound.range);
    return bound.form.mentions(symbol);
  });
  if (rising.size() * falling.size() > maxCases)
    return true;
  for (const Term &lower : rising)
    for (const Term &upper : falling)
      if (!add(cancel(symbol, lower, upper), Interval::atLeast(0)))
        return false;
  return true;
}

//===----------------------------------------------------------------------===//
// Merging
//===----------------------------------------------------------------------===//

void Facts::addWhatBothKnow(const Bound &mine, const Facts &other) {
  if (const Bound *theirs = other.find(mine.form);
      theirs && mine.range.contains(theirs->range)) {
    add(mine.form, mine.range);
    return;
  }
  add(mine.form,
      mine.range.hull({findLowerBound(other, mine.form, mine.range.lo),
                       -findLowerBound(other, -mine.form, -mine.range.hi)}));
}

/// Two forms that each have one value in `a` and another in `b` lie on a line.
/// That is how two counters of a loop are found to keep their distance.
void Facts::addLockstep(const Facts &a, const Facts &b) {
  std::optional<std::pair<Term, int64_t>> first;
  for (const auto &[form, range] : a.bounds) {
    const Bound *other = range.getConstant() ? b.find(form) : nullptr;
    if (!other || !other->range.getConstant() || other->range == range)
      continue;
    std::pair move(form - range.lo, other->range.lo - range.lo);
    if (first)
      add(move.first * first->second - first->first * move.second,
          Interval::exactly(0));
    else
      first = move;
  }
}

Facts Facts::join(const Facts &other) const {
  if (*this == other)
    return other;
  Facts joined;
  for (const Bound &bound : bounds)
    joined.addWhatBothKnow(bound, other);
  for (const Bound &bound : other.bounds)
    if (!find(bound.form))
      joined.addWhatBothKnow(bound, *this);
  joined.addLockstep(*this, other);
  return joined;
}

std::optional<Facts> Facts::widen(const Facts &other, bool takesForms) const {
  Facts widened;
  bool changed = false;
  for (const auto &[form, range] : bounds) {
    const Bound *theirs = other.find(form);
    Interval kept = range;
    if (!theirs || !range.contains(theirs->range)) {
      // A sign is what tells this iteration from earlier ones.
      auto isAbove = [&](int64_t lo) {
        return range.lo >= lo && other.proves(form, Interval::atLeast(lo));
      };
      auto isBelow = [&](int64_t hi) {
        return range.hi <= hi && other.proves(form, {-Interval::infinity, hi});
      };
      if (!isAbove(range.lo))
        kept.lo = isAbove(1) ? 1 : -Interval::infinity;
      if (!isBelow(range.hi))
        kept.hi = isBelow(-1) ? -1 : Interval::infinity;
    }
    changed |= kept != range;
    widened.add(form, kept);
  }
  if (!changed)
    return std::nullopt;
  if (!takesForms)
    return widened;
  for (const Bound &bound : other.bounds)
    if (!find(bound.form))
      widened.addWhatBothKnow(bound, *this);
  widened.addLockstep(*this, other);
  return widened;
}
