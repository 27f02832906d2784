//===- Effects.cpp - Upstream's memory effects, from an op's model --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Effects.h"

#include "Describer.h"
#include "Surroundings.h"

using namespace mlir;
using namespace mlir::ascend;
using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

namespace {
struct Registers : SideEffects::Resource::Base<Registers> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Registers)
  StringRef getName() final { return "AscendRegisters"; }
};
} // namespace

/// Upstream asks once for each use of an object and gives us nowhere to keep an
/// answer, so looking at all its uses each time would be quadratic.
static constexpr unsigned maxExaminedUses = 256;

static void addUnknownEffects(Effects &effects) {
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

/// An object that has stopped changing before any op looks at it is as good as
/// a value.
static void addValueEffects(Operation *op, const Model &model,
                            Effects &effects) {
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    // A constructor copies the arrays that it is given.
    if (isObject(value.getType())
            ? value.hasNUsesOrMore(maxExaminedUses + 1) ||
                  getMutation(value) == Mutation::Anytime
            : isa<BaseMemRefType>(value.getType()) && !model.getView)
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
  }
}

static void addInstructionEffects(Operation *op, const Model &model,
                                  Effects &effects) {
  BehaviorQuery query{getDefaultChip(), nullptr};
  Behavior behavior = Describer(op, model, query).behavior;
  if (behavior.opaque)
    return addUnknownEffects(effects);

  for (OpOperand &operand : op->getOpOperands()) {
    bool accessed = false, reads = false, writes = false;
    for (const Access &access : behavior.accesses)
      if (access.operand == &operand) {
        accessed = true;
        reads |= access.reads;
        writes |= access.writes;
      }
    if (accessed ? reads : isObject(operand.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
    if (writes || model.changes(operand))
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
  }
  if ((behavior.readsState & ~State::Objects) != State::None)
    effects.emplace_back(MemoryEffects::Read::get(), Registers::get());
  if ((behavior.writesState & ~State::Objects) != State::None)
    effects.emplace_back(MemoryEffects::Write::get(), Registers::get());
}

void ascend::getEffects(Operation *op, const Model &model, Effects &effects) {
  switch (model.nature) {
  case Nature::Ordered:
    return addUnknownEffects(effects);
  case Nature::Instruction:
    addInstructionEffects(op, model, effects);
    break;
  case Nature::Value:
    addValueEffects(op, model, effects);
    break;
  case Nature::Allocation:
    break;
  }
  // Two objects that start alike must stay two if either is changed later.
  for (OpResult result : op->getResults())
    if (model.nature == Nature::Allocation ||
        (isObject(result.getType()) && getMutation(result) != Mutation::Never))
      effects.emplace_back(MemoryEffects::Allocate::get(), result);
}
