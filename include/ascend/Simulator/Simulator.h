//===- Simulator.h - Runs a kernel on every core of a launch --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Nothing here changes the kernel or keeps global state, so several threads may
// simulate at once. They may share a launch if they only keep time.

#ifndef ASCEND_SIMULATOR_SIMULATOR_H
#define ASCEND_SIMULATOR_SIMULATOR_H

#include "ascend/Hardware/Chip.h"
#include "ascend/Simulator/Launch.h"
#include "ascend/Simulator/Report.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"

namespace mlir::ascend {

struct SimulationOptions {
  /// Computes no values and leaves the launch as it is. What the kernel reads
  /// from memory is guessed, so nothing is found after the first such guess.
  bool timingOnly = false;
  /// Adds the barriers and flags that the vendor's compiler is documented to
  /// add, where a race needs them. Such a race is a warning, unless `strict`.
  bool autoSync = true;
  bool strict = false;
  /// Ignores flags and runs each op after the one before, as is always done for
  /// a kernel that has not been synchronized yet.
  bool programOrder = false;
  /// Saves time: the other cores look for no race within themselves, and so get
  /// no auto-sync.
  bool racesOnFirstCoreOnly = false;
  bool recordSpans = false;
  /// Runs the cores on the context's threads.
  bool useThreads = true;
  /// Compares the bytes that each op touches with those that its model
  /// declares, and fails if they differ.
  bool verifyModels = false;
  /// For each core. A step is about a scalar op, or 256 bytes that an op
  /// touches.
  int64_t maxSteps = 20'000'000;
};

/// Runs `kernel`, whose inputs `launch` must hold, and leaves its outputs
/// there. Faults of the kernel go into `report.findings`, and nothing is
/// emitted. It fails, silenceably, on a launch that does not fit the kernel, an
/// op that it cannot run, a division by zero, or a limit.
DiagnosedSilenceableFailure simulate(func::FuncOp kernel, const Chip &chip,
                                     Launch &launch,
                                     const SimulationOptions &options,
                                     SimulationReport &report);

/// Emits the warnings, and returns the errors as a silenceable failure.
DiagnosedSilenceableFailure diagnoseFindings(const SimulationReport &report);

/// The kernel that `launch` names among `kernels`, or the only one.
FailureOr<func::FuncOp> findKernel(ArrayRef<func::FuncOp> kernels,
                                   const Launch &launch, EmitErrorFn emitError);

/// A Markdown page of the ops that can be run, and of those that cannot.
std::string renderCoverage(MLIRContext *context);

} // namespace mlir::ascend

#endif // ASCEND_SIMULATOR_SIMULATOR_H
