//===- Roles.h - Elementwise ops, copies and views, seen from outside -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_INTERFACES_ROLES_H
#define ASCEND_INTERFACES_ROLES_H

#include "mlir/IR/Value.h"

namespace mlir::ascend {

/// An op that makes element i of `dst` from element i of each source, for
/// every i below `count`.
struct Elementwise {
  OpOperand *dst = nullptr, *count = nullptr;
  SmallVector<OpOperand *, 2> sources;
  /// The work tensor of a library call, if it is given one.
  OpOperand *scratch = nullptr;
  /// Whether the old `dst` is an input too, as in Axpy.
  bool accumulates = false;
  /// Whether `dst` may be the very same tile as a source.
  bool mayBeInPlace = false;
};

/// An op that moves data between tensors, perhaps changing its layout or type.
struct Copy {
  OpOperand *dst = nullptr, *src = nullptr;
  /// Set for `DataCopy(dst, src, count)` alone.
  OpOperand *count = nullptr;
};

/// A tensor or pointer that starts `bytes + index * bytesPerIndex` past the
/// start of `source`. There may be no `index`.
struct View {
  OpOperand *source = nullptr;
  Value index;
  int64_t bytesPerIndex = 0, bytes = 0;
};

/// Each takes any op, and gives nothing for one that does not have the role.
std::optional<Elementwise> getElementwise(Operation *op);
std::optional<Copy> getCopy(Operation *op);
std::optional<View> getView(Operation *op);

} // namespace mlir::ascend

#endif // ASCEND_INTERFACES_ROLES_H
