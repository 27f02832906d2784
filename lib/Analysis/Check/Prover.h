//===- Prover.h - Proves the synchronization of all executions ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_PROVER_H
#define ASCEND_LIB_ANALYSIS_CHECK_PROVER_H

#include "Program.h"

namespace mlir::ascend::check {

/// A fault that could not be ruled out. One at the kernel itself says that the
/// prover gave up.
struct Doubt {
  FindingKind kind;
  Operation *op;
  std::string message;
  /// For a race, the earlier access.
  Operation *other = nullptr;
  /// Whether it is about an in-place launch only.
  bool isInPlace = false;
};

struct ProofOptions {
  /// Remembers which branches each access came through. Few kernels need that,
  /// and it costs more.
  bool isThorough = false;
  bool coversInPlace = true;
  /// If there are any, all other ops are known to wait for what they must.
  DenseSet<Operation *> suspects;
};

/// Gives nothing if no execution has a race, a deadlock, a double set or a flag
/// left set.
SmallVector<Doubt, 0> prove(Program &program, Operation *kernel,
                            const ProofOptions &options);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_PROVER_H
