//===- Shapes.h - Sizes, slices and reshapes of tensors -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_SHAPES_H
#define ASCEND_LIB_CONVERSION_SHAPES_H

#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace mlir::ascend::tiles {

/// The size of a dimension, taken from where the tensor's storage comes from,
/// so that asking for it keeps no computation alive.
OpFoldResult getSize(OpBuilder &builder, Value tensor, unsigned dim);

/// The dimensions of `type` whose size is not the constant 1.
SmallVector<unsigned, 4> getNonUnitDims(Type type);
/// `tensor` without its other dimensions.
Value squeeze(OpBuilder &builder, Value tensor);
/// Undoes `squeeze`: the same elements as a value of `type`.
Value unsqueeze(OpBuilder &builder, Value tensor, RankedTensorType type);

/// Whether `op` is a reshape or a cast of a tensor, which moves no data.
bool isReshape(Operation *op);
/// Whether it also leaves alone the dimensions whose size is not 1.
bool isUnitReshape(Operation *op);
Value skipReshapes(Value value);
/// What `value` is a slice or a reshape of.
Value skipSlicesAndReshapes(Value value);

bool areEqual(ArrayRef<OpFoldResult> first, ArrayRef<OpFoldResult> second);
/// Replaces an `extract_slice` or `insert_slice` that covers all of its tensor
/// by its source.
LogicalResult foldWholeSlice(RewriterBase &rewriter, Operation *slice);

void eraseDeadOps(RewriterBase &rewriter, Operation *function);
void eliminateRepeats(RewriterBase &rewriter, Operation *function);
/// Folds sizes, reshapes and slices of empty tensors, and erases what is dead
/// or repeated. Unlike canonicalization, it keeps generics that only copy.
void tidy(RewriterBase &rewriter, Operation *function);
/// Moves out of the loops of `function` what does not depend on them.
void hoistInvariants(RewriterBase &rewriter, Operation *function);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_SHAPES_H
