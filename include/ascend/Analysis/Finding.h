//===- Finding.h - The faults that checker and simulator report -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_FINDING_H
#define ASCEND_ANALYSIS_FINDING_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <array>

namespace mlir::ascend {

enum class FindingKind : uint8_t {
  Race,
  Deadlock,
  DoubleSet,
  FlagLeftSet,
  Overflow,
  Misaligned,
  OutOfBounds,
  Uninitialized,
  /// An event id or bytes that the vendor's software keeps for itself.
  Reserved,
  /// A TPipe together with written-out addresses or event ids.
  MixedOwnership,
};

/// The word with which a finding's message starts.
inline StringRef getName(FindingKind kind) {
  static constexpr std::array names = {
      "race",     "deadlock",       "double-set",    "flag-left-set",
      "overflow", "misaligned",     "out-of-bounds", "uninitialized",
      "reserved", "mixed-ownership"};
  return names[static_cast<unsigned>(kind)];
}

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_FINDING_H
