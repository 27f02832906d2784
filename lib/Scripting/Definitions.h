//===- Definitions.h - The ops and types that extensions gave one context -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SCRIPTING_DEFINITIONS_H
#define ASCEND_LIB_SCRIPTING_DEFINITIONS_H

#include "ascend-c/Extension.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"

namespace mlir::ascend {

/// A C struct of callbacks, whose user data is alive as long as this is.
template <typename Callbacks>
struct Owned : Callbacks {
  explicit Owned(const Callbacks &callbacks) : Callbacks(callbacks) {
    if (this->construct)
      this->construct(this->userData);
  }
  Owned(const Owned &) = delete;
  ~Owned() {
    if (this->destruct)
      this->destruct(this->userData);
  }
};

struct OpSignature {
  SmallVector<std::string> operands, results;
};

struct OpDefinition {
  SelfOwningTypeID id;
  std::optional<OpSignature> signature;
  std::optional<Owned<MlirTransformOpInterfaceCallbacks>> transform;
  std::optional<Owned<MlirMemoryEffectsOpInterfaceCallbacks>> effects;
  std::optional<Owned<MlirPatternDescriptorOpInterfaceCallbacks>> patterns;
};

struct TypeDefinition {
  TypeDefinition(AscendHandleKind kind, AscendHandleTypeCallbacks callbacks)
      : kind(kind), callbacks(callbacks) {}

  AscendHandleKind kind;
  Owned<AscendHandleTypeCallbacks> callbacks;
};

/// Written while extensions load and only read while scripts run, so it needs
/// no lock. Keys are full names, such as "transform.demo.count".
struct Definitions : transform::TransformDialectData<Definitions> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Definitions)
  explicit Definitions(MLIRContext *context) : TransformDialectData(context) {}

  /// Loads the Transform dialect if need be.
  static Definitions &getOrCreate(MLIRContext *context);
  static const Definitions &get(Dialect &transformDialect);

  llvm::StringMap<OpDefinition> ops;
  llvm::StringMap<TypeDefinition> types;
};

/// Reports "cannot define 'name': <what the caller appends>".
InFlightDiagnostic emitCannotDefine(MLIRContext *context, StringRef name);

/// Checks that an extension may use `name` for an op or a type.
LogicalResult verifyExtensionName(MLIRContext *context, StringRef name);

} // namespace mlir::ascend

/// The Transform dialect opens its tables to every specialization of this
/// template, whose general form can only register what has a C++ class.
template <>
class mlir::transform::TransformDialectExtension<mlir::ascend::Definitions> {
public:
  static ascend::Definitions &getDefinitions(TransformDialect &dialect) {
    return dialect.getOrCreateExtraData<ascend::Definitions>();
  }

  static const ascend::Definitions *findDefinitions(TransformDialect &dialect) {
    return dialect.extraData.contains(TypeID::get<ascend::Definitions>())
               ? &dialect.getExtraData<ascend::Definitions>()
               : nullptr;
  }

  static bool hasType(TransformDialect &dialect, StringRef mnemonic) {
    return dialect.typeParsingHooks.contains(mnemonic);
  }

  /// Adds one more mnemonic for `T`, which parses and prints all of them.
  template <typename T>
  static void addType(TransformDialect &dialect, StringRef mnemonic) {
    dialect.typeParsingHooks[mnemonic] = T::parse;
    if (dialect.typePrintingHooks.try_emplace(T::getTypeID(), T::printMnemonic)
            .second)
      dialect.addTypes<T>();
  }
};

namespace mlir::ascend {
using TransformDialectTables =
    transform::TransformDialectExtension<Definitions>;
} // namespace mlir::ascend

#endif // ASCEND_LIB_SCRIPTING_DEFINITIONS_H
