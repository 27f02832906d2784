//===- PlainCpp.cpp - The C++ of constants, pointers and structs ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/Printer.h"

#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;

/// Prints `T result = format`, where `$0`... are the operands and the next
/// number is T.
static void printExpression(Printer &printer, Operation *op, StringRef format) {
  auto arguments = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return printer.name(operand); });
  arguments.push_back(printer.type(op->getResult(0).getType()));
  printer.printResultPrefix(op);
  printer.os << substitute(format, arguments);
}

static void printConstant(Printer &printer, Value result, Attribute value) {
  std::string declaration = printer.declare(result);
  // An equal constant of this block serves for this one too.
  if (!printer.reserve(printer.name(result)))
    printer.os << "// As above: ";
  // The 16-bit floats are not literal types.
  if (!result.getType().isF16() && !result.getType().isBF16())
    printer.os << "constexpr ";
  printer.os << declaration;
  std::string text = printer.literal(value);
  if (!text.empty())
    printer.os << " = " << text;
}

static void printArray(Printer &printer, TypedValue<MemRefType> array,
                       bool asUnsigned) {
  MemRefType type = array.getType();
  if (!type.hasStaticShape() || type.getMemorySpace() ||
      !type.getLayout().isIdentity())
    printer.refuse() << "is not a plain array of fixed size";
  printer.os << printer.type(type.getElementType(), asUnsigned) << " ";
  printer.os << printer.define(array);
  for (int64_t extent : type.getShape())
    printer.os << "[" << extent << "]";
  if (type.getRank() == 0)
    printer.os << "[1]";
}

static std::string getElement(Printer &printer, Value array,
                              ValueRange indices) {
  std::string text = printer.name(array);
  for (Value index : indices)
    text += "[" + printer.name(index) + "]";
  return indices.empty() ? text + "[0]" : text;
}

/// `base.field`, or `base->field` through a pointer. The field may be a path.
static std::string getMember(Printer &printer, Value base, StringRef field) {
  for (StringRef part : llvm::split(field, '.'))
    printer.identifier(part);
  return printer.name(base) + (isa<MemRefType>(base.getType()) ? "->" : ".") +
         field.str();
}

template <typename FieldOp>
static std::string getMember(Printer &printer, FieldOp op) {
  std::string byIndex = "var" + llvm::toString(op.getIndex(), 10, true);
  return getMember(printer, op.getBase(), op.getField().value_or(byIndex));
}

// arith and emitc

static void printOp(Printer &printer, arith::ConstantOp op) {
  printConstant(printer, op, op.getValue());
}

static void printOp(Printer &printer, emitc::ConstantOp op) {
  printConstant(printer, op, op.getValue());
}

static void printOp(Printer &printer, emitc::CastOp op) {
  printExpression(printer, op, "($1) $0");
}

static void printOp(Printer &printer, emitc::VerbatimOp op) {
  if (op.getNumOperands() != 0)
    printer.refuse() << "has operands; emitasc.verbatim takes those";
  printer.os << op.getValue();
}

static void printOp(Printer &printer, emitc::IncludeOp op) {
  // A header name has no escapes.
  StringRef header = op.getInclude();
  if (header.empty() || header.find_first_of("\"<>\\") != StringRef::npos ||
      llvm::any_of(header, [](unsigned char c) { return c < ' '; }))
    printer.refuse() << "names the header " << op.getIncludeAttr()
                     << ", which #include cannot spell";
  printer.includesMatmul |= header.ends_with("matmul_intf.h");
  printer.os << substitute(op.getIsStandardInclude() ? "#include <$0>"
                                                     : "#include \"$0\"",
                           header.str());
}

// memref

static void printOp(Printer &printer, memref::AllocaOp op) {
  printArray(printer, op.getMemref(),
             op->hasAttr(ascendc::kEmitAsUnsignedAttrName));
}

static void printOp(Printer &printer, memref::LoadOp op) {
  printer.printResultPrefix(op);
  printer.os << getElement(printer, op.getMemref(), op.getIndices());
}

static void printOp(Printer &printer, memref::StoreOp op) {
  printer.os << getElement(printer, op.getMemref(), op.getIndices()) << " = "
             << printer.name(op.getValue());
}

static void printOp(Printer &printer, memref::CastOp op) {
  printExpression(printer, op, "reinterpret_cast<$1>($0)");
}

// emitasc

static void printOp(Printer &printer, emitasc::DeclarePyStructOp op) {
  auto type = cast<emitasc::PyStructType>(op.getPystruct());

  printer.os << "#pragma pack(push, 8)\nstruct "
             << printer.declareGlobal(type.getNameAttr(),
                                      type.getAsOpaquePointer())
             << " ";
  auto types =
      llvm::map_to_vector(type.getTypesAttr().getAsValueRange<TypeAttr>(),
                          [&](Type field) { return printer.type(field); });
  printer.printBraced([&] {
    // A field would hide a type of its name from the fields after it.
    llvm::StringMap<size_t> lastUses;
    for (auto [index, spelling] : llvm::enumerate(types))
      for (StringRef word : llvm::split(StringRef(spelling).rtrim('*'), ' '))
        lastUses[word] = index;
    for (const auto &[index, spelling, name] : llvm::enumerate(
             types, type.getNamesAttr().getAsValueRange<StringAttr>())) {
      if (!printer.reserve(name) || lastUses.lookup(name) > index)
        printer.refuseName(name) << "another field or its type has";
      printer.os << spelling << " " << printer.identifier(name) << ";\n";
    }
  });
  printer.os << ";\n#pragma pack(pop)\n";
}

static void printOp(Printer &printer, emitasc::CopyStructOp op) {
  // C++ cannot copy a whole struct from one address space to another.
  printer.os << printer.declare(op.getResult());
  printer.os << substitute(
      ";\nfor (size_t i = 0; i < sizeof($0); i++) {\n"
      "  auto byte = reinterpret_cast<$2uint8_t*>($1)[i];\n"
      "  reinterpret_cast<uint8_t*>(&$0)[i] = byte;\n}",
      {printer.name(op.getResult()), printer.name(op.getBase()),
       printer.addressSpace(op.getBase().getType())});
}

static void printOp(Printer &printer, emitasc::MemberOp op) {
  printer.printResultPrefix(op);
  printer.os << getMember(printer, op.getBase(), op.getField());
}

static void printOp(Printer &printer, emitasc::SetMemberOp op) {
  printer.os << getMember(printer, op.getBase(), op.getField()) << " = "
             << printer.name(op.getValue());
}

static void printOp(Printer &printer, emitasc::MemberPtrOp op) {
  printExpression(printer, op,
                  "reinterpret_cast<$1>(&" + getMember(printer, op) + ")");
}

static void printOp(Printer &printer, emitasc::MemberRefOp op) {
  printer.os << substitute(
      "$0& $1 = reinterpret_cast<$0&>($2)",
      {printer.type(op.getType()), printer.define(op), getMember(printer, op)});
}

static void printOp(Printer &printer, emitasc::DereferenceOp op) {
  printer.os << substitute("$0& $1 = *$2",
                           {printer.type(op.getType()), printer.define(op),
                            printer.name(op.getBase())});
}

static void printOp(Printer &printer, emitasc::PtrOffsetOp op) {
  Attribute offset = op.getStaticOffsetAttr();
  printExpression(printer, op,
                  "$0 + " + (offset ? printer.literal(offset) : "$1"));
}

static void printOp(Printer &printer, emitasc::ReinterpretCastOp op) {
  printExpression(printer, op, "reinterpret_cast<$1>($0)");
}

static void printOp(Printer &printer, emitasc::VariableOp op) {
  printArray(printer, op.getResult(), /*asUnsigned=*/false);
  Attribute value = op.getStaticInitAttr();
  printer.os << "{"
             << (value ? printer.literal(value)
                       : printer.name(op.getDynamicInit()))
             << "}";
}

static void printOp(Printer &printer, emitasc::CallOpaqueOp op) {
  // The name may be qualified and have template arguments.
  StringRef callee = op.getCallee();
  if (callee.empty() || !llvm::all_of(callee, [](char c) {
        return llvm::isAlnum(c) || StringRef("_:<>,*& -").contains(c);
      }))
    printer.refuse() << "calls " << op.getCalleeAttr()
                     << ", which is not the name of a C++ function";
  printer.printResultPrefix(op);
  printer.os << callee << "(" << printer.names(op.getOperands()) << ")";
}

static void printOp(Printer &printer, emitasc::VerbatimOp op) {
  printer.os << substitute(
      op.getValue(), llvm::map_to_vector(op.getArgs(), [&](Value argument) {
        return printer.name(argument);
      }));
}

bool ascend::printPlainCpp(Printer &printer, Operation *op) {
  return TypeSwitch<Operation *, bool>(op)
      .Case<arith::ConstantOp, emitc::ConstantOp, emitc::CastOp,
            emitc::VerbatimOp, emitc::IncludeOp, memref::AllocaOp,
            memref::LoadOp, memref::StoreOp, memref::CastOp,
            emitasc::DeclarePyStructOp, emitasc::CopyStructOp,
            emitasc::MemberOp, emitasc::SetMemberOp, emitasc::MemberPtrOp,
            emitasc::MemberRefOp, emitasc::DereferenceOp, emitasc::PtrOffsetOp,
            emitasc::ReinterpretCastOp, emitasc::VariableOp,
            emitasc::CallOpaqueOp, emitasc::VerbatimOp>([&](auto known) {
        printOp(printer, known);
        return true;
      })
      .Default(false);
}
