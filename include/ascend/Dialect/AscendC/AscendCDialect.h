//===- AscendCDialect.h - The ascendc dialect -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ASCENDCDIALECT_H
#define ASCEND_DIALECT_ASCENDC_ASCENDCDIALECT_H

#include "mlir/IR/Dialect.h"

#include "ascend/Dialect/AscendC/AscendCDialect.h.inc"

namespace mlir::ascendc {

/// Marks a function that runs on an AI core.
inline constexpr StringLiteral kAiCoreAttrName = "ascendc.aicore";
/// Marks a kernel: a function that the host launches.
inline constexpr StringLiteral kGlobalAttrName = "ascendc.global";
/// Marks a `memref.alloca` whose C++ array has unsigned elements.
inline constexpr StringLiteral kEmitAsUnsignedAttrName =
    "ascendc.emit_as_unsigned";

} // namespace mlir::ascendc

#endif // ASCEND_DIALECT_ASCENDC_ASCENDCDIALECT_H
