//===- QueueOrder.h - Which tensor each operation on a queue is about -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_NORMALIZE_QUEUEORDER_H
#define ASCEND_LIB_TRANSFORMS_NORMALIZE_QUEUEORDER_H

#include "Transforms/Normalize/Counting.h"

namespace mlir::ascend::normalization {

enum class QueueCall : uint8_t { Alloc, EnQue, DeQue, Free };
std::optional<QueueCall> getQueueCall(Operation *op);

/// Each takes a queue's calls, as a tree below the block of its declaration.

/// For each DeQue, the AllocTensor whose latest tensor it gives, if every
/// iteration leaves the queue as it found it, and both sides of each branch
/// leave it alike. Else the call at which that fails.
struct Pairing {
  DenseMap<Operation *, Operation *> sources;
  Operation *obstacle = nullptr;
  /// Whether the obstacle is a DeQue of a queue that is certainly empty.
  bool isStarved = false;
};
Pairing pairCalls(const OpTree &calls, Block *root);

/// Null if tensors are enqueued in the order of their allocation and freed in
/// the order of their dequeuing, so that the nth DeQue gives the nth allocation
/// and those alive are consecutive. Else a call that may be out of order.
Operation *findCallOutOfOrder(const OpTree &calls, Block *root);

/// How many tensors are alive at once, taking the busier side of each branch
/// and one iteration of a loop whose later ones cannot be told.
int64_t estimateTensorsInFlight(const OpTree &calls, Block *root);

} // namespace mlir::ascend::normalization

#endif // ASCEND_LIB_TRANSFORMS_NORMALIZE_QUEUEORDER_H
