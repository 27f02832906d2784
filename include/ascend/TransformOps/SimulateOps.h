//===- SimulateOps.h - Simulation, and assertions for tests of schedules --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TRANSFORMOPS_SIMULATEOPS_H
#define ASCEND_TRANSFORMOPS_SIMULATEOPS_H

#include "ascend/TransformOps/Common.h"

#define GET_OP_CLASSES
#include "ascend/TransformOps/SimulateOps.h.inc"

namespace mlir::ascend {
void registerSimulateOps(DialectRegistry &registry);
} // namespace mlir::ascend

#endif // ASCEND_TRANSFORMOPS_SIMULATEOPS_H
