//===- History.cpp - Who last touched each byte ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/History.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

/// Reads commute with each other, and so do atomic updates.
static bool conflict(Use a, Use b) { return a != b || a == Use::Write; }

void History::findUnordered(
    int64_t begin, int64_t end, Use use, const Clock &known,
    function_ref<void(const Stamp &, int64_t, int64_t)> visit) {
  if (use != Use::Read)
    insertEarlyReads();
  for (auto it = segments.upper_bound(begin);
       it != segments.end() && it->second.begin < end; ++it) {
    auto check = [&](const Stamp &stamp) {
      if (stamp.number > known[stamp.pipe] && conflict(stamp.use, use))
        visit(stamp, std::max(begin, it->second.begin),
              std::min(end, it->first));
    };
    check(it->second.write);
    if (use != Use::Read)
      llvm::for_each(it->second.reads, check);
  }
}

History::Segments::iterator History::splitAt(int64_t address) {
  auto it = segments.upper_bound(address);
  if (it != segments.end() && it->second.begin < address) {
    segments.emplace_hint(it, address, it->second);
    it->second.begin = address;
  }
  return it;
}

void History::insertEarlyReads() {
  for (auto [begin, end, stamp] : earlyReads)
    insert(begin, end, stamp);
  earlyReads.clear();
}

void History::record(int64_t begin, int64_t end, const Stamp &stamp) {
  constexpr size_t maxEarlyReads = 1 << 16;
  isWritten |= stamp.use != Use::Read;
  if (isWritten || earlyReads.size() == maxEarlyReads)
    insertEarlyReads();
  if (isWritten)
    insert(begin, end, stamp);
  else
    earlyReads.emplace_back(begin, end, stamp);
}

void History::insert(int64_t begin, int64_t end, const Stamp &stamp) {
  auto it = splitAt(begin);
  for (int64_t next = begin; next < end; ++it) {
    if (it == segments.end() || it->second.begin > next) {
      int64_t gapEnd =
          it == segments.end() ? end : std::min(end, it->second.begin);
      it = segments.emplace_hint(it, gapEnd, Segment{next});
    } else if (it->first > end) {
      it = std::prev(splitAt(end));
    }
    next = it->first;

    Segment &segment = it->second;
    if (stamp.use == Use::Read) {
      llvm::erase_if(segment.reads, [&](const Stamp &read) {
        return read.pipe == stamp.pipe;
      });
      segment.reads.push_back(stamp);
      continue;
    }
    // A write hides all that came before, so the pieces become one.
    if (segment.begin > begin)
      segments.erase(std::prev(it));
    segment = {begin, stamp};
  }
}

static bool tryMerge(GlobalUse &into, const GlobalUse &use) {
  if (into.instruction != use.instruction || into.use != use.use ||
      into.phase != use.phase || use.begin > into.end || use.end < into.begin)
    return false;
  into.begin = std::min(into.begin, use.begin);
  into.end = std::max(into.end, use.end);
  return true;
}

void GlobalUses::add(const GlobalUse &use) {
  if (!uses.empty() && tryMerge(uses.back(), use))
    return;
  uses.push_back(use);
  if (uses.size() < compactAt)
    return;
  llvm::sort(uses, [](const GlobalUse &a, const GlobalUse &b) {
    return std::tie(a.instruction, a.use, a.phase, a.begin) <
           std::tie(b.instruction, b.use, b.phase, b.begin);
  });
  auto last = uses.begin();
  for (const GlobalUse &next : llvm::drop_begin(uses))
    if (!tryMerge(*last, next))
      *++last = next;
  uses.erase(last + 1, uses.end());
  compactAt = std::max(compactAt, 2 * uses.size());
}

void GlobalUses::findRaces(
    function_ref<void(const GlobalUse &, const GlobalUse &)> visit) {
  if (llvm::all_of(uses, [](auto &use) { return use.use == Use::Read; }))
    return;
  llvm::stable_sort(uses, [](const GlobalUse &a, const GlobalUse &b) {
    return std::tie(a.phase, a.begin) < std::tie(b.phase, b.begin);
  });
  // For each kind of use, the two that reach furthest, from different cores.
  using Leaders = std::array<const GlobalUse *, 2>;
  EnumArray<Use, Leaders, 3> leaders = {};
  uint32_t phase = 0;
  for (const GlobalUse &use : uses) {
    if (std::exchange(phase, use.phase) != use.phase)
      leaders = {};
    for (const Leaders &pair : leaders)
      for (const GlobalUse *other : pair)
        if (other && other->end > use.begin && other->core != use.core &&
            conflict(other->use, use.use))
          visit(*other, use);

    auto &[first, second] = leaders[use.use];
    if (!first || use.end > first->end) {
      if (first && first->core != use.core)
        second = first;
      first = &use;
    } else if (use.core != first->core && (!second || use.end > second->end)) {
      second = &use;
    }
  }
}

int64_t GlobalUses::countDistinctBytes() {
  llvm::stable_sort(uses, [](auto &a, auto &b) { return a.begin < b.begin; });
  int64_t total = 0, readEnd = 0, writtenEnd = 0;
  for (const GlobalUse &use : uses) {
    int64_t &end = use.use == Use::Read ? readEnd : writtenEnd;
    total += std::max<int64_t>(0, use.end - std::max(end, use.begin));
    end = std::max(end, use.end);
  }
  return total;
}

int64_t GlobalUses::getEnd() const {
  int64_t end = 0;
  for (const GlobalUse &use : uses)
    end = std::max(end, use.end);
  return end;
}
