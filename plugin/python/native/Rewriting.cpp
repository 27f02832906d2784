//===- Rewriting.cpp - The ways to create and change IR -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Bindings.h"

namespace mlir::ascend::python {

void modify(const Operation &op,
            const std::function<void(MlirOperation)> &change) {
  MlirRewriterBase rewriter = op.scope->startChange(op.get());
  mlirRewriterBaseStartOpModification(rewriter, op.raw);
  change(op.raw);
  mlirRewriterBaseFinalizeOpModification(rewriter, op.raw);
}

void checkKept(MlirOperation op, MlirNamedAttribute attribute) {
  MlirStringRef name = mlirIdentifierStr(attribute.name);
  if (mlirOperationGetAttributeByName(op, name).ptr != attribute.attribute.ptr)
    throw py::value_error("the attribute '" + std::string(toView(name)) +
                          "' of '" + std::string(getName(op)) + "' cannot be " +
                          print(mlirAttributePrint, attribute.attribute));
}

//===----------------------------------------------------------------------===//
// Creating
//===----------------------------------------------------------------------===//

namespace {
/// Before an op, or at the end of a block.
struct InsertionPoint {
  const ScopeRef &getScope() const {
    return std::visit([](auto &held) -> const ScopeRef & { return held.scope; },
                      anchor);
  }

  /// The scope's rewriter, set to insert here.
  MlirRewriterBase startInsertion() const;

  std::variant<Operation, Block> anchor;
};
} // namespace

static thread_local std::vector<InsertionPoint> enteredPoints;

static MlirBlock getBlock(MlirOperation op) {
  MlirBlock block = mlirOperationGetBlock(op);
  if (!block.ptr)
    throw py::value_error("nothing can stand beside the outermost op");
  return block;
}

MlirRewriterBase InsertionPoint::startInsertion() const {
  auto *op = std::get_if<Operation>(&anchor);
  MlirBlock block = op ? getBlock(op->get()) : std::get<Block>(anchor).get();
  MlirRewriterBase rewriter =
      getScope()->startChange(mlirBlockGetParentOperation(block));
  if (op)
    mlirRewriterBaseSetInsertionPointBefore(rewriter, op->raw);
  else
    mlirRewriterBaseSetInsertionPointToEnd(rewriter, block);
  return rewriter;
}

static InsertionPoint before(const ScopeRef &scope, MlirOperation op,
                             MlirBlock block) {
  if (op.ptr)
    return {Operation(scope, op)};
  return {Block(scope, block)};
}

static InsertionPoint resolve(const std::optional<InsertionPoint> &given) {
  if (given)
    return *given;
  if (enteredPoints.empty())
    throw py::value_error("pass `ip`, or use `with InsertionPoint(...)`");
  return enteredPoints.back();
}

void checkRegistered(MlirContext context, std::string_view name) {
  mlirContextGetOrLoadDialect(context, toRef(name.substr(0, name.find('.'))));
  if (!mlirContextIsRegisteredOperation(context, toRef(name)))
    throw py::value_error("there is no op '" + std::string(name) + "'");
}

static Operation create(std::string_view name, const std::vector<Type> &results,
                        const std::vector<Value> &operands,
                        const AttributeMap &attributes, uint8_t numRegions,
                        const std::optional<Location> &loc,
                        const std::optional<InsertionPoint> &given) {
  InsertionPoint ip = resolve(given);
  const ScopeRef &scope = ip.getScope();
  std::vector<MlirType> types = unwrapAll(results, scope->context);
  std::vector<MlirValue> values = unwrapAll(operands, scope);
  std::vector<MlirNamedAttribute> named = unwrapAll(attributes, scope->context);
  checkRegistered(scope->context->get(), name);

  MlirRewriterBase rewriter = ip.startInsertion();
  MlirOperation neighbour =
      mlirRewriterBaseGetOperationAfterInsertion(rewriter);
  if (!neighbour.ptr)
    neighbour = mlirBlockGetParentOperation(mlirRewriterBaseGetBlock(rewriter));
  MlirOperationState state = mlirOperationStateGet(
      toRef(name),
      loc ? loc->in(scope->context) : mlirOperationGetLocation(neighbour));
  mlirOperationStateAddResults(&state, types.size(), types.data());
  mlirOperationStateAddOperands(&state, values.size(), values.data());
  mlirOperationStateAddAttributes(&state, named.size(), named.data());
  for (uint8_t i = 0; i < numRegions; ++i) {
    MlirRegion region = mlirRegionCreate();
    mlirOperationStateAddOwnedRegions(&state, 1, &region);
  }
  MlirOperation op = mlirOperationCreate(&state);
  try {
    for (MlirNamedAttribute attribute : named)
      checkKept(op, attribute);
  } catch (...) {
    mlirOperationDestroy(op);
    throw;
  }
  return {scope, mlirRewriterBaseInsert(rewriter, op)};
}

static bool isDefinedWithin(MlirValue value, MlirOperation op) {
  return isWithin(
      mlirValueIsAOpResult(value)
          ? mlirOpResultGetOwner(value)
          : mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value)),
      op);
}

static Operation clone(const Operation &self,
                       const std::optional<InsertionPoint> &given) {
  InsertionPoint ip = resolve(given);
  const ScopeRef &scope = ip.getScope();
  if (scope != self.scope) {
    // An op of another module may come over if it needs nothing from there.
    verify(self);
    bool isSelfContained = true;
    forEachOp(self.raw, [&](MlirOperation op) {
      for (intptr_t i = 0; i < mlirOperationGetNumOperands(op); ++i)
        isSelfContained &=
            op.ptr != self.raw.ptr &&
            isDefinedWithin(mlirOperationGetOperand(op, i), self.raw);
    });
    if (!isSelfContained || scope->context != self.scope->context)
      throw py::value_error("an op can be copied to another module only within "
                            "a context, and if it uses no value from outside");
  }
  MlirOperation op = self.get();
  MlirRewriterBase rewriter = ip.startInsertion();
  return {scope, mlirRewriterBaseInsert(rewriter, mlirOperationClone(op))};
}

static void bindCreation(py::module_ &module) {
  py::class_<InsertionPoint>(module, "InsertionPoint")
      .def(py::init([](const Operation &op) { return InsertionPoint{op}; }))
      .def(py::init([](const Block &block) { return InsertionPoint{block}; }))
      .def_static("after",
                  [](const Operation &op) {
                    MlirBlock block = getBlock(op.get());
                    return before(op.scope, mlirOperationGetNextInBlock(op.raw),
                                  block);
                  })
      .def_static("at_block_begin",
                  [](const Block &block) {
                    return before(block.scope,
                                  mlirBlockGetFirstOperation(block.get()),
                                  block.raw);
                  })
      .def("__enter__",
           [](const InsertionPoint &self) {
             enteredPoints.push_back(self);
             return self;
           })
      .def("__exit__", [](const InsertionPoint &, const py::args &) {
        if (!enteredPoints.empty())
          enteredPoints.pop_back();
      });

  py::reinterpret_borrow<py::class_<Operation>>(module.attr("Operation"))
      .def_static("create", create, "name"_a, "results"_a = py::tuple(),
                  "operands"_a = py::tuple(), "attributes"_a = py::dict(),
                  py::kw_only(), "regions"_a = 0, "loc"_a = py::none(),
                  "ip"_a = py::none())
      .def("clone", clone, "ip"_a = py::none());
}

//===----------------------------------------------------------------------===//
// Moving, replacing and erasing
//===----------------------------------------------------------------------===//

static void eraseOp(const Rewriter &self, const Operation &op) {
  MlirRewriterBase rewriter = self.scope->startRemoval(op.in(self.scope));
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op.raw); ++i)
    if (MlirOpOperand use =
            mlirValueGetFirstUse(mlirOperationGetResult(op.raw, i));
        use.ptr)
      throw py::value_error(
          "cannot erase '" + std::string(getName(op.raw)) + "', as '" +
          std::string(getName(mlirOpOperandGetOwner(use))) + "' still uses it");
  self.scope->markErased(op.raw);
  mlirRewriterBaseClearInsertionPoint(rewriter);
  mlirRewriterBaseEraseOp(rewriter, op.raw);
}

static void replaceOp(const Rewriter &self, const Operation &op,
                      const std::vector<Value> &values) {
  MlirRewriterBase rewriter = self.scope->startRemoval(op.in(self.scope));
  std::vector<MlirValue> raws = unwrapAll(values, self.scope);
  if (std::ssize(raws) != mlirOperationGetNumResults(op.raw))
    throw py::value_error("'" + std::string(getName(op.raw)) +
                          "' needs one replacement for each of its results");
  for (MlirValue value : raws)
    if (isDefinedWithin(value, op.raw))
      throw py::value_error("an op cannot be replaced by a value of its own");
  self.scope->markErased(op.raw);
  mlirRewriterBaseClearInsertionPoint(rewriter);
  mlirRewriterBaseReplaceOpWithValues(rewriter, op.raw, raws.size(),
                                      raws.data());
}

template <auto move>
static void moveOp(const Rewriter &self, const Operation &op,
                   const Operation &anchor) {
  MlirBlock block = getBlock(anchor.in(self.scope));
  self.scope->startChange(mlirBlockGetParentOperation(block));
  MlirRewriterBase rewriter = self.scope->startRemoval(op.in(self.scope));
  if (isWithin(anchor.raw, op.raw))
    throw py::value_error("an op cannot be moved beside or into itself");
  // MLIR's list cannot splice an op to the place before itself.
  if (move != mlirRewriterBaseMoveOpAfter ||
      mlirOperationGetNextInBlock(anchor.raw).ptr != op.raw.ptr)
    move(rewriter, op.raw, anchor.raw);
}

static void replaceAllUses(const Rewriter &self, const Value &from,
                           const Value &to) {
  MlirValue old = from.in(self.scope), replacement = to.in(self.scope);
  MlirOpOperand use = mlirValueGetFirstUse(old);
  if (use.ptr && old.ptr != replacement.ptr)
    mlirRewriterBaseReplaceAllUsesWith(
        self.scope->startChange(mlirOpOperandGetOwner(use)), old, replacement);
}

static void bindRewriter(py::module_ &module) {
  py::class_<Rewriter>(module, "Rewriter")
      .def_property_readonly("ip",
                             [](const Rewriter &self) {
                               if (!self.root)
                                 throw py::value_error(
                                     "only a pattern's rewriter has an `ip`; "
                                     "use InsertionPoint(op)");
                               return InsertionPoint{*self.root};
                             })
      .def("erase_op", eraseOp, "op"_a)
      .def(
          "replace_op",
          [](const Rewriter &self, const Operation &op,
             const py::object &with) {
            py::object values =
                py::isinstance<Operation>(with) ? with.attr("results") : with;
            py::detail::make_caster<std::vector<Value>> caster;
            if (!caster.load(values, /*convert=*/false))
              throw py::type_error("expected an op or a list of values");
            replaceOp(self, op, caster);
          },
          "op"_a, "replacement"_a)
      .def("replace_all_uses_with", replaceAllUses, "value"_a, "replacement"_a)
      .def("move_op_before", moveOp<mlirRewriterBaseMoveOpBefore>, "op"_a,
           "anchor"_a)
      .def("move_op_after", moveOp<mlirRewriterBaseMoveOpAfter>, "op"_a,
           "anchor"_a);
}

void bindRewriting(py::module_ &module) {
  bindCreation(module);
  bindRewriter(module);
}

} // namespace mlir::ascend::python
