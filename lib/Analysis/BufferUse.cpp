//===- BufferUse.cpp - Whether a buffer may be resized, merged or moved ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/BufferUse.h"

#include "ascend/Analysis/Coverage.h"
#include "ascend/Interfaces/Roles.h"

using namespace mlir;
using namespace mlir::ascend;

/// Unlike `Storage::escapes`, this lets an instruction ignore an operand, as
/// ReduceSum does its work tensor. Such operands are added to `ignored`.
static bool reachesOnlyInstructions(KernelAccesses &kernel, Value root,
                                    SmallVectorImpl<OpOperand *> &ignored) {
  SmallVector<Value> tensors = {root};
  while (!tensors.empty())
    for (OpOperand &use : tensors.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      const OpEffects *effects = kernel.getEffects(user);
      if (getView(user) &&
          isa<ascendc::LocalTensorType>(user->getResultTypes()[0]))
        tensors.push_back(user->getResult(0));
      else if (!effects || effects->isFence || effects->accesses.empty())
        return false;
      else if (llvm::none_of(effects->accesses, [&](const ByteAccess &access) {
                 return access.operand == &use;
               }))
        ignored.push_back(&use);
    }
  return true;
}

/// A work tensor that goes unused keeps what the other forms of a reduction
/// need: a word for each repeat of the source.
static int64_t getReservedEnd(KernelAccesses &kernel, OpOperand &work) {
  IndexAnalysis &indices = kernel.getIndices();
  int64_t bytes = 0;
  for (const ByteAccess &access : kernel.getEffects(work.getOwner())->accesses)
    bytes = std::max(bytes, indices.getRange(access.bytes).max);
  Origin origin = kernel.getOrigins().getOrigins(work.get()).front();
  return indices.getRange(origin.offset).max +
         llvm::divideCeil(bytes, repeatBytes) * sizeof(int32_t);
}

BufferUse ascend::describeUse(KernelAccesses &kernel, const Storage &storage) {
  BufferOp buffer = storage.buffer;
  SmallVector<OpOperand *> ignored;
  if (!buffer || !buffer.getBytes() || storage.isRing ||
      kernel.getOrigins().isMerged(storage.root) ||
      !reachesOnlyInstructions(kernel, storage.root, ignored))
    return {};
  BufferUse use{.isPlain = true, .isResizable = true, .isScratch = true};
  int64_t end = 1;
  for (const ByteAccess *access : storage.accesses) {
    use.isResizable &= access->bytes.isKnown();
    use.isScratch &= access->scratch && !access->reads;
    end = std::max(end, access->hull.max + 1);
  }
  for (OpOperand *work : ignored)
    end =
        std::max(end, std::min(getReservedEnd(kernel, *work), storage.stride));
  use.touchedBytes =
      llvm::alignTo(end, kernel.getChip().memories[*storage.memory].align);
  return use;
}

BufferSurvey::BufferSurvey(KernelAccesses &kernel)
    : kernel(kernel), liveness(kernel) {
  PerMemory<bool> unknown{};
  unknown.fill(kernel.hasFences());
  for (Storage *storage : kernel.getBuffers()) {
    uses[storage] = describeUse(kernel, *storage);
    for (Block *home : findHomes(kernel, *storage))
      homes.insert({storage, home});
    unknown[*storage->memory] |= !storage->buffer.getBytes();
  }
  PerMemory<SmallVector<Storage *>> sized = getSizedBuffers(kernel);
  for (Memory memory : localMemories)
    if (!unknown[memory] && !sized[memory].empty())
      profiles[memory] = liveness.getProfile(sized[memory], {}, {});
}

bool BufferSurvey::isPrivate(const ByteAccess &access, Block *body) const {
  for (Operation *op = access.op; op != body->getParentOp();
       op = op->getParentOp())
    if (homes.contains({access.storage, op->getBlock()}))
      return true;
  return false;
}

int64_t BufferSurvey::getFreeBytes(Memory memory, Operation *loop) const {
  ArrayRef<int64_t> profile = profiles[memory];
  if (profile.empty())
    return 0;
  Interval span = liveness.getSpan(loop);
  int64_t peak =
      *llvm::max_element(profile.slice(span.min, span.max - span.min + 1));
  return std::max<int64_t>(getCapacity(kernel, memory) - peak, 0);
}
