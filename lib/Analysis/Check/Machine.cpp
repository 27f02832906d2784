//===- Machine.cpp - Finds the faults of one execution --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Machine.h"

#include "ascend/Hardware/Mapping.h"
#include "ascend/Interfaces/Roles.h"
#include "ascend/Support/Remarks.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;
using llvm::formatv;

void Machine::report(Fault fault) {
  if (isWorthKeeping(fault, run.faults))
    run.faults.push_back(std::move(fault));
}

//===----------------------------------------------------------------------===//
// Flags
//===----------------------------------------------------------------------===//

static std::string describeFlag(PipePair pair, int64_t id) {
  return formatv("{0} id {1}", getName(pair), id);
}

bool Machine::signal(Operation *op, PipePair pair, int64_t id, bool sets) {
  auto flag = flags.find({pair, id});
  if (sets && flag != flags.end()) {
    report({.kind = FindingKind::DoubleSet,
            .op = op,
            .message = describeFlag(pair, id) +
                       " is set again with no wait since it was last set",
            .other = flag->second.setter,
            .note = "it was last set here"});
    return false;
  }
  if (sets) {
    Clock clock = known[pair.from];
    clock[pair.from] = issued[pair.from];
    flags[{pair, id}] = {clock, op};
    return true;
  }
  if (flag == flags.end()) {
    report({FindingKind::Deadlock, op,
            formatv("{0} waits for {1}, which nothing has set",
                    getName(pair.to), describeFlag(pair, id))});
    return false;
  }
  // A wait on S holds back the dispatch of every later instruction.
  for (Pipe pipe : allPipes)
    if (pipe == pair.to || pair.to == Pipe::S)
      for (auto [mine, told] : llvm::zip(known[pipe], flag->second.clock))
        mine = std::max(mine, told);
  flags.erase(flag);
  return true;
}

void Machine::barrier(std::optional<Pipe> pipe) {
  if (pipe)
    known[*pipe][*pipe] = issued[*pipe];
  else
    known.fill(issued);
}

void Machine::finish() {
  for (const auto &[name, flag] : flags)
    report({FindingKind::FlagLeftSet, flag.setter,
            describeFlag(name.first, name.second) +
                " is still set when the kernel ends",
            "it can corrupt or hang the next kernel"});
}

//===----------------------------------------------------------------------===//
// Races
//===----------------------------------------------------------------------===//

static std::string describeBytes(const Site &site, Stretch bytes) {
  return formatv("bytes [{0}, {1}) of {2}", bytes.start, bytes.end,
                 (site.argument ? site.argument : site.space)->name);
}

/// The vendor's compiler adds V barriers, and flags around GetValue and
/// SetValue, on vector cores.
static bool isCoveredByAutoSync(const Program &program, const Site &a,
                                const Site &b) {
  auto isElementAccess = [](const Site &site) {
    return site.pipe == Pipe::S && getShortName(site.op).ends_with("et_value");
  };
  return !program.isOnCubeCore && ((a.pipe == Pipe::V && b.pipe == Pipe::V) ||
                                   isElementAccess(a) || isElementAccess(b));
}

void Machine::reportRace(const Site &earlier, const Site &later,
                         Stretch bytes) {
  Fault fault{.kind = FindingKind::Race,
              .op = later.op,
              .other = earlier.op,
              .isRepairedByAutoSync =
                  isCoveredByAutoSync(program, earlier, later),
              .isInPlace = later.space->isInPlace};
  if (!isWorthKeeping(fault, run.faults))
    return;
  PipePair pair = {*earlier.pipe, *later.pipe};
  fault.message = formatv(
      "{0} {1} {2} on {3} while {4} at {5} may still be {6} them on {7}",
      getShortName(later.op), later.writes ? "writes" : "reads",
      describeBytes(later, bytes), getName(pair.to), getShortName(earlier.op),
      describeLine(earlier.op->getLoc()),
      earlier.writes ? "writing" : "reading", getName(pair.from));
  if (fault.isInPlace)
    fault.message += ", " + describeInPlace(earlier, later);
  std::string cure = "a PIPE_ALL barrier";
  if (pair.from == pair.to)
    cure = formatv("a PIPE_{0} barrier", getName(pair.to));
  else if (getEvent(pair))
    cure = "flag " + getName(pair);
  fault.advice = cure + " between them would order them";
  fault.note = formatv("the earlier {0}, on {1}",
                       earlier.writes ? "write" : "read", getName(pair.from));
  report(std::move(fault));
}

void Machine::findRaces(const Visit &visit) {
  const Site &site = *visit.site;
  for (auto [start, end] : visit.stretches) {
    shadows[site.space].forEachCell(start, end, [&](int64_t first, Cell &cell) {
      for (auto [earlier, time] : cell.stamps) {
        bool isOrdered = time <= known[*site.pipe][*earlier->pipe] ||
                         (earlier->pipe == Pipe::S && site.pipe == Pipe::S) ||
                         (visit.ordersItself && mayOrderItself(*earlier, site));
        if (!isOrdered &&
            (site.space->isInPlace ? areInStep(program, *earlier, site)
                                   : earlier->writes || site.writes))
          reportRace(*earlier, site, {first, cell.end});
      }
    });
  }
}

//===----------------------------------------------------------------------===//
// Undefined bytes
//===----------------------------------------------------------------------===//

/// Kernels often compute on a whole tile of which they loaded and will store
/// only a part. So undefined bytes among defined ones are followed through
/// elementwise ops, and are a fault only when they are stored or reduced.
void Machine::findUndefined(const Visit &read, const Visit *write,
                            SmallVectorImpl<Spoiled> &spoiled) {
  const Site &site = *read.site;
  std::optional<Stretch> bad;
  Operation *spoiler = nullptr;
  bool isAnyWritten = false;
  bool spreads =
      write && write->stretches.size() == 1 && read.stretches.size() == 1;
  for (auto [start, end] : read.stretches) {
    shadows[site.space].forEachCell(start, end, [&](int64_t first, Cell &cell) {
      isAnyWritten |= cell.isWritten;
      if (cell.isWritten && !cell.spoiler)
        return;
      Operation *culprit = cell.spoiler ? cell.spoiler : site.op;
      if (spreads && getElementwise(site.op))
        spoiled.push_back(
            {first - start, cell.end - start, end - start, culprit});
      if (!bad) {
        bad = {first, cell.end};
        spoiler = culprit;
      }
    });
  }
  if (!bad || (isAnyWritten && (write || !isOnVectorCore(*site.pipe))))
    return;
  spoiled.clear();
  if (spoiler == site.op)
    return report({FindingKind::Uninitialized, site.op,
                   formatv("{0} reads {1}, which nothing has written",
                           getShortName(site.op), describeBytes(site, *bad))});
  report({.kind = FindingKind::Uninitialized,
          .op = spoiler,
          .message = formatv("{0} reads bytes that nothing has written, and "
                             "what it makes of them is used",
                             getShortName(spoiler)),
          .other = site.op,
          .note = "it is used here"});
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

void Machine::record(const Visit &visit) {
  const Site &site = *visit.site;
  Shadow &shadow = shadows[site.space];
  // In place, writes go through several arguments and do not hide each other.
  bool overwrites = site.writes && !site.space->isInPlace;
  for (auto [start, end] : visit.stretches) {
    if (overwrites && visit.isExact) {
      shadow.overwrite(start, {end, {{&site, issued[*site.pipe]}}, true});
      continue;
    }
    shadow.forEachCell(start, end, [&](int64_t, Cell &cell) {
      ++run.steps;
      if (overwrites) {
        cell.isWritten = true;
        cell.spoiler = nullptr;
      } else if (visit.isExact) {
        llvm::erase_if(cell.stamps, [&](Stamp old) {
          return old.site->writes == site.writes && old.site->pipe == site.pipe;
        });
        cell.stamps.push_back({&site, issued[*site.pipe]});
      }
    });
  }
}

void Machine::touch(ArrayRef<Visit> visits) {
  const Visit *write = llvm::find_if(visits, [](const Visit &visit) {
    return visit.site->writes && !visit.site->isScratch &&
           !visit.site->space->isGlobal();
  });
  if (write == visits.end())
    write = nullptr;

  SmallVector<Spoiled> spoiled;
  for (const Visit &visit : visits) {
    const Site &site = *visit.site;
    if (visit.isExact && site.isContested && !program.runsInOrder)
      findRaces(visit);
    if (visit.isExact && visit.reads && !site.space->isGlobal() &&
        !isAllDefined)
      findUndefined(visit, write, spoiled);
  }
  if (!visits.empty() && visits.front().site->pipe)
    ++issued[*visits.front().site->pipe];
  for (bool writes : {false, true})
    for (const Visit &visit : visits)
      if (visit.site->writes == writes)
        record(visit);

  for (auto [start, end, total, spoiler] : spoiled) {
    Stretch all = write->stretches.front();
    auto scale = [&](int64_t part) {
      return all.start +
             int64_t(__int128(part) * (all.end - all.start) / total);
    };
    if (scale(start) < scale(end))
      shadows[write->site->space].forEachCell(
          scale(start), scale(end),
          [&](int64_t, Cell &cell) { cell.spoiler = spoiler; });
  }
}

const Stamp *Machine::getLastWrite(const Space *space, int64_t address) {
  ArrayRef<Stamp> stamps = shadows[space].getCell(address).stamps;
  return !stamps.empty() && stamps.front().site->writes ? &stamps.front()
                                                        : nullptr;
}
