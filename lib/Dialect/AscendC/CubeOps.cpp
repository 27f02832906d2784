//===- CubeOps.cpp - Instructions of the cube unit ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/CubeOps.h"

using namespace mlir;
using namespace mlir::ascendc;

/// `[src1,] config,`: only what follows an operand tells which one it is. pyasc
/// reads a missing `src1` only if its comma stays, so we print that comma.
static ParseResult
parseAippOperands(OpAsmParser &parser,
                  std::optional<OpAsmParser::UnresolvedOperand> &src1,
                  OpAsmParser::UnresolvedOperand &config) {
  bool hasNoSrc1 = succeeded(parser.parseOptionalComma());
  if (parser.parseOperand(config) || parser.parseComma())
    return failure();
  if (hasNoSrc1)
    return success();
  OpAsmParser::UnresolvedOperand next;
  OptionalParseResult parsed = parser.parseOptionalOperand(next);
  if (!parsed.has_value())
    return success();
  src1 = std::exchange(config, next);
  return failure(failed(*parsed) || parser.parseComma());
}

static void printAippOperands(OpAsmPrinter &printer, Operation *, Value src1,
                              Value config) {
  if (src1)
    printer << src1;
  printer << ", " << config << ",";
}

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/CubeOps.cpp.inc"

void AscendCDialect::registerCubeOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/CubeOps.cpp.inc"
      >();
}
