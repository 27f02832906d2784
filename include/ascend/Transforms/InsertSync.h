//===- InsertSync.h - Orders the pipes of a planned kernel ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMS_INSERTSYNC_H
#define ASCEND_TRANSFORMS_INSERTSYNC_H

#include "ascend/Transforms/Stages.h"

namespace mlir::ascend {

struct SyncOptions {
  /// A remark names the two accesses behind each flag and barrier.
  bool explain = false;
  /// Where other vector work can run meanwhile, and no load would be held up,
  /// the dispatcher waits for one vector op instead of a barrier waiting for
  /// all.
  bool scalarWaits = false;
};

/// Inserts the flags and barriers that make every run of `kernel` equal to its
/// ops in program order, and makes the rotation of slots explicit.
DiagnosedSilenceableFailure insertSync(RewriterBase &rewriter,
                                       func::FuncOp kernel,
                                       SyncOptions options = {});

} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMS_INSERTSYNC_H
