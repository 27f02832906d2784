//===- Coverage.h - Which blocks write all that they read of a buffer -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_COVERAGE_H
#define ASCEND_ANALYSIS_COVERAGE_H

#include "ascend/Analysis/Accesses.h"

namespace mlir::ascend {

/// The innermost blocks that between them hold every access to `buffer`, such
/// that no data passes into any of them or from one execution to the next. Each
/// could have a buffer of its own. At worst this is the declaring block.
SmallVector<Block *> findHomes(KernelAccesses &kernel, const Storage &buffer);

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_COVERAGE_H
