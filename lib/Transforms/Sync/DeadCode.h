//===- DeadCode.h - Removes code that never runs --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_SYNC_DEADCODE_H
#define ASCEND_LIB_TRANSFORMS_SYNC_DEADCODE_H

#include "ascend/Analysis/Accesses.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend::sync {

/// Erases empty loops, and replaces a branch that always goes one way by that
/// side. Unrolling and peeling leave both. Gives whether it changed anything.
bool removeDeadCode(RewriterBase &rewriter, KernelAccesses &kernel);

} // namespace mlir::ascend::sync

#endif // ASCEND_LIB_TRANSFORMS_SYNC_DEADCODE_H
