//===- Lowering.h - Writes the kernel of one staged function --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_LOWERING_H
#define ASCEND_LIB_CONVERSION_LOWERING_H

#include "Addressing.h"
#include "Primitive.h"
#include "VectorEmitter.h"

#include "ascend/Hardware/Chip.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::ascend::tiles {

/// A tile in L0C. Nothing but a product writes one, so what comes before the
/// first product or after the last is kept here until it can be folded in.
struct Sum {
  Tile tile;
  Value bias;
  /// Where the sum was started, until its first product.
  Block *start = nullptr;
  bool isFinished = false, hasRelu = false;
};

class Lowering {
public:
  Lowering(func::FuncOp function, Block *kernel, const Chip &chip,
           Refusal &refuse);

  LogicalResult run();

private:
  LogicalResult lowerBlock(Block &block);
  LogicalResult lower(scf::ForOp loop);
  LogicalResult lower(memref::AllocOp alloc);
  LogicalResult lower(memref::CopyOp copy);
  LogicalResult lowerLoad(memref::CopyOp copy, const Tile &local,
                          const Tile &global);

  // LowerPrimitives.cpp
  LogicalResult lower(linalg::GenericOp op);
  LogicalResult lowerElementwise(const Primitive &primitive);
  LogicalResult lowerReduction(const Primitive &primitive);
  LogicalResult lowerOnCube(const Primitive &primitive);

  /// A memref's dimensions of size 1 are ignored; at most two others are left.
  Tile getTile(Value memref);
  bool isAt(Value memref, ascendc::TPosition position) {
    return values.getReference(memref).position == position;
  }
  void onFirstCore(function_ref<void()> body);

  func::FuncOp function;
  const Chip &chip;
  Refusal &refuse;
  KernelBuilder b;
  Addressing values;
  VectorEmitter vectors;
  /// Whether no other core does what is being written.
  bool isExclusive = false;
  /// The scalar that fills a buffer, and the block in which that is so.
  DenseMap<Value, std::pair<Value, Block *>> fills;
  /// By the origin of each reference.
  DenseMap<Value, Sum> sums;
  DenseMap<Value, bool> isDepthLast;
};

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_LOWERING_H
