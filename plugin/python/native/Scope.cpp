//===- Scope.cpp - References to IR that know when it is gone -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scope.h"

#include "ascend-c/Ascend.h"
#include "ascend-c/Extension.h"

namespace mlir::ascend::python {

std::string_view getName(MlirOperation op) {
  return toView(mlirIdentifierStr(mlirOperationGetName(op)));
}

bool isWithin(MlirOperation op, MlirOperation ancestor) {
  while (op.ptr && op.ptr != ancestor.ptr)
    op = mlirOperationGetParentOperation(op);
  return op.ptr;
}

void forEachOp(MlirOperation root,
               const std::function<void(MlirOperation)> &visit) {
  auto *pointer = &visit;
  mlirOperationWalk(
      root,
      [](MlirOperation op, void *userData) {
        (**static_cast<decltype(pointer) *>(userData))(op);
        return MlirWalkResultAdvance;
      },
      &pointer, MlirWalkPreOrder);
}

std::vector<MlirBlock> getBlocks(MlirRegion region) {
  std::vector<MlirBlock> blocks;
  for (MlirBlock block = mlirRegionGetFirstBlock(region); block.ptr;
       block = mlirBlockGetNextInRegion(block))
    blocks.push_back(block);
  return blocks;
}

void verify(const Operation &op) {
  makeChecked(op.scope->context, [raw = op.get()] {
    return ascendOperationVerify(raw, /*quietly=*/false) ? raw
                                                         : MlirOperation{};
  });
}

/// What tells an op or block from a later one at the same address, short of
/// being its exact replacement.
using Identity = std::pair<const void *, uintptr_t>;

static void
forEachOpAndBlock(MlirOperation root,
                  const std::function<void(const void *, Identity)> &visit) {
  forEachOp(root, [&](MlirOperation op) {
    visit(op.ptr,
          {mlirOperationGetName(op).ptr,
           reinterpret_cast<uintptr_t>(mlirOperationGetLocation(op).ptr)});
    for (intptr_t i = 0; i < mlirOperationGetNumRegions(op); ++i)
      for (MlirBlock block : getBlocks(mlirOperationGetRegion(op, i)))
        visit(block.ptr, {op.ptr, mlirBlockGetNumArguments(block)});
  });
}

Scope::Scope(ContextRef context, MlirModule module)
    : context(std::move(context)), module(module),
      rewriter(mlirIRRewriterCreate(this->context->get())) {}

Scope::~Scope() {
  // A module parsed in a callback may outlive mlir-opt's context.
  if (!module.ptr || context->isOver())
    return;
  mlirIRRewriterDestroy(rewriter);
  mlirModuleDestroy(module);
}

void Scope::checkOpen() const {
  if (state == State::Closed)
    throw std::runtime_error(
        "this was used after the callback that received it returned");
  if (state == State::Busy)
    throw std::runtime_error(
        "this was used while a step or pass was changing its module");
  context->get();
}

uint32_t Scope::getGeneration(const void *address) const {
  auto found = generations.find(address);
  return found == generations.end() ? 0 : found->second;
}

static bool isScriptOp(MlirOperation op) {
  return getName(op).starts_with("transform.");
}

MlirRewriterBase Scope::startChange(MlirOperation op) {
  checkOpen();
  if (!rewriter.ptr)
    throw std::runtime_error(
        "cannot change the payload: this callback only reads it (an op that "
        "changes it must declare modifies_payload)");
  if (!module.ptr && isScriptOp(op))
    throw py::value_error("cannot change the script while it runs");
  ++version;
  return rewriter;
}

MlirRewriterBase Scope::startRemoval(MlirOperation op) {
  MlirRewriterBase result = startChange(op);
  bool isPinned = !mlirOperationGetBlock(op).ptr || ascendOperationIsPinned(op);
  if (!module.ptr && !isPinned && getName(op) == "builtin.module")
    forEachOp(op,
              [&](MlirOperation nested) { isPinned |= isScriptOp(nested); });
  if (isPinned)
    throw py::value_error("cannot erase or move '" + std::string(getName(op)) +
                          "': it holds the script or all that is being "
                          "transformed");
  return result;
}

void Scope::markErased(MlirOperation op) {
  forEachOpAndBlock(
      op, [&](const void *address, Identity) { ++generations[address]; });
}

void Scope::runUnseen(MlirOperation root, const std::function<void()> &change) {
  checkOpen();
  std::unordered_map<const void *, Identity> missing;
  forEachOpAndBlock(root, [&](const void *address, Identity identity) {
    missing.emplace(address, identity);
  });
  state = State::Busy;
  {
    py::gil_scoped_release unlocked;
    change();
  }
  state = State::Open;
  ++version;
  forEachOpAndBlock(root, [&](const void *address, Identity identity) {
    auto found = missing.find(address);
    if (found != missing.end() && found->second == identity)
      missing.erase(found);
  });
  for (auto &[address, identity] : missing)
    ++generations[address];
}

static std::variant<Operation, Block> getOwner(const ScopeRef &scope,
                                               MlirValue value) {
  if (mlirValueIsNull(value))
    throw std::runtime_error("the op that defined this operand was erased");
  if (mlirValueIsAOpResult(value))
    return Operation(scope, mlirOpResultGetOwner(value));
  return Block(scope, mlirBlockArgumentGetOwner(value));
}

Value::Value(const ScopeRef &scope, MlirValue value)
    : owner(getOwner(scope, value)),
      number(mlirValueIsAOpResult(value)
                 ? mlirOpResultGetResultNumber(value)
                 : mlirBlockArgumentGetArgNumber(value)) {}

const ScopeRef &Value::getScope() const {
  return std::visit([](auto &held) -> const ScopeRef & { return held.scope; },
                    owner);
}

MlirValue Value::in(const ScopeRef &expected) const {
  if (auto *block = std::get_if<Block>(&owner))
    return mlirBlockGetArgument(block->in(expected), number);
  MlirOperation op = std::get<Operation>(owner).in(expected);
  if (number >= mlirOperationGetNumResults(op))
    throw std::runtime_error("this value was erased");
  return mlirOperationGetResult(op, number);
}

} // namespace mlir::ascend::python
