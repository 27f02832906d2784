//===- CoreMapping.cpp - Dealing a forall out to the cores ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Conversion/FromLinalg.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;

/// Core c of n takes iterations c, c + n, and so on. The kernel asks how many
/// cores there are, so it is right on any number.
static scf::ForOp mapOne(RewriterBase &rewriter, scf::ForallOp forall) {
  Location loc = forall.getLoc();
  rewriter.setInsertionPoint(forall);
  AffineExpr x, y, z;
  bindSymbols(rewriter.getContext(), x, y, z);
  auto apply = [&](AffineExpr expr, ArrayRef<OpFoldResult> operands) {
    return affine::makeComposedFoldedAffineApply(rewriter, loc, expr, operands);
  };
  auto toValue = [&](OpFoldResult number) {
    return getValueOrCreateConstantIndexOp(rewriter, loc, number);
  };

  SmallVector<OpFoldResult> firsts = forall.getMixedLowerBound(),
                            steps = forall.getMixedStep(), counts;
  OpFoldResult total = rewriter.getIndexAttr(1);
  for (auto [first, end, step] :
       llvm::zip_equal(firsts, forall.getMixedUpperBound(), steps)) {
    counts.push_back(apply((x - y).ceilDiv(z), {end, first, step}));
    total = apply(x * y, {total, counts.back()});
  }
  Type index = rewriter.getIndexType();
  Value core = ascendc::GetBlockIdxOp::create(rewriter, loc, index);
  Value cores = ascendc::GetBlockNumOp::create(rewriter, loc, index);
  auto loop = scf::ForOp::create(rewriter, loc, core, toValue(total), cores);

  rewriter.setInsertionPointToStart(loop.getBody());
  SmallVector<Value> positions(counts.size());
  OpFoldResult rest = loop.getInductionVar();
  for (size_t dim = counts.size(); dim-- > 0;) {
    OpFoldResult number = rest;
    if (dim != 0) {
      number = apply(x % y, {rest, counts[dim]});
      rest = apply(x.floorDiv(y), {rest, counts[dim]});
    }
    positions[dim] =
        toValue(apply(x + y * z, {firsts[dim], number, steps[dim]}));
  }
  rewriter.eraseOp(forall.getTerminator());
  rewriter.inlineBlockBefore(forall.getBody(), loop.getBody()->getTerminator(),
                             positions);
  rewriter.eraseOp(forall);
  return loop;
}

DiagnosedSilenceableFailure
ascend::mapToCores(RewriterBase &rewriter, ArrayRef<Operation *> foralls,
                   SmallVectorImpl<Operation *> &loops) {
  for (Operation *op : foralls) {
    if (!isa<scf::ForallOp>(op))
      return emitSilenceableFailure(op)
             << "expected scf.forall, not '" << op->getName() << "'";
    if (op->getNumResults() != 0)
      return emitSilenceableFailure(op)
             << "this loop works on tensors; apply "
                "transform.ascend.stage_tiles "
                "and transform.bufferization.one_shot_bufferize first";
    if (!isa<func::FuncOp>(op->getParentOp()))
      return emitSilenceableFailure(op)
             << "only an outermost loop can be mapped to cores, because "
                "cores do not wait for one another";
  }
  for (Operation *op : foralls)
    loops.push_back(mapOne(rewriter, cast<scf::ForallOp>(op)));
  return DiagnosedSilenceableFailure::success();
}
