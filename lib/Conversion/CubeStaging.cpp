//===- CubeStaging.cpp - Placing products in the cube's memories ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A cube core has no vector unit. It can start a sum from a bias, and apply a
// ReLU and a narrowing cast on the way out; anything else is refused.

#include "Shapes.h"
#include "Signature.h"
#include "Staging.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using ascendc::TPosition;

static bool isZero(const Indexed &operand) {
  return operand.isScalar() && matchPattern(operand.value, m_AnyZeroFloat());
}

static bool isFloatCast(const Primitive &primitive) {
  linalg::GenericOp op = primitive.op;
  return primitive.is(Opcode::Cast) &&
         isa<arith::ExtFOp, arith::TruncFOp>(op.getBody()->front());
}

/// The input that `operand` of an op on a matrix adds to each of its rows.
static Value matchBias(const Indexed &operand) {
  if (operand.dims != Dims{1})
    return {};
  Value bias = operand.value;
  if (auto cast = matchPrimitive(bias);
      cast && isFloatCast(*cast) && cast->result.getElementType().isF32())
    bias = cast->operands[0].value;
  return isInput(bias) ? bias : Value();
}

/// The value of `max(x, 0)` or of `select(x > 0, x, 0)`, if that is all that is
/// done with `x`.
static Value matchRelu(Value x) {
  for (Operation *user : x.getUsers()) {
    std::optional<Primitive> relu = matchPrimitive(user);
    if (!relu || !isZero(relu->operands.back()))
      return {};
    if (relu->is(Opcode::Max) && x.hasOneUse())
      return user->getResult(0);
    if (!relu->is(Opcode::Select) || !x.hasNUses(2))
      continue;
    std::optional<Primitive> test = matchPrimitive(relu->operands[0].value);
    if (test && test->is(Opcode::Compare) && test->operands[0].value == x &&
        llvm::is_contained({ascendc::CMPMODE::GT, ascendc::CMPMODE::GE},
                           test->instruction.predicate))
      return user->getResult(0);
  }
  return {};
}

/// The last state of the accumulator that `sum` is a state of.
static Value getEnd(Value sum) {
  while (sum.hasOneUse()) {
    OpOperand &use = *sum.use_begin();
    Operation *user = use.getOwner();
    auto product = dyn_cast<linalg::GenericOp>(user);
    if (auto loop = dyn_cast<scf::ForOp>(user))
      sum = loop.getTiedLoopResult(&use);
    else if (isa<scf::YieldOp>(user))
      sum = user->getParentOp()->getResult(use.getOperandNumber());
    else if ((product && product.isDpsInit(&use)) ||
             (isUnitReshape(user) &&
              (cast<ShapedType>(sum.getType()).getRank() != 2 ||
               llvm::any_of(user->getUsers(),
                            llvm::IsaPred<scf::ForOp, scf::YieldOp>))))
      sum = user->getResult(0);
    else
      break;
  }
  return sum;
}

namespace {
class CubeStager {
public:
  CubeStager(RewriterBase &rewriter, Refusal &refuse)
      : rewriter(rewriter), refuse(refuse) {}

  LogicalResult run(func::FuncOp function) {
    SetVector<OpOperand *> starts;
    for (Primitive &product : getPrimitives(function)) {
      if (product.kind != Primitive::Kind::Contraction)
        continue;
      if (failed(loadFactors(product)))
        return failure();
      starts.insert(&getStart(*product.op.getDpsInitOperand(0)));
    }
    for (OpOperand *start : starts)
      if (failed(stageSum(*start)))
        return failure();

    eraseDeadOps(rewriter, function);
    for (Primitive &primitive : getPrimitives(function))
      if (!staged.contains(primitive.op))
        return refuse.needsGlobalMemory(
            primitive.op.getLoc(),
            "it runs on a vector core and the matmul on a cube core, which "
            "can add only a bias, a ReLU and a cast");
    return success();
  }

private:
  LogicalResult loadFactors(Primitive &product) {
    if (product.op.getNumLoops() != 3 || product.result.dims.size() != 2 ||
        product.operands[0].dims.size() != 2)
      return refuse(product.op.getLoc(),
                    "a tile of a matmul has one dimension "
                    "each of m, n and k; tile the others by 1");
    for (auto [use, factor] :
         llvm::zip_equal(product.op.getDpsInputOperands(), product.operands)) {
      if (!isInput(factor.value))
        return refuse.needsGlobalMemory(
            factor.value.getLoc(), "a cube core reads its matrices from there");
      bool isLeft = llvm::is_contained(factor.dims, product.result.dims[0]);
      load(rewriter, *use, isLeft ? TPosition::A1 : TPosition::B1);
    }
    staged.insert(product.op);
    return success();
  }

  /// Builds an elementwise op on `input`, whose result is in L0C.
  Value createStep(const Indexed &input, Value like, Type type,
                   function_ref<Value(OpBuilder &, ValueRange)> body) {
    Location loc = like.getLoc();
    Value empty = tensor::EmptyOp::create(
        rewriter, loc, {getSize(rewriter, like, 0), getSize(rewriter, like, 1)},
        type);
    auto op = createGeneric(rewriter, loc, {0, 1}, input, {empty, {0, 1}}, body)
                  .getDefiningOp<linalg::GenericOp>();
    OpBuilder::InsertionGuard guard(rewriter);
    allocate(rewriter, *op.getDpsInitOperand(0), TPosition::CO1);
    staged.insert(op);
    return op.getResult(0);
  }

  LogicalResult stageSum(OpOperand &start) {
    std::optional<Primitive> first = matchPrimitive(start.get());
    Value bias = first ? matchBias(first->operands[0]) : Value();
    if (!first || !first->is(Opcode::Copy) ||
        !(bias || isZero(first->operands[0])))
      return refuse(
          start.getOwner()->getLoc(),
          "the sum of a matmul must be in f32, and start from zero or "
          "from a bias for each column");

    // Casts on the way are dropped: the result is rounded once, at the end.
    Value sum = getEnd(start.get()), last = sum;
    bool hasRelu = false;
    while (true) {
      if (Value relu = matchRelu(last)) {
        hasRelu = true;
        last = relu;
        continue;
      }
      std::optional<Primitive> next;
      if (last.hasOneUse())
        next = matchPrimitive(*last.user_begin());
      if (next && next->is(Opcode::Add) && !bias && !hasRelu &&
          (bias = matchBias(next->operands[next->operands[0].value == last])))
        last = next->op.getResult(0);
      else if (next && isFloatCast(*next))
        last = next->op.getResult(0);
      else
        break;
    }
    if (last != sum)
      finish(sum, last, hasRelu);
    if (bias)
      return startFromBias(start, bias);
    allocate(rewriter, *first->op.getDpsInitOperand(0), TPosition::CO1);
    staged.insert(first->op);
    return success();
  }

  void finish(Value sum, Value last, bool hasRelu) {
    rewriter.setInsertionPointAfterValue(last);
    Location loc = last.getLoc();
    Type type = getElementTypeOrSelf(last);
    if (hasRelu) {
      Value zero =
          arith::ConstantOp::create(rewriter, loc, rewriter.getF32FloatAttr(0));
      sum = createStep({sum, {0, 1}}, sum, zero.getType(),
                       [&](OpBuilder &in, ValueRange x) {
                         return arith::MaximumFOp::create(in, loc, x[0], zero);
                       });
    }
    if (!type.isF32())
      sum = createStep({sum, {0, 1}}, sum, type,
                       [&](OpBuilder &in, ValueRange x) {
                         return arith::TruncFOp::create(in, loc, type, x[0]);
                       });
    rewriter.replaceAllUsesWith(last, sum);
  }

  LogicalResult startFromBias(OpOperand &start, Value bias) {
    if (getElementTypeOrSelf(bias).isBF16())
      return refuse(bias.getLoc(), "a cube core takes a bias in f32 or f16");
    if (failed(moveValueDefinitions(rewriter, bias, start.getOwner())))
      return refuse(bias.getLoc(), "this bias must be known before its matmul");
    rewriter.setInsertionPoint(start.getOwner());
    Type type = rewriter.getF32Type();
    start.set(createStep({bias, {1}}, start.get(), type,
                         [&](OpBuilder &in, ValueRange x) -> Value {
                           if (x[0].getType() == type)
                             return x[0];
                           return arith::ExtFOp::create(in, bias.getLoc(), type,
                                                        x[0]);
                         }));
    load(rewriter, start.get().getDefiningOp()->getOpOperand(0), TPosition::C1);
    return success();
  }

  RewriterBase &rewriter;
  Refusal &refuse;
  DenseSet<Operation *> staged;
};
} // namespace

LogicalResult tiles::stageOnCubeCore(RewriterBase &rewriter,
                                     func::FuncOp function, Refusal &refuse) {
  return CubeStager(rewriter, refuse).run(function);
}
