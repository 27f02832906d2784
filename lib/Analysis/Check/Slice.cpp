//===- Slice.cpp - Removes what cannot lead to a finding, and marks where
// symbols die -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#include "llvm/ADT/SparseBitVector.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// The symbol that an instruction gives a value.
static const Atom *getDefined(const Instruction &instruction) {
  return instruction.visit(
      llvm::makeVisitor([](const Assign &assign) { return assign.symbol; },
                        [](const Choose &choose) { return choose.symbol; },
                        [](const Call &call) { return call.result; },
                        [](const auto &) -> const Atom * { return nullptr; }));
}

static void forEachUsed(const Instruction &instruction,
                        function_ref<void(const Atom *)> callback) {
  instruction.forEachTerm(
      [&](const Term &term) { term.forEachSymbol(callback); });
}

namespace {
class Slicer {
public:
  explicit Slicer(Program &program)
      : program(program), definitions(program.algebra.getNumSymbols()),
        symbols(definitions.size()), needed(definitions.size()) {}
  void run();

private:
  /// A branch or a loop. It is needed if something in it is.
  struct Container {
    Instruction *instruction;
    Container *parent;
  };
  using Live = llvm::SparseBitVector<>;

  void collect(Code &code, Container *parent);
  void need(const Instruction &instruction, Container *parent);
  void pin(const Term &term);
  void prune(Code &code);
  void insertForgets(Code &code, Live &live);
  void addLoopUses(Instruction &loop, Live &live);
  void forget(const Live &before, const Live &after, Code &into);

  Program &program;
  std::deque<Container> containers;
  DenseSet<const Instruction *> neededInstructions;
  std::vector<SmallVector<std::pair<Instruction *, Container *>, 1>>
      definitions;
  std::vector<const Atom *> symbols;
  llvm::BitVector needed;
  SmallVector<const Atom *> newlyNeeded, newlyPinned;
};
} // namespace

//===----------------------------------------------------------------------===//
// What is needed
//===----------------------------------------------------------------------===//

void Slicer::need(const Instruction &instruction, Container *parent) {
  if (!neededInstructions.insert(&instruction).second)
    return;
  forEachUsed(instruction, [&](const Atom *symbol) {
    symbols[symbol->index] = symbol;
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
    if (const Atom *symbol = getDefined(instruction)) {
      definitions[symbol->index].emplace_back(&instruction, parent);
      symbols[symbol->index] = symbol;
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

//===----------------------------------------------------------------------===//
// What is live
//===----------------------------------------------------------------------===//

/// The youngest go first, so that they can be expressed in the older ones.
void Slicer::forget(const Live &before, const Live &after, Code &into) {
  size_t start = into.size();
  for (unsigned index : before - after)
    into.emplace_back(Forget{symbols[index]});
  std::reverse(into.begin() + start, into.end());
}

/// Adds what every iteration reads from the ones before it and from outside.
void Slicer::addLoopUses(Instruction &instruction, Live &live) {
  Loop &loop = std::get<Loop>(instruction);
  Live defined;
  auto visit = [&](Instruction &inner) {
    forEachUsed(inner, [&](const Atom *symbol) { live.set(symbol->index); });
    if (const Atom *symbol = getDefined(inner))
      defined.set(symbol->index);
  };
  visit(instruction);
  walk(loop.body, visit);
  walk(loop.latch, visit);
  live.intersectWithComplement(defined);
  for (const Atom *symbol : loop.carried)
    live.set(symbol->index);
}

/// Turns `live` from what is live after `code` into what is live before it.
void Slicer::insertForgets(Code &code, Live &live) {
  auto startWithForgets = [&](Code &inner, const Live &before,
                              const Live &after) {
    Code forgets;
    forget(before, after, forgets);
    inner.insert(inner.begin(), forgets.begin(), forgets.end());
  };
  Code reversed;
  for (Instruction &instruction : llvm::reverse(code)) {
    Code forgets;
    Live used;
    forEachUsed(instruction,
                [&](const Atom *symbol) { used.set(symbol->index); });
    if (auto *branch = std::get_if<Branch>(&instruction)) {
      Live ifTrue = live, ifFalse = live;
      insertForgets(branch->ifTrue, ifTrue);
      insertForgets(branch->ifFalse, ifFalse);
      live = ifTrue | ifFalse | used;
      startWithForgets(branch->ifTrue, live, ifTrue);
      startWithForgets(branch->ifFalse, live, ifFalse);
    } else if (auto *loop = std::get_if<Loop>(&instruction)) {
      Live after = live;
      addLoopUses(instruction, live);
      Live inLatch = live;
      insertForgets(loop->latch, inLatch);
      Live inBody = after | inLatch | used;
      startWithForgets(loop->latch, inBody, inLatch);
      forget(inBody, after, forgets);
      insertForgets(loop->body, inBody);
      startWithForgets(loop->body, live, inBody);
    } else {
      const Atom *defined = getDefined(instruction);
      Live touched = used;
      if (defined)
        touched.set(defined->index);
      forget(touched, live, forgets);
      if (defined)
        live.reset(defined->index);
      live |= used;
    }
    reversed.insert(reversed.end(), forgets.rbegin(), forgets.rend());
    reversed.push_back(std::move(instruction));
  }
  std::reverse(reversed.begin(), reversed.end());
  code = std::move(reversed);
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
  Live live;
  insertForgets(program.code, live);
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
