//===- Pipes.h - A kernel's one TPipe -------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_PIPES_H
#define ASCEND_LIB_TRANSFORMS_PIPES_H

#include "ascend/Dialect/AscendC/QueueOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend {

SmallVector<ascendc::PipeOp> findPipes(func::FuncOp kernel);

/// To pyasc, all of a kernel's `ascendc.pipe` ops mean the same TPipe. This
/// leaves one, at the kernel's start, and returns it; or null if there is none.
Value unifyPipes(RewriterBase &rewriter, func::FuncOp kernel);

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_PIPES_H
