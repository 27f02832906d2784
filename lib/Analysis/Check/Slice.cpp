//===- Slice.cpp - Removes what cannot lead to a finding ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

namespace {
class Slicer {
public:
  explicit Slicer(Program &program)
      : program(program), definitions(program.algebra.getNumSymbols()),
        needed(definitions.size()) {}
  void run();

private:
  /// A branch or a loop. It is needed if something in it is.
  struct Container {
    Instruction *instruction;
    Container *parent;
  };

  void collect(Code &code, Container *parent);
  void need(const Instruction &instruction, Container *parent);
  void pin(const Term &term);
  void prune(Code &code);
  Program &program;
  std::deque<Container> containers;
  DenseSet<const Instruction *> neededInstructions;
  std::vector<SmallVector<std::pair<Instruction *, Container *>, 1>>
      definitions;

  llvm::BitVector needed;
  SmallVector<const Atom *> newlyNeeded, newlyPinned;
};
} // namespace

void Slicer::need(const Instruction &instruction, Container *parent) {
  if (!neededInstructions.insert(&instruction).second)
    return;
  instruction.forEachUsed([&](const Atom *symbol) {
    if (!needed[symbol->index])
      newlyNeeded.push_back(symbol);
    needed.set(symbol->index);
  });
  if (parent)
    need(*parent->instruction, parent->parent);
}

/// Only what a term is linear in is pinned: `i % 2` is followed symbolically.
void Slicer::pin(const Term &term) {
  for (auto [atom, factor] : term.getSummands()) {
    if (atom->kind != Atom::Kind::Symbol || atom->source != Source::Variable ||
        program.isPinned(atom))
      continue;
    program.pinned.set(atom->index);
    newlyPinned.push_back(atom);
  }
}

void Slicer::collect(Code &code, Container *parent) {
  for (Instruction &instruction : code) {
    if (auto *touch = std::get_if<Touch>(&instruction)) {
      // Local sites also tell which bytes are defined.
      llvm::erase_if(touch->sites, [&](Site *site) {
        return site->space->isGlobal() &&
               (!site->isContested || program.runsInOrder);
      });
      if (touch->sites.empty())
        continue;
    }
    if (const Atom *symbol = instruction.getDefined()) {
      definitions[symbol->index].emplace_back(&instruction, parent);
      if (program.isPinned(symbol))
        newlyPinned.push_back(symbol);
    }
    if (auto *flag = std::get_if<Flag>(&instruction))
      pin(flag->id);
    if (auto *call = std::get_if<Call>(&instruction))
      pin(call->operand);

    SmallVector<Code *, 2> nested = instruction.getNestedCode();
    if (!nested.empty()) {
      Container *container = &containers.emplace_back(&instruction, parent);
      for (Code *inner : nested)
        collect(*inner, container);
    } else if (!std::holds_alternative<Assign>(instruction) &&
               !std::holds_alternative<Choose>(instruction)) {
      need(instruction, parent);
    }
  }
}

void Slicer::prune(Code &code) {
  Code kept;
  for (Instruction &instruction : code) {
    if (!neededInstructions.contains(&instruction))
      continue;
    for (Code *inner : instruction.getNestedCode())
      prune(*inner);
    if (auto *loop = std::get_if<Loop>(&instruction))
      llvm::erase_if(loop->carried, [&](const Atom *symbol) {
        return !needed[symbol->index];
      });
    kept.push_back(std::move(instruction));
  }
  program.size += kept.size();
  code = std::move(kept);
}

void Slicer::run() {
  collect(program.code, nullptr);
  while (!newlyNeeded.empty())
    for (auto [definition, parent] :
         definitions[newlyNeeded.pop_back_val()->index])
      need(*definition, parent);
  while (!newlyPinned.empty())
    for (auto [definition, parent] :
         definitions[newlyPinned.pop_back_val()->index])
      if (auto *assign = std::get_if<Assign>(definition))
        pin(assign->value);
  llvm::erase_if(program.inputs, [&](const Input &input) {
    return !needed[input.symbol->index] &&
           !program.launchCondition.mentions(input.symbol);
  });

  prune(program.code);
}

void check::slice(Program &program) { Slicer(program).run(); }

bool check::pinShortLoops(Program &program) {
  constexpr int64_t maxTrips = 4;
  bool hasPinned = false;
  walk(program.code, [&](Instruction &instruction) {
    auto *loop = std::get_if<Loop>(&instruction);
    if (!loop || !loop->lastCount || loop->carried.empty())
      return;
    const Atom *count = loop->carried.front();
    if (count->range.hi < maxTrips && !program.isPinned(count)) {
      program.pinned.set(count->index);
      hasPinned = true;
    }
  });
  return hasPinned;
}
