//===- OpBase.cpp - The syntax that most ops share ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/OpBase.h"

using namespace mlir;

ParseResult ascendc::detail::parseOperandsAndTypes(OpAsmParser &parser,
                                                   OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SMLoc loc = parser.getCurrentLocation();
  auto emitError = [&] {
    return parser.emitError(loc) << "'" << state.name << "' op ";
  };
  if (parser.parseOperandList(operands) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      failed(state.name.verifyInherentAttrs(state.attributes, emitError)) ||
      parser.parseColon())
    return failure();

  if (operands.empty())
    return parseFillerType(parser);
  SmallVector<Type> types;
  return failure(parser.parseTypeList(types) ||
                 parser.resolveOperands(operands, types, loc, state.operands));
}

void ascendc::detail::printOperandsAndTypes(OpAsmPrinter &printer,
                                            Operation *op) {
  bool hasOperands = op->getNumOperands() != 0;
  if (hasOperands)
    printer << ' ' << op->getOperands();
  printer.printOptionalAttrDict(op->getAttrs());
  printer << " : ";
  if (hasOperands)
    printer << op->getOperandTypes();
  else
    printer.printFunctionalType(op);
}

ParseResult ascendc::detail::parseFillerType(OpAsmParser &parser) {
  Type ignored;
  OptionalParseResult parsed = parser.parseOptionalType(ignored);
  return parsed.has_value() ? *parsed : ParseResult::success();
}
