//===- Operations.cpp - Products, quotients and conditions, simplified ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Term.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;
using Kind = Atom::Kind;

static constexpr Interval truthValues = {0, 1};
/// No ring of event ids is longer.
static constexpr int64_t maxRotation = 8;

static Term makeAtom(Kind kind, ArrayRef<Term> operands, Interval range) {
  if (std::optional<int64_t> constant = range.getConstant())
    return *constant;
  if (llvm::none_of(operands, std::mem_fn(&Term::isLost)))
    for (const Term &operand : operands)
      if (!operand.getSummands().empty())
        return Term(
            operand.getSummands()[0].atom->algebra->get(kind, operands, range));
  return Interval::infinity;
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

static SmallVector<Term, 3> getFactors(const Atom *atom) {
  if (atom->kind == Kind::Product)
    return SmallVector<Term, 3>(atom->operands.begin(), atom->operands.end());
  return {Term(atom)};
}

static Term makeProduct(SmallVector<Term, 3> factors) {
  if (factors.size() < 2)
    return factors.empty() ? Term(1) : factors[0];
  llvm::sort(factors);
  Interval range = Interval::exactly(1);
  for (const Term &factor : factors)
    range = range * factor.getRange();
  return makeAtom(Kind::Product, factors, range);
}

Term check::operator*(const Term &a, const Term &b) {
  if (std::optional<int64_t> constant = a.getConstant())
    return Term().addScaled(b, *constant);
  Term product = Term().addScaled(a, b.getOffset());
  if (b.isLost())
    return b;
  for (auto [theirs, outer] : b.getSummands()) {
    Term partial = Term().addScaled(Term(theirs), a.getOffset());
    for (auto [mine, inner] : a.getSummands()) {
      SmallVector<Term, 3> factors = getFactors(mine);
      factors.append(getFactors(theirs));
      partial = partial.addScaled(makeProduct(std::move(factors)), inner);
    }
    product = product.addScaled(partial, outer);
  }
  return product;
}

//===----------------------------------------------------------------------===//
// Quotients
//===----------------------------------------------------------------------===//

Term check::getEvidentQuotient(const Term &a, const Term &divisor) {
  Term quotient;
  if (divisor.getSummands().empty()) {
    int64_t constant = divisor.getOffset();
    if (constant == 0)
      return quotient;
    quotient = llvm::divideFloorSigned(a.getOffset(), constant);
    for (auto [atom, factor] : a.getSummands())
      if (factor % constant == 0)
        quotient = quotient.addScaled(Term(atom), factor / constant);
    return quotient;
  }

  Term::Summand leading = divisor.getSummands().back();
  for (auto [atom, factor] : a.getSummands()) {
    SmallVector<Term, 3> rest = getFactors(atom);
    auto takeOut = [&](const Term &part) {
      auto *found = llvm::find(rest, part);
      return found != rest.end() && (rest.erase(found), true);
    };
    if (factor % leading.factor == 0 &&
        llvm::all_of(getFactors(leading.atom), takeOut))
      quotient = quotient.addScaled(makeProduct(std::move(rest)),
                                    factor / leading.factor);
  }
  return quotient;
}

static Interval getQuotientRange(Interval dividend, Interval divisor) {
  if (divisor.lo < 0)
    return {};
  if (divisor.lo != divisor.hi)
    return dividend.hull(Interval::exactly(0));
  return (dividend + Interval{1 - divisor.lo, 0}).divideInwards(divisor.lo);
}

Term check::floorDiv(const Term &a, const Term &b) {
  std::optional<int64_t> divisor = b.getConstant();
  if (divisor == 0)
    return Interval::infinity;
  if (divisor && *divisor < 0)
    return floorDiv(-a, -b);
  Term whole = getEvidentQuotient(a, b), rest = a - whole * b;
  if (rest == 0)
    return whole;
  if (!divisor)
    return makeAtom(Kind::Div, {a, b},
                    getQuotientRange(a.getRange(), b.getRange()));

  if (const Atom *inner = rest.getAtom(); inner && inner->kind == Kind::Div)
    if (const Term &first = inner->operands[1]; first.getConstant())
      return whole +
             floorDiv(inner->operands[0] + first * rest.getOffset(), first * b);
  int64_t common = std::gcd(rest.getContent(), *divisor);
  rest = rest.getForm(common) + rest.getOffset() / common;
  Term reduced = *divisor / common;
  return whole +
         makeAtom(Kind::Div, {rest, reduced},
                  getQuotientRange(rest.getRange(), reduced.getRange()));
}

Term check::ceilDiv(const Term &a, const Term &b) {
  return b.getRange().lo > 0 ? floorDiv(a + b - 1, b) : -floorDiv(-a, b);
}

/// Sees the remainder in `n - 4 * (n / 4)`, which unrolling leaves to a loop.
static Interval getDividendRange(const Term &term) {
  Interval range = term.getRange();
  for (auto [atom, factor] : term.getSummands()) {
    std::optional<int64_t> divisor = atom->kind == Kind::Quot
                                         ? atom->operands[1].getConstant()
                                         : std::nullopt;
    if (!divisor || factor % *divisor != 0)
      continue;
    int64_t times = -factor / *divisor;
    Term rest =
        term.addScaled(atom->operands[0] - Term(atom) * *divisor, -times);
    range =
        range.intersect(rest.getRange() + Interval{1 - *divisor, *divisor - 1} *
                                              Interval::exactly(times));
  }
  return range;
}

Term check::truncDiv(const Term &a, const Term &b) {
  Interval dividend = getDividendRange(a), divisor = b.getRange();
  if (b == 0)
    return Interval::infinity;
  if (divisor.hi <= 0)
    return -truncDiv(a, -b);
  if (divisor.lo >= 0 && (dividend.lo >= 0 || dividend.hi <= 0))
    return dividend.lo >= 0 ? floorDiv(a, b) : -floorDiv(-a, b);
  if (Term whole = getEvidentQuotient(a, b); whole * b == a)
    return whole;
  Interval range;
  if (std::optional<int64_t> constant = divisor.getConstant())
    range = dividend.hull(Interval::exactly(0)).divideInwards(*constant);
  return makeAtom(Kind::Quot, {a, b}, range);
}

/// Without the memo, a chain of choices would take exponential time.
static bool areSidesCongruent(const Atom *choice, int64_t modulus) {
  auto &known = choice->algebra->congruences;
  if (auto found = known.find({choice, modulus}); found != known.end())
    return found->second;
  bool answer = mod(choice->operands[1] - choice->operands[2], modulus) == 0;
  return known[{choice, modulus}] = answer;
}

Term check::mod(const Term &a, const Term &b) {
  std::optional<int64_t> modulus = b.getConstant();
  if (modulus == 0)
    return Interval::infinity;
  if (modulus && *modulus < 0)
    return -mod(-a, -b);
  Term rest = a - getEvidentQuotient(a, b) * b;
  if (rest == 0)
    return 0;
  if (!modulus) {
    Interval divisor = b.getRange();
    return makeAtom(Kind::Mod, {a, b},
                    divisor.lo < 0 ? Interval() : Interval{0, divisor.hi});
  }

  for (auto [atom, factor] : rest.getSummands()) {
    ArrayRef<Term> operands = atom->operands;
    if (atom->kind == Kind::Mod && mod(operands[1] * factor, b) == 0)
      return mod(rest.addScaled(operands[0] - Term(atom), factor), b);
    if (atom->kind == Kind::Select &&
        areSidesCongruent(atom, *modulus / std::gcd(factor, *modulus)))
      return mod(rest.addScaled(operands[1] - Term(atom), factor), b);
  }
  Interval quotient = getQuotientRange(rest.getRange(), b.getRange());
  // A counter keeps rotating even if it never wraps, or it would be pinned.
  bool isOnVariable = false;
  rest.forEachSymbol([&](const Atom *symbol) {
    isOnVariable |= symbol->source == Source::Variable;
  });
  if (std::optional<int64_t> constant = quotient.getConstant();
      constant && (!isOnVariable || *modulus > maxRotation))
    return rest - b * *constant;
  int64_t common = std::gcd(rest.getContent(), *modulus);
  if (common > 1)
    return mod(rest.getForm(common) + rest.getOffset() / common,
               *modulus / common) *
               common +
           rest.getOffset() % common;
  return makeAtom(Kind::Mod, {rest, b}, {0, *modulus - 1});
}

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

Term check::bitAnd(const Term &a, const Term &b) {
  std::optional<int64_t> mask = a.getConstant(), other = b.getConstant();
  if (mask && other)
    return *mask & *other;
  if (other)
    return bitAnd(b, a);
  if (mask && *mask >= 0 && llvm::isPowerOf2_64(*mask + 1))
    return *mask == 1 && truthValues.contains(b.getRange()) ? b
                                                            : mod(b, *mask + 1);
  if (mask && *mask < 0 && llvm::isPowerOf2_64(-*mask))
    return floorDiv(b, -*mask) * -*mask;
  if (a == b)
    return a;
  Interval range;
  for (Interval operand : {a.getRange(), b.getRange()})
    if (operand.lo >= 0)
      range = range.intersect({0, operand.hi});
  return makeAtom(Kind::And, {a, b}, range);
}

Term check::select(const Term &condition, const Term &a, const Term &b) {
  if (std::optional<int64_t> constant = condition.getConstant())
    return *constant ? a : b;
  if (a == b)
    return a;
  if (a == 1 && b == 0)
    return condition;
  Interval x = a.getRange(), y = b.getRange(), range = x.hull(y);
  if (condition == isAtLeast(a, b) || condition == isLess(b, a))
    range.lo = std::max(x.lo, y.lo);
  else if (condition == isAtLeast(b, a) || condition == isLess(a, b))
    range.hi = std::min(x.hi, y.hi);
  return makeAtom(Kind::Select, {condition, a, b}, range);
}

Term check::isAtLeast(const Term &a, const Term &b) {
  Term excess = a - b;
  Interval range = excess.getRange();
  if (range.lo >= 0 || range.hi < 0 || excess.isLost())
    return excess.isLost() ? excess : Term(range.lo >= 0);
  int64_t content = excess.getContent();
  return makeAtom(Kind::IsNonNegative,
                  excess.getForm(content) +
                      llvm::divideFloorSigned(excess.getOffset(), content),
                  truthValues);
}

Term check::isEqual(const Term &a, const Term &b) {
  Term difference = a - b;
  Interval range = difference.getRange();
  if (difference.isLost())
    return difference;
  if (!range.contains(0) || range.getConstant())
    return range.contains(0);
  if (truthValues.contains(range))
    return negate(difference);
  int64_t content = difference.getContent();
  if (difference.getOffset() % content != 0)
    return 0;
  if (difference.getSummands().back().factor < 0)
    content = -content;
  return makeAtom(Kind::IsZero,
                  difference.getForm(content) +
                      difference.getOffset() / content,
                  truthValues);
}

Term check::negate(const Term &condition) {
  const Atom *atom = condition.getAtom();
  if (atom && atom->kind == Kind::IsNonNegative && condition.getOffset() == 0)
    return isLess(atom->operands[0], 0);
  return 1 - condition;
}
