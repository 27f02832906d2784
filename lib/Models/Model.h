//===- Model.h - The table that holds one model for each op ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_MODELS_MODEL_H
#define ASCEND_LIB_MODELS_MODEL_H

#include "ascend/Interfaces/Behavior.h"
#include "ascend/Interfaces/Roles.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::ascend {

class Describer;

/// What upstream's passes may do with an op.
enum class Nature : uint8_t {
  /// It has the effects that its description gives it.
  Instruction,
  /// Its results depend on its operands alone.
  Value,
  /// It makes new storage and does nothing else.
  Allocation,
  /// It keeps its place among all ops that have effects.
  Ordered,
};

/// All that is said about an op. Every interface is answered from this.
struct Model {
  std::function<void(Describer &)> describe;
  Nature nature = Nature::Instruction;
  /// Bit i is set if the op changes the object that is its operand i.
  unsigned changedOperands = 0;
  /// The registers that it may take out of their default mode.
  State changedModes = State::None;
  /// Nothing is known of any of its executions.
  bool opaque = false;
  /// A copy has its destination and its source as operands 0 and 1.
  enum class Copies : uint8_t { No, ByParameters, ByCount } copies = Copies::No;
  std::optional<View> (*getView)(Operation *) = nullptr;

  bool changes(OpOperand &operand) const;
};

class ModelTable {
public:
  /// Gives `model` to each of the space-separated `names`, with `suffix`
  /// appended. A name is in `ascendc` unless it starts with a colon.
  void add(StringRef names, const Model &model, StringRef suffix = "");

  /// The model of an op, or null.
  static const Model *lookup(OperationName name);

private:
  llvm::StringMap<Model> models;
};

// The families.
void addCopyModels(ModelTable &table);
void addCubeModels(ModelTable &table);
void addElementwiseModels(ModelTable &table);
void addLibraryModels(ModelTable &table);
void addObjectModels(ModelTable &table);
void addOpaqueModels(ModelTable &table);
void addPermutationModels(ModelTable &table);
void addReductionModels(ModelTable &table);
void addSelectionModels(ModelTable &table);
void addSystemModels(ModelTable &table);

} // namespace mlir::ascend

#endif // ASCEND_LIB_MODELS_MODEL_H
