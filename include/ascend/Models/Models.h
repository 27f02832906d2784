//===- Models.h - Attaches the models when their dialects load ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_MODELS_MODELS_H
#define ASCEND_MODELS_MODELS_H

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/OperationSupport.h"

namespace mlir::ascend {

/// Gives every op of `ascendc` and `emitasc` its MachineOpInterface and
/// upstream's effect, speculation, view, range and inliner interfaces, and adds
/// those that the `emitc` ops in pyasc's kernels lack.
void registerModels(DialectRegistry &registry);

/// Whether every op of this name is opaque. Other ops may be so in forms that
/// their model does not cover.
bool isDeclaredOpaque(OperationName name);

} // namespace mlir::ascend

#endif // ASCEND_MODELS_MODELS_H
