//===- Shrink.cpp - Gives back the bytes that buffers do not need ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Tensors.h"
#include "ascend/Analysis/BufferUse.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"

using namespace mlir;
using namespace mlir::ascend;

bool ascend::shrinkBuffers(RewriterBase &rewriter, KernelAccesses &kernel,
                           ArrayRef<Block *> blocks) {
  bool changed = false;
  for (Block *block : blocks)
    for (BufferOp buffer : block->getOps<BufferOp>()) {
      const Storage &storage = kernel.getStorage(buffer);
      BufferUse use = describeUse(kernel, storage);
      if (!use.isResizable || use.touchedBytes >= int64_t(*buffer.getBytes()) ||
          llvm::any_of(storage.accesses, [](const ByteAccess *access) {
            return access->scratch;
          }))
        continue;
      explain(buffer, "this buffer shrinks to the " + Twine(use.touchedBytes) +
                          " bytes that are used");
      resize(rewriter, buffer, use.touchedBytes);
      changed = true;
    }
  return changed;
}

bool ascend::shareScratch(RewriterBase &rewriter, KernelAccesses &kernel,
                          ArrayRef<Block *> blocks) {
  SmallVector<SmallVector<Storage *>> groups;
  for (Block *block : blocks) {
    SmallVector<Storage *> scratch;
    for (BufferOp buffer : block->getOps<BufferOp>())
      if (Storage &storage = kernel.getStorage(buffer);
          storage.memory == Memory::UB &&
          describeUse(kernel, storage).isScratch)
        scratch.push_back(&storage);
    if (scratch.size() > 1)
      groups.push_back(std::move(scratch));
  }
  for (ArrayRef<Storage *> scratch : groups) {
    explain(scratch.front()->buffer,
            Twine(scratch.size()) + " scratch buffers become this one");
    mergeBuffers(rewriter, scratch);
  }
  return !groups.empty();
}
