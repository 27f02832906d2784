//===- CallbackFrame.h - What one running callback has said went wrong ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SCRIPTING_CALLBACKFRAME_H
#define ASCEND_LIB_SCRIPTING_CALLBACKFRAME_H

#include "ascend-c/Extension.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace mlir::ascend {

/// Lives on the stack around calls into an extension, and collects their
/// failures. Frames nest within a thread.
class CallbackFrame {
public:
  /// `subject` is the op or type whose callback runs, and `loc` its use.
  CallbackFrame(Location loc, StringRef subject);
  explicit CallbackFrame(Operation *op)
      : CallbackFrame(op->getLoc(), op->getName().getStringRef()) {}
  CallbackFrame(const CallbackFrame &) = delete;
  ~CallbackFrame();

  /// The innermost frame of this thread, or null.
  static CallbackFrame *getCurrent();

  /// Sets the reason for a silenceable failure, should one be returned.
  void refuse(const Twine &message, LocationAttr payload = {});
  void refuse(DiagnosedSilenceableFailure &&failure);
  Diagnostic *getRefusal() { return refusal.empty() ? nullptr : &refusal[0]; }
  void clearRefusal() { refusal.clear(); }

  /// Records a definite failure. The first is kept, as the cause of the rest.
  void fail(const Twine &message, LocationAttr payload = {});
  /// Records a misuse of the API as "'subject' <complaint>".
  void blame(const Twine &complaint, LocationAttr payload = {});
  /// Records a definite failure whose diagnostic has been emitted.
  void setFailed() { failed = true; }
  bool hasFailed() const { return failed; }

  /// Combines what the callback returned with what was recorded, and emits a
  /// definite failure's diagnostic.
  DiagnosedSilenceableFailure
  conclude(MlirDiagnosedSilenceableFailure returned =
               MlirDiagnosedSilenceableFailureSuccess);

  /// Marks `op` and its ancestors as relied on while this frame lives.
  void pin(Operation *op);
  bool isPinned(Operation *op) const;

private:
  Diagnostic describe(const Twine &message, LocationAttr payload) const;

  CallbackFrame *outer;
  Location loc;
  StringRef subject;
  SmallVector<Diagnostic, 1> refusal;
  std::optional<Diagnostic> error;
  bool failed = false;
  SmallPtrSet<Operation *, 8> pinned;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_SCRIPTING_CALLBACKFRAME_H
