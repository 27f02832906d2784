//===- Term.cpp - Sums of atoms, and their ranges -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Term.h"

#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;
using namespace mlir::ascend::check;

//===----------------------------------------------------------------------===//
// Interval
//===----------------------------------------------------------------------===//

static constexpr int64_t infinity = Interval::infinity;

/// A lower end never saturates upwards to infinity, nor an upper end downwards.
static Interval saturate(__int128 lo, __int128 hi) {
  return {int64_t(std::clamp<__int128>(lo, -infinity, infinity / 2)),
          int64_t(std::clamp<__int128>(hi, -infinity / 2, infinity))};
}

Interval Interval::operator+(Interval other) const {
  bool noLo = lo == -infinity || other.lo == -infinity;
  bool noHi = hi == infinity || other.hi == infinity;
  return saturate(noLo ? -infinity : __int128(lo) + other.lo,
                  noHi ? infinity : __int128(hi) + other.hi);
}

Interval Interval::operator*(Interval other) const {
  auto [least, most] =
      std::minmax({__int128(lo) * other.lo, __int128(lo) * other.hi,
                   __int128(hi) * other.lo, __int128(hi) * other.hi});
  return saturate(least, most);
}

Interval Interval::divideInwards(int64_t divisor) const {
  if (divisor < 0)
    return Interval{-hi, -lo}.divideInwards(-divisor);
  return {lo == -infinity ? lo : llvm::divideCeilSigned(lo, divisor),
          hi == infinity ? hi : llvm::divideFloorSigned(hi, divisor)};
}

//===----------------------------------------------------------------------===//
// Term
//===----------------------------------------------------------------------===//

static bool fits(__int128 value) {
  constexpr int64_t limit = int64_t(1) << 60;
  return -limit < value && value < limit;
}

Term::Term(int64_t constant)
    : offset(fits(constant) ? constant : 0), lost(!fits(constant)) {}

Term Term::getLost() { return infinity; }

const Atom *Term::getAtom() const {
  bool isAtom = summands.size() == 1 && summands[0].factor == 1;
  return isAtom ? summands[0].atom : nullptr;
}

int64_t Term::getFactor(const Atom *atom) const {
  for (const Summand &summand : summands)
    if (summand.atom == atom)
      return summand.factor;
  return 0;
}

int64_t Term::getContent() const {
  int64_t content = 0;
  for (const Summand &summand : summands)
    content = std::gcd(content, summand.factor);
  return content;
}

Term Term::getForm(int64_t divisor) const {
  Term form = *this;
  form.offset = 0;
  if (divisor != 1)
    for (Summand &summand : form.summands)
      summand.factor /= divisor;
  return form;
}

Interval Term::getRange() const {
  Interval range = lost ? Interval() : Interval::exactly(offset);
  for (auto [atom, factor] : summands)
    range = range + atom->range * Interval::exactly(factor);
  return range;
}

unsigned Term::getSize() const {
  unsigned size = 0;
  for (const Summand &summand : summands)
    size += summand.atom->size;
  return size;
}

bool Term::mentions(const Atom *symbol) const {
  return llvm::any_of(summands, [&](const Summand &summand) {
    return llvm::is_contained(summand.atom->symbols, symbol);
  });
}

void Term::forEachSymbol(function_ref<void(const Atom *)> callback) const {
  for (const Summand &summand : summands)
    llvm::for_each(summand.atom->symbols, callback);
}

Term Term::addScaled(const Term &other, int64_t factor) const {
  __int128 constant = offset + __int128(other.offset) * factor;
  if (lost || other.lost || !fits(constant))
    return getLost();
  Term sum(static_cast<int64_t>(constant));
  const Summand *mine = summands.begin();
  for (auto [atom, theirs] : other.summands) {
    for (; mine != summands.end() && mine->atom->age < atom->age; ++mine)
      sum.summands.push_back(*mine);
    __int128 total = __int128(theirs) * factor;
    if (mine != summands.end() && mine->atom == atom)
      total += (mine++)->factor;
    if (!fits(total))
      return getLost();
    if (total != 0)
      sum.summands.push_back({atom, int64_t(total)});
  }
  sum.summands.append(mine, summands.end());
  return sum;
}

bool Term::operator<(const Term &other) const {
  if (summands == other.summands)
    return offset < other.offset;
  return std::ranges::lexicographical_compare(
      summands, other.summands, [](const Summand &a, const Summand &b) {
        return std::pair(a.atom->age, a.factor) <
               std::pair(b.atom->age, b.factor);
      });
}

namespace mlir::ascend::check {
llvm::hash_code hash_value(const Term &term) {
  uint64_t hash = term.offset;
  for (auto [atom, factor] : term.summands)
    hash = (hash * 1000003 + atom->age) * 1000003 + factor;
  return llvm::hash_value(hash);
}
} // namespace mlir::ascend::check

//===----------------------------------------------------------------------===//
// Bounds
//===----------------------------------------------------------------------===//

namespace mlir::ascend::check {
std::pair<Term, Interval> normalize(const Term &term, Interval range) {
  int64_t scale = term.getContent();
  if (term.getSummands().back().factor < 0)
    scale = -scale;
  return {term.getForm(scale),
          (range + Interval::exactly(-term.getOffset())).divideInwards(scale)};
}

SmallVector<Term, 2> getSides(const Term &term, Interval range) {
  SmallVector<Term, 2> sides;
  if (range.lo != -infinity)
    sides.push_back(term - range.lo);
  if (range.hi != infinity)
    sides.push_back(range.hi - term);
  return sides;
}

Term cancel(const Atom *atom, const Term &rising, const Term &falling) {
  return (falling * rising.getFactor(atom))
      .addScaled(rising, -falling.getFactor(atom));
}
} // namespace mlir::ascend::check

//===----------------------------------------------------------------------===//
// Substitution and evaluation
//===----------------------------------------------------------------------===//

static Term rebuild(Atom::Kind kind, ArrayRef<Term> operands) {
  switch (kind) {
  case Atom::Kind::Product:
    return std::accumulate(operands.begin(), operands.end(), Term(1),
                           std::multiplies());
  case Atom::Kind::Div:
    return floorDiv(operands[0], operands[1]);
  case Atom::Kind::Quot:
    return truncDiv(operands[0], operands[1]);
  case Atom::Kind::Mod:
    return mod(operands[0], operands[1]);
  case Atom::Kind::And:
    return bitAnd(operands[0], operands[1]);
  case Atom::Kind::Select:
    return select(operands[0], operands[1], operands[2]);
  case Atom::Kind::IsNonNegative:
    return isAtLeast(operands[0], 0);
  case Atom::Kind::IsZero:
    return isEqual(operands[0], 0);
  case Atom::Kind::Symbol:
    break;
  }
  llvm_unreachable("a symbol has no operands to change");
}

Term Term::replace(
    function_ref<std::optional<Term>(const Atom *)> replacement) const {
  Term result = *this;
  for (auto [atom, factor] : summands) {
    std::optional<Term> value = replacement(atom);
    if (!value && !atom->operands.empty()) {
      SmallVector<Term, 3> operands;
      for (const Term &operand : atom->operands)
        operands.push_back(operand.replace(replacement));
      if (operands != atom->operands)
        value = rebuild(atom->kind, operands);
    }
    if (value)
      result = result.addScaled(*value - Term(atom), factor);
  }
  return result;
}

Term Term::replace(const Atom *atom, const Term &value) const {
  return replace([&](const Atom *other) {
    return other == atom ? std::optional(value) : std::nullopt;
  });
}

static std::optional<int64_t>
evaluateAtom(const Atom *atom, ArrayRef<std::optional<int64_t>> values) {
  if (atom->kind == Atom::Kind::Symbol)
    return values[atom->index];
  std::optional<int64_t> a = atom->operands[0].evaluate(values);
  if (!a)
    return a;
  if (atom->kind == Atom::Kind::Select)
    return atom->operands[*a ? 1 : 2].evaluate(values);
  if (atom->kind == Atom::Kind::IsNonNegative)
    return *a >= 0;
  if (atom->kind == Atom::Kind::IsZero)
    return *a == 0;

  for (const Term &operand : llvm::drop_begin(atom->operands)) {
    std::optional<int64_t> b = operand.evaluate(values);
    if (!a || !b)
      return std::nullopt;
    if (atom->kind == Atom::Kind::Product) {
      a = llvm::checkedMul(*a, *b);
    } else if (atom->kind == Atom::Kind::And) {
      a = *a & *b;
    } else if (*b == 0) {
      return std::nullopt;
    } else if (atom->kind == Atom::Kind::Quot) {
      a = *a / *b;
    } else {
      int64_t quotient = llvm::divideFloorSigned(*a, *b);
      a = atom->kind == Atom::Kind::Div ? quotient : *a - quotient * *b;
    }
  }
  return a;
}

std::optional<int64_t>
Term::evaluate(ArrayRef<std::optional<int64_t>> symbolValues) const {
  __int128 sum = offset;
  for (auto [atom, factor] : summands) {
    std::optional<int64_t> value = evaluateAtom(atom, symbolValues);
    if (!value || !fits(sum += __int128(*value) * factor))
      return std::nullopt;
  }
  return lost ? std::nullopt : std::optional(int64_t(sum));
}

//===----------------------------------------------------------------------===//
// Algebra
//===----------------------------------------------------------------------===//

Atom &Algebra::create() {
  Atom &atom = atoms.emplace_back();
  atom.age = atoms.size();
  atom.algebra = this;
  return atom;
}

const Atom *Algebra::createSymbol(Source source, Interval range) {
  Atom &symbol = create();
  symbol.source = source;
  symbol.index = symbols.size();
  symbols.push_back(&symbol);
  symbol.range = range;
  symbol.symbols.push_back(&symbol);
  return &symbol;
}

const Atom *Algebra::get(Atom::Kind kind, ArrayRef<Term> operands,
                         Interval range) {
  size_t hash = llvm::hash_combine(kind, llvm::hash_combine_range(operands));
  for (auto [_, atom] : llvm::make_range(operations.equal_range(hash)))
    if (atom->kind == kind && ArrayRef(atom->operands) == operands)
      return atom;

  Atom &atom = create();
  atom.kind = kind;
  atom.range = range;
  atom.operands.assign(operands);
  for (const Term &operand : operands) {
    atom.size += operand.getSize();
    operand.forEachSymbol([&](const Atom *symbol) {
      if (!llvm::is_contained(atom.symbols, symbol))
        atom.symbols.push_back(symbol);
    });
  }
  operations.emplace(hash, &atom);
  return &atom;
}
