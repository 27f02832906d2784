//===- Checker.h - Proves a kernel right, or finds a launch that fails ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_CHECKER_H
#define ASCEND_ANALYSIS_CHECKER_H

#include "ascend/Analysis/Finding.h"
#include "ascend/Hardware/Chip.h"
#include "ascend/Interfaces/Behavior.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::ascend {

/// What is known of a module, for as long as it stays as it is.
struct CheckMemo {
  SymbolTableCollection symbolTables;
  BehaviorMemo behaviors;
};

struct CheckOptions {
  /// A race that the vendor's auto-sync would repair is an error too.
  bool strict = false;
  /// The kernel is our own output. Reserved ids, a mix of the two ownership
  /// forms and a race in an in-place launch are then errors. A read of
  /// undefined bytes that only some launches make is a warning, as it was in
  /// the input.
  bool scheduled = false;
  /// Without one, checking all kernels of a module takes quadratic time.
  CheckMemo *memo = nullptr;
};

struct CheckFinding {
  struct Note {
    Location location;
    std::string message;
  };

  FindingKind kind;
  Location location;
  /// It starts with the name of `kind`.
  std::string message;
  /// Whether the fault is certain to happen in some launch. If not, it could
  /// only not be ruled out.
  bool isProven = true;
  bool isError = false;
  SmallVector<Note, 1> notes;
};

struct MemoryUse {
  /// The end of the last buffer that has an address.
  int64_t bytes = 0;
  /// Whether there are more, of a size or address that is not known yet.
  bool isIncomplete = false;
};

struct CheckReport {
  /// Errors come first.
  std::vector<CheckFinding> findings;
  /// If not, it runs in program order, which needs no proof.
  bool isSynchronized = true;
  /// Whether no launch has a race, a deadlock, a double set or a flag left set.
  bool isSynchronizationProven = false;
  PerMemory<MemoryUse> memoryUse = {};

  bool hasErrors() const;
};

/// Checks a kernel of any stage, with the helpers that it calls.
CheckReport checkKernel(func::FuncOp kernel, const Chip &chip,
                        CheckOptions options = {});

/// The finding as an error or a warning, with its notes.
Diagnostic toDiagnostic(const CheckFinding &finding);

/// One line on the memories that the kernel uses and on its synchronization.
std::string summarize(const CheckReport &report, const Chip &chip);

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_CHECKER_H
