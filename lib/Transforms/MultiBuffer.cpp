//===- MultiBuffer.cpp - Decides how many slots each buffer gets ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Dependence.h"
#include "ascend/Analysis/Liveness.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Buffers.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SmallSet.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
/// The free bytes of one memory during each loop, as slots are handed out.
class Headroom {
public:
  Headroom(KernelAccesses &kernel, const Liveness &liveness, Memory memory,
           ArrayRef<Storage *> buffers)
      : liveness(liveness), capacity(getCapacity(kernel, memory)),
        profile(liveness.getProfile(buffers, {Leeway::Loops::Nearest}, {})) {}

  bool tryToTake(Operation *loop, int64_t bytes) {
    int64_t peak = getUse(loop).peak + bytes;
    for (Operation *outer = getOuterLoop(loop); outer;
         outer = getOuterLoop(outer))
      peak += getUse(outer).taken;
    if (peak > capacity)
      return false;
    getUse(loop).taken += bytes;
    peak = getUse(loop).peak += bytes;
    for (Operation *outer = getOuterLoop(loop); outer;
         outer = getOuterLoop(outer)) {
      Use &use = getUse(outer);
      peak = use.peak = std::max(use.peak, peak + use.taken);
    }
    return true;
  }

private:
  /// The peak counts what this loop and inner ones took, but not outer ones.
  struct Use {
    int64_t peak = 0, taken = 0;
  };
  static Operation *getOuterLoop(Operation *op) {
    return op->getParentOfType<LoopLikeOpInterface>();
  }
  Use &getUse(Operation *loop) {
    auto [entry, isNew] = uses.try_emplace(loop);
    if (isNew) {
      Interval span = liveness.getSpan(loop);
      entry->second.peak =
          *std::max_element(&profile[span.min], &profile[span.max + 1]);
    }
    return entry->second;
  }

  const Liveness &liveness;
  int64_t capacity;
  std::vector<int64_t> profile;
  DenseMap<Operation *, Use> uses;
};
} // namespace

/// Why a buffer cannot rotate, or nothing.
static StringRef findObstacle(Storage &storage) {
  if (!storage.buffer.getBytes())
    return "its size has no static bound";
  if (storage.escapes)
    return "an op that is not understood has it";
  if (storage.isRing || getRotationLoop(storage.buffer))
    return "";
  return storage.buffer->getParentOfType<scf::WhileOp>()
             ? "slots rotate only on for loops"
             : "it lives outside loops or carries data between iterations";
}

/// The loop during which more slots would be held, if they would let the pipes
/// overlap. Scalar accesses wait for the vector pipe whatever the slots.
static scf::ForOp findLoopThatGains(KernelAccesses &kernel, Storage &storage,
                                    int64_t slots) {
  llvm::SmallSet<Pipe, 4> pipes;
  scf::ForOp loop = storage.isRing ? nullptr : getRotationLoop(storage.buffer);
  for (const ByteAccess *access : storage.accesses)
    pipes.insert(access->pipe);
  if (pipes.size() < 2 ||
      (pipes.size() == 2 && pipes.contains(Pipe::S) && pipes.contains(Pipe::V)))
    return nullptr;
  if (storage.isRing)
    for (const ByteAccess *access : storage.accesses)
      for (Operation *outer = access->op;
           outer != storage.buffer->getParentOp(); outer = outer->getParentOp())
        if (auto user = dyn_cast<scf::ForOp>(outer))
          loop = user;
  if (!loop)
    return nullptr;
  Interval trips = kernel.getIndices().getTripCount(loop);
  if (!storage.isRing)
    for (Operation *outer = loop->getParentOp(); isa<scf::ForOp>(outer);
         outer = outer->getParentOp())
      trips = trips * kernel.getIndices().getTripCount(cast<scf::ForOp>(outer));
  return trips.max >= slots ? loop : nullptr;
}

/// Raises every buffer by one slot before any gets another.
static void growWhileFitting(KernelAccesses &kernel,
                             ArrayRef<SlotRequest> requests) {
  // What an opaque op or a buffer without a bound takes is not known.
  PerMemory<bool> unknown{};
  unknown.fill(kernel.hasFences());
  for (Storage *storage : kernel.getBuffers())
    unknown[*storage->memory] |= !storage->buffer.getBytes();

  Liveness liveness(kernel);
  PerMemory<SmallVector<Storage *>> sized = getSizedBuffers(kernel);
  PerMemory<std::optional<Headroom>> headroom;
  for (Memory memory : localMemories)
    if (!unknown[memory] && !sized[memory].empty())
      headroom[memory].emplace(kernel, liveness, memory, sized[memory]);

  for (int64_t slots = 2, wanted = 2; slots <= wanted; ++slots)
    for (const SlotRequest &request : requests) {
      wanted = std::max(wanted, request.slots);
      BufferOp buffer = request.buffer;
      Storage &storage = kernel.getStorage(buffer);
      if (storage.slots != slots - 1 || request.slots < slots)
        continue;
      scf::ForOp loop = findLoopThatGains(kernel, storage, slots);
      if (!loop)
        continue;
      std::optional<Headroom> &room = headroom[*storage.memory];
      if (room && room->tryToTake(loop, storage.stride))
        storage.slots = slots;
      else
        explain(buffer, "this buffer stops at " + Twine(slots - 1) +
                            " slot(s): " + getName(*storage.memory) +
                            (room ? " has no room for more"
                                  : " may be needed by others"));
    }
}

void ascend::multiBuffer(RewriterBase &rewriter, func::FuncOp kernel,
                         const Chip &chip, ArrayRef<SlotRequest> requests,
                         bool asFits, SmallVectorImpl<Value> &results) {
  auto given = llvm::map_to_vector(
      requests, [](const SlotRequest &request) { return request.buffer; });
  auto places = llvm::map_to_vector(
      given, [](BufferOp buffer) { return buffer->getBlock(); });
  std::optional<KernelAccesses> analysis(std::in_place, kernel, chip);
  auto homes = privatize(rewriter, *analysis, given);
  if (!llvm::equal(homes, places, [](ArrayRef<BufferOp> copies, Block *place) {
        return copies.size() == 1 && copies.front()->getBlock() == place;
      }))
    analysis.emplace(kernel, chip);
  KernelAccesses &accesses = *analysis;
  SmallVector<SlotRequest> possible;
  for (auto [request, buffers] : llvm::zip_equal(requests, homes))
    for (BufferOp buffer : buffers) {
      results.push_back(buffer);
      if (StringRef obstacle = findObstacle(accesses.getStorage(buffer));
          obstacle.empty())
        possible.push_back({buffer, request.slots});
      else if (request.slots > 1)
        explain(buffer, "this buffer keeps one slot: " + obstacle);
    }

  if (asFits && !possible.empty())
    growWhileFitting(accesses, possible);
  for (auto [buffer, requested] : possible) {
    const Storage &storage = accesses.getStorage(buffer);
    // A ring needs the slots that it has.
    int64_t slots = asFits           ? storage.slots
                    : storage.isRing ? std::max(storage.slots, requested)
                                     : requested;
    if (slots == int64_t(buffer.getSlots()))
      continue;
    setSlots(rewriter, buffer, slots);
    explain(buffer, "this buffer rotates through " + Twine(slots) + " slot(s)");
  }
}

void ascend::setSlots(RewriterBase &rewriter, BufferOp buffer, int64_t slots) {
  rewriter.modifyOpInPlace(buffer, [&] {
    buffer.setSlotsAttr(slots == 1 ? nullptr
                                   : rewriter.getI64IntegerAttr(slots));
  });
}
