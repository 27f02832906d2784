//===- Period.h - Finds the iterations of a long loop that a run may skip -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_PERIOD_H
#define ASCEND_LIB_ANALYSIS_CHECK_PERIOD_H

#include "Program.h"

namespace mlir::ascend::check {

/// What a loop's iterations do depends on their number only through remainders
/// and a few comparisons, and through addresses in global memory.
struct Period {
  /// Gives nothing unless the loop counts, and carries nothing else.
  static std::optional<Period> find(const Program &program, const Loop &loop);

  /// Iterations this far apart do the same, if they agree on the sign of each
  /// of `thresholds`, which are linear in the count.
  int64_t length = 1;
  SmallVector<Term> thresholds;
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_PERIOD_H
