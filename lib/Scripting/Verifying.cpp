//===- Verifying.cpp - Verifying IR that was put together by hand ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Some of upstream's verifiers index operands, maps or block arguments before
// they have counted them, and crash on an op that no builder would make.

#include "Scripting/Verifying.h"

#include "ascend-c/Ascend.h"
#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::ascend;

static std::optional<Damage> runVerifier(Operation *op) {
  std::optional<Damage> damage;
  // Other threads share the context's handlers.
  uint64_t thread = llvm::get_threadid();
  ScopedDiagnosticHandler handler(op->getContext(), [&](Diagnostic &diag) {
    if (llvm::get_threadid() != thread)
      return failure();
    if (!damage && diag.getSeverity() == DiagnosticSeverity::Error)
      damage = {diag.getLocation(), diag.str()};
    return success();
  });
  (void)verify(op);
  return damage;
}

/// What the verifier of `op` takes for granted, and `op` lacks; or empty.
static StringRef findMissingPart(Operation *op) {
  if (isa<linalg::LinalgOp, ParallelCombiningOpInterface>(op) &&
      !isa<linalg::GenericOp>(op) && op->getNumOperands() == 0)
    return "operands";
  if (isa<linalg::LinalgOp>(op))
    if (auto maps = op->getAttrOfType<ArrayAttr>("indexing_maps");
        maps && maps.size() < op->getNumOperands())
      return "an indexing map for each operand";
  if (isa<scf::ReduceOp>(op) &&
      llvm::any_of(op->getRegions(), [](Region &region) {
        return !region.empty() && region.getNumArguments() < 2;
      }))
    return "two arguments in each region";
  return "";
}

static std::optional<Damage> findMisshapenOp(Operation *root) {
  std::optional<Damage> damage;
  root->walk([&](Operation *op) {
    if (StringRef part = findMissingPart(op); !part.empty())
      damage = {
          op->getLoc(),
          ("'" + op->getName().getStringRef() + "' op needs " + part).str()};
    // The parents of these read their operands before they are verified.
    else if (op != root && op->getNumRegions() == 0 &&
             isa<transform::TransformOpInterface, ParallelCombiningOpInterface>(
                 op))
      damage = runVerifier(op);
    return WalkResult(failure(damage.has_value()));
  });
  return damage;
}

std::optional<Damage> ascend::findVerifierError(Operation *op) {
  std::optional<Damage> damage = findMisshapenOp(op);
  return damage ? damage : runVerifier(op);
}

bool ascendOperationVerify(MlirOperation op, bool quietly) {
  if (quietly)
    return !findVerifierError(unwrap(op));
  std::optional<Damage> damage = findMisshapenOp(unwrap(op));
  if (damage)
    emitError(damage->loc, damage->reason);
  return !damage && mlirOperationVerify(op);
}
