//===- RefuseFirst.h - Walks a kernel until some op is refused ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_REFUSEFIRST_H
#define ASCEND_LIB_TRANSFORMS_REFUSEFIRST_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"

namespace mlir::ascend {

/// The first failure that `check` gives for an op within `kernel`, if any.
template <WalkOrder order = WalkOrder::PostOrder, typename Check>
DiagnosedSilenceableFailure refuseFirst(func::FuncOp kernel, Check check) {
  DiagnosedSilenceableFailure result = DiagnosedSilenceableFailure::success();
  kernel.getBody().walk<order>([&](Operation *op) {
    result = check(op);
    return WalkResult(success(result.succeeded()));
  });
  return result;
}

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_REFUSEFIRST_H
