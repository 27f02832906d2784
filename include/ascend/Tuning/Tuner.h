//===- Tuner.h - Searches a script's choices for the fastest schedule -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TUNING_TUNER_H
#define ASCEND_TUNING_TUNER_H

#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::ascend {

/// The options of `ascend-tune`, which Passes.td describes.
struct TuneOptions {
  StringRef script, launch, inputs, output, table, command, chip;
  uint64_t budget, seed, timeout;
  bool tolerant;
};

/// Tries candidates on copies of `payload`, and applies the fastest one that is
/// sound and equivalent to `payload` itself. If there is none it refuses.
DiagnosedSilenceableFailure tune(ModuleOp payload, const TuneOptions &options);

} // namespace mlir::ascend

#endif // ASCEND_TUNING_TUNER_H
