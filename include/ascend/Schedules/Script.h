//===- Script.h - Loading, verifying and running a Transform script -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SCHEDULES_SCRIPT_H
#define ASCEND_SCHEDULES_SCRIPT_H

#include "ascend/Support/Files.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::ascend {

/// A module of named sequences that is safe to hand to upstream's interpreter.
class Script {
public:
  static constexpr llvm::StringLiteral defaultEntry = "__transform_main";

  /// `name` stands for the file in diagnostics.
  static FailureOr<Script> parse(StringRef text, StringRef name,
                                 MLIRContext *context);
  static FailureOr<Script> load(StringRef path, MLIRContext *context,
                                EmitErrorFn emitError);
  /// Takes a copy of `module`.
  static FailureOr<Script> copyOf(ModuleOp module);

  /// A driver may edit the module, say to resolve its knobs.
  ModuleOp getModule() const { return module.get(); }
  Script clone() const { return Script(getModule().clone()); }

  /// Runs the sequence `entry` on `payload`, with one of `parameters` for each
  /// of its further arguments. A refusal is reported as an error.
  LogicalResult run(Operation *payload, ArrayRef<Attribute> parameters = {},
                    StringRef entry = defaultEntry) const;

private:
  explicit Script(OwningOpRef<ModuleOp> module) : module(std::move(module)) {}

  OwningOpRef<ModuleOp> module;
};

/// Makes `chip`, unless it is empty, the one that scripts find on `module`.
LogicalResult selectChip(ModuleOp module, StringRef chip);

/// Adds what a pass that runs scripts must have loaded before it starts.
void getScriptDialects(DialectRegistry &registry);

} // namespace mlir::ascend

#endif // ASCEND_SCHEDULES_SCRIPT_H
