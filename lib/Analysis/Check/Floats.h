//===- Floats.h - Floats as integers that are ordered like them -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_FLOATS_H
#define ASCEND_LIB_ANALYSIS_CHECK_FLOATS_H

#include "mlir/IR/Operation.h"

namespace mlir::ascend::check {

/// From here up, a rank stands for NaN.
inline constexpr int64_t firstNaN = int64_t(1) << 31;

/// The place of a number among those of f32, if it is one of them.
std::optional<int64_t> getRank(APFloat value);

/// The rank that a value of a trial stands for. Small ones would be denormal,
/// and stand for whole numbers instead.
int64_t getRankToTry(int64_t value);

/// The result of scalar arithmetic that takes or gives floats, if it is known.
std::optional<int64_t> computeWithFloats(Operation *op,
                                         ArrayRef<int64_t> operands);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_FLOATS_H
