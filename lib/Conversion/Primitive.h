//===- Primitive.h - Generics that are one operation of the chip ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A primitive is a `linalg.generic` with one result, no static dimension of
// size 1, and maps that only pick and order loops. It loops over the dimensions
// that its operands vary along and no others. Primitives are ordinary linalg,
// so upstream's tiling, CSE, code motion and bufferization all apply to them.

#ifndef ASCEND_LIB_CONVERSION_PRIMITIVE_H
#define ASCEND_LIB_CONVERSION_PRIMITIVE_H

#include "Instruction.h"
#include "Refusal.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::ascend::tiles {

using Dims = SmallVector<unsigned, 4>;

/// A tensor or memref whose i-th dimension is the loop `dims[i]`, or a scalar.
struct Indexed {
  Value value;
  Dims dims;

  bool operator==(const Indexed &) const = default;
  bool isScalar() const { return !isa<ShapedType>(value.getType()); }
  Type getElementType() const { return getElementTypeOrSelf(value); }
};

struct Primitive {
  enum class Kind : uint8_t {
    /// result = instruction(operands)
    Elementwise,
    /// result = instruction(result, operands[0]), for Add, Max or Min
    Reduction,
    /// result += operands[0] * operands[1], on the cube unit
    Contraction
  };

  linalg::GenericOp op;
  Kind kind;
  Instruction instruction;
  SmallVector<Indexed, 3> operands;
  /// The destination.
  Indexed result;

  bool is(Opcode opcode) const {
    return kind == Kind::Elementwise && instruction.opcode == opcode;
  }
};

std::optional<Primitive> matchPrimitive(Operation *op);
/// The primitive that defines `value`, if one does.
std::optional<Primitive> matchPrimitive(Value value);
/// The primitives within `root`, in order.
SmallVector<Primitive> getPrimitives(Operation *root);
bool hasContraction(Operation *root);

/// The loops that `map` picks. It is a projected permutation.
Dims getDims(AffineMap map);

/// Builds a generic from `init` and those `operands` that are not scalars. Its
/// loops are `loops`, in that order. `body` gets an element of each operand,
/// then one of `init`.
Value createGeneric(OpBuilder &builder, Location loc, ArrayRef<unsigned> loops,
                    ArrayRef<Indexed> operands, const Indexed &init,
                    function_ref<Value(OpBuilder &, ValueRange)> body);

/// Turns softmax and the named ops into generics, and refuses tensors that are
/// not ranked or not of numbers.
LogicalResult generalize(RewriterBase &rewriter, func::FuncOp function,
                         Refusal &refuse);

/// Replaces all linalg ops on tensors by primitives. Broadcasts, transposes and
/// fills become the maps and the scalar operands of their consumers.
LogicalResult splitIntoPrimitives(RewriterBase &rewriter, func::FuncOp function,
                                  Refusal &refuse);

/// For primitives that run in the given order: the earlier primitive whose
/// result each may overwrite, since nothing reads it any more. Results that
/// satisfy `isKept` are never overwritten.
DenseMap<Operation *, Operation *>
findReusableTiles(ArrayRef<Primitive> primitives,
                  function_ref<bool(Operation *)> isKept);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_PRIMITIVE_H
