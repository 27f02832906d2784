//===- Context.cpp - Contexts, their types, attributes and locations ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Context.h"

#include "ascend-c/Ascend.h"
#include "ascend-c/Transform.h"

namespace mlir::ascend::python {

void appendText(MlirStringRef part, void *text) {
  static_cast<std::string *>(text)->append(toView(part));
}

py::object getFromErrors(const char *name) {
  return py::module_::import("ascend_transform.errors").attr(name);
}

void raise(const py::object &exception) {
  PyErr_SetObject(py::type::handle_of(exception).ptr(), exception.ptr());
  throw py::error_already_set();
}

//===----------------------------------------------------------------------===//
// Context
//===----------------------------------------------------------------------===//

namespace {
/// Guarded by the GIL.
struct Globals {
  std::unordered_map<void *, std::weak_ptr<Context>> contexts;
  std::vector<Context::Definition> definitions;
  ContextRef defaultContext;
  /// Inside mlir-opt, a cheap context that lets a definition fail at its line.
  ContextRef probe;
};
} // namespace

/// Never destroyed: at exit, MLIR's own globals may be gone first.
static Globals &globals = *new Globals;
static thread_local std::vector<ContextRef> entered;

Context::~Context() {
  if (isOwned)
    mlirContextDestroy(raw);
}

MlirContext Context::get() const {
  if (hasEnded)
    throw std::runtime_error(
        "this object belongs to an input that mlir-opt has finished with");
  return raw;
}

ContextRef Context::adopt(MlirContext raw) {
  auto context = std::make_shared<Context>(raw, /*isOwned=*/true);
  globals.contexts[raw.ptr] = context;
  mlirDialectHandleLoadDialect(mlirGetDialectHandle__transform__(), raw);
  return context;
}

ContextRef Context::create() {
  std::string mismatch;
  MlirContext raw = ascendContextCreate(appendText, &mismatch);
  if (mlirContextIsNull(raw))
    throw std::runtime_error(mismatch);
  ContextRef context = adopt(raw);
  DiagnosticCapture capture(context);
  installDefinitions(raw);
  capture.finish();
  return context;
}

ContextRef Context::find(MlirContext raw) {
  std::weak_ptr<Context> &known = globals.contexts[raw.ptr];
  if (ContextRef context = known.lock(); context && !context->hasEnded)
    return context;
  auto context = std::make_shared<Context>(raw, /*isOwned=*/false);
  known = context;
  // A handler that handles nothing, for the notice that the context has ended.
  mlirContextAttachDiagnosticHandler(
      raw, [](MlirDiagnostic, void *) { return mlirLogicalResultFailure(); },
      new ContextRef(context),
      [](void *userData) {
        std::unique_ptr<ContextRef> held(static_cast<ContextRef *>(userData));
        (*held)->hasEnded = true;
      });
  return context;
}

ContextRef Context::resolve(const ContextRef &given) {
  if (given)
    return given;
  if (!entered.empty())
    return entered.back();
  if (!globals.defaultContext)
    globals.defaultContext = create();
  return globals.defaultContext;
}

void Context::push(ContextRef context) {
  entered.push_back(std::move(context));
}

void Context::pop(const Context &context) {
  // A generator may have left a `with` block open above this one.
  for (size_t i = entered.size(); i-- > 0;)
    if (entered[i].get() == &context)
      return entered.resize(i);
}

void Context::setHosted() {
  if (!globals.probe)
    globals.probe = adopt(mlirContextCreateWithThreading(false));
}

void Context::define(Definition definition, const ContextRef &only) {
  std::vector<ContextRef> targets = {only || !globals.probe ? resolve(only)
                                                            : globals.probe};
  if (!only)
    for (auto &[raw, known] : globals.contexts)
      if (ContextRef other = known.lock();
          other && other->isOwned && other != targets.front())
        targets.push_back(other);
  for (const ContextRef &target : targets) {
    DiagnosticCapture capture(target);
    definition(target->get());
    capture.finish();
  }
  if (!only)
    globals.definitions.push_back(std::move(definition));
}

void Context::installDefinitions(MlirContext context) {
  for (const Definition &definition : globals.definitions)
    definition(context);
}

//===----------------------------------------------------------------------===//
// Uniqued
//===----------------------------------------------------------------------===//

static std::string toText(MlirType type) { return print(mlirTypePrint, type); }
static std::string toText(MlirAttribute attribute) {
  return print(mlirAttributePrint, attribute);
}
static std::string toText(MlirLocation location) {
  return print(mlirLocationPrint, location);
}

template <typename Raw>
std::string Uniqued<Raw>::str() const {
  return toText(get());
}

template <typename Raw>
Raw Uniqued<Raw>::in(const ContextRef &other) const {
  if (other == context)
    return get();
  std::string text = str();
  MlirContext target = other->get();
  // All three are one pointer, and a location is an attribute.
  return makeChecked(other, [&]() -> Raw {
    if constexpr (std::is_same_v<Raw, MlirType>)
      return mlirTypeParseGet(target, toRef(text));
    else
      return {mlirAttributeParseGet(target, toRef(text)).ptr};
  });
}

template struct Uniqued<MlirType>;
template struct Uniqued<MlirAttribute>;
template struct Uniqued<MlirLocation>;

//===----------------------------------------------------------------------===//
// Diagnostics
//===----------------------------------------------------------------------===//

Diagnostic::Diagnostic(MlirDiagnostic diagnostic)
    : severity(mlirDiagnosticGetSeverity(diagnostic)),
      location(mlirDiagnosticGetLocation(diagnostic)),
      message(print(mlirDiagnosticPrint, diagnostic)) {
  for (intptr_t i = 0; i < mlirDiagnosticGetNumNotes(diagnostic); ++i)
    notes.emplace_back(mlirDiagnosticGetNote(diagnostic, i));
}

py::object Diagnostic::toPython(const ContextRef &context) const {
  static constexpr const char *names[] = {"error", "warning", "note", "remark"};
  return getFromErrors("Diagnostic")(
      names[severity], py::bytes(message).attr("decode")("utf-8", "replace"),
      Location{{context, location}}, makeList(notes.size(), [&](intptr_t i) {
        return notes[i].toPython(context);
      }));
}

DiagnosticCapture::DiagnosticCapture(ContextRef context)
    : context(std::move(context)) {
  handler = mlirContextAttachDiagnosticHandler(
      this->context->get(),
      [](MlirDiagnostic diagnostic, void *userData) {
        auto &self = *static_cast<DiagnosticCapture *>(userData);
        if (self.thread != std::this_thread::get_id())
          return mlirLogicalResultFailure();
        self.diagnostics.emplace_back(diagnostic);
        return mlirLogicalResultSuccess();
      },
      this, nullptr);
}

DiagnosticCapture::~DiagnosticCapture() {
  mlirContextDetachDiagnosticHandler(context->get(), handler);
}

py::list DiagnosticCapture::finish(bool succeeded) {
  py::list all;
  for (const Diagnostic &diagnostic : diagnostics) {
    succeeded &= diagnostic.severity != MlirDiagnosticError;
    all.append(diagnostic.toPython(context));
  }
  if (!succeeded)
    raise(getFromErrors("MLIRError")(all));
  return all;
}

} // namespace mlir::ascend::python
