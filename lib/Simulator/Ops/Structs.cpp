//===- Structs.cpp - Structs, scalar variables and pointers ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Common.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

ArrayRef<Field> sim::getKnownFields(Type type) {
  // Those that no model reads, as far as they decide the result. Of a shape,
  // only its last extent and the product of the others are kept.
  static constexpr Field shape[] = {{"rows", 32}, {"columns", 32}};
  static constexpr Field softmax[] = {
      {"srcM", 32}, {"srcK", 32}, {"oriSrcM", 32}, {"oriSrcK", 32}};
  static constexpr Field rmsNorm[] = {{"bLength", 32},
                                      {"sLength", 32},
                                      {"hLength", 32},
                                      {"originalHLength", 32}};
  static constexpr Field slice[] = {{"startIndex", 32},
                                    {"endIndex", 32, 31},
                                    {"stride", 32},
                                    {"burstLen", 32, 1},
                                    {"shapeValue", 32}};
  static constexpr Field quant[] = {{"calcCount", 32}};
  static constexpr Field transpose[] = {{"nSize", 16},
                                        {"cSize", 16},
                                        {"hSize", 16},
                                        {"wSize", 16},
                                        {"transposeType", 8, 10}};
  static constexpr Field product[] = {
      {"nSize", 16},       {"mSize", 16},    {"dstStride", 32},
      {"srcStride", 16},   {"quantPre", 32}, {"reluPre", 8},
      {"channelSplit", 1}, {"nz2ndEn", 1},   {"unitFlag", 8}};
  static constexpr Field unfolding[] = {
      {"channelSize", 16}, {"enTranspose", 1},
      {"enSmallK", 1},     {"filterSizeW", 1},
      {"filterSizeH", 1},  {"fMatrixCtrl", 1},
      {"extConfig", 64},   {"filterConfig", 64, 0x10101010101}};
  static constexpr Field repeats[] = {
      {"repeatStride", 16}, {"repeatTime", 8, 1}, {"repeatMode", 8}};
  // Kept as the words of the table that SetDeqScale makes of it.
  static const std::vector<Field> scales(halvesPerBlock, {"word", 64});
  return llvm::TypeSwitch<Type, ArrayRef<Field>>(type)
      .Case(
          [](ascendc::DataCopyCo12dstParamsType) { return ArrayRef(product); })
      .Case([](ascendc::LoadData3dParamsV2ProType) {
        return ArrayRef(unfolding);
      })
      .Case([](ascendc::LoadDataRepeatParamType) { return ArrayRef(repeats); })
      .Case([](ascendc::VdeqInfoType) { return ArrayRef(scales); })
      .Case([](ascendc::ShapeInfoType) { return ArrayRef(shape); })
      .Case([](ascendc::SoftmaxShapeInfoType) { return ArrayRef(softmax); })
      .Case([](ascendc::RmsnormTilingType) { return ArrayRef(rmsNorm); })
      .Case([](ascendc::AscendQuantConfigType) { return ArrayRef(quant); })
      .Case([](ascendc::TransposeParamsExtType) { return ArrayRef(transpose); })
      .Case([](ascendc::SliceInfoType) { return ArrayRef(slice); })
      .Default(getFields);
}

bool sim::isStruct(Type type) {
  return isa<emitasc::PyStructType, ascendc::SoftmaxTilingType,
             ascendc::CubeTilingType>(type) ||
         !getKnownFields(type).empty();
}

namespace {
/// Puts a scalar into a field of one of Ascend C's structs.
struct Assignment {
  Reg to;
  ScalarOperand from;
  Field field;
  /// For a field of the element type, which is kept as bits.
  DataType elementType;

  void operator()(Core &core) const {
    const Register &value = core[from.reg];
    core[to].guessed = field.bits && value.guessed;
    core[to].integer =
        !field.bits ? getBits(value, from.type, elementType)
        : isFloat(from.type)
            ? field.convert(getBits(value, from.type, DataType::I64))
            : field.convert(value.integer);
  }
};
} // namespace

static Assignment assign(Compiler &c, Reg record, Type type, unsigned position,
                         Value value, Type declaredType) {
  Field field = getKnownFields(type)[position];
  if (auto padding = dyn_cast<ascendc::DataCopyPadExtParamsType>(type))
    declaredType = padding.getElementType();
  // An enum that was constructed is held as its number.
  DataType from = getDataType(value.getType()).value_or(DataType::I64);
  return {record + position,
          {c.get(value), from},
          field,
          field.bits ? from : c.getType(declaredType)};
}

ArrayRef<Register> sim::getVariables(Core &core, Reg pointer, int64_t count) {
  const Tensor &array = core[pointer].tensor;
  if (array.space == Tensor::registerSpace && count > 0 &&
      array.address >= array.begin && count <= array.end - array.address)
    return {&core[array.address], size_t(count)};
  core.fault(FindingKind::OutOfBounds,
             "the array does not have " + Twine(count) + " elements");
  return {};
}

static void compileShapeInfo(Compiler &c, Reg result) {
  if (!c.getNumLeft())
    return;
  Reg rank = c.takeInteger(), pointer = c.takeHandle();
  c.emit([=](Core &core) {
    ArrayRef<Register> extents = getVariables(core, pointer, core.get(rank));
    if (extents.empty())
      return;
    uint32_t rows = 1;
    for (const Register &extent : extents.drop_back())
      rows *= extent.integer;
    core[result].integer = rows;
    core[result + 1].integer = extents.back().integer;
    core[result].guessed =
        llvm::any_of(extents, [](auto &extent) { return extent.guessed; });
  });
}

static void compileScaleTable(Compiler &c, Reg result) {
  if (!c.getNumLeft())
    return;
  Reg scales = c.takeHandle(), offsets = c.takeHandle(), signs = c.takeHandle();
  c.emit([=](Core &core) {
    Reg word = result;
    for (auto [scale, offset, sign] :
         llvm::zip(getVariables(core, scales, halvesPerBlock),
                   getVariables(core, offsets, halvesPerBlock),
                   getVariables(core, signs, halvesPerBlock)))
      core[word++].integer =
          Quantization::get(scale.real, offset.integer, sign.integer).word;
  });
}

static void compileConstruct(Compiler &c) {
  Type type = c.op->getResult(0).getType();
  Reg result = c.defineResult();
  if (!result)
    return;
  if (isa<ascendc::ShapeInfoType>(type))
    return compileShapeInfo(c, result);
  if (isa<ascendc::VdeqInfoType>(type))
    return compileScaleTable(c, result);

  ArrayRef<Field> fields = getKnownFields(type);
  if (fields.empty()) {
    // A struct of Python's, or an enum. Other structs' fields are never read.
    if (auto record = dyn_cast<emitasc::PyStructType>(type))
      c.require(
          !c.getNumLeft() ||
              llvm::equal(c.op->getOperandTypes(),
                          record.getTypesAttr().getAsValueRange<TypeAttr>()),
          "its operands' types are not those of the fields");
    ArrayRef<Reg> from = c.getAll(c.op->getOperands());
    ArrayRef<Reg> to = c.getAll(c.op->getResults());
    size_t count = std::min(from.size(), to.size());
    return c.emit([=](Core &core) {
      core.move(from.take_front(count), to.take_front(count));
    });
  }

  auto types = c.op->getAttrOfType<ArrayAttr>("types");
  SmallVector<Assignment> all;
  for (unsigned position = 0; position < fields.size(); ++position)
    if (auto index = getArgumentFor(type, position, c.op->getNumOperands())) {
      Value value = c.op->getOperand(*index);
      all.push_back(assign(c, result, type, position, value,
                           types && *index < types.size()
                               ? cast<TypeAttr>(types[*index]).getValue()
                               : value.getType()));
    }
  c.emit([=, assignments = c.copy<Assignment>(all)](Core &core) {
    for (auto [position, field] : llvm::enumerate(fields))
      core[result + position].integer = field.initial;
    for (const Assignment &assignment : assignments)
      assignment(core);
  });
}

namespace {
struct Member {
  /// Counted in registers.
  unsigned offset;
  /// Null in one of Ascend C's structs.
  Type type;
};
} // namespace

static std::optional<Member> findMember(Compiler &c, Type type) {
  StringRef name = c.op->getAttrOfType<StringAttr>("field");
  if (auto record = dyn_cast<emitasc::PyStructType>(type)) {
    unsigned offset = 0;
    for (auto [member, memberType] :
         llvm::zip(record.getNamesAttr().getAsValueRange<StringAttr>(),
                   record.getTypesAttr().getAsValueRange<TypeAttr>())) {
      if (member == name)
        return Member{offset, memberType};
      offset += c.getWidth(memberType);
    }
  }
  for (auto [position, field] : llvm::enumerate(getKnownFields(type)))
    if (field.name == name)
      return Member{unsigned(position)};
  return std::nullopt;
}

static void requireMember(Compiler &c, std::optional<Member> member,
                          Type type) {
  if (!member)
    c.require(false, llvm::formatv("it does not know the field {0} of {1}",
                                   c.op->getAttr("field"), type));
}

/// Copies a value, and converts it if it is a scalar.
static void emitCopy(Compiler &c, Reg from, Type fromType, Reg to,
                     Type toType) {
  if (fromType != toType)
    return c.emit([=, fromType = c.getType(fromType),
                   toType = c.getType(toType)](Core &core) {
      core[to] = castScalar(core[from], fromType, toType);
    });
  c.emit([=, width = c.getWidth(toType)](Core &core) {
    std::copy_n(&core[from], width, &core[to]);
  });
}

static void compileMember(Compiler &c) {
  Value record = c.takeValue();
  std::optional<Member> member = findMember(c, record.getType());
  requireMember(c, member, record.getType());
  Reg result = c.defineResult();
  if (!member)
    return;
  Reg field = c.get(record) + member->offset;
  Type type = c.op->getResult(0).getType();
  if (member->type)
    return emitCopy(c, field, member->type, result, type);
  c.emit([=, type = c.getType(type),
          isBits = !getKnownFields(record.getType())[member->offset].bits](
             Core &core) {
    core[result] = isBits ? loadScalar(type, &core[field].integer)
                          : castScalar(core[field], DataType::I64, type);
  });
}

static void compileSetMember(Compiler &c) {
  Value record = c.takeValue(), value = c.takeValue();
  std::optional<Member> member = findMember(c, record.getType());
  // A tiling says how a routine splits its work, not what it computes.
  if (!member && isa<ascendc::SoftmaxTilingType, ascendc::RmsnormTilingType>(
                     record.getType()))
    return c.emit([](Core &) {});
  requireMember(c, member, record.getType());
  if (!member)
    return;
  if (member->type)
    return emitCopy(c, c.get(value), value.getType(),
                    c.get(record) + member->offset, member->type);
  c.emit(assign(c, c.get(record), record.getType(), member->offset, value,
                value.getType()));
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

bool sim::pointsAtRegisters(Type type) {
  auto pointer = dyn_cast<BaseMemRefType>(type);
  return pointer &&
         (!pointer.getMemorySpace() || isStruct(pointer.getElementType()));
}

static void compileVariable(Compiler &c) {
  auto type = cast<MemRefType>(c.op->getResult(0).getType());
  bool isSimple = type.hasStaticShape() && type.getRank() <= 1 &&
                  type.getNumElements() <= INT32_MAX && pointsAtRegisters(type);
  c.require(isSimple, "it is not a scalar or a list of known length");
  if (!isSimple)
    return;
  Type element = type.getElementType();
  int64_t count = type.getNumElements() * c.getWidth(element);
  Reg result = c.defineResult(), first = c.allocate(count);
  if (!first)
    return;
  c.program.registers[result].tensor = {first, first, first + count,
                                        Tensor::registerSpace};
  if (count && isa<emitasc::VariableOp>(c.op) && c.getNumLeft()) {
    Value initial = c.takeValue();
    emitCopy(c, c.get(initial), initial.getType(), first, element);
  } else if (Attribute initial = c.op->getAttr("staticInit");
             initial && count) {
    std::optional<Register> value = getConstant(initial, c.getType(element));
    c.require(value.has_value(), "its value is not a number");
    c.emit([=](Core &core) { core[first] = *value; });
  }
}

/// Loads or stores the value in `value`, through the next operands.
static void emitIndirectCopy(Compiler &c, Value value, bool stores) {
  Reg pointer = c.takeHandle(), index = c.getNumLeft() ? c.takeInteger() : 0;
  c.require(!c.getNumLeft(), "it has several indices");
  Reg reg = c.get(value);
  int64_t width = c.getWidth(value.getType());
  c.emit([=](Core &core) {
    const Tensor &array = core[pointer].tensor;
    int64_t at = array.address + getOffset(index ? core.get(index) : 0, width);
    if (array.space != Tensor::registerSpace || at < array.begin ||
        at + width > array.end)
      return core.fault(FindingKind::OutOfBounds,
                        "the pointer does not point into a variable");
    std::copy_n(&core[stores ? reg : at], width, &core[stores ? at : reg]);
  });
}

static void compileLoad(Compiler &c) {
  if (!pointsAtRegisters(c.peekType()))
    return compileGetValue(c);
  c.defineResult();
  emitIndirectCopy(c, c.op->getResult(0), /*stores=*/false);
}

static void compileStore(Compiler &c) {
  Value value = c.takeValue();
  if (pointsAtRegisters(c.peekType()))
    return emitIndirectCopy(c, value, /*stores=*/true);
  TensorOperand pointer = c.takeTensor();
  Reg index = c.takeInteger();
  c.require(!c.getNumLeft(), "it has several indices");
  emitSetValue(c, pointer, index, {c.get(value), pointer.type});
}

void sim::addStructOps(OpTable &table) {
  table.startFamily("Structs and variables");
  table.add("construct data_copy_pad_ext_params", compileConstruct);
  table.add("emitasc", "member", compileMember);
  table.add("emitasc", "set_member", compileSetMember);
  table.add("emitasc", "copy_struct", [](Compiler &c) {
    c.require(pointsAtRegisters(c.peekType()),
              "it does not know the struct's fields");
    compileLoad(c);
  });
  table.add("emitasc", "variable", compileVariable);
  table.add("memref", "alloca", compileVariable);
  table.add("memref", "load", compileLoad);
  table.add("memref", "store", compileStore);
}
