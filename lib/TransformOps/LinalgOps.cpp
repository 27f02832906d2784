//===- LinalgOps.cpp - Transform ops that lead from linalg to a kernel ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// `from_linalg` runs a script, so it is in Schedules/FromLinalg.cpp.

#include "ascend/TransformOps/LinalgOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Conversion/FromLinalg.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;
using transform::TransformResults;
using transform::TransformRewriter;
using transform::TransformState;

#define GET_OP_CLASSES
#include "ascend/TransformOps/LinalgOps.cpp.inc"

static DiagnosedSilenceableFailure applyToFunctions(
    RewriterBase &rewriter, TransformState &state, Value target,
    function_ref<DiagnosedSilenceableFailure(RewriterBase &,
                                             ArrayRef<func::FuncOp>)>
        step) {
  SmallVector<func::FuncOp> functions;
  for (Operation *op : getDistinctOps(state, target))
    if (!functions.emplace_back(dyn_cast<func::FuncOp>(op)))
      return emitSilenceableFailure(op)
             << "expected a function, not '" << op->getName() << "'";
  return step(rewriter, functions);
}

DiagnosedSilenceableFailure
MatchTensorFunctionsOp::apply(TransformRewriter &, TransformResults &results,
                              TransformState &state) {
  SetVector<func::FuncOp> functions;
  auto status =
      findTensorFunctions(getDistinctOps(state, getTarget()), functions);
  if (status.succeeded())
    results.set(cast<OpResult>(getFunctions()), functions);
  return status;
}

DiagnosedSilenceableFailure PrepareLinalgOp::apply(TransformRewriter &rewriter,
                                                   TransformResults &,
                                                   TransformState &state) {
  return applyToFunctions(rewriter, state, getTarget(), prepareLinalg);
}

DiagnosedSilenceableFailure PlanTilesOp::apply(TransformRewriter &rewriter,
                                               TransformResults &results,
                                               TransformState &state) {
  auto status =
      applyToFunctions(rewriter, state, getTarget(),
                       [&](RewriterBase &, ArrayRef<func::FuncOp> functions) {
                         return planTiles(rewriter, functions, getCores());
                       });
  if (!status.succeeded())
    return status;
  SmallVector<Operation *> tiled;
  for (Operation *function : getDistinctOps(state, getTarget()))
    function->walk([&](Operation *op) {
      if (op->hasAttr(coreTileAttrName))
        tiled.push_back(op);
    });
  results.set(cast<OpResult>(getTiled()), tiled);
  return status;
}

DiagnosedSilenceableFailure GetCoreTileOp::apply(TransformRewriter &rewriter,
                                                 TransformResults &results,
                                                 TransformState &state) {
  SmallVector<Operation *> ops = getDistinctOps(state, getTarget());
  if (ops.size() != 1)
    return emitSilenceableError()
           << "expected one op, but the handle has " << ops.size();
  auto sizes = ops[0]->getAttrOfType<DenseI64ArrayAttr>(coreTileAttrName);
  if (!sizes)
    return emitSilenceableFailure(ops[0])
           << "transform.ascend.plan_tiles has left no core tile on this op";
  results.setParams(cast<OpResult>(getSizes()),
                    rewriter.getI64ArrayAttr(sizes).getValue());
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure FuseProducersOp::apply(TransformRewriter &rewriter,
                                                   TransformResults &,
                                                   TransformState &state) {
  SmallVector<Operation *> scopes = getDistinctOps(state, getTarget());
  for (Operation *scope : scopes)
    if (!isa<scf::ForOp, scf::ForallOp>(scope))
      return emitSilenceableFailure(scope)
             << "expected scf.for or scf.forall, not '" << scope->getName()
             << "'";
  for (Operation *scope : scopes)
    fuseProducers(rewriter, scope);
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure StreamTilesOp::apply(TransformRewriter &rewriter,
                                                 TransformResults &,
                                                 TransformState &state) {
  return applyToFunctions(rewriter, state, getTarget(), streamTiles);
}

DiagnosedSilenceableFailure StageTilesOp::apply(TransformRewriter &rewriter,
                                                TransformResults &,
                                                TransformState &state) {
  return applyToFunctions(rewriter, state, getTarget(), stageTiles);
}

DiagnosedSilenceableFailure MapToCoresOp::apply(TransformRewriter &rewriter,
                                                TransformResults &results,
                                                TransformState &state) {
  SmallVector<Operation *> loops;
  auto status = mapToCores(rewriter, getDistinctOps(state, getTarget()), loops);
  results.set(cast<OpResult>(getLoops()), loops);
  return status;
}

DiagnosedSilenceableFailure LowerTilesOp::apply(TransformRewriter &rewriter,
                                                TransformResults &,
                                                TransformState &state) {
  return applyToFunctions(rewriter, state, getTarget(), lowerTiles);
}

void ascend::registerLinalgOps(DialectRegistry &registry) {
  // Linalg brings affine, arith, math, memref and tensor with it.
  addTransformOps<
#define GET_OP_LIST
#include "ascend/TransformOps/LinalgOps.cpp.inc"
      >(registry,
        Generates<linalg::LinalgDialect, bufferization::BufferizationDialect,
                  scf::SCFDialect, AscendDialect>());
}
