//===- Lifetimes.cpp - Buffers that outlive the block that declares them --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Normalize/Counting.h"
#include "Transforms/Normalize/Steps.h"
#include "Transforms/Tensors.h"
#include "ascend/Transforms/Scalars.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::normalization;

/// A tensor's age is how often its buffer has been declared anew since. One as
/// old as this is taken to live for ever.
static constexpr int unboundedAge = 8;

/// The outermost op around `buffer` that yields or carries it, if any.
static Operation *findOutermostCarrier(BufferOp buffer) {
  Operation *outermost = nullptr;
  SetVector<Value> tensors;
  tensors.insert(buffer);
  for (size_t next = 0; next < tensors.size(); ++next) {
    Value tensor = tensors[next];
    Operation *owner = isa<BlockArgument>(tensor)
                           ? tensor.getParentBlock()->getParentOp()
                           : tensor.getDefiningOp();
    if (owner->isProperAncestor(outermost ? outermost : buffer))
      outermost = owner;
    for (OpOperand &use : tensor.getUses())
      tensors.insert_range(getForwardedTensors(use));
  }
  return outermost;
}

/// How often `op` can run after `tensor` is defined and before `user` does.
static int countRunsBetween(Operation *op, Value tensor, Operation *user) {
  Block *block = tensor.getParentBlock();
  Operation *outer = block->findAncestorOpInBlock(*op);
  Operation *definition = tensor.getDefiningOp();
  if (!outer || (definition && !definition->isBeforeInBlock(outer)))
    return 0;
  while (outer->isProperAncestor(user)) {
    if (isa<LoopLikeOpInterface>(outer))
      return unboundedAge;
    auto branch = cast<scf::IfOp>(outer);
    block = branch.thenBlock()->findAncestorOpInBlock(*user)
                ? branch.thenBlock()
                : branch.elseBlock();
    outer = block->findAncestorOpInBlock(*op);
    if (!outer)
      return 0;
  }
  if (!outer->isBeforeInBlock(block->findAncestorOpInBlock(*user)))
    return 0;
  auto loop = op->getParentOfType<LoopLikeOpInterface>();
  return loop && outer->isAncestor(loop) ? unboundedAge : 1;
}

/// The greatest age at which `buffer` is still used.
static int findGreatestAge(BufferOp buffer) {
  int greatest = 0;
  DenseMap<Value, int> ages{{buffer, 0}};
  SmallVector<Value> worklist{buffer};
  while (!worklist.empty() && greatest < unboundedAge) {
    Value tensor = worklist.pop_back_val();
    for (OpOperand &use : tensor.getUses()) {
      int age = ages[tensor] + countRunsBetween(buffer, tensor, use.getOwner());
      greatest = std::max(greatest, age);
      for (Value next : getForwardedTensors(use)) {
        int &known = ages.try_emplace(next, -1).first->second;
        if (known < age) {
          known = age;
          worklist.push_back(next);
        }
      }
    }
  }
  return greatest;
}

DiagnosedSilenceableFailure
normalization::extendLifetime(RewriterBase &rewriter, BufferOp buffer) {
  Operation *carrier = findOutermostCarrier(buffer);
  if (!carrier)
    return DiagnosedSilenceableFailure::success();
  auto refuse = [&](const Twine &why) {
    DiagnosedSilenceableFailure refusal = emitSilenceableFailure(buffer, why);
    refusal.attachNote(carrier->getLoc()) << "it is carried here";
    return refusal;
  };
  int age = findGreatestAge(buffer);
  if (age >= unboundedAge)
    return refuse("this tensor may still be in use after it has been declared "
                  "anew " +
                  Twine(unboundedAge) + " times; declare it outside the loop");
  Value bytes = buffer.getDynamicBytes();
  if (bytes && (age > 0 || !canComputeBefore(bytes, carrier)))
    return refuse("this tensor outlives its block, so its size needs a static "
                  "bound");

  if (bytes)
    bytes = computeBefore(rewriter, bytes, carrier);
  rewriter.setInsertionPoint(carrier);
  auto outer = cast<BufferOp>(rewriter.clone(*buffer));
  rewriter.modifyOpInPlace(outer, [&] {
    if (bytes)
      outer.getDynamicBytesMutable().assign(bytes);
    if (age > 0)
      outer.setSlots(std::max<int64_t>(age + 1, buffer.getSlots()));
    else
      outer.removeSlotsAttr();
  });
  if (age == 0) {
    rewriter.replaceOp(buffer, outer);
    return DiagnosedSilenceableFailure::success();
  }
  Value number = countExecutions(rewriter, outer->getBlock(),
                                 ArrayRef(buffer.getOperation()))[buffer];
  rewriter.setInsertionPoint(buffer);
  rewriter.replaceOpWithNewOp<SlotOp>(buffer, outer, number);
  return DiagnosedSilenceableFailure::success();
}
