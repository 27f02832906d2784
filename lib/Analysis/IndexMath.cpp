//===- IndexMath.cpp - Scalar values as polynomials with bounds -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/IndexMath.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr int64_t infinity = Interval::infinity;
/// Longer chains of definitions are cut, to bound the stack.
static constexpr unsigned maxRecursion = 200;
static constexpr int maxSubstitutions = 48;

IndexAnalysis::IndexAnalysis() : atoms(1) {}

Polynomial IndexAnalysis::makeAtom(unsigned depth, Interval range) {
  atoms.push_back({depth, range});
  return Polynomial::of(atoms.size() - 1);
}

unsigned IndexAnalysis::getDepth(Block *block) {
  Operation *parent = block->getParentOp();
  if (!parent || parent->hasTrait<OpTrait::IsIsolatedFromAbove>())
    return 0;
  if (auto found = depths.find(block); found != depths.end())
    return found->second;
  auto loop = dyn_cast<scf::WhileOp>(parent);
  unsigned depth =
      1 + getDepth(loop && block == loop.getAfterBody() ? loop.getBeforeBody()
                                                        : parent->getBlock());
  return depths[block] = depth;
}

unsigned IndexAnalysis::getDepth(const Polynomial &polynomial) const {
  unsigned depth = 0;
  for (const Polynomial::Term &term : polynomial.getTerms())
    for (Atom atom : term.atoms)
      depth = std::max(depth, atoms[atom].depth);
  return depth;
}

//===----------------------------------------------------------------------===//
// Reading values
//===----------------------------------------------------------------------===//

static int64_t floorDivide(int64_t value, int64_t divisor) {
  return std::abs(value) == infinity ? value
                                     : llvm::divideFloorSigned(value, divisor);
}

static Interval getRangeOfType(Type type) {
  auto integer = dyn_cast<IntegerType>(type);
  if (!integer || integer.getWidth() >= 32)
    return {type.isUnsignedInteger() ? 0 : -infinity, infinity};
  // Signless values may be read either way.
  int64_t size = int64_t(1) << integer.getWidth();
  return {integer.isUnsigned() ? 0 : -size / 2, size - 1};
}

Polynomial IndexAnalysis::get(Value value) {
  if (auto found = values.find(value); found != values.end())
    return found->second;
  llvm::SaveAndRestore nested(recursion, recursion + 1);
  Polynomial result =
      recursion > maxRecursion ? Polynomial::unknown() : compute(value);
  if (!result.isKnown())
    result = makeAtom(getDepth(value.getParentBlock()),
                      getRangeOfType(value.getType()));
  return values[value] = result;
}

Polynomial IndexAnalysis::compute(Value value) {
  if (!value.getType().isIntOrIndex())
    return Polynomial::unknown();
  if (auto argument = dyn_cast<BlockArgument>(value))
    return computeArgument(argument);
  if (APInt constant; matchPattern(value, m_ConstantInt(&constant))) {
    if (constant.getSignificantBits() > 64)
      return Polynomial::unknown();
    if (!value.getType().isUnsignedInteger() && constant.getBitWidth() > 1)
      return constant.getSExtValue();
    return constant.getLimitedValue(infinity);
  }
  auto branch = value.getDefiningOp<scf::IfOp>();
  if (!branch)
    return computeResult(value.getDefiningOp());
  unsigned index = cast<OpResult>(value).getResultNumber();
  Value ifTrue = branch.thenYield().getOperand(index);
  Value ifFalse = branch.elseYield().getOperand(index);
  unsigned depth = getDepth(branch->getBlock());
  if (getDepth(get(ifTrue)) <= depth && getDepth(get(ifFalse)) <= depth)
    return choose(branch.getCondition(), ifTrue, ifFalse);
  return makeAtom(depth, getRange(ifTrue).join(getRange(ifFalse)));
}

/// What a while loop's test hands to the body as `value`, or else `value`.
static Value getForwarded(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto loop = argument
                  ? dyn_cast<scf::WhileOp>(argument.getOwner()->getParentOp())
                  : nullptr;
  return loop && argument.getOwner() == loop.getAfterBody()
             ? loop.getConditionOp().getArgs()[argument.getArgNumber()]
             : value;
}

Polynomial IndexAnalysis::computeArgument(BlockArgument argument) {
  if (Value forwarded = getForwarded(argument); forwarded != argument)
    return get(forwarded);
  Operation *owner = argument.getOwner()->getParentOp();
  if (!isa<scf::ForOp, scf::WhileOp>(owner))
    return Polynomial::unknown();
  auto counted = dyn_cast<scf::ForOp>(owner);
  if (!counted && !iterations.contains(owner)) {
    makeAtom(getDepth(argument.getOwner()), {0, infinity});
    iterations[owner] = atoms.size() - 1;
  }
  Polynomial iteration =
      Polynomial::of(counted ? getIteration(counted) : iterations[owner]);
  if (counted && argument == counted.getInductionVar())
    return get(counted.getLowerBound()) + get(counted.getStep()) * iteration;

  auto loop = cast<LoopLikeOpInterface>(owner);
  Value next = loop.getTiedLoopYieldedValue(argument)->get();
  auto sum = next.getDefiningOp<arith::AddIOp>();
  if (!sum || getForwarded(sum.getLhs()) != argument ||
      !(loop.isDefinedOutsideOfLoop(sum.getRhs()) ||
        matchPattern(sum.getRhs(), m_Constant())))
    return Polynomial::unknown();
  return get(loop.getInits()[argument.getArgNumber() - bool(counted)]) +
         get(sum.getRhs()) * iteration;
}

Polynomial IndexAnalysis::computeResult(Operation *op) {
  auto operand = [&](unsigned index) { return get(op->getOperand(index)); };
  auto divideBy = [&](Derived kind, bool roundsDown, int64_t bias = 0) {
    Polynomial dividend = operand(0), divisor = operand(1);
    if (std::optional<Polynomial> exact = dividend.divideExactly(divisor);
        exact && (!bias || isNonNegative(dividend)))
      return kind == Derived::Quotient ? *exact : 0;
    int64_t constant = divisor.asConstant().value_or(0);
    // Dividing by any positive number leads towards zero.
    if (!divisor.asConstant() && getRange(divisor).min > 0 &&
        (kind == Derived::Quotient || !roundsDown))
      return makeAtom(std::max(getDepth(dividend), getDepth(divisor)),
                      getRange(dividend).join(Interval::point(0)));
    return divide(kind, dividend + bias * (constant - 1), constant, roundsDown);
  };
  auto ifNonNegative = [&](const Polynomial &result) {
    return llvm::all_of(op->getOperands(),
                        [&](Value value) { return isNonNegative(get(value)); })
               ? result
               : Polynomial::unknown();
  };
  auto convert = [&] {
    Type type = op->getResult(0).getType();
    if (!op->getOperand(0).getType().isIntOrIndex() ||
        op->getOperand(0).getType().isInteger(1))
      return Polynomial::unknown();
    Polynomial source = operand(0);
    if (type.isIndex() || type.getIntOrFloatBitWidth() >= 32)
      return source;
    Interval range = getRange(source);
    unsigned bits = type.getIntOrFloatBitWidth() - !type.isUnsignedInteger();
    return range.min >= 0 && range.max < (int64_t(1) << bits)
               ? source
               : Polynomial::unknown();
  };

  return TypeSwitch<Operation *, Polynomial>(op)
      .Case([&](arith::AddIOp) { return operand(0) + operand(1); })
      .Case([&](arith::SubIOp) { return operand(0) - operand(1); })
      .Case([&](arith::MulIOp) { return operand(0) * operand(1); })
      .Case([&](arith::ShLIOp) {
        int64_t bits = operand(1).asConstant().value_or(-1);
        return bits >= 0 && bits < 31 ? operand(0) * (int64_t(1) << bits)
                                      : Polynomial::unknown();
      })
      .Case([&](arith::DivSIOp) { return divideBy(Derived::Quotient, false); })
      .Case([&](arith::RemSIOp) { return divideBy(Derived::Remainder, false); })
      .Case([&](arith::FloorDivSIOp) {
        return divideBy(Derived::Quotient, true);
      })
      // In Ascend C it is (a + b - 1) / b.
      .Case([&](arith::CeilDivSIOp) {
        return divideBy(Derived::Quotient, false, 1);
      })
      .Case([&](arith::DivUIOp) {
        return ifNonNegative(divideBy(Derived::Quotient, true));
      })
      .Case([&](arith::RemUIOp) {
        return ifNonNegative(divideBy(Derived::Remainder, true));
      })
      .Case([&](arith::AndIOp) {
        int64_t mask = operand(1).asConstant().value_or(-1);
        return mask > 0 && llvm::isMask_64(mask)
                   ? divide(Derived::Remainder, operand(0), mask + 1, true)
                   : Polynomial::unknown();
      })
      .Case([&](arith::MinSIOp) {
        return makeExtreme(true, operand(0), operand(1));
      })
      .Case([&](arith::MaxSIOp) {
        return makeExtreme(false, operand(0), operand(1));
      })
      .Case([&](arith::SelectOp select) {
        return choose(select.getCondition(), select.getTrueValue(),
                      select.getFalseValue());
      })
      .Case<arith::ExtUIOp, arith::IndexCastUIOp>(
          [&](auto) { return ifNonNegative(convert()); })
      .Case<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>(
          [&](auto) { return convert(); })
      .Default([&](Operation *) {
        if (op->getName().getStringRef() == "emitc.cast")
          return convert();
        auto inferred = dyn_cast<InferIntRangeInterface>(op);
        if (!inferred || op->getNumOperands())
          return Polynomial::unknown();
        Interval range;
        inferred.inferResultRanges(
            {}, [&](Value, const ConstantIntRanges &result) {
              range = {std::max(result.smin().getSExtValue(), -infinity),
                       std::min(result.smax().getSExtValue(), infinity)};
            });
        // A core's index, say, is the same wherever it is asked for.
        return makeAtom(isMemoryEffectFree(op) ? 0 : getDepth(op->getBlock()),
                        range);
      });
}

Polynomial IndexAnalysis::get(AffineExpr expr, ArrayRef<Polynomial> symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Polynomial lhs = get(binary.getLHS(), symbols);
  Polynomial rhs = get(binary.getRHS(), symbols);
  int64_t divisor = rhs.asConstant().value_or(0);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return lhs + rhs;
  case AffineExprKind::Mul:
    return lhs * rhs;
  case AffineExprKind::Mod:
    return divide(Derived::Remainder, lhs, divisor, true);
  case AffineExprKind::CeilDiv:
    return divide(Derived::Quotient, lhs + (divisor - 1), divisor, true);
  default:
    return divide(Derived::Quotient, lhs, divisor, true);
  }
}

Polynomial IndexAnalysis::divide(Derived kind, const Polynomial &dividend,
                                 int64_t divisor, bool roundsDown) {
  if (divisor < 1 || !dividend.isKnown())
    return Polynomial::unknown();
  Interval range = getRange(dividend);
  roundsDown |= range.min >= 0;
  if (roundsDown) {
    int64_t rest = llvm::mod(dividend.getConstantTerm(), divisor);
    if (std::optional<Polynomial> exact =
            (dividend - rest).divideExactly(divisor))
      return kind == Derived::Quotient ? *exact : rest;
    if (range.min >= 0 && range.max < divisor)
      return kind == Derived::Quotient ? 0 : dividend;
  }

  auto [entry, isNew] =
      derived.try_emplace({kind, roundsDown, divisor, dividend});
  if (!isNew)
    return entry->second;
  entry->second = makeAtom(getDepth(dividend));
  AtomInfo &info = atoms.back();
  // Rounding towards zero may round up.
  int64_t excess = roundsDown ? 0 : divisor - 1;
  info.dividend = dividend;
  if (kind == Derived::Remainder) {
    info.range = {-excess, divisor - 1};
    info.modulus = roundsDown ? divisor : 0;
  } else {
    info.divisor = roundsDown ? 0 : divisor;
    info.range = {floorDivide(range.min, divisor),
                  roundsDown || range.max >= 0
                      ? floorDivide(range.max, divisor)
                      : -floorDivide(-range.max, divisor)};
    info.upper.push_back({divisor, dividend + excess});
    info.lower.push_back({divisor, dividend - (divisor - 1)});
  }
  return entry->second;
}

Polynomial IndexAnalysis::assumePositive(const Polynomial &value) {
  ArrayRef<Polynomial::Term> terms = value.getTerms();
  if (terms.size() != 1 || !terms[0].isLinear() || terms[0].coefficient < 0 ||
      value.getConstantTerm() > 0)
    return value;
  // A positive quotient has been rounded down.
  const AtomInfo &info = atoms[terms[0].atoms[0]];
  return info.divisor
             ? value.substitute(terms[0].atoms[0],
                                divide(Derived::Quotient, info.dividend,
                                       info.divisor, /*roundsDown=*/true))
             : value;
}

Polynomial IndexAnalysis::makeExtreme(bool least, const Polynomial &a,
                                      const Polynomial &b) {
  Interval gap = getRange(a - b);
  if (gap.min >= 0 || gap.max <= 0)
    return least == (gap.max <= 0) ? a : b;
  Interval x = getRange(a), y = getRange(b), range = x.join(y);
  if (least)
    range.max = std::min(x.max, y.max);
  else
    range.min = std::max(x.min, y.min);
  Polynomial result = makeAtom(std::max(getDepth(a), getDepth(b)), range);
  (least ? atoms.back().upper : atoms.back().lower) = {{1, a}, {1, b}};
  return result;
}

Polynomial IndexAnalysis::choose(Value condition, Value ifTrue, Value ifFalse) {
  Polynomial a = get(ifTrue), b = get(ifFalse);
  if (a == b)
    return a;
  if (auto compare = condition.getDefiningOp<arith::CmpIOp>()) {
    using enum arith::CmpIPredicate;
    bool less = llvm::is_contained({slt, sle}, compare.getPredicate());
    if (less || llvm::is_contained({sgt, sge}, compare.getPredicate())) {
      Polynomial gap = get(compare.getLhs()) - get(compare.getRhs());
      if (gap == a - b)
        return makeExtreme(less, a, b);
      if (gap == b - a)
        return makeExtreme(!less, a, b);
    }
  }
  return makeAtom(std::max({getDepth(condition.getParentBlock()), getDepth(a),
                            getDepth(b)}),
                  getRange(a).join(getRange(b)));
}

Polynomial IndexAnalysis::getGap(Value a, Value b) {
  // Narrower values are read with either sign, and Ascend C's index has none.
  return a.getType().isInteger(32) || a.getType().isInteger(64)
             ? get(a) - get(b)
             : Polynomial::unknown();
}

SmallVector<Polynomial, 2> IndexAnalysis::getMargins(Value condition,
                                                     bool outcome) {
  auto compare = condition.getDefiningOp<arith::CmpIOp>();
  if (!compare)
    return {};
  Polynomial gap = getGap(compare.getLhs(), compare.getRhs());
  if (!gap.isKnown())
    return {};
  using enum arith::CmpIPredicate;
  switch (outcome ? compare.getPredicate()
                  : arith::invertPredicate(compare.getPredicate())) {
  case sgt:
    return {gap - 1};
  case sge:
    return {gap};
  case slt:
    return {-gap - 1};
  case sle:
    return {-gap};
  case eq:
    return {gap, -gap};
  case ne:
    for (const Polynomial &distance : {gap, -gap})
      if (isNonNegative(distance))
        return {distance - 1};
    [[fallthrough]];
  default:
    return {};
  }
}

Interval IndexAnalysis::getTripCount(scf::ForOp loop) {
  Interval step = getRange(loop.getStep());
  Interval span =
      getRange(get(loop.getUpperBound()) - get(loop.getLowerBound()));
  if (loop.getUnsignedCmp() || step.max < 1)
    return {0, infinity};
  // scf.for requires a positive step.
  auto trips = [](int64_t length, int64_t stride) {
    return length <= 0 ? 0 : -floorDivide(-length, stride);
  };
  return {trips(span.min, step.max),
          trips(span.max, std::max<int64_t>(step.min, 1))};
}

Atom IndexAnalysis::getIteration(scf::ForOp loop) {
  if (Atom known = iterations.lookup(loop))
    return known;
  int64_t trips = getTripCount(loop).max;
  Polynomial span = get(loop.getUpperBound()) - get(loop.getLowerBound());
  Polynomial step = get(loop.getStep());
  SmallVector<Polynomial, 2> spans = {span};
  if (Polynomial tighter = assumePositive(span); tighter != span)
    spans.push_back(tighter);
  makeAtom(getDepth(loop.getBody()),
           {0, trips == infinity ? trips : std::max<int64_t>(trips - 1, 0)});
  if (getPlainRange(step).min > 0 &&
      !(span.asConstant() && step.asConstant()) && !loop.getUnsignedCmp())
    for (const Polynomial &limit : spans) {
      std::optional<Polynomial> exact = limit.divideExactly(step);
      atoms.back().upper.push_back(exact ? AtomBound{1, *exact - 1}
                                         : AtomBound{step, limit - 1});
    }
  return iterations[loop] = atoms.size() - 1;
}

Polynomial IndexAnalysis::getLaterIterations(scf::ForOp loop, int64_t least) {
  Interval range = atoms[getIteration(loop)].range + Interval::point(-least);
  auto [entry, isNew] = laterIterations.try_emplace({loop, least});
  if (isNew)
    entry->second = makeAtom(0, {0, std::max<int64_t>(range.max, 0)});
  return entry->second;
}

//===----------------------------------------------------------------------===//
// Bounds
//===----------------------------------------------------------------------===//

Interval IndexAnalysis::getRange(const Polynomial::Term &term) const {
  return term.getRange([&](Atom atom) { return atoms[atom].range; });
}

Interval IndexAnalysis::getPlainRange(const Polynomial &polynomial) const {
  return polynomial.getRange([&](Atom atom) { return atoms[atom].range; });
}

Interval IndexAnalysis::getRange(const Polynomial &polynomial) const {
  Interval range = getPlainRange(polynomial);
  auto isRelated = [&](Atom atom) {
    return !atoms[atom].upper.empty() || !atoms[atom].lower.empty();
  };
  if (polynomial.getTerms().size() < 2 || !polynomial.hasAtom(isRelated))
    return range;
  auto tighten = [&](const Polynomial &value, int64_t most) {
    findUpperBound(value, isRelated, [&](const Polynomial &bound) {
      most = std::min(most, getPlainRange(bound).max);
      return false;
    });
    return most;
  };
  return {-tighten(-polynomial, -range.min), tighten(polynomial, range.max)};
}

bool IndexAnalysis::isNonNegative(const Polynomial &polynomial) const {
  return getPlainRange(polynomial).min >= 0 || getRange(polynomial).min >= 0;
}

bool IndexAnalysis::findUpperBound(
    const Polynomial &polynomial, function_ref<bool(Atom)> eliminate,
    function_ref<bool(const Polynomial &)> accept) const {
  int budget = maxSubstitutions;
  return searchUpperBound(polynomial, eliminate, accept, budget);
}

bool IndexAnalysis::searchUpperBound(
    const Polynomial &polynomial, function_ref<bool(Atom)> eliminate,
    function_ref<bool(const Polynomial &)> accept, int &budget) const {
  if (!polynomial.isKnown() || --budget < 0)
    return false;
  // The latest atom goes first, as its bounds may mention the others.
  Atom atom = 0;
  for (const Polynomial::Term &term : polynomial.getTerms())
    for (Atom candidate : term.atoms)
      if (candidate > atom && eliminate(candidate))
        atom = candidate;
  if (!atom)
    return accept(polynomial);

  Polynomial cofactor = polynomial.getCofactor(atom);
  Interval sign = getPlainRange(cofactor);
  if ((sign.min < 0 && sign.max > 0) ||
      cofactor.hasAtom([&](Atom other) { return other == atom; }))
    return false;
  const AtomInfo &info = atoms[atom];
  Polynomial rest = polynomial - cofactor * Polynomial::of(atom);
  auto tryBound = [&](const AtomBound &bound) {
    std::optional<Polynomial> factor = cofactor.divideExactly(bound.scale);
    return factor && searchUpperBound(rest + *factor * bound.limit, eliminate,
                                      accept, budget);
  };
  bool rising = sign.min >= 0;
  return tryBound({1, rising ? info.range.max : info.range.min}) ||
         llvm::any_of(rising ? info.upper : info.lower, tryBound);
}
