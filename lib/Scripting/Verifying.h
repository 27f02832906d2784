//===- Verifying.h - Verifying IR that was put together by hand -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SCRIPTING_VERIFYING_H
#define ASCEND_LIB_SCRIPTING_VERIFYING_H

#include "mlir/IR/Operation.h"

namespace mlir::ascend {

/// Where IR is invalid, and why.
struct Damage {
  Location loc;
  std::string reason;
};

/// What the verifier has against `op`, which it does not get to emit.
std::optional<Damage> findVerifierError(Operation *op);

} // namespace mlir::ascend

#endif // ASCEND_LIB_SCRIPTING_VERIFYING_H
