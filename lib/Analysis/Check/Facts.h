//===- Facts.h - What is known about the symbols, as bounds on terms ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_FACTS_H
#define ASCEND_LIB_ANALYSIS_CHECK_FACTS_H

#include "Term.h"

namespace mlir::ascend::check {

/// A conjunction of bounds. Every operation may forget, and none invents.
class Facts {
public:
  struct Bound {
    /// As `normalize` leaves it.
    Term form;
    Interval range;
    bool operator==(const Bound &) const = default;
  };

  ArrayRef<Bound> getBounds() const { return bounds; }
  /// The bound that is recorded for exactly this form.
  const Bound *find(const Term &form) const;
  bool mentions(const Atom *symbol) const;
  /// Two quick tests, which err towards true and false in turn. The second is
  /// for sorted facts.
  bool mayMention(const Atom *symbol) const {
    return symbolBits & getBit(symbol);
  }
  bool hasSymbolOutside(const Facts &other) const {
    return symbolBits & ~other.symbolBits;
  }

  /// Records that `term` lies in `range`. False if that plainly cannot be.
  bool add(const Term &term, Interval range);
  bool add(const Facts &other);
  /// Whether facts imply that a term is not negative. A search that assumes
  /// things on its way passes one that draws on its own budget.
  using Oracle = function_ref<bool(const Facts &, const Term &)>;
  /// Like `add`, but searches for a contradiction first.
  bool restrict(const Term &term, Interval range, Oracle oracle = {});
  bool restrict(const Facts &other);
  /// The cases in which `condition` holds: none if it cannot.
  SmallVector<Facts, 1> assume(const Term &condition, Oracle oracle = {}) const;

  Interval getRange(const Term &term) const;
  bool proves(const Term &term, Interval range) const;
  bool provesAtLeast(const Term &a, const Term &b) const {
    return proves(a - b, Interval::atLeast(0));
  }
  std::optional<int64_t> getConstant(const Term &term) const;

  /// `term` without the choices that these facts decide.
  Term simplify(const Term &term) const;

  /// A term without `symbol` that is known to equal it.
  std::optional<Term> solveFor(const Atom *symbol) const;
  /// Each is false if the result is plainly contradictory.
  bool replace(function_ref<std::optional<Term>(const Atom *)> replacement,
               Oracle oracle = {});
  bool replace(const Atom *symbol, const Term &value);
  /// Keeps what the bounds on `symbol` say about other symbols.
  bool eliminate(const Atom *symbol);

  /// What holds in either case.
  Facts join(const Facts &other) const;
  /// Like `join`, but drops each end of a bound that `other` does not keep, or
  /// all but its sign, so that repeating it comes to rest. Gives nothing if
  /// `other` keeps them all. The forms of `other` are tried too if
  /// `takesForms`.
  std::optional<Facts> widen(const Facts &other, bool takesForms) const;

  /// Makes equal sets of bounds compare equal.
  void sort();
  bool operator==(const Facts &other) const { return bounds == other.bounds; }

private:
  static uint64_t getBit(const Atom *symbol) {
    return uint64_t(1) << symbol->index % 64;
  }
  void noteSymbols(const Term &form);
  void addWhatBothKnow(const Bound &mine, const Facts &other);
  void addLockstep(const Facts &a, const Facts &b);

  SmallVector<Bound, 0> bounds;
  /// Has the bit of every symbol in `bounds`, and perhaps others.
  uint64_t symbolBits = 0;
};

/// A lower bound of `term` under `facts`. The search has a fixed budget, and
/// ends as soon as it reaches `goal`.
int64_t findLowerBound(const Facts &facts, const Term &term, int64_t goal);

/// Finds contradictions that `findLowerBound` misses, by elimination and
/// case analysis. That is slow, so it is rationed.
class Refuter {
public:
  explicit Refuter(size_t programSize);
  /// Whether `facts` and `condition` cannot both hold.
  bool refutes(const Facts &facts, const Term &condition = 1);

private:
  int64_t allowance;
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_FACTS_H
