//===- Widening.h - Runs each op of a loop for several iterations ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The iterations are called rows. A buffer that is private to an iteration
// grows to hold all rows. An op becomes the instructions of Repeated.h where it
// can, and otherwise runs once for each row.

#ifndef ASCEND_LIB_TRANSFORMS_TILES_WIDENING_H
#define ASCEND_LIB_TRANSFORMS_TILES_WIDENING_H

#include "Transforms/Tiles/Repeated.h"
#include "Transforms/Tiles/TileLoop.h"
#include "ascend/Analysis/Dependence.h"

namespace mlir::ascend {

class Widening {
public:
  Widening(const BufferSurvey &survey, scf::ForOp loop);

  const TileLoop &getTiles() const { return tiles; }

  /// Refuses if taking `rows` iterations at once would break a dependence.
  DiagnosedSilenceableFailure plan(int64_t rows);

  /// The ops that do more than compute values.
  ArrayRef<Operation *> getInstructions() const { return instructions; }
  /// Null for an op that runs once for each row.
  const Repeated *getWidened(Operation *op) const;
  /// Whether nothing runs once for each row.
  bool isComplete() const {
    return widened.size() == instructions.size() && chained.empty();
  }
  /// By how many bytes a memory's buffers grow.
  int64_t getGrowth(Memory memory, int64_t rows) const;

  /// Builds the new body and gives its results. If the widening is complete,
  /// `count` may be an i32 from one to the planned rows; else it is that
  /// number.
  SmallVector<Value> emit(OpBuilder &builder, Value inductionVar,
                          ValueRange arguments, OpFoldResult count) const;

  /// Erases the buffers from outside the loop that it no longer uses.
  void eraseReplaced(RewriterBase &rewriter) const;

private:
  void findPrivateBuffers(Operation *op);
  void classify(Operation *op);
  /// The accesses that may carry a dependence between rows.
  Summary getShared(Operation *op) const;
  std::optional<int64_t> getStride(const ByteAccess &access) const;
  void tryToWiden(Operation *op);
  void mapRow(OpBuilder &builder, IRMapping &mapping, int64_t row,
              ArrayRef<Value> buffers) const;

  const BufferSurvey &survey;
  KernelAccesses &kernel;
  mutable scf::ForOp loop;
  TileLoop tiles;
  int64_t rows = 0;

  SmallVector<Operation *> instructions;
  DenseMap<Operation *, Repeated> widened;
  /// The buffers that grow, and the bytes from one row to the next.
  llvm::MapVector<Value, int64_t> pitches;
  /// Those that are declared before the loop, and their views, sources first.
  SmallVector<Operation *> outerTensors;
  /// The values that may differ between rows.
  DenseSet<Value> varying;
  /// The carried values, and those computed from them. These are computed last,
  /// one row after another.
  DenseSet<Value> chained;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_TILES_WIDENING_H
