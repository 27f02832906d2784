//===- Primitive.cpp - Generics that are one operation of the chip --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Primitive.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

Dims tiles::getDims(AffineMap map) {
  Dims dims;
  for (unsigned result = 0; result < map.getNumResults(); ++result)
    dims.push_back(map.getDimPosition(result));
  return dims;
}

static Indexed getIndexed(linalg::GenericOp op, OpOperand *operand) {
  return {operand->get(), getDims(op.getMatchingIndexingMap(operand))};
}

/// The operand of `op`, or the scalar from outside it, that `element` is.
static Indexed resolve(linalg::GenericOp op, Value element) {
  auto argument = dyn_cast<BlockArgument>(element);
  if (!argument || argument.getOwner() != op.getBody())
    return {element, {}};
  return getIndexed(op, op.getMatchingOpOperand(argument));
}

/// Whether the body is `result + ext(a) * ext(b)`, with or without the casts.
static bool isContraction(linalg::GenericOp op, Operation *last) {
  if (op.getNumDpsInputs() != 2 || !isa<arith::AddFOp>(last))
    return false;
  auto product = last->getOperand(1).getDefiningOp<arith::MulFOp>();
  auto isArgument = [&](unsigned position) {
    Value factor = product->getOperand(position);
    if (auto cast = factor.getDefiningOp<arith::ExtFOp>())
      factor = cast.getIn();
    return factor == op.getBody()->getArgument(position);
  };
  return product && isArgument(0) && isArgument(1);
}

std::optional<Primitive> tiles::matchPrimitive(Operation *candidate) {
  auto op = dyn_cast_if_present<linalg::GenericOp>(candidate);
  if (!op || op.getNumDpsInits() != 1 ||
      !llvm::all_of(op.getIndexingMapsArray(),
                    [](AffineMap map) { return map.isProjectedPermutation(); }))
    return std::nullopt;

  Primitive primitive{op,
                      Primitive::Kind::Elementwise,
                      Instruction(),
                      {},
                      getIndexed(op, op.getDpsInitOperand(0))};
  Block *body = op.getBody();
  Value yielded = body->getTerminator()->getOperand(0);
  SmallVector<Value> elements{yielded};
  Operation *last = body->getTerminator()->getPrevNode();
  if (last) {
    std::optional<Instruction> instruction = selectInstruction(last);
    if (!instruction || last != yielded.getDefiningOp())
      return std::nullopt;
    primitive.instruction = *instruction;
    elements = last->getOperands();
  }

  Value accumulator = body->getArguments().back();
  if (op.getNumReductionLoops() != 0) {
    if (!last || elements.front() != accumulator ||
        !llvm::is_contained({Opcode::Add, Opcode::Max, Opcode::Min},
                            primitive.instruction.opcode))
      return std::nullopt;
    primitive.kind = isContraction(op, last) ? Primitive::Kind::Contraction
                                             : Primitive::Kind::Reduction;
    elements = {elements.back()};
  }
  if (primitive.kind == Primitive::Kind::Contraction)
    elements = {body->getArgument(0), body->getArgument(1)};
  else if (last && last->getPrevNode())
    return std::nullopt;
  if (llvm::is_contained(elements, accumulator))
    return std::nullopt;
  for (Value element : elements)
    primitive.operands.push_back(resolve(op, element));
  return primitive;
}

std::optional<Primitive> tiles::matchPrimitive(Value value) {
  return matchPrimitive(value.getDefiningOp());
}

SmallVector<Primitive> tiles::getPrimitives(Operation *root) {
  SmallVector<Primitive> primitives;
  root->walk([&](linalg::GenericOp op) {
    if (std::optional<Primitive> primitive = matchPrimitive(op.getOperation()))
      primitives.push_back(*primitive);
  });
  return primitives;
}

bool tiles::hasContraction(Operation *root) {
  return llvm::any_of(getPrimitives(root), [](const Primitive &primitive) {
    return primitive.kind == Primitive::Kind::Contraction;
  });
}

Value tiles::createGeneric(OpBuilder &builder, Location loc,
                           ArrayRef<unsigned> loops, ArrayRef<Indexed> operands,
                           const Indexed &init,
                           function_ref<Value(OpBuilder &, ValueRange)> body) {
  auto getMap = [&](const Indexed &operand) {
    SmallVector<AffineExpr> positions;
    for (unsigned dim : operand.dims)
      positions.push_back(
          builder.getAffineDimExpr(llvm::find(loops, dim) - loops.begin()));
    return AffineMap::get(loops.size(), 0, positions, builder.getContext());
  };
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  for (const Indexed &operand : operands) {
    if (operand.isScalar())
      continue;
    inputs.push_back(operand.value);
    maps.push_back(getMap(operand));
  }
  maps.push_back(getMap(init));
  auto iterators = llvm::map_to_vector(loops, [&](unsigned loop) {
    return llvm::is_contained(init.dims, loop) ? utils::IteratorType::parallel
                                               : utils::IteratorType::reduction;
  });

  auto buildBody = [&](OpBuilder &nested, Location, ValueRange arguments) {
    SmallVector<Value> elements;
    auto next = arguments.begin();
    for (const Indexed &operand : operands)
      elements.push_back(operand.isScalar() ? operand.value : *next++);
    elements.push_back(*next);
    linalg::YieldOp::create(nested, loc, body(nested, elements));
  };
  return linalg::GenericOp::create(builder, loc, init.value.getType(), inputs,
                                   init.value, maps, iterators, buildBody)
      .getResult(0);
}

static bool haveSameSize(const Primitive &first, const Primitive &second) {
  auto a = first.result.value.getDefiningOp<tensor::EmptyOp>();
  auto b = second.result.value.getDefiningOp<tensor::EmptyOp>();
  return a && b && a.getType() == b.getType() &&
         llvm::equal(a.getDynamicSizes(), b.getDynamicSizes());
}

DenseMap<Operation *, Operation *>
tiles::findReusableTiles(ArrayRef<Primitive> primitives,
                         function_ref<bool(Operation *)> isKept) {
  DenseMap<Operation *, const Primitive *> lastReaders, producers;
  for (const Primitive &primitive : primitives) {
    producers[primitive.op] = &primitive;
    for (const Indexed &operand : primitive.operands)
      lastReaders[operand.value.getDefiningOp()] = &primitive;
  }

  DenseMap<Operation *, Operation *> reused;
  SmallVector<const Primitive *> dead;
  for (const Primitive &primitive : primitives) {
    // The latest to die comes first, so an op works in place if it can.
    for (const Indexed &operand : llvm::reverse(primitive.operands)) {
      Operation *source = operand.value.getDefiningOp();
      const Primitive *producer = producers.lookup(source);
      if (producer && lastReaders.lookup(source) == &primitive &&
          !isKept(source) && !llvm::is_contained(dead, producer) &&
          producer->kind == Primitive::Kind::Elementwise)
        dead.insert(dead.begin(), producer);
    }
    auto *found = llvm::find_if(dead, [&](const Primitive *candidate) {
      return haveSameSize(*candidate, primitive);
    });
    if (found == dead.end() || primitive.kind != Primitive::Kind::Elementwise)
      continue;
    reused[primitive.op] = (*found)->op;
    dead.erase(found);
  }
  return reused;
}
