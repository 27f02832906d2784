//===- OpPlacement.cpp - The pipes and memories of one op, at any stage ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/OpPlacement.h"

#include "ascend/Analysis/Origins.h"
#include "ascend/Interfaces/MachineOpInterface.h"
#include "ascend/Interfaces/Roles.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;

/// One of the earlier tensors that `tensor` may be or be a view of, if any.
static Value getSource(Value tensor) {
  if (auto argument = dyn_cast<BlockArgument>(tensor)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (auto loop = dyn_cast<scf::ForOp>(owner))
      return loop.getTiedLoopInit(argument)->get();
    auto loop = dyn_cast<scf::WhileOp>(owner);
    if (!loop)
      return nullptr;
    ValueRange sources = argument.getOwner() == loop.getBeforeBody()
                             ? loop.getInits()
                             : loop.getConditionOp().getArgs();
    return sources[argument.getArgNumber()];
  }
  Operation *op = tensor.getDefiningOp();
  if (std::optional<View> view = getView(op))
    return view->source->get();
  unsigned index = cast<OpResult>(tensor).getResultNumber();
  return TypeSwitch<Operation *, Value>(op)
      .Case([](SlotOp slot) { return slot.getBuffer(); })
      .Case([](arith::SelectOp select) { return select.getTrueValue(); })
      .Case([&](scf::IfOp branch) {
        return branch.thenYield().getOperand(index);
      })
      .Case([&](scf::ForOp loop) { return loop.getInitArgs()[index]; })
      .Case([&](scf::WhileOp loop) {
        return loop.getConditionOp().getArgs()[index];
      })
      .Default(Value());
}

static std::optional<Memory> traceMemory(Value tensor) {
  if (isa<ascendc::GlobalTensorType>(tensor.getType()))
    return Memory::GM;
  // Outside a function, values may be defined in terms of one another.
  llvm::SmallDenseSet<Value> seen;
  while (Value source =
             seen.insert(tensor).second ? getSource(tensor) : Value())
    tensor = source;
  return getMemoryOfRoot(tensor);
}

/// Chips differ in sizes and costs, but not in which pipe runs an op. Nor do
/// modes and changes to objects, which would take the whole kernel to find.
static Behavior describe(Operation *op) {
  auto modelled = dyn_cast<MachineOpInterface>(op);
  if (!modelled)
    return {};
  BehaviorMemo memo;
  memo.modes[op->getParentOfType<FunctionOpInterface>()] = State::None;
  for (Value operand : op->getOperands())
    memo.mutations[operand] = Mutation::Never;
  Behavior behavior =
      modelled.getBehavior({getDefaultChip(), traceMemory, &memo});
  return behavior.opaque ? Behavior() : behavior;
}

bool ascend::isOnPipe(Operation *op, Pipe pipe) {
  return llvm::any_of(describe(op).steps, [&](const Step &step) {
    return step.kind == Step::Kind::Work && step.pipe == pipe;
  });
}

static bool touches(Operation *op, Memory memory, bool Access::*how) {
  return llvm::any_of(describe(op).accesses, [&](const Access &access) {
    return access.*how && traceMemory(access.operand->get()) == memory;
  });
}

bool ascend::readsMemory(Operation *op, Memory memory) {
  return touches(op, memory, &Access::reads);
}

bool ascend::writesMemory(Operation *op, Memory memory) {
  return touches(op, memory, &Access::writes);
}

std::optional<std::pair<Memory, Memory>>
ascend::getCopyDirection(Operation *op) {
  std::optional<Copy> copy = getCopy(op);
  if (!copy)
    return std::nullopt;
  std::optional<Memory> from = traceMemory(copy->src->get());
  std::optional<Memory> to = traceMemory(copy->dst->get());
  if (!from || !to)
    return std::nullopt;
  return std::pair(*from, *to);
}
