//===- Tensors.h - Small helpers for steps that reshape tiles -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_TILES_TENSORS_H
#define ASCEND_LIB_TRANSFORMS_TILES_TENSORS_H

#include "ascend/Analysis/Accesses.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend {

/// Whether an op, with all in it, only computes values or makes a view. A view
/// must still keep its place among ops that write `State::Objects`.
bool onlyComputes(Operation *op);

/// The size of an element of a tensor that a modelled op accesses.
int64_t getElementSize(Value tensor);

/// A view of `tensor` from the element `index` on.
Value createView(OpBuilder &builder, Location location, Value tensor,
                 OpFoldResult index);

/// A view of a local tensor with the element type of `like`.
Value createViewLike(OpBuilder &builder, Value tensor, Value like);

/// A copy of a buffer, with another size.
BufferOp cloneWithSize(OpBuilder &builder, BufferOp buffer, int64_t bytes);
void resize(RewriterBase &rewriter, BufferOp buffer, int64_t bytes);

/// Makes one buffer of plain ones. The first must dominate the others.
void mergeBuffers(RewriterBase &rewriter, ArrayRef<Storage *> buffers);

/// The count of an elementwise op or of a copy in count form.
OpOperand *getCountOperand(Operation *op);

/// The access of `op` through `operand`, if it has just one.
const ByteAccess *getAccess(KernelAccesses &kernel, OpOperand &operand);

/// Whether two accesses of one execution of a block are to the same bytes.
bool isSamePlace(const ByteAccess &a, const ByteAccess &b);

/// Whether two values of one block are equal: the same, or computed alike.
bool isSameValue(KernelAccesses &kernel, Value a, Value b);

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_TILES_TENSORS_H
