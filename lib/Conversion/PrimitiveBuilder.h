//===- PrimitiveBuilder.h - Building primitives over the loops of one op --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_PRIMITIVEBUILDER_H
#define ASCEND_LIB_CONVERSION_PRIMITIVEBUILDER_H

#include "Primitive.h"

namespace mlir::ascend::tiles {

/// Replaces each of `dims` by the entry of `to` at its position in `from`.
Dims renumber(ArrayRef<unsigned> dims, ArrayRef<unsigned> from,
              ArrayRef<unsigned> to);

class PrimitiveBuilder {
public:
  /// `sizes` has an entry for each loop.
  PrimitiveBuilder(OpBuilder &builder, Location loc,
                   SmallVector<OpFoldResult> sizes)
      : b(builder), loc(loc), sizes(std::move(sizes)) {}

  void setLocation(Location location) { loc = location; }

  /// A tensor with exactly the dimensions `dims`.
  Indexed broadcast(const Indexed &tile, const Dims &dims);

  /// Does `scalar`, whose instruction is given, to each element.
  Indexed apply(Operation *scalar, Instruction instruction,
                SmallVector<Indexed> operands);

  /// `kept` are the loops that the result has, and `all` includes the others.
  /// Floats are reduced in f32, whatever their type.
  Indexed reduce(Opcode opcode, Indexed input, Indexed init, const Dims &kept,
                 const Dims &all);

private:
  Indexed constant(float value);
  Indexed map(ArrayRef<Indexed> operands, const Dims &dims, Type type,
              function_ref<Value(OpBuilder &, ValueRange)> body);
  template <typename Op>
  Indexed cast(const Indexed &tile, Type type);
  Indexed extend(const Indexed &tile);
  Value contract(ArrayRef<Indexed> factors, const Indexed &init);

  OpBuilder &b;
  Location loc;
  SmallVector<OpFoldResult> sizes;
};

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_PRIMITIVEBUILDER_H
