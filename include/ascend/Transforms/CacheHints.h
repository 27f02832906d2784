//===- CacheHints.h - Lets global accesses bypass the L2 cache ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_CACHEHINTS_H
#define ASCEND_TRANSFORMS_CACHEHINTS_H

#include "ascend/Analysis/Accesses.h"
#include "ascend/Transforms/Stages.h"

namespace mlir::ascend {

/// The pointer arguments that copies walk through once, each core on its own
/// part. Their bytes would only push others out of the cache.
SmallVector<int64_t> findStreamedArguments(KernelAccesses &kernel);

/// Gives the hint to every global tensor that is bound to one of `arguments`.
DiagnosedSilenceableFailure setCacheHint(RewriterBase &rewriter,
                                         KernelAccesses &kernel,
                                         ArrayRef<int64_t> arguments,
                                         ascendc::CacheMode mode);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_CACHEHINTS_H
