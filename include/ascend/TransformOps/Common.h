//===- Common.h - What every transform op shares --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_COMMON_H
#define ASCEND_TRANSFORMOPS_COMMON_H

#include "ascend/TransformOps/HandleTypes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/MatchInterfaces.h"

namespace mlir::ascend {

/// The effects of the base classes in Common.td.
using EffectList = SmallVectorImpl<MemoryEffects::EffectInstance>;
void getQueryEffects(Operation *op, EffectList &effects);
void getInPlaceEffects(Operation *op, EffectList &effects);
void getConsumingEffects(Operation *op, EffectList &effects);

/// The payload of a handle, in order and without repeats.
SmallVector<Operation *> getDistinctOps(const transform::TransformState &state,
                                        Value handle);
SmallVector<Value> getDistinctValues(const transform::TransformState &state,
                                     Value handle);

/// The kernels that are, contain or lie within the payload of an op handle or
/// a value handle, in order and without repeats.
SmallVector<func::FuncOp> getKernelsOf(const transform::TransformState &state,
                                       Value handle);

/// The value of an integer attribute from `least` to 2^31 - 1.
std::optional<int64_t> getAsCount(Attribute value, int64_t least = 1);

/// Reads an `Ascend_Count` of `op`: one count for each distinct payload of the
/// handle `target`. A parameter holds one value for all, or one for each entry.
DiagnosedSilenceableFailure getCounts(const transform::TransformState &state,
                                      Operation *op, Value target, Value param,
                                      IntegerAttr literal,
                                      SmallVectorImpl<int64_t> &counts,
                                      int64_t least = 1);

/// Calls `step` with the index of each distinct payload of `target`. A step
/// that refuses has changed nothing itself; what the steps before it did to the
/// kernels of `target` is then undone, so a handle is done wholly or not at
/// all.
DiagnosedSilenceableFailure
applyToEach(transform::TransformRewriter &rewriter,
            transform::TransformState &state, Value target,
            function_ref<DiagnosedSilenceableFailure(size_t)> step);

/// The same for a step on whole kernels: those of `getKernelsOf(target)`.
DiagnosedSilenceableFailure
applyToKernels(transform::TransformRewriter &rewriter,
               transform::TransformState &state, Value target,
               function_ref<DiagnosedSilenceableFailure(func::FuncOp)> step);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_COMMON_H
