//===- AutoSchedule.h - The built-in script that finishes a kernel --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SCHEDULES_AUTOSCHEDULE_H
#define ASCEND_SCHEDULES_AUTOSCHEDULE_H

#include "mlir/IR/Operation.h"

namespace mlir::ascend {

StringRef getAutoScheduleScript();

/// Runs that script on the kernels at or below `root`.
LogicalResult runAutoSchedule(Operation *root);

} // namespace mlir::ascend

#endif // ASCEND_SCHEDULES_AUTOSCHEDULE_H
