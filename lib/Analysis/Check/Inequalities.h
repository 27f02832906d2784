//===- Inequalities.h - Linear constraints on integers --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_INEQUALITIES_H
#define ASCEND_LIB_ANALYSIS_CHECK_INEQUALITIES_H

#include "Term.h"

#include <map>

namespace mlir::ascend::check {

/// Each atom is an integer variable, of which nothing else is known.
class Inequalities {
public:
  void add(const Term &term, Interval range = Interval::atLeast(0));

  /// Whether it is certain that there is no solution. Every step burns `fuel`.
  bool isEmpty(int64_t &fuel) const;

private:
  void solve(const Term &zero);
  /// The variable whose elimination loses least, and whether it loses nothing.
  std::pair<const Atom *, bool> pickVariable() const;
  void eliminate(const Atom *variable, int64_t &fuel);
  std::optional<bool> isEmptyAtEachValue(int64_t &fuel) const;

  /// The keys are in the normal form of `normalize`.
  std::map<Term, Interval> ranges;
  bool isPlainlyEmpty = false;
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_INEQUALITIES_H
