//===- Compiler.cpp - Turns ops into instructions -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Compiler.h"

#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Interfaces/MachineOpInterface.h"
#include "ascend/Support/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

/// With helper functions inlined.
static constexpr int64_t maxRegisters = 2 * maxKernelOps;
static constexpr unsigned maxDepth = 200;

void OpTable::add(StringRef dialect, StringRef names, const Handler &handler,
                  StringRef suffix) {
  for (StringRef name : llvm::split(names, ' '))
    entries[SmallString<64>({dialect, ".", name, suffix})] = {handler,
                                                              families.back()};
}

const OpTable &OpTable::get() {
  static const OpTable table = [] {
    OpTable table;
    for (auto add :
         {addScalarOps, addControlFlowOps, addStructOps, addTensorOps,
          addQueueOps, addSyncOps, addCopyOps, addCubeOps, addUnfoldingOps,
          addFixpipeOps, addMaskOps, addElementwiseOps, addConversionOps,
          addSelectionOps, addReductionOps, addPermutationOps, addTransposeOps,
          addLayerOps})
      add(table);
    return table;
  }();
  return table;
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

void Compiler::require(bool condition, const Twine &why) {
  if (condition || refused)
    return;
  refused = op;
  reason = why.str();
}

DataType Compiler::getType(Type type) {
  std::optional<DataType> known = type ? getDataType(type) : std::nullopt;
  if (!known && type)
    require(false, llvm::formatv("it cannot compute with {0}", type));
  return known.value_or(DataType::I64);
}

Type Compiler::peekType() const {
  return getNumLeft() ? op->getOperand(cursor).getType() : Type();
}

bool Compiler::nextIsTensor() const {
  return isa_and_present<ascendc::BaseTensorType>(peekType());
}

Value Compiler::takeValue() {
  require(getNumLeft(), "it has too few operands");
  return getNumLeft() ? op->getOperand(cursor++) : Value();
}

ScalarOperand Compiler::takeScalar() {
  DataType type = getType(peekType());
  return {get(takeValue()), type};
}

Reg Compiler::takeInteger() {
  ScalarOperand scalar = takeScalar();
  require(!isFloat(scalar.type),
          "operand " + Twine(cursor - 1) + " is not an integer");
  return scalar.reg;
}

Reg Compiler::takeHandle() {
  require(isa_and_present<ShapedType>(peekType()),
          "operand " + Twine(cursor) + " is not a tensor");
  return get(takeValue());
}

TensorOperand Compiler::takeTensor(std::optional<Memory> memory) {
  auto type = dyn_cast_if_present<ShapedType>(peekType());
  unsigned index = cursor;
  Reg reg = takeHandle();
  std::optional<Memory> actual = memories[reg];
  if (!actual)
    actual = isa_and_present<ascendc::GlobalTensorType, BaseMemRefType>(type)
                 ? Memory::GM
                 : memory.value_or(Memory::UB);
  if (memory)
    require(actual == memory, "operand " + Twine(index) + " lies in " +
                                  getName(*actual) + ", not in " +
                                  getName(*memory));
  memories[reg] = actual;
  program.usesUB |= actual == Memory::UB;
  return {reg, getType(type ? type.getElementType() : Type()), *actual, index};
}

StructOperand Compiler::takeStruct() {
  Type type = peekType();
  require(type && !getKnownFields(type).empty(),
          "it does not know the fields of operand " + Twine(cursor));
  return {get(takeValue()), type};
}

Reg StructOperand::operator[](StringRef name) const {
  if (type)
    for (auto [position, field] : llvm::enumerate(getKnownFields(type)))
      if (field.name == name)
        return reg + position;
  return 0;
}

int64_t Compiler::getAttribute(StringRef name, int64_t absent) const {
  auto attribute = op->getAttrOfType<IntegerAttr>(name);
  return attribute ? attribute.getValue().getSExtValue() : absent;
}

//===----------------------------------------------------------------------===//
// Registers
//===----------------------------------------------------------------------===//

unsigned Compiler::getWidth(Type type) {
  if (isa<IntegerType, FloatType, ascendc::BaseTensorType>(type))
    return 1;
  if (unsigned known = widths.lookup(type))
    return known;
  int64_t width = getKnownFields(type).size();
  if (auto record = dyn_cast<emitasc::PyStructType>(type))
    for (Type field : record.getTypesAttr().getAsValueRange<TypeAttr>())
      width += getWidth(field);
  return widths[type] = std::clamp<int64_t>(width, 1, maxRegisters);
}

Reg Compiler::allocate(int64_t count) {
  Reg first = program.registers.size();
  if (count < 0 || count > maxRegisters - first) {
    isTooLarge = true;
    require(false, "the kernel has more than " + Twine(maxRegisters) +
                       " values and struct fields");
    return 0;
  }
  program.registers.resize(first + count);
  memories.resize(first + count);
  return first;
}

Reg Compiler::define(Value value) {
  return regs[value] = allocate(getWidth(value.getType()));
}

Reg Compiler::defineResult(std::optional<Memory> memory) {
  require(op->getNumResults() == 1, "it does not have one result");
  Reg reg = op->getNumResults() ? define(op->getResult(0)) : 0;
  memories[reg] = memory;
  return reg;
}

ScalarOperand Compiler::defineScalar() {
  Reg reg = defineResult();
  return {reg, getType(reg ? op->getResult(0).getType() : Type())};
}

ArrayRef<Reg> Compiler::getAll(ValueRange values) {
  SmallVector<Reg, 16> all;
  for (Value value : values)
    if (Reg first = get(value))
      llvm::append_range(all,
                         llvm::seq(first, first + getWidth(value.getType())));
  return copy<Reg>(all);
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

std::optional<Behavior> Compiler::getBehavior() {
  auto machineOp = dyn_cast<MachineOpInterface>(op);
  if (!machineOp)
    return std::nullopt;
  auto getMemory = [&](Value value) { return memories[get(value)]; };
  Behavior behavior = machineOp.getBehavior({chip, getMemory, &memo});
  return behavior.opaque ? std::nullopt : std::optional(std::move(behavior));
}

int64_t Compiler::getScalarCycles() {
  std::optional<Behavior> behavior = getBehavior();
  if (!behavior)
    return chip.scalar.op;
  int64_t cycles = 0;
  for (const Step &step : behavior->steps)
    cycles += std::max(step.minCycles,
                       step.work ? evaluate(step.work, {}).value_or(0) : 0);
  return cycles;
}

void Compiler::append(function_ref<void(Core &)> action, int64_t cycles,
                      const Timing *timing) {
  program.instructions.push_back({action, op, cycles, timing});
}

void Compiler::appendTimed(function_ref<void(Core &)> action) {
  if (refused && program.detail >= Detail::Hazards)
    return;
  auto *timing = new (program.allocator) Timing();
  // A run with no values leaves these as they are.
  for (Value result : op->getResults())
    program.registers[get(result)] = guessedValue;
  if (program.detail >= Detail::Hazards) {
    timing->operands = copy<Reg>(llvm::map_to_vector(
        op->getOperands(), [&](Value value) { return get(value); }));
    timing->inputs = getAll(op->getOperands());
  }

  if (std::optional<Behavior> behavior = getBehavior()) {
    timing->steps = copy<Step>(behavior->steps);
    timing->symbols =
        copy<Reg>(llvm::map_to_vector(behavior->symbols, [&](Symbol symbol) {
          return Reg(get(symbol.value) + symbol.field.value_or(0));
        }));
    if (program.verifiesModels)
      timing->declared =
          new (program.behaviors.Allocate()) Behavior(std::move(*behavior));
  } else if (!isa<ascendc::AscendCDialect>(op->getDialect()) ||
             program.detail < Detail::Hazards) {
    bool isOpaque = isa<MachineOpInterface>(op) || refused;
    Step step{.minCycles = isOpaque ? opaqueCycles : chip.scalar.memoryAccess};
    timing->steps = copy<Step>(step);
  } else {
    program.unmodelled.insert(op->getName());
  }

  for (const Step &step : timing->steps) {
    program.usesCube |= !isOnVectorCore(step.pipe);
    if (!isOnCubeCore(step.pipe))
      vectorOp = op;
  }
  require(!program.usesCube || !vectorOp || program.detail < Detail::Hazards,
          "the kernel uses the pipes of both a cube core and a vector core");
  append(action, 0, timing);
}

/// In an estimate, an op that cannot be run still takes its time.
void Compiler::compileUnknown() {
  for (Value result : op->getResults()) {
    Reg first = define(result);
    if (first)
      std::fill_n(&program.registers[first], getWidth(result.getType()),
                  guessedValue);
  }
  appendTimed(keep([](Core &) {}));
}

void Compiler::compileOp() {
  cursor = 0;
  size_t start = program.instructions.size();
  const auto &entries = OpTable::get().entries;
  auto entry = entries.find(op->getName().getStringRef());
  require(entry != entries.end(), "it is not in the coverage table");
  if (!refused)
    entry->second.handler(*this);

  bool isControlFlow = op->getNumRegions() || isa<func::CallOp>(op);
  if (refused && !isControlFlow && !isTooLarge &&
      program.detail < Detail::Hazards) {
    program.instructions.resize(start);
    compileUnknown();
    if (!isTooLarge)
      refused = nullptr;
  }
}

Operation *Compiler::compileBody(Region &region) {
  require(region.hasOneBlock(), "its body is not a single block");
  require(depth < maxDepth,
          "it lies more than " + Twine(maxDepth) + " loops and calls deep");
  if (refused)
    return nullptr;
  llvm::SaveAndRestore parent(op);
  llvm::SaveAndRestore nested(depth, depth + 1);
  for (Operation &child : region.front().without_terminator()) {
    op = &child;
    require(++numOps <= maxKernelOps,
            "with its calls inlined, the kernel has more "
            "than " +
                Twine(maxKernelOps) + " ops");
    if (!refused)
      compileOp();
    if (refused)
      return nullptr;
  }
  return &region.front().back();
}

// Register 0 stands in for whatever is missing.
Compiler::Compiler(Program &program, const Chip &chip)
    : program(program), chip(chip) {
  allocate();
}

DiagnosedSilenceableFailure Compiler::compileKernel() {
  func::FuncOp kernel = program.kernel;
  op = kernel;
  Stage stage = getStage(kernel);
  program.isSequential = stage == Stage::Sequential || stage == Stage::Planned;
  require(!kernel.isExternal(), "it has no body");
  if (!refused) {
    for (BlockArgument argument : kernel.getArguments()) {
      program.arguments.push_back(define(argument));
      auto pointer = dyn_cast<BaseMemRefType>(argument.getType());
      if (!pointer)
        continue;
      // A struct is passed by pointer, and lives in the registers after it.
      if (isStruct(pointer.getElementType())) {
        unsigned width = getWidth(pointer.getElementType());
        Reg fields = allocate(width);
        program.registers[get(argument)].tensor = {
            fields, fields, fields + width, Tensor::registerSpace};
      }
      memories[get(argument)] = Memory::GM;
    }
    callers.push_back(kernel);
    if (Operation *end = compileBody(kernel.getBody())) {
      // The TPipe's destructor is charged to the return.
      op = end;
      emit(0, [](Core &) {});
    }
  }
  if (!refused)
    return DiagnosedSilenceableFailure::success();
  return emitSilenceableFailure(refused->getLoc())
         << "the simulator cannot run '" << refused->getName()
         << "': " << Twine(reason);
}

DiagnosedSilenceableFailure sim::compile(Program &program, const Chip &chip) {
  return Compiler(program, chip).compileKernel();
}
