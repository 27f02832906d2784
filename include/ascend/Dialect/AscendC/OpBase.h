//===- OpBase.h - What all ascendc ops share ------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_OPBASE_H
#define ASCEND_DIALECT_ASCENDC_OPBASE_H

#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"

namespace mlir::ascendc::detail {

/// The syntax of most ops: `operands attr-dict : types`.
ParseResult parseOperandsAndTypes(OpAsmParser &parser, OperationState &state);
void printOperandsAndTypes(OpAsmPrinter &printer, Operation *op);

/// What follows the colon of an op that has no operands. pyasc prints nothing
/// there, but its parser needs a type, which it ignores. We read both forms and
/// print the one that it can read.
ParseResult parseFillerType(OpAsmParser &parser);

} // namespace mlir::ascendc::detail

#endif // ASCEND_DIALECT_ASCENDC_OPBASE_H
