//===- ScriptedTypes.cpp - Handle types defined at run time ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scripting/CallbackFrame.h"
#include "Scripting/Definitions.h"
#include "Scripting/Payload.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr StringLiteral dialectPrefix = "transform.";

namespace {
struct NameStorage : TypeStorage {
  using KeyTy = StringRef;

  explicit NameStorage(StringRef name) : name(name) {}
  bool operator==(StringRef key) const { return key == name; }
  static NameStorage *construct(TypeStorageAllocator &allocator,
                                StringRef key) {
    return new (allocator.allocate<NameStorage>())
        NameStorage(allocator.copyInto(key));
  }

  StringRef name;
};

/// One class stands for all the run-time types of a kind, told apart by name.
template <typename Derived, typename Item, template <typename> class Interface>
struct ScriptedType : Type::TypeBase<Derived, Type, NameStorage, Interface> {
  using Type::TypeBase<Derived, Type, NameStorage, Interface>::TypeBase;

  StringRef getFullName() const { return this->getImpl()->name; }

  /// The dialect has consumed the mnemonic, and does not pass it on.
  static Type parse(AsmParser &parser) {
    std::string name =
        (dialectPrefix +
         static_cast<DialectAsmParser &>(parser).getFullSymbolSpec().trim())
            .str();
    MLIRContext *context = parser.getContext();
    if (Definitions::getOrCreate(context).types.contains(name))
      return Derived::get(context, StringRef(name));
    parser.emitError(parser.getNameLoc(), "this type takes no parameters");
    return {};
  }

  static void printMnemonic(Type type, AsmPrinter &printer) {
    printer << cast<Derived>(type).getFullName().drop_front(
        dialectPrefix.size());
  }

  DiagnosedSilenceableFailure checkPayload(Location loc,
                                           ArrayRef<Item> payload) const {
    const auto &callbacks =
        Definitions::get(this->getDialect()).types.at(getFullName()).callbacks;
    auto items = llvm::map_to_vector(payload, wrapItem);
    CallbackFrame frame(loc, getFullName());
    return frame.conclude(callbacks.checkPayload(
        wrap(Type(*this)), items.size(), items.data(), callbacks.userData));
  }
};

struct ScriptedOpHandleType
    : ScriptedType<ScriptedOpHandleType, Operation *,
                   transform::TransformHandleTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScriptedOpHandleType)
  using ScriptedType::ScriptedType;
  static constexpr StringLiteral name = "transform.ascend.scripted_op";
};

struct ScriptedValueHandleType
    : ScriptedType<ScriptedValueHandleType, Value,
                   transform::TransformValueHandleTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScriptedValueHandleType)
  using ScriptedType::ScriptedType;
  static constexpr StringLiteral name = "transform.ascend.scripted_value";
};

struct ScriptedParamType
    : ScriptedType<ScriptedParamType, Attribute,
                   transform::TransformParamTypeInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScriptedParamType)
  using ScriptedType::ScriptedType;
  static constexpr StringLiteral name = "transform.ascend.scripted_param";
};
} // namespace

static LogicalResult registerType(MLIRContext *context, StringRef name,
                                  AscendHandleKind kind,
                                  AscendHandleTypeCallbacks callbacks) {
  if (failed(verifyExtensionName(context, name)))
    return failure();
  if (!callbacks.checkPayload)
    return emitCannotDefine(context, name) << "checkPayload is null";
  auto &dialect = *context->getOrLoadDialect<transform::TransformDialect>();
  StringRef mnemonic = name.drop_front(dialectPrefix.size());
  if (TransformDialectTables::hasType(dialect, mnemonic))
    return emitCannotDefine(context, name) << "the type already exists";

  if (kind == AscendHandleKindOps)
    TransformDialectTables::addType<ScriptedOpHandleType>(dialect, mnemonic);
  else if (kind == AscendHandleKindValues)
    TransformDialectTables::addType<ScriptedValueHandleType>(dialect, mnemonic);
  else
    TransformDialectTables::addType<ScriptedParamType>(dialect, mnemonic);
  Definitions::getOrCreate(context).types.try_emplace(name, kind, callbacks);
  return success();
}

void ascendHandleTypeRegister(MlirContext ctx, MlirStringRef typeName,
                              AscendHandleKind kind,
                              AscendHandleTypeCallbacks callbacks) {
  (void)registerType(unwrap(ctx), unwrap(typeName), kind, callbacks);
}
