//===- Size.cpp - Sizes that stay plain integers for as long as they can --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Size.h"

using namespace mlir;
using namespace mlir::ascend;

/// Constants saturate far above any memory's size, and far enough below
/// overflow that their users may add them up.
static int64_t saturate(__int128 value) {
  constexpr __int128 limit = int64_t(1) << 48;
  return std::clamp(value, -limit, limit);
}

Size::Size(AffineExpr expr) {
  if (auto folded = dyn_cast<AffineConstantExpr>(expr))
    constant = folded.getValue();
  else
    this->expr = expr;
}

Size ascend::operator+(Size lhs, Size rhs) {
  if (lhs.expr)
    return rhs.expr ? lhs.expr + rhs.expr : lhs.expr + rhs.constant;
  if (rhs.expr)
    return rhs.expr + lhs.constant;
  return saturate(__int128(lhs.constant) + rhs.constant);
}

Size ascend::operator*(Size lhs, Size rhs) {
  if (lhs.expr)
    return rhs.expr ? lhs.expr * rhs.expr : lhs.expr * rhs.constant;
  if (rhs.expr)
    return rhs.expr * lhs.constant;
  return saturate(__int128(lhs.constant) * rhs.constant);
}

Size Size::floorDiv(int64_t divisor) const {
  return expr ? Size(expr.floorDiv(divisor))
              : Size(llvm::divideFloorSigned(constant, divisor));
}

Size Size::ceilDiv(int64_t divisor) const {
  return expr ? Size(expr.ceilDiv(divisor))
              : Size(llvm::divideCeilSigned(constant, divisor));
}

Size Size::roundUp(int64_t unit) const { return ceilDiv(unit) * unit; }

Bytes &Bytes::times(Size count, Size stride) {
  if (count.is(1) || (count.isPositive() && stride.is(0)))
    return *this;
  // Either factor being positive keeps the product of two empty ones empty.
  auto extend = [&](Size &length, Size span) {
    if (stride != span || !(count.isPositive() || length.isPositive()))
      return false;
    length = length * count;
    return true;
  };
  bool merged =
      repetitions.empty()
          ? extend(size, size)
          : extend(repetitions.back().first,
                   repetitions.back().first * repetitions.back().second);
  if (!merged)
    repetitions.emplace_back(count, stride);
  return *this;
}
