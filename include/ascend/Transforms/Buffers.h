//===- Buffers.h - Giving buffers their scope, slots and addresses --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_BUFFERS_H
#define ASCEND_TRANSFORMS_BUFFERS_H

#include "ascend/Analysis/Accesses.h"
#include "ascend/Transforms/Stages.h"

namespace mlir::ascend {

/// Moves each of `buffers` into the loops that use it, where no data passes
/// through it into, out of or between their iterations. Entry i of the result
/// is what became of buffer i.
SmallVector<SmallVector<BufferOp, 1>> privatize(RewriterBase &rewriter,
                                                KernelAccesses &kernel,
                                                ArrayRef<BufferOp> buffers);

void setSlots(RewriterBase &rewriter, BufferOp buffer, int64_t slots);

struct SlotRequest {
  BufferOp buffer;
  int64_t slots;
};

/// Privatizes the buffers and gives slots to those that can then rotate. With
/// `asFits`, a request is an upper limit, met where it lets pipes overlap and
/// memory allows. Appends what became of the buffers to `results`.
void multiBuffer(RewriterBase &rewriter, func::FuncOp kernel, const Chip &chip,
                 ArrayRef<SlotRequest> requests, bool asFits,
                 SmallVectorImpl<Value> &results);

/// Gives every buffer of static size an address. With `dropSlots`, slots are
/// given up rather than refusing for lack of memory.
DiagnosedSilenceableFailure
planMemory(RewriterBase &rewriter, func::FuncOp kernel, bool dropSlots = false);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_BUFFERS_H
