//===- Calls.cpp - The C++ of ascendc ops, from their patterns ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Dialect/AscendC/OpBase.td describes the patterns and the signatures.

#include "Target/Printer.h"

#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
struct CallDefinition {
  StringLiteral mnemonic, pattern, signature, resultSignature;
};
#define GET_kCalls_IMPL
#include "ascend/Target/Tables.inc"

/// An operand group, an attribute or a result of the op being printed.
struct Argument {
  StringRef name;
  /// Its mark in the signature, or 0; `>` for a result.
  char mark = 0;
  StringRef enumName;
  ValueRange values;
  Attribute attribute;
};

/// Expands the pattern of one op.
class Call {
public:
  Call(Printer &printer, Operation *op, const CallDefinition &definition);
  void print();

private:
  bool mentions(const Argument &argument, StringRef how) const;
  std::string expand(StringRef placeholder);
  std::string pass(const Argument &argument);
  std::string passAttribute(const Argument &argument);
  std::string passTheRest();
  std::string declareArray(const Argument &argument);
  std::string findAddressedType();
  std::string findFixpipeConfig(Value config);

  Printer &printer;
  Operation *op;
  StringRef pattern;
  SmallVector<Argument, 12> arguments;

  // The arrays declared so far, and the text that ends their blocks.
  std::optional<unsigned> ordinal;
  std::string lastArrayName, closing;
  ValueRange lastArray;
};
} // namespace

Call::Call(Printer &printer, Operation *op, const CallDefinition &definition)
    : printer(printer), op(op), pattern(definition.pattern) {
  SmallVector<StringRef, 12> words;
  definition.signature.split(words, ' ', -1, /*KeepEmpty=*/false);
  size_t numGroups = 0;
  for (StringRef word : words) {
    StringRef name = word.take_front(word.find_first_of("*?~="));
    StringRef rest = word.drop_front(name.size());
    arguments.push_back({name, rest.empty() ? '\0' : rest[0], rest.substr(1)});
    numGroups += arguments.back().mark != '=';
  }

  // Without segment sizes, the one group of variable size takes what is left.
  DenseI32ArrayAttr segments;
  if (op->hasTrait<OpTrait::AttrSizedOperandSegments>())
    segments = op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  ValueRange operands = op->getOperands();
  size_t group = 0;
  for (Argument &argument : arguments) {
    if (argument.mark == '=') {
      argument.attribute = op->getAttr(argument.name);
      continue;
    }
    size_t size = segments        ? segments[group++]
                  : argument.mark ? op->getNumOperands() + 1 - numGroups
                                  : 1;
    argument.values = operands.take_front(size);
    operands = operands.drop_front(size);
  }

  unsigned index = 0;
  for (StringRef name : llvm::split(definition.resultSignature, ' '))
    if (!name.empty())
      arguments.push_back({name, '>', "", op->getResults().slice(index++, 1)});
}

bool Call::mentions(const Argument &argument, StringRef how) const {
  SmallString<40> placeholder({"{", argument.name, how, "}"});
  return pattern.contains(placeholder);
}

void Call::print() {
  if (pattern.empty()) {
    for (Value result : op->getResults())
      printer.os << printer.declare(result);
    return;
  }

  // Expanding declares the arrays, which must come before the statement.
  std::string text;
  for (StringRef rest = pattern; !rest.empty();) {
    auto [literal, tail] = rest.split('{');
    text += literal;
    if (tail.empty())
      break;
    StringRef placeholder;
    std::tie(placeholder, rest) = tail.split('}');
    std::string expansion = expand(placeholder);
    if (expansion.empty() && StringRef(text).ends_with(", "))
      text.resize(text.size() - 2);
    text += expansion;
  }
  if (!pattern.contains(":name}"))
    printer.printResultPrefix(op);
  printer.os << text << closing;
}

/// Whether nothing can read what `op` leaves in local memory.
static bool isLastToRun(Operation *op) {
  auto function = dyn_cast<func::FuncOp>(op->getParentOp());
  if (!function || !isa<func::ReturnOp>(op->getNextNode()))
    return false;
  return (function->hasAttr(ascendc::kGlobalAttrName) ||
          !function->hasAttr(ascendc::kAiCoreAttrName)) &&
         (!function->getParentOp() ||
          function.symbolKnownUseEmpty(function->getParentOp()));
}

std::string Call::expand(StringRef placeholder) {
  if (placeholder == "...")
    return passTheRest();
  auto [name, how] = placeholder.split(':');
  const Argument &argument = *llvm::find_if(
      arguments, [&](const Argument &other) { return other.name == name; });
  if (how.empty())
    return pass(argument);
  if (how == "list")
    return printer.names(argument.values);
  if (how == "count")
    return std::to_string(argument.values.size());
  if (how == "addressed")
    return findAddressedType();
  // pyasc leaves out mode 0, which makes C++ pick another overload. Its
  // spelling is kept only where that cannot matter.
  if (how == "template")
    return cast<IntegerAttr>(argument.attribute).getInt() == 0 &&
                   isLastToRun(op)
               ? ""
               : "<" + expand("dst:element") + ", " + pass(argument) + ">";
  if (argument.values.empty() && !argument.attribute)
    return "";

  Type type = argument.attribute ? cast<TypeAttr>(argument.attribute).getValue()
                                 : argument.values[0].getType();
  if (how == "type" || how == "unsigned")
    return printer.type(type, how == "unsigned");
  if (how == "matrices")
    return printer.matrices(cast<ascendc::MatmulType>(type));
  if (how == "element") {
    auto tensor = dyn_cast<ascendc::BaseTensorType>(type);
    return tensor ? printer.type(tensor.getElementType()) : "";
  }
  if (how == "name")
    return printer.define(argument.values[0]);
  if (how == "config")
    return findFixpipeConfig(argument.values[0]);
  assert(how == "address" && "unknown placeholder in a pattern");
  return "&" + printer.name(argument.values[0]);
}

std::string Call::pass(const Argument &argument) {
  if (argument.mark == '=')
    return passAttribute(argument);
  if (argument.mark == '*')
    return declareArray(argument);
  return printer.names(argument.values);
}

std::string Call::passAttribute(const Argument &argument) {
  Attribute attribute = argument.attribute;
  if (!attribute || isa<UnitAttr>(attribute))
    return attribute ? "1" : "0";
  if (auto type = dyn_cast<TypeAttr>(attribute))
    return printer.type(type.getValue());
  if (auto string = dyn_cast<StringAttr>(attribute)) {
    std::string text;
    llvm::raw_string_ostream(text).write_escaped(string.getValue());
    return '"' + text + '"';
  }
  if (argument.enumName.empty())
    return printer.literal(attribute);
  return spellEnum(argument.enumName, cast<IntegerAttr>(attribute).getInt());
}

std::string Call::passTheRest() {
  SmallVector<std::string, 12> passed;
  StringRef absent;
  for (const Argument &argument : arguments) {
    if (argument.mark == '>' ||
        (argument.mark == '=' && argument.enumName.empty()) ||
        llvm::any_of(
            ArrayRef<StringRef>{"", ":address", ":config", ":template"},
            [&](StringRef how) { return mentions(argument, how); }))
      continue;
    std::string text = pass(argument);
    // C++ would take a later integer for the absent one.
    if (argument.mark == '?' && text.empty())
      absent = argument.name;
    else if (argument.mark == '?' && !absent.empty())
      printer.refuse() << "has '" << argument.name << "' but not '" << absent
                       << "', which comes before it in the C++ call";
    if (!text.empty())
      passed.push_back(std::move(text));
  }
  return llvm::join(passed, ", ");
}

/// Prints a C array of the argument's values, and returns its name.
std::string Call::declareArray(const Argument &argument) {
  if (argument.values.empty()) {
    printer.refuse() << "has an empty '" << argument.name << "'";
    return "";
  }
  if (!ordinal)
    ordinal = printer.takeOrdinal(op);
  std::string number = std::to_string(*ordinal);
  auto unsignedOf = [&](unsigned width) {
    return IntegerType::get(op->getContext(), width, IntegerType::Unsigned);
  };

  // pyasc names each array after one of the op's operands.
  Value owner = op->getOperand(0);
  Type element = argument.values[0].getType();
  std::string suffix;
  if (argument.name == "mask") {
    bool isNumbered = !op->getName().stripDialect().starts_with("compare");
    suffix = "mask_list" + (isNumbered ? number : "");
    element = unsignedOf(64);
  } else if (argument.name == "elementCountList") {
    suffix = "element_count_list_" + number;
  } else if (argument.name == "sortedNum") {
    suffix = "sorted_num_" + number;
  } else if (argument.name == "dims") {
    suffix = "dims";
    element = unsignedOf(32);
  } else if (isa<ascendc::SliceInfoType>(element)) {
    owner = op->getOperand(argument.name == "srcSliceInfo");
    suffix = "slice_info";
  } else if (isa<ascendc::LocalTensorType>(element)) {
    owner = argument.values[0];
    suffix = "list";
  } else {
    owner = op->getOperands().back();
    suffix = argument.name == "dstList" ? "dst_list" : "src_list";
    element = unsignedOf(64);
  }

  std::string name = printer.name(owner) + "_" + suffix;
  if (name == lastArrayName && !llvm::equal(argument.values, lastArray))
    name += "_1";
  std::tie(lastArrayName, lastArray) = std::tie(name, argument.values);
  // A name that this block has used is declared again in a block of its own.
  if (!printer.reserve(name)) {
    printer.os << "{ ";
    closing += closing.empty() ? "; }" : " }";
  }

  printer.os << printer.type(element) << " " << name << "[] = {";
  llvm::interleaveComma(argument.values, printer.os, [&](Value value) {
    // Braces convert only those integers that are known to fit.
    APInt constant;
    bool fits = !isa<IntegerType>(element) ||
                (matchPattern(value, m_ConstantInt(&constant)) &&
                 constant.isNonNegative() &&
                 constant.isIntN(element.getIntOrFloatBitWidth()));
    printer.os << (fits ? printer.name(value)
                        : printer.convert(value, element));
  });
  printer.os << "};\n";
  return name;
}

/// The element type of the tensors whose addresses the op is given, directly
/// or stored in a tensor.
std::string Call::findAddressedType() {
  for (Value operand : op->getOperands()) {
    auto taken = operand.getDefiningOp<ascendc::LocalTensorGetPhyAddrOp>();
    for (Operation *user : operand.getUsers()) {
      if (taken || !isa<ascendc::LocalTensorType>(operand.getType()))
        break;
      if (auto store = dyn_cast<ascendc::LocalTensorSetValueOp>(user))
        taken =
            store.getValue().getDefiningOp<ascendc::LocalTensorGetPhyAddrOp>();
    }
    if (taken)
      return printer.type(taken.getTensor().getType().getElementType());
  }
  printer.refuse() << "has no address from local_tensor.get_phy_addr, so its "
                      "element type is unknown";
  return "";
}

/// The library's constant for a configuration, which is a template argument.
std::string Call::findFixpipeConfig(Value config) {
  auto construct = config.getDefiningOp<ascendc::ConstructOp>();
  APInt layout;
  if (construct && construct.getNumOperands() == 1 &&
      matchPattern(construct.getOperand(0), m_ConstantInt(&layout)))
    if (auto known = ascendc::symbolizeCO2Layout(layout.getLimitedValue(255)))
      return ("AscendC::CFG_" + stringifyEnum(*known)).str();
  printer.refuse()
      << "needs a configuration constructed from a constant layout";
  return "";
}

bool ascend::printCall(Printer &printer, Operation *op) {
  if (!isa_and_present<ascendc::AscendCDialect>(op->getDialect()))
    return false;
  static const auto definitions = [] {
    llvm::StringMap<const CallDefinition *> map;
    for (const CallDefinition &definition : kCalls)
      map[definition.mnemonic] = &definition;
    return map;
  }();
  if (isa<ascendc::ConstructOp>(op))
    printConstruct(printer, op);
  else if (isa<ascendc::LocalTensorAutoOp>(op))
    printer.refuse() << "has no address yet; run ascend-auto-schedule, or "
                        "normalize, plan_memory, insert_sync and finalize";
  else
    Call(printer, op, *definitions.at(op->getName().stripDialect())).print();
  return true;
}
