//===- LowerBound.cpp - Proves inequalities by cancelling atoms -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// To bound a term from below, subtract something that is not negative and that
// cancels its last atom, then bound what is left. Presburger sets would be
// complete for linear terms, but cannot multiply by a run-time stride, and the
// checker asks thousands of such questions in a millisecond.

#include "Facts.h"

#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;
using Kind = Atom::Kind;

namespace {
/// One step of the search: the best lower bound of `form` found so far.
class Search {
public:
  /// `used` has a bit for each bound that the path to here has subtracted.
  struct Path {
    const Facts &facts;
    int &fuel;
    uint64_t used = 0;
    unsigned depth = 0;
  };
  static int64_t run(Path path, const Term &term, int64_t goal);

private:
  Search(Path path, Term form, int64_t goal)
      : path(path), form(std::move(form)), goal(goal),
        best(this->form.getRange().lo), last(this->form.getSummands().back()) {}

  bool isDone() const { return best >= goal || path.fuel <= 0; }
  bool isNonNegative(const Term &term) { return run(path, term, 0) >= 0; }
  void subtract(const Term &nonNegative, uint64_t used = 0);
  void subtractBound(const Term &term, Interval range, const Term &multiplier,
                     uint64_t used = 0);
  bool isIsolated(const Atom *atom) const;
  void useAtom(const Atom *atom, const Term &multiplier);
  void useQuotient(const Atom *atom, const Term &multiplier);
  void useTruncated(const Atom *atom, const Term &multiplier);
  void useRemainder(const Atom *atom, const Term &multiplier);
  void useCases(const Atom *atom, const Term &condition, const Term &ifTrue,
                const Term &ifFalse);

  Path path;
  Term form;
  int64_t goal, best;
  Term::Summand last;
};
} // namespace

int64_t Search::run(Path path, const Term &term, int64_t goal) {
  constexpr unsigned maxDepth = 12;
  int64_t evident = term.getRange().lo;
  if (evident >= goal || term.getSummands().empty() || --path.fuel < 0 ||
      ++path.depth > maxDepth)
    return evident;

  int64_t content = term.getContent();
  Interval offset = Interval::exactly(term.getOffset());
  int64_t formGoal = goal == Interval::infinity
                         ? goal
                         : llvm::divideCeilSigned(goal - offset.lo, content);
  Search search(path, term.getForm(content), formGoal);
  const Atom *atom = search.last.atom;
  search.useAtom(atom, 1);
  if (atom->kind == Kind::Product) {
    for (const Term &factor : atom->operands) {
      Term others = getEvidentQuotient(Term(atom), factor);
      if (!search.isDone() && search.isNonNegative(others))
        search.useAtom(factor.getAtom(), others);
    }
  }
  return (Interval::atLeast(search.best) * Interval::exactly(content) + offset)
      .lo;
}

void Search::subtract(const Term &nonNegative, uint64_t used) {
  int64_t factor = nonNegative.getFactor(last.atom);
  if (isDone() || factor == 0 || (factor > 0) != (last.factor > 0))
    return;
  int64_t scale = std::abs(factor);
  Term rest = (form * scale).addScaled(nonNegative, -std::abs(last.factor));
  Interval scaledGoal =
      Interval{-Interval::infinity, goal} * Interval::exactly(scale) +
      Interval::exactly(1 - scale);
  Path next = path;
  next.used |= used;
  // A blind alley must leave fuel for the other ways.
  int reserve = path.fuel / 4;
  path.fuel -= reserve;
  int64_t bound = run(next, rest, scaledGoal.hi);
  path.fuel = std::max(path.fuel, 0) + reserve;
  best = std::max(best, Interval::atLeast(bound).divideInwards(scale).lo);
}

/// Uses that `term` lies in `range`, and that `multiplier` is not negative.
void Search::subtractBound(const Term &term, Interval range,
                           const Term &multiplier, uint64_t used) {
  if (range.lo != -Interval::infinity && !isDone())
    subtract(multiplier * (term - range.lo), used);
  if (range.hi != Interval::infinity && !isDone())
    subtract(multiplier * (range.hi - term), used);
}

/// Whether the symbols of `atom` occur nowhere else.
bool Search::isIsolated(const Atom *atom) const {
  auto sharesSymbols = [&](const Term &term) {
    return llvm::any_of(term.getSummands(), [&](const Term::Summand &other) {
      return other.atom != atom &&
             llvm::any_of(other.atom->symbols, [&](const Atom *symbol) {
               return llvm::is_contained(atom->symbols, symbol);
             });
    });
  };
  return !sharesSymbols(form) &&
         llvm::none_of(path.facts.getBounds(), [&](const Facts::Bound &bound) {
           return sharesSymbols(bound.form);
         });
}

/// Uses all that is known about `atom`, where the last atom is `atom` times
/// `multiplier`.
void Search::useAtom(const Atom *atom, const Term &multiplier) {
  auto useFacts = [&](bool areLinear) {
    for (auto [index, bound] : llvm::enumerate(path.facts.getBounds())) {
      uint64_t bit = uint64_t(1) << index;
      if (!(path.used & bit) && bound.form.getFactor(atom) != 0 &&
          areLinear == bound.form.isLinear())
        subtractBound(bound.form, bound.range, multiplier, bit);
    }
  };
  useFacts(/*areLinear=*/true);
  subtractBound(Term(atom), atom->range, multiplier);
  useFacts(/*areLinear=*/false);
  if (isDone() || atom->kind == Kind::Symbol)
    return;
  // What the atom's definition says on its own is asked only once.
  if (Term alone = last.factor > 0 ? Term(atom) : -Term(atom);
      (form != alone || !path.facts.getBounds().empty() || path.depth > 1) &&
      isIsolated(atom))
    return subtractBound(
        alone, Interval::atLeast(findLowerBound({}, alone, Interval::infinity)),
        multiplier);
  if (atom->kind == Kind::Div)
    useQuotient(atom, multiplier);
  else if (atom->kind == Kind::Quot)
    useTruncated(atom, multiplier);
  else if (atom->kind == Kind::Mod)
    useRemainder(atom, multiplier);
  else if (atom->kind == Kind::Select)
    useCases(atom, atom->operands[0], atom->operands[1], atom->operands[2]);
  else if (atom->kind == Kind::IsNonNegative || atom->kind == Kind::IsZero)
    useCases(atom, Term(atom), 1, 0);
}

void Search::useQuotient(const Atom *atom, const Term &multiplier) {
  const Term &dividend = atom->operands[0], &divisor = atom->operands[1];
  Term quotient(atom), remainder = dividend - divisor * quotient;
  if (std::optional<int64_t> constant = divisor.getConstant()) {
    subtractBound(remainder, {0, *constant - 1}, multiplier);
    // On its own, the quotient's bound is rounded to an integer.
    Term alone = last.factor > 0 ? quotient : -quotient;
    if (form != alone && !isDone())
      subtractBound(alone,
                    Interval::atLeast(run(path, alone, Interval::infinity)),
                    multiplier);
    return;
  }
  if (!isNonNegative(divisor))
    return;
  subtract(remainder);
  subtract(divisor - 1 - remainder);
  if (!isDone() && isNonNegative(dividend)) {
    subtract(multiplier * (quotient - isNonNegative(dividend - divisor)));
    subtract(multiplier * (dividend - quotient));
  }
}

void Search::useTruncated(const Atom *atom, const Term &multiplier) {
  const Term &dividend = atom->operands[0], &divisor = atom->operands[1];
  if (std::optional<int64_t> constant = divisor.getConstant())
    subtractBound(dividend - divisor * Term(atom),
                  {1 - *constant, *constant - 1}, multiplier);
  if (isDone())
    return;
  auto divideBy = [&](const Term &positive) {
    return select(isAtLeast(dividend, 0), floorDiv(dividend, positive),
                  -floorDiv(-dividend, positive));
  };
  if (isNonNegative(divisor))
    useCases(atom, isAtLeast(dividend, 0), floorDiv(dividend, divisor),
             -floorDiv(-dividend, divisor));
  else
    useCases(atom, isAtLeast(divisor, 0), divideBy(divisor),
             -divideBy(-divisor));
}

void Search::useRemainder(const Atom *atom, const Term &multiplier) {
  const Term &dividend = atom->operands[0], &divisor = atom->operands[1];
  Term remainder(atom);
  if (!isNonNegative(divisor))
    return;
  for (const auto &[known, range] : path.facts.getBounds()) {
    const Atom *other = known.getAtom();
    if (!other || other->kind != Kind::Mod || range.lo != range.hi ||
        mod(other->operands[1], divisor) != 0)
      continue;
    Term congruent = mod(dividend - other->operands[0] + range.lo, divisor);
    if (congruent.getConstant())
      return subtractBound(remainder - congruent, {0, 0}, multiplier);
  }
  subtractBound(remainder - dividend + divisor * floorDiv(dividend, divisor),
                {0, 0}, multiplier);
  if (!divisor.getConstant()) {
    subtract(multiplier * remainder);
    subtract(multiplier * (divisor - 1 - remainder));
  }
}

void Search::useCases(const Atom *atom, const Term &condition,
                      const Term &ifTrue, const Term &ifFalse) {
  constexpr int costOfCopying = 4;
  path.fuel -= costOfCopying;
  ++atom->algebra->numSplits;
  int64_t least = goal;
  for (bool holds : {true, false}) {
    const Term &value = holds ? ifTrue : ifFalse;
    auto decide = [&](const Atom *other) {
      return other == atom ? std::optional(value) : std::nullopt;
    };
    auto proves = [&](const Facts &facts, const Term &nonNegative) {
      return run({facts, path.fuel, 0, path.depth}, nonNegative, 0) >= 0;
    };
    for (Facts &facts :
         path.facts.assume(holds ? condition : negate(condition), proves)) {
      if (!facts.replace(decide, proves))
        continue;
      least = std::min(least, run({facts, path.fuel, 0, path.depth},
                                  form.replace(decide), least));
      if (least <= best)
        return;
    }
  }
  best = std::max(best, std::min(least, Interval::infinity / 2));
}

static int64_t searchLowerBound(const Facts &facts, const Term &term,
                                int64_t goal) {
  Term known = term.replace([&](const Atom *atom) -> std::optional<Term> {
    for (const auto &[form, range] : facts.getBounds())
      if (range.lo == range.hi && form.getAtom() == atom)
        return range.lo;
    return std::nullopt;
  });
  int fuel = 300;
  int64_t bound = Search::run({facts, fuel}, known, goal);
  // The facts may be about the term as it was written.
  if (bound < goal && known != term && !known.getConstant())
    bound = std::max(bound, Search::run({facts, fuel}, term, goal));
  return bound;
}

int64_t check::findLowerBound(const Facts &facts, const Term &term,
                              int64_t goal) {
  int64_t evident = term.getRange().lo;
  if (evident >= goal || term.getSummands().empty())
    return evident;
  if (term.isLinear() && llvm::all_of(facts.getBounds(), [](const auto &bound) {
        return bound.form.isLinear();
      }))
    return std::max(evident, searchLowerBound(facts, term, goal));

  SmallVector<int64_t, 64> question;
  auto write = [&](const Term &part, Interval range) {
    question.append({int64_t(part.getSummands().size()), range.lo, range.hi});
    for (auto [atom, factor] : part.getSummands())
      question.append({atom->age, factor});
  };
  write(term, {term.getOffset(), goal});
  for (const auto &[form, range] : facts.getBounds())
    write(form, range);
  StringRef key(reinterpret_cast<const char *>(question.data()),
                question.size_in_bytes());
  constexpr size_t maxAnswers = 1 << 16;
  llvm::StringMap<int64_t> &answers =
      term.getSummands()[0].atom->algebra->lowerBounds;
  if (auto found = answers.find(key); found != answers.end())
    return found->second;
  int64_t bound = std::max(evident, searchLowerBound(facts, term, goal));
  if (answers.size() == maxAnswers)
    answers.clear();
  return answers[key] = bound;
}
