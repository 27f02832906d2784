//===- Ranges.h - Integer ranges for upstream's dataflow analysis ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_MODELS_RANGES_H
#define ASCEND_LIB_MODELS_RANGES_H

#include "mlir/IR/OperationSupport.h"

namespace mlir::ascend {

/// Gives the op InferIntRangeInterface, if anything is known of its range.
void attachRangeModel(RegisteredOperationName name);

} // namespace mlir::ascend

#endif // ASCEND_LIB_MODELS_RANGES_H
