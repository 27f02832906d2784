//===- History.h - Whether an earlier access meets the current one --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An earlier access keeps the terms of its site, with a `Source::Past` symbol
// for each symbol that may have changed since. Its guard is what relates those
// to the present: "the counter is now two more than it was", for one.

#ifndef ASCEND_LIB_ANALYSIS_CHECK_HISTORY_H
#define ASCEND_LIB_ANALYSIS_CHECK_HISTORY_H

#include "Program.h"

namespace mlir::ascend::check {

/// A site, with values for its pinned symbols.
struct Place {
  const Site *site;
  /// Numbers the places in the order in which they were first reached.
  unsigned number;
  /// Its extent, and then any limit.
  SmallVector<Extent, 1> extents;
  Interval hull;
  /// The symbols that it depends on and that may change.
  SmallVector<const Atom *, 2> moving;
  /// The guard of an access that has just been made.
  const Facts *firstGuard = nullptr;
};

/// Owns places and guards. Equal ones are the same object.
class History {
public:
  explicit History(Program &program) : program(program) {}

  const Place &getPlace(const Site &site,
                        function_ref<std::optional<Term>(const Atom *)> pinned);
  const Facts *getGuard(Facts facts);

  /// Whether an access that was made at `earlier`, and of which `guard` holds,
  /// may share a byte with one at `later`, where `now` holds.
  bool mayOverlap(const Place &earlier, const Facts *guard, const Place &later,
                  const Facts &now);

private:
  const Atom *getPast(const Atom *symbol);
  bool provesApart(const Place &earlier, const Facts &guard, const Place &later,
                   Facts facts);

  Program &program;
  std::deque<Place> places;
  DenseMap<const Site *,
           SmallVector<std::pair<SmallVector<int64_t, 1>, Place *>, 1>>
      placesOf;
  std::unordered_multimap<size_t, Facts> guards;
  DenseMap<const Atom *, const Atom *> pasts;
  /// The answers that hold whatever is known now.
  DenseMap<std::tuple<const Place *, const Facts *, const Place *>, bool>
      alwaysApart;
};

/// Whether two extents that both have bytes have none in common.
bool provesDisjoint(const Facts &facts, const Extent &a, const Extent &b);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_HISTORY_H
