//===- Splitting.cpp - Splitting linalg ops into primitives ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each scalar op becomes a primitive over just the loops that its operands vary
// along: the square root of a row's mean is taken once for each row, whichever
// generic it was written in.

#include "PrimitiveBuilder.h"
#include "Shapes.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

namespace {
/// How a reduction takes in one more value.
struct Combiner {
  Opcode opcode;
  Value input;
};
} // namespace

/// `select(a > b, a, b)` and its like.
static std::optional<Opcode> matchExtreme(arith::SelectOp select) {
  Operation *test = select.getCondition().getDefiningOp();
  std::optional<bool> isGreater;
  if (auto floats = dyn_cast_if_present<arith::CmpFOp>(test)) {
    using enum arith::CmpFPredicate;
    if (llvm::is_contained({OGT, OGE, UGT, UGE}, floats.getPredicate()))
      isGreater = true;
    if (llvm::is_contained({OLT, OLE, ULT, ULE}, floats.getPredicate()))
      isGreater = false;
  } else if (auto integers = dyn_cast_if_present<arith::CmpIOp>(test)) {
    using enum arith::CmpIPredicate;
    if (llvm::is_contained({sgt, sge, slt, sle}, integers.getPredicate()))
      isGreater = llvm::is_contained({sgt, sge}, integers.getPredicate());
  }
  OperandRange choices = select->getOperands().drop_front();
  if (!isGreater || !test->hasOneUse() ||
      !std::is_permutation(choices.begin(), choices.end(),
                           test->operand_begin()))
    return std::nullopt;
  return *isGreater == (choices[0] == test->getOperand(0)) ? Opcode::Max
                                                           : Opcode::Min;
}

static std::optional<Combiner> matchCombiner(Value yielded, Value accumulator) {
  Operation *op = yielded.getDefiningOp();
  if (!op || !op->hasOneUse() || !isStorable(yielded.getType()))
    return std::nullopt;
  auto is = [](Opcode opcode) { return [=](Operation *) { return opcode; }; };
  auto opcode = TypeSwitch<Operation *, std::optional<Opcode>>(op)
                    .Case<arith::AddFOp, arith::AddIOp>(is(Opcode::Add))
                    .Case<arith::MaximumFOp, arith::MaxNumFOp, arith::MaxSIOp>(
                        is(Opcode::Max))
                    .Case<arith::MinimumFOp, arith::MinNumFOp, arith::MinSIOp>(
                        is(Opcode::Min))
                    .Case(matchExtreme)
                    .Default(std::optional<Opcode>());
  if (!opcode || !accumulator.hasNUses(op->getNumOperands() - 1))
    return std::nullopt;
  OperandRange pair = op->getOperands().take_back(2);
  if (llvm::count(pair, accumulator) != 1)
    return std::nullopt;
  return Combiner{*opcode, pair[pair[0] == accumulator]};
}

namespace {
class Splitter {
public:
  Splitter(RewriterBase &rewriter, Refusal &refuse)
      : rewriter(rewriter), refuse(refuse) {}

  /// Gives the results of `op` their tiles, unless it computes nothing.
  LogicalResult visit(Operation *op) {
    rewriter.setInsertionPoint(op);
    SplatElementsAttr splat;
    if (auto generic = dyn_cast<linalg::GenericOp>(op)) {
      if (failed(split(generic)))
        return failure();
    } else if (isUnitReshape(op) && tiles.contains(op->getOperand(0))) {
      Indexed tile = tiles[op->getOperand(0)];
      tile.dims =
          renumber(tile.dims, getNonUnitDims(op->getOperand(0).getType()),
                   getNonUnitDims(op->getResult(0).getType()));
      tiles[op->getResult(0)] = tile;
    } else if (isa<tensor::SplatOp>(op)) {
      tiles[op->getResult(0)] = {op->getOperand(0), {}};
    } else if (matchPattern(op, m_Constant(&splat))) {
      tiles[op->getResult(0)] = {
          arith::ConstantOp::create(rewriter, op->getLoc(),
                                    splat.getSplatValue<TypedAttr>()),
          {}};
    } else {
      return success();
    }
    for (Value result : op->getResults())
      materializeForOthers(result);
    return success();
  }

private:
  /// The dims of the tile are dimensions of `value`.
  Indexed getTile(Value value) {
    auto type = dyn_cast<ShapedType>(value.getType());
    if (!type)
      return {value, {}};
    if (auto known = tiles.find(value); known != tiles.end())
      return known->second;
    if (value.getDefiningOp<tensor::EmptyOp>())
      return {arith::ConstantOp::create(
                  rewriter, value.getLoc(),
                  rewriter.getZeroAttr(type.getElementType())),
              {}};
    return {squeeze(rewriter, value), getNonUnitDims(type)};
  }

  void materializeForOthers(Value result) {
    auto isOther = [](OpOperand &use) {
      Operation *user = use.getOwner();
      return !isa<linalg::GenericOp, tensor::ExtractOp, tensor::DimOp>(user) &&
             !isUnitReshape(user);
    };
    if (llvm::none_of(result.getUses(), isOther))
      return;
    auto type = cast<RankedTensorType>(result.getType());
    rewriter.setInsertionPointAfterValue(result);
    SmallVector<OpFoldResult> sizes;
    for (int64_t dim = 0; dim < type.getRank(); ++dim)
      sizes.push_back(getSize(rewriter, result, dim));
    Indexed whole = PrimitiveBuilder(rewriter, result.getLoc(), sizes)
                        .broadcast(tiles[result], getNonUnitDims(type));
    rewriter.replaceUsesWithIf(result, unsqueeze(rewriter, whole.value, type),
                               isOther);
  }

  /// The loop of each dimension of `operand`; any number where its size is 1.
  FailureOr<Dims> getLoops(linalg::GenericOp op, OpOperand &operand) {
    Dims loops;
    for (auto [index, size] :
         llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                         op.getShape(&operand))) {
      auto loop = dyn_cast<AffineDimExpr>(index);
      if (!loop && size == 1) {
        loops.push_back(op.getNumLoops());
        continue;
      }
      if (!loop || llvm::is_contained(loops, loop.getPosition()))
        return refuse(op.getLoc(),
                      "each dimension of an operand must be indexed by a loop "
                      "of its own, or have size 1");
      loops.push_back(loop.getPosition());
    }
    return loops;
  }

  /// Moves into the body the scalar arithmetic that feeds it, which the scalar
  /// unit could not do in every type.
  void sinkScalars(linalg::GenericOp op) {
    SetVector<Value> captured;
    getUsedValuesDefinedAbove(op.getRegion(), captured);
    IRMapping sunk;
    OpBuilder builder = OpBuilder::atBlockBegin(op.getBody());
    auto sink = [&](this auto self, Value value) -> void {
      Operation *source = value.getDefiningOp();
      if (!source || sunk.contains(value) || !value.getType().isIntOrFloat() ||
          !isa<arith::ArithDialect, math::MathDialect>(source->getDialect()))
        return;
      llvm::for_each(source->getOperands(), self);
      builder.clone(*source, sunk);
    };
    llvm::for_each(captured, sink);
    // Not by way of the values' uses: a constant may have one in every op.
    op.getRegion().walk([&](Operation *user) {
      for (OpOperand &operand : user->getOpOperands())
        if (Value inner = sunk.lookupOrNull(operand.get()))
          operand.set(inner);
    });
  }

  LogicalResult split(linalg::GenericOp op);
  LogicalResult evaluate(Operation *scalar, PrimitiveBuilder &primitives);
  FailureOr<Indexed> getElement(Value scalar);

  RewriterBase &rewriter;
  Refusal &refuse;
  /// What each tensor is now; its dims are dimensions of that tensor.
  DenseMap<Value, Indexed> tiles;
  /// What each scalar of the current body is; its dims are loops.
  DenseMap<Value, Indexed> elements;
};
} // namespace

FailureOr<Indexed> Splitter::getElement(Value scalar) {
  if (auto known = elements.find(scalar); known != elements.end())
    return known->second;
  if (auto extract = scalar.getDefiningOp<tensor::ExtractOp>()) {
    if (!getNonUnitDims(extract.getTensor().getType()).empty())
      return refuse(extract.getLoc(), "only the sole element of a tensor can "
                                      "be extracted");
    return getTile(extract.getTensor());
  }
  if (isMask(scalar.getType()) && !matchPattern(scalar, m_Constant()))
    return refuse(scalar.getLoc(), "a scalar condition must be a constant");
  return Indexed{scalar, {}};
}

LogicalResult Splitter::evaluate(Operation *scalar,
                                 PrimitiveBuilder &primitives) {
  if (isa<arith::ConstantOp, arith::IndexCastOp>(scalar) &&
      llvm::none_of(scalar->getOperands(),
                    [&](Value value) { return elements.contains(value); })) {
    elements[scalar->getResult(0)] = {rewriter.clone(*scalar)->getResult(0),
                                      {}};
    return success();
  }
  if (isa<tensor::ExtractOp>(scalar))
    return success();

  std::optional<Instruction> instruction = selectInstruction(scalar);
  if (!instruction) {
    auto types = llvm::to_vector(scalar->getOperandTypes());
    return refuse(scalar->getLoc(),
                  llvm::formatv("the vector unit cannot do '{0}'{1}{2}",
                                scalar->getName(), types.empty() ? "" : " on ",
                                llvm::iterator_range(types)));
  }
  SmallVector<Indexed> operands;
  for (Value operand : scalar->getOperands()) {
    FailureOr<Indexed> element = getElement(operand);
    if (failed(element))
      return failure();
    operands.push_back(*element);
  }
  if (instruction->isShift() && !operands[1].isScalar())
    return refuse(scalar->getLoc(), "the vector unit shifts all elements by "
                                    "the same scalar distance");
  primitives.setLocation(scalar->getLoc());
  elements[scalar->getResult(0)] =
      primitives.apply(scalar, *instruction, operands);
  return success();
}

LogicalResult Splitter::split(linalg::GenericOp op) {
  elements.clear();
  SmallVector<Dims> loopsOf;
  SmallVector<OpFoldResult> sizes(op.getNumLoops() + 1);
  for (OpOperand &operand : op->getOpOperands()) {
    FailureOr<Dims> loops = getLoops(op, operand);
    if (failed(loops))
      return failure();
    for (auto [dim, loop] : llvm::enumerate(*loops))
      if (!sizes[loop] || ShapedType::isStatic(op.getShape(&operand)[dim]))
        sizes[loop] = getSize(rewriter, operand.get(), dim);
    loopsOf.push_back(*loops);
  }
  auto isProper = [&](unsigned loop) { return !isOneInteger(sizes[loop]); };
  Dims all = llvm::filter_to_vector<4>(llvm::seq(op.getNumLoops()), isProper);

  for (OpOperand &operand : op->getOpOperands()) {
    Indexed tile = getTile(operand.get());
    for (unsigned &dim : tile.dims)
      dim = loopsOf[operand.getOperandNumber()][dim];
    if (!llvm::all_of(tile.dims, isProper))
      return refuse(op.getLoc(), "a dimension is dynamic in one operand and 1 "
                                 "in another; canonicalize first");
    elements[op.getMatchingBlockArgument(&operand)] = tile;
  }

  // Combiners are taken out of the body, which leaves it elementwise.
  Operation *yield = op.getBody()->getTerminator();
  SmallVector<std::optional<Combiner>> combiners;
  for (auto [yielded, accumulator] :
       llvm::zip_equal(yield->getOpOperands(), op.getRegionOutputArgs())) {
    std::optional<Combiner> &combiner = combiners.emplace_back();
    const Dims &loops = loopsOf[accumulator.getArgNumber()];
    if (llvm::count_if(loops, isProper) == std::ssize(all) &&
        op.getNumReductionLoops() == 0)
      continue;
    combiner = matchCombiner(yielded.get(), accumulator);
    if (!combiner && llvm::count_if(loops, isProper) != std::ssize(all))
      return refuse(op.getLoc(), "a reduction must be a sum, a maximum or a "
                                 "minimum of f16, bf16, f32 or i32");
    if (!combiner)
      continue;
    yielded.set(combiner->input);
    // NaN is the identity of maxnumf and minnumf, but not of the instruction.
    Indexed &init = elements[accumulator];
    if (matchPattern(init.value, m_NaNFloat()))
      init.value = arith::ConstantOp::create(
          rewriter, op.getLoc(),
          rewriter.getFloatAttr(accumulator.getType(),
                                combiner->opcode == Opcode::Add   ? NAN
                                : combiner->opcode == Opcode::Max ? -INFINITY
                                                                  : INFINITY));
  }

  // Folding and patterns should see which operands are scalars, or the same.
  for (BlockArgument argument : op.getBody()->getArguments()) {
    const Indexed &tile = elements.at(argument);
    Value same =
        tile.isScalar()
            ? tile.value
            : *llvm::find_if(op.getBody()->getArguments(), [&](Value other) {
                return elements.at(other) == tile;
              });
    if (same != argument)
      argument.replaceAllUsesWith(same);
  }
  sinkScalars(op);
  legalizeScalars(*op.getBody());

  PrimitiveBuilder primitives(rewriter, op.getLoc(), sizes);
  for (Operation &scalar : op.getBody()->without_terminator())
    if (failed(evaluate(&scalar, primitives)))
      return failure();

  primitives.setLocation(op.getLoc());
  for (auto [result, yielded, accumulator, combiner] :
       llvm::zip_equal(op.getResults(), yield->getOperands(),
                       op.getRegionOutputArgs(), combiners)) {
    const Dims &loops = loopsOf[accumulator.getArgNumber()];
    FailureOr<Indexed> tile = getElement(yielded);
    FailureOr<Indexed> init = elements[accumulator];
    if (init->isScalar())
      init = getElement(init->value);
    if (failed(tile) || failed(init))
      return failure();
    if (combiner)
      tile = primitives.reduce(combiner->opcode, *tile, *init,
                               llvm::filter_to_vector<4>(loops, isProper), all);
    for (unsigned &dim : tile->dims)
      dim = llvm::find(loops, dim) - loops.begin();
    tiles[result] = *tile;
  }
  return success();
}

LogicalResult tiles::splitIntoPrimitives(RewriterBase &rewriter,
                                         func::FuncOp function,
                                         Refusal &refuse) {
  if (failed(generalize(rewriter, function, refuse)))
    return failure();
  SmallVector<Operation *> ops;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    ops.push_back(op);
    return isa<linalg::GenericOp>(op) ? WalkResult::skip()
                                      : WalkResult::advance();
  });
  Splitter splitter(rewriter, refuse);
  for (Operation *op : ops)
    if (failed(splitter.visit(op)))
      return failure();
  // The old ops are dead now, but for questions about their sizes.
  tidy(rewriter, function);
  return success();
}
