//===- KnobSearch.cpp - A best-first search over some knobs ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Some gains need two moves, such as smaller tiles and then interleaving them.
// So when the best setting has no move left, the next best gets its turn.

#include "TransformOps/KnobSearch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <set>

using namespace mlir;
using namespace mlir::ascend;

static constexpr double closeEnough = 1.02, worthExploring = 1.15;

using Setting = SmallVector<unsigned>;

namespace {
struct Visit {
  Setting setting;
  KnobScore score;
  /// The knob that led here, which is moved on first.
  size_t knob = 0;
};
} // namespace

void ascend::searchKnobs(
    ArrayRef<unsigned> sizes, int64_t budget,
    function_ref<std::optional<KnobScore>(ArrayRef<unsigned>)> run) {
  Setting start(sizes.size());
  std::set<Setting> tried = {start};
  // The fastest comes first, and among equals the earliest.
  SmallVector<Visit> open = {
      {start, run(start).value_or(KnobScore{HUGE_VAL, 0})}};
  KnobScore best = open.front().score;
  // A knob whose first move changes nothing has nothing to act on.
  SmallVector<bool> isInert(sizes.size());

  auto findMove = [&](const Visit &from) -> std::optional<Visit> {
    for (int direction : {1, -1, 2})
      for (size_t turn = 0; turn < sizes.size(); ++turn) {
        size_t knob = (from.knob + turn) % sizes.size();
        Setting next = from.setting;
        if (!isInert[knob] && (next[knob] += direction) < sizes[knob] &&
            tried.insert(next).second)
          return Visit{next, {}, knob};
      }
    return std::nullopt;
  };
  while (!open.empty() && int64_t(tried.size()) < budget &&
         best.cycles > closeEnough * best.bound &&
         open.front().score.cycles <= worthExploring * best.cycles) {
    std::optional<Visit> move = findMove(open.front());
    if (!move) {
      open.erase(open.begin());
      continue;
    }
    std::optional<KnobScore> score = run(move->setting);
    if (!score)
      continue;
    if (score->cycles == open.front().score.cycles &&
        score->size == open.front().score.size) {
      isInert[move->knob] =
          move->setting[move->knob] == 1 && !open.front().setting[move->knob];
      continue;
    }
    move->score = *score;
    if (score->beats(best))
      best = *score;
    open.insert(llvm::find_if(open,
                              [&](const Visit &other) {
                                return score->beats(other.score);
                              }),
                *move);
  }
}
