//===- Arguments.h - Hands a launch's arguments to a program --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SIMULATOR_ARGUMENTS_H
#define ASCEND_LIB_SIMULATOR_ARGUMENTS_H

#include "Simulator/Core.h"

namespace mlir::ascend::sim {

/// Whether `argument` is the one that pyasc's launcher adds.
bool isFftsAddress(BlockArgument argument);

/// Puts the arguments into the program's registers, and returns the spaces of
/// its cores, with no data. The array of argument `i` is space `numMemories +
/// i`. If arrays are `unbounded`, their shapes and types are not looked at.
DiagnosedSilenceableFailure bindArguments(Program &program, const Chip &chip,
                                          const Launch &launch, bool unbounded,
                                          std::vector<Space> &spaces);

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_ARGUMENTS_H
