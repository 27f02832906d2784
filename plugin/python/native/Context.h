//===- Context.h - Contexts, their types, attributes and locations --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef PLUGIN_PYTHON_NATIVE_CONTEXT_H
#define PLUGIN_PYTHON_NATIVE_CONTEXT_H

#include "mlir-c/Diagnostics.h"
#include "mlir-c/IR.h"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <functional>
#include <thread>

namespace mlir::ascend::python {
namespace py = pybind11;

inline MlirStringRef toRef(std::string_view text) {
  return {text.data(), text.size()};
}
inline std::string_view toView(MlirStringRef text) {
  return {text.data, text.length};
}

/// A MlirStringCallback that appends to the std::string `text`.
void appendText(MlirStringRef part, void *text);

template <typename Raw>
std::string print(void (*printer)(Raw, MlirStringCallback, void *), Raw raw) {
  std::string text;
  printer(raw, appendText, &text);
  return text;
}

/// The list of `get(0)` to `get(size - 1)`.
template <typename Get>
py::list makeList(intptr_t size, Get get) {
  py::list list;
  for (intptr_t i = 0; i < size; ++i)
    list.append(get(i));
  return list;
}

/// A class or function of `ascend_transform.errors`.
py::object getFromErrors(const char *name);
[[noreturn]] void raise(const py::object &exception);

class Context;
using ContextRef = std::shared_ptr<Context>;

/// A context that Python made, or one of mlir-opt's, which ends with its input.
class Context {
public:
  Context(MlirContext raw, bool isOwned) : raw(raw), isOwned(isOwned) {}
  Context(const Context &) = delete;
  ~Context();

  static ContextRef create();
  static ContextRef find(MlirContext raw);
  /// `given`, the innermost `with` block's or callback's, or the default one.
  static ContextRef resolve(const ContextRef &given = nullptr);
  static void push(ContextRef context);
  static void pop(const Context &context);

  /// Throws if the context has ended.
  MlirContext get() const;
  bool isOver() const { return hasEnded; }

  using Definition = std::function<void(MlirContext)>;
  /// Defines an op or type in `only`, or else in all contexts, now and to come.
  static void define(Definition definition, const ContextRef &only);
  static void installDefinitions(MlirContext context);
  /// Says that mlir-opt will supply the contexts.
  static void setHosted();

private:
  static ContextRef adopt(MlirContext raw);

  MlirContext raw;
  bool isOwned;
  std::atomic<bool> hasEnded = false;
};

/// An immutable object that lives as long as its context.
template <typename Raw>
struct Uniqued {
  Raw get() const {
    context->get();
    return raw;
  }

  /// The same thing in `other`. A global of the user's file thus serves each of
  /// mlir-opt's contexts.
  Raw in(const ContextRef &other) const;
  std::string str() const;
  bool operator==(const Uniqued &other) const {
    return context == other.context ? raw.ptr == other.raw.ptr
                                    : str() == other.str();
  }

  ContextRef context;
  Raw raw;
};

struct Type : Uniqued<MlirType> {};
struct Attribute : Uniqued<MlirAttribute> {};
struct Location : Uniqued<MlirLocation> {};

template <typename Wrapper>
auto unwrapAll(const std::vector<Wrapper> &all, const ContextRef &context) {
  std::vector<decltype(Wrapper::raw)> raws;
  for (const Wrapper &each : all)
    raws.push_back(each.in(context));
  return raws;
}

/// Each gives an instance of the most specific class.
py::object wrap(const ContextRef &context, MlirType type);
py::object wrap(const ContextRef &context, MlirAttribute attribute);

/// A copy of a MlirDiagnostic, which can be made without the GIL.
struct Diagnostic {
  explicit Diagnostic(MlirDiagnostic diagnostic);
  py::object toPython(const ContextRef &context) const;

  MlirDiagnosticSeverity severity;
  MlirLocation location;
  std::string message;
  std::vector<Diagnostic> notes;
};

/// Takes this thread's diagnostics for as long as it lives.
class DiagnosticCapture {
public:
  explicit DiagnosticCapture(ContextRef context);
  DiagnosticCapture(const DiagnosticCapture &) = delete;
  ~DiagnosticCapture();

  /// Raises MLIRError if there was an error or `succeeded` is false. Otherwise
  /// returns the warnings and remarks.
  py::list finish(bool succeeded = true);

private:
  ContextRef context;
  std::thread::id thread = std::this_thread::get_id();
  std::vector<Diagnostic> diagnostics;
  MlirDiagnosticHandlerID handler;
};

/// Calls `make`, which returns null after emitting an error. Parsing and
/// verifying may call Python from other threads, so it runs without the GIL.
template <typename Make>
auto makeChecked(const ContextRef &context, Make make) {
  DiagnosticCapture capture(context);
  decltype(make()) made;
  {
    py::gil_scoped_release unlocked;
    made = make();
  }
  capture.finish(made.ptr != nullptr);
  return made;
}

} // namespace mlir::ascend::python

#endif // PLUGIN_PYTHON_NATIVE_CONTEXT_H
