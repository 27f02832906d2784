//===- TileLoop.h - A loop over tiles, for steps that rewrite its body ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_TILES_TILELOOP_H
#define ASCEND_LIB_TRANSFORMS_TILES_TILELOOP_H

#include "ascend/Analysis/BufferUse.h"
#include "ascend/Transforms/Loops.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::ascend {

/// Steps that compare each op of a loop with each other stop at this many.
inline constexpr size_t maxComparedOps = 128;

/// Whether an op, or any in it, uses one of `values`.
bool usesAny(Operation *op, const DenseSet<Value> &values);

/// If the loop has a count `min(tile, what is left)`, this describes its full
/// tiles: the count is a constant, and the branches on it are decided.
class TileLoop {
public:
  TileLoop(KernelAccesses &kernel, scf::ForOp loop);

  scf::ForOp getLoop() const { return loop; }
  bool isRagged() const { return ragged.has_value(); }
  /// The ops of the body, with those of a decided branch in its place.
  ArrayRef<Operation *> getOps() const { return ops; }
  std::optional<int64_t> getConstant(Value value) const;

  /// Starts the mapping for a copy of `getOps()`.
  IRMapping startCopy(OpBuilder &builder, Value inductionVar) const;

  /// Makes a loop that takes `factor` full tiles at a time. The old loop takes
  /// the iterations that are left, if there can be any.
  Unrolled rebuild(RewriterBase &rewriter, int64_t factor,
                   BodyBuilder buildBody) const;

  /// Replaces the body, and multiplies the step by `factor`.
  void replaceBody(RewriterBase &rewriter, int64_t factor,
                   BodyBuilder buildBody) const;

private:
  struct Ragged {
    Value count;
    Atom atom;
    int64_t tile;
    /// What is left falls by `fall` with each iteration.
    Value left;
    int64_t fall;
  };
  std::optional<Ragged> matchRagged(Operation *op) const;
  std::optional<bool> decide(Value condition) const;
  void flatten(Block &block);
  /// How many tiles of a ragged loop would be whole if it had no end.
  Value createFullTrips(OpBuilder &builder) const;

  KernelAccesses &kernel;
  mutable scf::ForOp loop;
  std::optional<Ragged> ragged;
  SmallVector<Operation *> ops;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_TILES_TILELOOP_H
