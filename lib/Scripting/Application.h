//===- Application.h - One run of a scripted op ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SCRIPTING_APPLICATION_H
#define ASCEND_LIB_SCRIPTING_APPLICATION_H

#include "Scripting/CallbackFrame.h"
#include "Scripting/ChangeWatcher.h"
#include "Scripting/ScriptedOp.h"

namespace mlir::ascend {

/// What MlirTransformState and MlirTransformResults point to. The interpreter
/// trusts its ops, so this stands between the two and checks every request.
struct Application {
  Application(ScriptedOp op, transform::TransformState &state,
              CallbackFrame &frame)
      : op(op), state(state), frame(frame), results(op->getNumResults()) {}

  static Application &from(MlirTransformState state) {
    return *static_cast<Application *>(state.ptr);
  }

  /// Blames the op if its changes so far have left invalid IR.
  void verifyChanges();

  ScriptedOp op;
  transform::TransformState &state;
  CallbackFrame &frame;
  /// Absent while patterns are populated, when there is no rewriter.
  std::optional<ChangeWatcher> watcher;
  bool mayModifyPayload = false;
  SmallVector<std::optional<SmallVector<transform::MappedValue>>, 1> results;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_SCRIPTING_APPLICATION_H
