//===- AscendOps.h - Kernels, their stages and their buffers --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCEND_ASCENDOPS_H
#define ASCEND_DIALECT_ASCEND_ASCENDOPS_H

#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "ascend/Dialect/AscendC/AscendCEnums.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "ascend/Dialect/Ascend/AscendOpsDialect.h.inc"

#define GET_OP_CLASSES
#include "ascend/Dialect/Ascend/AscendOps.h.inc"

namespace mlir::ascend {

/// How far a kernel has come. A front-end or finished kernel has no stage.
enum class Stage : uint8_t { None, Sequential, Planned, Synchronized };

inline constexpr llvm::StringLiteral stageAttrName = "ascend.stage";
/// A unit attribute: the kernel's pointer arguments may overlap anyhow.
inline constexpr llvm::StringLiteral mayAliasAttrName = "ascend.may_alias";
/// A dictionary from a flag's name, such as MTE2_V, to how many ids it uses.
inline constexpr llvm::StringLiteral eventIdsAttrName = "ascend.event_ids";

Stage getStage(func::FuncOp kernel);
void setStage(RewriterBase &rewriter, func::FuncOp kernel, Stage stage);

/// Whether `op` is a function with a body and the attribute `ascendc.global`.
bool isKernel(Operation *op);
/// The kernels at or below `root`.
SmallVector<func::FuncOp> getKernels(Operation *root);

} // namespace mlir::ascend

#endif // ASCEND_DIALECT_ASCEND_ASCENDOPS_H
