//===- EventIds.cpp - Shares out event ids among the flags of one block ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Sync/Plan.h"

#include <map>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sync;

static IdSet getRun(int first, int count) {
  return ((1 << count) - 1) << first;
}

/// The first of `count` consecutive ids within `free`.
static std::optional<int> findRun(IdSet free, int count) {
  for (int first = 0; first + count <= 8; ++first)
    if ((getRun(first, count) & free) == getRun(first, count))
      return first;
  return std::nullopt;
}

static std::map<PipePair, SmallVector<Flag *>> groupByPair(BlockPlan &plan) {
  std::map<PipePair, SmallVector<Flag *>> groups;
  for (Flag &flag : plan.flags)
    groups[flag.pair].push_back(&flag);
  return groups;
}

static IdSet getIdsLeftByItems(const BlockPlan &plan, const IdBudget &budget,
                               PipePair pair) {
  IdSet free = budget[pair];
  for (const Item &item : plan.items)
    free &= ~item.usedIds[pair];
  return free;
}

static bool tryNumbering(MutableArrayRef<Flag> flags, IdSet free) {
  for (Flag &flag : flags) {
    if (!flag.distance)
      continue;
    std::optional<int> first = findRun(free, flag.getNeededIds());
    if (!first)
      return false;
    flag.firstId = *first;
    flag.numIds = flag.getNeededIds();
    free &= ~flag.getIds();
  }
  return true;
}

/// Saves ids at the least cost in overlap: either neighbouring flags become
/// one, or one spans an iteration less.
static void share(SmallVectorImpl<Flag> &flags, int size) {
  auto setTime = [&](const Flag &flag) {
    return flag.setAfter - flag.distance * size;
  };
  auto span = [&](const Flag &flag) { return flag.waitBefore - setTime(flag); };
  auto join = [&](ArrayRef<Flag> neighbours) {
    Flag joined =
        *llvm::max_element(neighbours, [&](const Flag &a, const Flag &b) {
          return setTime(a) < setTime(b);
        });
    joined.waitBefore = neighbours.front().waitBefore;
    joined.isShared = true;
    return joined;
  };
  llvm::sort(flags, [](const Flag &a, const Flag &b) {
    return std::pair(!a.distance, a.waitBefore) <
           std::pair(!b.distance, b.waitBefore);
  });
  ArrayRef<Flag> carried = ArrayRef(flags).take_while(
      [](const Flag &flag) { return flag.distance; });

  // An unrolled body can have thousands, which are joined in bulk.
  if (size_t group = carried.size() / 16; group > 1) {
    SmallVector<Flag> fewer(llvm::drop_begin(flags, carried.size()));
    for (size_t index = 0; index < carried.size(); index += group)
      fewer.push_back(join(carried.drop_front(index).take_front(group)));
    flags = std::move(fewer);
    return;
  }

  std::optional<Flag> best;
  size_t begin = 0, count = 0;
  auto offer = [&](const Flag &flag, size_t from, size_t replaced) {
    if (!best || span(flag) > span(*best))
      std::tie(best, begin, count) = std::tuple(flag, from, replaced);
  };
  for (auto [index, flag] : llvm::enumerate(carried)) {
    if (index + 1 < carried.size())
      offer(join(carried.slice(index, 2)), index, 2);
    Flag shorter = flag;
    shorter.isShared = true;
    // A set right before its wait comes after every earlier iteration.
    if (--shorter.distance == 0)
      shorter.setAfter = shorter.waitBefore - 1;
    offer(shorter, index, 1);
  }
  best->numIds = 1;
  flags[begin] = *best;
  flags.erase(flags.begin() + begin + 1, flags.begin() + begin + count);
}

bool sync::numberCarriedFlags(BlockPlan &plan, const IdBudget &budget) {
  std::vector<Flag> forward, kept;
  bool fits = true;
  for (auto &[pair, group] : groupByPair(plan)) {
    IdSet free = getIdsLeftByItems(plan, budget, pair);
    SmallVector<Flag> carried;
    for (Flag *flag : group) {
      if (flag->reason.distance)
        carried.push_back(*flag);
      else
        forward.push_back(*flag);
      if (!flag->distance)
        free &= ~getRun(flag->firstId, 1);
    }
    // Ids that outlive the loop must leave one for the ops around it.
    if (plan.nestLevels && free == budget[pair] && free)
      free &= ~llvm::bit_floor(free);
    while (!tryNumbering(carried, free)) {
      fits = false;
      share(carried, plan.items.size());
    }
    llvm::append_range(kept, carried);
  }
  if (fits)
    kept.insert(kept.begin(), forward.begin(), forward.end());
  else
    llvm::erase_if(kept, [](const Flag &flag) { return !flag.isShared; });
  plan.flags = std::move(kept);
  return fits;
}

/// With one id, a pipe that runs ahead sets a flag again while the other has
/// yet to clear it. That is legal, but an id for each slot relies on less.
void sync::spreadOverSlots(BlockPlan &plan, const IdBudget &budget) {
  if (plan.slots == 1)
    return;
  for (auto &[pair, group] : groupByPair(plan)) {
    if (pair.from == Pipe::S || pair.to == Pipe::S)
      continue;
    IdSet free = getIdsLeftByItems(plan, budget, pair), taken = 0;

    for (Flag *flag : group) {
      if (flag->distance) {
        free &= ~flag->getIds();
        continue;
      }
      taken |= getRun(flag->firstId, 1);
    }
    int lanes = llvm::popcount(taken);
    for (int width = std::min<int>(plan.slots, 8); width > 1; --width) {
      std::optional<int> first = findRun(free, lanes * width);
      if (!first)
        continue;
      for (Flag *flag : group)
        if (!flag->distance) {
          int lane = llvm::popcount(IdSet(taken & getRun(0, flag->firstId)));
          flag->firstId = *first + lane * width;
          flag->numIds = width;
        }
      break;
    }
  }
}
