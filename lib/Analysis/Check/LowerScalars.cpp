//===- LowerScalars.cpp - Lowers scalar code to terms ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// Integers of 32 bits and more are taken never to overflow.
static bool isNarrow(Type type) {
  return type.isInteger() && type.getIntOrFloatBitWidth() < 32;
}

Interval Lowering::getTypeRange(Type type) {
  bool isUnsigned = type.isUnsignedInteger() || type.isInteger(1);
  if (!isNarrow(type))
    return isUnsigned ? Interval::atLeast(0) : Interval();
  int64_t count = int64_t(1) << type.getIntOrFloatBitWidth();
  return isUnsigned ? Interval{0, count - 1}
                    : Interval{-count / 2, (count - 1) / 2};
}

Lowering::Meanings Lowering::getMeanings(ValueRange values) {
  return llvm::map_to_vector<2>(
      values, [&](Value value) { return meanings.lookup(value); });
}

Term Lowering::abbreviate(const Term &term) {
  const Atom *symbol = createVariable(getContext().getRange(term));
  emit(Assign{symbol, term});
  return Term(symbol);
}

void Lowering::define(Value value, Meaning meaning) {
  Term &term = meaning.scalar;
  if (term.isLost())
    term = choose(Source::Unknown, value.getType());
  else if (term.getSize() > maxTermSize)
    term = abbreviate(term);
  meanings[value] = std::move(meaning);
}

/// The values that `results` has nothing for are unknown.
void Lowering::define(ValueRange values, const Meanings &results) {
  for (auto [index, value] : llvm::enumerate(values))
    define(value,
           index < results.size() ? results[index] : createUnknown(value));
}

Term Lowering::createInput(std::string name, Interval range, bool isFloat) {
  const Atom *symbol = createSymbol(Source::Input, range);
  program.inputs.push_back({symbol, std::move(name), isFloat});
  return Term(symbol);
}

Term Lowering::choose(Source source, Type type, ArrayRef<Term> inputs,
                      const Site *site, Operation *op) {
  const Atom *symbol = createSymbol(source, getTypeRange(type));
  emit(Choose{symbol, SmallVector<Term, 0>(inputs), site, op});
  return Term(symbol);
}

Meaning Lowering::createUnknown(Value value) {
  if (value.getType().isIntOrIndexOrFloat())
    return {choose(Source::Unknown, value.getType())};
  return {.object = &createObject(value)};
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

Term Lowering::convert(const Term &value, Type to) {
  Interval range = getTypeRange(to);
  if (!isNarrow(to) || getContext().proves(value, range))
    return value;
  return mod(value - range.lo, range.hi - range.lo + 1) + range.lo;
}

static bool hasNumberPast32Bits(const Term &term) {
  return !llvm::isInt<32>(term.getOffset()) ||
         llvm::any_of(term.getSummands(), [](auto summand) {
           return !llvm::isInt<32>(summand.factor) ||
                  llvm::any_of(summand.atom->operands, hasNumberPast32Bits);
         });
}

/// A cast to 32 bits is taken not to overflow, unless the value is made of
/// larger numbers. So an unsigned value may be held as a negative one, until it
/// is widened.
Term Lowering::lowerCast(Value value, Type to) {
  if (value.getType().isUnsignedInteger(32) && to.isInteger(64))
    return getUnsigned(value);
  Term term = getScalar(value);
  constexpr int64_t half = int64_t(1) << 31;
  if (to.isSignlessInteger(32) && hasNumberPast32Bits(term) &&
      !getContext().proves(term, {-half, half - 1}))
    return mod(term + half, 2 * half) - half;
  return convert(term, to);
}

Term Lowering::getUnsigned(Value value) {
  Term term = getScalar(value);
  if (getContext().provesAtLeast(term, 0))
    return term;
  Type type = value.getType();
  if (type.isIndex() || type.getIntOrFloatBitWidth() > 32)
    return select(isAtLeast(term, 0), term,
                  Term(createSymbol(Source::Unknown, Interval::atLeast(0))));
  return term + select(isAtLeast(term, 0), 0,
                       int64_t(1) << type.getIntOrFloatBitWidth());
}

/// C's division rounds towards zero.
Term Lowering::getQuotient(const Term &a, const Term &b) {
  const Facts &context = getContext();
  return context.provesAtLeast(a, 0) && context.provesAtLeast(b, 0)
             ? floorDiv(a, b)
             : truncDiv(a, b);
}

Term Lowering::getRemainder(const Term &a, const Term &b) {
  Term divisor =
      getContext().provesAtLeast(b, 0) ? b : select(isAtLeast(b, 0), b, -b);
  Term floored = mod(a, divisor);
  if (getContext().provesAtLeast(a, 0))
    return floored;
  Term result = select(isAtLeast(a, 0), floored, -mod(-a, divisor));
  if (const Atom *atom = result.getAtom();
      atom && atom->kind == Atom::Kind::Select && result.getOffset() == 0)
    remainders[atom] = floored;
  return result;
}

/// An index or an event id that is `i % 2` rotates only if it is not negative.
/// That is asked once, here, and taken for granted afterwards.
Term Lowering::requireRemaindersNonNegative(Operation *op, const Term &term) {
  if (remainders.empty())
    return term;
  return term.replace([&](const Atom *atom) -> std::optional<Term> {
    auto found = remainders.find(atom);
    if (found == remainders.end())
      return atom->kind == Atom::Kind::Product ? std::nullopt
                                               : std::optional(Term(atom));
    if (Requirement *requirement =
            require(FindingKind::OutOfBounds, op, isLess(Term(atom), 0),
                    "the remainder that it rotates on is never negative"))
      requirement->describe("it rotates on a remainder that is {}", Term(atom));
    return found->second;
  });
}

static Term compare(arith::CmpIPredicate predicate, const Term &a,
                    const Term &b) {
  using enum arith::CmpIPredicate;
  if (predicate == eq || predicate == ne)
    return predicate == eq ? isEqual(a, b) : negate(isEqual(a, b));
  if (predicate == slt || predicate == ult)
    return isLess(a, b);
  if (predicate == sgt || predicate == ugt)
    return isLess(b, a);
  return predicate == sge || predicate == uge ? isAtLeast(a, b)
                                              : isAtLeast(b, a);
}

std::optional<Term> Lowering::lowerArithmetic(Operation *op) {
  using namespace arith;
  auto comparison = dyn_cast<CmpIOp>(op);
  bool isUnsigned =
      comparison
          ? comparison.getPredicate() >= CmpIPredicate::ult
          : isa<DivUIOp, RemUIOp, CeilDivUIOp, ShRUIOp, MinUIOp, MaxUIOp>(op);
  bool isBoolean = op->getOperand(0).getType().isInteger(1);
  auto read = [&](Value value) {
    return isUnsigned ? getUnsigned(value) : getScalar(value);
  };
  Term a = read(op->getOperand(0)), b = read(op->getOperand(1));
  if (comparison)
    return compare(comparison.getPredicate(), a, b);
  if (isa<AndIOp>(op))
    return bitAnd(a, b);
  if (isa<OrIOp>(op))
    return isBoolean ? either(a, b) : a + b - bitAnd(a, b);
  if (isa<XOrIOp>(op) && isBoolean)
    return b == 1 ? negate(a) : negate(isEqual(a, b));
  if (isBoolean)
    return std::nullopt;

  constexpr int64_t maxShift = 31;
  std::optional<int64_t> shift = b.getConstant();
  if (isa<ShLIOp, ShRSIOp, ShRUIOp>(op) &&
      (!shift || *shift < 0 || *shift > maxShift))
    return std::nullopt;
  auto result =
      llvm::TypeSwitch<Operation *, std::optional<Term>>(op)
          .Case([&](AddIOp) { return a + b; })
          .Case([&](SubIOp) { return a - b; })
          .Case([&](MulIOp) { return a * b; })
          .Case([&](XOrIOp) { return a + b - 2 * bitAnd(a, b); })
          .Case([&](ShLIOp) { return a * (int64_t(1) << *shift); })
          .Case<ShRSIOp, ShRUIOp>(
              [&](auto) { return floorDiv(a, int64_t(1) << *shift); })
          .Case([&](DivSIOp) { return getQuotient(a, b); })
          .Case([&](RemSIOp) { return getRemainder(a, b); })
          .Case<DivUIOp, FloorDivSIOp>([&](auto) { return floorDiv(a, b); })
          .Case([&](RemUIOp) { return mod(a, b); })
          // This is how it is written in Ascend C.
          .Case<CeilDivSIOp, CeilDivUIOp>(
              [&](auto) { return getQuotient(a + b - 1, b); })
          .Case<MinSIOp, MinUIOp>([&](auto) {
            return getContext().simplify(select(isAtLeast(a, b), b, a));
          })
          .Case<MaxSIOp, MaxUIOp>([&](auto) {
            return getContext().simplify(select(isAtLeast(a, b), a, b));
          })
          .Default(std::nullopt);
  return result ? convert(*result, op->getResult(0).getType()) : result;
}

Term Lowering::translate(AffineExpr expr, ArrayRef<Term> symbols) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Term a = translate(binary.getLHS(), symbols);
  Term b = translate(binary.getRHS(), symbols);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return a + b;
  case AffineExprKind::Mul:
    return a * b;
  case AffineExprKind::Mod:
    return mod(a, b);
  case AffineExprKind::FloorDiv:
    return floorDiv(a, b);
  default:
    return ceilDiv(a, b);
  }
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

static Term compare(arith::CmpFPredicate predicate, const Term &a,
                    const Term &b) {
  using enum arith::CmpFPredicate;
  auto isAmong = [&](auto... predicates) {
    return ((predicate == predicates) || ...);
  };
  Term isOrdered = bitAnd(isLess(a, firstNaN), isLess(b, firstNaN));
  Term ifOrdered = isAmong(OEQ, UEQ)   ? isEqual(a, b)
                   : isAmong(ONE, UNE) ? negate(isEqual(a, b))
                   : isAmong(OGT, UGT) ? isLess(b, a)
                   : isAmong(OGE, UGE) ? isAtLeast(a, b)
                   : isAmong(OLT, ULT) ? isLess(a, b)
                   : isAmong(OLE, ULE) ? isAtLeast(b, a)
                                       : Term(isAmong(ORD, AlwaysTrue));
  return predicate <= ORD ? bitAnd(isOrdered, ifOrdered)
                          : either(negate(isOrdered), ifOrdered);
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

std::optional<Term> Lowering::lowerCoreQuery(Operation *op) {
  auto get = [&](StringRef name, Interval range) {
    auto [entry, isNew] = coreQueries.try_emplace(name);
    if (isNew) {
      entry->second = createInput(name.str(), range);
      program.inputs.back().isOfCore = true;
    }
    return entry->second;
  };
  if (isa<ascendc::AscendIsAicOp, ascendc::AscendIsAivOp>(op)) {
    Term isCube = get("ASCEND_IS_AIC", {0, 1});
    return isa<ascendc::AscendIsAicOp>(op) ? isCube : negate(isCube);
  }
  if (isa<ascendc::GetSubBlockIdxOp>(op))
    return get("the sub-block index", {0, 1});
  if (!isa<ascendc::GetBlockIdxOp, ascendc::GetBlockNumOp>(op))
    return std::nullopt;
  Term index = get("the block index", Interval::atLeast(0));
  if (isa<ascendc::GetBlockIdxOp>(op))
    return index;
  Term count = get("the number of blocks", Interval::atLeast(1));
  program.launchCondition = isLess(index, count);
  return count;
}

static std::optional<Term> getConstant(Attribute value, Type type) {
  if (auto number = dyn_cast<FloatAttr>(value))
    return getRank(number.getValue());
  auto integer = dyn_cast<IntegerAttr>(value);
  if (!integer || !type.isIntOrIndex())
    return std::nullopt;
  APInt bits = integer.getValue();
  if (type.isUnsignedInteger() || type.isInteger(1))
    bits = bits.zext(bits.getBitWidth() + 1);
  return bits.trySExtValue();
}

std::optional<Term> Lowering::lowerScalar(Operation *op) {
  Type type = op->getResult(0).getType();
  if (Attribute value; matchPattern(op, m_Constant(&value)))
    return getConstant(value, type);
  if (op->getNumOperands() == 0)
    return lowerCoreQuery(op);
  if (isa<arith::SelectOp>(op) ||
      !llvm::all_of(op->getOperandTypes(),
                    [](Type operand) { return operand.isIntOrIndexOrFloat(); }))
    return std::nullopt;

  Value first = op->getOperand(0);
  bool isCast = op->getName().getStringRef() == "emitc.cast";
  StringRef dialect = op->getName().getDialectNamespace();
  if (!isCast && dialect != "arith" && dialect != "math")
    return std::nullopt;
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return compare(comparison.getPredicate(), getScalar(first),
                   getScalar(comparison.getRhs()));
  if (isa<arith::ExtFOp>(op))
    return getScalar(first);
  if (!type.isIntOrIndex() || !first.getType().isIntOrIndex()) {
    SmallVector<Term> inputs;
    for (Value operand : op->getOperands())
      inputs.push_back(getScalar(operand));
    return choose(Source::Data, type, inputs, /*site=*/nullptr, op);
  }

  if (isa<arith::ExtUIOp, arith::IndexCastUIOp>(op))
    return convert(getUnsigned(first), type);
  // In Ascend C an i1 is a bool.
  if (isCast || isa<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>(op))
    return type.isInteger(1) ? negate(isEqual(getScalar(first), 0))
                             : lowerCast(first, type);
  return op->getNumOperands() == 2 ? lowerArithmetic(op) : std::nullopt;
}
