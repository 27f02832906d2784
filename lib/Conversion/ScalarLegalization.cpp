//===- ScalarLegalization.cpp - Rewriting scalar ops into those that have an
// instruction -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Instruction.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using FloatOrder = arith::CmpFPredicate;
using IntegerOrder = arith::CmpIPredicate;

static std::optional<double> getFloat(Value value) {
  FloatAttr constant;
  if (!matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  return constant.getValueAsDouble();
}

static bool isConstant(Value value) {
  return matchPattern(value, m_Constant());
}

static Value skipExtension(Value value) {
  auto extension = value.getDefiningOp<arith::ExtFOp>();
  return extension ? extension.getIn() : value;
}

namespace {
/// Each `expand` gives the value that replaces its op, or null without having
/// built anything. Operands of a call are built in no fixed order, so at most
/// one of them may be more than a constant.
class Expander {
public:
  Expander(PatternRewriter &rewriter, Operation *op)
      : b(rewriter), loc(op->getLoc()), type(op->getResult(0).getType()) {}

  Value expand(Operation *op) {
    if (Value widened = widen(op))
      return widened;
    return TypeSwitch<Operation *, Value>(op)
        .Case<arith::NegFOp, arith::SubFOp, arith::SubIOp, arith::DivFOp,
              arith::MaxNumFOp, arith::MinNumFOp, arith::XOrIOp, arith::CmpFOp,
              arith::CmpIOp, arith::SelectOp, arith::TruncFOp, arith::SIToFPOp,
              math::AbsIOp, math::CopySignOp, math::ErfOp, math::TanhOp,
              math::PowFOp, math::FPowIOp>(
            [&](auto typed) { return expandOp(typed); })
        .Case<math::FloorOp, math::CeilOp, math::RoundOp, math::RoundEvenOp,
              math::TruncOp>(
            [&](auto rounding) { return expandRounding(rounding); })
        .Case<arith::UIToFPOp, arith::ExtUIOp>(
            [&](auto cast) { return expandMask(cast.getIn(), 1); })
        .Case([&](arith::ExtSIOp cast) { return expandMask(cast.getIn(), -1); })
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
        .Case([&](math::IsNaNOp test) {
          return compare(FloatOrder::UNE, test.getOperand(), test.getOperand());
        })
        .Default(Value());
  }

private:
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
  Value negate(Value mask) {
    return make<arith::XOrIOp>(mask,
                               make<arith::ConstantOp>(b.getBoolAttr(true)));
  }

  /// Does in f32 what the chip cannot do in a 16-bit type. The result is
  /// rounded back, so every op of the source still rounds once.
  Value widen(Operation *op) {
    auto isNarrow = [](Type type) { return type.isF16() || type.isBF16(); };
    auto has = [&](auto predicate) {
      return predicate(type) || llvm::any_of(op->getOperandTypes(), predicate);
    };
    if (isa<arith::ExtFOp, arith::TruncFOp, arith::BitcastOp>(op) ||
        !isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) ||
        op->getNumOperands() == 0 || selectInstruction(op) || !has(isNarrow))
      return {};
    if (!has([](Type type) { return type.isBF16(); }) &&
        !isa<math::MathDialect>(op->getDialect()) && !isa<arith::SIToFPOp>(op))
      return {};

    SmallVector<Value> operands;
    for (Value operand : op->getOperands())
      operands.push_back(isNarrow(operand.getType())
                             ? make<arith::ExtFOp>(b.getF32Type(), operand)
                             : operand);
    Value wide =
        b.create(loc, op->getName().getIdentifier(), operands,
                 isNarrow(type) ? b.getF32Type() : type, op->getAttrs())
            ->getResult(0);
    return isNarrow(type) ? make<arith::TruncFOp>(type, wide) : wide;
  }

  Value expandOp(arith::NegFOp op) { return mul(op.getOperand(), number(-1)); }

  /// There is an instruction to add a scalar, but none to subtract one.
  Value expandOp(arith::SubFOp op) {
    std::optional<double> constant = getFloat(op.getRhs());
    return constant ? add(op.getLhs(), number(-*constant)) : Value();
  }
  Value expandOp(arith::SubIOp op) {
    if (!isConstant(op.getRhs()))
      return {};
    Value zero = number(0);
    return make<arith::AddIOp>(
        op.getLhs(), b.createOrFold<arith::SubIOp>(loc, zero, op.getRhs()));
  }

  Value expandOp(arith::DivFOp op) {
    APFloat divisor(0.0), inverse(0.0);
    if (!matchPattern(op.getRhs(), m_ConstantFloat(&divisor)))
      return {};
    if (!divisor.getExactInverse(&inverse) &&
        !bitEnumContainsAll(op.getFastmath(), arith::FastMathFlags::arcp))
      return {};
    return mul(op.getLhs(), number(1 / *getFloat(op.getRhs())));
  }

  /// These two choose the operand that is not NaN.
  template <typename Propagating, typename Op>
  Value expandIgnoringNaN(Op op, FloatOrder order) {
    Value x = op.getLhs(), y = op.getRhs();
    if (bitEnumContainsAll(op.getFastmath(), arith::FastMathFlags::nnan))
      return make<Propagating>(x, y);
    Value takesX = compare(order, x, y);
    if (std::isnan(getFloat(y).value_or(NAN)))
      takesX = make<arith::OrIOp>(takesX, compare(FloatOrder::UNE, y, y));
    return select(takesX, x, y);
  }
  Value expandOp(arith::MaxNumFOp op) {
    return expandIgnoringNaN<arith::MaximumFOp>(op, FloatOrder::OGT);
  }
  Value expandOp(arith::MinNumFOp op) {
    return expandIgnoringNaN<arith::MinimumFOp>(op, FloatOrder::OLT);
  }

  Value expandOp(arith::XOrIOp op) {
    if (selectInstruction(op))
      return {};
    Value either = make<arith::OrIOp>(op.getLhs(), op.getRhs());
    Value both = make<arith::AndIOp>(op.getLhs(), op.getRhs());
    return isMask(type) ? make<arith::AndIOp>(either, negate(both))
                        : make<arith::SubIOp>(either, both);
  }

  Value expandOp(arith::CmpFOp op) {
    Value x = op.getLhs(), y = op.getRhs();
    auto swapped = [&](FloatOrder order) {
      return isConstant(x) && !isConstant(y) ? compare(order, y, x) : Value();
    };
    switch (op.getPredicate()) {
    case FloatOrder::OLT:
      return swapped(FloatOrder::OGT);
    case FloatOrder::OGT:
      return swapped(FloatOrder::OLT);
    case FloatOrder::OLE:
      return swapped(FloatOrder::OGE);
    case FloatOrder::OGE:
      return swapped(FloatOrder::OLE);
    case FloatOrder::OEQ:
      return swapped(FloatOrder::OEQ);
    case FloatOrder::UNE:
      return negate(compare(FloatOrder::OEQ, x, y));
    case FloatOrder::ULT:
      return negate(compare(FloatOrder::OGE, x, y));
    case FloatOrder::UGT:
      return negate(compare(FloatOrder::OLE, x, y));
    case FloatOrder::ULE:
      return negate(compare(FloatOrder::OGT, x, y));
    case FloatOrder::UGE:
      return negate(compare(FloatOrder::OLT, x, y));
    case FloatOrder::UEQ:
      return negate(compare(FloatOrder::ONE, x, y));
    case FloatOrder::UNO:
      return negate(compare(FloatOrder::ORD, x, y));
    case FloatOrder::ONE: {
      Value less = compare(FloatOrder::OLT, x, y);
      return make<arith::OrIOp>(less, compare(FloatOrder::OGT, x, y));
    }
    case FloatOrder::ORD: {
      Value first = compare(FloatOrder::OEQ, x, x);
      return make<arith::AndIOp>(first, compare(FloatOrder::OEQ, y, y));
    }
    default:
      return {};
    }
  }

  /// Integers can be compared for equality alone.
  Value expandOp(arith::CmpIOp op) {
    Value x = op.getLhs(), y = op.getRhs();
    auto equalsX = [&](Value value) {
      return make<arith::CmpIOp>(IntegerOrder::eq, x, value);
    };
    if (!isStorable(x.getType()))
      return {};
    switch (op.getPredicate()) {
    case IntegerOrder::ne:
      return negate(equalsX(y));
    case IntegerOrder::sge:
      return equalsX(make<arith::MaxSIOp>(x, y));
    case IntegerOrder::sle:
      return equalsX(make<arith::MinSIOp>(x, y));
    case IntegerOrder::slt:
      return negate(equalsX(make<arith::MaxSIOp>(x, y)));
    case IntegerOrder::sgt:
      return negate(equalsX(make<arith::MinSIOp>(x, y)));
    default:
      return {};
    }
  }

  Value expandOp(arith::SelectOp op) {
    Value mask = op.getCondition(), x = op.getTrueValue(),
          y = op.getFalseValue();
    if (isMask(type)) {
      Value first = make<arith::AndIOp>(mask, x);
      return make<arith::OrIOp>(first, make<arith::AndIOp>(negate(mask), y));
    }
    if (auto negation = mask.getDefiningOp<arith::XOrIOp>();
        negation && matchPattern(negation.getRhs(), m_One()))
      return select(negation.getLhs(), y, x);

    // A ReLU or a clamp, in the form that lets a NaN through.
    auto test = mask.getDefiningOp<arith::CmpFOp>();
    if (!test || skipExtension(test.getLhs()) != skipExtension(y) ||
        std::isnan(getFloat(x).value_or(NAN)) ||
        getFloat(x) != getFloat(test.getRhs()))
      return {};
    if (llvm::is_contained({FloatOrder::OLT, FloatOrder::OLE},
                           test.getPredicate()))
      return make<arith::MaximumFOp>(y, x);
    if (llvm::is_contained({FloatOrder::OGT, FloatOrder::OGE},
                           test.getPredicate()))
      return make<arith::MinimumFOp>(y, x);
    return {};
  }

  /// Upstream folds only those that lose nothing.
  Value expandOp(arith::TruncFOp op) {
    std::optional<double> constant = getFloat(op.getIn());
    return constant && !op.getRoundingmode() ? number(*constant) : Value();
  }

  Value expandMask(Value mask, double ifTrue) {
    if (!isMask(mask.getType()))
      return {};
    Value one = number(ifTrue);
    return select(mask, one, number(0));
  }

  Value expandOp(arith::SIToFPOp op) {
    // Sizes fit in i32, whatever integer they were cast to.
    auto size = op.getIn().getDefiningOp<arith::IndexCastOp>();
    if (!size || !size.getType().isInteger(64))
      return expandMask(op.getIn(), -1);
    return make<arith::SIToFPOp>(
        type, make<arith::IndexCastOp>(b.getI32Type(), size.getIn()));
  }

  Value expandOp(math::AbsIOp op) {
    Value x = op.getOperand();
    return make<arith::MaxSIOp>(x, make<arith::MulIOp>(x, number(-1)));
  }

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

  PatternRewriter &b;
  Location loc;
  /// The type of the op that is being replaced.
  Type type;
};

struct Expand : RewritePattern {
  /// Goes before upstream's patterns, which expect f32.
  explicit Expand(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/2, context) {
    setHasBoundedRewriteRecursion();
  }

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (op->getNumResults() != 1 || !op->getResult(0).getType().isIntOrFloat())
      return failure();
    Value replacement = Expander(rewriter, op).expand(op);
    if (replacement)
      rewriter.replaceOp(op, replacement);
    return success(replacement != nullptr);
  }
};
} // namespace

void tiles::legalizeScalars(Block &body) {
  MLIRContext *context = body.getParentOp()->getContext();
  RewritePatternSet patterns(context);
  patterns.add<Expand>(context);
  math::populateExpansionPatterns(patterns, {"sinh", "cosh", "tan", "exp2"});
  populateMathPolynomialApproximationPatterns(patterns, [](StringRef name) {
    return llvm::is_contained(
        {"math.sin", "math.cos", "math.atan", "math.log1p", "math.expm1"},
        name);
  });
  SmallVector<Operation *> ops(
      llvm::make_pointer_range(body.without_terminator()));
  GreedyRewriteConfig config;
  config.setScope(body.getParent());
  // Each pattern makes progress, so the driver ends by itself.
  (void)applyOpPatternsGreedily(ops, std::move(patterns), config);
}
