//===- Common.td - Base classes of the transform ops ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_COMMON_TD
#define ASCEND_TRANSFORMOPS_COMMON_TD

include "ascend/TransformOps/HandleTypes.td"
include "mlir/Dialect/Transform/Interfaces/MatchInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

/// An op named `transform.ascend.<mnemonic>`, of which only `apply` is left to
/// write. It takes handles with repeated entries, and produces every result.
class Ascend_TransformOp<string mnemonic, string effects, list<Trait> traits>
    : Op<Transform_Dialect, "ascend." # mnemonic, !listconcat(traits, [
        DeclareOpInterfaceMethods<TransformOpInterface, ["allowsRepeatedHandleOperands"]>,
        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>])> {
  let cppNamespace = "::mlir::ascend";
  let extraClassDefinition = [{
    bool $cppClass::allowsRepeatedHandleOperands() { return true; }
    void $cppClass::getEffects(
        ::llvm::SmallVectorImpl<::mlir::MemoryEffects::EffectInstance> &effects) {
      }] # effects # [{(getOperation(), effects);
    }
  }];
}

/// Reads its operands and the payload. It may be used in a matcher.
class Ascend_QueryOp<string mnemonic, list<Trait> traits = []>
    : Ascend_TransformOp<mnemonic, "getQueryEffects", !listconcat(traits, [MatchOpInterface])>;

/// Changes the payload, and leaves the handles that it is given valid.
class Ascend_InPlaceOp<string mnemonic, list<Trait> traits = []>
    : Ascend_TransformOp<mnemonic, "getInPlaceEffects", traits>;

/// Changes the payload, consumes its first operand and reads the others.
class Ascend_ConsumingOp<string mnemonic, list<Trait> traits = []>
    : Ascend_TransformOp<mnemonic, "getConsumingEffects", traits>;

/// A count that is a literal (`$static_<name>`) or a parameter (`$<name>`), to
/// be read with `getCounts`:
///
///   defvar slots = Ascend_Count<"slots">;
///   let arguments = !con((ins Ascend_BufferHandle:$target), slots.arguments);
///   let assemblyFormat = "$target `slots` " # slots.format
///                      # " attr-dict `:` type($target)" # slots.typeFormat;
class Ascend_Count<string name, int least = 1> {
  dag arguments = !con(
    !dag(ins, [Optional<TransformParamTypeInterface>], [name]),
    !dag(ins, [OptionalAttr<ConfinedAttr<I64Attr, [IntMinValue<least>]>>], ["static_" # name]));
  string format = "($" # name # "^):($static_" # name # ")?";
  string typeFormat = " (`,` type($" # name # ")^)?";
}

#endif // ASCEND_TRANSFORMOPS_COMMON_TD
