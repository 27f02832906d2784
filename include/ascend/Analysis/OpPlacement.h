//===- OpPlacement.h - The pipes and memories of one op, at any stage -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Unlike KernelAccesses these look only at the op and at where its operands
// come from, so a matcher can ask them of every op in turn.

#ifndef ASCEND_ANALYSIS_OPPLACEMENT_H
#define ASCEND_ANALYSIS_OPPLACEMENT_H

#include "ascend/Hardware/Machine.h"
#include "mlir/IR/Operation.h"

namespace mlir::ascend {

/// Whether `op` does work on `pipe`. An opaque op is on no pipe.
bool isOnPipe(Operation *op, Pipe pipe);

/// Whether `op` is known to read, or to write, bytes of `memory`.
bool readsMemory(Operation *op, Memory memory);
bool writesMemory(Operation *op, Memory memory);

/// The source and the destination of a copy, if `op` is one and they are known.
std::optional<std::pair<Memory, Memory>> getCopyDirection(Operation *op);

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_OPPLACEMENT_H
