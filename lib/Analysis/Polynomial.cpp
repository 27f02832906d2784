//===- Polynomial.cpp - Integer polynomials over numbered unknowns --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr size_t maxTerms = 12;
static constexpr int64_t maxMagnitude = int64_t(1) << 48;

static int64_t saturate(__int128 value) {
  return std::clamp<__int128>(value, -Interval::infinity, Interval::infinity);
}

Interval Interval::operator+(Interval other) const {
  return {min == -infinity || other.min == -infinity
              ? -infinity
              : saturate(min + other.min),
          max == infinity || other.max == infinity ? infinity
                                                   : saturate(max + other.max)};
}

Interval Interval::operator*(Interval other) const {
  auto times = [](__int128 a, int64_t b) { return saturate(a * b); };
  auto [least, most] =
      std::minmax({times(min, other.min), times(min, other.max),
                   times(max, other.min), times(max, other.max)});
  return {least, most};
}

bool Interval::hasMultipleOf(int64_t divisor) const {
  return !isBounded() || llvm::divideFloorSigned(max, divisor) * divisor >= min;
}

static bool fits(__int128 value) {
  return value > -maxMagnitude && value < maxMagnitude;
}

Polynomial::Polynomial(int64_t constant)
    : constant(fits(constant) ? constant : 0), known(fits(constant)) {}

Polynomial Polynomial::of(Atom atom) {
  Polynomial result;
  result.terms.push_back({{atom, 0, 0}, 1});
  return result;
}

Polynomial Polynomial::unknown() { return maxMagnitude; }

bool Polynomial::hasAtom(function_ref<bool(Atom)> predicate) const {
  for (const Term &term : terms)
    for (Atom atom : term.atoms)
      if (atom && predicate(atom))
        return true;
  return false;
}

Polynomial Polynomial::addScaled(const Polynomial &other, int64_t scale) const {
  Polynomial sum = saturate(constant + __int128(other.constant) * scale);
  if (!known || !other.known || !sum.known)
    return unknown();
  const Term *a = terms.begin(), *b = other.terms.begin();
  while (a != terms.end() || b != other.terms.end()) {
    bool takeA =
        b == other.terms.end() || (a != terms.end() && a->atoms <= b->atoms);
    bool takeB =
        a == terms.end() || (b != other.terms.end() && b->atoms <= a->atoms);
    std::array<Atom, 3> atoms = takeA ? a->atoms : b->atoms;
    __int128 coefficient = takeA ? (a++)->coefficient : 0;
    if (takeB)
      coefficient += __int128((b++)->coefficient) * scale;
    if (!fits(coefficient))
      return unknown();
    if (coefficient)
      sum.terms.push_back({atoms, int64_t(coefficient)});
  }
  return sum.terms.size() > maxTerms ? unknown() : sum;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  if (!other.known)
    return unknown();
  Polynomial product = Polynomial().addScaled(*this, other.constant);
  for (const Term &b : other.terms) {
    Polynomial part;
    part.terms.push_back(b);
    product = product.addScaled(part, constant);
    for (const Term &a : terms) {
      std::array<Atom, 6> atoms;
      std::merge(a.atoms.begin(), a.atoms.end(), b.atoms.begin(), b.atoms.end(),
                 atoms.begin(), std::greater<>());
      if (atoms[3])
        return unknown();
      part.terms.front().atoms = {atoms[0], atoms[1], atoms[2]};
      product = product.addScaled(part, a.coefficient);
    }
  }
  return product;
}

std::optional<Polynomial>
Polynomial::divideExactly(const Polynomial &divisor) const {
  if (!known || !divisor.known ||
      divisor.terms.size() + (divisor.constant != 0) != 1)
    return std::nullopt;
  Term by = divisor.terms.empty() ? Term{{}, divisor.constant}
                                  : divisor.terms.front();
  Polynomial quotient = *this;
  for (Atom atom : by.atoms)
    if (atom)
      quotient = quotient.getCofactor(atom);
  quotient.constant /= by.coefficient;
  for (Term &term : quotient.terms)
    term.coefficient /= by.coefficient;
  if (quotient * divisor == *this)
    return quotient;
  return std::nullopt;
}

Polynomial Polynomial::filter(function_ref<bool(const Term &)> keep) const {
  Polynomial result;
  result.known = known;
  llvm::copy_if(terms, std::back_inserter(result.terms), keep);
  return result;
}

Polynomial Polynomial::getCofactor(Atom atom) const {
  Polynomial cofactor = known ? Polynomial() : unknown();
  for (Term term : terms) {
    auto *found = llvm::find(term.atoms, atom);
    if (found == term.atoms.end())
      continue;
    std::copy(found + 1, term.atoms.end(), found);
    term.atoms.back() = 0;
    Polynomial part = term.atoms[0] ? 0 : term.coefficient;
    if (term.atoms[0])
      part.terms.push_back(term);
    cofactor = cofactor + part;
  }
  return cofactor;
}

Polynomial Polynomial::substitute(Atom atom,
                                  const Polynomial &replacement) const {
  Polynomial cofactor = getCofactor(atom);
  if (!cofactor.known)
    return unknown();
  if (cofactor == 0)
    return *this;
  return filter([&](const Term &term) { return !term.has(atom); }) + constant +
         cofactor.substitute(atom, replacement) * replacement;
}
