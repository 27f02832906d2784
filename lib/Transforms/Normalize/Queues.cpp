//===- Queues.cpp - Queues and TBufs become buffers -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Normalize/QueueOrder.h"
#include "Transforms/Normalize/Steps.h"
#include "Transforms/Tensors.h"
#include "ascend/Analysis/Liveness.h"
#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::normalization;
using namespace mlir::ascendc;

namespace {
/// A queue or a TBuf, and what is to become of it.
struct Owner {
  enum class Form : uint8_t {
    /// It stays as it is.
    Kept,
    /// A TBuf: one buffer, of which each Get is a view.
    Scratch,
    /// Each AllocTensor is a buffer of its own.
    Fresh,
    /// The nth AllocTensor and the nth DeQue are slot n of one ring.
    Ring,
  };

  Operation *declaration = nullptr;
  /// In program order. `calls` take tensors from it or hand them back.
  SmallVector<Operation *> inits, calls;
  /// An op that uses it in any other way.
  Operation *otherUser = nullptr;

  Form form = Form::Kept;
  TPosition position = TPosition::MAX;
  std::optional<int64_t> bytes;
  int64_t slots = 1;
  Pairing pairing;

  bool isTBuf() const { return isa<TbufOp>(declaration); }
  Value getLength() const { return inits.front()->getOperands().back(); }
  SmallVector<Operation *> getCalls(QueueCall kind) const {
    return llvm::filter_to_vector(
        calls, [&](Operation *op) { return getQueueCall(op) == kind; });
  }
  SmallVector<Value> getTensors() const {
    SmallVector<Value> tensors;
    for (Operation *call : calls)
      llvm::append_range(tensors, call->getResults());
    return tensors;
  }
};
} // namespace

//===----------------------------------------------------------------------===//
// Deciding
//===----------------------------------------------------------------------===//

static SmallVector<Owner, 0> findOwners(func::FuncOp kernel) {
  llvm::MapVector<Value, Owner> owners;
  kernel.walk([&](Operation *op) {
    if (isa<QueueOp, QueBindOp, TbufOp>(op))
      owners[op->getResult(0)].declaration = op;
    for (Value operand : op->getOperands()) {
      auto *found = owners.find(operand);
      if (found == owners.end())
        continue;
      Owner &owner = found->second;
      if (owner.isTBuf() ? isa<PipeInitBufferOp, TbufPoolInitBufferOp>(op)
                         : isa<PipeInitQueueOp, TbufPoolInitQueueOp>(op))
        owner.inits.push_back(op);
      else if (owner.isTBuf() ? isa<TbufGetTensorOp, TbufGetWithOffsetOp>(op)
                              : getQueueCall(op).has_value())
        owner.calls.push_back(op);
      else
        owner.otherUser = op;
    }
  });
  return llvm::to_vector<0>(llvm::make_second_range(owners));
}

static TPosition getStoragePosition(Type type) {
  if (auto queue = dyn_cast<QueueType>(type))
    return queue.getPosition();
  auto bind = dyn_cast<QueBindType>(type);
  if (!bind)
    return cast<TbufType>(type).getPosition();
  return getMemory(bind.getDstPosition()) == Memory::GM ? bind.getSrcPosition()
                                                        : bind.getDstPosition();
}

/// An op that needs the queue or TBuf itself, not just its bytes.
static Operation *findDependent(const Owner &owner, const TensorUses &uses) {
  if (owner.otherUser || uses.opaque)
    return owner.otherUser ? owner.otherUser : uses.opaque;
  for (OpOperand *use : uses.ends) {
    Operation *user = use->getOwner();
    if (isa<LocalTensorGetPositionOp>(user) ||
        (getQueueCall(user) &&
         user->getOperand(0) != owner.declaration->getResult(0)))
      return user;
  }
  for (Operation *call : owner.calls) {
    if (call->getNumResults() == 0 &&
        !uses.tensors.contains(call->getOperand(1)))
      return call;
    // A view of a buffer reaches to the buffer's end.
    if (owner.isTBuf() && call->getNumOperands() > 1 && uses.needsLength)
      return call;
  }
  return nullptr;
}

/// Sets `bytes` and `slots`. Fails if a size without a bound is not known
/// wherever a tensor is taken.
static LogicalResult measure(Owner &owner, const TensorUses &uses,
                             KernelAccesses &accesses,
                             const DominanceInfo &dominance) {
  IndexAnalysis &indices = accesses.getIndices();
  Interval bytes = indices.getRange(owner.getLength());
  for (Operation *init : owner.inits) {
    bytes = bytes.join(indices.getRange(init->getOperands().back()));
    if (!owner.isTBuf())
      owner.slots =
          std::max(owner.slots, indices.getRange(init->getOperand(2)).max);
  }
  if (bytes.min == bytes.max || !uses.readsLength)
    owner.bytes =
        getStaticSize(bytes, *getMemory(owner.position), accesses.getChip());
  return success(owner.bytes ||
                 (owner.inits.size() == 1 &&
                  llvm::all_of(owner.calls, [&](Operation *call) {
                    return dominance.properlyDominates(owner.inits.front(),
                                                       call);
                  })));
}

static DiagnosedSilenceableFailure chooseQueueForm(Owner &owner,
                                                   const TensorUses &uses) {
  Block *root = owner.declaration->getBlock();
  OpTree calls(root, owner.calls);
  owner.pairing = pairCalls(calls, root);
  if (owner.pairing.isStarved)
    return emitSilenceableFailure(owner.pairing.obstacle)
           << "deadlock: this DeQue finds the queue empty";
  bool isPaired = !owner.pairing.obstacle;
  Operation *outOfOrder = findCallOutOfOrder(calls, root);
  if (!isPaired && outOfOrder) {
    DiagnosedSilenceableFailure refusal =
        emitSilenceableFailure(outOfOrder)
        << "cannot tell which tensor each DeQue gives: tensors that stay in a "
           "queue across a branch or an iteration must each be enqueued in the "
           "block that allocates them and freed in the block that dequeues "
           "them, in order";
    refusal.attachNote(owner.pairing.obstacle->getLoc())
        << "the queue's contents cannot be followed past here";
    return refusal;
  }

  bool hasBoundedSlots = owner.slots <= BufferOp::maxSlots;
  // The host chose an unbounded size to fit, so such a queue keeps its total.
  bool fitsRing = !outOfOrder && hasBoundedSlots &&
                  (owner.bytes || owner.slots == 1 || !uses.needsLength);
  if (isPaired &&
      (owner.bytes ||
       (!fitsRing && owner.getCalls(QueueCall::Alloc).size() == 1))) {
    owner.form = Owner::Form::Fresh;
    if (!owner.bytes || !hasBoundedSlots)
      owner.slots = 1;
  } else if (fitsRing) {
    owner.form = Owner::Form::Ring;
    owner.slots = std::max(owner.slots, estimateTensorsInFlight(calls, root));
    if (owner.slots > BufferOp::maxSlots)
      return emitSilenceableFailure(owner.inits.front())
             << "deadlock: " << owner.slots
             << " tensors of this queue are in use at once";
  }
  return DiagnosedSilenceableFailure::success();
}

static DiagnosedSilenceableFailure decide(Owner &owner, Draft &draft,
                                          KernelAccesses &accesses,
                                          const DominanceInfo &dominance) {
  StringRef noun = owner.isTBuf() ? "TBuf" : "queue";
  auto keep = [&](const Twine &why) {
    draft.remarks.emplace_back(
        owner.declaration->getLoc(),
        ("this " + noun + " is left as it is: " + why).str());
    return DiagnosedSilenceableFailure::success();
  };
  TensorUses uses(owner.getTensors(), accesses);
  if (Operation *dependent = findDependent(owner, uses))
    return keep("'" + dependent->getName().getStringRef() + "' depends on it");
  if (owner.calls.empty()) {
    owner.form = Owner::Form::Fresh;
    return DiagnosedSilenceableFailure::success();
  }
  if (owner.inits.empty())
    return emitSilenceableFailure(owner.calls.front())
           << "this " << noun << " is never given memory by InitBuffer";
  owner.position =
      getStoragePosition(owner.declaration->getResult(0).getType());
  if (getMemory(owner.position).value_or(Memory::GM) == Memory::GM)
    return keep("it is not in a local memory");
  if (failed(measure(owner, uses, accesses, dominance)))
    return keep("its size has no static bound and depends on the path taken");
  if (owner.isTBuf()) {
    owner.form = Owner::Form::Scratch;
    return DiagnosedSilenceableFailure::success();
  }
  DiagnosedSilenceableFailure result = chooseQueueForm(owner, uses);
  if (result.succeeded() && owner.form == Owner::Form::Kept)
    return keep("the memory that it needs has no static bound");
  return result;
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

static void replaceWithView(RewriterBase &rewriter, Operation *call,
                            Value tensor, Value offset = nullptr) {
  rewriter.replaceAllUsesWith(call->getResult(0),
                              createView(rewriter, call->getLoc(), tensor,
                                         call->getResult(0).getType(), offset));
}

static Value convertToI32(RewriterBase &rewriter, Value value) {
  return convertInteger(rewriter, value.getLoc(), value, rewriter.getI32Type());
}

/// A buffer at the insertion point, of the size that InitBuffer was given.
static BufferOp createBuffer(RewriterBase &rewriter, const Owner &owner,
                             Location loc, Type type, int64_t slots) {
  OpFoldResult bytes = rewriter.getI64IntegerAttr(owner.bytes.value_or(0));
  if (!owner.bytes)
    bytes = convertToI32(rewriter, owner.getLength());
  return BufferOp::create(rewriter, loc, type, owner.position, bytes, slots);
}

/// Where a buffer that serves every call can be declared.
static void setInsertionPointToStart(RewriterBase &rewriter,
                                     const Owner &owner) {
  rewriter.setInsertionPoint(owner.bytes ? owner.declaration
                                         : owner.inits.front());
}

static void rewriteAsScratch(RewriterBase &rewriter, const Owner &owner) {
  setInsertionPointToStart(rewriter, owner);
  Value buffer = createBuffer(rewriter, owner, owner.inits.front()->getLoc(),
                              owner.getTensors().front().getType(), 1);
  for (Operation *call : owner.calls) {
    rewriter.setInsertionPoint(call);
    Value offset;
    if (auto part = dyn_cast<TbufGetWithOffsetOp>(call))
      offset = createElementCount(rewriter, part.getLoc(),
                                  convertToI32(rewriter, part.getBufOffset()),
                                  part.getType());
    replaceWithView(rewriter, call, buffer, offset);
  }
}

static void rewriteAsFresh(RewriterBase &rewriter, const Owner &owner,
                           SmallVectorImpl<BufferOp> &fresh) {
  DenseMap<Operation *, Value> buffers;
  for (Operation *call : owner.calls) {
    if (call->getNumResults() == 0)
      continue;
    rewriter.setInsertionPoint(call);
    Operation *source = owner.pairing.sources.lookup_or(call, call);
    if (source == call) {
      bool repeats = call->getParentOfType<LoopLikeOpInterface>();
      buffers[call] = fresh.emplace_back(createBuffer(
          rewriter, owner, call->getLoc(), call->getResult(0).getType(),
          repeats ? owner.slots : 1));
    }
    replaceWithView(rewriter, call, buffers[source]);
  }
}

static void rewriteAsRing(RewriterBase &rewriter, const Owner &owner) {
  Location loc = owner.inits.front()->getLoc();
  Type type = owner.getTensors().front().getType();
  auto constant = [&](int64_t value) {
    return createInteger(rewriter, loc, value, rewriter.getI32Type());
  };
  setInsertionPointToStart(rewriter, owner);
  Value ring, stride;
  if (owner.bytes || owner.slots == 1) {
    ring =
        createBuffer(rewriter, owner, loc, type, owner.bytes ? owner.slots : 1);
  } else {
    // A buffer with no bound has one slot, so the tensors rotate within it.
    Value padded = arith::AddIOp::create(
        rewriter, loc, convertToI32(rewriter, owner.getLength()),
        constant(blockBytes - 1));
    Value blocks =
        arith::DivSIOp::create(rewriter, loc, padded, constant(blockBytes));
    stride = arith::MulIOp::create(
        rewriter, loc, blocks, constant(blockBytes * 8 / getElementBits(type)));
    Value bytes = arith::MulIOp::create(rewriter, loc, blocks,
                                        constant(blockBytes * owner.slots));
    ring = BufferOp::create(rewriter, loc, type, owner.position, bytes);
  }

  for (QueueCall kind : {QueueCall::Alloc, QueueCall::DeQue})
    for (auto [call, number] : countExecutions(
             rewriter, owner.declaration->getBlock(), owner.getCalls(kind))) {
      rewriter.setInsertionPoint(call);
      Value tensor = ring;
      if (owner.bytes) {
        tensor = SlotOp::create(rewriter, call->getLoc(), ring, number);
      } else if (stride) {
        Value slot = arith::RemSIOp::create(rewriter, loc, number,
                                            constant(owner.slots));
        tensor = createView(rewriter, call->getLoc(), ring, type,
                            arith::MulIOp::create(rewriter, loc, slot, stride));
      }
      replaceWithView(rewriter, call, tensor);
    }
}

/// The bytes of `memory` that the buffers of `block` and of its fullest nested
/// block take together.
static int64_t getPeakBytes(Block &block, Memory memory, const Chip &chip) {
  int64_t own = 0, nested = 0;
  for (Operation &op : block) {
    auto buffer = dyn_cast<BufferOp>(op);
    if (buffer && buffer.getBytes() && getMemory(buffer) == memory)
      own += getSlotStride(buffer, chip) * buffer.getSlots();
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        nested = std::max(nested, getPeakBytes(inner, memory, chip));
  }
  return own + nested;
}

/// Several AllocTensors of one queue may together ask for more than it had.
static void dropSlotsThatDoNotFit(Draft &draft, ArrayRef<BufferOp> fresh) {
  PerMemory<SmallVector<BufferOp>> rotating;
  for (BufferOp buffer : fresh)
    if (buffer.getSlots() > 1)
      rotating[getMemory(buffer)].push_back(buffer);
  KernelAccesses accesses(draft.kernel, draft.chip);
  for (Memory memory : localMemories)
    if (!rotating[memory].empty() &&
        getPeakBytes(draft.kernel.front(), memory, draft.chip) >
            getCapacity(accesses, memory))
      for (BufferOp buffer : rotating[memory])
        draft.rewriter.modifyOpInPlace(buffer,
                                       [&] { buffer.removeSlotsAttr(); });
}

DiagnosedSilenceableFailure normalization::convertQueues(Draft &draft) {
  SmallVector<Owner, 0> owners = findOwners(draft.kernel);
  if (owners.empty())
    return DiagnosedSilenceableFailure::success();
  KernelAccesses accesses(draft.kernel, draft.chip);
  DominanceInfo dominance(draft.kernel);
  for (Owner &owner : owners)
    if (auto result = decide(owner, draft, accesses, dominance);
        !result.succeeded())
      return result;

  RewriterBase &rewriter = draft.rewriter;
  SmallVector<BufferOp> fresh;
  for (const Owner &owner : owners) {
    switch (owner.form) {
    case Owner::Form::Kept:
      continue;
    case Owner::Form::Scratch:
      rewriteAsScratch(rewriter, owner);
      break;
    case Owner::Form::Fresh:
      rewriteAsFresh(rewriter, owner, fresh);
      break;
    case Owner::Form::Ring:
      rewriteAsRing(rewriter, owner);
      break;
    }
    for (Operation *op :
         llvm::concat<Operation *const>(owner.calls, owner.inits))
      rewriter.eraseOp(op);
    rewriter.eraseOp(owner.declaration);
  }

  dropSlotsThatDoNotFit(draft, fresh);
  for (BufferOp buffer : fresh)
    if (auto result = extendLifetime(rewriter, buffer); !result.succeeded())
      return result;
  return DiagnosedSilenceableFailure::success();
}
