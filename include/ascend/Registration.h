//===- Registration.h - Adds Ascend Transform to a host -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_REGISTRATION_H
#define ASCEND_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::ascend {

/// Why this build cannot run in this process, or nothing if it can.
std::string findHostMismatch();

/// Adds the dialects, their external models and the Transform extension.
void registerDialects(DialectRegistry &registry);

void registerPasses();

} // namespace mlir::ascend

#endif // ASCEND_REGISTRATION_H
