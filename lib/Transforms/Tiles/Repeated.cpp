//===- Repeated.cpp - Many executions of an op as a few instructions ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Repeated.h"

#include "Transforms/Tiles/Tensors.h"
#include "ascend/Analysis/Dependence.h"
#include "ascend/Dialect/AscendC/CopyOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Hardware/Limits.h"
#include "ascend/Interfaces/Parameters.h"
#include "ascend/Interfaces/Roles.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;
using Instruction = Repeated::Instruction;
using Instructions = SmallVector<Instruction, 1>;
using Kept = Repeated::Kept;
using Number = Repeated::Number;
using Struct = Repeated::Struct;

static constexpr unsigned dst = 0, src = 1, copyParameters = 2;
static constexpr StringLiteral setsMask = "isSetMask";

static Number &getField(Struct &parameters, const Twine &name) {
  return parameters.fields[*findField(parameters.type, name.str())];
}

/// A struct as its default constructor leaves it, up to the field `last`.
static Struct getDefaultStruct(Type type, StringRef last) {
  Struct parameters{type};
  for (const Field &field :
       getFields(type).take_front(*findField(type, last) + 1))
    parameters.fields.push_back({field.initial});
  return parameters;
}

/// What the fields of repeat parameters call each tensor operand.
static ArrayRef<StringRef> getPrefixes(Type type) {
  static constexpr StringRef unary[] = {"dst", "src"},
                             binary[] = {"dst", "src0", "src1"};
  if (isa<ascendc::UnaryRepeatParamsType>(type))
    return unary;
  return binary;
}

namespace {
/// Each `plan` method gives no instructions if its form does not apply.
class Planner : RepeatRequest {
public:
  Planner(KernelAccesses &kernel, const RepeatRequest &request)
      : RepeatRequest(request), kernel(kernel) {}

  Instructions plan();
  bool isEncodable(const Instruction &instruction) const;

private:
  Instructions planLonger(OpOperand &count, int64_t elements);
  Instructions planMasked(const Elementwise &parts, int64_t elements);
  Instructions planMoreRepeats();
  Instructions planCountedCopy(int64_t elements);
  Instructions planBursts(Instruction copy, Struct parameters);
  Instructions planFractals(Struct parameters);

  /// The op as it is, or only its first `count` operands.
  Instruction keep(std::optional<unsigned> count = std::nullopt) const;
  std::optional<Struct> readStruct(unsigned operand) const;
  bool overlapsItself(const OpEffects &effects) const;
  int64_t getSize(unsigned operand) const {
    return getElementSize(op->getOperand(operand));
  }
  std::optional<Memory> getMemory(unsigned operand) const {
    return kernel.getMemory(op->getOperand(operand));
  }

  KernelAccesses &kernel;
};
} // namespace

Instruction Planner::keep(std::optional<unsigned> count) const {
  Instruction instruction{op->getName()};
  for (unsigned operand : llvm::seq(count.value_or(op->getNumOperands())))
    instruction.operands.emplace_back(Kept{operand});
  return instruction;
}

std::optional<Struct> Planner::readStruct(unsigned operand) const {
  auto construct =
      op->getOperand(operand).getDefiningOp<ascendc::ConstructOp>();
  // The model sees through a struct only if nothing changes it.
  if (!construct ||
      llvm::any_of(kernel.getBehavior(op).symbols,
                   [](const Symbol &symbol) { return symbol.field; }))
    return std::nullopt;
  ArrayRef<Field> fields = getFields(construct.getType());
  Struct parameters{construct.getType()};
  for (auto [field, argument] : llvm::zip(fields, construct.getOperands())) {
    std::optional<int64_t> value = field.bits ? getConstant(argument) : 0;
    if (!value)
      return std::nullopt;
    parameters.fields.push_back({field.convert(*value)});
  }
  if (fields.empty() || parameters.fields.empty())
    return std::nullopt;
  return parameters;
}

/// A destination may coincide with a source, but not overlap it otherwise.
bool Planner::overlapsItself(const OpEffects &effects) const {
  for (const ByteAccess &write : effects.accesses)
    for (const ByteAccess &read : effects.accesses)
      if (write.writes && !write.scratch && read.reads &&
          !isSamePlace(write, read) &&
          mayConflict(kernel, write, read, {op->getBlock()}))
        return true;
  return false;
}

Instructions Planner::plan() {
  const OpEffects *effects = kernel.getEffects(op);
  if (!effects || effects->accesses.empty() ||
      effects->writesState != State::None || overlapsItself(*effects))
    return {};

  if (OpOperand *count = getCountOperand(op)) {
    int64_t elements = getConstant(count->get()).value_or(0);
    if (elements < 1 || elements > INT32_MAX / times)
      return {};
    std::optional<Elementwise> parts = getElementwise(op);
    if (!parts && elements * getSize(src) % blockBytes)
      return {};
    if (Instructions longer = planLonger(*count, elements); !longer.empty())
      return longer;
    return parts ? planMasked(*parts, elements) : planCountedCopy(elements);
  }
  if (!getCopy(op))
    return planMoreRepeats();
  std::optional<Struct> parameters = readStruct(copyParameters);
  if (!parameters)
    return {};
  if (isa<ascendc::LoadData2dParamsType>(parameters->type))
    return planFractals(*parameters);
  if (isa<ascendc::DataCopyL0Op, ascendc::DataCopyPadL0Op,
          ascendc::DataCopyPadL0ExtOp, ascendc::DataCopyPadL2Op,
          ascendc::DataCopyPadL2ExtOp>(op))
    return planBursts(keep(), *parameters);
  return {};
}

Instructions Planner::planLonger(OpOperand &count, int64_t elements) {
  for (const ByteAccess &access : kernel.getEffects(op)->accesses) {
    unsigned operand = access.operand->getOperandNumber();
    int64_t bytes = elements * getSize(operand);
    // A copy to BT or FB has a larger unit, to which it rounds down.
    if (!access.scratch && (strides[operand] != bytes ||
                            access.bytes.asConstant().value_or(bytes) != bytes))
      return {};
  }
  Instruction longer = keep();
  longer.operands[count.getOperandNumber()] = Number{.perTime = elements};
  return {longer};
}

Instructions Planner::planMasked(const Elementwise &parts, int64_t elements) {
  MLIRContext *context = op->getContext();
  StringRef stem = op->getName().getStringRef();
  if (!stem.consume_back("_l2"))
    return {};
  auto name = RegisteredOperationName::lookup((stem + "_l0").str(), context);
  unsigned tensors = 1 + parts.sources.size();
  int64_t widest = std::max(getSize(dst), getSize(tensors - 1));
  if (!name || (widest != 2 && widest != 4) || times > maxRepeats)
    return {};
  for (int64_t stride : ArrayRef(strides).take_front(tensors))
    if (stride % blockBytes || stride < 0 ||
        stride / blockBytes > maxRepeatStride)
      return {};

  // Duplicate has two strides where the others have a struct of them.
  Instruction tail{*name};
  if (parts.sources.empty()) {
    tail.operands = {Number{1}, Number{strides[dst] / blockBytes}};
  } else {
    Struct parameters =
        tensors == 2
            ? getDefaultStruct(ascendc::UnaryRepeatParamsType::get(context),
                               "srcRepStride")
            : getDefaultStruct(ascendc::BinaryRepeatParamsType::get(context),
                               "src1RepStride");
    for (auto [prefix, stride] :
         llvm::zip(getPrefixes(parameters.type), strides))
      getField(parameters, prefix + "RepStride") = {stride / blockBytes};
    tail.operands = {parameters};
  }

  Instructions columns;
  int64_t lanes = repeatBytes / widest;
  for (int64_t first = 0; first < elements; first += lanes) {
    if (int64_t(columns.size()) == times)
      return {};
    Instruction &column = columns.emplace_back(keep(op->getNumOperands() - 1));
    column.name = *name;
    for (unsigned tensor : llvm::seq(tensors))
      column.operands[tensor] = Kept{tensor, first * getSize(tensor)};
    column.operands.append(
        {Number{.base = std::min(lanes, elements - first), .bits = 64},
         Number{.perTime = 1}});
    llvm::append_range(column.operands, tail.operands);
  }
  return columns;
}

Instructions Planner::planMoreRepeats() {
  // The bits of a comparison or a selection advance by no stride of ours.
  unsigned last = op->getNumOperands() - 1;
  if (!isa<ascendc::UnaryRepeatParamsType, ascendc::BinaryRepeatParamsType>(
          op->getOperand(last).getType()) ||
      !op->hasAttr(setsMask) || op->hasAttr("cmpMode") ||
      op->hasAttr("selMode") ||
      !llvm::all_of(kernel.getEffects(op)->accesses,
                    [](const ByteAccess &a) { return a.bytes.isKnown(); }))
    return {};
  std::optional<Struct> parameters = readStruct(last);
  int64_t repeats = getConstant(op->getOperand(last - 1)).value_or(0);
  if (!parameters || repeats < 1 || repeats > maxRepeats / times ||
      parameters->fields.size() < 2 * getPrefixes(parameters->type).size())
    return {};
  for (auto [prefix, stride] :
       llvm::zip(getPrefixes(parameters->type), strides)) {
    Number &field = getField(*parameters, prefix + "RepStride");
    if (repeats == 1)
      field = {stride / blockBytes};
    if (stride != repeats * field.base * blockBytes)
      return {};
  }
  Instruction more = keep(last - 1);
  more.operands.append({Number{.perTime = repeats}, *parameters});
  return {more};
}

Instructions Planner::planCountedCopy(int64_t elements) {
  MLIRContext *context = op->getContext();
  Struct parameters =
      getDefaultStruct(ascendc::DataCopyParamsType::get(context), "dstStride");
  getField(parameters, "blockLen") = {elements * getSize(src) / blockBytes};
  Instruction copy = keep();
  copy.name = OperationName(ascendc::DataCopyL0Op::getOperationName(), context);
  return planBursts(copy, parameters);
}

Instructions Planner::planBursts(Instruction copy, Struct parameters) {
  if (parameters.fields.size() <= *findField(parameters.type, "dstStride") ||
      getSize(dst) != getSize(src) || getMemory(dst) == Memory::BT ||
      getMemory(dst) == Memory::FB)
    return {};
  int64_t bursts = getField(parameters, "blockCount").base,
          length = getField(parameters, "blockLen").base;
  if (bursts < 1 || length < 1 || bursts > maxCopyRows / times)
    return {};

  // A padded copy counts in bytes, but its gaps in local memory in blocks.
  bool countsBytes = !isa<ascendc::DataCopyL0Op, ascendc::DataCopyL2Op>(op);
  int64_t padding = 0;
  if (unsigned pad = copyParameters + 1; pad < op->getNumOperands()) {
    std::optional<Struct> pads = readStruct(pad);
    if (!pads || pads->fields.size() <= *findField(pads->type, "rightPadding"))
      return {};
    padding = getField(*pads, "leftPadding").base +
              getField(*pads, "rightPadding").base;
  }
  for (unsigned operand : {dst, src}) {
    int64_t unit = blockBytes, row = length * blockBytes;
    if (countsBytes && getMemory(operand) == Memory::GM)
      unit = 1, row = length;
    else if (countsBytes)
      row = llvm::alignTo(length + padding * getSize(dst), blockBytes);
    Number &gap =
        getField(parameters, operand == dst ? "dstStride" : "srcStride");
    if (bursts == 1)
      gap = {(strides[operand] - row) / unit};
    if (strides[operand] != bursts * (row + gap.base * unit))
      return {};
  }
  getField(parameters, "blockCount") = {.perTime = bursts};
  copy.operands[copyParameters] = parameters;
  return {copy};
}

/// Where the repeats do not run on from one execution into the next, the two
/// change places: one load for each old repeat.
Instructions Planner::planFractals(Struct parameters) {
  if (parameters.fields.size() != getFields(parameters.type).size() ||
      strides[dst] % fractalBytes || strides[src] % fractalBytes ||
      getField(parameters, "addrMode").base)
    return {};
  Number &repeatTimes = getField(parameters, "repeatTimes"),
         &srcStride = getField(parameters, "srcStride"),
         &dstGap = getField(parameters, "dstGap");
  int64_t repeats = repeatTimes.base, from = srcStride.base * fractalBytes,
          to = (dstGap.base + 1) * fractalBytes, pieces = 1;
  if (strides[src] == repeats * from && strides[dst] == repeats * to) {
    repeatTimes = {.perTime = repeats};
  } else {
    pieces = repeats;
    repeatTimes = {.perTime = 1};
    srcStride = {strides[src] / fractalBytes};
    dstGap = {strides[dst] / fractalBytes - 1};
  }
  Instructions loads;
  for (int64_t piece : llvm::seq(pieces))
    loads.push_back(
        {op->getName(),
         {Kept{dst, piece * to}, Kept{src, piece * from}, parameters}});
  return loads;
}

bool Planner::isEncodable(const Instruction &instruction) const {
  return llvm::all_of(instruction.operands, [&](const auto &operand) {
    if (auto *kept = std::get_if<Kept>(&operand)) {
      Value value = op->getOperand(kept->operand);
      return isTensorOrPointer(value.getType()) || isUniform(value);
    }
    auto *parameters = std::get_if<Struct>(&operand);
    if (!parameters)
      return true;
    return llvm::all_of(
        llvm::zip(parameters->fields, getFields(parameters->type)),
        [&](auto pair) {
          auto [number, field] = pair;
          int64_t most = number.base + number.perTime * times;
          return most <= INT32_MAX && field.convert(most) == most;
        });
  });
}

std::optional<Repeated> Repeated::plan(KernelAccesses &kernel,
                                       const RepeatRequest &request) {
  Planner planner(kernel, request);
  Instructions instructions = planner.plan();
  if (instructions.empty() || !planner.isEncodable(instructions.front()) ||
      int64_t(instructions.size()) >= std::max<int64_t>(request.times, 2))
    return std::nullopt;
  return Repeated(request.op, std::move(instructions));
}

//===----------------------------------------------------------------------===//
// Emitting
//===----------------------------------------------------------------------===//

static Value create(OpBuilder &builder, Location location, Number number,
                    OpFoldResult times) {
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(builder, location, value, number.bits);
  };
  std::optional<int64_t> known =
      number.perTime ? getConstantIntValue(times) : 0;
  if (known)
    return constant(number.base + number.perTime * *known);
  return builder.createOrFold<arith::MulIOp>(location, cast<Value>(times),
                                             constant(number.perTime));
}

static Value create(OpBuilder &builder, Location location,
                    const Struct &parameters, OpFoldResult times) {
  SmallVector<Value> values;
  SmallVector<Type> types;
  for (auto [given, field] :
       llvm::zip(parameters.fields, getFields(parameters.type))) {
    Number number = given;
    number.bits = field.bits == 1 ? 1 : 32;
    values.push_back(create(builder, location, number, times));
    types.push_back(field.bits == 1
                        ? builder.getI1Type()
                        : builder.getIntegerType(field.bits, false));
  }
  return ascendc::ConstructOp::create(builder, location, parameters.type,
                                      values, builder.getTypeArrayAttr(types));
}

void Repeated::emit(OpBuilder &builder, ValueRange operands,
                    OpFoldResult times) const {
  Location location = op->getLoc();
  // The instructions of one op share their struct.
  Value shared;
  for (const Instruction &instruction : instructions) {
    OperationState state(location, instruction.name);
    for (const auto &operand : instruction.operands) {
      if (auto *number = std::get_if<Number>(&operand)) {
        state.addOperands(create(builder, location, *number, times));
      } else if (auto *kept = std::get_if<Kept>(&operand)) {
        Value value = operands[kept->operand];
        state.addOperands(createView(
            builder, location, value,
            builder.getIndexAttr(kept->shift / getElementSize(value))));
      } else {
        if (!shared)
          shared = create(builder, location, std::get<Struct>(operand), times);
        state.addOperands(shared);
      }
    }
    state.addAttributes(op->getAttrDictionary().getValue());
    if (instruction.name != op->getName() &&
        llvm::is_contained(instruction.name.getAttributeNames(), setsMask))
      state.attributes.set(setsMask, builder.getUnitAttr());
    builder.create(state);
  }
}
