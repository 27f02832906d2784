//===- Size.h - Sizes that stay plain integers for as long as they can ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_MODELS_SIZE_H
#define ASCEND_LIB_MODELS_SIZE_H

#include "mlir/IR/AffineExpr.h"

namespace mlir::ascend {

/// A constant or an affine expression. Most sizes are constants, and folding
/// them here avoids uniquing an expression for each intermediate result.
class Size {
public:
  Size(int64_t constant = 0) : constant(constant) {}
  Size(AffineExpr expr);

  std::optional<int64_t> getConstant() const {
    return expr ? std::nullopt : std::optional(constant);
  }
  bool is(int64_t value) const { return getConstant() == value; }
  bool isPositive() const { return !expr && constant > 0; }
  bool isMultipleOf(int64_t factor) const {
    return expr ? expr.isMultipleOf(factor) : constant % factor == 0;
  }
  AffineExpr getExpr(MLIRContext *context) const {
    return expr ? expr : getAffineConstantExpr(constant, context);
  }

  friend Size operator+(Size lhs, Size rhs);
  friend Size operator*(Size lhs, Size rhs);
  Size floorDiv(int64_t divisor) const;
  Size ceilDiv(int64_t divisor) const;
  Size roundUp(int64_t unit) const;
  bool operator==(const Size &) const = default;

private:
  int64_t constant = 0;
  AffineExpr expr;
};

Size operator+(Size lhs, Size rhs);
Size operator*(Size lhs, Size rhs);
inline Size operator-(Size lhs, int64_t rhs) { return lhs + -rhs; }

/// A Footprint in the making.
struct Bytes {
  explicit Bytes(Size size) : size(size) {}

  /// Repeats all of it. Repetitions that touch are merged.
  Bytes &times(Size count, Size stride);
  Bytes &at(Size start) {
    offset = start;
    return *this;
  }
  Bytes &exactIf(bool condition) {
    exact &= condition;
    return *this;
  }
  Bytes &atMost() { return exactIf(false); }

  Size offset, size;
  /// Counts and strides, innermost first.
  SmallVector<std::pair<Size, Size>, 3> repetitions;
  bool exact = true;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_MODELS_SIZE_H
