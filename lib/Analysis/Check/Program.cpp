//===- Program.cpp - Walking programs and measuring extents ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Program.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

Term Extent::getSpan() const {
  Term span = bytes;
  for (const Repeat &repeat : repeats)
    span = span + (repeat.count - 1) * repeat.stride;
  return span;
}

Term Extent::isOccupied() const {
  Term condition = isAtLeast(bytes, 1);
  for (const Repeat &repeat : repeats)
    condition = bitAnd(condition, isAtLeast(repeat.count, 1));
  return condition;
}

void Extent::forEachTerm(function_ref<void(const Term &)> callback) const {
  callback(offset);
  callback(bytes);
  for (const Repeat &repeat : repeats) {
    callback(repeat.count);
    callback(repeat.stride);
  }
}

Extent Extent::replace(
    function_ref<std::optional<Term>(const Atom *)> replacement) const {
  Extent result{offset.replace(replacement), bytes.replace(replacement), {}};
  for (const Repeat &repeat : repeats)
    result.repeats.push_back({repeat.count.replace(replacement),
                              repeat.stride.replace(replacement)});
  return result;
}

void Site::forEachTerm(function_ref<void(const Term &)> callback) const {
  extent.forEachTerm(callback);
  if (limit)
    limit->forEachTerm(callback);
}

void Instruction::forEachTerm(function_ref<void(const Term &)> callback) const {
  visit(llvm::makeVisitor(
      [&](const Touch &touch) {
        for (const Site *site : touch.sites) {
          site->forEachTerm(callback);
          callback(site->selfOrdering);
          callback(site->overwrites);
        }
      },
      [&](const Flag &flag) { callback(flag.id); },
      [&](const Call &call) { callback(call.operand); },
      [&](const Assign &assign) { callback(assign.value); },
      [&](const Choose &choose) { llvm::for_each(choose.inputs, callback); },
      [&](const Require &require) {
        callback(require.requirement->fault);
        llvm::for_each(require.requirement->values, callback);
      },
      [&](const Branch &branch) { callback(branch.condition); },
      [&](const Loop &loop) { callback(loop.condition); },
      [](const auto &) {}));
}

void Instruction::forEachUsed(function_ref<void(const Atom *)> callback) const {
  forEachTerm([&](const Term &term) { term.forEachSymbol(callback); });
}

const Atom *Instruction::getDefined() const {
  return visit(
      llvm::makeVisitor([](const Assign &assign) { return assign.symbol; },
                        [](const Choose &choose) { return choose.symbol; },
                        [](const Call &call) { return call.result; },
                        [](const auto &) -> const Atom * { return nullptr; }));
}

SmallVector<Code *, 2> Instruction::getNestedCode() {
  if (auto *branch = std::get_if<Branch>(this))
    return {&branch->ifTrue, &branch->ifFalse};
  if (auto *loop = std::get_if<Loop>(this))
    return {&loop->body, &loop->latch};
  return {};
}

void check::walk(Code &code, function_ref<void(Instruction &)> callback) {
  for (Instruction &instruction : code) {
    callback(instruction);
    for (Code *nested : instruction.getNestedCode())
      walk(*nested, callback);
  }
}

StringRef check::getShortName(Operation *op) {
  return op->getName().stripDialect();
}
