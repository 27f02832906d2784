//===- Term.h - Integer values as polynomials over symbols ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_TERM_H
#define ASCEND_LIB_ANALYSIS_CHECK_TERM_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/StringMap.h"

#include <deque>
#include <unordered_map>

namespace mlir::ascend::check {

/// An interval of integers whose ends saturate at `infinity`.
struct Interval {
  static constexpr int64_t infinity = int64_t(1) << 62;
  int64_t lo = -infinity, hi = infinity;

  static Interval exactly(int64_t value) { return {value, value}; }
  static Interval atLeast(int64_t value) { return {value, infinity}; }
  bool isEmpty() const { return lo > hi; }
  bool contains(Interval other) const {
    return lo <= other.lo && other.hi <= hi;
  }
  bool contains(int64_t value) const { return lo <= value && value <= hi; }
  std::optional<int64_t> getConstant() const {
    return lo == hi ? std::optional(lo) : std::nullopt;
  }
  Interval hull(Interval other) const {
    return {std::min(lo, other.lo), std::max(hi, other.hi)};
  }
  Interval intersect(Interval other) const {
    return {std::max(lo, other.lo), std::min(hi, other.hi)};
  }
  Interval operator+(Interval other) const;
  Interval operator*(Interval other) const;
  /// The integers whose product with `divisor`, which is not 0, lies in here.
  Interval divideInwards(int64_t divisor) const;
  auto operator<=>(const Interval &) const = default;
};

struct Atom;

/// A constant plus multiples of atoms. A condition is a term that is 0 or 1.
/// Arithmetic whose numbers outgrow 60 bits gives a term that is `isLost`, and
/// about which nothing can be proven.
class Term {
public:
  struct Summand {
    const Atom *atom;
    int64_t factor;
    bool operator==(const Summand &) const = default;
  };

  Term(int64_t constant = 0);
  explicit Term(const Atom *atom) : summands({{atom, 1}}) {}

  /// Ordered by the atoms' age, so that the last is never part of another.
  ArrayRef<Summand> getSummands() const { return summands; }
  int64_t getOffset() const { return offset; }
  bool isLost() const { return lost; }
  std::optional<int64_t> getConstant() const {
    return summands.empty() && !lost ? std::optional(offset) : std::nullopt;
  }
  /// The atom, if this is an atom plus a constant.
  const Atom *getAtom() const;
  int64_t getFactor(const Atom *atom) const;
  /// The greatest common divisor of the factors.
  int64_t getContent() const;
  /// This without its constant, divided by a divisor of its content.
  Term getForm(int64_t divisor = 1) const;
  /// What follows from the ranges of the symbols alone.
  Interval getRange() const;
  /// The number of atoms, nested ones included.
  unsigned getSize() const;
  /// Whether all its atoms are symbols.
  bool isLinear() const { return getSize() == summands.size(); }
  bool mentions(const Atom *symbol) const;
  void forEachSymbol(function_ref<void(const Atom *)> callback) const;

  /// Replaces each atom for which `replacement` gives a term, outermost first.
  Term
  replace(function_ref<std::optional<Term>(const Atom *)> replacement) const;
  Term replace(const Atom *atom, const Term &value) const;

  /// Fails on a symbol with no value, on overflow and on division by zero.
  std::optional<int64_t>
  evaluate(ArrayRef<std::optional<int64_t>> symbolValues) const;

  /// This plus `factor` times `other`.
  Term addScaled(const Term &other, int64_t factor) const;
  bool operator==(const Term &) const = default;
  bool operator<(const Term &other) const;
  friend llvm::hash_code hash_value(const Term &term);

private:
  static Term getLost();

  SmallVector<Summand, 2> summands;
  int64_t offset = 0;
  bool lost = false;
};

inline Term operator+(const Term &a, const Term &b) {
  return a.addScaled(b, 1);
}
inline Term operator-(const Term &a, const Term &b) {
  return a.addScaled(b, -1);
}
inline Term operator-(const Term &a) { return Term().addScaled(a, -1); }
Term operator*(const Term &a, const Term &b);
Term floorDiv(const Term &a, const Term &b);
Term ceilDiv(const Term &a, const Term &b);
Term truncDiv(const Term &a, const Term &b);
/// The remainder of `floorDiv`.
Term mod(const Term &a, const Term &b);
Term bitAnd(const Term &a, const Term &b);
Term select(const Term &condition, const Term &a, const Term &b);
Term isAtLeast(const Term &a, const Term &b);
Term isEqual(const Term &a, const Term &b);
Term negate(const Term &condition);
inline Term isLess(const Term &a, const Term &b) { return isAtLeast(b, a + 1); }
inline Term either(const Term &a, const Term &b) {
  return negate(bitAnd(negate(a), negate(b)));
}
/// The multiple of `divisor` that can be seen in `a`, as a quotient.
Term getEvidentQuotient(const Term &a, const Term &divisor);

/// The same bound on a form with no constant, no common factor and a positive
/// last factor. `term` has an atom.
std::pair<Term, Interval> normalize(const Term &term, Interval range);
/// The terms that are not negative if `term` lies in `range`.
SmallVector<Term, 2> getSides(const Term &term, Interval range);
/// A sum of positive multiples of the two in which `atom` cancels out.
Term cancel(const Atom *atom, const Term &rising, const Term &falling);

/// Where the value of a symbol comes from.
enum class Source : uint8_t {
  /// The launch: an argument, a field of one, or the core's number.
  Input,
  /// The contents of a tensor, or floating-point arithmetic.
  Data,
  /// Something that is not modelled. No run can choose its value.
  Unknown,
  /// Assignments of the program.
  Variable,
  /// What another symbol was when an earlier access was made.
  Past,
};

class Algebra;

/// A symbol, or an operation that polynomials cannot express. Equal atoms are
/// the same object.
struct Atom {
  enum class Kind : uint8_t {
    Symbol,
    Product,
    Div,
    Mod,
    /// Rounds towards zero.
    Quot,
    And,
    Select,
    IsNonNegative,
    IsZero
  };
  Kind kind = Kind::Symbol;
  Source source = Source::Variable;
  unsigned age = 0, size = 1;
  /// Numbers the symbols from 0.
  unsigned index = 0;
  Interval range;
  SmallVector<Term, 0> operands;
  SmallVector<const Atom *, 2> symbols;
  Algebra *algebra = nullptr;
};

/// Owns atoms.
class Algebra {
public:
  Algebra() = default;
  Algebra(const Algebra &) = delete;

  const Atom *createSymbol(Source source, Interval range);
  unsigned getNumSymbols() const { return symbols.size(); }
  const Atom *getSymbol(unsigned index) const { return symbols[index]; }
  /// The atom for an operation that is already as simple as it gets.
  const Atom *get(Atom::Kind kind, ArrayRef<Term> operands, Interval range);

  /// Answers that were hard to find, by the bytes of their question.
  llvm::StringMap<int64_t> lowerBounds;
  /// How often the search for those has split into cases, its dearest move.
  int64_t numSplits = 0;
  /// Whether both sides of a choice leave one remainder by a modulus.
  DenseMap<std::pair<const Atom *, int64_t>, bool> congruences;

private:
  Atom &create();

  std::deque<Atom> atoms;
  std::unordered_multimap<size_t, const Atom *> operations;
  std::vector<const Atom *> symbols;
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_TERM_H
