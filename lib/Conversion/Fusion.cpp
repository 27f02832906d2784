//===- Fusion.cpp - Fusing producers into loops, and making loops ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Refusal.h"
#include "Shapes.h"

#include "ascend/Conversion/FromLinalg.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

namespace {
/// Upstream's drivers follow every path to a producer and tile it once for
/// each, which is exponential in a chain such as x = x * x. This one takes the
/// producers from last to first, so it meets each with all of its slices.
class ProducerFusion {
public:
  ProducerFusion(RewriterBase &rewriter, Operation *scope)
      : rewriter(rewriter), scope(scope) {}

  void run() {
    Operation *root = scope;
    while (!root->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
           root->getParentOp())
      root = root->getParentOp();
    SmallVector<linalg::LinalgOp> producers;
    root->walk([&](linalg::LinalgOp op) { producers.push_back(op); });
    for (linalg::LinalgOp producer : llvm::reverse(producers)) {
      bool changed = false;
      for (OpResult result : producer->getResults())
        if (producer.getIndexingMapMatchingResult(result)
                .isProjectedPermutation())
          changed |= fuse(result);
      if (changed && isOpTriviallyDead(producer))
        rewriter.eraseOp(producer);
    }
  }

private:
  bool fuse(OpResult result) {
    SmallVector<tensor::ExtractSliceOp> slices;
    bool changed = false;
    for (Operation *user : llvm::to_vector(result.getUsers())) {
      auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
      if (!slice || !scope->isAncestor(slice) || !slice.hasUnitStride())
        continue;
      changed = true;
      if (succeeded(foldWholeSlice(rewriter, slice)))
        continue;
      auto *same = llvm::find_if(slices, [&](tensor::ExtractSliceOp other) {
        return other->getBlock() == slice->getBlock() &&
               other.getType() == slice.getType() &&
               areEqual(other.getMixedOffsets(), slice.getMixedOffsets()) &&
               areEqual(other.getMixedSizes(), slice.getMixedSizes());
      });
      if (same == slices.end()) {
        slices.push_back(slice);
        continue;
      }
      // Asking for the order numbers the whole block again.
      if (!moveToFront(*same) && slice->isBeforeInBlock(*same))
        std::swap(slice, *same);
      rewriter.replaceOp(slice, same->getResult());
    }

    for (tensor::ExtractSliceOp slice : slices) {
      moveToFront(slice);
      rewriter.setInsertionPoint(slice);
      FailureOr<TilingResult> tiled =
          tensor::replaceExtractSliceWithTiledProducer(rewriter, slice, result);
      if (failed(tiled))
        continue;
      Value tile = tiled->tiledValues.front();
      if (tile.getType() != slice.getType())
        tile = unsqueeze(rewriter, squeeze(rewriter, tile), slice.getType());
      rewriter.replaceOp(slice, tile);
    }
    return changed;
  }

  /// Puts `slice` ahead of what has been fused so far, unless its producer is
  /// in the same block. The order of the ops decides how many tiles are live.
  bool moveToFront(tensor::ExtractSliceOp slice) {
    Block *block = slice->getBlock();
    SetVector<Operation *> needed;
    auto collect = [&](this auto self, Operation *op) -> bool {
      if (!op || op->getBlock() != block || needed.contains(op))
        return true;
      if (op->getNumRegions() != 0 || !isMemoryEffectFree(op) ||
          !llvm::all_of(op->getOperands(), [&](Value operand) {
            return self(operand.getDefiningOp());
          }))
        return false;
      return needed.insert(op);
    };
    if (!collect(slice))
      return false;
    for (Operation *op : llvm::reverse(needed))
      if (op != &block->front())
        rewriter.moveOpBefore(op, &block->front());
    return true;
  }

  RewriterBase &rewriter;
  Operation *scope;
};
} // namespace

void ascend::fuseProducers(RewriterBase &rewriter, Operation *scope) {
  ProducerFusion(rewriter, scope).run();
}

/// The ops that are to become loops and that feed no other such op, last first.
static SmallVector<linalg::LinalgOp> findLastStreamed(func::FuncOp function) {
  SmallVector<linalg::LinalgOp> last;
  DenseSet<Operation *> feeding;
  function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (!feeding.contains(op)) {
      if (!isa<linalg::LinalgOp>(op) || !op->hasAttr(loopTileAttrName))
        return;
      last.push_back(cast<linalg::LinalgOp>(op));
    }
    for (Value operand : op->getOperands())
      feeding.insert(operand.getDefiningOp());
  });
  return last;
}

static LogicalResult makeLoops(RewriterBase &rewriter, linalg::LinalgOp op,
                               Refusal &refuse) {
  auto sizes = dyn_cast<DenseI64ArrayAttr>(op->removeAttr(loopTileAttrName));
  if (!sizes || sizes.size() != op.getNumLoops() ||
      llvm::any_of(sizes.asArrayRef(), [](int64_t size) { return size < 0; }))
    return refuse(op.getLoc(), "expected " + loopTileAttrName +
                                   " to hold one size for each loop");
  scf::SCFTilingOptions options;
  options.setTileSizes(getAsIndexOpFoldResult(rewriter.getContext(), sizes));
  FailureOr<scf::SCFTilingResult> tiled = scf::tileUsingSCF(
      rewriter, cast<TilingInterface>(op.getOperation()), options);
  if (failed(tiled))
    return refuse(op.getLoc(), "this op cannot be tiled");
  rewriter.replaceOp(op, tiled->replacements);
  if (!tiled->loops.empty())
    fuseProducers(rewriter, tiled->loops.front());
  return success();
}

static LogicalResult stream(RewriterBase &rewriter, func::FuncOp function,
                            Refusal &refuse) {
  // Consumers go first, while their producers are not yet loops.
  while (true) {
    tidy(rewriter, function);
    SmallVector<linalg::LinalgOp> last = findLastStreamed(function);
    if (last.empty())
      return success();
    for (linalg::LinalgOp op : last)
      if (failed(makeLoops(rewriter, op, refuse)))
        return failure();
  }
}

DiagnosedSilenceableFailure
ascend::streamTiles(RewriterBase &rewriter, ArrayRef<func::FuncOp> functions) {
  return rewriteAllOrNone(rewriter, functions, stream);
}
