//===- Pipes.cpp - A kernel's one TPipe -----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Pipes.h"

using namespace mlir;

SmallVector<ascendc::PipeOp> ascend::findPipes(func::FuncOp kernel) {
  SmallVector<ascendc::PipeOp> pipes;
  kernel.walk([&](ascendc::PipeOp pipe) { pipes.push_back(pipe); });
  return pipes;
}

Value ascend::unifyPipes(RewriterBase &rewriter, func::FuncOp kernel) {
  SmallVector<ascendc::PipeOp> pipes = findPipes(kernel);
  if (pipes.empty())
    return nullptr;
  Operation *start = &kernel.front().front();
  if (pipes.front() != start)
    rewriter.moveOpBefore(pipes.front(), start);
  for (ascendc::PipeOp pipe : llvm::drop_begin(pipes))
    rewriter.replaceOp(pipe, pipes.front());
  return pipes.front();
}
