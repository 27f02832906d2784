//===- Equivalence.h - Compares what two kernels compute ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SIMULATOR_EQUIVALENCE_H
#define ASCEND_SIMULATOR_EQUIVALENCE_H

#include "ascend/Simulator/Simulator.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::ascend {

/// A detached module with copies of `kernel`, which comes first, and of the
/// functions that it calls.
OwningOpRef<ModuleOp> cloneWithCallees(func::FuncOp kernel);

/// Gives each array of a launch from `describeArguments` the length that
/// `kernel` uses on the random inputs of `seed`.
DiagnosedSilenceableFailure inferShapes(func::FuncOp kernel, const Chip &chip,
                                        Launch &launch, uint64_t seed,
                                        int64_t maxSteps);

/// Fails silenceably at the first element that differs between two runs of one
/// launch: in its bits, if there is no tolerance.
DiagnosedSilenceableFailure
compareArrays(Location loc, const Launch &actual, const Launch &expected,
              std::optional<Tolerance> tolerance = std::nullopt);

/// Runs `original` in program order and `kernel` with `options`, on copies of
/// `launch`, whose inputs must be filled. Fails silenceably if their results
/// differ, or on an error in either.
DiagnosedSilenceableFailure
checkEquivalence(func::FuncOp kernel, func::FuncOp original, const Chip &chip,
                 const Launch &launch, const SimulationOptions &options,
                 std::optional<Tolerance> tolerance = std::nullopt);

} // namespace mlir::ascend

#endif // ASCEND_SIMULATOR_EQUIVALENCE_H
