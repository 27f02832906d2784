//===- Reorder.h - The dependence graph that `reorder` schedules ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_LOOPS_REORDER_H
#define ASCEND_LIB_TRANSFORMS_LOOPS_REORDER_H

#include "ascend/Analysis/Dependence.h"

#include <bitset>

namespace mlir::ascend::reordering {

/// Ops move within runs of this many ops with effects, which keeps time linear.
inline constexpr size_t windowSize = 96;
using NodeSet = std::bitset<windowSize>;

/// An op with effects. Those without are placed around these afterwards.
struct Node {
  Operation *op;
  Summary effects;
  ArrayRef<TimedStep> steps;
  /// The nodes that it must follow, and those that it shares bytes with.
  NodeSet predecessors;
  SmallVector<unsigned, 4> conflicts;

  /// Whether it runs on the vector or the scalar pipe.
  bool computes() const {
    return llvm::any_of(effects.accesses, [](const ByteAccess *access) {
      return access->pipe == Pipe::V || access->pipe == Pipe::S;
    });
  }
  /// Whether the dispatcher may have to wait in it.
  bool stalls() const {
    return llvm::any_of(effects.accesses, [](const ByteAccess *access) {
      return access->pipe == Pipe::S;
    });
  }
};

/// Orders `nodes` so that the vector pipe stands idle least, with at most
/// `spare` more bytes live than now. With `inputsAreReady`, loads take no time.
SmallVector<unsigned> findOrder(ArrayRef<Node> nodes,
                                const PerMemory<int64_t> &spare,
                                bool inputsAreReady);

} // namespace mlir::ascend::reordering

#endif // ASCEND_LIB_TRANSFORMS_LOOPS_REORDER_H
