//===- Bindings.h - The parts of the module `ascend_transform._native` ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef PLUGIN_PYTHON_NATIVE_BINDINGS_H
#define PLUGIN_PYTHON_NATIVE_BINDINGS_H

#include "Scope.h"

namespace mlir::ascend::python {
using namespace py::literals;

/// In the order in which they must be called.
void bindContext(py::module_ &module);
void bindTypes(py::module_ &module);
void bindAttributes(py::module_ &module);
void bindIR(py::module_ &module);
void bindRewriting(py::module_ &module);
void bindModules(py::module_ &module);
void bindCallbacks(py::module_ &module);
void bindDefinitions(py::module_ &module);
void bindKernels(py::module_ &module);

/// The keyword argument `context`, for `Context::resolve`.
inline py::arg_v contextArg() { return "context"_a = py::none(); }

using AttributeMap = std::map<std::string, Attribute>;
std::vector<MlirNamedAttribute> unwrapAll(const AttributeMap &attributes,
                                          const ContextRef &context);

template <typename Wrapper>
auto unwrapAll(const std::vector<Wrapper> &all, const ScopeRef &scope) {
  std::vector<decltype(all.front().get())> raws;
  for (const Wrapper &each : all)
    raws.push_back(each.in(scope));
  return raws;
}

/// Raises unless `name` is an op, whose dialect it loads if need be.
void checkRegistered(MlirContext context, std::string_view name);

/// Changes `op` in place, through its scope's rewriter.
void modify(const Operation &op,
            const std::function<void(MlirOperation)> &change);

/// Raises if `op` has silently dropped `attribute`, as it does one of its own
/// that is of the wrong kind.
void checkKept(MlirOperation op, MlirNamedAttribute attribute);

/// A type or attribute for which `isa` holds.
template <typename Base, auto isa>
struct Concrete : Base {};

/// The Python subclasses of `Type` or of `Attribute`.
template <typename Base>
class Subclasses {
public:
  using Raw = decltype(Base::raw);

  /// Add the general before the specific.
  template <auto isa, typename Parent = Base>
  static auto add(py::module_ &module, const char *name) {
    using Class = Concrete<Parent, isa>;
    entries.push_back({isa, [](const Base &base) {
                         Class concrete;
                         static_cast<Base &>(concrete) = base;
                         return py::cast(std::move(concrete));
                       }});
    return py::class_<Class, Parent>(module, name);
  }

  static py::object wrap(const Base &base) {
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry)
      if (entry->isa(base.raw))
        return entry->cast(base);
    return py::cast(base);
  }

  /// Binds `Base` itself.
  static py::class_<Base> addBase(py::module_ &module, const char *name,
                                  Raw (*parse)(MlirContext, MlirStringRef)) {
    return py::class_<Base>(module, name)
        .def_static(
            "parse",
            [parse](const std::string &text, const ContextRef &given) {
              ContextRef context = Context::resolve(given);
              MlirContext raw = context->get();
              auto make = [&] { return parse(raw, toRef(text)); };
              return wrap({{context, makeChecked(context, make)}});
            },
            "asm"_a, contextArg())
        .def("__str__", [](const Base &self) { return self.str(); })
        .def("__repr__",
             [name](const Base &self) {
               return std::string(name) + "(" + self.str() + ")";
             })
        .def(
            "__eq__", [](const Base &a, const Base &b) { return a == b; },
            py::is_operator())
        .def("__hash__",
             [](const Base &self) { return py::hash(py::bytes(self.str())); });
  }

private:
  struct Entry {
    bool (*isa)(Raw);
    py::object (*cast)(const Base &);
  };
  static inline std::vector<Entry> entries;
};

/// A static `get(context=None)` that calls `get`.
template <typename Class, typename Raw>
void defGet(Class &&bound, Raw (*get)(MlirContext)) {
  bound.def_static(
      "get",
      [get](const ContextRef &given) {
        ContextRef context = Context::resolve(given);
        return wrap(context, get(context->get()));
      },
      contextArg());
}

} // namespace mlir::ascend::python

#endif // PLUGIN_PYTHON_NATIVE_BINDINGS_H
