//===- Staging.h - Placing the tiles of a function in local memory --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_STAGING_H
#define ASCEND_LIB_CONVERSION_STAGING_H

#include "Primitive.h"

namespace mlir::ascend::tiles {

/// A tile's memory space is the name of its position, as in "veccalc".
Attribute getMemorySpace(MLIRContext *context, ascendc::TPosition position);
std::optional<ascendc::TPosition> getPosition(Attribute memorySpace);

/// Makes `use` a copy of its tensor at `position`.
void load(RewriterBase &rewriter, OpOperand &use, ascendc::TPosition position);
/// Makes `init`, a `tensor.empty`, new storage at `position`.
void allocate(RewriterBase &rewriter, OpOperand &init,
              ascendc::TPosition position);

/// The operand from which an accumulator starts: follows `init` back through
/// loops, reshapes and the reductions that add to it.
OpOperand &getStart(OpOperand &init);

/// Stages the operands of matrix products in L1 and their results in L0C, and
/// moves a bias to the start of its sum.
LogicalResult stageOnCubeCore(RewriterBase &rewriter, func::FuncOp function,
                              Refusal &refuse);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_STAGING_H
