//===- Arguments.cpp - Hands a launch's arguments to a program ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Arguments.h"

#include "Simulator/Ops/Common.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
namespace json = llvm::json;
using Kind = LaunchArgument::Kind;
using llvm::formatv;

/// What is wrong with a field of the launch, if anything is.
using Complaint = std::optional<std::string>;

static Complaint complain(const Twine &path, const Twine &what) {
  return ("field '" + path + "' " + what).str();
}

bool sim::isFftsAddress(BlockArgument argument) {
  auto kernel = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  auto origin = kernel.getArgAttrOfType<emitasc::KernelArgumentAttr>(
      argument.getArgNumber(), emitasc::kKernelArgAttrName);
  return origin && origin.getValue() == emitasc::KernelArgument::FftsAddr;
}

static Complaint bindScalar(const json::Value &value, DataType type,
                            const Twine &path, Register &reg) {
  std::optional<bool> truth = value.getAsBoolean();
  if (isFloat(type)) {
    std::optional<double> number = parseNumber(value);
    if (!number)
      return complain(path, "must be a number");
    reg.real = roundTo(type, *number);
    if (std::isfinite(reg.real) != std::isfinite(*number))
      return complain(path, "does not fit " + getName(type));
    return std::nullopt;
  }
  std::optional<int64_t> integer = truth ? *truth : value.getAsInteger();
  bool isHuge = !integer && value.getAsUINT64();
  reg.integer = isHuge ? *value.getAsUINT64() : integer.value_or(0);
  if (isHuge ? type != DataType::U64
             : !integer || wrapTo(type, *integer) != *integer ||
                   (*integer < 0 && !isSigned(type)))
    return complain(path, "must be an integer that fits " + getName(type));
  return std::nullopt;
}

/// Advances `next` past the registers that it fills.
static Complaint bindValue(const json::Value &value, Type type,
                           const Twine &path, Register *&next) {
  if (std::optional<DataType> scalar = getDataType(type))
    return bindScalar(value, *scalar, path, *next++);
  if (!isStruct(type))
    return complain(path,
                    formatv("has the type {0}, which cannot be given", type));
  const json::Object *object = value.getAsObject();
  if (!object)
    return complain(path, "must be an object of the struct's fields");

  SmallVector<std::pair<StringRef, Type>> members;
  auto record = dyn_cast<emitasc::PyStructType>(type);
  if (record)
    for (auto [name, member] :
         llvm::zip(record.getNamesAttr().getAsValueRange<StringAttr>(),
                   record.getTypesAttr().getAsValueRange<TypeAttr>()))
      members.push_back({name, member});
  for (const Field &field : getKnownFields(type))
    members.push_back({field.name, IntegerType::get(type.getContext(), 64)});
  next += members.empty();
  for (auto [name, member] : members) {
    const json::Value *field = object->get(name);
    if (!field)
      return complain(path + "." + name, "is missing");
    if (Complaint complaint =
            bindValue(*field, member, path + "." + name, next))
      return complaint;
  }
  if (record && object->size() > members.size())
    for (const auto &[name, field] : *object)
      if (!llvm::is_contained(llvm::make_first_range(members), StringRef(name)))
        return complain(path + "." + StringRef(name),
                        "is not in the kernel's struct");
  return std::nullopt;
}

/// Whether a launch's `given` type may stand for the kernel's. Their signs may
/// differ, as MLIR's integers need have none.
static bool fits(DataType given, DataType wanted) {
  return given == wanted || (!isFloat(given) && !isFloat(wanted) &&
                             getSize(given) == getSize(wanted));
}

static Complaint bindArgument(Program &program, const Launch &launch,
                              unsigned index, bool unbounded, Space &space) {
  const LaunchArgument &argument = launch.arguments[index];
  Type type = program.kernel.getArgument(index).getType();
  Register *reg = &program.registers[program.arguments[index]];
  std::string path = formatv("args[{0}]", index);
  auto pointer = dyn_cast<BaseMemRefType>(type);
  Type element = pointer ? pointer.getElementType() : type;
  std::optional<DataType> wanted = getDataType(element);
  auto mismatch = [&](StringRef key, StringRef given) {
    return complain(
        path + "." + key,
        formatv("is {0}, but the kernel's argument is {1}", given, type));
  };

  if (argument.kind == Kind::Struct) {
    if (wanted)
      return mismatch("kind", "struct");
    if (pointer && isStruct(element))
      reg = &program.registers[reg->tensor.address];
    return bindValue(argument.value, element, path + ".value", reg);
  }
  if (!wanted || argument.isArray() != bool(pointer))
    return mismatch("kind", argument.isArray() ? "an array" : "scalar");
  DataType given = argument.array.type;
  // A pointer to bytes may point at anything, and an index is any integer.
  bool isGeneric =
      pointer ? getSize(*wanted) == 1 : type.isIndex() && !isFloat(given);
  if (!fits(given, *wanted) && !isGeneric)
    return mismatch("dtype", getName(given));
  if (!pointer) {
    Complaint complaint =
        bindScalar(argument.value, given, path + ".value", *reg);
    *reg = castScalar(*reg, given, *wanted);
    return complaint;
  }

  space.name = argument.name;
  space.size =
      unbounded ? getOffset(INT64_MAX, 1) : argument.array.getNumBytes();
  reg->tensor = {.end = space.size,
                 .space = numMemories + argument.sameAs.value_or(index)};
  return std::nullopt;
}

DiagnosedSilenceableFailure
sim::bindArguments(Program &program, const Chip &chip, const Launch &launch,
                   bool unbounded, std::vector<Space> &spaces) {
  auto fail = [&] {
    return emitSilenceableFailure(program.kernel.getLoc())
           << "the launch does not fit '" << program.kernel.getName() << "': ";
  };
  size_t count = program.kernel.getNumArguments();
  if (count && isFftsAddress(program.kernel.getArgument(count - 1)))
    --count;
  if (launch.arguments.size() != count)
    return fail() << "field 'args' has " << launch.arguments.size()
                  << " entries, but the kernel takes " << count;

  spaces.resize(numMemories + count);
  for (Memory memory : localMemories)
    spaces[static_cast<unsigned>(memory)] = {
        .memory = memory, .size = chip.memories[memory].bytes};
  for (unsigned index = 0; index < count; ++index)
    if (Complaint complaint = bindArgument(program, launch, index, unbounded,
                                           spaces[numMemories + index]))
      return fail() << Twine(*complaint);
  return DiagnosedSilenceableFailure::success();
}
