//===- Driver.h - A simulation that reads and writes files ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SIMULATOR_DRIVER_H
#define ASCEND_SIMULATOR_DRIVER_H

#include "ascend/Simulator/Simulator.h"

namespace mlir::ascend {

/// Only `launch` is required.
struct SimulationFiles {
  StringRef launch, inputs, outputs, report, trace, timeline;
  /// As `getChip` takes it.
  StringRef chip;
  /// Of the inputs, if they are not read from files.
  uint64_t seed = 0;
  /// The least length of the timeline's axis.
  int64_t timelineCycles = 0;
};

/// Simulates the one of `kernels` that the launch names. Errors that it finds
/// are a silenceable failure; the report, the trace and the timeline are then
/// still written, but not the outputs. Errors in files are reported at `loc`.
DiagnosedSilenceableFailure simulateWithFiles(ArrayRef<func::FuncOp> kernels,
                                              Location loc,
                                              const SimulationFiles &files,
                                              SimulationOptions options);

} // namespace mlir::ascend

#endif // ASCEND_SIMULATOR_DRIVER_H
