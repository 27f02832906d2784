//===- Prover.h - Proves the synchronization of all executions of a program
//-===//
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
};

/// Gives nothing if no execution has a race, a deadlock, a double set or a flag
/// left set. A proof that `isThorough` remembers which branches each access
/// came through. Few kernels need that, and it costs more.
SmallVector<Doubt, 0> prove(Program &program, Operation *kernel,
                            bool isThorough);

/// "muls_l2 writes on V", for one.
std::string describe(const Site &site);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_PROVER_H
