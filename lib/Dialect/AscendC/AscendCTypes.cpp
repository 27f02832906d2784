//===- AscendCTypes.cpp - Types of ascendc --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::ascendc;

/// `*x`, or extents that each end in `x`.
static ParseResult parseTensorShape(AsmParser &parser,
                                    SmallVector<int64_t> &shape) {
  if (succeeded(parser.parseOptionalStar()))
    return parser.parseXInDimensionList();
  return parser.parseDimensionList(shape);
}

static void printTensorShape(AsmPrinter &printer, ArrayRef<int64_t> shape) {
  if (shape.empty())
    printer << '*';
  else
    printer.printDimensionList(shape);
  printer << 'x';
}

static LogicalResult verifyTensor(function_ref<InFlightDiagnostic()> emitError,
                                  ArrayRef<int64_t> shape, Type elementType) {
  if (!elementType.isIntOrFloat())
    return emitError() << "tensor elements must be integers or floats, not "
                       << elementType;
  // Users of the type may then multiply its extents without checking.
  std::optional<int64_t> bits = elementType.getIntOrFloatBitWidth();
  for (int64_t extent : shape) {
    if (ShapedType::isDynamic(extent))
      continue;
    bits = llvm::checkedMul(*bits, extent);
    if (extent < 0 || !bits)
      return emitError() << "tensor extent " << extent << " is out of range";
  }
  return success();
}

#define GET_TYPEDEF_CLASSES
#include "ascend/Dialect/AscendC/AscendCTypes.cpp.inc"

ArrayRef<int64_t> BaseTensorType::getShape() const {
  return llvm::cast<ShapedType>(Type(*this)).getShape();
}

Type BaseTensorType::getElementType() const {
  return llvm::cast<ShapedType>(Type(*this)).getElementType();
}

bool BaseTensorType::classof(Type type) {
  return llvm::isa<LocalTensorType, GlobalTensorType, BaseLocalTensorType,
                   BaseGlobalTensorType>(type);
}

bool BaseQueueType::classof(Type type) {
  return llvm::isa<QueueType, QueBindType, TbufType>(type);
}

LogicalResult
LocalMemAllocatorType::verify(function_ref<InFlightDiagnostic()> emitError,
                              uint64_t hardware) {
  if (hardware > getMaxEnumValForHardware())
    return emitError() << "no memory has the number " << hardware;
  return success();
}

void AscendCDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "ascend/Dialect/AscendC/AscendCTypes.cpp.inc"
      >();
}
