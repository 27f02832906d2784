//===- Limits.h - How large a kernel may be -------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// docs/limits.md states these, and the limits of single steps.

#ifndef ASCEND_SUPPORT_LIMITS_H
#define ASCEND_SUPPORT_LIMITS_H

#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"

namespace mlir::ascend {

/// The ops of one function, also once its calls are inlined.
inline constexpr int64_t maxKernelOps = 1'000'000;
/// Regions within a function, also once its calls are inlined. Most analyses
/// recurse on the nest.
inline constexpr unsigned maxNestingDepth = 64;
/// Helpers that call helpers.
inline constexpr unsigned maxCallDepth = 64;

/// Refuses if `root`, or a function in it, is past the limits. It stops at the
/// first op that is, so it is safe on any input. In the same walk it refuses an
/// op of which `findFault` has something to say.
DiagnosedSilenceableFailure
requireWithinLimits(Operation *root,
                    function_ref<StringRef(Operation *)> findFault = nullptr);

} // namespace mlir::ascend

#endif // ASCEND_SUPPORT_LIMITS_H
