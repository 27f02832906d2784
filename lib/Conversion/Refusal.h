//===- Refusal.h - Giving up on a function without changing it ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_REFUSAL_H
#define ASCEND_LIB_CONVERSION_REFUSAL_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"

namespace mlir::ascend::tiles {

/// Keeps the reason for a failure, so that code below a step can return plain
/// `LogicalResult` and `FailureOr`.
class Refusal {
public:
  LogicalResult operator()(Location loc, const Twine &reason);
  /// For a value that would have to be written out and read back.
  LogicalResult needsGlobalMemory(Location loc, const Twine &because);
  DiagnosedSilenceableFailure report() const;

private:
  std::optional<Location> loc;
  std::string reason;
};

/// Runs `step` on a copy of each function, in order. If all succeed, the
/// functions take over the bodies, types and attributes of their copies.
DiagnosedSilenceableFailure rewriteAllOrNone(
    RewriterBase &rewriter, ArrayRef<func::FuncOp> functions,
    function_ref<LogicalResult(RewriterBase &, func::FuncOp, Refusal &)> step);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_REFUSAL_H
