//===- Dependence.h - Whether two accesses can touch the same byte --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every answer errs towards "they can". Once buffers have addresses the answers
// are about physical bytes, since reusing an address makes hazards.

#ifndef ASCEND_ANALYSIS_DEPENDENCE_H
#define ASCEND_ANALYSIS_DEPENDENCE_H

#include "ascend/Analysis/Accesses.h"

namespace mlir::ascend {

/// How two executions relate: both lie within `block`, and the second lies
/// `iterations` executions of it later. If that is not zero, `block` is the
/// body of a for loop or the condition of a while loop.
struct Separation {
  Block *block;
  int64_t iterations = 0;
  bool orMore = false;
  /// Whether the count runs on across the iterations of enclosing loops.
  bool acrossNest = false;

  /// Whether a value made at `depth` may differ between the two executions.
  bool renews(unsigned depth, unsigned depthOfBlock) const {
    return acrossNest ? depth > 0 : depth + (iterations != 0) > depthOfBlock;
  }
};

/// Whether one writes a byte that the other touches.
bool mayConflict(KernelAccesses &kernel, const ByteAccess &first,
                 const ByteAccess &second, Separation separation);

/// The effects of an op and of all ops within it.
struct Summary {
  Summary(const KernelAccesses &kernel, Operation *op);
  bool isEmpty() const {
    return accesses.empty() && (reads | writes) == State::None && !hasFence;
  }

  SmallVector<const ByteAccess *, 3> accesses;
  State reads = State::None, writes = State::None;
  bool hasFence = false;
};

/// Whether `second` must stay after `first`, SSA uses apart.
bool dependsOn(KernelAccesses &kernel, const Summary &second,
               const Summary &first, Separation separation);

/// The least number of iterations of the loop around `body`, from one, across
/// which `second` depends on `first`; `limit` if it is that or more.
std::optional<int64_t> getDistance(KernelAccesses &kernel,
                                   const Summary &second, const Summary &first,
                                   Block *body, int64_t limit);

/// The loop whose iterations rotate the slots of a buffer that is no ring: the
/// nearest one around it, if that is a for loop.
scf::ForOp getRotationLoop(BufferOp buffer);

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_DEPENDENCE_H
