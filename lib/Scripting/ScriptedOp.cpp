//===- ScriptedOp.cpp - The class behind every op defined at run time -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scripting/ScriptedOp.h"

#include "Scripting/CallbackFrame.h"
#include "Scripting/Payload.h"
#include "Scripting/ScriptMemory.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;

using EffectList = SmallVectorImpl<MemoryEffects::EffectInstance>;

//===----------------------------------------------------------------------===//
// Registration
//===----------------------------------------------------------------------===//

namespace {
struct RenamedModel : RegisteredOperationName::Model<ScriptedOp> {
  RenamedModel(Dialect *dialect, StringRef newName, TypeID newID)
      : Model(dialect) {
    name = StringAttr::get(dialect->getContext(), newName);
    typeID = newID;
  }
};

struct EffectsModel : MemoryEffectOpInterface::FallbackModel<EffectsModel> {
  /// An enclosing op's verifier asks before this op's own has run, so a faulty
  /// op gets harmless effects here and its diagnostic from `verify`.
  void getEffects(Operation *op, EffectList &effects) const {
    if (const ScriptMemory::History *history = ScriptMemory::findHistory(op))
      return effects.append(history->effects);
    ScriptedOp scripted(op);
    size_t others = effects.size();
    if (!scripted.findMalformation()) {
      CallbackFrame frame(op);
      scripted.getEffects(frame, effects);
      if (!frame.hasFailed())
        return;
    }
    effects.truncate(others);
    transform::onlyReadsHandle(op->getOpOperands(), effects);
    transform::producesHandle(op->getOpResults(), effects);
  }
};
} // namespace

static const OpDefinition *findDefinition(OperationName name) {
  auto *dialect =
      dyn_cast_if_present<transform::TransformDialect>(name.getDialect());
  const Definitions *definitions =
      dialect ? TransformDialectTables::findDefinitions(*dialect) : nullptr;
  if (!definitions)
    return nullptr;
  auto found = definitions->ops.find(name.getStringRef());
  return found == definitions->ops.end() ? nullptr : &found->second;
}

bool ScriptedOp::classof(Operation *op) {
  return findDefinition(op->getName());
}

const OpDefinition &ScriptedOp::getDefinition() {
  return *findDefinition((*this)->getName());
}

OpDefinition *ScriptedOp::getOrDefine(MLIRContext *context, StringRef name) {
  if (failed(verifyExtensionName(context, name)))
    return nullptr;
  auto &ops = Definitions::getOrCreate(context).ops;
  if (auto found = ops.find(name); found != ops.end())
    return &found->second;
  if (RegisteredOperationName::lookup(name, context)) {
    emitCannotDefine(context, name) << "it is a built-in op";
    return nullptr;
  }
  OpDefinition &definition = ops[name];
  auto model = std::make_unique<RenamedModel>(
      context->getLoadedDialect<transform::TransformDialect>(), name,
      definition.id);
  // The interpreter takes for granted that every op has this interface.
  model->getInterfaceMap().insertModels<EffectsModel>();
  RegisteredOperationName::insert(std::move(model), {});
  return &definition;
}

void ascendTransformOpDeclare(MlirContext ctx, MlirStringRef opName,
                              intptr_t numOperands,
                              const MlirStringRef *operands,
                              intptr_t numResults,
                              const MlirStringRef *results) {
  OpDefinition *definition =
      ScriptedOp::getOrDefine(unwrap(ctx), unwrap(opName));
  if (!definition)
    return;
  if (definition->signature) {
    emitCannotDefine(unwrap(ctx), unwrap(opName)) << "the op already exists";
    return;
  }
  OpSignature &signature = definition->signature.emplace();
  for (MlirStringRef name : ArrayRef(operands, numOperands))
    signature.operands.emplace_back(unwrap(name));
  for (MlirStringRef name : ArrayRef(results, numResults))
    signature.results.emplace_back(unwrap(name));
}

MlirValue ascendTransformOpGetHandle(MlirOperation op, MlirStringRef name) {
  const OpDefinition *definition = findDefinition(unwrap(op)->getName());
  if (!definition || !definition->signature)
    return {};
  for (auto [declared, operand] :
       llvm::zip(definition->signature->operands, unwrap(op)->getOperands()))
    if (declared == unwrap(name))
      return wrap(operand);
  for (auto [declared, result] :
       llvm::zip(definition->signature->results, unwrap(op)->getResults()))
    if (declared == unwrap(name))
      return wrap(result);
  return {};
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

ParseResult ScriptedOp::parse(OpAsmParser &parser, OperationState &state) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SmallVector<Type> types;
  if (parser.parseOperandList(operands) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseOptionalColonTypeList(types))
    return failure();
  // With no results, the operands' types alone will do.
  if (types.size() == 1)
    if (auto type = dyn_cast<FunctionType>(types.front())) {
      llvm::append_range(state.types, type.getResults());
      types = llvm::to_vector(type.getInputs());
    }
  return parser.resolveOperands(operands, types, loc, state.operands);
}

void ScriptedOp::print(OpAsmPrinter &printer) {
  if (getNumOperands())
    printer << ' ' << getOperands();
  printer.printOptionalAttrDict((*this)->getAttrs());
  // An op with no operands ends with its type, or the results of the next op
  // could be read as its operands. No op with results follows a pattern.
  if (getNumOperands() || !getDefinition().patterns) {
    printer << " : ";
    printer.printFunctionalType(*this);
  }
}

//===----------------------------------------------------------------------===//
// Verification
//===----------------------------------------------------------------------===//

std::string ScriptedOp::describe(OpResult result) {
  unsigned number = result.getResultNumber();
  if (const auto &signature = getDefinition().signature)
    return llvm::formatv("result #{0} ('{1}')", number,
                         signature->results[number]);
  return llvm::formatv("result #{0}", number);
}

static std::optional<std::string>
findWrongHandle(StringRef what, TypeRange types,
                const SmallVector<std::string> *names) {
  if (names && names->size() != types.size())
    return llvm::formatv("expects {0} {1}(s) [{2}], but has {3}", names->size(),
                         what, llvm::join(*names, ", "), types.size());
  for (auto [number, type] : llvm::enumerate(types))
    if (!getHandleKind(type))
      return llvm::formatv("{0} #{1} must be a handle or a parameter, but has "
                           "type '{2}'",
                           what, number, type);
  return std::nullopt;
}

std::optional<std::string> ScriptedOp::findMalformation() {
  const OpDefinition &definition = getDefinition();
  const auto &signature = definition.signature;
  if (auto wrong = findWrongHandle("operand", getOperandTypes(),
                                   signature ? &signature->operands : nullptr))
    return wrong;
  if (auto wrong = findWrongHandle("result", getResultTypes(),
                                   signature ? &signature->results : nullptr))
    return wrong;

  if (isa_and_present<transform::ApplyPatternsOp>((*this)->getParentOp())) {
    if (!definition.patterns)
      return "has no patterns to populate";
    if (getNumResults())
      return "cannot have results inside 'transform.apply_patterns'";
    return std::nullopt;
  }
  if (!definition.transform)
    return definition.patterns ? "must be inside 'transform.apply_patterns'"
                               : "has no TransformOpInterface attached, so it "
                                 "cannot be applied";
  if (!definition.effects)
    return "has no MemoryEffectsOpInterface attached";
  return std::nullopt;
}

LogicalResult ScriptedOp::verify() {
  if (std::optional<std::string> malformation = findMalformation())
    return emitOpError(*malformation);
  if (isa_and_present<transform::ApplyPatternsOp>((*this)->getParentOp()))
    return success();

  // These two have no way to fail when the interpreter calls them.
  CallbackFrame frame(*this);
  SmallVector<MemoryEffects::EffectInstance> effects;
  getEffects(frame, effects);
  allowsRepeatedHandleOperands();
  if (!frame.conclude().succeeded())
    return failure();
  return transform::detail::verifyTransformOpInterface(*this);
}

bool ScriptedOp::allowsRepeatedHandleOperands() {
  const auto &callbacks = *getDefinition().transform;
  return callbacks.allowsRepeatedHandleOperands &&
         callbacks.allowsRepeatedHandleOperands(wrap(getOperation()),
                                                callbacks.userData);
}

//===----------------------------------------------------------------------===//
// Effects
//===----------------------------------------------------------------------===//

namespace {
/// What a MlirMemoryEffectInstancesList points to.
struct EffectCollector {
  Operation *op;
  CallbackFrame &frame;
  EffectList &effects;

  static EffectCollector &from(MlirMemoryEffectInstancesList list) {
    return *static_cast<EffectCollector *>(list.ptr);
  }

  void addOperands(ArrayRef<MlirOpOperand> operands,
                   void (*add)(MutableArrayRef<OpOperand>, EffectList &)) {
    for (MlirOpOperand wrapped : operands) {
      OpOperand *operand = unwrap(wrapped);
      if (!operand || operand->getOwner() != op)
        return frame.blame(
            "gave an effect to an operand that it does not have");
      add(*operand, effects);
    }
  }
};
} // namespace

void ScriptedOp::getEffects(CallbackFrame &frame, EffectList &effects) {
  const auto &callbacks = getDefinition().effects;
  if (!callbacks)
    return transform::onlyReadsHandle((*this)->getOpOperands(), effects);
  EffectCollector collector{*this, frame, effects};
  callbacks->getEffects(wrap(getOperation()), {&collector},
                        callbacks->userData);
}

void mlirMemoryEffectsOpInterfaceAttachFallbackModel(
    MlirContext ctx, MlirStringRef opName,
    MlirMemoryEffectsOpInterfaceCallbacks callbacks) {
  (void)attachCallbacks(unwrap(ctx), unwrap(opName), &OpDefinition::effects,
                        callbacks, callbacks.getEffects ? "" : "getEffects");
}

MlirOpOperand mlirOperationGetOpOperand(MlirOperation op, intptr_t pos) {
  if (pos < 0 || pos >= unwrap(op)->getNumOperands())
    return {};
  return wrap(&unwrap(op)->getOpOperand(pos));
}

void mlirTransformOnlyReadsHandle(MlirOpOperand *operands, intptr_t numOperands,
                                  MlirMemoryEffectInstancesList effects) {
  EffectCollector::from(effects).addOperands(ArrayRef(operands, numOperands),
                                             transform::onlyReadsHandle);
}

void mlirTransformConsumesHandle(MlirOpOperand *operands, intptr_t numOperands,
                                 MlirMemoryEffectInstancesList effects) {
  EffectCollector::from(effects).addOperands(ArrayRef(operands, numOperands),
                                             transform::consumesHandle);
}

void mlirTransformProducesHandle(MlirValue *results, intptr_t numResults,
                                 MlirMemoryEffectInstancesList effects) {
  EffectCollector &collector = EffectCollector::from(effects);
  for (MlirValue wrapped : ArrayRef(results, numResults)) {
    auto result = dyn_cast_if_present<OpResult>(unwrap(wrapped));
    if (!result || result.getOwner() != collector.op)
      return collector.frame.blame(
          "gave an effect to a result that it does not have");
    transform::producesHandle(ResultRange(result), collector.effects);
  }
}

void mlirTransformModifiesPayload(MlirMemoryEffectInstancesList effects) {
  transform::modifiesPayload(EffectCollector::from(effects).effects);
}

void mlirTransformOnlyReadsPayload(MlirMemoryEffectInstancesList effects) {
  transform::onlyReadsPayload(EffectCollector::from(effects).effects);
}
