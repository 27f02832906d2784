//===- Forgets.cpp - Marks where symbols die, so that worlds can merge ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

#include "llvm/ADT/SparseBitVector.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// The indices of symbols.
using Live = llvm::SparseBitVector<>;

namespace {
struct Forgetter {
  const Algebra &algebra;

  void insertForgets(Code &code, Live &live);
  void forget(const Live &before, const Live &after, Code &into);
};
} // namespace

/// The youngest go first, so that they can be expressed in the older ones.
void Forgetter::forget(const Live &before, const Live &after, Code &into) {
  size_t start = into.size();
  for (unsigned index : before - after)
    into.emplace_back(Forget{algebra.getSymbol(index)});
  std::reverse(into.begin() + start, into.end());
}

/// Adds what every iteration reads from the ones before it and from outside.
static void addLoopUses(Instruction &instruction, Live &live) {
  Loop &loop = std::get<Loop>(instruction);
  Live defined;
  auto visit = [&](Instruction &inner) {
    inner.forEachUsed([&](const Atom *symbol) { live.set(symbol->index); });
    if (const Atom *symbol = inner.getDefined())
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
void Forgetter::insertForgets(Code &code, Live &live) {
  auto startWithForgets = [&](Code &inner, const Live &before,
                              const Live &after) {
    Code forgets;
    forget(before, after, forgets);
    inner.insert(inner.begin(), forgets.begin(), forgets.end());
  };
  Code reversed;
  reversed.reserve(code.size());
  for (Instruction &instruction : llvm::reverse(code)) {
    Code forgets;
    Live used;
    instruction.forEachUsed(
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
      const Atom *defined = instruction.getDefined();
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

void check::insertForgets(Program &program) {
  Live live;
  Forgetter{program.algebra}.insertForgets(program.code, live);
}
