//===- Guards.h - The iterations in which branches let an op run ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_SYNC_GUARDS_H
#define ASCEND_LIB_TRANSFORMS_SYNC_GUARDS_H

#include "ascend/Analysis/Dependence.h"

namespace mlir::ascend::sync {

/// Whether the branches around two ops let them run at that separation. Only
/// tests of the loop's counter against a constant, such as `i == 0`, are read.
bool mayBothRun(IndexAnalysis &indices, Operation *first, Operation *second,
                Separation separation);

} // namespace mlir::ascend::sync

#endif // ASCEND_LIB_TRANSFORMS_SYNC_GUARDS_H
