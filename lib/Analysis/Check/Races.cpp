//===- Races.cpp - Doubts the order of accesses that may meet -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Races.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// How many accesses `prune` leaves as they are.
static constexpr size_t numSharpRecords = 40;

Races::Races(const Program &program, History &history,
             const ProofOptions &options, SmallVectorImpl<Doubt> &doubts)
    : program(program), history(history), options(options), doubts(doubts),
      manyRecords(2 * numSharpRecords) {
  for (const Site &site : program.sites) {
    if (!options.suspects.contains(site.op))
      continue;
    suspectRegions.insert(site.region);
    isAnySuspectUntraced |= site.space->untraced;
  }
}

/// "the write by muls_l2 on V", for one.
static std::string describe(const Site &site) {
  if (!site.pipe)
    return (getShortName(site.op) + ", which is not modelled,").str();
  return llvm::formatv("the {0} by {1} on {2}", site.writes ? "write" : "read",
                       getShortName(site.op), getName(*site.pipe));
}

static Doubt doubtOrder(const Site &earlier, const Site &later) {
  bool isInPlace = later.space->isInPlace;
  std::string message = "cannot prove that " + describe(later) + " waits for " +
                        describe(earlier) + " or touches other bytes";
  if (isInPlace)
    message += ", " + describeInPlace(earlier, later);
  return {FindingKind::Race, later.op, message, earlier.op, isInPlace};
}

bool Races::isFollowed(const Site &site) const {
  return site.isContested &&
         (options.coversInPlace || !site.space->isInPlace) &&
         (options.suspects.empty() || isAnySuspectUntraced ||
          site.space->untraced || suspectRegions.contains(site.region));
}

bool Races::mayRace(const Pending::Record &record, const Place &later,
                    const World &world) {
  const Site &first = *record.place->site, &second = *later.site;
  if (second.space->isInPlace && !record.place->isBlurred() &&
      !areInStep(program, first, second))
    return false;
  if (mayOrderItself(first, second) &&
      world.facts.provesAtLeast(world.resolve(second.selfOrdering), 1))
    return false;
  return history.mayOverlap(*record.place, record.guard, later, world.facts);
}

void Races::touch(const Touch &touch, World &world) {
  current = touch.sites.front();
  SmallVector<const Place *, 4> places;
  for (const Site *site : touch.sites)
    if (isFollowed(*site))
      places.push_back(&history.getPlace(
          *site, [&](const Atom *atom) { return world.getPinned(atom); }));

  for (const Place *place : places) {
    const Site &later = *place->site;
    if (!options.suspects.empty() && !options.suspects.contains(later.op))
      continue;
    DenseSet<Operation *> &settled = doubted[later.space->isInPlace];
    world.pending.forEachRival(*place, [&](const Pending::Record &record) {
      if (settled.contains(later.op) || !mayRace(record, *place, world))
        return;
      settled.insert(later.op);
      doubts.push_back(doubtOrder(*record.place->site, later));
    });
  }
  for (const Place *place : places)
    world.pending.add(*place);
}

void Races::prune(World &world) {
  if (options.isThorough || world.pending.size() <= manyRecords)
    return;
  world.pending.blur(history, *current, numSharpRecords);
  manyRecords = std::max(manyRecords, 3 * world.pending.size() / 2);
}
