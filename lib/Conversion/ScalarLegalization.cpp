//===- ScalarLegalization.cpp - Rewriting ops that have no instruction ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Instruction.h"
#include "ScalarBuilder.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using IntegerOrder = arith::CmpIPredicate;

static bool isConstant(Value value) {
  return matchPattern(value, m_Constant());
}

static Value skipExtension(Value value) {
  auto extension = value.getDefiningOp<arith::ExtFOp>();
  return extension ? extension.getIn() : value;
}

namespace {
class Expander : ScalarBuilder {
public:
  using ScalarBuilder::ScalarBuilder;

  Value expand(Operation *op) {
    if (Value widened = widen(op))
      return widened;
    return TypeSwitch<Operation *, Value>(op)
        .Case<arith::NegFOp, arith::SubFOp, arith::SubIOp, arith::DivFOp,
              arith::MaxNumFOp, arith::MinNumFOp, arith::XOrIOp, arith::CmpFOp,
              arith::CmpIOp, arith::SelectOp, arith::TruncFOp, arith::SIToFPOp,
              math::AbsIOp>([&](auto typed) { return expandOp(typed); })
        .Case<arith::UIToFPOp, arith::ExtUIOp>(
            [&](auto cast) { return expandMask(cast.getIn(), 1); })
        .Case([&](arith::ExtSIOp cast) { return expandMask(cast.getIn(), -1); })
        .Case([&](math::IsNaNOp test) {
          return compare(FloatOrder::UNE, test.getOperand(), test.getOperand());
        })
        .Default([&](Operation *other) { return expandFunction(b, other); });
  }

private:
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
