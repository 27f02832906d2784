//===- InPlace.cpp - The accesses that meet in an in-place launch ---------===//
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

static SmallVector<const LoopScope *, 2>
getLoopsThatMove(const Program &program, const Atom *atom) {
  SmallVector<const LoopScope *, 2> loops;
  for (const Atom *symbol : atom->symbols)
    if (auto loop = program.carriers.find(symbol);
        loop != program.carriers.end())
      loops.push_back(&loop->second);
  return loops;
}

bool check::areInStep(const Program &program, const Site &a, const Site &b) {
  Term gap = a.extent.offset - b.extent.offset;
  int64_t length =
      std::min(a.extent.bytes.getRange().hi, b.extent.bytes.getRange().hi);
  if (a.writes == b.writes || gap.isLost() || length <= 0)
    return false;
  // A run-time length may never reach the bound that is evident in it.
  auto isWhole = [&](int64_t distance) {
    auto getLongest = [](const Site &site) {
      return std::max<int64_t>(site.context->getRange(site.extent.bytes).hi, 1);
    };
    return distance == 0 ||
           (distance % length == 0 &&
            distance % std::min(getLongest(a), getLongest(b)) == 0);
  };
  if (!isWhole(gap.getOffset()))
    return false;

  SmallVector<const LoopScope *> aroundOne;
  SmallVector<const Atom *> starts;
  for (auto [atom, factor] : gap.getSummands()) {
    SmallVector<const LoopScope *, 2> loops = getLoopsThatMove(program, atom);
    auto *own = llvm::find_if(loops, [&](const LoopScope *loop) {
      return loop->sites.contains(a.number) != loop->sites.contains(b.number);
    });
    if (own != loops.end())
      aroundOne.push_back(*own);
    else if (loops.empty() && isWhole(factor))
      starts.push_back(atom);
    else
      return false;
  }
  return llvm::all_of(starts, [&](const Atom *atom) {
    return llvm::any_of(aroundOne, [&](const LoopScope *loop) {
      return loop->start.getFactor(atom) != 0;
    });
  });
}

std::string check::describeInPlace(const Site &a, const Site &b) {
  if (a.writes)
    return describeInPlace(b, a);
  return "if " + a.argument->name + " and " + b.argument->name +
         " are one buffer";
}

void check::addInPlaceSites(Program &program) {
  DenseSet<const Atom *> loopStarts;
  for (const LoopScope &loop : llvm::make_second_range(program.carriers))
    for (auto [atom, factor] : loop.start.getSummands())
      loopStarts.insert(atom);
  // Sites that are in step agree on this, so each such term gets a space.
  auto getFixedPart = [&](const Term &offset) {
    Term fixed;
    for (auto [atom, factor] : offset.getSummands())
      if (!loopStarts.contains(atom) && getLoopsThatMove(program, atom).empty())
        fixed = fixed.addScaled(Term(atom), factor);
    return fixed;
  };
  std::map<Term, Space *> spaces;
  walk(program.code, [&](Instruction &instruction) {
    auto *touch = std::get_if<Touch>(&instruction);
    if (!touch)
      return;
    for (const Site *site : llvm::to_vector(touch->sites)) {
      if (!site->space->mayBeInPlace || !site->pipe || site->hidesStride ||
          site->writes != program.writtenSpaces.contains(site->space))
        continue;
      Space *&space = spaces[getFixedPart(site->extent.offset)];
      if (!space) {
        space = &program.createSpace(Memory::GM, "GM");
        space->isInPlace = true;
      }
      Site &twin = program.sites.emplace_back(*site);
      twin.argument = std::exchange(twin.space, space);
      touch->sites.push_back(&twin);
    }
  });
}
