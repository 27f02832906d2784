//===- SystemOps.cpp - Scalars, registers, caches and debugging -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/SystemOps.h"

using namespace mlir;
using namespace mlir::ascendc;

static ParseResult parseStatusType(OpAsmParser &parser, Type &type) {
  type = parser.getBuilder().getI64Type();
  return ascendc::detail::parseFillerType(parser);
}

static void printStatusType(OpAsmPrinter &printer, Operation *, Type type) {
  printer << type;
}

LogicalResult ConstructOp::verify() {
  ArrayAttr types = getTypesAttr();
  if (types && types.size() != getNumOperands())
    return emitOpError() << "has " << getNumOperands() << " operands but "
                         << types.size() << " types to cast them to";
  return success();
}

#define GET_OP_CLASSES
#include "ascend/Dialect/AscendC/SystemOps.cpp.inc"

void AscendCDialect::registerSystemOps() {
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/AscendC/SystemOps.cpp.inc"
      >();
}
