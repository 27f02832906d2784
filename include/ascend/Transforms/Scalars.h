//===- Scalars.h - Building and tidying a kernel's scalar code ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_SCALARS_H
#define ASCEND_TRANSFORMS_SCALARS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend {

/// Both also take the unsigned types of Ascend C's signatures.
Value createInteger(OpBuilder &builder, Location loc, int64_t value, Type type);
Value convertInteger(OpBuilder &builder, Location loc, Value value, Type type);

/// Whether an op with no regions may run where it would not have. Upstream's
/// `isPure` lets a remainder divide by zero.
bool canSpeculate(Operation *op);

/// Whether `value` can be computed before `op`, from what is known there.
bool canComputeBefore(Value value, Operation *op);
/// Computes it there, leaving the insertion point just before `op`.
Value computeBefore(OpBuilder &builder, Value value, Operation *op);
/// The same for an operand of `user`, which lies within `op`. It gives
/// `otherwise` if the branches and loops between them are known to skip `user`.
Value computeIfReached(OpBuilder &builder, Value value, Operation *user,
                       Operation *op, Value otherwise);

/// Folds, moves invariants out of loops, merges common subexpressions and turns
/// branches that only compute values into selects.
void simplifyScalars(RewriterBase &rewriter, func::FuncOp kernel);

/// Simplifies, and makes each carried value that changes by the same amount in
/// every iteration a function of the induction variable.
void simplifyScalarsAndCounters(RewriterBase &rewriter, func::FuncOp kernel);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_SCALARS_H
