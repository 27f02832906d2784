//===- Types.cpp - The C++ of types, enums and literals -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/Printer.h"

#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascendc;

namespace {
struct ClassDefinition {
  StringLiteral mnemonic, cpp;
};
#define GET_kClasses_IMPL
#include "ascend/Target/Tables.inc"
} // namespace

bool ascend::isLibraryClass(StringRef name) {
  return llvm::any_of(kClasses, [&](const ClassDefinition &entry) {
    return entry.cpp == name;
  });
}

template <typename Enum>
static StringRef getCase(uint64_t value) {
  return stringifyEnum(static_cast<Enum>(value));
}

std::string ascend::spellEnum(StringRef enumName, uint64_t value) {
  if (enumName == "GatherMaskMode")
    return "AscendC::defaultGatherMaskMode";
  if (enumName == "Pipe")
    return getCase<ascendc::Pipe>(value).upper();
  auto *spell = llvm::StringSwitch<StringRef (*)(uint64_t)>(enumName)
                    .Case("AippInputFormat", getCase<AippInputFormat>)
                    .Case("AtomicDtype", getCase<AtomicDtype>)
                    .Case("AtomicOp", getCase<AtomicOp>)
                    .Case("CMPMODE", getCase<CMPMODE>)
                    .Case("CacheLine", getCase<CacheLine>)
                    .Case("CacheMode", getCase<CacheMode>)
                    .Case("CacheRwMode", getCase<CacheRwMode>)
                    .Case("DcciDst", getCase<DcciDst>)
                    .Case("HardEvent", getCase<HardEvent>)
                    .Case("Hardware", getCase<Hardware>)
                    .Case("MaskMode", getCase<MaskMode>)
                    .Case("MemDsbT", getCase<MemDsbT>)
                    .Case("ReduceOrder", getCase<ReduceOrder>)
                    .Case("RoundMode", getCase<RoundMode>)
                    .Case("SELMODE", getCase<SELMODE>)
                    .Case("TPosition", getCase<TPosition>)
                    .DefaultUnreachable("an op has an enum that is not here");
  return ("AscendC::" + enumName + "::" + spell(value).upper()).str();
}

static std::string spell(TPosition position) {
  return spellEnum("TPosition", std::to_underlying(position));
}

std::string Printer::matrices(MatmulType matmul) {
  auto matrix = [&](TPosition position, CubeFormatAttr format, Type element) {
    return "matmul::MatmulType<" + spell(position) +
           ", CubeFormat::" + stringifyEnum(format.getValue()).upper() + ", " +
           type(element);
  };
  auto layout = [](bool isTransposed, LayoutModeAttr mode) {
    return (isTransposed ? ", true, LayoutMode::" : ", false, LayoutMode::") +
           stringifyEnum(mode.getValue()).upper() + ">, ";
  };
  return matrix(matmul.getPositionA(), matmul.getFormatA(), matmul.getTypeA()) +
         layout(matmul.getIsTransA(), matmul.getLayoutA()) +
         matrix(matmul.getPositionB(), matmul.getFormatB(), matmul.getTypeB()) +
         layout(matmul.getIsTransB(), matmul.getLayoutB()) +
         matrix(matmul.getPositionC(), matmul.getFormatC(), matmul.getTypeC()) +
         layout(matmul.getIsTransC(), matmul.getLayoutC()) +
         matrix(matmul.getPositionBias(), matmul.getFormatBias(),
                matmul.getTypeBias()) +
         ">";
}

/// A Matmul type refers to a constant, so it is spelled with its definition.
std::string Printer::matmul(MatmulType matmul) {
  MatmulConfigAttr config = matmul.getConfig();
  SmallVector<std::string> fields;
  // The walk skips absent fields, which the count below then misses.
  config.walkImmediateSubElements(
      [&](Attribute field) {
        APInt value = cast<IntegerAttr>(field).getValue();
        fields.push_back(llvm::toString(value, 10, value.getBitWidth() != 1));
      },
      [](Type) {});
  constexpr size_t numFields = 50;
  if (fields.size() != numFields) {
    refuse() << "has a Matmul configuration with " << fields.size()
             << " of its " << numFields << " fields";
    return "";
  }

  auto spellField = [&](size_t index, StringRef enumName, auto *getName) {
    uint32_t value;
    StringRef name =
        llvm::to_integer(fields[index], value) ? getName(value) : "";
    if (name.empty())
      refuse() << "has a Matmul configuration in which " << fields[index]
               << " is no " << enumName;
    fields[index] = (enumName + "::" + name).str();
  };
  spellField(24, "BatchMode", getCase<BatchMode>);
  spellField(37, "IterateOrder", getCase<IterateOrder>);
  spellField(38, "ScheduleType", getCase<ScheduleType>);
  spellField(49, "BatchOutMode", getCase<BatchOutMode>);

  std::string constant = claim("CFG");
  return "constexpr static MatmulConfig " + constant + "{" +
         llvm::join(fields, ",") + "};matmul::Matmul<" + matrices(matmul) +
         ", " + constant + ">";
}

/// Empty if `other` is not an ascendc type that has a C++ name.
std::string Printer::ascendcType(Type other) {
  static const auto classes = [] {
    llvm::StringMap<StringRef> map;
    for (const ClassDefinition &entry : kClasses)
      map[("ascendc." + entry.mnemonic).str()] = entry.cpp;
    return map;
  }();
  std::string arguments =
      TypeSwitch<Type, std::string>(other)
          .Case<BaseTensorType, DataCopyPadExtParamsType, FixpipeParamsType,
                MrgSortSrcListType>(
              [&](auto of) { return type(of.getElementType()); })
          .Case([](TbufType buffer) { return spell(buffer.getPosition()); })
          .Case([](QueueType queue) {
            return spell(queue.getPosition()) + ", " +
                   std::to_string(queue.getDepth());
          })
          .Case([](QueBindType queue) {
            return spell(queue.getSrcPosition()) + ", " +
                   spell(queue.getDstPosition()) + ", " +
                   std::to_string(queue.getDepth());
          })
          .Case([](TbufPoolType pool) {
            return spell(pool.getPosition()) + ", " +
                   std::to_string(pool.getBufIDSize());
          })
          .Case([](LocalMemAllocatorType allocator) {
            return spellEnum("Hardware", allocator.getHardware());
          })
          .Default(std::string());
  std::string text = classes.lookup(other.getAbstractType().getName()).str();
  return arguments.empty() ? text : text + "<" + arguments + ">";
}

std::string Printer::addressSpace(BaseMemRefType pointer) {
  Attribute space = pointer.getMemorySpace();
  if (!space)
    return "";
  auto number = dyn_cast<IntegerAttr>(space);
  StringRef name =
      number ? getCase<AddressSpace>(number.getValue().getLimitedValue(255))
             : "";
  if (name.empty())
    refuse() << "uses the unknown memory space " << space;
  return ("__" + name + "__ ").str();
}

std::string Printer::type(Type any, bool asUnsigned) {
  std::string text =
      TypeSwitch<Type, std::string>(any)
          .Case([](IndexType) { return "uint32_t"; })
          .Case([&](IntegerType integer) -> std::string {
            unsigned width = integer.getWidth();
            if (width == 1)
              return "bool";
            if (!llvm::is_contained({8u, 16u, 32u, 64u}, width))
              return "";
            return (asUnsigned || integer.isUnsigned() ? "uint" : "int") +
                   std::to_string(width) + "_t";
          })
          .Case([](Float16Type) { return "half"; })
          .Case([](BFloat16Type) { return "bfloat16_t"; })
          .Case([](Float32Type) { return "float"; })
          .Case([](Float64Type) { return "double"; })
          .Case([&](BaseMemRefType pointer) -> std::string {
            // A bare pointer cannot carry an offset or strides.
            auto ranked = dyn_cast<MemRefType>(pointer);
            if (ranked && !ranked.getLayout().isIdentity())
              return "";
            return addressSpace(pointer) +
                   type(pointer.getElementType(), asUnsigned) + "*";
          })
          .Case([&](emitc::PointerType pointer) {
            return type(pointer.getPointee()) + "*";
          })
          .Case(
              [](emitc::OpaqueType opaque) { return opaque.getValue().str(); })
          .Case([&](emitasc::PyStructType record) {
            return useGlobal(record.getNameAttr()).str();
          })
          .Case([&](MatmulType object) { return matmul(object); })
          .Default([&](Type other) { return ascendcType(other); });
  if (text.empty())
    refuse() << "uses the type " << any << ", which Ascend C does not have";
  return text;
}

static std::string spellFloat(FloatAttr attr) {
  APFloat value = attr.getValue();
  std::string sign = value.isNegative() ? "-" : "";
  if (value.isNaN())
    return sign + "__builtin_nanf(\"\")";
  if (value.isInfinity())
    return sign + "__builtin_inff()";
  // A precision of 0 gives enough digits to read back the same bits.
  SmallString<32> text(attr.getType().isF32()   ? "(float)"
                       : attr.getType().isF64() ? "(double)"
                                                : "");
  value.toString(text, /*FormatPrecision=*/0, /*FormatMaxPadding=*/0,
                 /*TruncateZero=*/false);
  return text.str().str();
}

std::string Printer::literal(Attribute attr) {
  if (auto real = dyn_cast<FloatAttr>(attr))
    return spellFloat(real);
  if (auto opaque = dyn_cast<emitc::OpaqueAttr>(attr))
    return opaque.getValue().str();
  auto integer = dyn_cast<IntegerAttr>(attr);
  if (!integer) {
    refuse() << "has the value " << attr << ", which is no C++ literal";
    return "";
  }

  APInt value = integer.getValue();
  if (value.getBitWidth() == 1)
    return value.isOne() ? "true" : "false";
  if (integer.getType().isIndex() && !value.isIntN(32) &&
      !value.isSignedIntN(32))
    refuse() << "has the value " << attr << ", but an index has 32 bits here";
  bool isSigned = !integer.getType().isUnsignedInteger();
  // C++ would read this one as the negation of an unsigned number.
  if (isSigned && value.getBitWidth() == 64 && value.isMinSignedValue())
    return "(-9223372036854775807 - 1)";
  return llvm::toString(value, 10, isSigned);
}
