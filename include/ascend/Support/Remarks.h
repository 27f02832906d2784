//===- Remarks.h - Explanations that users can ask for --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SUPPORT_REMARKS_H
#define ASCEND_SUPPORT_REMARKS_H

#include "mlir/IR/Operation.h"

namespace mlir::ascend {

/// Whether remarks are wanted at all, so that costly ones can be skipped.
bool isExplaining(Operation *op);

/// A remark at `op` in the category "ascend", which `--remarks-filter` shows.
void explain(Operation *op, const Twine &message);

/// "kernel.py:12", or the whole location if it has no line.
std::string describeLine(Location location);

/// The remarks of a trial run, which count only if the run is kept.
class HeldRemarks {
public:
  /// While one lives, this thread's remarks and warnings are held back.
  class Scope : ScopedDiagnosticHandler {
  public:
    Scope(HeldRemarks &remarks, MLIRContext *context);
    ~Scope();

  private:
    HeldRemarks *outer;
  };

  void release();

private:
  friend void explain(Operation *op, const Twine &message);
  static void deliver(Location location, std::string explanation);

  std::vector<std::pair<Location, std::string>> explanations;
  std::vector<Diagnostic> diagnostics;
};

} // namespace mlir::ascend

#endif // ASCEND_SUPPORT_REMARKS_H
