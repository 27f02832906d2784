//===- Callbacks.h - Running a callback, and what it receives -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef PLUGIN_PYTHON_NATIVE_CALLBACKS_H
#define PLUGIN_PYTHON_NATIVE_CALLBACKS_H

#include "Bindings.h"
#include "ascend-c/Extension.h"

namespace mlir::ascend::python {

using Status = MlirDiagnosedSilenceableFailure;
inline constexpr Status success = MlirDiagnosedSilenceableFailureSuccess;

struct TransformResults {
  ScopeRef scope;
  MlirTransformResults raw;
};

struct TransformState {
  MlirTransformState get() const {
    scope->checkOpen();
    return raw;
  }

  ScopeRef scope;
  MlirTransformState raw;
};

struct RewritePatternSet {
  ScopeRef scope;
  MlirRewritePatternSet raw;
};

/// Whether a SilenceableFailure is an answer or, like any exception, a fault.
enum class Refusals { Allowed, Faults };

/// Runs `body` with the GIL, in a scope that ends with it. No exception gets
/// out, as MLIR is built without them.
Status runCallback(MlirContext raw, MlirRewriterBase rewriter,
                   Refusals refusals,
                   const std::function<Status(const ScopeRef &)> &body);

/// Whether one is running, on any thread.
bool isInCallback();

inline py::handle asObject(void *userData) {
  return static_cast<PyObject *>(userData);
}

py::list wrapAll(const ScopeRef &scope,
                 const std::vector<AscendPayloadItem> &items);

} // namespace mlir::ascend::python

#endif // PLUGIN_PYTHON_NATIVE_CALLBACKS_H
