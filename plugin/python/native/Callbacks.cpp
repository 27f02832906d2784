//===- Callbacks.cpp - Calls from the Transform interpreter into Python ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Callbacks.h"

namespace mlir::ascend::python {

/// How many callbacks are running, on all threads. Guarded by the GIL.
static int numRunning = 0;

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

Status runCallback(MlirContext raw, MlirRewriterBase rewriter,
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

bool isInCallback() { return numRunning; }

static py::object wrap(const ScopeRef &scope, AscendPayloadItem item) {
  if (item.op.ptr)
    return py::cast(Operation(scope, item.op));
  if (item.value.ptr)
    return py::cast(Value(scope, item.value));
  return wrap(scope->context, item.param);
}

py::list wrapAll(const ScopeRef &scope,
                 const std::vector<AscendPayloadItem> &items) {
  return makeList(items.size(),
                  [&](intptr_t i) { return wrap(scope, items[i]); });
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
}

} // namespace mlir::ascend::python
