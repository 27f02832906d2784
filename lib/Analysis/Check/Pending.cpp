//===- Pending.cpp - Follows accesses through flags, barriers and merges --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Pending.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;
using Record = Pending::Record;

static unsigned getNumber(const Record &record) { return record.place->number; }

static bool isSettled(const Record &record) {
  return (record.place->site->watchers & ~PipeMask(record.known)) == 0;
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

/// Whoever learns of an access learns of the earlier ones of its pipe, so those
/// on the same bytes need not be followed any further.
static bool supersedes(const Place &later, const Record &record) {
  const Place &earlier = *record.place;
  if (!later.hull.contains(earlier.hull) ||
      later.site->region != earlier.site->region ||
      later.site->pipe != earlier.site->pipe ||
      (earlier.site->writes && !later.site->writes) ||
      (later.site->space->isInPlace &&
       (later.site != earlier.site || earlier.isBlurred())))
    return false;
  const Extent &extent = later.extents[0];
  if (!extent.repeats.empty() || later.extents.size() > 1)
    return false;
  if ((extent.offset - later.site->origin).getConstant() &&
      extent.bytes.getConstant())
    return true;
  return !earlier.isBlurred() && record.guard == earlier.firstGuard &&
         earlier.extents[0].repeats.empty() &&
         earlier.extents[0].offset == extent.offset &&
         earlier.extents[0].bytes == extent.bytes;
}

void Pending::add(const Place &place) {
  if (!place.site->watchers)
    return;
  std::erase_if(
      records, [&](const Record &record) { return supersedes(place, record); });
  records.insert(std::ranges::upper_bound(records, place.number, {}, getNumber),
                 {&place, place.firstGuard, 0});
}

static bool mayMeet(const Place &earlier, const Place &later) {
  const Space &a = *earlier.site->space, &b = *later.site->space;
  if (a.untraced || b.untraced)
    return a.isGlobal() == b.isGlobal() && a.isInPlace == b.isInPlace;
  return &a == &b && !earlier.hull.intersect(later.hull).isEmpty() &&
         (earlier.isBlurred() || earlier.site->region == later.site->region);
}

void Pending::forEachRival(const Place &place,
                           function_ref<void(const Record &)> callback) {
  const Site &site = *place.site;
  PipeMask pipe = getMask(site.pipe);
  std::erase_if(records, [&](const Record &record) {
    const Site &earlier = *record.place->site;
    if (earlier.watchedUntil < site.horizon && !record.place->isBlurred())
      return true;
    if ((earlier.watchers & pipe & ~PipeMask(record.known)) &&
        (earlier.writes || site.writes) && mayMeet(*record.place, place))
      callback(record);
    return false;
  });
}

void Pending::set(PipePair pair, unsigned bit) {
  PipeMask ends = getMask(pair.from) | getMask(pair.to);
  for (Record &record : records)
    if (record.place->site->pipe == pair.from || (record.known & ends))
      record.known |= Knowledge(1) << bit;
}

void Pending::wait(unsigned bit, Knowledge learned) {
  Knowledge flag = Knowledge(1) << bit;
  for (Record &record : records)
    if (record.known & flag)
      record.known = (record.known | learned) & ~flag;
  std::erase_if(records, isSettled);
}

void Pending::barrier(Pipe pipe, Knowledge learned) {
  for (Record &record : records)
    if (record.place->site->pipe == pipe)
      record.known |= learned;
  std::erase_if(records, isSettled);
}

void Pending::moveBits(ArrayRef<std::pair<unsigned, unsigned>> moves) {
  if (llvm::all_of(moves, [](auto move) { return move.first == move.second; }))
    return;
  for (Record &record : records) {
    Knowledge moved = PipeMask(record.known);
    for (auto [from, to] : moves)
      moved |= (record.known >> from & 1) << to;
    record.known = moved;
  }
}

void Pending::blur(History &history, const Site &current, size_t numSharp) {
  auto getDistance = [&](const Record &record) -> int64_t {
    // Within a nest of loops, what is far in the text may be near in time.
    constexpr int64_t largeNest = 512;
    const Site &site = *record.place->site;
    int64_t distance = std::abs(int64_t(site.number) - current.number);
    if (record.place->isBlurred())
      return Interval::infinity;
    return site.horizon == current.horizon && distance < largeNest ? 0
                                                                   : distance;
  };
  auto distances = llvm::map_to_vector(records, getDistance);
  std::ranges::nth_element(distances, distances.begin() + numSharp);

  struct Group {
    const Site *site;
    Interval hull;
  };
  std::map<std::pair<SiteKind, Knowledge>, Group> groups;
  std::erase_if(records, [&](const Record &record) {
    const Place &place = *record.place;
    if (getDistance(record) <= distances[numSharp] && !place.isBlurred())
      return false;
    auto [entry, isNew] = groups.try_emplace(
        {getKind(*place.site), record.known}, place.site, place.hull);
    entry->second.hull = entry->second.hull.hull(place.hull);
    return true;
  });
  for (const auto &[key, group] : groups) {
    const Place &place = history.getBlurred(*group.site, group.hull);
    records.push_back({&place, place.firstGuard, key.second});
  }
  std::ranges::stable_sort(records, {}, getNumber);
}

//===----------------------------------------------------------------------===//
// Guards
//===----------------------------------------------------------------------===//

void Pending::changeGuards(History &history,
                           function_ref<bool(const Record &)> applies,
                           function_ref<bool(Facts &)> change) {
  llvm::SmallDenseMap<const Facts *, const Facts *, 16> changed;
  for (Record &record : records) {
    if (!applies(record))
      continue;
    auto [entry, isNew] = changed.try_emplace(record.guard);
    if (isNew)
      if (Facts guard = *record.guard; change(guard))
        entry->second = history.getGuard(std::move(guard));
    record.guard = entry->second;
  }
  if (!changed.empty())
    std::erase_if(records, [](const Record &record) { return !record.guard; });
}

void Pending::changeGuardsOn(History &history, const Atom *symbol,
                             function_ref<bool(Facts &)> change) {
  changeGuards(
      history,
      [&](const Record &record) { return record.guard->mentions(symbol); },
      change);
}

void Pending::replace(History &history, const Atom *symbol, const Term &value) {
  History::GuardChanges &changed = history.getReplaced(symbol, value);
  for (Record &record : records) {
    if (!record.guard->mayMention(symbol))
      continue;
    auto [entry, isNew] = changed.try_emplace(record.guard, record.guard);
    if (isNew && record.guard->mentions(symbol)) {
      Facts guard = *record.guard;
      entry->second = guard.replace(symbol, value)
                          ? history.getGuard(std::move(guard))
                          : nullptr;
    }
    record.guard = entry->second;
  }
  std::erase_if(records, [](const Record &record) { return !record.guard; });
}

void Pending::remember(History &history, const Pending &other,
                       ArrayRef<Facts::Bound> bounds) {
  constexpr size_t maxGuardSize = 12;
  if (bounds.empty())
    return;
  changeGuards(
      history,
      [&](const Record &record) {
        return !llvm::is_contained(std::ranges::equal_range(other.records,
                                                            getNumber(record),
                                                            {}, getNumber),
                                   record);
      },
      [&](Facts &guard) {
        Facts narrowed = guard;
        for (const auto &[form, range] : bounds)
          if (!narrowed.restrict(form, range))
            return false;
        if (narrowed.getBounds().size() <= maxGuardSize)
          guard = std::move(narrowed);
        return true;
      });
}

//===----------------------------------------------------------------------===//
// Merging
//===----------------------------------------------------------------------===//

/// Whether every race of `special` is one of `general` too.
static bool covers(const Record &general, const Record &special) {
  if (general.known & ~special.known)
    return false;
  if (general.guard == special.guard)
    return true;
  if (general.guard->hasSymbolOutside(*special.guard))
    return false;
  // Guards are sorted, so one pass finds each form.
  ArrayRef<Facts::Bound> rest = special.guard->getBounds();
  return llvm::all_of(general.guard->getBounds(), [&](const auto &bound) {
    rest = rest.drop_until(
        [&](const auto &other) { return other.form == bound.form; });
    return !rest.empty() && bound.range.contains(rest.front().range);
  });
}

/// Whether the numbers have outgrown every ring.
static bool isLarge(Interval range) {
  constexpr int64_t small = 10;
  return llvm::any_of(ArrayRef{range.lo, range.hi}, [](int64_t end) {
    return std::abs(end) > small && std::abs(end) != Interval::infinity;
  });
}

/// Whether one guard for both loses nothing, or only what widening must. There
/// are few remainders, so those are never widened.
static bool areAlike(const Facts &a, const Facts &b, Merge merge) {
  if (a.getBounds().size() != b.getBounds().size())
    return false;
  unsigned differences = 0;
  for (auto [mine, theirs] : llvm::zip(a.getBounds(), b.getBounds())) {
    if (mine.form != theirs.form)
      return false;
    if (mine.range == theirs.range)
      continue;
    const Atom *atom = mine.form.getAtom();
    if (merge >= Merge::Widen && !(atom && atom->kind == Atom::Kind::Mod) &&
        (merge == Merge::Widen || isLarge(theirs.range)))
      continue;
    if (++differences > 1 ||
        (mine.range + Interval{-1, 1}).intersect(theirs.range).isEmpty())
      return false;
  }
  return true;
}

static Facts mergeGuards(const Facts &old, const Facts &added, Merge merge) {
  if (merge < Merge::Widen)
    return old.join(added);
  Facts widened = old.widen(added, /*takesForms=*/false).value_or(old);
  if (merge == Merge::WidenLate)
    for (const auto &[form, range] : old.getBounds())
      if (const Facts::Bound *other = added.find(form);
          other && !isLarge(other->range))
        widened.add(form, range.hull(other->range));
  return widened;
}

/// Whether the guards agree on how long ago their accesses were made.
static bool areOfOneAge(const Facts &a, const Facts &b) {
  auto isOnPast = [](const Facts::Bound &bound) {
    return llvm::any_of(bound.form.getSummands(), [](auto summand) {
      return summand.atom->source == Source::Past;
    });
  };
  return llvm::equal(llvm::make_filter_range(a.getBounds(), isOnPast),
                     llvm::make_filter_range(b.getBounds(), isOnPast));
}

/// The variant with which `record` loses least. If it rotates, to lose its age
/// would put it in every slot of its ring, so that is done last.
static Record *findPartnerIfCrowded(MutableArrayRef<Record> variants,
                                    const Record &record, size_t crowded) {
  if (variants.size() < crowded)
    return variants.end();
  bool rotates = llvm::any_of(
      record.place->site->extent.offset.getSummands(),
      [](auto summand) { return summand.atom->kind == Atom::Kind::Mod; });
  auto getLoss = [&](const Record &old) {
    Knowledge difference = old.known ^ record.known;
    return std::pair(rotates && !areOfOneAge(*old.guard, *record.guard),
                     llvm::popcount(uint64_t(difference)) +
                         llvm::popcount(uint64_t(difference >> 64)));
  };
  Record *best = std::ranges::min_element(variants, {}, getLoss);
  return getLoss(*best).first && variants.size() < 2 * crowded ? variants.end()
                                                               : best;
}

/// Adds `record` to those of its place, which are the last of `records`.
static bool addVariant(History &history, std::vector<Record> &records,
                       size_t first, Record record, Merge merge) {
  MutableArrayRef<Record> variants = MutableArrayRef(records).drop_front(first);
  if (llvm::is_contained(variants, record) ||
      llvm::any_of(variants,
                   [&](const Record &old) { return covers(old, record); }))
    return false;

  Record *partner = llvm::find_if(variants, [&](const Record &old) {
    return old.known == record.known &&
           areAlike(*old.guard, *record.guard, merge);
  });
  if (partner == variants.end())
    partner =
        findPartnerIfCrowded(variants, record, history.isThorough ? 128 : 32);
  if (partner != variants.end()) {
    record.known &= partner->known;
    record.guard =
        history.getGuard(mergeGuards(*partner->guard, *record.guard, merge));
    if (record == *partner)
      return false;
    records.erase(records.begin() + (partner - records.data()));
  }
  records.erase(
      std::remove_if(records.begin() + first, records.end(),
                     [&](const Record &old) { return covers(record, old); }),
      records.end());
  records.push_back(record);
  return true;
}

bool Pending::merge(History &history, const Pending &other, Merge merge) {
  if (records == other.records)
    return false;
  std::vector<Record> merged;
  merged.reserve(std::max(records.size(), other.records.size()));
  bool changed = false;
  auto mine = records.begin();
  size_t first = 0;
  const Place *current = nullptr;
  for (const Record &record : other.records) {
    if (std::exchange(current, record.place) != record.place) {
      for (; mine != records.end() && getNumber(*mine) < current->number;
           ++mine)
        merged.push_back(*mine);
      first = merged.size();
      for (; mine != records.end() && mine->place == current; ++mine)
        merged.push_back(*mine);
    }
    changed |= addVariant(history, merged, first, record, merge);
  }
  merged.insert(merged.end(), mine, records.end());
  records = std::move(merged);
  return changed;
}
