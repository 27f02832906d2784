//===- BeginStep.h - What a step on a whole kernel does first -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_BEGINSTEP_H
#define ASCEND_TRANSFORMS_BEGINSTEP_H

#include "ascend/Hardware/Chip.h"
#include "ascend/Transforms/Stages.h"

namespace mlir::ascend {

/// Refuses `step` as `requireStage` does, and otherwise loads the kernel's
/// chip.
inline DiagnosedSilenceableFailure beginStep(func::FuncOp kernel, Stage wanted,
                                             StringRef step, Chip &chip) {
  DiagnosedSilenceableFailure allowed = requireStage(kernel, wanted, step);
  if (!allowed.succeeded())
    return allowed;
  FailureOr<Chip> loaded = getChip(kernel);
  if (failed(loaded))
    return DiagnosedSilenceableFailure::definiteFailure();
  chip = std::move(*loaded);
  return allowed;
}

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_BEGINSTEP_H
