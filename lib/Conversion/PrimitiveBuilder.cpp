//===- PrimitiveBuilder.cpp - Primitives over the loops of one op ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PrimitiveBuilder.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

Dims tiles::renumber(ArrayRef<unsigned> dims, ArrayRef<unsigned> from,
                     ArrayRef<unsigned> to) {
  return llvm::map_to_vector<4>(dims, [&](unsigned dim) {
    return to[llvm::find(from, dim) - from.begin()];
  });
}

/// The loops that any of `operands` has, in an order that each of them agrees
/// with, if there is one.
static Dims mergeDims(ArrayRef<Indexed> operands) {
  Dims merged, rest;
  for (const Indexed &operand : operands)
    llvm::append_range(rest, operand.dims);
  llvm::sort(rest);
  rest.erase(llvm::unique(rest), rest.end());
  auto mayBeNext = [&](unsigned dim) {
    return llvm::all_of(operands, [&](const Indexed &operand) {
      const unsigned *at = llvm::find(operand.dims, dim);
      return at == operand.dims.end() || at == operand.dims.begin() ||
             llvm::is_contained(merged, *std::prev(at));
    });
  };
  while (!rest.empty()) {
    unsigned *next = llvm::find_if(rest, mayBeNext);
    if (next == rest.end())
      next = rest.begin();
    merged.push_back(*next);
    rest.erase(next);
  }
  return merged;
}

template <typename OfFloats, typename OfIntegers>
static Value createEither(OpBuilder &b, Location loc, Value x, Value y) {
  if (isa<FloatType>(x.getType()))
    return OfFloats::create(b, loc, x, y);
  return OfIntegers::create(b, loc, x, y);
}

static Value combine(OpBuilder &b, Location loc, Opcode opcode, Value x,
                     Value y) {
  if (opcode == Opcode::Add)
    return createEither<arith::AddFOp, arith::AddIOp>(b, loc, x, y);
  if (opcode == Opcode::Max)
    return createEither<arith::MaximumFOp, arith::MaxSIOp>(b, loc, x, y);
  return createEither<arith::MinimumFOp, arith::MinSIOp>(b, loc, x, y);
}

/// The operands of the primitive that makes `tile`, if it does an `Op`.
template <typename Op>
static SmallVector<Indexed> getOperandsOf(const Indexed &tile) {
  std::optional<Primitive> producer = matchPrimitive(tile.value);
  if (!producer || producer->kind != Primitive::Kind::Elementwise ||
      !isa<Op>(producer->op.getBody()->front()))
    return {};
  return llvm::map_to_vector(producer->operands, [&](const Indexed &operand) {
    return Indexed{operand.value,
                   renumber(operand.dims, producer->result.dims, tile.dims)};
  });
}
template <typename Op>
static Indexed skip(const Indexed &tile) {
  SmallVector<Indexed> operands = getOperandsOf<Op>(tile);
  return operands.empty() ? tile : operands[0];
}

/// The two matrices, if this sum of `input` is their product.
static std::optional<SmallVector<Indexed>> matchFactors(Opcode opcode,
                                                        const Indexed &input,
                                                        const Dims &kept,
                                                        const Dims &all) {
  SmallVector<Indexed> factors =
      getOperandsOf<arith::MulFOp>(skip<arith::TruncFOp>(input));
  if (opcode != Opcode::Add || factors.empty() ||
      input.dims.size() != all.size())
    return std::nullopt;
  for (Indexed &factor : factors)
    factor = skip<arith::ExtFOp>(factor);
  for (unsigned side : {0, 1}) {
    auto own = llvm::filter_to_vector(factors[side].dims, [&](unsigned dim) {
      return !llvm::is_contained(factors[1 - side].dims, dim);
    });
    if (own.empty() || !llvm::all_of(own, [&](unsigned dim) {
          return llvm::is_contained(kept, dim);
        }))
      return std::nullopt;
  }
  if (factors[0].getElementType() != factors[1].getElementType())
    return std::nullopt;
  return factors;
}

Indexed PrimitiveBuilder::broadcast(const Indexed &tile, const Dims &dims) {
  if (!tile.isScalar() && tile.dims == dims)
    return tile;
  if (!isMask(tile.getElementType()))
    return map({tile}, dims, tile.getElementType(),
               [](OpBuilder &, ValueRange in) { return in[0]; });

  // A mask is packed bits, so it travels as numbers.
  Indexed zero = constant(0), numbers;
  if (tile.isScalar())
    numbers = constant(matchPattern(tile.value, m_One()));
  else
    numbers = map({tile, broadcast(constant(1), tile.dims), zero}, tile.dims,
                  b.getF32Type(), [&](OpBuilder &in, ValueRange x) {
                    return arith::SelectOp::create(in, loc, x[0], x[1], x[2]);
                  });
  return map({broadcast(numbers, dims), zero}, dims, b.getI1Type(),
             [&](OpBuilder &in, ValueRange x) {
               return arith::CmpFOp::create(in, loc, arith::CmpFPredicate::OGT,
                                            x[0], x[1]);
             });
}

Indexed PrimitiveBuilder::apply(Operation *scalar, Instruction instruction,
                                SmallVector<Indexed> operands) {
  Dims dims = mergeDims(operands);
  if (operands[0].isScalar() && scalar->hasTrait<OpTrait::IsCommutative>() &&
      !operands[1].isScalar())
    std::swap(operands[0], operands[1]);
  for (auto [position, operand] : llvm::enumerate(operands))
    if (operand.isScalar()
            ? !instruction.takesScalar(position, operand.value.getType())
            : !instruction.broadcastsOperands())
      operand = broadcast(operand, dims);
  return map(operands, dims, scalar->getResult(0).getType(),
             [&](OpBuilder &in, ValueRange elements) {
               Operation *copy = in.clone(*scalar);
               copy->setOperands(elements.drop_back());
               return copy->getResult(0);
             });
}

Indexed PrimitiveBuilder::reduce(Opcode opcode, Indexed input, Indexed init,
                                 const Dims &kept, const Dims &all) {
  Type type = init.getElementType();
  init = extend(init);
  auto combineAll = [&](OpBuilder &in, ValueRange x) {
    return combine(in, loc, opcode, x[1], x[0]);
  };
  Indexed result{nullptr, kept};
  if (kept.size() == all.size()) {
    Indexed operands[] = {extend(input), init};
    result =
        map(operands, mergeDims(operands), init.getElementType(), combineAll);
  } else if (auto factors = matchFactors(opcode, input, kept, all)) {
    result.value = contract(*factors, broadcast(init, kept));
  } else {
    Dims loops = input.dims.size() == all.size() ? input.dims : all;
    input = broadcast(extend(input), loops);
    result.value =
        createGeneric(b, loc, loops, input, broadcast(init, kept), combineAll);
  }
  return type == result.getElementType() ? result
                                         : cast<arith::TruncFOp>(result, type);
}

Indexed PrimitiveBuilder::constant(float value) {
  return {arith::ConstantOp::create(b, loc, b.getF32FloatAttr(value)), {}};
}

Indexed
PrimitiveBuilder::map(ArrayRef<Indexed> operands, const Dims &dims, Type type,
                      function_ref<Value(OpBuilder &, ValueRange)> body) {
  auto shape =
      llvm::map_to_vector(dims, [&](unsigned dim) { return sizes[dim]; });
  Value empty = tensor::EmptyOp::create(b, loc, shape, type);
  return {createGeneric(b, loc, dims, operands, {empty, dims}, body), dims};
}

template <typename Op>
Indexed PrimitiveBuilder::cast(const Indexed &tile, Type type) {
  if (matchPattern(tile.value, m_Constant()) && tile.isScalar())
    return {b.createOrFold<Op>(loc, type, tile.value), {}};
  return map({broadcast(tile, tile.dims)}, tile.dims, type,
             [&](OpBuilder &in, ValueRange x) {
               return Op::create(in, loc, type, x[0]);
             });
}

Indexed PrimitiveBuilder::extend(const Indexed &tile) {
  if (tile.getElementType().getIntOrFloatBitWidth() == 32)
    return tile;
  return cast<arith::ExtFOp>(tile, b.getF32Type());
}

Value PrimitiveBuilder::contract(ArrayRef<Indexed> factors,
                                 const Indexed &init) {
  return createGeneric(
      b, loc, mergeDims({factors[0], factors[1], init}), factors, init,
      [&](OpBuilder &in, ValueRange x) {
        auto wide = llvm::map_to_vector(x, [&](Value element) -> Value {
          if (element.getType().isF32())
            return element;
          return arith::ExtFOp::create(in, loc, in.getF32Type(), element);
        });
        return combine(in, loc, Opcode::Add, wide[2],
                       arith::MulFOp::create(in, loc, wide[0], wide[1]));
      });
}
