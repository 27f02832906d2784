//===- Ranking.h - Orders the trials and prints them as a table -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TUNING_RANKING_H
#define ASCEND_LIB_TUNING_RANKING_H

#include "Workbench.h"

namespace mlir::ascend {

/// Cheapest first and rejected last. Of equals, the earlier options win.
void rank(std::vector<Trial> &trials);

/// A Markdown table of trials that are in rank order.
std::string renderRanking(ArrayRef<Trial> trials, const ChoiceSpace &space);

} // namespace mlir::ascend

#endif // ASCEND_LIB_TUNING_RANKING_H
