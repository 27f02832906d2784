//===- Axes.h - The dimensions that the primitives of a function share ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_AXES_H
#define ASCEND_LIB_CONVERSION_AXES_H

#include "Primitive.h"

namespace mlir::ascend::tiles {

/// Loops of different primitives are one axis if they index the same dimension
/// of a tensor. Tiles are chosen for axes, so that all ops agree on them.
class Axes {
public:
  /// `function` is untiled. Its primitives must stay as they are while the
  /// result is in use.
  static FailureOr<Axes> find(func::FuncOp function, Refusal &refuse);

  unsigned size() const { return extents.size(); }
  /// May be `ShapedType::kDynamic`.
  int64_t getExtent(unsigned axis) const { return extents[axis]; }
  ArrayRef<Primitive> getPrimitives() const { return primitives; }

  /// The axis of each loop.
  const Dims &of(const Primitive &primitive) const {
    return loops.at(primitive.op);
  }
  /// The axis of each dimension of an operand or of the result.
  Dims of(const Primitive &primitive, const Indexed &operand) const;

private:
  /// Fails at a primitive that gets one axis twice.
  Operation *unify(bool throughArguments);

  SmallVector<Primitive, 0> primitives;
  DenseMap<Operation *, Dims> loops;
  SmallVector<int64_t> extents;
};

/// Whether `primitive` is one of the copies with which `prepareLinalg` ends a
/// function, one for each result.
bool isSink(const Primitive &primitive);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_AXES_H
