//===- Definitions.cpp - Transform ops and types that Python defines ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Callbacks.h"

namespace mlir::ascend::python {

namespace {
/// What `get_effects` says; the numbers are shared with interfaces.py.
enum class Effect { Reads, Consumes, Produces, ModifiesPayload, ReadsPayload };
} // namespace

/// For a callback about a script's op that neither rewrites nor has a status.
static void runQuery(MlirOperation op,
                     const std::function<void(const Operation &)> &body) {
  runCallback(mlirOperationGetContext(op), {}, Refusals::Faults,
              [&](const ScopeRef &scope) {
                body({scope, op});
                return success;
              });
}

static Status toStatus(const py::object &returned) {
  if (returned.is_none())
    return success;
  if (!py::isinstance<Status>(returned))
    throw py::type_error("the callback must return None or a "
                         "DiagnosedSilenceableFailure, but returned " +
                         std::string(py::repr(returned)));
  return returned.cast<Status>();
}

/// A definition serves contexts to come, so its object is kept until Python
/// ends. A leak would also keep its globals, and their files unflushed.
static void *keep(const py::object &object) {
  py::module_::import("ascend_transform._native")
      .attr("_kept")
      .attr("append")(object);
  return object.ptr();
}

static void define(Context::Definition definition, const ContextRef &context) {
  if (isInCallback())
    throw std::runtime_error("cannot define an op or type while a script runs");
  Context::define(std::move(definition), context);
}

static void declareOp(const std::string &name,
                      const std::vector<std::string> &operands,
                      const std::vector<std::string> &results) {
  define(
      [=](MlirContext context) {
        std::vector<MlirStringRef> names;
        for (const auto *group : {&operands, &results})
          for (const std::string &each : *group)
            names.push_back(toRef(each));
        ascendTransformOpDeclare(context, toRef(name), operands.size(),
                                 names.data(), results.size(),
                                 names.data() + operands.size());
      },
      nullptr);
}

static Status apply(MlirOperation op, MlirTransformRewriter rewriter,
                    MlirTransformResults results, MlirTransformState state,
                    void *target) {
  MlirRewriterBase base = ascendTransformStateMayModifyPayload(state)
                              ? mlirTransformRewriterAsBase(rewriter)
                              : MlirRewriterBase{};
  return runCallback(mlirOperationGetContext(op), base, Refusals::Allowed,
                     [&](const ScopeRef &scope) {
                       return toStatus(asObject(target).attr("apply")(
                           Operation(scope, op), Rewriter{scope},
                           TransformResults{scope, results},
                           TransformState{scope, state}));
                     });
}

static bool allowsRepeats(MlirOperation op, void *target) {
  bool allows = false;
  runQuery(op, [&](const Operation &self) {
    if (py::hasattr(asObject(target), "allow_repeated_handle_operands"))
      allows = py::bool_(
          asObject(target).attr("allow_repeated_handle_operands")(self));
  });
  return allows;
}

static void attachTransform(const std::string &name, const py::object &target,
                            const ContextRef &context) {
  MlirTransformOpInterfaceCallbacks callbacks = {.apply = apply,
                                                 .allowsRepeatedHandleOperands =
                                                     allowsRepeats,
                                                 .userData = keep(target)};
  define(
      [=](MlirContext raw) {
        mlirTransformOpInterfaceAttachFallbackModel(raw, toRef(name),
                                                    callbacks);
      },
      context);
}

static void addEffect(const Operation &op, Effect effect, py::handle subject,
                      MlirMemoryEffectInstancesList list) {
  if (effect == Effect::ModifiesPayload)
    return mlirTransformModifiesPayload(list);
  if (effect == Effect::ReadsPayload)
    return mlirTransformOnlyReadsPayload(list);
  if (effect == Effect::Produces) {
    if (!py::isinstance<Value>(subject))
      throw py::type_error("produces_handle takes some of op.results");
    MlirValue result = subject.cast<const Value &>().in(op.scope);
    return mlirTransformProducesHandle(&result, 1, list);
  }
  if (!py::isinstance<OpOperand>(subject))
    throw py::type_error(
        "only_reads_handle and consumes_handle take some of op.op_operands");
  auto &use = subject.cast<const OpOperand &>();
  MlirOpOperand operand =
      mlirOperationGetOpOperand(use.owner.in(op.scope), use.number);
  (effect == Effect::Reads ? mlirTransformOnlyReadsHandle
                           : mlirTransformConsumesHandle)(&operand, 1, list);
}

static void getEffects(MlirOperation op, MlirMemoryEffectInstancesList list,
                       void *function) {
  runQuery(op, [&](const Operation &self) {
    for (py::handle entry : asObject(function)(self)) {
      auto [effect, subject] = entry.cast<std::pair<int, py::object>>();
      addEffect(self, static_cast<Effect>(effect), subject, list);
    }
  });
}

static void attachEffects(const std::string &name, const py::object &function,
                          const ContextRef &context) {
  MlirMemoryEffectsOpInterfaceCallbacks callbacks = {
      .getEffects = getEffects, .userData = keep(function)};
  define(
      [=](MlirContext raw) {
        mlirMemoryEffectsOpInterfaceAttachFallbackModel(raw, toRef(name),
                                                        callbacks);
      },
      context);
}

static void populatePatterns(MlirOperation op, MlirRewritePatternSet patterns,
                             MlirTransformState state, void *userData) {
  runQuery(op, [&](const Operation &self) {
    py::handle target = asObject(userData);
    RewritePatternSet set{self.scope, patterns};
    if (py::hasattr(target, "populate_patterns_with_state"))
      target.attr("populate_patterns_with_state")(
          self, set, TransformState{self.scope, state});
    else
      target.attr("populate_patterns")(self, set);
  });
}

static void attachPatterns(const std::string &name, const py::object &target,
                           const ContextRef &context) {
  MlirPatternDescriptorOpInterfaceCallbacks callbacks = {
      .populatePatternsWithState = populatePatterns, .userData = keep(target)};
  define(
      [=](MlirContext raw) {
        mlirPatternDescriptorOpInterfaceAttachFallbackModel(raw, toRef(name),
                                                            callbacks);
      },
      context);
}

static Status checkPayload(MlirType type, intptr_t numItems,
                           const AscendPayloadItem *items, void *function) {
  return runCallback(mlirTypeGetContext(type), {}, Refusals::Allowed,
                     [&](const ScopeRef &scope) {
                       return toStatus(asObject(function)(
                           wrapAll(scope, {items, items + numItems})));
                     });
}

static void registerType(const std::string &name, int kind,
                         const py::object &check) {
  AscendHandleTypeCallbacks callbacks = {.checkPayload = checkPayload,
                                         .userData = keep(check)};
  define(
      [=](MlirContext raw) {
        ascendHandleTypeRegister(
            raw, toRef(name), static_cast<AscendHandleKind>(kind), callbacks);
      },
      nullptr);
}

void bindDefinitions(py::module_ &module) {
  module.attr("_kept") = py::list();
  module.def("_declare_op", declareOp);
  module.def("_attach_transform", attachTransform);
  module.def("_attach_effects", attachEffects);
  module.def("_attach_patterns", attachPatterns);
  module.def("_register_type", registerType);
}

} // namespace mlir::ascend::python
