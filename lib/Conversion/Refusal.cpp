//===- Refusal.cpp - Giving up on a function without changing it ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Refusal.h"

#include "ascend/Hardware/Chip.h"
#include "ascend/Support/Limits.h"
#include "ascend/Transforms/Inline.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

LogicalResult Refusal::operator()(Location where, const Twine &why) {
  if (!loc) {
    loc = where;
    reason = why.str();
  }
  return failure();
}

LogicalResult Refusal::needsGlobalMemory(Location where, const Twine &because) {
  return (*this)(where, "this needs a temporary in global memory, because " +
                            because + "; split the function here");
}

DiagnosedSilenceableFailure Refusal::report() const {
  // Without a reason, an error has been reported already.
  if (!loc)
    return DiagnosedSilenceableFailure::definiteFailure();
  return emitSilenceableFailure(*loc) << reason;
}

DiagnosedSilenceableFailure tiles::rewriteAllOrNone(
    RewriterBase &rewriter, ArrayRef<func::FuncOp> functions,
    function_ref<LogicalResult(RewriterBase &, func::FuncOp, Refusal &)> step) {
  SmallVector<OwningOpRef<func::FuncOp>> copies;
  for (func::FuncOp function : functions) {
    if (auto status = requireWithinLimits(function); !status.succeeded())
      return status;
    if (!function.getBody().hasOneBlock())
      return emitSilenceableFailure(function)
             << "expected a function whose body is one block";
    // A copy has no parent to take its chip from.
    func::FuncOp copy = *copies.emplace_back(function.clone());
    Operation *holder = function;
    while (holder && !holder->hasAttr(chipAttrName))
      holder = holder->getParentOp();
    if (holder)
      copy->setAttr(chipAttrName, holder->getAttr(chipAttrName));

    IRRewriter untracked(function.getContext());
    Refusal refuse;
    if (failed(step(untracked, copy, refuse)))
      return refuse.report();
    if (holder != function)
      copy->removeAttr(chipAttrName);
  }
  for (auto [function, copy] : llvm::zip_equal(functions, copies))
    replaceContents(rewriter, function, *copy);
  return DiagnosedSilenceableFailure::success();
}
