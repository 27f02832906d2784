//===- Estimate.h - Quick estimates of one core's time --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SIMULATOR_ESTIMATE_H
#define ASCEND_SIMULATOR_ESTIMATE_H

#include "ascend/Hardware/Chip.h"
#include "ascend/Simulator/Launch.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::ascend {

/// A launch of one core that has the kernel's arguments, with the names of
/// their locations. Its arrays have no shape, and its integers are 32.
Launch describeArguments(func::FuncOp kernel);

/// Makes up a launch on which the kernel's dynamic loops run a few dozen times.
/// Its arrays have no shape. It fits every schedule of the same kernel.
Launch guessArguments(func::FuncOp kernel, int64_t cores = 8);

struct CycleEstimate {
  int64_t cycles = 0;
  PerPipe<int64_t> busy = {};
  /// The bytes moved to and from global memory: how far the run came.
  int64_t globalBytes = 0;
  /// If the budget cut the run short, compare `cycles` per global byte.
  bool finished = true;
};

/// Times core 0 for at most `stepBudget` ops. It computes no values, looks for
/// no faults, adds no auto-sync and emits nothing. An integer read from memory
/// is 4, a branch on it is taken, a `while` on it runs four times, and an
/// opaque op costs a fixed time. Fails if the launch does not fit the kernel,
/// or on control flow that cannot be run.
FailureOr<CycleEstimate> estimateCycles(func::FuncOp kernel, const Chip &chip,
                                        const Launch &arguments,
                                        int64_t stepBudget = 100'000);

} // namespace mlir::ascend

#endif // ASCEND_SIMULATOR_ESTIMATE_H
