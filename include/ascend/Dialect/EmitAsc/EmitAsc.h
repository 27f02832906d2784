//===- EmitAsc.h - Plain C++ that a kernel needs --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_EMITASC_EMITASC_H
#define ASCEND_DIALECT_EMITASC_EMITASC_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"

#include "ascend/Dialect/EmitAsc/EmitAscDialect.h.inc"
#include "ascend/Dialect/EmitAsc/EmitAscEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "ascend/Dialect/EmitAsc/EmitAscAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "ascend/Dialect/EmitAsc/EmitAscTypes.h.inc"

#define GET_OP_CLASSES
#include "ascend/Dialect/EmitAsc/EmitAsc.h.inc"

namespace mlir::emitasc {

/// Holds the `KernelArgumentAttr` of each argument of a finished kernel.
inline constexpr StringLiteral kKernelArgAttrName = "emitasc.kernel_arg";

} // namespace mlir::emitasc

#endif // ASCEND_DIALECT_EMITASC_EMITASC_H
