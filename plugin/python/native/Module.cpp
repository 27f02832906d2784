//===- Module.cpp - The module's entry point, contexts and locations ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"

namespace mlir::ascend::python {

/// The file position in `location`, looking through names and call sites.
static std::optional<MlirLocation> findFilePosition(MlirLocation location) {
  if (mlirLocationIsAFileLineColRange(location))
    return location;
  if (mlirLocationIsAName(location))
    return findFilePosition(mlirLocationNameGetChildLoc(location));
  if (mlirLocationIsACallSite(location))
    return findFilePosition(mlirLocationCallSiteGetCallee(location));
  if (!mlirLocationIsAFused(location))
    return std::nullopt;
  std::vector<MlirLocation> parts(mlirLocationFusedGetNumLocations(location));
  mlirLocationFusedGetLocations(location, parts.data());
  for (MlirLocation part : parts)
    if (std::optional<MlirLocation> position = findFilePosition(part))
      return position;
  return std::nullopt;
}

static py::object getPosition(const Location &self) {
  std::optional<MlirLocation> at = findFilePosition(self.get());
  if (!at)
    return py::none();
  return py::make_tuple(
      toView(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(*at))),
      mlirLocationFileLineColRangeGetStartLine(*at),
      mlirLocationFileLineColRangeGetStartColumn(*at));
}

void bindContext(py::module_ &module) {
  py::class_<Context, ContextRef>(module, "Context")
      .def(py::init(&Context::create))
      .def("__enter__",
           [](const ContextRef &self) {
             Context::push(self);
             return self;
           })
      .def("__exit__",
           [](const Context &self, const py::args &) { Context::pop(self); });

  py::class_<Location>(module, "Location")
      .def_static(
          "unknown",
          [](const ContextRef &given) {
            ContextRef context = Context::resolve(given);
            return Location{{context, mlirLocationUnknownGet(context->get())}};
          },
          contextArg())
      .def_static(
          "file",
          [](std::string_view filename, unsigned line, unsigned col,
             const ContextRef &given) {
            ContextRef context = Context::resolve(given);
            return Location{
                {context, mlirLocationFileLineColGet(
                              context->get(), toRef(filename), line, col)}};
          },
          "filename"_a, "line"_a, "col"_a, contextArg())
      .def_property_readonly("position", getPosition)
      .def_property_readonly(
          "name_str",
          [](const Location &self) -> std::optional<std::string_view> {
            if (!mlirLocationIsAName(self.get()))
              return std::nullopt;
            return toView(mlirIdentifierStr(mlirLocationNameGetName(self.raw)));
          })
      .def("__repr__", [](const Location &self) { return self.str(); })
      .def(
          "__eq__", [](const Location &a, const Location &b) { return a == b; },
          py::is_operator());

  // For the plugin that embeds Python.
  module.def("_set_hosted", &Context::setHosted);
  module.def("_install_definitions", [](const py::capsule &context) {
    Context::installDefinitions({context.get_pointer()});
  });
}

} // namespace mlir::ascend::python

PYBIND11_MODULE(_native, module) {
  using namespace mlir::ascend::python;
  // The stubs give the signatures, and making them here would slow the import.
  py::options options;
  options.disable_function_signatures();

  bindContext(module);
  bindTypes(module);
  bindAttributes(module);
  bindIR(module);
  bindRewriting(module);
  bindModules(module);
  bindCallbacks(module);
  bindDefinitions(module);
  bindKernels(module);
}
