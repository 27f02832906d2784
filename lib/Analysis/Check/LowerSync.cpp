//===- LowerSync.cpp - Lowers flags, barriers, the TPipe and its queues ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Dialect/AscendC/SyncOps.h"
#include "ascend/Hardware/Mapping.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;
using namespace mlir::ascendc;
using Kind = Call::Kind;

//===----------------------------------------------------------------------===//
// Flags
//===----------------------------------------------------------------------===//

void Lowering::lowerFlag(Operation *op, std::optional<PipePair> pair,
                         bool sets) {
  if (!pair)
    return giveUp(op, "this chip has no such flag");
  if (pair->from == pair->to) {
    if (sets)
      emit(Barrier{pair->from});
    return;
  }
  Term id = requireRemaindersNonNegative(op, getScalar(op->getOperand(0)));
  bool isPooled = false;
  id.forEachSymbol(
      [&](const Atom *symbol) { isPooled |= pooledIds.contains(symbol); });
  if (!isPooled) {
    firstLiteralId = firstLiteralId ? firstLiteralId : op;
    const Chip &chip = program.chip;
    // An id past the last is reported when the flag is.
    if (Requirement *usable = require(FindingKind::Reserved, op,
                                      bitAnd(isAtLeast(id, chip.usableEventIds),
                                             isLess(id, chip.eventIds)),
                                      ""))
      usable->describe("event id {} of " + getName(*pair) +
                           " is kept for the system; use those below {}",
                       {id, chip.usableEventIds});
  }
  emit(Flag{op, *pair, sets, id});
}

bool Lowering::lowerFlagOp(Operation *op) {
  if (auto set = dyn_cast<SetFlagOp>(op)) {
    lowerFlag(op, getPipePair(set.getEvent()), /*sets=*/true);
  } else if (auto wait = dyn_cast<WaitFlagOp>(op)) {
    lowerFlag(op, getPipePair(wait.getEvent()), /*sets=*/false);
  } else if (auto barrier = dyn_cast<PipeBarrierOp>(op)) {
    std::optional<ascend::Pipe> pipe = getPipe(barrier.getPipe());
    if (pipe == ascend::Pipe::S)
      refute(FindingKind::OutOfBounds, op, "the scalar pipe has no barrier");
    else if (pipe || barrier.getPipe() == ascendc::Pipe::PIPE_ALL)
      emit(Barrier{pipe});
  } else {
    return false;
  }
  return true;
}

/// A flag does nothing on a core that lacks one of its pipes.
void Lowering::dropMissingFlags() {
  if (program.isOnCubeCore == program.isOnVectorCore)
    return;
  auto exists = program.isOnCubeCore ? isOnCubeCore : isOnVectorCore;
  auto dropFrom = [&](Code &code) {
    std::erase_if(code, [&](const Instruction &instruction) {
      const auto *flag = std::get_if<Flag>(&instruction);
      return flag && !(exists(flag->pair.from) && exists(flag->pair.to));
    });
  };
  dropFrom(scopes.back().code);
  walk(scopes.back().code, [&](Instruction &instruction) {
    for (Code *nested : instruction.getNestedCode())
      dropFrom(*nested);
  });
}

//===----------------------------------------------------------------------===//
// The TPipe
//===----------------------------------------------------------------------===//

namespace {
struct QueueKind {
  /// The position whose memory it takes.
  TPosition position;
  PipePair flag = {};
  int64_t depth = 0;
};
} // namespace

static QueueKind getQueueKind(Type type) {
  if (auto queue = dyn_cast<QueueType>(type))
    return {queue.getPosition(), getQueueFlag(queue.getPosition()),
            queue.getDepth()};
  auto bind = dyn_cast<QueBindType>(type);
  if (!bind)
    return {cast<TbufType>(type).getPosition()};
  TPosition source = bind.getSrcPosition(), dest = bind.getDstPosition();
  return {getMemory(dest) == Memory::GM ? source : dest,
          getQueueFlag(source, dest), bind.getDepth()};
}

void Lowering::initBuffer(Operation *op, Value buffer, const Term &slots,
                          const Term &bytes) {
  QueueKind kind = getQueueKind(buffer.getType());
  std::optional<Memory> memory = getLocalMemory(kind.position);
  std::optional<int64_t> count = slots.getConstant();
  Object &object = getObject(buffer);
  object.mayHaveMemory = true;
  bool isFromPipe = isa<PipeInitBufferOp, PipeInitQueueOp>(op);
  if (isFromPipe && count > 0) {
    int64_t total = numBuffers + std::min<int64_t>(*count, INT32_MAX);
    if (numBuffers <= program.chip.maxTPipeBuffers &&
        total > program.chip.maxTPipeBuffers)
      refute(FindingKind::Overflow, op,
             "the TPipe has no more buffers to give");
    if (scopes.size() == 1)
      numBuffers = total;
  }
  if (!memory || !count || *count < 1 || *count > program.chip.maxTPipeBuffers)
    return giveUp(op, "its position or its number of slots is not modelled");
  if (object.tensor && object.depth < scopes.size())
    return giveUp(op, "it gives a buffer new memory on some paths only");

  Term size = roundToBlocks(bytes);
  Term &cursor = cursors[*memory];
  if (isFromPipe && cursor.getConstant() && size.getConstant() &&
      loopStarts.empty()) {
    object.tensor = place(op, *memory, cursor, size * slots);
  } else {
    hasSeparateBuffers = true;
    object.tensor = allocateApart(op, *memory, size * slots);
    if (isFromPipe)
      requireCapacity(op, *memory, cursor + size * slots);
  }
  object.tensor->size = size;
  if (isFromPipe)
    cursor = cursor + size * slots;
  if (cursor.getSize() > maxTermSize)
    cursor = abbreviate(cursor);
  if (wasReset && hasSeparateBuffers)
    giveUp(op, "it reuses memory at addresses that are not constant");
  if (isa<TbufType>(buffer.getType()))
    return;

  object.tensor->queue = program.queues.size();
  emit(Call{Kind::InitQueue, op, {}, *object.tensor->queue});
  program.queues.push_back(
      {unsigned(*count), unsigned(kind.depth > 0 ? kind.depth : *count)});
}

bool Lowering::lowerPipeOp(Operation *op) {
  if (isa<PipeOp>(op)) {
    if (!firstPipe)
      emit(Call{Kind::Open, firstPipe = op});
    return false;
  }
  if (isa<PipeInitBufferOp, TbufPoolInitBufferOp>(op)) {
    initBuffer(op, op->getOperand(1), 1, getScalar(op->getOperand(2)));
  } else if (isa<PipeInitQueueOp, TbufPoolInitQueueOp>(op)) {
    initBuffer(op, op->getOperand(1), getScalar(op->getOperand(2)),
               getScalar(op->getOperand(3)));
  } else if (isa<PipeResetOp, PipeDestroyOp, PipeInitOp>(op)) {
    if (!loopStarts.empty())
      giveUp(op, "it takes memory back in a loop");
    emit(Call{isa<PipeDestroyOp>(op) ? Kind::Close : Kind::Reset, op});
    wasReset |= llvm::any_of(cursors, [](const Term &end) { return end != 0; });
    cursors = {};
    numBuffers = 0;
  } else if (isa<TbufPoolResetOp, QueBindDestroyOp, QueBindInitBufHandleOp>(
                 op) ||
             (isa<PipeInitBufPoolOp, TbufPoolInitBufPoolOp>(op) &&
              op->getNumOperands() > 3)) {
    giveUp(op, "buffers that share a pool's memory are not modelled");
    return false;
  } else if (isa<PipeAllocEventIdOp, PipeFetchEventIdOp, PipeReleaseEventIdOp>(
                 op)) {
    std::optional<PipePair> pair =
        getPipePair(op->getAttrOfType<HardEventAttr>("event").getValue());
    if (!pair)
      return false;
    if (auto release = dyn_cast<PipeReleaseEventIdOp>(op)) {
      emit(Call{Kind::ReleaseId, op, *pair, 0, getScalar(release.getId())});
      return true;
    }
    const Atom *id =
        createVariable({0, 2 * program.chip.eventIds - 1}, /*pins=*/true);
    pooledIds.insert(id);
    emit(Call{isa<PipeAllocEventIdOp>(op) ? Kind::AllocId : Kind::FetchId, op,
              *pair, 0, 0, id});
    define(op->getResult(0), {Term(id)});
  } else {
    return false;
  }
  return true;
}

void Lowering::requireMemory(Operation *op, const Object &queue) {
  if (queue.mayHaveMemory || !queue.origin ||
      !isa_and_present<QueueOp, QueBindOp>(queue.origin.getDefiningOp()))
    return;
  if (Requirement *use = require(FindingKind::Deadlock, op, 1, "")) {
    use->describe("its queue has been given no memory", {});
    use->advice = "an InitBuffer is missing";
    use->declaration = queue.origin.getDefiningOp();
    earlyUses.emplace_back(&queue, use);
  }
}

bool Lowering::lowerQueueOp(Operation *op) {
  Kind kind = Kind::Free;
  if (isa<QueBindAllocTensorOp, QueBindAllocTensorInPlaceOp>(op))
    kind = Kind::Alloc;
  else if (isa<QueBindDequeTensorOp, QueBindDequeTensorInPlaceOp,
               QueBindDequeTensorPosOp>(op))
    kind = Kind::DeQue;
  else if (isa<QueBindEnqueTensorOp, QueBindEnqueTensorPosOp>(op))
    kind = Kind::EnQue;
  else if (!isa<QueBindFreeTensorOp>(op))
    return false;

  std::optional<Tensor> tensor = getObject(op->getOperand(0)).tensor;
  auto handOut = [&] {
    if (op->getNumResults())
      createObject(op->getResult(0), tensor);
    else
      point(op->getOperand(1), tensor);
  };
  bool takesTensor = kind == Kind::EnQue || kind == Kind::Free;
  // A TBuf hands out its one buffer, and has no flags.
  if (tensor && isa<TbufType>(op->getOperand(0).getType())) {
    if (!takesTensor)
      handOut();
    return true;
  }
  if (!tensor || !tensor->queue) {
    requireMemory(op, getObject(op->getOperand(0)));
    giveUp(op, "its queue has no memory that can be traced");
    return false;
  }
  Call call{kind, op, getQueueKind(op->getOperand(0).getType()).flag,
            *tensor->queue};
  if (auto source = op->getAttrOfType<TPositionAttr>("srcUserPos"))
    call.pair =
        getQueueFlag(source.getValue(),
                     op->getAttrOfType<TPositionAttr>("dstUserPos").getValue());

  if (takesTensor) {
    Tensor given = getTensor(op->getOperand(1));
    if (given.queue && given.queue != tensor->queue)
      refute(FindingKind::OutOfBounds, op,
             "the tensor is not one of the queue's");
    if (given.queue != tensor->queue)
      giveUp(op, "its tensor cannot be traced to its queue");
    call.operand = given.slot;
  } else {
    call.result = createVariable({0, program.queues[call.queue].slots - 1},
                                 /*pins=*/true);
    tensor->slot = Term(call.result);
    tensor->base = tensor->base + tensor->slot * *tensor->size;
    handOut();
  }
  emit(std::move(call));
  return true;
}

//===----------------------------------------------------------------------===//
// Ownership
//===----------------------------------------------------------------------===//

void Lowering::reportOwnership() {
  if (program.runsInOrder || program.hasVirtualIds)
    return;
  auto report = [&](Operation *op, const Twine &message, Operation *other,
                    StringRef note) {
    program.report.findings.push_back(
        {.kind = FindingKind::MixedOwnership,
         .location = op->getLoc(),
         .message = message.str(),
         .notes = {{other->getLoc(), note.str()}}});
  };
  if (firstPipe && firstAddress)
    report(firstAddress,
           "a tensor is placed by address in a kernel with a TPipe, which may "
           "hand out the same bytes",
           firstPipe, "the TPipe");
  if (firstPipe && firstLiteralId)
    report(firstLiteralId,
           "an event id is written out in a kernel with a TPipe, which may "
           "hand out the same id; take it from AllocEventID or FetchEventID",
           firstPipe, "the TPipe");
  if (!firstPipe && firstPipeUser && (firstAddress || firstLiteralId))
    report(firstPipeUser,
           getShortName(firstPipeUser) +
               " takes event ids or memory from a TPipe, and the kernel has "
               "none",
           firstAddress ? firstAddress : firstLiteralId,
           "the kernel places its own tensors and ids, as here");
}
