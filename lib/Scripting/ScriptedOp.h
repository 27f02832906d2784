//===- ScriptedOp.h - The class behind every op defined at run time -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SCRIPTING_SCRIPTEDOP_H
#define ASCEND_LIB_SCRIPTING_SCRIPTEDOP_H

#include "Scripting/Definitions.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::ascend {

class CallbackFrame;

/// Each run-time op is registered under its own name and TypeID, with this
/// class's syntax and verifier:
///
///     %r = transform.demo.op %a, %b {attributes} : (type, type) -> type
class ScriptedOp
    : public Op<ScriptedOp, OpTrait::VariadicOperands, OpTrait::VariadicResults,
                OpTrait::ZeroRegions, OpTrait::ZeroSuccessors> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScriptedOp)
  using Op::Op;
  using Op::print;

  static constexpr StringLiteral getOperationName() {
    return "transform.ascend.scripted";
  }
  static bool classof(Operation *op);

  /// Finds the definition of the op `name`, and registers the op if it is new.
  /// Emits an error and returns null if an extension may not use the name.
  static OpDefinition *getOrDefine(MLIRContext *context, StringRef name);

  const OpDefinition &getDefinition();

  /// As in "result #0 ('count')".
  std::string describe(OpResult result);

  /// Asks the extension. If it fails, `frame` knows.
  void getEffects(CallbackFrame &frame,
                  SmallVectorImpl<MemoryEffects::EffectInstance> &effects);
  bool allowsRepeatedHandleOperands();

  static ParseResult parse(OpAsmParser &parser, OperationState &state);
  void print(OpAsmPrinter &printer);
  LogicalResult verify();

  /// What is wrong with the op, as far as can be told with no callback.
  std::optional<std::string> findMalformation();
};

/// Stores `callbacks` in `slot` of the op `name`, or emits why not. `missing`
/// names a required callback that they lack, if they do.
template <typename Callbacks>
FailureOr<RegisteredOperationName>
attachCallbacks(MLIRContext *context, StringRef name,
                std::optional<Owned<Callbacks>> OpDefinition::*slot,
                const Callbacks &callbacks, StringRef missing) {
  if (!missing.empty())
    return emitCannotDefine(context, name) << missing << " is null";
  OpDefinition *definition = ScriptedOp::getOrDefine(context, name);
  if (!definition)
    return failure();
  if (definition->*slot)
    return emitCannotDefine(context, name) << "the op already exists";
  (definition->*slot).emplace(callbacks);
  return *RegisteredOperationName::lookup(name, context);
}

} // namespace mlir::ascend

#endif // ASCEND_LIB_SCRIPTING_SCRIPTEDOP_H
