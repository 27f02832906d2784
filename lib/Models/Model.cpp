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
  auto found = table.models.find(name.getStringRef());
  return found == table.models.end() ? nullptr : &found->second;
}
