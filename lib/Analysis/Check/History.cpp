//===- History.cpp - Relates earlier accesses to the present --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "History.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

const Atom *History::getPast(const Atom *symbol) {
  const Atom *&past = pasts[symbol];
  if (!past)
    past = program.algebra.createSymbol(Source::Past, symbol->range);
  return past;
}

const Facts *History::getGuard(Facts facts) {
  facts.sort();
  llvm::hash_code hash = 0;
  for (const auto &[form, range] : facts.getBounds())
    hash = llvm::hash_combine(hash, form, range.lo, range.hi);
  for (auto &[_, known] : llvm::make_range(guards.equal_range(hash)))
    if (known == facts)
      return &known;
  return &guards.emplace(hash, std::move(facts))->second;
}

void History::keepOnly(DenseSet<const Facts *> live) {
  for (const Place &place : places)
    live.insert(place.firstGuard);
  std::erase_if(
      guards, [&](const auto &entry) { return !live.contains(&entry.second); });
  alwaysApart.clear();
  replaced.clear();
  manyGuards = std::max(manyGuards, guards.size() + places.size());
}

const Place &
History::getPlace(const Site &site,
                  function_ref<std::optional<Term>(const Atom *)> pinned) {
  SmallVector<int64_t, 1> key;
  site.forEachTerm([&](const Term &term) {
    term.forEachSymbol([&](const Atom *symbol) {
      if (std::optional<Term> value = pinned(symbol))
        key.push_back(value->getOffset());
    });
  });
  auto &known = placesOf[&site];
  for (auto &[values, place] : known)
    if (values == key)
      return *place;

  Place &place = places.emplace_back(&site, places.size());
  known.emplace_back(key, &place);
  place.extents.push_back(site.extent.replace(pinned));
  if (site.limit)
    place.extents.push_back(site.limit->replace(pinned));
  for (const Extent &extent : place.extents)
    place.hull = place.hull.intersect(getHull(extent, site.origin));
  auto addMoving = [&](const Term &term) {
    term.forEachSymbol([&](const Atom *symbol) {
      if (program.changing.contains(symbol) && !program.isPinned(symbol) &&
          !llvm::is_contained(place.moving, symbol))
        place.moving.push_back(symbol);
    });
  };
  for (const Extent &extent : place.extents)
    extent.forEachTerm(addMoving);
  for (const Atom *counter : site.counters)
    addMoving(Term(counter));
  for (const Facts::Bound &bound : site.context->getBounds())
    if (isThorough || llvm::any_of(place.moving, [&](const Atom *symbol) {
          return bound.form.mentions(symbol);
        }))
      addMoving(bound.form);

  Facts guard;
  for (const Atom *symbol : place.moving)
    guard.add(Term(symbol) - Term(getPast(symbol)), Interval::exactly(0));
  place.firstGuard = getGuard(std::move(guard));
  return place;
}

const Place &History::getBlurred(const Site &site, Interval hull) {
  const Place *&place = blurred[{getKind(site), hull}];
  if (!place)
    place = &places.emplace_back(Place{.site = &site,
                                       .number = unsigned(places.size()),
                                       .hull = hull,
                                       .firstGuard = getGuard({})});
  return *place;
}

Term History::getSpareSymbol(size_t index) {
  if (index == spareSymbols.size())
    spareSymbols.push_back(program.algebra.createSymbol(Source::Past, {}));
  return Term(spareSymbols[index]);
}

/// A stride such as `max(min(m, 4096), 1)` leads the search into all its cases.
/// Here each such value that no loop changes is a symbol with its range.
bool History::provesDisjointByNames(const Facts &facts, const Extent &earlier,
                                    const Extent &later) {
  llvm::SmallMapVector<const Atom *, Term, 4> names;
  auto getName = [&](const Atom *atom) -> std::optional<Term> {
    if (atom->kind == Atom::Kind::Symbol || atom->kind == Atom::Kind::Product ||
        llvm::any_of(atom->symbols, [&](const Atom *symbol) {
          return symbol->source == Source::Past ||
                 program.changing.contains(symbol);
        }))
      return std::nullopt;
    return names.try_emplace(atom, getSpareSymbol(names.size())).first->second;
  };
  Extent first = earlier.replace(getName), second = later.replace(getName);
  if (names.empty())
    return false;
  Facts named = facts;
  bool isPossible = named.replace(getName);
  for (const auto &[atom, name] : names)
    isPossible &= named.add(name, facts.getRange(Term(atom)));
  return !isPossible || provesDisjoint(named, first, second);
}

/// Records that some byte lies in all of the extents.
bool History::addCommonByte(Facts &facts, ArrayRef<Extent> earlier,
                            ArrayRef<Extent> later) {
  size_t used = 0;
  auto takeSymbol = [&] { return getSpareSymbol(used++); };
  auto addBelow = [&](const Term &index, const Term &count) {
    return facts.add(index, Interval::atLeast(0)) &&
           facts.add(count - index, Interval::atLeast(1));
  };
  Term address = takeSymbol();
  for (const Extent &extent : llvm::concat<const Extent>(earlier, later)) {
    Term column = address - extent.offset;
    for (const auto &[count, stride] : extent.repeats) {
      Term row = count == 1 ? 0 : takeSymbol();
      if (!addBelow(row, count))
        return false;
      column = column - row * stride;
    }
    if (!addBelow(column, extent.bytes))
      return false;
  }
  return true;
}

bool History::provesApart(const Place &earlier, const Facts &guard,
                          const Place &later, Facts facts, bool isLastResort) {
  ++numQuestions;
  // Where the guard says what a symbol was, that stands in for it, so that the
  // two accesses come to share their products and quotients.
  auto getEarlierValue = [&](const Atom *atom) -> std::optional<Term> {
    if (!program.changing.contains(atom))
      return std::nullopt;
    std::optional<Term> value = guard.solveFor(getPast(atom));
    return value && value->isLinear() ? *value : Term(getPast(atom));
  };
  Facts then = *earlier.site->context;
  for (const Atom *symbol : earlier.moving)
    if (!facts.add(*getEarlierValue(symbol), symbol->range))
      return true;
  auto extents =
      llvm::map_to_vector<1>(earlier.extents, [&](const Extent &extent) {
        return extent.replace(getEarlierValue);
      });
  Facts learned = guard;
  bool isPossible = then.replace(getEarlierValue) && learned.add(then);
  for (const Extent *occupied :
       {&std::as_const(extents[0]), &later.extents[0]}) {
    isPossible &= learned.add(occupied->bytes, Interval::atLeast(1));
    for (const Extent::Repeat &repeat : occupied->repeats)
      isPossible &= learned.add(repeat.count, Interval::atLeast(1));
  }
  Facts all = facts;
  if (!isPossible || !all.add(learned))
    return true;

  bool areComparable =
      earlier.site->space == later.site->space && !later.site->space->untraced;
  if (isLastResort)
    return (areComparable &&
            (provesDisjointByNames(all, extents[0], later.extents[0]) ||
             !addCommonByte(all, extents, later.extents))) ||
           refuter.refutes(all);
  if (areComparable)
    for (const Extent &first : extents)
      for (const Extent &second : later.extents)
        if (provesDisjoint(all, first, second))
          return true;
  return !facts.restrict(learned);
}

bool History::mayOverlap(const Place &earlier, const Facts *guard,
                         const Place &later, const Facts &now) {
  ++numRecalls;
  if (earlier.isBlurred())
    return true;
  const Facts &context = *later.site->context;
  auto [answer, isNew] = alwaysApart.try_emplace({&earlier, guard, &later});
  if (isNew)
    answer->second = provesApart(earlier, *guard, later, context);
  if (answer->second)
    return false;
  Facts facts = now;
  if (!facts.restrict(context) || provesApart(earlier, *guard, later, facts))
    return false;
  answer->second =
      provesApart(earlier, *guard, later, context, /*isLastResort=*/true);
  return !answer->second &&
         !provesApart(earlier, *guard, later, facts, /*isLastResort=*/true);
}
