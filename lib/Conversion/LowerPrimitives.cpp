//===- LowerPrimitives.cpp - The instructions for each primitive ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CubeEmitter.h"
#include "Lowering.h"

#include "ascend/Transforms/Scalars.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using ascendc::TPosition;

static bool isIdentity(Opcode opcode, Value scalar) {
  if (opcode == Opcode::Add)
    return matchPattern(scalar, m_AnyZeroFloat());
  return opcode == Opcode::Max ? matchPattern(scalar, m_NegInfFloat())
                               : matchPattern(scalar, m_PosInfFloat());
}

LogicalResult Lowering::lowerElementwise(const Primitive &primitive) {
  const Dims &all = primitive.result.dims;
  SmallVector<Source> sources;
  for (auto [position, operand] : llvm::enumerate(primitive.operands)) {
    using enum Source::Shape;
    if (operand.dims.size() == all.size() && operand.dims != all)
      return refuse(primitive.op->getLoc(),
                    "the vector unit cannot transpose the last dimension");
    if (operand.isScalar())
      sources.push_back({values.getScalar(operand.value), Scalar});
    else
      sources.push_back(
          {getTile(operand.value).tensor, operand.dims == all         ? Full
                                          : operand.dims.empty()      ? Single
                                          : operand.dims[0] == all[0] ? Column
                                                                      : Row});
    Instruction instruction = primitive.instruction;
    if (operand.isScalar()
            ? !instruction.takesScalar(position, operand.value.getType())
            : (instruction.isShift() && position == 1) ||
                  (!instruction.broadcastsOperands() && operand.dims != all))
      return refuse(primitive.op->getLoc(),
                    "no instruction takes these operands");
  }
  Tile result = getTile(primitive.result.value);
  vectors.map(primitive.instruction, result, sources);
  if (primitive.is(Opcode::Copy) && primitive.operands[0].isScalar())
    fills[result.tensor] = {sources[0].value, b.getInsertionBlock()};
  else
    fills.erase(result.tensor);
  return success();
}

LogicalResult Lowering::lowerReduction(const Primitive &primitive) {
  const Indexed &input = primitive.operands[0];
  if (input.dims.size() != linalg::GenericOp(primitive.op).getNumLoops() ||
      input.getElementType().getIntOrFloatBitWidth() != 32)
    return refuse(primitive.op->getLoc(),
                  "no instruction takes these operands");
  Opcode opcode = primitive.instruction.opcode;
  Tile tile = getTile(input.value);
  Value result = getTile(primitive.result.value).tensor;
  auto [fill, block] = fills.lookup(result);
  fills.erase(result);
  bool isFresh = block == b.getInsertionBlock() && isIdentity(opcode, fill);

  const Dims &kept = primitive.result.dims;
  if (kept.empty() && input.dims.size() == 2)
    tile = vectors.reduceToOneRow(opcode, tile);
  if (!kept.empty() && kept[0] == input.dims.back())
    vectors.reduceColumns(opcode, result, tile);
  else
    vectors.reduceRows(opcode, result, tile, isFresh);
  return success();
}

/// The first product starts a sum, but a dynamic k of zero has none. This
/// covers for the loops between `start` and the insertion point.
static void startIfSkipped(KernelBuilder &b, const Sum &sum, Block *start) {
  Operation *nest =
      start->findAncestorOpInBlock(*b.getInsertionBlock()->getParentOp());
  OpBuilder::InsertionGuard guard(b);
  Value isSkipped;
  for (Block *inner = b.getInsertionBlock(); inner != start;
       inner = inner->getParentOp()->getBlock()) {
    auto loop = dyn_cast<scf::ForOp>(inner->getParentOp());
    if (!loop || loop.getStaticTripCount() ||
        !canComputeBefore(loop.getLowerBound(), nest) ||
        !canComputeBefore(loop.getUpperBound(), nest))
      continue;
    Value lower = computeBefore(b, loop.getLowerBound(), nest),
          upper = computeBefore(b, loop.getUpperBound(), nest);
    Value isEmpty =
        arith::CmpIOp::create(b, arith::CmpIPredicate::sge, lower, upper);
    isSkipped =
        isSkipped ? arith::OrIOp::create(b, isSkipped, isEmpty) : isEmpty;
  }
  if (isSkipped)
    b.ifElse(isSkipped, [&] { startEmptySum(b, sum.tile, sum.bias); });
}

LogicalResult Lowering::lowerOnCube(const Primitive &primitive) {
  const Indexed &first = primitive.operands[0];
  Tile result = getTile(primitive.result.value);
  Sum earlier = first.isScalar()
                    ? Sum()
                    : sums.lookup(values.getReference(first.value).origin);
  Sum &sum = sums[values.getReference(primitive.result.value).origin];

  if (primitive.kind == Primitive::Kind::Contraction && sum.tile.tensor &&
      !sum.isFinished) {
    SmallVector<Factor, 2> factors;
    for (const Indexed &operand : primitive.operands)
      factors.push_back(
          {getTile(operand.value), isDepthLast.lookup(operand.value)});
    if (isAt(first.value, TPosition::B1))
      std::swap(factors[0], factors[1]);
    for (auto [factor, memory] :
         llvm::zip_equal(factors, std::array{Memory::L0A, Memory::L0B}))
      if (getCubeElements(factor.tile.rows, factor.tile.columns) *
              getElementBytes(factor.tile.tensor) >
          chip.memories[memory].bytes)
        return refuse(primitive.op->getLoc(),
                      "a factor of this tile does not fit in " +
                          getName(memory) + "; tile k further");
    Block *start = std::exchange(sum.start, nullptr);
    if (start)
      startIfSkipped(b, sum, start);
    multiply(b, result, factors[0], factors[1],
             start ? b.isFirstIteration(start) : b.getFlag(false),
             start ? sum.bias : nullptr);
  } else if (first.isScalar() && matchPattern(first.value, m_AnyZeroFloat())) {
    sum = {result, nullptr, b.getInsertionBlock()};
  } else if (!first.isScalar() && isAt(first.value, TPosition::C1)) {
    sum = {result, moveBiasToTable(b, getTile(first.value)),
           b.getInsertionBlock()};
  } else if (earlier.tile.tensor &&
             (primitive.is(Opcode::Cast) ||
              (primitive.is(Opcode::Max) &&
               matchPattern(primitive.operands[1].value, m_AnyZeroFloat())))) {
    sum = earlier;
    sum.isFinished = true;
    sum.hasRelu |= primitive.is(Opcode::Max);
  } else {
    return refuse(primitive.op->getLoc(), "a cube core cannot do this");
  }
  return success();
}

LogicalResult Lowering::lower(linalg::GenericOp op) {
  std::optional<Primitive> primitive = matchPrimitive(op.getOperation());
  if (!primitive || llvm::is_contained(op.getStaticLoopRanges(), 1))
    return refuse(op.getLoc(),
                  "this op is not as transform.ascend.stage_tiles leaves it");
  if (isAt(primitive->result.value, TPosition::CO1))
    return lowerOnCube(*primitive);
  if (primitive->kind == Primitive::Kind::Contraction ||
      !llvm::all_of(op.getOperands(), [&](Value operand) {
        return !isa<MemRefType>(operand.getType()) ||
               isAt(operand, TPosition::VECCALC);
      }))
    return refuse(op.getLoc(),
                  "the operands of this op are not staged in local memory");
  if (primitive->kind == Primitive::Kind::Reduction)
    return lowerReduction(*primitive);
  return lowerElementwise(*primitive);
}
