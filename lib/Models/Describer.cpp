//===- Describer.cpp - The vocabulary in which models are written ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Describer.h"

#include "Surroundings.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "ascend/Interfaces/Parameters.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::ascend;

std::optional<int64_t> ascend::getElementBytes(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || !shaped.getElementType().isIntOrFloat())
    return std::nullopt;
  unsigned bits = shaped.getElementTypeBitWidth();
  if (bits == 1)
    return 1;
  if (bits < 8 || bits > 64 || !llvm::isPowerOf2_32(bits))
    return std::nullopt;
  return bits / 8;
}

Describer::Describer(Operation *op, const Model &model,
                     const BehaviorQuery &query)
    : op(op), chip(query.chip), query(query) {
  behavior.opaque = model.opaque;
  model.describe(*this);
  if (behavior.opaque) {
    behavior = {.readsState = State::All,
                .writesState = State::All,
                .opaque = true,
                .needsTPipe = behavior.needsTPipe};
    elementwise.reset();
    return;
  }
  for (OpOperand &operand : op->getOpOperands()) {
    if (!isObject(operand.get().getType()))
      continue;
    if (model.changes(operand))
      behavior.writesState |= State::Objects;
    if (getMutationOf(operand.get()) != Mutation::Never)
      behavior.readsState |= State::Objects;
  }
}

//===----------------------------------------------------------------------===//
// Questions
//===----------------------------------------------------------------------===//

static bool isNamed(Operation *op, StringRef name) {
  return op && op->getName().getStringRef() == name;
}

/// The value as C++ has it, if it is a constant or a cast of one.
static std::optional<int64_t> getConstant(Value value) {
  Type type = value.getType();
  if (!type.isIntOrIndex())
    return std::nullopt;
  APInt bits;
  if (Operation *cast = value.getDefiningOp(); isNamed(cast, "emitc.cast")) {
    Value source = cast->getOperand(0);
    if (isNamed(source.getDefiningOp(), "emitc.cast"))
      return std::nullopt;
    std::optional<int64_t> constant = getConstant(source);
    if (!constant || type.isInteger(1))
      return constant ? std::optional<int64_t>(*constant != 0) : std::nullopt;
    bits = APInt(64, *constant)
               .sextOrTrunc(type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
  } else if (!matchPattern(value, m_ConstantInt(&bits))) {
    return std::nullopt;
  }
  if (bits.getBitWidth() == 0 || bits.getBitWidth() > 64)
    return std::nullopt;
  if (type.isUnsignedInteger() || type.isInteger(1))
    return bits.getZExtValue();
  return bits.getSExtValue();
}

Size Describer::getSymbol(Symbol symbol) {
  auto *found = llvm::find_if(behavior.symbols, [&](const Symbol &other) {
    return other.value == symbol.value && other.field == symbol.field;
  });
  unsigned position = found - behavior.symbols.begin();
  if (found == behavior.symbols.end())
    behavior.symbols.push_back(symbol);
  return getAffineSymbolExpr(position, op->getContext());
}

Size Describer::convert(Value value, unsigned bits) {
  Type type = value.getType();
  require(type.isIntOrIndex());
  if (std::optional<int64_t> constant = getConstant(value))
    return bits < 32 ? Field{"", bits}.convert(*constant) : *constant;
  if (behavior.opaque)
    return 0;
  Size symbol = getSymbol({value, std::nullopt});
  // pyasc passes a repeat count of 200 as an i8. Wider values are taken to fit.
  if (type.isSignlessInteger(bits) && bits < 32)
    return symbol.getExpr(op->getContext()) % (uint64_t(1) << bits);
  return symbol;
}

Size Describer::integer(unsigned operand, unsigned bits) {
  return convert(op->getOperand(operand), bits);
}

Size Describer::field(unsigned operand, StringRef name) {
  Value object = op->getOperand(operand);
  Type type = object.getType();
  std::optional<unsigned> position = findField(type, name);
  require(position.has_value());
  if (!position)
    return 0;
  Operation *construct = object.getDefiningOp();
  if (!isNamed(construct, "ascendc.construct") ||
      getMutationOf(object) != Mutation::Never)
    return getSymbol({object, position});
  const Field &field = getFields(type)[*position];
  std::optional<unsigned> argument =
      getArgumentFor(type, *position, construct->getNumOperands());
  return argument ? convert(construct->getOperand(*argument), field.bits)
                  : field.initial;
}

int64_t Describer::elementBytes(unsigned operand) {
  std::optional<int64_t> bytes =
      getElementBytes(op->getOperand(operand).getType());
  require(bytes.has_value());
  return bytes.value_or(1);
}

std::optional<Memory> Describer::memory(unsigned operand) const {
  Value tensor = op->getOperand(operand);
  if (isa<ascendc::GlobalTensorType>(tensor.getType()))
    return Memory::GM;
  return query.getMemory ? query.getMemory(tensor) : std::nullopt;
}

Mutation Describer::getMutationOf(Value object) {
  if (!query.memo)
    return Mutation::Anytime;
  auto [entry, isNew] = query.memo->mutations.try_emplace(object);
  if (isNew)
    entry->second = getMutation(object);
  return entry->second;
}

bool Describer::mayBeInMode(State mode) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  return !query.memo || !function ||
         (getChangedModes(function, *query.memo) & mode) != State::None;
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

void Describer::work(Pipe pipe, Size work, int64_t perCycle, int64_t minCycles,
                     int64_t latency) {
  behavior.steps.push_back({.pipe = pipe,
                            .work = work.getExpr(op->getContext()),
                            .workPerCycle = perCycle,
                            .minCycles = minCycles,
                            .latency = latency});
}

void Describer::scalar(int64_t cycles) { work(Pipe::S, cycles, 1, 0, 0); }

void Describer::vector(VectorClass kind, Size repeats, int64_t elementBytes) {
  const VectorSpec &spec = chip.vector[kind];
  work(Pipe::V, repeats * spec.getCyclesPerRepeat(elementBytes), 1,
       chip.vectorMinCycles, spec.latency);
}

void Describer::transfer(Memory from, Memory to, Size bytes) {
  const std::optional<TransferSpec> &path = chip.transfers[from][to];
  require(path.has_value());
  if (path)
    work(path->pipe, bytes, path->bytesPerCycle, path->minCycles,
         path->latency);
}

void Describer::barrier(Pipe pipe) {
  behavior.steps.push_back({.kind = Step::Kind::Barrier, .pipe = pipe});
}

void Describer::flag(Pipe from, Pipe to, Size condition) {
  behavior.needsTPipe = true;
  if (condition.getConstant() && !condition.isPositive())
    return;
  behavior.steps.push_back({.kind = Step::Kind::Flag, .pipe = from, .to = to});
  if (!condition.isPositive())
    behavior.steps.back().work = condition.getExpr(op->getContext());
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

Access &Describer::access(unsigned operand, const std::optional<Bytes> &bytes) {
  Access &access = behavior.accesses.emplace_back();
  require(isa<ShapedType>(op->getOperand(operand).getType()));
  if (behavior.opaque)
    return access;

  access.operand = &op->getOpOperand(operand);
  access.step = behavior.steps.size() - 1;
  access.pipe = behavior.steps.back().pipe;
  if (access.pipe == Pipe::V)
    requireIn(operand, Memory::UB);
  if (Memory place = memory(operand).value_or(Memory::UB);
      place != Memory::GM && access.pipe != Pipe::S)
    access.alignment = chip.memories[place].align;

  if (bytes) {
    MLIRContext *context = op->getContext();
    Footprint &footprint = access.footprint.emplace();
    footprint.offset = bytes->offset.getExpr(context);
    footprint.bytes = bytes->size.getExpr(context);
    footprint.exact = bytes->exact;
    for (auto [count, stride] : bytes->repetitions)
      footprint.repetitions.push_back(
          {count.getExpr(context), stride.getExpr(context)});
  }
  return access;
}

Access &Describer::read(unsigned operand, const std::optional<Bytes> &bytes) {
  Access &read = access(operand, bytes);
  read.reads = true;
  return read;
}

Access &Describer::write(unsigned operand, const std::optional<Bytes> &bytes) {
  Access &write = access(operand, bytes);
  write.writes = true;
  // An atomic store combines its data with what is there.
  if (write.pipe != Pipe::S && memory(operand) == Memory::GM) {
    behavior.readsState |= State::Atomic;
    write.reads = mayBeInMode(State::Atomic);
  }
  return write;
}

Access &Describer::scratch(unsigned operand,
                           const std::optional<Bytes> &bytes) {
  Access &scratch = write(operand, bytes);
  scratch.scratch = true;
  if (scratch.footprint)
    scratch.footprint->exact = false;
  return scratch;
}
