//===- Guards.cpp - What the branches and loops around an op imply --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Sync/Guards.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sync;

static constexpr int64_t infinity = Interval::infinity;
/// These keep the cost of a block constant.
static constexpr size_t maxFacts = 32;
static constexpr int maxOpsOfCondition = 256;

static bool isFreeOfCasts(ValueRange values, int &budget) {
  return llvm::all_of(values, [&](Value value) {
    if (--budget < 0)
      return false;
    if (scf::ForOp loop = scf::getForInductionVarOwner(value))
      return isFreeOfCasts({loop.getLowerBound(), loop.getStep()}, budget);
    Operation *op = value.getDefiningOp();
    if (!op)
      return isa<func::FuncOp>(value.getParentBlock()->getParentOp());
    return !op->getNumRegions() && !isa<CastOpInterface>(op) &&
           isFreeOfCasts(op->getOperands(), budget);
  });
}

/// The analysis takes a cast to keep its value, but a branch may well test for
/// one that does not, such as an unsigned -1.
static bool isFreeOfCasts(ValueRange values) {
  int budget = maxOpsOfCondition;
  return isFreeOfCasts(values, budget);
}

//===----------------------------------------------------------------------===//
// Learning
//===----------------------------------------------------------------------===//

Interval Guards::getRange(const Facts &facts,
                          const Polynomial &polynomial) const {
  Interval anywhere = indices.getRange(polynomial);
  if (facts.ranges.empty())
    return anywhere;
  auto getKnown = [&](Atom atom) {
    return facts.ranges.lookup_or(atom, indices.getInfo(atom).range);
  };
  return anywhere.intersect(polynomial.getRange([&](Atom atom) {
    const AtomInfo &info = indices.getInfo(atom);
    if (!info.modulus)
      return getKnown(atom);
    Interval dividend = info.dividend.getRange(getKnown);
    int64_t rounds = llvm::divideFloorSigned(dividend.min, info.modulus);
    if (!dividend.isBounded() ||
        rounds != llvm::divideFloorSigned(dividend.max, info.modulus))
      return getKnown(atom);
    return dividend + Interval::point(-rounds * info.modulus);
  }));
}

bool Guards::assumeNonNegative(Facts &facts, const Polynomial &margin) const {
  if (getRange(facts, margin).max < 0)
    return false;
  for (const Polynomial::Term &term : margin.getTerms()) {
    Atom atom = term.atoms[0];
    if (!term.isLinear() || facts.ranges.size() == maxFacts)
      continue;
    int64_t rest =
        getRange(facts, margin - Polynomial::of(atom) * term.coefficient).max;
    if (std::abs(rest) == infinity)
      continue;
    int64_t limit = llvm::divideFloorSigned(rest, std::abs(term.coefficient));
    Interval &range =
        facts.ranges.try_emplace(atom, indices.getInfo(atom).range)
            .first->second;
    range = range.intersect(term.coefficient > 0 ? Interval{-limit, infinity}
                                                 : Interval{-infinity, limit});
    if (range.isEmpty())
      return false;
  }
  return true;
}

bool Guards::assume(Facts &facts, Value condition, bool outcome) {
  if (std::optional<int64_t> constant = getConstantIntValue(condition))
    return (*constant != 0) == outcome;
  if (auto known = facts.outcomes.find(condition);
      known != facts.outcomes.end())
    return known->second == outcome;
  if (facts.outcomes.size() == maxFacts)
    return true;
  facts.outcomes[condition] = outcome;

  Operation *op = condition.getDefiningOp();
  if (outcome ? isa_and_present<arith::AndIOp>(op)
              : isa_and_present<arith::OrIOp>(op))
    return llvm::all_of(op->getOperands(), [&](Value operand) {
      return assume(facts, operand, outcome);
    });
  return !isFreeOfCasts(condition) ||
         llvm::all_of(indices.getMargins(condition, outcome),
                      [&](const Polynomial &margin) {
                        return assumeNonNegative(facts, margin);
                      });
}

Polynomial Guards::getSpan(scf::ForOp loop) {
  Value lower = loop.getLowerBound(), upper = loop.getUpperBound();
  return loop.getUnsignedCmp() || !isFreeOfCasts({lower, upper})
             ? Polynomial::unknown()
             : indices.getGap(upper, lower);
}

const Guards::Facts &Guards::getFacts(Block *block) {
  auto [entry, isNew] = factsOf.try_emplace(block);
  Facts &facts = entry->second;
  Operation *parent = block->getParentOp();
  if (!isNew || isa<func::FuncOp>(parent))
    return facts;
  // A contradiction does no harm: anything holds in a block that never runs.
  facts = getFacts(parent->getBlock());
  if (auto branch = dyn_cast<scf::IfOp>(parent))
    assume(facts, branch.getCondition(), block == branch.thenBlock());
  else if (auto loop = dyn_cast<scf::ForOp>(parent))
    assumeNonNegative(facts, getSpan(loop) - 1);
  return facts;
}

//===----------------------------------------------------------------------===//
// Asking
//===----------------------------------------------------------------------===//

std::optional<bool> Guards::decide(scf::IfOp branch) {
  for (bool outcome : {false, true})
    if (Facts facts = getFacts(branch->getBlock());
        !assume(facts, branch.getCondition(), outcome))
      return !outcome;
  return std::nullopt;
}

std::optional<bool> Guards::decide(scf::ForOp loop) {
  Interval span = getRange(getFacts(loop->getBlock()), getSpan(loop));
  if (span.max < 1)
    return false;
  if (span.min > 0 || indices.getTripCount(loop).min > 0)
    return true;
  return std::nullopt;
}

bool Guards::mayBothRun(const Facts &first, const Facts &second,
                        Separation separation) {
  unsigned depth = indices.getDepth(separation.block);
  // Not `outcomes`: the checker could not follow both sides of `i == 1`.
  for (auto [atom, range] : first.ranges)
    if (!second.ranges.lookup_or(atom, range).intersects(range) &&
        !separation.renews(indices.getInfo(atom).depth, depth))
      return false;

  auto loop = dyn_cast<scf::ForOp>(separation.block->getParentOp());
  if (!loop || separation.acrossNest)
    return true;
  Polynomial iteration = Polynomial::of(indices.getIteration(loop));
  Interval distances =
      getRange(second, iteration) + -getRange(first, iteration);
  return distances.intersects(
      {separation.iterations,
       separation.orMore ? infinity : separation.iterations});
}

bool Guards::mayShareBytes(const ByteAccess &first, const ByteAccess &second) {
  const Storage &storage = *first.storage;
  if (&storage != second.storage || storage.kind == Storage::Kind::Foreign)
    return true;
  auto getRangeAt = [&](const ByteAccess &access, const Polynomial &value) {
    return getRange(getFacts(access.op->getBlock()), value);
  };
  auto getHull = [&](const ByteAccess &access) {
    if (!access.repetitions.empty())
      return access.hull;
    return Interval{getRangeAt(access, access.offset).min,
                    getRangeAt(access, access.offset + access.bytes - 1).max};
  };
  return getHull(first).intersects(getHull(second)) &&
         (!storage.isRing ||
          (getRangeAt(second, second.slot) + -getRangeAt(first, first.slot))
              .hasMultipleOf(storage.slots));
}

bool Guards::mayMeet(const ByteAccess &first, const ByteAccess &second,
                     Separation separation) {
  return mayBothRun(getFacts(first.op->getBlock()),
                    getFacts(second.op->getBlock()), separation) &&
         mayShareBytes(first, second);
}
