//===- MachineOpInterface.h - What may be asked of an Ascend op -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_INTERFACES_MACHINEOPINTERFACE_H
#define ASCEND_INTERFACES_MACHINEOPINTERFACE_H

#include "ascend/Interfaces/Behavior.h"
#include "ascend/Interfaces/Roles.h"
#include "mlir/IR/OpDefinition.h"

#include "ascend/Interfaces/MachineOpInterface.h.inc"

#endif // ASCEND_INTERFACES_MACHINEOPINTERFACE_H
