//===- Search.h - Picks the candidates to try -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TUNING_SEARCH_H
#define ASCEND_TUNING_SEARCH_H

#include "ascend/Tuning/ChoiceSpace.h"

#include <random>
#include <set>

namespace mlir::ascend {

/// Proposes every selection if the budget allows. Otherwise it spends a quarter
/// of the budget on random ones, and the rest on changing one choice of the
/// best so far. What it proposes depends only on the seed and the costs.
class Search {
public:
  Search(const ChoiceSpace &space, size_t budget, uint64_t seed);

  /// How many selections it will propose in all.
  size_t size() const { return total; }

  /// Selections that can be tried at the same time; none once it is done.
  std::vector<Selection> proposeBatch();

  /// Tells it what a selection cost. One that was skipped has no cost.
  void record(const Selection &selection, double cost);

private:
  void propose(Selection selection);
  void proposeNeighbors(const Selection &center);
  void proposeRandom();
  bool isBatchFull() const;

  const ChoiceSpace &space;
  std::mt19937_64 random;
  /// The first selections in order, of which `nextInOrder` have been offered.
  std::vector<Selection> inOrder;
  size_t nextInOrder = 0;
  size_t total;

  std::vector<Selection> batch;
  std::set<Selection> proposed;
  /// Cheapest first, those that may still have neighbors to try.
  std::set<std::pair<double, Selection>> frontier;
};

} // namespace mlir::ascend

#endif // ASCEND_TUNING_SEARCH_H
