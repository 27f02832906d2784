//===- Describe.h - Shows what the models say of a kernel's ops -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_DESCRIBE_H
#define ASCEND_ANALYSIS_DESCRIBE_H

#include "ascend/Hardware/Chip.h"

namespace mlir::ascend {

/// Emits a remark with the pipes, bytes and estimated cycles of each op in or
/// at `roots` that touches memory or a register, or that is opaque. The chip is
/// that of `getChip`.
LogicalResult describeOps(ArrayRef<Operation *> roots, StringRef chipName = "");

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_DESCRIBE_H
