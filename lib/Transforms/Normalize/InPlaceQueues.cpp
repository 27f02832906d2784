//===- InPlaceQueues.cpp - Queues of depth 0 get the ordinary interface ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// AllocTensor(tensor) points an existing object at a free slot, and EnQue and
// DeQue only set and await flags. Once the flags are gone, what is left is an
// ordinary AllocTensor whose result takes over the object's later uses.

#include "Transforms/Normalize/Counting.h"
#include "Transforms/Normalize/Steps.h"
#include "ascend/Dialect/AscendC/QueueOps.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::normalization;
using namespace mlir::ascendc;

static bool allocatesWithin(const OpTree &users, Operation *op) {
  return llvm::any_of(users.getBlocks(op), [&](Block *block) {
    return llvm::any_of(users.getChildren(block), [&](Operation *child) {
      return isa<QueBindAllocTensorInPlaceOp>(child) ||
             allocatesWithin(users, child);
    });
  });
}

/// Gives the uses of `object` below `block` the tensor that it then holds, and
/// sets `current` to what it holds afterwards: null if that depends on the
/// path. Returns a use for which it does.
static Operation *rebind(RewriterBase &rewriter, const OpTree &users,
                         Block *block, Value object, Value &current) {
  for (Operation *op : users.getChildren(block)) {
    if (auto alloc = dyn_cast<QueBindAllocTensorInPlaceOp>(op)) {
      rewriter.setInsertionPoint(op);
      current = QueBindAllocTensorOp::create(
          rewriter, op->getLoc(), object.getType(), alloc.getQueue());
      continue;
    }
    if (llvm::is_contained(op->getOperands(), object)) {
      if (!current)
        return op;
      rewriter.modifyOpInPlace(op,
                               [&] { op->replaceUsesOfWith(object, current); });
    }
    bool reallocates = allocatesWithin(users, op);
    for (Block *nested : users.getBlocks(op)) {
      Value inner =
          reallocates && isa<LoopLikeOpInterface>(op) ? Value() : current;
      if (Operation *unknown = rebind(rewriter, users, nested, object, inner))
        return unknown;
    }
    if (reallocates)
      current = nullptr;
  }
  return nullptr;
}

DiagnosedSilenceableFailure normalization::rewriteInPlaceQueues(Draft &draft) {
  SmallVector<Operation *> allocs =
      draft.collect<QueBindAllocTensorInPlaceOp>();
  if (allocs.empty())
    return DiagnosedSilenceableFailure::success();
  RewriterBase &rewriter = draft.rewriter;
  llvm::MapVector<Value, SetVector<Operation *>> usersOfObject;
  SetVector<Value> queues;
  for (Operation *alloc : allocs) {
    queues.insert(alloc->getOperand(0));
    usersOfObject[alloc->getOperand(1)];
  }
  for (Value queue : queues)
    for (Operation *user : llvm::make_early_inc_range(queue.getUsers()))
      if (isa<QueBindEnqueTensorOp, QueBindDequeTensorInPlaceOp>(user))
        rewriter.eraseOp(user);
  draft.kernel.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (auto *found = usersOfObject.find(operand);
          found != usersOfObject.end())
        found->second.insert(op);
  });

  for (auto &[object, users] : usersOfObject) {
    Value current = object;
    Block *root = object.getParentBlock();
    if (Operation *unknown = rebind(rewriter, OpTree(root, users.getArrayRef()),
                                    root, object, current))
      return emitSilenceableFailure(unknown)
             << "cannot tell which in-place AllocTensor gave this tensor its "
                "memory; allocate it in this block or one around it";
  }
  for (Operation *alloc : allocs)
    rewriter.eraseOp(alloc);

  // A queue that stays must have a depth that allows the ordinary interface.
  for (Value queue : queues) {
    MLIRContext *context = queue.getContext();
    if (!isa_and_present<QueueOp, QueBindOp>(queue.getDefiningOp()))
      return emitSilenceableFailure(queue.getLoc())
             << "an in-place AllocTensor needs a queue that the kernel "
                "declares";
    if (auto bind = dyn_cast<QueBindType>(queue.getType()))
      queue.setType(QueBindType::get(context, bind.getSrcPosition(),
                                     bind.getDstPosition(), /*depth=*/1));
    else
      queue.setType(QueueType::get(
          context, cast<QueueType>(queue.getType()).getPosition(),
          /*depth=*/1));
  }
  return DiagnosedSilenceableFailure::success();
}
