//===- Axes.cpp - The dimensions that the primitives of a function share --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Axes.h"
#include "Shapes.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

Operation *Axes::unify(bool throughArguments) {
  llvm::IntEqClasses classes;
  DenseMap<Value, Dims> dimensions;
  unsigned numLoops = 0;
  for (Primitive &primitive : primitives) {
    unsigned first = numLoops;
    numLoops += primitive.op.getNumLoops();
    classes.grow(numLoops);
    loops[primitive.op] = llvm::to_vector<4>(llvm::seq(first, numLoops));

    auto join = [&](Value tensor, const Indexed &operand) {
      Dims own = of(primitive, operand);
      const Dims &earlier = dimensions.try_emplace(tensor, own).first->second;
      for (auto [a, b] : llvm::zip_equal(own, earlier))
        classes.join(a, b);
    };
    for (const Indexed &operand : primitive.operands)
      if (throughArguments || dimensions.contains(operand.value))
        join(operand.value, operand);
    if (primitive.kind != Primitive::Kind::Elementwise)
      join(primitive.result.value, primitive.result);
    join(primitive.op.getResult(0), primitive.result);
  }

  classes.compress();
  extents.assign(classes.getNumClasses(), ShapedType::kDynamic);
  for (Primitive &primitive : primitives) {
    Dims &axes = loops[primitive.op];
    for (auto [axis, extent] :
         llvm::zip_equal(axes, primitive.op.getStaticLoopRanges())) {
      axis = classes[axis];
      if (ShapedType::isStatic(extent))
        extents[axis] = extent;
    }
    if (llvm::SmallDenseSet<unsigned>(llvm::from_range, axes).size() !=
        axes.size())
      return primitive.op;
  }
  return nullptr;
}

FailureOr<Axes> Axes::find(func::FuncOp function, Refusal &refuse) {
  Axes axes;
  axes.primitives = tiles::getPrimitives(function);
  // An argument, unlike a temporary, can be read twice in different ways.
  if (!axes.unify(/*throughArguments=*/true))
    return axes;
  if (Operation *op = axes.unify(/*throughArguments=*/false))
    return refuse.needsGlobalMemory(
        op->getLoc(), "it reads a computed tensor both along its rows and "
                      "along its columns");
  return axes;
}

Dims Axes::of(const Primitive &primitive, const Indexed &operand) const {
  return llvm::map_to_vector<4>(
      operand.dims, [&](unsigned loop) { return of(primitive)[loop]; });
}

static bool isOnlyReturned(Operation *op) {
  return llvm::all_of(op->getUsers(), [](Operation *user) {
    return isa<func::ReturnOp>(user) ||
           (isReshape(user) && isOnlyReturned(user));
  });
}

bool tiles::isSink(const Primitive &primitive) {
  return primitive.is(Opcode::Copy) && isOnlyReturned(primitive.op);
}
