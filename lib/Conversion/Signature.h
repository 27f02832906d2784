//===- Signature.h - From a function's tensors to kernel arguments --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_SIGNATURE_H
#define ASCEND_LIB_CONVERSION_SIGNATURE_H

#include "Refusal.h"

namespace mlir::ascend::tiles {

/// Refuses arguments and results that a kernel cannot have.
LogicalResult checkSignature(func::FuncOp function, Refusal &refuse);

/// Makes the arguments pointers, then adds a pointer for each result and an i32
/// for each dynamic dimension. The body goes on computing with tensors: it gets
/// them from `bufferization.to_tensor`, and loops assemble results in place.
LogicalResult convertSignature(RewriterBase &rewriter, func::FuncOp function,
                               Refusal &refuse);

/// Whether `tensor` is all or part of an argument, after `convertSignature`.
bool isInput(Value tensor);

/// Whether `tensor`, a result or an argument of a loop, is put together from
/// slices. The other tensors that loops carry are accumulators.
bool isAssembled(Value tensor);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_SIGNATURE_H
