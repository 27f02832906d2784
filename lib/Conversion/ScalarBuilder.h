//===- ScalarBuilder.h - Building the scalar ops that replace one op ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_SCALARBUILDER_H
#define ASCEND_LIB_CONVERSION_SCALARBUILDER_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend::tiles {

using FloatOrder = arith::CmpFPredicate;

inline std::optional<double> getFloat(Value value) {
  FloatAttr constant;
  if (!matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  return constant.getValueAsDouble();
}

/// Each `expand` of a subclass gives the value that replaces its op, or null
/// without having built anything. Operands of a call are built in no fixed
/// order, so at most one of them may be more than a constant.
class ScalarBuilder {
public:
  ScalarBuilder(PatternRewriter &rewriter, Operation *op)
      : b(rewriter), loc(op->getLoc()), type(op->getResult(0).getType()) {}

protected:
  template <typename Op, typename... Args>
  Value make(Args &&...args) {
    return Op::create(b, loc, std::forward<Args>(args)...);
  }
  Value number(double value) {
    if (isa<FloatType>(type))
      return make<arith::ConstantOp>(b.getFloatAttr(type, value));
    return make<arith::ConstantOp>(
        b.getIntegerAttr(type, static_cast<int64_t>(value)));
  }
  Value add(Value x, Value y) { return make<arith::AddFOp>(x, y); }
  Value mul(Value x, Value y) { return make<arith::MulFOp>(x, y); }
  Value div(Value x, Value y) { return make<arith::DivFOp>(x, y); }
  Value compare(FloatOrder order, Value x, Value y) {
    return make<arith::CmpFOp>(order, x, y);
  }
  Value select(Value mask, Value x, Value y) {
    return make<arith::SelectOp>(mask, x, y);
  }

  PatternRewriter &b;
  Location loc;
  /// The type of the op that is being replaced.
  Type type;
};

/// The value of a function of the math dialect, from simpler ops; or null.
Value expandFunction(PatternRewriter &rewriter, Operation *op);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_SCALARBUILDER_H
