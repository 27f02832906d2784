//===- InPlace.cpp - Finds the accesses that meet when two arguments are one
// buffer -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A pointer that is only read may be the same buffer as one that is written, if
// they are accessed at the same offsets. A schedule moves loads ahead of stores
// and cuts loops in parts, so offsets count as the same if they are in step.

#include "Program.h"

#include <map>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// Whether a loop that `isChosen` selects changes the atom.
static bool movesWith(const Program &program, const Atom *atom,
                      function_ref<bool(Interval sites)> isChosen) {
  return llvm::any_of(atom->symbols, [&](const Atom *symbol) {
    auto loop = program.sitesUnder.find(symbol);
    return loop != program.sitesUnder.end() && isChosen(loop->second);
  });
}

bool check::areInStep(const Program &program, const Site &a, const Site &b) {
  Term gap = a.extent.offset - b.extent.offset;
  int64_t length =
      std::min(a.extent.bytes.getRange().hi, b.extent.bytes.getRange().hi);
  auto isAroundOneOnly = [&](Interval sites) {
    return sites.contains(a.number) != sites.contains(b.number);
  };
  return a.writes != b.writes && !gap.isLost() && length > 0 &&
         gap.getOffset() % length == 0 &&
         llvm::all_of(gap.getSummands(), [&](const Term::Summand &summand) {
           return movesWith(program, summand.atom, isAroundOneOnly);
         });
}

std::string check::describeInPlace(const Site &a, const Site &b) {
  if (a.writes)
    return describeInPlace(b, a);
  return "if " + a.argument->name + " and " + b.argument->name +
         " are one buffer";
}

/// The part of the offset that is neither constant nor changed by a loop.
static Term getStart(const Program &program, const Site &site) {
  Term start;
  for (auto [atom, factor] : site.extent.offset.getSummands())
    if (!movesWith(program, atom, [](Interval) { return true; }))
      start = start.addScaled(Term(atom), factor);
  return start;
}

void check::addInPlaceSites(Program &program) {
  // Only accesses with one start can be in step, so each start gets a space.
  std::map<Term, const Space *> spaces;
  walk(program.code, [&](Instruction &instruction) {
    auto *touch = std::get_if<Touch>(&instruction);
    if (!touch)
      return;
    for (const Site *site : llvm::to_vector(touch->sites)) {
      if (!site->space->mayBeInPlace || !site->pipe ||
          site->writes != program.writtenSpaces.contains(site->space))
        continue;
      const Space *&space = spaces[getStart(program, *site)];
      if (!space)
        space = &program.spaces.emplace_back(
            Space{.memory = Memory::GM, .isInPlace = true});
      Site &twin = program.sites.emplace_back(*site);
      twin.argument = std::exchange(twin.space, space);
      touch->sites.push_back(&twin);
    }
  });
}
