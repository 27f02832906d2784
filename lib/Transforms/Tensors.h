//===- Tensors.h - How local tensors are used, and making views of them ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_TENSORS_H
#define ASCEND_LIB_TRANSFORMS_TENSORS_H

#include "ascend/Analysis/Accesses.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::ascend {

/// The tensors that `use` passes its tensor on to: a view, a select, or what a
/// branch or loop yields. None for any other use.
SmallVector<Value, 2> getForwardedTensors(OpOperand &use);

/// What becomes of some tensors, wherever they are passed on to. A LocalTensor
/// is an address and a length, and some ops depend on the length.
struct TensorUses {
  TensorUses(ValueRange roots, const KernelAccesses &accesses);

  SetVector<Value> tensors;
  /// The uses that do more than pass a tensor on.
  SmallVector<OpOperand *> ends;
  /// An op that is not understood, which may keep or change the object.
  Operation *opaque = nullptr;
  /// Whether a result may depend on the length.
  bool readsLength = false;
  /// Whether bytes up to the length may be touched, as scratch space is.
  bool needsLength = false;
};

/// The bits that an element of a tensor of this type takes in memory.
int64_t getElementBits(Type tensorType);

/// How many elements of the tensor type fill `bytes`, an i32.
Value createElementCount(OpBuilder &builder, Location loc, Value bytes,
                         Type tensorType);

/// `tensor` as one of `type`. With an `offset` in elements, even zero, the
/// result is a new object.
Value createView(OpBuilder &builder, Location loc, Value tensor, Type type,
                 Value offset = nullptr);

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_TENSORS_H
