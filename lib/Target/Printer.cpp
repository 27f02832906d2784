//===- Printer.cpp - Names, blocks and refusals ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/Printer.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ascend;

void Printer::print(Operation *op, bool semicolon) {
  if (refusal)
    return;
  Operation *outer = std::exchange(current, op);
  if (!printCall(*this, op) && !printScalarOp(*this, op) &&
      !printControlFlow(*this, op) && !printPlainCpp(*this, op))
    refuse() << (op->getName().getDialectNamespace() == "ascend"
                     ? "is not finished; it needs plan_memory, insert_sync and "
                       "finalize"
                     : "has no translation to Ascend C");
  os << (semicolon ? ";\n" : "\n");
  current = outer;
}

void Printer::printBody(Block &block) {
  // pyasc ends every statement of a while loop with a semicolon.
  bool inWhile = isa<scf::WhileOp>(block.getParentOp());
  for (Operation &op : block.without_terminator())
    print(&op, inWhile || !isa<scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
                               scf::ExecuteRegionOp>(op));
}

void Printer::printBraced(function_ref<void()> body) {
  llvm::StringMap<unsigned> outer = std::exchange(claimed, {});
  os << "{\n";
  os.indent();
  body();
  os.unindent() << "}";
  claimed = std::move(outer);
}

Diagnostic &Printer::refuse() {
  std::optional<Diagnostic> &slot = refusal ? laterRefusal : refusal;
  return slot.emplace(current->getLoc(), DiagnosticSeverity::Error)
         << "'" << current->getName() << "' op ";
}

/// A constant is named after its value: `c8_i32`, `cm0_5_f16`.
static std::string getConstantName(Value value) {
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  if (!constant)
    return "";
  Type type = constant.getType();
  SmallString<32> text("c");
  if (auto integer = dyn_cast<IntegerAttr>(constant.getValue())) {
    integer.getValue().toStringSigned(text);
    text += type.isIndex() ? "_idx" : "_i";
  } else if (auto real = dyn_cast<FloatAttr>(constant.getValue())) {
    real.getValue().toString(text);
    text += type.isBF16() ? "_bf" : "_f";
  } else {
    return "";
  }
  if (!type.isIndex())
    text += std::to_string(type.getIntOrFloatBitWidth());
  llvm::replace(text, '.', '_');
  llvm::replace(text, '-', 'm');
  llvm::replace(text, '+', 'p');
  return text.str().str();
}

std::string Printer::define(Value value) {
  std::string text = getConstantName(value);
  if (text.empty())
    text = "v" + std::to_string(++numValues);
  if (auto named = value.getLoc()->findInstanceOf<NameLoc>()) {
    text += '_';
    for (char c : named.getName().getValue())
      text += isIdentifierChar(c) ? c : '_';
  }
  variables.insert(text);
  return valueNames[value] = text;
}

std::string Printer::claim(const Twine &wanted) {
  std::string text = wanted.str();
  while (unsigned earlier = claimed[text]++)
    text += "_" + std::to_string(earlier);
  return text;
}

std::string Printer::name(Value value) {
  auto found = valueNames.find(value);
  if (found != valueNames.end())
    return found->second;
  Diagnostic &reason = refuse() << "uses a value that has no C++ variable";
  reason.attachNote(value.getLoc()) << "defined here";
  return "";
}

std::string Printer::names(ValueRange values) {
  return llvm::join(
      llvm::map_to_vector(values, [&](Value value) { return name(value); }),
      ", ");
}

std::string Printer::convert(Value value, Type target) {
  if (value.getType() == target)
    return name(value);
  return (isa<MemRefType>(target) ? "reinterpret_cast<" : "static_cast<") +
         type(target) + ">(" + name(value) + ")";
}

std::string Printer::declare(Value value) {
  std::string text = type(value.getType());
  return text + " " + define(value);
}

void Printer::printResultPrefix(Operation *op) {
  if (op->getNumResults() > 1)
    refuse() << "has several results, and a C++ call has only one";
  else if (op->getNumResults() == 1)
    os << declare(op->getResult(0)) << " = ";
}

std::string ascend::substitute(StringRef format,
                               ArrayRef<std::string> arguments) {
  std::string text;
  while (!format.empty()) {
    bool isDollar = format.front() == '$';
    StringRef digits =
        isDollar ? format.drop_front().take_while(llvm::isDigit) : "";
    size_t index;
    if (!digits.getAsInteger(10, index) && index < arguments.size())
      text += arguments[index];
    else
      text += format.take_front(1 + digits.size());
    format = format.drop_front(1 + digits.size());
  }
  return text;
}
