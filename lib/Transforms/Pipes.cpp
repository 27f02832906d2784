//===- Pipes.cpp - A kernel's one TPipe -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Pipes.h"

#include "ascend/Dialect/AscendC/QueueOps.h"

using namespace mlir;

Value ascend::unifyPipes(RewriterBase &rewriter, func::FuncOp kernel) {
  SmallVector<ascendc::PipeOp> pipes;
  kernel.walk([&](ascendc::PipeOp pipe) { pipes.push_back(pipe); });
  if (pipes.empty())
    return nullptr;
  Operation *start = &kernel.front().front();
  if (pipes.front() != start)
    rewriter.moveOpBefore(pipes.front(), start);
  for (ascendc::PipeOp pipe : llvm::drop_begin(pipes))
    rewriter.replaceOp(pipe, pipes.front());
  return pipes.front();
}
