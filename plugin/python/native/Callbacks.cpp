//===- Callbacks.cpp - Calls from the Transform interpreter into Python ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"
#include "ascend-c/Extension.h"

namespace mlir::ascend::python {

using Status = MlirDiagnosedSilenceableFailure;
static constexpr Status success = MlirDiagnosedSilenceableFailureSuccess;

/// How many callbacks are running, on all threads. Guarded by the GIL.
static int numRunning = 0;

namespace {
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

/// What `get_effects` says; the numbers are shared with interfaces.py.
enum class Effect { Reads, Consumes, Produces, ModifiesPayload, ReadsPayload };

/// Whether a SilenceableFailure is an answer or, like any exception, a fault.
enum class Refusals { Allowed, Faults };
} // namespace

static Status report(const py::error_already_set &error, const Scope &scope,
                     Refusals refusals) {
  // The interpreter still has the last step's refusal, with all its notes.
  if (py::getattr(error.value(), "_version", py::none())
          .equal(py::int_(scope.getVersion())))
    return MlirDiagnosedSilenceableFailureSilenceableFailure;
  if (error.trace())
    PyException_SetTraceback(error.value().ptr(), error.trace().ptr());
  auto [isRefusal, message, location] =
      getFromErrors("_describe")(error.value())
          .cast<std::tuple<bool, std::string, std::optional<Location>>>();
  MlirLocation at = location ? location->in(scope.context) : MlirLocation{};
  if (isRefusal && refusals == Refusals::Allowed)
    return ascendSilenceableFailure(toRef(message), at);
  return ascendDefiniteFailure(toRef(message), at);
}

/// Runs `body` with the GIL, in a scope that ends with it. No exception gets
/// out, as MLIR is built without them.
static Status runCallback(MlirContext raw, MlirRewriterBase rewriter,
                          Refusals refusals,
                          const std::function<Status(const ScopeRef &)> &body) {
  py::gil_scoped_acquire locked;
  ContextRef context = Context::find(raw);
  auto scope = std::make_shared<Scope>(context, rewriter);
  Context::push(context);
  ++numRunning;
  Status status;
  try {
    try {
      status = body(scope);
    } catch (const py::error_already_set &error) {
      status = report(error, *scope, refusals);
    }
  } catch (const std::exception &error) {
    status = ascendDefiniteFailure(toRef(error.what()), {});
  }
  --numRunning;
  Context::pop(*context);
  scope->close();
  return status;
}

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

static py::handle asObject(void *userData) {
  return static_cast<PyObject *>(userData);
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
  if (numRunning)
    throw std::runtime_error("cannot define an op or type while a script runs");
  Context::define(std::move(definition), context);
}

static py::object wrap(const ScopeRef &scope, AscendPayloadItem item) {
  if (item.op.ptr)
    return py::cast(Operation(scope, item.op));
  if (item.value.ptr)
    return py::cast(Value(scope, item.value));
  return wrap(scope->context, item.param);
}

static py::list wrapAll(const ScopeRef &scope,
                        const std::vector<AscendPayloadItem> &items) {
  return makeList(items.size(),
                  [&](intptr_t i) { return wrap(scope, items[i]); });
}

//===----------------------------------------------------------------------===//
// Definitions
//===----------------------------------------------------------------------===//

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

//===----------------------------------------------------------------------===//
// What callbacks receive
//===----------------------------------------------------------------------===//

static MlirLogicalResult matchAndRewrite(MlirRewritePattern, MlirOperation op,
                                         MlirPatternRewriter rewriter,
                                         void *function) {
  // Whether it matched is told by whether it changed anything.
  runCallback(mlirOperationGetContext(op), mlirPatternRewriterAsBase(rewriter),
              Refusals::Allowed, [&](const ScopeRef &scope) {
                Operation root(scope, op);
                asObject(function)(root, Rewriter{scope, root});
                return success;
              });
  return mlirLogicalResultSuccess();
}

static void addPattern(const RewritePatternSet &self, std::string_view root,
                       py::function function, uint16_t benefit) {
  self.scope->checkOpen();
  MlirContext context = self.scope->context->get();
  MlirRewritePatternCallbacks callbacks = {.destruct =
                                               [](void *userData) {
                                                 py::gil_scoped_acquire locked;
                                                 asObject(userData).dec_ref();
                                               },
                                           .matchAndRewrite = matchAndRewrite};
  checkRegistered(context, root);
  mlirRewritePatternSetAdd(
      self.raw,
      mlirOpRewritePatternCreate(toRef(root), benefit, context, callbacks,
                                 function.release().ptr(), 0, nullptr));
}

template <typename Wrapper, auto set>
static void setResult(const TransformResults &self, const Value &result,
                      const py::iterable &payload) {
  std::vector<decltype(std::declval<Wrapper>().get())> raws;
  for (py::handle item : payload) {
    if (!py::isinstance<Wrapper>(item))
      throw py::type_error(py::str("expected a list of {}, but it holds a {}")
                               .format(py::type::of<Wrapper>().attr("__name__"),
                                       py::type::of(item).attr("__name__")));
    if constexpr (std::is_same_v<Wrapper, Attribute>)
      raws.push_back(item.cast<const Wrapper &>().in(self.scope->context));
    else
      raws.push_back(item.cast<const Wrapper &>().in(self.scope));
  }
  set(self.raw, result.in(self.scope), raws.size(), raws.data());
}

template <auto forEach, auto member>
static py::list getPayload(const TransformState &self, const Value &operand) {
  using Items = std::vector<AscendPayloadItem>;
  Items items;
  forEach(
      self.get(), operand.in(self.scope),
      [](auto raw, void *all) {
        static_cast<Items *>(all)->emplace_back().*member = raw;
      },
      &items);
  return wrapAll(self.scope, items);
}

static AscendPayloadItem unwrapItem(const ScopeRef &scope, py::handle item) {
  if (py::isinstance<Operation>(item))
    return {.op = item.cast<const Operation &>().in(scope)};
  if (py::isinstance<Value>(item))
    return {.value = item.cast<const Value &>().in(scope)};
  if (py::isinstance<Attribute>(item))
    return {.param = item.cast<const Attribute &>().in(scope->context)};
  throw py::type_error("a handle holds ops, values or attributes, but not " +
                       std::string(py::repr(item)));
}

static py::list applyStep(const TransformState &self, std::string_view name,
                          const std::vector<Type> &operandTypes,
                          const std::vector<py::list> &payloads,
                          const AttributeMap &attributes,
                          const std::vector<Type> &resultTypes) {
  const ContextRef &context = self.scope->context;
  std::vector<std::vector<AscendPayloadItem>> items(payloads.size());
  std::vector<AscendHandle> operands;
  for (size_t i = 0; i < payloads.size(); ++i) {
    for (py::handle item : payloads[i])
      items[i].push_back(unwrapItem(self.scope, item));
    operands.push_back({operandTypes.at(i).in(context), std::ssize(items[i]),
                        items[i].data()});
  }
  std::vector<MlirNamedAttribute> named = unwrapAll(attributes, context);
  std::vector<MlirType> types = unwrapAll(resultTypes, context);
  AscendStep step = {toRef(name),       std::ssize(operands), operands.data(),
                     std::ssize(named), named.data(),         std::ssize(types),
                     types.data()};

  std::vector<std::vector<AscendPayloadItem>> results(types.size());
  auto collect = [](intptr_t result, AscendPayloadItem item, void *all) {
    (*static_cast<decltype(results) *>(all))[result].push_back(item);
  };
  Status status;
  self.scope->runUnseen(ascendTransformStateGetPayloadRoot(self.get()), [&] {
    status = ascendTransformStateApplyStep(self.raw, &step, collect, &results);
  });
  if (status == MlirDiagnosedSilenceableFailureSilenceableFailure) {
    Diagnostic reason(ascendTransformStateGetRefusal(self.raw));
    py::object refusal = getFromErrors("SilenceableFailure")(
        reason.toPython(context).attr("message"),
        Location{{context, reason.location}});
    refusal.attr("_version") = self.scope->getVersion();
    raise(refusal);
  }
  if (status != success) {
    // The payload may be damaged, so Python must not look at it again.
    self.scope->close();
    raise(
        getFromErrors("DefiniteFailure")("'" + std::string(name) + "' failed"));
  }
  return makeList(results.size(),
                  [&](intptr_t i) { return wrapAll(self.scope, results[i]); });
}

void bindCallbacks(py::module_ &module) {
  py::enum_<Status>(module, "DiagnosedSilenceableFailure")
      .value("Success", success)
      .value("SilenceableFailure",
             MlirDiagnosedSilenceableFailureSilenceableFailure)
      .value("DefiniteFailure", MlirDiagnosedSilenceableFailureDefiniteFailure);

  py::class_<TransformResults>(module, "TransformResults")
      .def("set_ops", setResult<Operation, mlirTransformResultsSetOps>,
           "result"_a, "ops"_a)
      .def("set_values", setResult<Value, mlirTransformResultsSetValues>,
           "result"_a, "values"_a)
      .def("set_params", setResult<Attribute, mlirTransformResultsSetParams>,
           "result"_a, "params"_a);

  using Item = AscendPayloadItem;
  py::class_<TransformState>(module, "TransformState")
      .def("get_payload_ops",
           getPayload<mlirTransformStateForEachPayloadOp, &Item::op>,
           "operand"_a)
      .def("get_payload_values",
           getPayload<mlirTransformStateForEachPayloadValue, &Item::value>,
           "operand"_a)
      .def("get_params",
           getPayload<mlirTransformStateForEachParam, &Item::param>,
           "operand"_a)
      .def_property_readonly(
          "context",
          [](const TransformState &self) { return self.scope->context; })
      .def("_apply_step", applyStep);

  py::class_<RewritePatternSet>(module, "RewritePatternSet")
      .def("add", addPattern, "root"_a, "fn"_a, "benefit"_a = 1);

  module.attr("_kept") = py::list();
  module.def("_declare_op", declareOp);
  module.def("_attach_transform", attachTransform);
  module.def("_attach_effects", attachEffects);
  module.def("_attach_patterns", attachPatterns);
  module.def("_register_type", registerType);
}

} // namespace mlir::ascend::python
