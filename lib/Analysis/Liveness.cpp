//===- Liveness.cpp - When each buffer holds data that is still needed ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Liveness.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

#include <numeric>

using namespace mlir;
using namespace mlir::ascend;

void Liveness::number(Operation *op) {
  int64_t start = ops.size();
  ops.push_back(op);
  for (Region &region : op->getRegions())
    for (Operation &nested : region.getOps())
      number(&nested);
  spans[op] = {start, int64_t(ops.size()) - 1};
}

/// The outermost loop around `op` that lies within `scope`, or else `op`.
static Operation *getOutermostLoop(Operation *op, Operation *scope) {
  Operation *outermost = op;
  for (; op != scope; op = op->getParentOp())
    if (isa<LoopLikeOpInterface>(op))
      outermost = op;
  return outermost;
}

Liveness::Liveness(KernelAccesses &kernel) {
  func::FuncOp function = kernel.getKernel();
  number(function);
  for (Storage *storage : kernel.getBuffers()) {
    BufferOp buffer = storage->buffer;
    Life life{storage->escapes ? getSpan(function) : Interval{getNumOps(), 0}};
    life.crossesPipes = storage->slots > 1;
    // Data that a loop finds or leaves may be needed by any of its iterations.
    for (const ByteAccess *access : storage->accesses) {
      Operation *scope = buffer->getParentOp()->isAncestor(access->op)
                             ? buffer->getParentOp()
                             : function;
      life.exact =
          life.exact.join(getSpan(getOutermostLoop(access->op, scope)));
      life.crossesPipes |= access->pipe != storage->accesses.front()->pipe;
    }
    if (life.exact.min > life.exact.max)
      life.exact = getSpan(buffer);
    life.nearest = life.outermost = life.exact;
    if (Operation *loop = buffer->getParentOfType<LoopLikeOpInterface>()) {
      if (!storage->isRing)
        life.nearest = life.exact.join(getSpan(loop));
      life.outermost =
          life.exact.join(getSpan(getOutermostLoop(loop, function)));
    }
    lives[storage] = life;
  }
}

Interval Liveness::getLifetime(const Storage &buffer, Leeway leeway) const {
  const Life &life = lives.at(&buffer);
  Interval span = leeway.loops == Leeway::Loops::None      ? life.exact
                  : leeway.loops == Leeway::Loops::Nearest ? life.nearest
                                                           : life.outermost;
  return {std::max<int64_t>(span.min - leeway.ops, 0),
          std::min(span.max + leeway.ops, getNumOps() - 1)};
}

std::vector<int64_t> Liveness::getProfile(ArrayRef<Storage *> buffers,
                                          Leeway shared, Leeway lone) const {
  std::vector<int64_t> bytes(ops.size() + 1);
  for (const Storage *buffer : buffers) {
    Interval lifetime =
        getLifetime(*buffer, crossesPipes(*buffer) ? shared : lone);
    bytes[lifetime.min] += buffer->getBytes();
    bytes[lifetime.max + 1] -= buffer->getBytes();
  }
  std::partial_sum(bytes.begin(), bytes.end(), bytes.begin());
  return bytes;
}

int64_t ascend::getCapacity(KernelAccesses &kernel, Memory memory) {
  return kernel.getChip().memories[memory].getUsableBytes() -
         kernel.getForeignBytes(memory);
}

PerMemory<SmallVector<Storage *>>
ascend::getSizedBuffers(KernelAccesses &kernel) {
  PerMemory<SmallVector<Storage *>> sized;
  for (Storage *storage : kernel.getBuffers())
    if (storage->buffer.getBytes())
      sized[*storage->memory].push_back(storage);
  return sized;
}
