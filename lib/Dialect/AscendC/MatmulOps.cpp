//===- MatmulOps.cpp - The Matmul library and its message server ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/MatmulOps.h"

using namespace mlir;
using namespace mlir::ascendc;

/// `[tile-type,] result-type`, with the first exactly if there is a tile. pyasc
/// reads a missing type only if its comma stays, so we print that comma.
static ParseResult
parseIterateTypes(OpAsmParser &parser,
                  const std::optional<OpAsmParser::UnresolvedOperand> &tile,
                  Type &tileType, Type &resultType) {
  if (tile) {
    LocalTensorType type;
    if (parser.parseCustomTypeWithFallback(type) || parser.parseComma())
      return failure();
    tileType = type;
  } else {
    (void)parser.parseOptionalComma();
  }
  return parser.parseType(resultType);
}

static void printIterateTypes(OpAsmPrinter &printer, Operation *, Value tile,
                              Type tileType, Type resultType) {
  if (tile)
    printer << tileType;
  printer << ", " << resultType;
}

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/MatmulOps.cpp.inc"

void AscendCDialect::registerMatmulOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/MatmulOps.cpp.inc"
      >();
}
