//===- Stages.h - Refusing a step that comes out of order -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_STAGES_H
#define ASCEND_TRANSFORMS_STAGES_H

#include "ascend/Dialect/Ascend/AscendOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"

namespace mlir::ascend {

/// Refuses `step` unless `op` is, or lies in, a kernel at stage `wanted`. The
/// message names the step that is missing, or the one that came too early.
///
/// Given the kernel itself, it also reads the whole body, and refuses one that
/// is past the limits or is not what its stage promises. Anything may have run
/// since the last step, so each step does that once for each kernel.
DiagnosedSilenceableFailure requireStage(Operation *op, Stage wanted,
                                         StringRef step);

/// Refuses control flow other than scf.for, scf.if and scf.while.
DiagnosedSilenceableFailure requireStructured(func::FuncOp kernel);

/// Whether the kernel is sequential or planned, or it or a function that it
/// calls has automatic tensors.
bool awaitsSynchronization(func::FuncOp kernel);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_STAGES_H
