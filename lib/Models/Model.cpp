//===- Model.cpp - The table that holds one model for each op -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Model.h"

using namespace mlir;
using namespace mlir::ascend;

bool Model::changes(OpOperand &operand) const {
  unsigned position = operand.getOperandNumber();
  return opaque || (position < 32 && (changedOperands >> position & 1));
}

void ModelTable::add(StringRef names, const Model &model, StringRef suffix) {
  for (StringRef name : llvm::split(names, ' ')) {
    StringRef dialect = name.consume_front(":") ? "" : "ascendc.";
    SmallString<64> key = {dialect, name, suffix};
    if (!models.try_emplace(key, model).second)
      llvm::reportFatalInternalError("two models for " + key);
  }
}

const Model *ModelTable::lookup(OperationName name) {
  static const ModelTable table = [] {
    ModelTable table;
    for (auto addFamily :
         {addCopyModels, addCubeModels, addElementwiseModels, addLibraryModels,
          addObjectModels, addOpaqueModels, addPermutationModels,
          addReductionModels, addSelectionModels, addSystemModels})
      addFamily(table);
    return table;
  }();
  // Hashing the name each time would be a large part of every analysis.
  static thread_local DenseMap<TypeID, const Model *> known;
  if (!name.isRegistered())
    return nullptr;
  auto [entry, isNew] = known.try_emplace(name.getTypeID());
  if (isNew)
    if (auto found = table.models.find(name.getStringRef());
        found != table.models.end())
      entry->second = &found->second;
  return entry->second;
}
