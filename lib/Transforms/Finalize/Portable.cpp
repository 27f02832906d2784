//===- Portable.cpp - Keeping to what pyasc's translator accepts ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Finalize/Steps.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;

/// Whether the translator takes `op`, or `makePortable` replaces it.
static bool canBePortable(Operation *op, IndexAnalysis &indices) {
  static const llvm::StringSet<> upstreamOps = {
      "affine.apply",     "affine.max",    "affine.min",     "emitc.cast",
      "emitc.constant",   "emitc.include", "emitc.variable", "emitc.verbatim",
      "func.call",        "func.constant", "func.func",      "func.return",
      "llvm.mlir.undef",  "math.absf",     "math.ceil",      "math.copysign",
      "math.cos",         "math.erf",      "math.exp",       "math.floor",
      "math.fma",         "math.log",      "math.round",     "math.rsqrt",
      "math.sin",         "math.sqrt",     "memref.alloca",  "memref.cast",
      "memref.load",      "memref.store",  "scf.condition",  "scf.if",
      "scf.index_switch", "scf.while",     "scf.yield"};
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return !loop.getUnsignedCmp() ||
           (indices.getRange(loop.getLowerBound()).min >= 0 &&
            indices.getRange(loop.getUpperBound()).min >= 0);
  if (auto poison = dyn_cast<ub::PoisonOp>(op))
    return poison.getType().isSignlessIntOrIndexOrFloat();
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == arith::ArithDialect::getDialectNamespace())
    return !isa<arith::AddUIExtendedOp, arith::MulSIExtendedOp, arith::RemFOp,
                arith::ScalingExtFOp, arith::ScalingTruncFOp>(op);
  return dialect == "ascendc" || dialect == "emitasc" || dialect == "ascend" ||
         upstreamOps.contains(op->getName().getStringRef());
}

DiagnosedSilenceableFailure finalization::checkPortable(func::FuncOp kernel) {
  IndexAnalysis indices;
  Operation *foreign = nullptr;
  kernel.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!foreign && !canBePortable(op, indices))
      foreign = op;
  });
  if (!foreign)
    return DiagnosedSilenceableFailure::success();
  return emitSilenceableFailure(foreign)
         << "this '" << foreign->getName() << "' has no form in Ascend C";
}

static Value expandUnsignedExtreme(OpBuilder &builder, Operation *op,
                                   arith::CmpIPredicate takesFirst) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  Value condition =
      arith::CmpIOp::create(builder, op->getLoc(), takesFirst, lhs, rhs);
  return arith::SelectOp::create(builder, op->getLoc(), condition, lhs, rhs);
}

/// What replaces an op that upstream has no expansion for, if it is one.
static Value expand(OpBuilder &builder, Operation *op) {
  Location loc = op->getLoc();
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](arith::RemUIOp rem) {
        Value quotient =
            arith::DivUIOp::create(builder, loc, rem.getLhs(), rem.getRhs());
        return arith::SubIOp::create(
            builder, loc, rem.getLhs(),
            arith::MulIOp::create(builder, loc, quotient, rem.getRhs()));
      })
      .Case([&](arith::MinUIOp) {
        return expandUnsignedExtreme(builder, op, arith::CmpIPredicate::ult);
      })
      .Case([&](arith::MaxUIOp) {
        return expandUnsignedExtreme(builder, op, arith::CmpIPredicate::ugt);
      })
      .Case([&](arith::IndexCastUIOp cast) {
        Value source = cast.getIn();
        if (source.getType().isInteger() &&
            source.getType().getIntOrFloatBitWidth() < 64)
          source = arith::ExtUIOp::create(builder, loc, builder.getI64Type(),
                                          source);
        return arith::IndexCastOp::create(builder, loc, cast.getType(), source);
      })
      .Case([&](arith::NegFOp negate) {
        Value negativeZero = arith::ConstantOp::create(
            builder, loc,
            builder.getFloatAttr(getElementTypeOrSelf(negate.getType()), -0.0));
        return arith::SubFOp::create(builder, loc, negativeZero,
                                     negate.getOperand());
      })
      .Case([&](ub::PoisonOp poison) {
        return arith::ConstantOp::create(builder, loc,
                                         builder.getZeroAttr(poison.getType()));
      })
      .Default(Value());
}

namespace {
/// Applies `patterns` to single ops, through a rewriter's listener.
class Expander : PatternRewriter {
public:
  explicit Expander(RewriterBase &rewriter)
      : PatternRewriter(rewriter), patterns(rewriter.getContext()) {
    arith::populateCeilFloorDivExpandOpsPatterns(patterns);
    populateAffineToStdConversionPatterns(patterns);
  }

  void expand(Operation *op) {
    setInsertionPoint(op);
    for (const std::unique_ptr<RewritePattern> &pattern :
         patterns.getNativePatterns())
      if (pattern->getRootKind() == op->getName() &&
          succeeded(pattern->matchAndRewrite(op, *this)))
        return;
  }

private:
  RewritePatternSet patterns;
};
} // namespace

/// These only promise something about the operands.
static void dropNewerFlags(RewriterBase &rewriter, Operation *op) {
  rewriter.modifyOpInPlace(op, [&] {
    TypeSwitch<Operation *>(op)
        .Case<arith::DivSIOp, arith::DivUIOp, arith::ShRSIOp, arith::ShRUIOp>(
            [](auto exact) { exact.setIsExact(false); })
        .Case([](arith::TruncIOp truncate) {
          truncate.setOverflowFlags(arith::IntegerOverflowFlags::none);
        })
        .Case([](scf::ForOp loop) { loop.setUnsignedCmp(false); });
  });
}

void finalization::makePortable(RewriterBase &rewriter, func::FuncOp kernel) {
  Expander expander(rewriter);
  kernel.getBody().walk([&](Operation *op) {
    rewriter.setInsertionPoint(op);
    if (isa<arith::FloorDivSIOp, arith::CeilDivUIOp>(op) ||
        op->getName().getDialectNamespace() == "affine")
      expander.expand(op);
    else if (Value replacement = expand(rewriter, op))
      rewriter.replaceOp(op, replacement);
    else
      dropNewerFlags(rewriter, op);
  });

  AttrTypeReplacer replacer;
  replacer.addReplacement([](FileLineColRange range) -> Attribute {
    return FileLineColLoc::get(range.getFilename(), range.getStartLine(),
                               range.getStartColumn());
  });
  replacer.recursivelyReplaceElementsIn(kernel, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/true);
}
