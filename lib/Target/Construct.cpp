//===- Construct.cpp - The C++ of ascendc.construct -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/Printer.h"

#include "ascend/Dialect/AscendC/SystemOps.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascendc;

/// The members of AippParams, each followed by its own fields.
static constexpr StringLiteral kAippMembers[] = {
    "paddingParams paddingMode paddingValueCh0 paddingValueCh1 "
    "paddingValueCh2 paddingValueCh3",
    "swapParams isSwapRB isSwapUV isSwapAX",
    "singleLineParams isSingleLineCopy",
    "dtcParams dtcMeanCh0 dtcMeanCh1 dtcMeanCh2 dtcMinCh0 dtcMinCh1 dtcMinCh2 "
    "dtcVarCh0 dtcVarCh1 dtcVarCh2 dtcRoundMode",
    "cPaddingParams cPaddingMode cPaddingValue",
    "cscParams isEnableCsc cscMatrixR0C0 cscMatrixR0C1 cscMatrixR0C2 "
    "cscMatrixR1C0 cscMatrixR1C1 cscMatrixR1C2 cscMatrixR2C0 cscMatrixR2C1 "
    "cscMatrixR2C2 cscBiasIn0 cscBiasIn1 cscBiasIn2 cscBiasOut0 cscBiasOut1 "
    "cscBiasOut2",
};

/// AippParams is filled in field by field; its members get no variables.
static void printAippParams(Printer &printer, ConstructOp op) {
  if (op.getNumOperands() == 0 ||
      op.getNumOperands() > std::size(kAippMembers)) {
    printer.refuse() << "needs 1 to " << std::size(kAippMembers)
                     << " members for AippParams";
    return;
  }
  std::string name = printer.define(op);
  for (auto [operand, spelling] : llvm::zip(op.getOperands(), kAippMembers)) {
    auto [member, rest] = spelling.split(' ');
    auto fields = llvm::to_vector(llvm::split(rest, ' '));
    auto values = operand.getDefiningOp<ConstructOp>();
    if (!values || values.getNumOperands() != fields.size()) {
      printer.refuse() << "needs its " << member << " constructed from "
                       << fields.size() << " values";
      return;
    }
    // The template argument is the type of the padding values.
    if (spelling == kAippMembers[0])
      printer.os << printer.type(op.getType()) << "<"
                 << printer.type(values.getOperand(1).getType()) << "> " << name
                 << ";\n";
    for (auto [field, value] : llvm::zip_equal(fields, values.getOperands()))
      printer.os << name << "." << member << "." << field << " = "
                 << printer.name(value) << ";\n";
  }
}

void ascend::printConstruct(Printer &printer, Operation *construct) {
  auto op = cast<ConstructOp>(construct);
  if (isa<AippParamsType>(op.getType()))
    return printAippParams(printer, op);
  if (isa<AippPaddingParamsType, AippSwapParamsType, AippSingleLineParamsType,
          AippDtcParamsType, AippCpaddingParamsType, AippCscParamsType>(
          op.getType()))
    return;

  printer.os << (op.getIsStatic() ? "static " : "")
             << (op.getIsConstexpr() ? "constexpr " : "")
             << printer.declare(op);
  if (op.getNumOperands() == 0)
    return;
  printer.os << "{";
  llvm::ListSeparator comma;
  for (auto [index, field] : llvm::enumerate(op.getOperands())) {
    Type type = op.getTypes()
                    ? cast<TypeAttr>(op.getTypesAttr()[index]).getValue()
                    : field.getType();
    printer.os << comma << printer.convert(field, type);
  }
  printer.os << "}";
}
