//===- Privatize.cpp - Moves buffers into the loops that use them ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Coverage.h"
#include "ascend/Transforms/Buffers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
/// Gives each home its own copy of a buffer, and of the views made outside it.
class Rehousing {
public:
  Rehousing(RewriterBase &rewriter, BufferOp buffer, ArrayRef<Block *> homes)
      : rewriter(rewriter), buffer(buffer), homes(llvm::from_range, homes) {}

  SmallVector<BufferOp, 1> run() {
    SmallVector<Operation *> outside = {buffer};
    for (size_t index = 0; index < outside.size(); ++index) {
      Value tensor = outside[index]->getResult(0);
      for (OpOperand &use : llvm::make_early_inc_range(tensor.getUses())) {
        if (Block *home = findHome(use.getOwner()))
          rewriter.modifyOpInPlace(use.getOwner(),
                                   [&] { use.set(getCopy(tensor, home)); });
        else
          outside.push_back(use.getOwner());
      }
    }
    auto copies = llvm::map_to_vector<1>(homes, [&](Block *home) {
      return getCopy(buffer, home).getDefiningOp<BufferOp>();
    });
    for (Operation *view : llvm::reverse(llvm::drop_begin(outside)))
      rewriter.eraseOp(view);
    rewriter.replaceOp(buffer, copies.front());
    return copies;
  }

private:
  Block *findHome(Operation *op) const {
    for (; op != buffer->getParentOp(); op = op->getParentOp())
      if (homes.contains(op->getBlock()))
        return op->getBlock();
    return nullptr;
  }

  Value getCopy(Value tensor, Block *home) {
    if (Value known = copies.lookup({tensor, home}))
      return known;
    IRMapping mapping;
    if (tensor == buffer) {
      rewriter.setInsertionPointToStart(home);
    } else {
      Value source = tensor.getDefiningOp()->getOperand(0);
      mapping.map(source, getCopy(source, home));
      rewriter.setInsertionPointAfterValue(mapping.lookup(source));
    }
    return copies[{tensor, home}] =
               rewriter.clone(*tensor.getDefiningOp(), mapping)->getResult(0);
  }

  RewriterBase &rewriter;
  BufferOp buffer;
  SetVector<Block *> homes;
  DenseMap<std::pair<Value, Block *>, Value> copies;
};
} // namespace

SmallVector<SmallVector<BufferOp, 1>>
ascend::privatize(RewriterBase &rewriter, KernelAccesses &kernel,
                  ArrayRef<BufferOp> buffers) {
  auto allHomes = llvm::map_to_vector<0>(buffers, [&](BufferOp buffer) {
    return findHomes(kernel, kernel.getStorage(buffer));
  });

  OpBuilder::InsertionGuard guard(rewriter);
  SmallVector<SmallVector<BufferOp, 1>> results;
  for (auto [buffer, homes] :
       llvm::zip_equal(llvm::to_vector(buffers), allHomes)) {
    auto getLoop = [](Block *block) {
      return block->front().getParentOfType<LoopLikeOpInterface>();
    };
    bool entersLoop = llvm::any_of(homes, [&](Block *home) {
      return getLoop(home) != getLoop(buffer->getBlock());
    });
    if (entersLoop && buffer.getBytes())
      results.push_back(Rehousing(rewriter, buffer, homes).run());
    else
      results.push_back({buffer});
  }
  return results;
}
