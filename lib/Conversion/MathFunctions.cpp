//===- MathFunctions.cpp - Math functions in terms of simpler ops ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ScalarBuilder.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

namespace {
class FunctionExpander : ScalarBuilder {
public:
  using ScalarBuilder::ScalarBuilder;

  Value expand(Operation *op) {
    return TypeSwitch<Operation *, Value>(op)
        .Case<math::CopySignOp, math::ErfOp, math::TanhOp, math::PowFOp,
              math::FPowIOp>([&](auto typed) { return expandOp(typed); })
        .Case<math::FloorOp, math::CeilOp, math::RoundOp, math::RoundEvenOp,
              math::TruncOp>(
            [&](auto rounding) { return expandRounding(rounding); })
        .Case([&](math::FmaOp fma) {
          return add(mul(fma.getA(), fma.getB()), fma.getC());
        })
        // The chip's own Rsqrt is good to a few bits only.
        .Case([&](math::RsqrtOp root) {
          return div(number(1), make<math::SqrtOp>(root.getOperand()));
        })
        .Case([&](math::Log2Op log) {
          return mul(make<math::LogOp>(log.getOperand()),
                     number(std::numbers::log2e));
        })
        .Case([&](math::Log10Op log) {
          return mul(make<math::LogOp>(log.getOperand()),
                     number(std::numbers::log10e));
        })
        .Default(Value());
  }

private:
  /// The chip's rounding gives +0 for -0, which `nsz` allows.
  template <typename Op>
  Value expandRounding(Op op) {
    if (!type.isF32() ||
        bitEnumContainsAll(op.getFastmath(), arith::FastMathFlags::nsz))
      return {};
    Value x = op.getOperand(), whole = make<Op>(x, arith::FastMathFlags::nsz);
    // A floor is never above its operand, and Min puts -0 below +0.
    if (isa<math::FloorOp>(op))
      return make<arith::MinimumFOp>(whole, x);
    return make<math::CopySignOp>(whole, x);
  }

  /// The sign bit is the last one that a shift to the right keeps.
  Value expandOp(math::CopySignOp op) {
    if (!type.isF32())
      return {};
    Type word = b.getI32Type();
    Value distance = make<arith::ConstantOp>(b.getI32IntegerAttr(31));
    Value sign = make<arith::ShLIOp>(
        make<arith::ShRSIOp>(make<arith::BitcastOp>(word, op.getRhs()),
                             distance),
        distance);
    Value size = make<arith::BitcastOp>(word, make<math::AbsFOp>(op.getLhs()));
    return make<arith::BitcastOp>(type, make<arith::AddIOp>(size, sign));
  }

  /// x P(x²) / Q(x²), a minimax fit that is within 4e-7 of erf, relatively.
  /// Upstream's fit has three pieces, and selecting among them costs as much
  /// again. P and Q alternate, so that each hides the other's latency.
  Value expandOp(math::ErfOp op) {
    constexpr double saturation = 3.92, leadingP = 0.0538196862;
    constexpr std::pair<double, double> coefficients[] = {
        {7.47888041, 30.5195446},
        {98.8572464, 392.979462},
        {1384.78345, 2995.64624},
        {4998.64502, 13180.7227},
        {29622.6738, 26252.4121}};
    if (!type.isF32())
      return {};
    Value x = make<arith::MaximumFOp>(
        make<arith::MinimumFOp>(op.getOperand(), number(saturation)),
        number(-saturation));
    Value square = mul(x, x), p = number(leadingP), q = number(1);
    for (auto [nextP, nextQ] : coefficients) {
      p = mul(square, p);
      q = mul(square, q);
      q = add(q, number(nextQ));
      p = add(p, number(nextP));
    }
    return div(mul(p, x), q);
  }

  /// (e^2x - 1) / (e^2x + 1), as in Ascend C's own Tanh.
  Value expandOp(math::TanhOp op) {
    constexpr double saturation = 10;
    Value x = make<arith::MinimumFOp>(op.getOperand(), number(saturation));
    Value power = make<math::ExpOp>(mul(x, number(2)));
    Value numerator = add(power, number(-1));
    return div(numerator, add(power, number(1)));
  }

  Value raise(Value x, int64_t exponent) {
    if (exponent < 0)
      return div(number(1), raise(x, -exponent));
    if (exponent <= 1)
      return exponent ? x : number(1);
    Value half = raise(x, exponent / 2), square = mul(half, half);
    return exponent % 2 ? mul(square, x) : square;
  }

  Value expandOp(math::FPowIOp op) {
    APInt exponent;
    if (matchPattern(op.getRhs(), m_ConstantInt(&exponent)) &&
        exponent.isSignedIntN(32))
      return raise(op.getLhs(), exponent.getSExtValue());
    return make<math::PowFOp>(op.getLhs(),
                              make<arith::SIToFPOp>(type, op.getRhs()));
  }

  /// Upstream's exp(y log x) is wrong for a negative x and for 0^0.
  Value expandOp(math::PowFOp op) {
    Value x = op.getLhs(), y = op.getRhs();
    auto viaLog = [&](Value base) {
      return make<math::ExpOp>(mul(make<math::LogOp>(base), y));
    };
    std::optional<double> exponent = getFloat(y);
    if (exponent && std::abs(*exponent) == 0.5)
      return raise(make<math::SqrtOp>(x), *exponent < 0 ? -1 : 1);
    if (exponent && std::trunc(*exponent) != *exponent)
      return viaLog(x);
    if (exponent && std::abs(*exponent) <= INT32_MAX)
      return raise(x, static_cast<int64_t>(*exponent));
    if (getFloat(x).value_or(0) > 0)
      return viaLog(x);

    auto isWhole = [&](Value value) {
      return compare(FloatOrder::OEQ,
                     make<math::FloorOp>(value, arith::FastMathFlags::nsz),
                     value);
    };
    Value size = viaLog(make<math::AbsFOp>(x));
    Value isEven = isWhole(mul(y, number(0.5)));
    Value ofNegative = select(isEven, size, mul(size, number(-1)));
    ofNegative = select(isWhole(y), ofNegative, number(NAN));
    Value power =
        select(compare(FloatOrder::OLT, x, number(0)), ofNegative, size);
    return select(compare(FloatOrder::UNE, y, number(0)), power, number(1));
  }
};
} // namespace

Value tiles::expandFunction(PatternRewriter &rewriter, Operation *op) {
  return FunctionExpander(rewriter, op).expand(op);
}
