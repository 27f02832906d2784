//===- Modules.cpp - Parsing modules, and running passes and scripts ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"
#include "ascend-c/Ascend.h"
#include "mlir-c/Pass.h"

namespace mlir::ascend::python {

static Operation getOperation(const Module &self) {
  return {self.scope, mlirModuleGetOperation(self.get())};
}

static Module parse(MlirModule (*parser)(MlirContext, MlirStringRef),
                    const std::string &source, const ContextRef &given) {
  ContextRef context = Context::resolve(given);
  auto make = [&, raw = context->get()] { return parser(raw, toRef(source)); };
  return {std::make_shared<Scope>(context, makeChecked(context, make))};
}

/// Runs `change` on a module that is valid, and leaves it so or raises.
static py::list transform(const Module &self,
                          const std::function<bool(MlirOperation)> &change) {
  Operation root = getOperation(self);
  DiagnosticCapture capture(self.scope->context);
  bool succeeded = false;
  self.scope->runUnseen(root.raw, [&] {
    succeeded =
        ascendOperationVerify(root.raw, /*quietly=*/false) && change(root.raw);
  });
  return capture.finish(succeeded);
}

static py::list runPasses(const Module &self, const std::string &passes) {
  MlirContext context = self.scope->context->get();
  return transform(self, [&](MlirOperation root) {
    MlirPassManager manager =
        mlirPassManagerCreateOnOperation(context, toRef(getName(root)));
    std::string error;
    bool succeeded = mlirLogicalResultIsSuccess(
        mlirOpPassManagerAddPipeline(mlirPassManagerGetAsOpPassManager(manager),
                                     toRef(passes), appendText, &error));
    if (succeeded)
      succeeded =
          mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(manager, root));
    else
      mlirEmitError(mlirLocationUnknownGet(context), error.c_str());
    mlirPassManagerDestroy(manager);
    return succeeded;
  });
}

static py::list applyScript(const Module &self, const Module &script,
                            std::string_view entry,
                            const std::vector<Attribute> &params) {
  if (script.scope->context != self.scope->context)
    throw py::value_error("the script belongs to another context");
  verify(getOperation(script));
  std::vector<MlirAttribute> raws = unwrapAll(params, self.scope->context);
  return transform(self, [&, raw = script.get()](MlirOperation root) {
    return mlirLogicalResultIsSuccess(ascendApplyScript(
               root, raw, toRef(entry), raws.size(), raws.data())) &&
           mlirOperationVerify(root);
  });
}

void bindModules(py::module_ &module) {
  py::class_<Module>(module, "Module")
      .def_static(
          "parse",
          [](const std::string &text, const ContextRef &context) {
            return parse(mlirModuleCreateParse, text, context);
          },
          "asm"_a, contextArg())
      .def_static(
          "parse_file",
          [](const py::object &path, const ContextRef &context) {
            py::object encode = py::module_::import("os").attr("fsencode");
            return parse(mlirModuleCreateParseFromFile, py::bytes(encode(path)),
                         context);
          },
          "path"_a, contextArg())
      .def("clone",
           [](const Module &self) {
             MlirOperation copy = mlirOperationClone(getOperation(self).raw);
             return Module{std::make_shared<Scope>(
                 self.scope->context, mlirModuleFromOperation(copy))};
           })
      .def_property_readonly("operation", getOperation)
      .def_property_readonly("body",
                             [](const Module &self) {
                               return Block(self.scope,
                                            mlirModuleGetBody(self.get()));
                             })
      .def_property_readonly(
          "rewriter", [](const Module &self) { return Rewriter{self.scope}; })
      .def("run_passes", runPasses, "passes"_a)
      .def("apply_script", applyScript, "script"_a,
           "entry"_a = "__transform_main", "params"_a = py::tuple())
      .def("__str__", [](const Module &self) {
        return py::str(py::cast(getOperation(self)));
      });
}

} // namespace mlir::ascend::python
