//===- Passes.h - The passes, each the twin of a transform op -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_PASSES_PASSES_H
#define ASCEND_PASSES_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::ascend {

#define GEN_PASS_DECL
#include "ascend/Passes/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "ascend/Passes/Passes.h.inc"

/// Registers `implicitly-nested{PASS OPTIONS}`, which adds a pass to a textual
/// pipeline as its flag would: under the op that it runs on. ascend-opt uses
/// it.
void registerImplicitNesting();

} // namespace mlir::ascend

#endif // ASCEND_PASSES_PASSES_H
