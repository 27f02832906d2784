//===- Ownership.cpp - Local memory in one of Ascend C's two forms --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Finalize/Steps.h"
#include "Transforms/Pipes.h"
#include "Transforms/RefuseFirst.h"
#include "Transforms/Tensors.h"
#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Dialect/AscendC/SyncOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::finalization;
using namespace mlir::ascendc;

/// InitBuffer takes more memory each time that it runs, so it goes before this.
static Operation *getOutermostLoopOrSelf(Operation *op) {
  while (Operation *loop = op->getParentOfType<LoopLikeOpInterface>())
    op = loop;
  return op;
}

DiagnosedSilenceableFailure finalization::checkOwnership(func::FuncOp kernel) {
  return refuseFirst(kernel, [&](Operation *op) -> DiagnosedSilenceableFailure {
    auto buffer = dyn_cast<BufferOp>(op);
    if (buffer && !buffer.getBytes() &&
        !canComputeBefore(buffer.getDynamicBytes(),
                          getOutermostLoopOrSelf(buffer)))
      return emitSilenceableFailure(buffer)
             << "the size of this buffer changes within a loop, so it needs "
                "a static bound";
    return DiagnosedSilenceableFailure::success();
  });
}

/// Erases an InitSocState that comes before anything with an effect.
static void dropInitialReset(RewriterBase &rewriter, func::FuncOp kernel) {
  for (Operation &op : kernel.front()) {
    if (isa<InitSocStateOp>(op))
      return rewriter.eraseOp(&op);
    if (!isa<SetFftsBaseAddrOp>(op) && !isMemoryEffectFree(&op) &&
        !hasSingleEffect<MemoryEffects::Allocate>(&op))
      return;
  }
}

void finalization::addStaticFrame(RewriterBase &rewriter, func::FuncOp kernel) {
  dropInitialReset(rewriter, kernel);
  rewriter.setInsertionPointToStart(&kernel.front());
  InitSocStateOp::create(rewriter, kernel.getLoc());

  Operation *end = kernel.front().getTerminator();
  auto last = dyn_cast<PipeBarrierOp>(end->getPrevNode());
  rewriter.setInsertionPoint(end);
  if (!last || last.getPipe() != ascendc::Pipe::PIPE_ALL)
    PipeBarrierOp::create(rewriter, end->getLoc(), ascendc::Pipe::PIPE_ALL);
}

/// The ops that start after a library call has taken scratch space from the
/// memory past the TPipe's last buffer.
static DenseSet<Operation *> findOpsAfterStackUse(KernelAccesses &accesses) {
  DenseSet<Operation *> later;
  bool isUsed = false;
  accesses.getKernel().getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isUsed)
      later.insert(op);
    else if (const OpEffects *effects = accesses.getEffects(op))
      isUsed = effects->usesStack;
  });
  return later;
}

/// Whether an index or a count that is only known at run time can take an
/// access out of its slot. The checker must then be able to tell where a slot
/// ends.
static bool mayOverrun(const Storage &storage, IndexAnalysis &indices) {
  return llvm::any_of(storage.accesses, [&](const ByteAccess *access) {
    Polynomial end = access->offset + access->bytes;
    for (const auto &[count, stride] : access->repetitions)
      end = end + (count - 1) * stride;
    return indices.getRange(access->offset).min < 0 ||
           indices.getRange(end).max > storage.stride;
  });
}

namespace {
class OwnershipLowering {
public:
  OwnershipLowering(RewriterBase &rewriter, KernelAccesses &accesses);
  void run();

private:
  struct Buffer {
    BufferOp op;
    bool needsLength, isOpaque;
  };

  void createArenas();

  Value createTBuf(Location loc, TPosition position, Value bytes);
  Value createTensor(BufferOp buffer, Value offset, int64_t bytes);
  void lower(const Buffer &buffer);

  Value constant(Location loc, int64_t value) {
    return createInteger(rewriter, loc, value, rewriter.getI32Type());
  }
  /// Handles to a buffer or slot are left empty, not pointing at other values.
  void replace(Operation *op, Value tensor) {
    rewriter.replaceAllUsesWith(op->getResult(0), tensor);
    rewriter.eraseOp(op);
  }

  RewriterBase &rewriter;
  func::FuncOp kernel;
  const Chip &chip;
  bool needsTPipe;
  SmallVector<Buffer> buffers;
  DenseSet<Operation *> afterStackUse;
  /// Null in the static form.
  Value pipe;
  PerMemory<Value> arenas;
  /// The first op after what is added at the kernel's start.
  Operation *start = nullptr;
};
} // namespace

OwnershipLowering::OwnershipLowering(RewriterBase &rewriter,
                                     KernelAccesses &accesses)
    : rewriter(rewriter), kernel(accesses.getKernel()),
      chip(accesses.getChip()), needsTPipe(accesses.needsTPipe()) {
  for (Storage *storage : accesses.getBuffers()) {
    TensorUses uses(storage->root, accesses);
    buffers.push_back(
        {storage->buffer,
         uses.needsLength ||
             (storage->isRing && mayOverrun(*storage, accesses.getIndices())),
         uses.opaque != nullptr});
  }
  if (llvm::any_of(buffers,
                   [](Buffer buffer) { return !buffer.op.getBytes(); }))
    afterStackUse = findOpsAfterStackUse(accesses);
}

Value OwnershipLowering::createTBuf(Location loc, TPosition position,
                                    Value bytes) {
  Value tbuf =
      TbufOp::create(rewriter, loc, rewriter.getType<TbufType>(position));
  PipeInitBufferOp::create(rewriter, loc, pipe, tbuf, bytes);
  return tbuf;
}

/// These come first, so that each starts at address 0 as the planner assumed.
void OwnershipLowering::createArenas() {
  PerMemory<int64_t> ends{};
  for (Buffer &buffer : buffers)
    if (std::optional<int64_t> address = buffer.op.getAddress()) {
      int64_t &end = ends[getMemory(buffer.op)];
      end = std::max<int64_t>(end, *address + getSlotStride(buffer.op, chip) *
                                                  buffer.op.getSlots());
    }
  Location loc = kernel.getLoc();
  for (Memory memory : localMemories)
    if (ends[memory])
      arenas[memory] =
          createTBuf(loc, *getPosition(memory), constant(loc, ends[memory]));
}

/// A tensor of exactly `bytes` bytes, `offset` bytes into `buffer`.
Value OwnershipLowering::createTensor(BufferOp buffer, Value offset,
                                      int64_t bytes) {
  Location loc = buffer.getLoc();
  Type type = buffer.getType();
  Value address = rewriter.createOrFold<arith::AddIOp>(
      loc, offset, constant(loc, *buffer.getAddress()));
  Value length = createElementCount(rewriter, loc, constant(loc, bytes), type);
  if (!pipe) {
    Type ui32 = rewriter.getIntegerType(32, /*isSigned=*/false);
    address = convertInteger(rewriter, loc, address, ui32);
    length = convertInteger(rewriter, loc, length, ui32);
    return LocalTensorV2Op::create(rewriter, loc, type, buffer.getPosition(),
                                   address, length);
  }
  Value first = createElementCount(rewriter, loc, address, type);
  Value upToEnd = TbufGetTensorOp::create(
      rewriter, loc, type, arenas[getMemory(buffer)],
      rewriter.createOrFold<arith::AddIOp>(loc, first, length));
  return createView(rewriter, loc, upToEnd, type,
                    isZeroInteger(first) ? Value() : first);
}

void OwnershipLowering::lower(const Buffer &entry) {
  BufferOp buffer = entry.op;
  Location loc = buffer.getLoc();
  Type type = buffer.getType();
  int64_t bytes = 0, stride = 0,
          slots = buffer.isRing() ? buffer.getSlots() : 1;
  Value whole;
  if (Value dynamicBytes = buffer.getDynamicBytes()) {
    Operation *anchor = getOutermostLoopOrSelf(buffer);
    rewriter.setInsertionPoint(anchor);
    Value least =
        createInteger(rewriter, loc, blockBytes, dynamicBytes.getType());
    Value tbuf = createTBuf(
        loc, buffer.getPosition(),
        computeIfReached(rewriter, dynamicBytes, buffer, anchor, least));
    // The call may still be at work in the bytes that this buffer is given.
    if (afterStackUse.erase(anchor))
      PipeBarrierOp::create(rewriter, loc, ascendc::Pipe::PIPE_ALL);
    rewriter.setInsertionPoint(buffer);
    whole = TbufGetTensorOp::create(rewriter, loc, type, tbuf, /*len=*/nullptr);
  } else {
    bytes = llvm::alignTo(std::max<int64_t>(*buffer.getBytes(), 1), blockBytes);
    stride = getSlotStride(buffer, chip);
    // An opaque op may change the object, so each execution needs a new one.
    rewriter.setInsertionPoint(entry.isOpaque ? buffer : start);
    whole =
        createTensor(buffer, constant(loc, 0), (slots - 1) * stride + bytes);
  }

  for (Operation *user : llvm::make_early_inc_range(buffer->getUsers())) {
    auto slot = dyn_cast<SlotOp>(user);
    if (!slot)
      break;
    Location slotLoc = slot.getLoc();
    rewriter.setInsertionPoint(slot);
    Value index = rewriter.createOrFold<arith::RemSIOp>(
        slotLoc,
        convertInteger(rewriter, slotLoc, slot.getNumber(),
                       rewriter.getI32Type()),
        constant(slotLoc, slots));
    auto times = [&](int64_t factor) {
      return rewriter.createOrFold<arith::MulIOp>(slotLoc, index,
                                                  constant(slotLoc, factor));
    };
    // A view is cheaper, but reaches to the end of the last slot.
    if (entry.needsLength)
      replace(slot, createTensor(buffer, times(stride), bytes));
    else if (isZeroInteger(index))
      replace(slot, whole);
    else
      replace(slot, createView(rewriter, slotLoc, whole, type,
                               times(stride * 8 / getElementBits(type))));
  }
  replace(buffer, whole);
}

void OwnershipLowering::run() {
  // A TPipe's constructor and destructor do what the static frame does.
  if (needsTPipe) {
    dropInitialReset(rewriter, kernel);
    pipe = unifyPipes(rewriter, kernel);
    rewriter.setInsertionPointToStart(&kernel.front());
    if (!pipe)
      pipe = PipeOp::create(rewriter, kernel.getLoc(),
                            rewriter.getType<PipeType>());
  } else {
    addStaticFrame(rewriter, kernel);
  }
  // A stand-in that no lowering erases; folding removes it.
  rewriter.setInsertionPointAfter(&kernel.front().front());
  start = constant(kernel.getLoc(), 0).getDefiningOp();
  if (pipe) {
    rewriter.setInsertionPoint(start);
    createArenas();
    allocateEventIds(rewriter, kernel, pipe, start);
  }
  for (const Buffer &buffer : buffers)
    lower(buffer);
}

void finalization::lowerOwnership(RewriterBase &rewriter,
                                  KernelAccesses &accesses) {
  OwnershipLowering(rewriter, accesses).run();
}
