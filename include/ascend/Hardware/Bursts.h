//===- Bursts.h - The limit on a strided copy -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_HARDWARE_BURSTS_H
#define ASCEND_HARDWARE_BURSTS_H

#include <cstdint>

namespace mlir::ascend {

/// A DataCopy or DataCopyPad moves at most this many runs of bytes.
inline constexpr int64_t maxBursts = 4095;

} // namespace mlir::ascend

#endif // ASCEND_HARDWARE_BURSTS_H
