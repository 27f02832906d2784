//===- Generalizing.cpp - Making generics of all linalg ops ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Primitive.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

/// Moves comparisons into the generics that use their masks, where a ReLU or a
/// clamp can be recognized.
static void fuseComparisons(RewriterBase &rewriter, func::FuncOp function) {
  auto isOfMasks = [](Value value) {
    return isMask(getElementTypeOrSelf(value));
  };
  function.walk([&](linalg::GenericOp op) {
    for (OpOperand *input : op.getDpsInputOperands()) {
      if (!isOfMasks(input->get()) ||
          !linalg::areElementwiseOpsFusable(input) ||
          llvm::any_of(
              input->get().getDefiningOp<linalg::GenericOp>().getInputs(),
              isOfMasks))
        continue;
      rewriter.setInsertionPoint(op);
      auto fused = linalg::fuseElementwiseOps(rewriter, input);
      if (succeeded(fused))
        return rewriter.replaceOp(
            op, fused->fusedOp->getResults().take_back(op.getNumResults()));
    }
  });
}

LogicalResult tiles::generalize(RewriterBase &rewriter, func::FuncOp function,
                                Refusal &refuse) {
  auto check = [&](Operation *op, TypeRange types) {
    for (Type type : types)
      if (isa<ShapedType>(type) && !(isa<RankedTensorType>(type) &&
                                     getElementTypeOrSelf(type).isIntOrFloat()))
        return refuse(op->getLoc(),
                      llvm::formatv("expected a ranked tensor of numbers, not "
                                    "{0}",
                                    type));
    return success();
  };
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (failed(check(op, op->getOperandTypes())) ||
        failed(check(op, op->getResultTypes())))
      return failure();
    auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
    if (!softmax)
      return success();
    rewriter.setInsertionPoint(op);
    FailureOr<SmallVector<Value>> parts = softmax.decomposeOperation(rewriter);
    if (failed(parts))
      return refuse(op->getLoc(), "this softmax cannot be decomposed");
    rewriter.replaceOp(op, *parts);
    return success();
  });
  if (result.wasInterrupted())
    return failure();

  result = function.walk([&](linalg::LinalgOp op) -> WalkResult {
    // The body of a named op has no location of its own.
    for (Operation &scalar : *op.getBlock())
      if (isa<UnknownLoc>(scalar.getLoc()))
        scalar.setLoc(op.getLoc());
    rewriter.setInsertionPoint(op);
    if (isa<linalg::GenericOp>(op) ||
        succeeded(linalg::generalizeNamedOp(rewriter, op)))
      return success();
    return refuse(op.getLoc(), "this op has no form as a linalg.generic");
  });
  if (result.wasInterrupted())
    return failure();
  fuseComparisons(rewriter, function);
  return success();
}
