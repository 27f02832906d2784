//===- Greedy.h - Greedy rewriting in linear time -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_GREEDY_H
#define ASCEND_LIB_TRANSFORMS_GREEDY_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::ascend {

/// The canonicalization patterns of arith and scf. Those that read all uses of
/// a condition, grow a branch by its neighbours, or compare all carried values
/// stop at a size.
void addScalarCanonicalizations(RewritePatternSet &patterns);

/// Folds and applies `patterns` from the top down. It may stop early. Gives
/// whether it changed anything.
bool rewriteGreedily(RewriterBase &rewriter, func::FuncOp kernel,
                     const FrozenRewritePatternSet &patterns);

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_GREEDY_H
