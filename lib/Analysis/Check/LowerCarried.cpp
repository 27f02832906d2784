//===- LowerCarried.cpp - Lowers what branches and loops hand on ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <numeric>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

const Atom *Lowering::createSymbol(Source source, Interval range) {
  const Atom *symbol = program.algebra.createSymbol(source, range);
  program.pinned.push_back(false);
  if (!loopStarts.empty() && source != Source::Input)
    program.changing.insert(symbol);
  return symbol;
}

const Atom *Lowering::createVariable(Interval range, bool pins) {
  const Atom *symbol = createSymbol(Source::Variable, range);
  program.pinned[symbol->index] = pins;
  return symbol;
}

/// Whether the prover always knows the address of the tensor's buffer.
bool Lowering::isEnumerable(const Tensor &tensor) const {
  bool isKnown = !tensor.space->isGlobal();
  tensor.base.forEachSymbol(
      [&](const Atom *symbol) { isKnown &= program.isPinned(symbol); });
  return isKnown;
}

Meaning Lowering::join(Value result, const Meaning &a, const Meaning &b,
                       TermJoiner joinTerms) {
  if (!a.object)
    return {joinTerms(a.scalar, b.scalar, false)};
  if (a.object == b.object)
    return a;
  const std::optional<Tensor> &x = a.object->tensor, &y = b.object->tensor;
  if (!x || !y || x->space != y->space || !isa<ShapedType>(result.getType()))
    return createUnknown(result);

  Tensor joined{x->space};
  // What the addresses have in common stays evident, such as their alignment.
  auto joinAddresses = [&](const Term &first, const Term &second) {
    int64_t common = first.getOffset();
    int64_t unit = std::gcd(std::gcd(first.getContent(), second.getContent()),
                            second.getOffset() - common);
    if (first == second || unit == 0)
      return joinTerms(first, second, false);
    return joinTerms(floorDiv(first - common, unit),
                     floorDiv(second - common, unit), false) *
               unit +
           common;
  };
  joined.base = x->queue && isEnumerable(*x) && isEnumerable(*y)
                    ? joinTerms(x->base, y->base, true)
                    : joinAddresses(x->base, y->base);
  joined.offset = joinAddresses(x->offset, y->offset);
  if (x->size && y->size)
    joined.size = joinTerms(*x->size, *y->size, false);
  if (x->queue == y->queue) {
    joined.queue = x->queue;
    joined.slot = joinTerms(x->slot, y->slot, true);
  }
  if (x->declaration == y->declaration)
    joined.declaration = x->declaration;
  return {.object = &createObject(result, joined)};
}

//===----------------------------------------------------------------------===//
// Into a loop
//===----------------------------------------------------------------------===//

Term Lowering::carry(Loop &loop, const Term &initial, Interval range,
                     bool pins) {
  const Atom *symbol = createVariable(range, pins);
  program.changing.insert(symbol);
  loop.carried.push_back(symbol);
  emit(Assign{symbol, initial});
  return Term(symbol);
}

/// What each iteration adds to an argument, if that is always the same. A
/// counter that runs on through an outer loop is left a symbol of its own, in
/// which its flags have the same names in every run of this loop.
std::optional<Term> Lowering::getIncrement(scf::ForOp loop, Value argument,
                                           Value initial, Value next) {
  auto sum = next.getDefiningOp<arith::AddIOp>();
  if (!sum || getTypeRange(sum.getType()) != Interval() ||
      !llvm::is_contained(sum->getOperands(), argument))
    return std::nullopt;
  if (auto outer = dyn_cast<BlockArgument>(initial);
      outer && isa<LoopLikeOpInterface>(outer.getOwner()->getParentOp()))
    return std::nullopt;
  Value increment = sum.getLhs() == argument ? sum.getRhs() : sum.getLhs();
  if (std::optional<int64_t> constant = getConstantIntValue(increment))
    return *constant;
  if (loop.isDefinedOutsideOfLoop(increment))
    return getScalar(increment);
  return std::nullopt;
}

/// Most carried integers count upwards, or flip between 0 and 1.
Interval Lowering::guessRange(BlockArgument argument, const Term &initial) {
  Interval any = getTypeRange(argument.getType()), guess = any.intersect({0});
  if (guesses.hasGivenUp || !argument.getType().isIntOrIndex())
    return any;
  if (auto known = guesses.carriedRanges.find(argument);
      known != guesses.carriedRanges.end())
    guess = known->second;
  else if (Interval flag = {0, 1};
           flag.contains(initial.getRange()) &&
           llvm::any_of(argument.getUses(), [](OpOperand &use) {
             return isa<arith::XOrIOp, arith::SubIOp>(use.getOwner()) &&
                    use.getOwner()->hasOneUse() &&
                    isa<scf::YieldOp>(*use.getOwner()->user_begin());
           }))
    guess = flag;
  return getContext().proves(initial, guess) ? guess : any;
}

void Lowering::startLoop(Loop &loop, ValueRange arguments, ValueRange initial) {
  for (auto [argument, first] : llvm::zip(arguments, getMeanings(initial))) {
    if (!first.object) {
      Interval range = guessRange(cast<BlockArgument>(argument), first.scalar);
      define(argument, {carry(loop, first.scalar, range)});
      continue;
    }
    if (!first.object->tensor || !isa<ShapedType>(argument.getType()) ||
        guesses.hasGivenUp || guesses.untraced.contains(argument)) {
      define(argument, createUnknown(argument));
      carriedTensors.erase(argument);
      continue;
    }
    Tensor tensor = *first.object->tensor;
    tensor.base = carry(loop, tensor.base, {}, isEnumerable(tensor));
    if (guesses.shifted.contains(argument)) {
      tensor.offset = carry(loop, tensor.offset, {});
      tensor.floor = 0;
    }
    tensor.slot = carry(loop, tensor.slot, {0}, /*pins=*/true);
    if (guesses.resized.contains(argument)) {
      tensor.size.reset();
      tensor.queue.reset();
    }
    carriedTensors[argument] = tensor;
    createObject(argument, tensor);
  }
}

//===----------------------------------------------------------------------===//
// On to the next iteration, or out
//===----------------------------------------------------------------------===//

void Lowering::checkRange(Value argument, const Term &next) {
  Interval guess = getScalar(argument).getRange();
  Interval any = getTypeRange(argument.getType());
  if (guess == any)
    return;
  // A counter that wraps around is worth a second, closer guess.
  constexpr int64_t small = 64;
  Interval actual = getContext().getRange(next);
  if (!guess.contains(actual)) {
    guesses.carriedRanges[argument] = any;
    guesses.wereRight = false;
  } else if (actual.hi <= small && guess.hi > small &&
             guesses.carriedRanges.insert({argument, {0, actual.hi}}).second) {
    guesses.wereRight = false;
  }
}

void Lowering::continueLoop(ValueRange arguments, const Meanings &next) {
  SmallVector<Assign> assignments;
  for (auto [argument, meaning] : llvm::zip(arguments, next)) {
    if (!meaning.object) {
      checkRange(argument, meaning.scalar);
      assignments.push_back({getScalar(argument).getAtom(), meaning.scalar});
      continue;
    }
    auto carried = carriedTensors.find(argument);
    if (carried == carriedTensors.end())
      continue;
    const Tensor &old = carried->second;
    const std::optional<Tensor> &tensor = meaning.object->tensor;
    if (!tensor || tensor->space != old.space ||
        (isEnumerable(old) && !isEnumerable(*tensor))) {
      guesses.untraced.insert(argument);
      guesses.wereRight = false;
      continue;
    }
    if ((tensor->size != old.size || tensor->queue != old.queue) &&
        guesses.resized.insert(argument).second)
      guesses.wereRight = false;
    assignments.push_back({old.base.getAtom(), tensor->base});
    if (guesses.wereRight && guesses.shifted.contains(argument))
      assignments.push_back({old.offset.getAtom(), tensor->offset});
    else if (tensor->offset != old.offset || tensor->floor != old.floor)
      guesses.wereRight &= !guesses.shifted.insert(argument).second;
    assignments.push_back({old.slot.getAtom(), tensor->slot});
  }
  assignAtOnce(std::move(assignments));
}

/// Goes through a temporary unless a value is its own symbol, or its negation,
/// plus something that stays as it is.
void Lowering::assignAtOnce(SmallVector<Assign> assignments) {
  DenseSet<const Atom *> targets;
  for (const Assign &assignment : assignments)
    targets.insert(assignment.symbol);
  for (auto &[symbol, value] : assignments) {
    int64_t factor = value.getFactor(symbol);
    bool isDirect = std::abs(factor) <= 1;
    value.addScaled(Term(symbol), -factor).forEachSymbol([&](const Atom *used) {
      isDirect &= !targets.contains(used);
    });
    if (isDirect)
      continue;
    const Atom *temporary = createVariable(symbol->range);
    emit(Assign{temporary, value});
    value = Term(temporary);
  }
  for (Assign &assignment : assignments)
    emit(std::move(assignment));
}

/// Copies the last values into symbols of their own, so that those of the loop
/// can be forgotten.
Lowering::Meanings Lowering::exportFromLoop(ValueRange results, Meanings last,
                                            Code &exit) {
  auto copy = [&](Term &term, bool pins) {
    if (term.getConstant())
      return;
    const Atom *symbol = createVariable(getContext().getRange(term), pins);
    if (loopStarts.size() == 1)
      program.changing.erase(symbol);
    exit.emplace_back(Assign{symbol, std::exchange(term, Term(symbol))});
  };
  for (auto [result, meaning] : llvm::zip(results, last)) {
    if (!meaning.object) {
      copy(meaning.scalar, false);
    } else if (std::optional<Tensor> tensor = meaning.object->tensor;
               tensor && isa<ShapedType>(result.getType())) {
      copy(tensor->base, isEnumerable(*tensor));
      copy(tensor->offset, false);
      tensor->floor = 0;
      copy(tensor->slot, true);
      meaning.object = &createObject(result, tensor);
    } else {
      meaning = createUnknown(result);
    }
  }
  return last;
}
