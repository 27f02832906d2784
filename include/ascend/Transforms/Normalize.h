//===- Normalize.h - From front-end IR to the sequential form -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_NORMALIZE_H
#define ASCEND_TRANSFORMS_NORMALIZE_H

#include "ascend/Hardware/Chip.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend {

/// Inlines, drops synchronization within the core, and turns every way of
/// owning local memory into `ascend.buffer`s. Callees are looked up in
/// `module`, which need not be the kernel's parent and may be null.
DiagnosedSilenceableFailure normalize(RewriterBase &rewriter,
                                      func::FuncOp kernel, ModuleOp module,
                                      SymbolTableCollection &symbols,
                                      const Chip &chip);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_NORMALIZE_H
