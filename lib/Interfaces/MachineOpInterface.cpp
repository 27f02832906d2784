//===- MachineOpInterface.cpp - What may be asked of an Ascend op ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Interfaces/MachineOpInterface.h"

#include "ascend/Interfaces/MachineOpInterface.cpp.inc"
