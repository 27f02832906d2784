//===- Limits.h - The largest values that the fields of instructions hold -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_HARDWARE_LIMITS_H
#define ASCEND_HARDWARE_LIMITS_H

#include <cstdint>

namespace mlir::ascend {

/// The rows of one DataCopy or DataCopyPad.
inline constexpr int64_t maxCopyRows = 4095;
/// The columns of one Fixpipe.
inline constexpr int64_t maxFixpipeColumns = 4095;
/// The blocks between two repeats of an elementwise instruction.
inline constexpr int64_t maxRepeatStride = 255;
/// The elements between two rows of a matrix that is copied into fractals.
inline constexpr int64_t maxNd2NzPitch = 65535;
/// The blocks of one launch. In a mixed kernel, each has two vector cores.
inline constexpr int64_t maxLaunchBlocks = 65535;
/// Mmad addresses its result in these units, though Fixpipe takes finer ones.
inline constexpr int64_t mmadResultAlignment = 1024;

} // namespace mlir::ascend

#endif // ASCEND_HARDWARE_LIMITS_H
