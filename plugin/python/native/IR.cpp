//===- IR.cpp - Ops, regions, blocks and values ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"
#include "ascend-c/Ascend.h"
#include "ascend-c/Extension.h"

namespace mlir::ascend::python {

namespace {
struct OpAttributeMap {
  Operation op;
};
struct OpOperandList {
  Operation op;
};
} // namespace

/// The op or block that `get` leads to, or None.
template <auto get>
static py::object follow(const Operation &self) {
  // The outermost op is in no list.
  if (!mlirOperationGetBlock(self.get()).ptr)
    return py::none();
  auto raw = get(self.raw);
  return raw.ptr ? py::cast(Reference(self.scope, raw)) : py::none();
}

template <typename Wrapper>
static void defIdentity(py::class_<Wrapper> &bound,
                        size_t (*hash)(const Wrapper &)) {
  bound
      .def(
          "__eq__", [](const Wrapper &a, const Wrapper &b) { return a == b; },
          py::is_operator())
      .def("__hash__", hash);
}

static std::string getAsm(const Operation &self, bool debugInfo, bool generic) {
  MlirOperation op = self.get();
  // Verifying may call Python from other threads.
  py::gil_scoped_release unlocked;
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsEnableDebugInfo(flags, debugInfo, /*prettyForm=*/false);
  MlirOperation root = op;
  while (mlirOperationGetParentOperation(root).ptr)
    root = mlirOperationGetParentOperation(root);
  if (generic || !ascendOperationVerify(root, /*quietly=*/true))
    mlirOpPrintingFlagsPrintGenericOpForm(flags);
  else
    mlirOpPrintingFlagsAssumeVerified(flags);
  std::string text;
  mlirOperationPrintWithFlags(op, flags, appendText, &text);
  mlirOpPrintingFlagsDestroy(flags);
  return text;
}

static void appendOps(const ScopeRef &scope, MlirBlock block,
                      std::vector<Operation> &ops) {
  for (MlirOperation op = mlirBlockGetFirstOperation(block); op.ptr;
       op = mlirOperationGetNextInBlock(op))
    ops.emplace_back(scope, op);
}

/// Unlike MLIR's walk, this lets the callback erase any op. Returns false if it
/// was interrupted.
static bool walk(const Operation &op, const py::function &callback,
                 MlirWalkOrder order) {
  auto visit = [&] {
    py::object result = callback(op);
    return result.is_none() ? MlirWalkResultAdvance
                            : result.cast<MlirWalkResult>();
  };
  if (order == MlirWalkPreOrder)
    if (MlirWalkResult result = visit(); result != MlirWalkResultAdvance)
      return result == MlirWalkResultSkip;
  if (op.isErased())
    return true;

  std::vector<Operation> children;
  for (intptr_t i = 0; i < mlirOperationGetNumRegions(op.get()); ++i)
    for (MlirBlock block : getBlocks(mlirOperationGetRegion(op.raw, i)))
      appendOps(op.scope, block, children);
  for (const Operation &child : children)
    if (!child.isErased() && !walk(child, callback, order))
      return false;
  return order == MlirWalkPreOrder || op.isErased() ||
         visit() != MlirWalkResultInterrupt;
}

static std::vector<Operation> findAll(const Operation &self,
                                      std::optional<std::string_view> name) {
  std::vector<Operation> found;
  forEachOp(self.get(), [&](MlirOperation op) {
    if (op.ptr != self.raw.ptr && (!name || getName(op) == *name))
      found.emplace_back(self.scope, op);
  });
  return found;
}

static py::list getResults(const Operation &self) {
  return makeList(mlirOperationGetNumResults(self.get()), [&](intptr_t i) {
    return Value(self.scope, mlirOperationGetResult(self.raw, i));
  });
}

static py::list getOperands(const OpOperandList &self) {
  return makeList(mlirOperationGetNumOperands(self.op.get()), [&](intptr_t i) {
    return Value(self.op.scope, mlirOperationGetOperand(self.op.raw, i));
  });
}

static void bindOperation(py::class_<Operation> &bound) {
  defIdentity<Operation>(bound, [](auto &self) { return self.hash(); });
  bound
      .def_property_readonly(
          "name", [](const Operation &self) { return getName(self.get()); })
      .def_property_readonly(
          "context", [](const Operation &self) { return self.scope->context; })
      .def_property_readonly(
          "location",
          [](const Operation &self) {
            return Location{
                {self.scope->context, mlirOperationGetLocation(self.get())}};
          })
      .def_property_readonly("parent", follow<mlirOperationGetParentOperation>)
      .def_property_readonly("block", follow<mlirOperationGetBlock>)
      .def_property_readonly("previous", follow<ascendOperationGetPrevInBlock>)
      .def_property_readonly("next", follow<mlirOperationGetNextInBlock>)
      .def_property_readonly(
          "operands", [](const Operation &self) { return OpOperandList{self}; })
      .def_property_readonly(
          "op_operands",
          [](const Operation &self) {
            return makeList(mlirOperationGetNumOperands(self.get()),
                            [&](intptr_t i) { return OpOperand{self, i}; });
          })
      .def_property_readonly("results", getResults)
      .def_property_readonly(
          "result",
          [](const Operation &self) {
            if (mlirOperationGetNumResults(self.get()) != 1)
              throw py::value_error("'" + std::string(getName(self.raw)) +
                                    "' does not have exactly one result");
            return Value(self.scope, mlirOperationGetResult(self.raw, 0));
          })
      .def_property_readonly("regions",
                             [](const Operation &self) {
                               return makeList(
                                   mlirOperationGetNumRegions(self.get()),
                                   [&](intptr_t i) { return Region{self, i}; });
                             })
      .def_property_readonly(
          "attributes",
          [](const Operation &self) { return OpAttributeMap{self}; })
      .def_property_readonly(
          "is_erased", [](const Operation &self) { return self.isErased(); })
      .def("__getattr__",
           [](const Operation &self, const std::string &name) {
             MlirValue handle =
                 ascendTransformOpGetHandle(self.get(), toRef(name));
             if (!handle.ptr)
               throw py::attribute_error("'" + std::string(getName(self.raw)) +
                                         "' has no member '" + name + "'");
             return Value(self.scope, handle);
           })
      .def(
          "walk",
          [](const Operation &self, const py::function &callback,
             MlirWalkOrder order) {
            self.get();
            walk(self, callback, order);
          },
          "callback"_a, "walk_order"_a = MlirWalkPostOrder)
      .def("find_all", findAll, "name"_a = py::none())
      .def("verify", verify)
      .def("get_asm", getAsm, py::kw_only(), "enable_debug_info"_a = false,
           "print_generic_op_form"_a = false)
      .def("__str__",
           [](const Operation &self) { return getAsm(self, false, false); });
}

static void bindOperandList(py::module_ &module) {
  py::class_<OpOperandList>(module, "OpOperandList")
      .def("__len__",
           [](const OpOperandList &self) {
             return mlirOperationGetNumOperands(self.op.get());
           })
      .def(
          "__iter__",
          [](const OpOperandList &self) { return py::iter(getOperands(self)); })
      .def("__getitem__",
           [](const OpOperandList &self, const py::object &index) {
             return py::object(py::object(getOperands(self))[index]);
           })
      .def("__setitem__",
           [](const OpOperandList &self, intptr_t index, const Value &value) {
             intptr_t size = mlirOperationGetNumOperands(self.op.get());
             if (index < -size || index >= size)
               throw py::index_error("the op has no such operand");
             MlirValue raw = value.in(self.op.scope);
             index = (index + size) % size;
             if (mlirOperationGetOperand(self.op.raw, index).ptr != raw.ptr)
               modify(self.op, [&](MlirOperation op) {
                 mlirOperationSetOperand(op, index, raw);
               });
           });
}

static MlirAttribute lookUp(const OpAttributeMap &self, std::string_view name) {
  return mlirOperationGetAttributeByName(self.op.get(), toRef(name));
}

static void setAttribute(const OpAttributeMap &self, const std::string &name,
                         const Attribute &value) {
  MlirNamedAttribute named =
      unwrapAll({{name, value}}, self.op.scope->context).front();
  MlirAttribute old = lookUp(self, name);
  if (old.ptr == named.attribute.ptr)
    return;
  modify(self.op, [&](MlirOperation op) {
    mlirOperationSetAttributeByName(op, toRef(name), named.attribute);
    if (old.ptr && !lookUp(self, name).ptr)
      mlirOperationSetAttributeByName(op, toRef(name), old);
  });
  checkKept(self.op.raw, named);
}

static void removeAttribute(const OpAttributeMap &self,
                            const std::string &name) {
  if (!lookUp(self, name).ptr)
    throw py::key_error(name);
  modify(self.op, [&](MlirOperation op) {
    if (mlirOperationHasInherentAttributeByName(op, toRef(name)))
      mlirOperationSetInherentAttributeByName(op, toRef(name), {});
    else
      mlirOperationRemoveDiscardableAttributeByName(op, toRef(name));
  });
}

static py::list getAttributeNames(const OpAttributeMap &self) {
  return makeList(
      mlirOperationGetNumAttributes(self.op.get()), [&](intptr_t i) {
        return toView(
            mlirIdentifierStr(mlirOperationGetAttribute(self.op.raw, i).name));
      });
}

static void bindAttributeMap(py::module_ &module) {
  py::class_<OpAttributeMap>(module, "OpAttributeMap")
      .def("keys", getAttributeNames)
      .def("__iter__",
           [](const OpAttributeMap &self) {
             return py::iter(getAttributeNames(self));
           })
      .def("__contains__",
           [](const OpAttributeMap &self, std::string_view name) {
             return lookUp(self, name).ptr != nullptr;
           })
      .def("get",
           [](const OpAttributeMap &self, std::string_view name) {
             MlirAttribute found = lookUp(self, name);
             return found.ptr ? wrap(self.op.scope->context, found)
                              : py::none();
           })
      .def("__getitem__",
           [](const OpAttributeMap &self, const std::string &name) {
             MlirAttribute found = lookUp(self, name);
             if (!found.ptr)
               throw py::key_error(name);
             return wrap(self.op.scope->context, found);
           })
      .def("__setitem__", setAttribute)
      .def("__delitem__", removeAttribute);
}

static void bindValue(py::module_ &module) {
  py::class_<OpOperand>(module, "OpOperand")
      .def_property_readonly("owner",
                             [](const OpOperand &self) { return self.owner; })
      .def_readonly("operand_number", &OpOperand::number);

  py::class_<Value> value(module, "Value");
  defIdentity<Value>(value, [](const Value &self) -> size_t {
    return std::visit([](auto &owner) { return owner.hash(); }, self.owner) +
           self.number;
  });
  value
      .def_property_readonly("owner",
                             [](const Value &self) { return self.owner; })
      .def_readonly("number", &Value::number)
      .def_property_readonly("type",
                             [](const Value &self) {
                               return wrap(self.getScope()->context,
                                           mlirValueGetType(self.get()));
                             })
      .def_property_readonly(
          "location",
          [](const Value &self) {
            return Location{
                {self.getScope()->context, mlirValueGetLocation(self.get())}};
          })
      .def_property_readonly(
          "uses",
          [](const Value &self) {
            py::list uses;
            for (MlirOpOperand use = mlirValueGetFirstUse(self.get()); use.ptr;
                 use = mlirOpOperandGetNextUse(use))
              uses.append(
                  OpOperand{{self.getScope(), mlirOpOperandGetOwner(use)},
                            mlirOpOperandGetOperandNumber(use)});
            return uses;
          })
      .def("__str__", [](const Value &self) {
        MlirValue raw = self.get();
        if (mlirValueIsABlockArgument(raw))
          return print(mlirValuePrint, raw);
        return getAsm({self.getScope(), mlirOpResultGetOwner(raw)},
                      /*debugInfo=*/false, /*generic=*/false);
      });
}

static Block createBlock(const Region &region, const std::vector<Type> &types) {
  const ScopeRef &scope = region.owner.scope;
  std::vector<MlirType> raws = unwrapAll(types, scope->context);
  MlirBlock block;
  modify(region.owner, [&](MlirOperation op) {
    std::vector locations(raws.size(), mlirOperationGetLocation(op));
    block = mlirBlockCreate(raws.size(), raws.data(), locations.data());
    mlirRegionInsertOwnedBlock(region.get(), 0, block);
  });
  return {scope, block};
}

static void bindRegionAndBlock(py::module_ &module) {
  py::class_<Region>(module, "Region")
      .def_property_readonly("owner",
                             [](const Region &self) { return self.owner; })
      .def_property_readonly("blocks", [](const Region &self) {
        py::list blocks;
        for (MlirBlock block : getBlocks(self.get()))
          blocks.append(Block(self.owner.scope, block));
        return blocks;
      });

  py::class_<Block> block(module, "Block");
  defIdentity<Block>(block, [](auto &self) { return self.hash(); });
  block
      .def_static("create_at_start", createBlock, "parent"_a,
                  "arg_types"_a = py::tuple())
      .def_property_readonly("owner",
                             [](const Block &self) {
                               return Operation(
                                   self.scope,
                                   mlirBlockGetParentOperation(self.get()));
                             })
      .def_property_readonly(
          "arguments",
          [](const Block &self) {
            return makeList(
                mlirBlockGetNumArguments(self.get()), [&](intptr_t i) {
                  return Value(self.scope, mlirBlockGetArgument(self.raw, i));
                });
          })
      .def_property_readonly("operations", [](const Block &self) {
        std::vector<Operation> ops;
        appendOps(self.scope, self.get(), ops);
        return ops;
      });
}

void bindIR(py::module_ &module) {
  py::enum_<MlirWalkOrder>(module, "WalkOrder")
      .value("PRE_ORDER", MlirWalkPreOrder)
      .value("POST_ORDER", MlirWalkPostOrder);
  py::enum_<MlirWalkResult>(module, "WalkResult")
      .value("ADVANCE", MlirWalkResultAdvance)
      .value("INTERRUPT", MlirWalkResultInterrupt)
      .value("SKIP", MlirWalkResultSkip);

  py::class_<Operation> operation(module, "Operation");
  bindOperation(operation);
  bindOperandList(module);
  bindAttributeMap(module);
  bindValue(module);
  bindRegionAndBlock(module);
}

} // namespace mlir::ascend::python
