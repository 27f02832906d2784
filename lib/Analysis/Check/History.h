//===- History.h - Whether an earlier access meets the current one --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// An earlier access keeps the terms of its site, with a `Source::Past` symbol
// for each symbol that may have changed since. Its guard is what relates those
// to the present: "the counter is now two more than it was", for one.

#ifndef ASCEND_LIB_ANALYSIS_CHECK_HISTORY_H
#define ASCEND_LIB_ANALYSIS_CHECK_HISTORY_H

#include "Program.h"

#include <map>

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

  /// Whether it stands for any access of its site's `SiteKind` within `hull`.
  bool isBlurred() const { return extents.empty(); }
};

/// What the accesses of a blurred place have in common.
using SiteKind = std::tuple<unsigned, std::optional<Pipe>, bool, PipeMask>;
inline SiteKind getKind(const Site &site) {
  return {site.space->number, site.pipe, site.writes, site.watchers};
}

/// Owns places and guards. Equal ones are the same object.
class History {
public:
  History(Program &program, Refuter &refuter, bool isThorough)
      : isThorough(isThorough), program(program), refuter(refuter) {}

  const Place &getPlace(const Site &site,
                        function_ref<std::optional<Term>(const Atom *)> pinned);
  const Place &getBlurred(const Site &site, Interval hull);
  const Facts *getGuard(Facts facts);
  /// What guards have become when `symbol` was replaced by `value`: null if
  /// they could not hold. A nest of loops comes to each replacement many times.
  using GuardChanges = llvm::SmallDenseMap<const Facts *, const Facts *, 4>;
  GuardChanges &getReplaced(const Atom *symbol, const Term &value) {
    return replaced[{symbol->index, value}];
  }
  /// Frees what only another pass over the same code would use.
  void leaveNest() { replaced.clear(); }
  /// Whether so many guards have been made that `keepOnly` pays.
  bool hasManyGuards() const { return guards.size() > manyGuards; }
  /// Frees all other guards, but for the first of each place.
  void keepOnly(DenseSet<const Facts *> live);

  /// Whether an access that was made at `earlier`, and of which `guard` holds,
  /// may share a byte with one at `later`, where `now` holds.
  bool mayOverlap(const Place &earlier, const Facts *guard, const Place &later,
                  const Facts &now);

  const bool isThorough;
  /// How often `mayOverlap` was asked, and how often it had to work for it.
  int64_t numRecalls = 0, numQuestions = 0;

private:
  const Atom *getPast(const Atom *symbol);
  bool provesApart(const Place &earlier, const Facts &guard, const Place &later,
                   Facts facts, bool isLastResort = false);
  bool provesDisjointByNames(const Facts &facts, const Extent &earlier,
                             const Extent &later);
  Term getSpareSymbol(size_t index);
  bool addCommonByte(Facts &facts, ArrayRef<Extent> earlier,
                     ArrayRef<Extent> later);

  Program &program;
  Refuter &refuter;
  std::deque<Place> places;
  DenseMap<const Site *,
           SmallVector<std::pair<SmallVector<int64_t, 1>, Place *>, 1>>
      placesOf;
  std::map<std::pair<SiteKind, Interval>, const Place *> blurred;
  std::unordered_multimap<size_t, Facts> guards;
  size_t manyGuards = 1 << 14;
  std::map<std::pair<unsigned, Term>, GuardChanges> replaced;
  DenseMap<const Atom *, const Atom *> pasts;
  /// For the address of a byte, and for the rows that it lies in.
  SmallVector<const Atom *> spareSymbols;
  /// The answers that hold whatever is known now.
  DenseMap<std::tuple<const Place *, const Facts *, const Place *>, bool>
      alwaysApart;
};

/// Whether two extents that both have bytes have none in common.
bool provesDisjoint(const Facts &facts, const Extent &a, const Extent &b);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_HISTORY_H
