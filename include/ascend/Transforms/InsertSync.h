//===- InsertSync.h - Orders the pipes of a planned kernel ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_INSERTSYNC_H
#define ASCEND_TRANSFORMS_INSERTSYNC_H

#include "ascend/Transforms/Stages.h"

namespace mlir::ascend {

/// Inserts the flags and barriers that make every run of `kernel` equal to its
/// ops in program order, and makes the rotation of slots explicit. With
/// `explainFlags`, a remark names the two accesses behind each.
DiagnosedSilenceableFailure insertSync(RewriterBase &rewriter,
                                       func::FuncOp kernel,
                                       bool explainFlags = false);

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_INSERTSYNC_H
