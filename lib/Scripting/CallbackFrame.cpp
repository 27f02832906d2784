//===- CallbackFrame.cpp - What one running callback has said went wrong --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scripting/CallbackFrame.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;
using namespace mlir::ascend;

static thread_local CallbackFrame *currentFrame = nullptr;

CallbackFrame::CallbackFrame(Location loc, StringRef subject)
    : outer(std::exchange(currentFrame, this)), loc(loc), subject(subject) {}

CallbackFrame::~CallbackFrame() { currentFrame = outer; }

CallbackFrame *CallbackFrame::getCurrent() { return currentFrame; }

Diagnostic CallbackFrame::describe(const Twine &message,
                                   LocationAttr payload) const {
  Diagnostic diagnostic(loc, DiagnosticSeverity::Error);
  diagnostic << message.str();
  if (payload)
    diagnostic.attachNote(Location(payload)) << "at this payload op";
  return diagnostic;
}

void CallbackFrame::refuse(const Twine &message, LocationAttr payload) {
  refusal.clear();
  refusal.push_back(describe(message, payload));
}

void CallbackFrame::refuse(DiagnosedSilenceableFailure &&failure) {
  refusal.clear();
  failure.takeDiagnostics(refusal);
  (void)failure.silence();
}

void CallbackFrame::fail(const Twine &message, LocationAttr payload) {
  if (!std::exchange(failed, true))
    error = describe(message, payload);
}

void CallbackFrame::blame(const Twine &complaint, LocationAttr payload) {
  fail("'" + subject + "' " + complaint, payload);
}

DiagnosedSilenceableFailure
CallbackFrame::conclude(MlirDiagnosedSilenceableFailure returned) {
  if (returned == MlirDiagnosedSilenceableFailureSilenceableFailure) {
    if (refusal.empty())
      refuse("'" + subject + "' failed");
    if (!failed)
      return DiagnosedSilenceableFailure::silenceableFailure(
          SmallVector<Diagnostic>(std::move(refusal)));
  } else if (returned != MlirDiagnosedSilenceableFailureSuccess) {
    blame("failed");
  }
  if (error)
    loc->getContext()->getDiagEngine().emit(*std::exchange(error, {}));
  return failed ? DiagnosedSilenceableFailure::definiteFailure()
                : DiagnosedSilenceableFailure::success();
}

void CallbackFrame::pin(Operation *op) {
  while (op && pinned.insert(op).second)
    op = op->getParentOp();
}

bool CallbackFrame::isPinned(Operation *op) const {
  return pinned.contains(op) || (outer && outer->isPinned(op));
}

static LocationAttr unwrapOptional(MlirLocation loc) {
  return loc.ptr ? LocationAttr(unwrap(loc)) : LocationAttr();
}

MlirDiagnosedSilenceableFailure ascendSilenceableFailure(MlirStringRef message,
                                                         MlirLocation payload) {
  if (currentFrame)
    currentFrame->refuse(unwrap(message), unwrapOptional(payload));
  return MlirDiagnosedSilenceableFailureSilenceableFailure;
}

MlirDiagnosedSilenceableFailure ascendDefiniteFailure(MlirStringRef message,
                                                      MlirLocation payload) {
  if (currentFrame)
    currentFrame->fail(unwrap(message), unwrapOptional(payload));
  return MlirDiagnosedSilenceableFailureDefiniteFailure;
}

bool ascendOperationIsPinned(MlirOperation op) {
  return currentFrame && currentFrame->isPinned(unwrap(op));
}
