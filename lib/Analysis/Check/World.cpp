//===- World.cpp - Names flags by rotating ids, and merges worlds ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "World.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

template <typename Pinned>
static auto findPinned(Pinned &pinned, const Atom *symbol) {
  return llvm::partition_point(pinned, [&](const auto &entry) {
    return entry.first->age < symbol->age;
  });
}

std::optional<Term> World::getPinned(const Atom *symbol) const {
  const auto *entry = findPinned(pinned, symbol);
  if (entry == pinned.end() || entry->first != symbol)
    return std::nullopt;
  return entry->second;
}

void World::pin(const Atom *symbol, std::optional<int64_t> value) {
  auto *entry = findPinned(pinned, symbol);
  if (entry != pinned.end() && entry->first == symbol)
    entry = pinned.erase(entry);
  if (value)
    pinned.insert(entry, {symbol, *value});
}

Term World::resolve(const Term &term) const {
  if (pinned.empty())
    return term;
  return term.replace([&](const Atom *atom) { return getPinned(atom); });
}

bool World::replace(History &history, const Atom *symbol, const Term &value) {
  for (Raised &flag : flags)
    if (flag.id.mentions(symbol))
      flag.id = flag.id.replace(symbol, value);
  pending.replace(history, symbol, value);
  return facts.replace(symbol, value);
}

//===----------------------------------------------------------------------===//
// Flags
//===----------------------------------------------------------------------===//

std::optional<Rotation> Rotation::match(const Term &id) {
  const Atom *atom = id.getAtom();
  if (!atom || atom->kind != Atom::Kind::Mod ||
      !atom->operands[1].getConstant())
    return std::nullopt;
  return Rotation{id.getOffset(), atom->operands[1].getOffset(),
                  atom->operands[0]};
}

/// `id` in the terms of `rotation`, if it is a known number of turns from it.
static std::optional<Term> getTurnOf(const Facts &facts, const Term &id,
                                     const Rotation &rotation) {
  std::optional<Rotation> own = Rotation::match(id);
  if (!own || !own->sharesIdsWith(rotation))
    return std::nullopt;
  if (own->turn.getSummands() == rotation.turn.getSummands())
    return id;
  std::optional<int64_t> ahead = facts.getConstant(
      facts.simplify(own->turn) - facts.simplify(rotation.turn));
  return ahead ? std::optional(rotation.getId(*ahead)) : std::nullopt;
}

std::optional<Term> World::spellLike(PipePair pair, const Term &id) {
  std::optional<Rotation> rotation = Rotation::match(id);
  Interval ids = id.getRange();
  for (Raised &flag : flags) {
    if (flag.pair != pair || flag.id.getRange().intersect(ids).isEmpty())
      continue;
    if (std::optional<Term> turn =
            rotation ? getTurnOf(facts, flag.id, *rotation) : std::nullopt) {
      flag.id = *turn;
      continue;
    }
    std::optional<int64_t> value = facts.getConstant(flag.id);
    if (!value)
      return flag.id;
    flag.id = *value;
    if (!rotation || !ids.contains(*value))
      continue;
    std::optional<int64_t> current = facts.getConstant(id);
    if (!current)
      return id;
    flag.id = rotation->getId(*value - *current);
  }
  return std::nullopt;
}

Raised *World::findFlag(PipePair pair, const Term &id) {
  Raised *found = llvm::find_if(flags, [&](const Raised &flag) {
    return flag.pair == pair && flag.id == id;
  });
  return found == flags.end() ? nullptr : found;
}

bool World::set(PipePair pair, const Term &id, Operation *setter) {
  Knowledge taken = 0;
  for (const Raised &flag : flags)
    taken |= Knowledge(1) << flag.bit;
  unsigned bit = firstFlagBit;
  while (bit < numKnowledgeBits && (taken >> bit & 1))
    ++bit;
  if (bit == numKnowledgeBits)
    return false;
  flags.push_back({pair, id, bit, setter});
  pending.set(pair, bit);
  return true;
}

/// What S knows, every later instruction does.
static Knowledge getLearners(ArrayRef<Raised> flags, Pipe pipe) {
  if (pipe == Pipe::S)
    return ~Knowledge(0);
  Knowledge learners = getMask(pipe);
  for (const Raised &flag : flags)
    if (flag.pair.to == pipe)
      learners |= Knowledge(1) << flag.bit;
  return learners;
}

void World::wait(Raised &flag) {
  pending.wait(flag.bit, getLearners(flags, flag.pair.to));
  flags.erase(&flag);
}

void World::barrier(std::optional<Pipe> pipe) {
  if (pipe)
    pending.barrier(*pipe, getLearners(flags, *pipe));
  else
    pending.clear();
}

//===----------------------------------------------------------------------===//
// Merging
//===----------------------------------------------------------------------===//

static bool areSameId(const Facts &facts, const Term &a, const Term &b) {
  if (std::optional<Rotation> rotation = Rotation::match(b))
    if (std::optional<Term> turn = getTurnOf(facts, a, *rotation))
      return *turn == b;
  std::optional<int64_t> value = facts.getConstant(a);
  return value && facts.proves(b, Interval::exactly(*value));
}

namespace {
/// A flag of the other world, and a name that it has in both.
struct Match {
  const Raised *theirs = nullptr;
  Term id;
};
} // namespace

/// Flags that were set with constant ids match rotating ones for as long as the
/// counter is known. That is how a primed loop finds its invariant.
static bool matchFlags(const World &mine, const World &other,
                       SmallVectorImpl<Match> &matches) {
  auto unmatched = llvm::to_vector<16>(llvm::make_pointer_range(other.flags));
  matches.resize(mine.flags.size());
  auto matchAll = [&](auto getCommonName) {
    for (auto [flag, match] : llvm::zip(mine.flags, matches)) {
      for (const Raised *&theirs : unmatched) {
        if (match.theirs || !theirs || theirs->pair != flag.pair)
          continue;
        if (const Term *name = getCommonName(flag.id, theirs->id))
          match = {std::exchange(theirs, nullptr), *name};
      }
    }
  };
  matchAll([](const Term &a, const Term &b) { return a == b ? &a : nullptr; });
  matchAll([&](const Term &a, const Term &b) -> const Term * {
    if (a.getRange().intersect(b.getRange()).isEmpty())
      return nullptr;
    if (a.getConstant() && areSameId(mine.facts, a, b))
      return &b;
    if (areSameId(other.facts, a, b))
      return &a;
    return !a.getConstant() && areSameId(mine.facts, a, b) ? &b : nullptr;
  });
  return llvm::all_of(matches, std::mem_fn(&Match::theirs));
}

static SmallVector<Facts::Bound> getLost(const Facts &before,
                                         const Facts &after) {
  return llvm::filter_to_vector(before.getBounds(), [&](const auto &bound) {
    return !llvm::is_contained(after.getBounds(), bound);
  });
}

std::optional<bool> World::absorb(History &history, World &other, Merge merge,
                                  bool takesForms) {
  SmallVector<Match, 16> matches;
  if (flags.size() != other.flags.size() || pinned != other.pinned ||
      tpipe != other.tpipe || !matchFlags(*this, other, matches))
    return std::nullopt;

  bool changed = false;
  SmallVector<std::pair<unsigned, unsigned>, 16> moves;
  for (auto [flag, match] : llvm::zip(flags, matches)) {
    moves.emplace_back(match.theirs->bit, flag.bit);
    changed |= std::exchange(flag.id, match.id) != match.id;
  }
  other.pending.moveBits(moves);

  std::optional<Facts> widened = facts.widen(other.facts, takesForms);
  changed |= widened.has_value();
  Facts merged = !widened                ? facts
                 : merge >= Merge::Widen ? std::move(*widened)
                                         : facts.join(other.facts);
  if (merge == Merge::JoinAndRemember) {
    Pending mine = pending;
    pending.remember(history, other.pending, getLost(facts, merged));
    other.pending.remember(history, mine, getLost(other.facts, merged));
  }
  facts = std::move(merged);
  return pending.merge(history, other.pending, merge) || changed;
}
