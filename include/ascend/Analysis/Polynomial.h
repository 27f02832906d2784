//===- Polynomial.h - Integer polynomials over numbered unknowns ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_POLYNOMIAL_H
#define ASCEND_ANALYSIS_POLYNOMIAL_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <optional>

namespace mlir::ascend {

/// A closed range. Arithmetic saturates at `infinity`, which means unbounded.
struct Interval {
  static constexpr int64_t infinity = int64_t(1) << 60;
  int64_t min = -infinity, max = infinity;

  static Interval point(int64_t value) { return {value, value}; }
  bool isBounded() const { return min > -infinity && max < infinity; }
  bool isEmpty() const { return min > max; }
  bool hasMultipleOf(int64_t divisor) const;
  bool intersects(Interval other) const {
    return min <= other.max && other.min <= max;
  }
  Interval join(Interval other) const {
    return {std::min(min, other.min), std::max(max, other.max)};
  }
  Interval intersect(Interval other) const {
    return {std::max(min, other.min), std::min(max, other.max)};
  }
  Interval operator+(Interval other) const;
  Interval operator*(Interval other) const;
  Interval operator-() const { return {-max, -min}; }
};

/// Names an unknown. Later atoms may be defined in terms of earlier ones.
using Atom = uint32_t;

/// Products are needed because strides are often run-time values. A result
/// that would be too large to keep is `unknown`, and stays so.
class Polynomial {
public:
  struct Term {
    /// In descending order, padded with zeros.
    std::array<Atom, 3> atoms;
    int64_t coefficient;

    bool has(Atom atom) const { return llvm::is_contained(atoms, atom); }
    bool isLinear() const { return atoms[1] == 0; }
    /// Without the coefficient.
    template <typename GetRange>
    Interval getRange(GetRange ofAtom) const {
      Interval range = ofAtom(atoms[0]);
      for (Atom atom : llvm::drop_begin(atoms))
        if (atom)
          range = range * ofAtom(atom);
      return range;
    }
    auto operator<=>(const Term &) const = default;
  };

  Polynomial(int64_t constant = 0);
  static Polynomial of(Atom atom);
  static Polynomial unknown();

  bool isKnown() const { return known; }
  std::optional<int64_t> asConstant() const {
    return known && terms.empty() ? std::optional(constant) : std::nullopt;
  }
  int64_t getConstantTerm() const { return constant; }
  ArrayRef<Term> getTerms() const { return terms; }
  bool hasAtom(function_ref<bool(Atom)> predicate) const;

  /// The range that it has if its atoms vary independently.
  template <typename GetRange>
  Interval getRange(GetRange ofAtom) const {
    if (!known)
      return {};
    Interval range = Interval::point(constant);
    for (const Term &term : terms)
      range = range + term.getRange(ofAtom) * Interval::point(term.coefficient);
    return range;
  }

  friend Polynomial operator+(const Polynomial &a, const Polynomial &b) {
    return a.addScaled(b, 1);
  }
  friend Polynomial operator-(const Polynomial &a, const Polynomial &b) {
    return a.addScaled(b, -1);
  }
  Polynomial operator-() const { return Polynomial().addScaled(*this, -1); }
  Polynomial operator*(const Polynomial &other) const;

  /// Unknown polynomials equal nothing.
  bool operator==(const Polynomial &other) const {
    return known && other.known && constant == other.constant &&
           terms == other.terms;
  }
  bool operator<(const Polynomial &other) const {
    return std::tie(constant, terms) < std::tie(other.constant, other.terms);
  }

  /// The quotient, if `divisor` is one term that divides every term.
  std::optional<Polynomial> divideExactly(const Polynomial &divisor) const;

  /// The sum of the terms that satisfy `keep`, without the constant.
  Polynomial filter(function_ref<bool(const Term &)> keep) const;

  /// `c` such that this is `c * atom + rest`, where `rest` lacks the atom.
  Polynomial getCofactor(Atom atom) const;
  Polynomial substitute(Atom atom, const Polynomial &replacement) const;

private:
  Polynomial addScaled(const Polynomial &other, int64_t scale) const;

  /// Sorted by atoms, with no zero coefficient.
  SmallVector<Term, 2> terms;
  int64_t constant = 0;
  bool known = true;
};

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_POLYNOMIAL_H
