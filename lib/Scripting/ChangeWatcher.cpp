//===- ChangeWatcher.cpp - Sees what a callback does through a rewriter ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scripting/ChangeWatcher.h"

#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace mlir::ascend;

ChangeWatcher::ChangeWatcher(RewriterBase &rewriter)
    : ForwardingListener(rewriter.getListener()), rewriter(rewriter),
      previousListener(rewriter.getListener()) {
  rewriter.setListener(this);
}

ChangeWatcher::~ChangeWatcher() { rewriter.setListener(previousListener); }

void ChangeWatcher::touch(Operation *op) {
  if (!op)
    return;
  if (!firstChange)
    firstChange = op->getLoc();
  if (touched.insert(op).second)
    touchOrder.push_back(op);
}

void ChangeWatcher::markErased(transform::MappedValue item) {
  erased.insert(item);
  lastErasure[item] = ++numErasures;
}

void ChangeWatcher::notifyOperationInserted(Operation *op,
                                            OpBuilder::InsertPoint previous) {
  // A new op may have the address of an erased one.
  if (!previous.isSet() && !erased.empty())
    op->walk([&](Operation *nested) {
      erased.erase(nested);
      for (Value result : nested->getResults())
        erased.erase(result);
      for (Region &region : nested->getRegions())
        for (Block &block : region)
          for (Value argument : block.getArguments())
            erased.erase(argument);
    });
  touch(op);
  // How a block ends is for its parent to verify.
  if (!op->getNextNode())
    touch(op->getParentOp());
  if (previous.isSet() && op->hasTrait<OpTrait::IsTerminator>())
    touch(previous.getBlock()->getParentOp());
  ForwardingListener::notifyOperationInserted(op, previous);
}

void ChangeWatcher::notifyBlockInserted(Block *block, Region *previous,
                                        Region::iterator previousIt) {
  for (Value argument : block->getArguments())
    erased.erase(argument);
  touch(block->getParentOp());
  if (previous)
    touch(previous->getParentOp());
  ForwardingListener::notifyBlockInserted(block, previous, previousIt);
}

void ChangeWatcher::notifyBlockErased(Block *block) {
  for (Value argument : block->getArguments())
    markErased(argument);
  touch(block->getParentOp());
  ForwardingListener::notifyBlockErased(block);
}

void ChangeWatcher::notifyOperationModified(Operation *op) {
  touch(op);
  if (op->hasTrait<OpTrait::IsTerminator>())
    touch(op->getParentOp());
  ForwardingListener::notifyOperationModified(op);
}

void ChangeWatcher::notifyOperationErased(Operation *op) {
  if (!firstChange)
    firstChange = op->getLoc();
  // The rewriter leaves these with a null operand.
  for (Operation *user : op->getUsers())
    touch(user);
  if (op->hasTrait<OpTrait::IsTerminator>())
    touch(op->getParentOp());
  touched.erase(op);
  markErased(op);
  for (Value result : op->getResults())
    markErased(result);
  ForwardingListener::notifyOperationErased(op);
}

/// Finds an op at or within `op`, or a user of it, with an operand that is not
/// defined there. The verifier sees only values from within `op`.
static std::optional<Damage> findUndefinedUse(Operation *op,
                                              DominanceInfo &dominance) {
  std::optional<Damage> damage;
  auto check = [&](Operation *user) {
    for (Value operand : user->getOperands())
      if (!damage && (!operand || !dominance.properlyDominates(operand, user)))
        damage = {user->getLoc(),
                  operand ? "a value is used where it is not defined"
                          : "it uses the result of an op that was erased"};
  };
  op->walk(check);
  llvm::for_each(op->getUsers(), check);
  return damage;
}

std::optional<Damage> ChangeWatcher::findDamage() {
  auto hasTouchedAncestor = [&](Operation *op) {
    while ((op = op->getParentOp()))
      if (touched.contains(op))
        return true;
    return false;
  };
  DominanceInfo dominance;
  for (Operation *op : touchOrder) {
    if (!touched.contains(op) || hasTouchedAncestor(op))
      continue;
    if (std::optional<Damage> damage = findUndefinedUse(op, dominance))
      return damage;
    if (std::optional<Damage> damage = findVerifierError(op))
      return damage;
  }
  touched.clear();
  touchOrder.clear();
  return std::nullopt;
}
