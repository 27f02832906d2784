//===- Addressing.h - Scalars and memrefs as values of the kernel ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_ADDRESSING_H
#define ASCEND_LIB_CONVERSION_ADDRESSING_H

#include "KernelBuilder.h"
#include "Refusal.h"

namespace mlir::ascend::tiles {

/// What a memref refers to. A local one is always a whole buffer.
struct Reference {
  /// The memref that first referred to exactly these elements.
  Value origin;
  Value tensor;
  ascendc::TPosition position = ascendc::TPosition::GM;
  Index offset;
  SmallVector<Index, 4> sizes, strides;

  bool isGlobal() const { return position == ascendc::TPosition::GM; }
};

class Addressing {
public:
  Addressing(KernelBuilder &builder, Refusal &refuse)
      : b(builder), refuse(refuse) {}

  void bindArgument(BlockArgument argument, Value inKernel);
  void bind(Value index, const Index &number) { indices[index] = number; }
  void bind(Value memref, Reference reference) {
    references[memref] = std::move(reference);
  }

  /// Follows an op that computes a scalar or a view, and refuses any other.
  LogicalResult translate(Operation *op);

  /// All operands of an op are known once those before it are translated.
  Index getIndex(OpFoldResult index);
  Value getScalar(Value scalar);
  const Reference &getReference(Value memref) const {
    return references.at(memref);
  }

private:
  SmallVector<Index, 4> getIndices(ArrayRef<OpFoldResult> list);
  Index evaluate(AffineExpr expr, AffineMap map, ValueRange operands);
  std::optional<Index> translateIndex(Operation *op);
  LogicalResult translateView(Operation *op);

  KernelBuilder &b;
  Refusal &refuse;
  DenseMap<Value, Index> indices;
  DenseMap<Value, Value> scalars;
  DenseMap<Value, Reference> references;
};

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_ADDRESSING_H
