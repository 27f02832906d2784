//===- Surroundings.cpp - What a model needs of the code around it --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Surroundings.h"

#include "Model.h"
#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::ascend;

bool ascend::isObject(Type type) {
  StringRef dialect = type.getDialect().getNamespace();
  return dialect == "ascendc" || dialect == "emitasc";
}

static bool mayChange(OpOperand &use) {
  Operation *user = use.getOwner();
  if (const Model *model = ModelTable::lookup(user->getName()))
    return model->changes(use);
  // Control flow passes on copies. A callee may change the object itself once
  // it is inlined.
  return !isa<RegionBranchOpInterface>(user) &&
         !user->hasTrait<OpTrait::IsTerminator>() && !isMemoryEffectFree(user);
}

/// Whether `change` follows the object's definition closely, with no other use
/// between. Asking a block for its order takes linear time after each move.
static bool comesFirst(Operation *change, Value object) {
  constexpr int reach = 16;
  Operation *op = change->getPrevNode();
  for (int passed = 0; op && passed < reach; ++passed, op = op->getPrevNode()) {
    if (op == object.getDefiningOp())
      return true;
    if (op->getNumRegions() || llvm::is_contained(op->getOperands(), object))
      return false;
  }
  return false;
}

Mutation ascend::getMutation(Value object) {
  // What an opaque op yields may be a reference to something else.
  if (Operation *maker = object.getDefiningOp())
    if (const Model *model = ModelTable::lookup(maker->getName());
        model && model->opaque)
      return Mutation::Anytime;

  Block *block = object.getParentBlock();
  Operation *lastChange = nullptr;
  for (OpOperand &use : object.getUses()) {

    if (!mayChange(use))
      continue;
    Operation *user = use.getOwner();
    if (user->getBlock() != block)
      return Mutation::Anytime;
    if (!lastChange || lastChange->isBeforeInBlock(user))
      lastChange = user;
  }
  if (!lastChange)
    return Mutation::Never;
  if (comesFirst(lastChange, object))
    return Mutation::BeforeOtherUses;

  for (OpOperand &use : object.getUses()) {
    Operation *user = block->findAncestorOpInBlock(*use.getOwner());
    if (!user || (!lastChange->isBeforeInBlock(user) && !mayChange(use)))
      return Mutation::Anytime;
  }
  return Mutation::BeforeOtherUses;
}

State ascend::getChangedModes(Operation *scope, BehaviorMemo &memo) {
  if (auto known = memo.modes.find(scope); known != memo.modes.end())
    return known->second;
  State modes = State::None;
  bool standsAlone = scope->hasAttr(ascendc::kGlobalAttrName);
  scope->walk([&](Operation *op) {
    if (const Model *model = ModelTable::lookup(op->getName()))
      modes |= model->changedModes;
    else if (isa<CallOpInterface>(op))
      standsAlone = false;
  });
  // Modes pass between callers and callees.
  if (Operation *parent = scope->getParentOp(); parent && !standsAlone)
    modes = getChangedModes(parent, memo);
  return memo.modes[scope] = modes;
}
