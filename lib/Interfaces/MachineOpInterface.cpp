//===- MachineOpInterface.cpp - What may be asked of an Ascend op ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Interfaces/MachineOpInterface.h"

#include "ascend/Interfaces/MachineOpInterface.cpp.inc"

using namespace mlir;
using namespace mlir::ascend;

std::optional<Elementwise> ascend::getElementwise(Operation *op) {
  auto machineOp = dyn_cast_if_present<MachineOpInterface>(op);
  return machineOp ? machineOp.asElementwise() : std::nullopt;
}

std::optional<Copy> ascend::getCopy(Operation *op) {
  auto machineOp = dyn_cast_if_present<MachineOpInterface>(op);
  return machineOp ? machineOp.asCopy() : std::nullopt;
}

std::optional<View> ascend::getView(Operation *op) {
  auto machineOp = dyn_cast_if_present<MachineOpInterface>(op);
  return machineOp ? machineOp.asView() : std::nullopt;
}
