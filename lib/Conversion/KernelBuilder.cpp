//===- KernelBuilder.cpp - Writing scalar code, loops and buffers ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KernelBuilder.h"

#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Hardware/Machine.h"
#include "ascend/Interfaces/Parameters.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <numeric>

namespace mlir::ascend::tiles {

static int64_t clampToI32(int64_t number) {
  return std::clamp<int64_t>(number, INT32_MIN, INT32_MAX);
}

Index::Index(KernelBuilder &builder, Value value, int64_t least, int64_t most,
             int64_t factor)
    : builder(&builder), value(value), least(clampToI32(least)),
      most(clampToI32(most)), factor(factor > INT32_MAX ? 1 : factor) {}

Index Index::knownAtLeast(int64_t bound) const {
  Index tighter = *this;
  tighter.least = std::clamp(bound, least, most);
  return tighter;
}

template <typename Op>
Index Index::compute(const Index &a, const Index &b, int64_t least,
                     int64_t most, int64_t factor) {
  if (least == most)
    return least;
  KernelBuilder &builder = *(a.builder ? a.builder : b.builder);
  Value left = builder.get(a), right = builder.get(b);
  return {builder, Op::create(builder, left, right), least, most, factor};
}

bool operator==(const Index &a, const Index &b) {
  if (a.isConstant() && b.isConstant())
    return a.least == b.least;
  return a.value == b.value;
}

Index operator+(const Index &a, const Index &b) {
  if (a == 0 || b == 0)
    return a == 0 ? b : a;
  return Index::compute<arith::AddIOp>(a, b, a.least + b.least, a.most + b.most,
                                       std::gcd(a.factor, b.factor));
}

Index operator-(const Index &a, const Index &b) {
  if (a == b || b == 0)
    return a == b ? Index(0) : a;
  return Index::compute<arith::SubIOp>(a, b, a.least - b.most, a.most - b.least,
                                       std::gcd(a.factor, b.factor));
}

Index operator*(const Index &a, const Index &b) {
  if (a == 1 || b == 1)
    return a == 1 ? b : a;
  auto [least, most] = std::minmax(
      {a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most});
  return Index::compute<arith::MulIOp>(a, b, least, most, a.factor * b.factor);
}

Index operator/(const Index &a, const Index &divisor) {
  Index b = max(divisor, 1);
  if (b == 1)
    return a;
  using llvm::divideFloorSigned;
  bool isExact = b.isConstant() && a.factor % b.least == 0;
  return Index::compute<arith::DivSIOp>(
      a.least < 0 ? a - a % b : a, b,
      divideFloorSigned(a.least, a.least < 0 ? b.least : b.most),
      divideFloorSigned(a.most, a.most < 0 ? b.most : b.least),
      isExact ? a.factor / b.least : 1);
}

Index operator%(const Index &a, const Index &divisor) {
  Index b = max(divisor, 1);
  if (b.isConstant() && a.factor % b.least == 0)
    return 0;
  if (a.isConstant() && b.isConstant())
    return llvm::mod(a.least, b.least);
  if (a.least >= 0 && a.most < b.least)
    return a;
  Index rest =
      Index::compute<arith::RemSIOp>(a, b, a.least < 0 ? 1 - b.most : 0,
                                     b.most - 1, std::gcd(a.factor, b.factor));
  return a.least < 0 ? (rest + b).knownAtLeast(0) % b : rest;
}

Index min(const Index &a, const Index &b) {
  if (a.most <= b.least || b.most <= a.least)
    return a.most <= b.least ? a : b;
  return Index::compute<arith::MinSIOp>(a, b, std::min(a.least, b.least),
                                        std::min(a.most, b.most),
                                        std::gcd(a.factor, b.factor));
}

Index max(const Index &a, const Index &b) {
  if (a.most <= b.least || b.most <= a.least)
    return a.most <= b.least ? b : a;
  return Index::compute<arith::MaxSIOp>(a, b, std::max(a.least, b.least),
                                        std::max(a.most, b.most),
                                        std::gcd(a.factor, b.factor));
}

Index ceilDiv(const Index &a, const Index &b) {
  return a % b == 0 ? a / b : (a + (b - 1)) / b;
}

Index roundUp(const Index &a, int64_t unit) {
  return a % unit == 0 ? a : ceilDiv(a, unit) * unit;
}

Type getElementType(Value tensor) {
  return cast<ascendc::BaseTensorType>(tensor.getType()).getElementType();
}

int64_t getElementBytes(Value tensor) {
  return getElementType(tensor).getIntOrFloatBitWidth() / 8;
}

int64_t getBlockLanes(Value tensor) {
  return blockBytes / getElementBytes(tensor);
}

KernelBuilder::KernelBuilder(Location loc, Block *entry)
    : ImplicitLocOpBuilder(loc, loc.getContext()), entry(entry) {
  setInsertionPointToEnd(entry);
}

Value KernelBuilder::get(const Argument &argument) {
  const Index &number = argument.number;
  if (argument.value || !number.isConstant())
    return argument.value ? argument.value : number.value;
  overflowed |= number.least != clampToI32(number.least);
  return getConstant(getI32IntegerAttr(clampToI32(number.least)));
}

Value KernelBuilder::getConstant(TypedAttr constant) {
  Value &known = constants[constant];
  if (!known) {
    OpBuilder first = OpBuilder::atBlockBegin(entry);
    known = arith::ConstantOp::create(first, getLoc(), constant);
  }
  return known;
}

void KernelBuilder::emit(StringRef name, ArrayRef<Argument> operands,
                         ArrayRef<NamedAttribute> attributes) {
  OperationState state(getLoc(), name);
  for (const Argument &operand : operands)
    state.addOperands(get(operand));
  state.addAttributes(attributes);
  OpBuilder::create(state);
}

Value KernelBuilder::construct(Type type, ArrayRef<Argument> fields,
                               std::pair<StringRef, Type> enumField) {
  SmallVector<Value> values;
  SmallVector<Type> types;
  for (auto [argument, field] : llvm::zip_first(fields, getFields(type))) {
    values.push_back(get(argument));
    if (field.name == enumField.first)
      types.push_back(enumField.second);
    else if (field.bits > 1)
      types.push_back(getIntegerType(field.bits, /*isSigned=*/false));
    else
      types.push_back(values.back().getType());
  }
  return ascendc::ConstructOp::create(*this, type, values,
                                      getTypeArrayAttr(types));
}

Value KernelBuilder::allocate(ascendc::TPosition position, Type element,
                              int64_t count) {
  int64_t bytes = count * element.getIntOrFloatBitWidth() / 8;
  return BufferOp::create(*this,
                          ascendc::LocalTensorType::get({count}, element),
                          position, getI64IntegerAttr(bytes));
}

Value KernelBuilder::at(Value tensor, const Index &offset) {
  if (offset == 0)
    return tensor;
  if (isa<ascendc::GlobalTensorType>(tensor.getType()))
    return ascendc::GlobalTensorSubindexOp::create(*this, tensor.getType(),
                                                   tensor, get(offset));
  return ascendc::LocalTensorSubindexOp::create(
      *this, ascendc::LocalTensorType::get(getElementType(tensor)), tensor,
      get(offset));
}

Value KernelBuilder::reinterpret(Value tensor, Type element) {
  if (getElementType(tensor) == element)
    return tensor;
  return ascendc::ReinterpretCastOp::create(
      *this, ascendc::LocalTensorType::get(element), tensor);
}

void KernelBuilder::loop(const Index &first, const Index &end,
                         const Index &step, function_ref<void(Index)> body) {
  auto op = scf::ForOp::create(*this, get(first), get(end), get(step));
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.getBody());
  int64_t factor = std::max<int64_t>(std::gcd(first.factor, step.factor), 1);
  int64_t last = end.most - 1 - llvm::mod(end.most - 1, factor);
  body({*this, op.getInductionVar(), first.least, std::max(last, first.least),
        factor});
}

void KernelBuilder::repeat(const Index &count, function_ref<void(Index)> body) {

  if (count.most <= 1)
    return ifPositive(count, [&] { body(0); });
  if (!count.isConstant() || count.most > maxUnrolled)
    return loop(0, count, 1, body);
  for (int64_t number = 0; number < count.most; ++number)
    body(number);
}

void KernelBuilder::forEachPiece(const Index &total, int64_t limit,
                                 function_ref<void(Index, Index)> body) {
  if (total.most <= limit)
    return body(0, total);
  repeat(ceilDiv(total, limit), [&](Index piece) {
    Index start = piece * limit;
    body(start, min(total - start, limit).knownAtLeast(1));
  });
}

void KernelBuilder::ifPositive(const Index &number, function_ref<void()> body) {
  if (number.least > 0)
    return body();
  if (number.most > 0)
    ifElse(arith::CmpIOp::create(*this, arith::CmpIPredicate::sgt, get(number),
                                 get(0)),
           body);
}

void KernelBuilder::ifElse(Value condition, function_ref<void()> ifTrue,
                           function_ref<void()> ifFalse) {
  if (condition == constants.lookup(getBoolAttr(true)))
    return ifTrue();
  auto op = scf::IfOp::create(*this, condition, static_cast<bool>(ifFalse));
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.thenBlock());
  ifTrue();
  if (!ifFalse)
    return;
  setInsertionPointToStart(op.elseBlock());
  ifFalse();
}

Value KernelBuilder::isFirstIteration(Block *block) {
  Value all = getFlag(true);
  for (Block *inner = getInsertionBlock(); inner != block;
       inner = inner->getParentOp()->getBlock())
    if (auto op = dyn_cast<scf::ForOp>(inner->getParentOp()))
      all = createOrFold<arith::AndIOp>(
          arith::CmpIOp::create(*this, arith::CmpIPredicate::eq,
                                op.getInductionVar(), op.getLowerBound()),
          all);
  return all;
}

} // namespace mlir::ascend::tiles
