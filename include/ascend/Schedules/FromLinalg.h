//===- FromLinalg.h - The built-in script that lowers linalg --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SCHEDULES_FROMLINALG_H
#define ASCEND_SCHEDULES_FROMLINALG_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"

namespace mlir::ascend {

StringRef getFromLinalgScript();

/// Runs that script on the functions on tensors at or below `roots`, which are
/// added to `kernels`. If it refuses one, all are left as they were.
DiagnosedSilenceableFailure runFromLinalg(RewriterBase &rewriter,
                                          ArrayRef<Operation *> roots,
                                          std::optional<int64_t> cores,
                                          SetVector<func::FuncOp> &kernels);

} // namespace mlir::ascend

#endif // ASCEND_SCHEDULES_FROMLINALG_H
