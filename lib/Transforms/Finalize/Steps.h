//===- Steps.h - The steps that finalize is made of -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_FINALIZE_STEPS_H
#define ASCEND_LIB_TRANSFORMS_FINALIZE_STEPS_H

#include "ascend/Analysis/Accesses.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend::finalization {

template <typename... Ops>
bool contains(ArrayRef<func::FuncOp> kernels) {
  return llvm::any_of(kernels, [](func::FuncOp kernel) {
    return kernel
        .walk(
            [](Operation *op) { return WalkResult(failure(isa<Ops...>(op))); })
        .wasInterrupted();
  });
}

/// Whether the kernel's `ascend.event_ids` covers its flags.
DiagnosedSilenceableFailure checkEventIds(func::FuncOp kernel,
                                          const Chip &chip);
/// Gives the flags ids of the TPipe's, which are taken before `start`.
void allocateEventIds(RewriterBase &rewriter, func::FuncOp kernel, Value pipe,
                      Operation *start);

/// Replaces buffers and slots by static tensors, or by parts of a TPipe's
/// memory with that TPipe's event ids.
DiagnosedSilenceableFailure checkOwnership(func::FuncOp kernel);
void lowerOwnership(RewriterBase &rewriter, KernelAccesses &accesses);

/// What a kernel with no TPipe must start and end with.
void addStaticFrame(RewriterBase &rewriter, func::FuncOp kernel);

/// Leaves only ops, flags and locations that pyasc's translator accepts.
DiagnosedSilenceableFailure checkPortable(func::FuncOp kernel);
void makePortable(RewriterBase &rewriter, func::FuncOp kernel);

/// Adds the FFTS address and the code that uses it, unless they are there.
void addLaunchArguments(RewriterBase &rewriter, func::FuncOp kernel,
                        ModuleOp module);

} // namespace mlir::ascend::finalization

#endif // ASCEND_LIB_TRANSFORMS_FINALIZE_STEPS_H
