//===- Attributes.cpp - Builtin attributes --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"
#include "mlir-c/BuiltinAttributes.h"
#include "mlir-c/BuiltinTypes.h"

namespace mlir::ascend::python {

using Attributes = Subclasses<Attribute>;

py::object wrap(const ContextRef &context, MlirAttribute attribute) {
  return Attributes::wrap({{context, attribute}});
}

template <auto isa>
using AttributeOf = const Concrete<Attribute, isa> &;

/// Binds an attribute that is made from, and holds, one plain value.
template <auto isa, typename Held, typename Get, typename Read>
static void bindSimple(py::module_ &module, const char *name, Get get,
                       Read read) {
  Attributes::add<isa>(module, name)
      .def_static(
          "get",
          [get](Held value, const ContextRef &given) {
            ContextRef context = Context::resolve(given);
            return wrap(context, get(context, value));
          },
          "value"_a, contextArg())
      .def_property_readonly("value", [read](AttributeOf<isa> self) {
        return read(self.context, self.get());
      });
}

static unsigned getIntegerWidth(const Type &type) {
  if (mlirTypeIsAIndex(type.get()))
    return 64;
  if (!mlirTypeIsAInteger(type.raw) || mlirIntegerTypeGetWidth(type.raw) > 64 ||
      mlirIntegerTypeGetWidth(type.raw) == 0)
    throw py::value_error("expected an integer type of 1 to 64 bits, but got " +
                          type.str());
  return mlirIntegerTypeGetWidth(type.raw);
}

static py::object makeInteger(const Type &type, const py::int_ &value) {
  py::object count = py::int_(1) << py::int_(getIntegerWidth(type));
  py::object half = count >> py::int_(1);
  bool isInteger = mlirTypeIsAInteger(type.raw);
  bool isSigned = isInteger && mlirIntegerTypeIsSigned(type.raw);
  bool isUnsigned = isInteger && mlirIntegerTypeIsUnsigned(type.raw);
  if (value < (isUnsigned ? py::int_(0) : py::int_(-half)) ||
      value >= py::int_(isSigned ? half : count))
    throw py::value_error(std::string(py::str(value)) + " does not fit " +
                          type.str());
  // Only a signed type takes its bits extended.
  py::object bits =
      isSigned ? py::object(value) : py::object(value) & (count - py::int_(1));
  return wrap(
      type.context,
      mlirIntegerAttrGet(type.raw, PyLong_AsUnsignedLongLongMask(bits.ptr())));
}

static py::int_ readInteger(AttributeOf<mlirAttributeIsAInteger> self) {
  Type type{{self.context, mlirAttributeGetType(self.get())}};
  getIntegerWidth(type);
  if (mlirTypeIsAInteger(type.raw) && mlirIntegerTypeIsUnsigned(type.raw))
    return mlirIntegerAttrGetValueUInt(self.raw);
  return mlirIntegerAttrGetValueSInt(self.raw);
}

static void bindNumbers(py::module_ &module) {
  Attributes::add<mlirAttributeIsAInteger>(module, "IntegerAttr")
      .def_static("get", makeInteger, "type"_a, "value"_a)
      .def_property_readonly("value", readInteger);
  Attributes::add<mlirAttributeIsAFloat>(module, "FloatAttr")
      .def_static(
          "get",
          [](const Concrete<Type, mlirTypeIsAFloat> &type, double value) {
            return wrap(
                type.context,
                mlirFloatAttrDoubleGet(type.context->get(), type.raw, value));
          },
          "type"_a, "value"_a)
      .def_property_readonly("value",
                             [](AttributeOf<mlirAttributeIsAFloat> self) {
                               return mlirFloatAttrGetValueDouble(self.get());
                             });
  bindSimple<mlirAttributeIsABool, bool>(
      module, "BoolAttr",
      [](const ContextRef &context, bool value) {
        return mlirBoolAttrGet(context->get(), value);
      },
      [](const ContextRef &, MlirAttribute raw) {
        return mlirBoolAttrGetValue(raw);
      });
}

template <auto isa, typename Element>
static void bindDenseArray(py::module_ &module, const char *name,
                           MlirAttribute (*get)(MlirContext, intptr_t,
                                                const Element *),
                           Element (*read)(MlirAttribute, intptr_t)) {
  bindSimple<isa, const std::vector<Element> &>(
      module, name,
      [get](const ContextRef &context, const std::vector<Element> &elements) {
        return get(context->get(), elements.size(), elements.data());
      },
      [read](const ContextRef &, MlirAttribute raw) {
        return makeList(mlirDenseArrayGetNumElements(raw),
                        [&](intptr_t i) { return read(raw, i); });
      });
}

static void bindContainers(py::module_ &module) {
  bindDenseArray<mlirAttributeIsADenseI32Array>(module, "DenseI32ArrayAttr",
                                                mlirDenseI32ArrayGet,
                                                mlirDenseI32ArrayGetElement);
  bindDenseArray<mlirAttributeIsADenseI64Array>(module, "DenseI64ArrayAttr",
                                                mlirDenseI64ArrayGet,
                                                mlirDenseI64ArrayGetElement);
  using List = const std::vector<Attribute> &;
  bindSimple<mlirAttributeIsAArray, List>(
      module, "ArrayAttr",
      [](const ContextRef &context, List elements) {
        return mlirArrayAttrGet(context->get(), elements.size(),
                                unwrapAll(elements, context).data());
      },
      [](const ContextRef &context, MlirAttribute raw) {
        return makeList(mlirArrayAttrGetNumElements(raw), [&](intptr_t i) {
          return wrap(context, mlirArrayAttrGetElement(raw, i));
        });
      });
  bindSimple<mlirAttributeIsADictionary, const AttributeMap &>(
      module, "DictAttr",
      [](const ContextRef &context, const AttributeMap &entries) {
        return mlirDictionaryAttrGet(context->get(), entries.size(),
                                     unwrapAll(entries, context).data());
      },
      [](const ContextRef &context, MlirAttribute raw) {
        py::dict entries;
        for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(raw); ++i) {
          MlirNamedAttribute entry = mlirDictionaryAttrGetElement(raw, i);
          entries[py::cast(toView(mlirIdentifierStr(entry.name)))] =
              wrap(context, entry.attribute);
        }
        return entries;
      });
}

std::vector<MlirNamedAttribute> unwrapAll(const AttributeMap &attributes,
                                          const ContextRef &context) {
  std::vector<MlirNamedAttribute> named;
  for (const auto &[name, attribute] : attributes) {
    if (name.empty())
      throw py::value_error("an attribute needs a name");
    named.push_back({mlirIdentifierGet(context->get(), toRef(name)),
                     attribute.in(context)});
  }
  return named;
}

void bindAttributes(py::module_ &module) {
  Attributes::addBase(module, "Attribute", mlirAttributeParseGet)
      .def_property_readonly("type", [](const Attribute &self) {
        return wrap(self.context, mlirAttributeGetType(self.get()));
      });
  defGet(Attributes::add<mlirAttributeIsAUnit>(module, "UnitAttr"),
         mlirUnitAttrGet);
  bindSimple<mlirAttributeIsAString, std::string_view>(
      module, "StringAttr",
      [](const ContextRef &context, std::string_view text) {
        return mlirStringAttrGet(context->get(), toRef(text));
      },
      [](const ContextRef &, MlirAttribute raw) {
        return toView(mlirStringAttrGetValue(raw));
      });
  bindSimple<mlirAttributeIsAFlatSymbolRef, std::string_view>(
      module, "FlatSymbolRefAttr",
      [](const ContextRef &context, std::string_view name) {
        return mlirFlatSymbolRefAttrGet(context->get(), toRef(name));
      },
      [](const ContextRef &, MlirAttribute raw) {
        return toView(mlirFlatSymbolRefAttrGetValue(raw));
      });
  bindSimple<mlirAttributeIsAType, const Type &>(
      module, "TypeAttr",
      [](const ContextRef &context, const Type &type) {
        return mlirTypeAttrGet(type.in(context));
      },
      [](const ContextRef &context, MlirAttribute raw) {
        return wrap(context, mlirTypeAttrGetValue(raw));
      });
  bindNumbers(module);
  bindContainers(module);
}

} // namespace mlir::ascend::python
