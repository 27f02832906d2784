//===- Counting.h - Following ops through the control flow around them ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_NORMALIZE_COUNTING_H
#define ASCEND_LIB_TRANSFORMS_NORMALIZE_COUNTING_H

#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::ascend::normalization {

/// Some ops below a block and the ops that enclose them, so that they can be
/// visited in time proportional to their number.
class OpTree {
public:
  /// `leaves` are in program order.
  OpTree(Block *root, ArrayRef<Operation *> leaves);

  ArrayRef<Operation *> getChildren(Block *block) const {
    auto found = children.find(block);
    return found == children.end() ? ArrayRef<Operation *>() : found->second;
  }
  /// The blocks of a branch or loop that hold leaves.
  SmallVector<Block *, 2> getBlocks(Operation *op) const;

private:
  DenseMap<Block *, SmallVector<Operation *, 4>> children;
};

/// Ops in program order, each with an i32.
using Counts = llvm::MapVector<Operation *, Value>;

/// For each op, the sum of the increments of all that ran before it in this
/// execution of `root`. Loops and branches on the way are replaced by ones that
/// carry the sum, unless it is a plain function of the iteration.
Counts countExecutions(RewriterBase &rewriter, Block *root,
                       const Counts &increments);
/// The same, where each op counts one.
Counts countExecutions(RewriterBase &rewriter, Block *root,
                       ArrayRef<Operation *> ops);

} // namespace mlir::ascend::normalization

#endif // ASCEND_LIB_TRANSFORMS_NORMALIZE_COUNTING_H
