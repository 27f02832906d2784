//===- HandleChecks.h - Finds uses of consumed handles --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's expensive checks hold each consumed op against every handle's
// payload. These look up the handles of what is consumed instead.

#ifndef ASCEND_SCHEDULES_HANDLECHECKS_H
#define ASCEND_SCHEDULES_HANDLECHECKS_H

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::ascend {

/// Reports an error if `op`, which is about to run, is given a handle that is
/// no longer valid. Otherwise notes the handles that it invalidates.
LogicalResult checkHandles(transform::TransformState &state,
                           transform::TransformOpInterface op);

/// `foreach` works from a copy of its handle, so an op that one iteration
/// erases still comes up in a later one. Ask before the iteration changes the
/// payload.
bool wasErasedByEarlierIteration(const transform::TransformState &state,
                                 BlockArgument argument);

/// Makes each op of `script` run `checkHandles` first.
void insertHandleChecks(ModuleOp script);

void registerHandleChecks(DialectRegistry &registry);

} // namespace mlir::ascend

#endif // ASCEND_SCHEDULES_HANDLECHECKS_H
