//===- EmitAsc.cpp - Plain C++ that a kernel needs ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::emitasc;

#include "ascend/Dialect/EmitAsc/EmitAscDialect.cpp.inc"
#include "ascend/Dialect/EmitAsc/EmitAscEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "ascend/Dialect/EmitAsc/EmitAscAttrs.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "ascend/Dialect/EmitAsc/EmitAscTypes.cpp.inc"

#define GET_OP_CLASSES
#include "ascend/Dialect/EmitAsc/EmitAsc.cpp.inc"

void EmitAscDialect::initialize() {
  addAttributes<KernelArgumentAttr>();
  addTypes<PyStructType>();
  addOperations<
#define GET_OP_LIST
#include "ascend/Dialect/EmitAsc/EmitAsc.cpp.inc"
      >();
}

LogicalResult PyStructType::verify(function_ref<InFlightDiagnostic()> emitError,
                                   StringAttr, ArrayAttr types,
                                   ArrayAttr names) {
  if (types.size() != names.size() ||
      !llvm::all_of(types, llvm::IsaPred<TypeAttr>) ||
      !llvm::all_of(names, llvm::IsaPred<StringAttr>))
    return emitError() << "a struct needs one type and one name for each field";
  return success();
}

LogicalResult PtrOffsetOp::verify() {
  if (!getStaticOffsetAttr() == !getDynamicOffset())
    return emitOpError("needs either a static or a dynamic offset");
  return success();
}

OpFoldResult PtrOffsetOp::fold(FoldAdaptor adaptor) {
  auto offset =
      getDynamicOffset()
          ? dyn_cast_if_present<IntegerAttr>(adaptor.getDynamicOffset())
          : getStaticOffsetAttr();
  if (offset && offset.getValue().isZero() && getBase().getType() == getType())
    return getBase();
  return {};
}

LogicalResult VariableOp::verify() {
  if (!getStaticInitAttr() == !getDynamicInit())
    return emitOpError("needs either a static or a dynamic initial value");
  if (!getType().hasStaticShape())
    return emitOpError("needs a static shape");
  return success();
}
