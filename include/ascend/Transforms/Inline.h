//===- Inline.h - Making a kernel one function ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_INLINE_H
#define ASCEND_TRANSFORMS_INLINE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend {

/// Inlines every call of a function that `module` defines. Calls of functions
/// that it only declares stay. Refuses recursion and unstructured functions.
DiagnosedSilenceableFailure inlineCalls(RewriterBase &rewriter,
                                        func::FuncOp kernel, ModuleOp module,
                                        SymbolTableCollection &symbols);

/// Runs `rewrite` on a detached copy of `kernel`, whose body and attributes
/// become the kernel's only if it succeeds.
DiagnosedSilenceableFailure rewriteCopy(
    RewriterBase &rewriter, func::FuncOp kernel,
    function_ref<DiagnosedSilenceableFailure(RewriterBase &, func::FuncOp)>
        rewrite);

/// Gives `kernel` the body, type and attributes of `copy`, which is left empty.
void replaceContents(RewriterBase &rewriter, func::FuncOp kernel,
                     func::FuncOp copy);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_INLINE_H
