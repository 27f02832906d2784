//===- Search.cpp - Picks the candidates to try ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Tuning/Search.h"

using namespace mlir;
using namespace mlir::ascend;

/// Fixed, so that the result does not depend on the number of threads.
static constexpr size_t batchSize = 8;

Search::Search(const ChoiceSpace &space, size_t budget, uint64_t seed)
    : space(space), random(seed), inOrder(space.enumerate(budget + 1)),
      total(std::min(budget, inOrder.size())) {}

bool Search::isBatchFull() const {
  return batch.size() == batchSize || proposed.size() == total;
}

void Search::propose(Selection selection) {
  space.canonicalize(selection);
  if (!isBatchFull() && proposed.insert(selection).second)
    batch.push_back(std::move(selection));
}

void Search::proposeRandom() {
  Selection selection;
  for (const ChoiceSpace::Choice &choice : space.getChoices())
    selection.push_back(random() % choice.options.size());
  propose(std::move(selection));
}

void Search::proposeNeighbors(const Selection &center) {
  // Options are usually listed by size, so the nearest come first.
  std::vector<std::tuple<unsigned, uint64_t, unsigned, unsigned>> changes;
  for (auto [index, choice] : llvm::enumerate(space.getChoices()))
    for (unsigned option : llvm::seq(choice.options.size()))
      changes.emplace_back(llvm::AbsoluteDifference(option, center[index]),
                           random(), index, option);
  llvm::sort(changes);
  for (auto [distance, tieBreaker, choice, option] : changes) {
    if (isBatchFull())
      return;
    Selection neighbor = center;
    neighbor[choice] = option;
    propose(std::move(neighbor));
  }
}

std::vector<Selection> Search::proposeBatch() {
  if (inOrder.size() > total) {
    // The first options are the script's own guess.
    propose(inOrder.front());
    while (proposed.size() >= total / 4 && !frontier.empty() &&
           !isBatchFull()) {
      proposeNeighbors(frontier.begin()->second);
      if (!isBatchFull())
        frontier.erase(frontier.begin());
    }
    for (size_t draw = 0; draw < 4 * batchSize && !isBatchFull(); ++draw)
      proposeRandom();
  }
  while (!isBatchFull())
    propose(inOrder[nextInOrder++]);
  return std::exchange(batch, {});
}

void Search::record(const Selection &selection, double cost) {
  frontier.emplace(cost, selection);
}
