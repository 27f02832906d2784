//===- Registration.cpp - Adds Ascend Transform to a host -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Registration.h"

#include "ascend/Passes/Passes.h"

using namespace mlir;

void ascend::registerDialects(DialectRegistry &registry) {
  // Dialects.

  // External models.

  // Transform ops.
}

void ascend::registerPasses() { registerAscendPasses(); }
