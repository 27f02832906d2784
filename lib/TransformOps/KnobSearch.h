//===- KnobSearch.h - A best-first search over the settings of some knobs -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMOPS_KNOBSEARCH_H
#define ASCEND_LIB_TRANSFORMOPS_KNOBSEARCH_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace mlir::ascend {

inline constexpr int64_t maxKnobRuns = 24;

struct KnobScore {
  /// The time, and the least that overlap alone could make of it.
  double cycles = 0, bound = 0;
  int64_t size = 0;

  /// A gain within the model's noise is not worth more code.
  bool beats(const KnobScore &other) const {
    return cycles * 1.005 < other.cycles;
  }
};

/// Calls `run` with at most `budget` settings, each an index below `sizes[i]`
/// for every knob i. `run` gives nothing for a setting that does not work.
void searchKnobs(
    ArrayRef<unsigned> sizes, int64_t budget,
    function_ref<std::optional<KnobScore>(ArrayRef<unsigned>)> run);

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMOPS_KNOBSEARCH_H
