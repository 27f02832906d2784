//===- Types.cpp - Builtin, tensor and handle types -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"
#include "ascend-c/Ascend.h"
#include "ascend-c/Transform.h"
#include "mlir-c/BuiltinTypes.h"

namespace mlir::ascend::python {

using Types = Subclasses<Type>;
using ShapedType = Concrete<Type, mlirTypeIsAShaped>;

py::object wrap(const ContextRef &context, MlirType type) {
  return Types::wrap({{context, type}});
}

template <auto isa, typename Parent = Type>
using Of = const Concrete<Parent, isa> &;

static void bindScalarTypes(py::module_ &module) {
  auto integer = Types::add<mlirTypeIsAInteger>(module, "IntegerType");
  using Getter = std::pair<const char *, MlirType (*)(MlirContext, unsigned)>;
  for (Getter getter : {Getter{"get_signless", mlirIntegerTypeGet},
                        Getter{"get_signed", mlirIntegerTypeSignedGet},
                        Getter{"get_unsigned", mlirIntegerTypeUnsignedGet}})
    integer.def_static(
        getter.first,
        [get = getter.second](uint16_t width, const ContextRef &given) {
          ContextRef context = Context::resolve(given);
          return wrap(context, get(context->get(), width));
        },
        "width"_a, contextArg());
  using Test = std::pair<const char *, bool (*)(MlirType)>;
  for (Test test : {Test{"is_signless", mlirIntegerTypeIsSignless},
                    Test{"is_signed", mlirIntegerTypeIsSigned},
                    Test{"is_unsigned", mlirIntegerTypeIsUnsigned}})
    integer.def_property_readonly(
        test.first, [holds = test.second](Of<mlirTypeIsAInteger> self) {
          return holds(self.get());
        });
  integer.def_property_readonly("width", [](Of<mlirTypeIsAInteger> self) {
    return mlirIntegerTypeGetWidth(self.get());
  });

  defGet(Types::add<mlirTypeIsAIndex>(module, "IndexType"), mlirIndexTypeGet);

  using FloatType = Concrete<Type, mlirTypeIsAFloat>;
  Types::add<mlirTypeIsAFloat>(module, "FloatType")
      .def_property_readonly("width", [](const FloatType &self) {
        return mlirFloatTypeGetWidth(self.get());
      });
  defGet(Types::add<mlirTypeIsAF16, FloatType>(module, "F16Type"),
         mlirF16TypeGet);
  defGet(Types::add<mlirTypeIsABF16, FloatType>(module, "BF16Type"),
         mlirBF16TypeGet);
  defGet(Types::add<mlirTypeIsAF32, FloatType>(module, "F32Type"),
         mlirF32TypeGet);
}

template <auto isa>
static void bindTensorType(py::module_ &module, const char *name,
                           MlirType (*get)(intptr_t, const int64_t *,
                                           MlirType)) {
  Types::add<isa, ShapedType>(module, name)
      .def_static(
          "get",
          [get](const Type &element, const std::vector<int64_t> &shape) {
            auto make = [&, raw = element.get()] {
              return get(shape.size(), shape.data(), raw);
            };
            return wrap(element.context, makeChecked(element.context, make));
          },
          "element_type"_a, "shape"_a = py::tuple());
}

static void bindShapedTypes(py::module_ &module) {
  Types::add<mlirTypeIsAShaped>(module, "ShapedType")
      .def_static("get_dynamic_size", mlirShapedTypeGetDynamicSize)
      .def_property_readonly(
          "element_type",
          [](const ShapedType &self) {
            return wrap(self.context, mlirShapedTypeGetElementType(self.get()));
          })
      .def_property_readonly("shape", [](const ShapedType &self) -> py::object {
        if (!mlirShapedTypeHasRank(self.get()))
          return py::none();
        return makeList(mlirShapedTypeGetRank(self.raw), [&](intptr_t i) {
          return mlirShapedTypeGetDimSize(self.raw, i);
        });
      });
  bindTensorType<ascendTypeIsALocalTensor>(module, "LocalTensorType",
                                           ascendLocalTensorTypeGet);
  bindTensorType<ascendTypeIsAGlobalTensor>(module, "GlobalTensorType",
                                            ascendGlobalTensorTypeGet);
}

static void bindHandleTypes(py::module_ &module) {
  defGet(Types::add<mlirTypeIsATransformAnyOpType>(module, "AnyOpType"),
         mlirTransformAnyOpTypeGet);
  defGet(Types::add<mlirTypeIsATransformAnyValueType>(module, "AnyValueType"),
         mlirTransformAnyValueTypeGet);
  defGet(Types::add<mlirTypeIsATransformAnyParamType>(module, "AnyParamType"),
         mlirTransformAnyParamTypeGet);

  Types::add<mlirTypeIsATransformOperationType>(module, "OperationType")
      .def_static(
          "get",
          [](std::string_view name, const ContextRef &given) {
            ContextRef context = Context::resolve(given);
            return wrap(context, mlirTransformOperationTypeGet(context->get(),
                                                               toRef(name)));
          },
          "operation_name"_a, contextArg())
      .def_property_readonly(
          "operation_name", [](Of<mlirTypeIsATransformOperationType> self) {
            return toView(
                mlirTransformOperationTypeGetOperationName(self.get()));
          });

  Types::add<mlirTypeIsATransformParamType>(module, "ParamType")
      .def_static(
          "get",
          [](Of<mlirTypeIsAInteger> type) {
            return wrap(type.context, mlirTransformParamTypeGet(
                                          type.context->get(), type.raw));
          },
          "type"_a)
      .def_property_readonly(
          "type", [](Of<mlirTypeIsATransformParamType> self) {
            return wrap(self.context,
                        mlirTransformParamTypeGetType(self.get()));
          });
}

void bindTypes(py::module_ &module) {
  Types::addBase(module, "Type", mlirTypeParseGet);
  bindScalarTypes(module);
  bindShapedTypes(module);
  bindHandleTypes(module);
}

} // namespace mlir::ascend::python
