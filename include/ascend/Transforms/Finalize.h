//===- Finalize.h - From a synchronized kernel to ordinary pyasc IR -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_FINALIZE_H
#define ASCEND_TRANSFORMS_FINALIZE_H

#include "ascend/Hardware/Chip.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend {

/// Removes the `ascend` dialect from a synchronized kernel that belongs to
/// `module`, and gives it the arguments that pyasc's launcher passes.
DiagnosedSilenceableFailure finalize(RewriterBase &rewriter,
                                     func::FuncOp kernel, ModuleOp module,
                                     const Chip &chip);

/// Finishes a front-end kernel with the memory and the flags that it has.
DiagnosedSilenceableFailure finalizeAsWritten(RewriterBase &rewriter,
                                              func::FuncOp kernel,
                                              ModuleOp module,
                                              SymbolTableCollection &symbols);

/// Adds the includes, struct declarations and attributes that `kernels` need to
/// their module, and removes helpers that nothing calls. It may be run again.
void finalizeModule(RewriterBase &rewriter, ModuleOp module,
                    ArrayRef<func::FuncOp> kernels);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_FINALIZE_H
