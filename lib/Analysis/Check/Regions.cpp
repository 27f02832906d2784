//===- Regions.cpp - Finds which sites can meet, and until when -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

namespace {
/// The last horizon at which each pipe reads or writes in a region.
struct Visits {
  /// The last is for opaque ops. A horizon counts from 1 here, so 0 is never.
  using Horizons = std::array<unsigned, numPipes + 1>;
  Horizons reads = {}, writes = {};
  unsigned numSites = 0;
  /// The changing symbols in its offsets, or that pick when it is accessed.
  DenseSet<const Atom *> moving;

  void add(const Site &site);
  void watch(Site &site, bool isOwn) const;
};
} // namespace

void Visits::add(const Site &site) {
  unsigned &last =
      (site.writes ? writes : reads)[llvm::countr_zero(getMask(site.pipe))];
  last = std::max(last, site.horizon + 1);
  ++numSites;
}

void Visits::watch(Site &site, bool isOwn) const {
  // A lone site outside all loops has nothing to meet.
  if (isOwn && numSites == 1 && !site.isInLoop)
    return;

  for (unsigned index = 0; index <= numPipes; ++index) {
    PipeMask pipe = 1 << index;
    unsigned last = site.writes ? reads[index] : 0;
    if (!site.writes || !site.space->isInPlace)
      last = std::max(last, writes[index]);
    // The scalar unit orders itself, and opaque ops have their own protocol.
    if (last == 0 ||
        (pipe == getMask(site.pipe) && (site.pipe == Pipe::S || !site.pipe)))
      continue;
    site.isContested = true;
    if (last > site.horizon + !site.isInLoop) {
      site.watchers |= pipe;
      site.watchedUntil = std::max(site.watchedUntil, last - 1);
    }
  }
}

Interval check::getHull(const Extent &extent, const Term &origin) {
  Term start = extent.offset - origin;
  return {start.getRange().lo, (start + extent.getSpan() - 1).getRange().hi};
}

/// Offsets that all start from one run-time base are compared without it.
static void findOrigin(const Program &program, ArrayRef<Site *> sites) {
  Term origin;
  for (auto [atom, factor] : sites.front()->extent.offset.getSummands())
    if (llvm::none_of(atom->symbols,
                      [&](const Atom *symbol) {
                        return program.changing.contains(symbol) ||
                               program.isPinned(symbol);
                      }) &&
        llvm::all_of(sites, [&](const Site *site) {
          return site->extent.offset.getFactor(atom) == factor;
        }))
      origin = origin.addScaled(Term(atom), factor);
  for (Site *site : sites)
    site->origin = origin;
}

/// Whether it is of the kind of `i == n - 1` or `i < 2`.
static bool picksIterations(const Facts::Bound &bound) {
  return bound.form.isLinear() &&
         (bound.range.getConstant() ||
          (bound.form.getAtom() && bound.range.hi < bound.form.getRange().hi));
}

void check::findRegions(Program &program) {
  llvm::MapVector<const Space *, SmallVector<Site *>> sitesOf;
  for (Site &site : program.sites)
    sitesOf[site.space].push_back(&site);

  // The first four regions are not real: they hold the untraced sites and all
  // sites, of local and of global memory.
  std::vector<Visits> regions(4);
  auto getUntraced = [&](const Site &site) -> Visits & {
    return regions[site.space->isGlobal()];
  };
  auto getAll = [&](const Site &site) -> Visits & {
    return regions[2 + site.space->isGlobal()];
  };
  for (auto &[space, sites] : sitesOf) {
    findOrigin(program, sites);
    auto hulls = llvm::map_to_vector(sites, [](Site *site) {
      Interval hull = getHull(site->extent, site->origin);
      if (site->limit)
        hull = hull.intersect(getHull(*site->limit, site->origin));
      return std::pair(hull, site);
    });
    llvm::stable_sort(hulls, llvm::less_first());
    std::optional<int64_t> end;
    for (auto [hull, site] : hulls) {
      if (!end || hull.lo > *end)
        regions.emplace_back();
      end = std::max(end.value_or(hull.hi), hull.hi);
      auto addMoving = [&](const Atom *symbol) {
        if (program.changing.contains(symbol))
          regions.back().moving.insert(symbol);
      };
      site->extent.offset.forEachSymbol(addMoving);
      for (const Facts::Bound &bound : site->context->getBounds())
        if (picksIterations(bound))
          bound.form.forEachSymbol(addMoving);
      site->region = regions.size() - 1;
      (space->untraced ? getUntraced(*site) : regions.back()).add(*site);
      if (!space->isInPlace)
        getAll(*site).add(*site);
    }
  }

  for (Site &site : program.sites) {
    const DenseSet<const Atom *> &moving = regions[site.region].moving;
    site.isAmongMoving = !moving.empty();
    llvm::erase_if(site.counters, [&](const Atom *symbol) {
      return !moving.contains(symbol);
    });
    (site.space->untraced ? getAll(site) : regions[site.region])
        .watch(site, /*isOwn=*/true);
    if (!site.space->untraced && !site.space->isInPlace)
      getUntraced(site).watch(site, /*isOwn=*/false);
  }
}
