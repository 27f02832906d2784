//===- PipelineOps.cpp - Overlapping the iterations of loops --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/PipelineOps.h"

#include "TransformOps/Extension.h"
#include "ascend/TransformOps/LoopHandles.h"
#include "ascend/Transforms/BeginStep.h"
#include "ascend/Transforms/Loops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::transform;

static ParseResult
parseCount(OpAsmParser &parser,
           std::optional<OpAsmParser::UnresolvedOperand> &parameter,
           IntegerAttr &literal) {
  OpAsmParser::UnresolvedOperand operand;
  OptionalParseResult parsed = parser.parseOptionalOperand(operand);
  if (!parsed.has_value())
    return parser.parseAttribute(literal, parser.getBuilder().getI64Type());
  parameter = operand;
  return *parsed;
}

static void printCount(OpAsmPrinter &printer, Operation *, Value parameter,
                       IntegerAttr literal) {
  if (parameter)
    printer << parameter;
  else
    printer << literal.getInt();
}

#define GET_OP_CLASSES
#include "ascend/TransformOps/PipelineOps.cpp.inc"

/// Reorders the blocks of `ops`, with one analysis of each kernel.
static DiagnosedSilenceableFailure reorderWithin(RewriterBase &rewriter,
                                                 ArrayRef<Operation *> ops) {
  llvm::MapVector<func::FuncOp, SmallVector<Block *>> byKernel;
  for (Operation *op : ops) {
    DiagnosedSilenceableFailure allowed =
        requireStage(op, Stage::Sequential, "reorder");
    if (!allowed.succeeded())
      return allowed;
    auto kernel = isa<func::FuncOp>(op) ? cast<func::FuncOp>(op)
                                        : op->getParentOfType<func::FuncOp>();
    for (Region &region : op->getRegions())
      llvm::append_range(byKernel[kernel], llvm::make_pointer_range(region));
  }
  SmallVector<Chip, 1> chips;
  for (func::FuncOp kernel : byKernel.keys())
    if (auto allowed = beginStep(kernel, Stage::Sequential, "reorder",
                                 chips.emplace_back());
        !allowed.succeeded())
      return allowed;
  for (auto [blocks, chip] : llvm::zip_equal(byKernel, chips)) {
    KernelAccesses accesses(blocks.first, chip);
    reorder(rewriter, accesses, blocks.second);
  }
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure ReorderOp::apply(TransformRewriter &rewriter,
                                             TransformResults &,
                                             TransformState &state) {
  return reorderWithin(rewriter, getDistinctOps(state, getTarget()));
}

static bool hasTwoComputingOps(KernelAccesses &kernel, scf::ForOp loop) {
  return llvm::hasNItemsOrMore(
      loop.getBody()->begin(), loop.getBody()->end(), 2, [&](Operation &op) {
        const OpEffects *effects = kernel.getEffects(&op);
        return effects && !effects->accesses.empty() &&
               llvm::is_contained({Pipe::V, Pipe::S}, effects->getPipe());
      });
}

DiagnosedSilenceableFailure UnrollOp::apply(TransformRewriter &rewriter,
                                            TransformResults &results,
                                            TransformState &state) {
  return applyWithFactors(
      *this, getStaticFactorAttr(), getWhereLegal(), rewriter, results, state,
      [&](scf::ForOp loop, int64_t factor, KernelAnalyses &, Unrolled &made) {
        return unroll(rewriter, loop, factor, made);
      });
}

DiagnosedSilenceableFailure InterleaveOp::apply(TransformRewriter &rewriter,
                                                TransformResults &results,
                                                TransformState &state) {
  SmallVector<Operation *> unrolled;
  DiagnosedSilenceableFailure outcome = applyWithFactors(
      *this, getStaticFactorAttr(), getWhereLegal(), rewriter, results, state,
      [&](scf::ForOp loop, int64_t factor, KernelAnalyses &analyses,
          Unrolled &made) -> DiagnosedSilenceableFailure {
        if (getWhereLegal() && factor > 1 &&
            !hasTwoComputingOps(analyses.getAccesses(), loop))
          return emitSilenceableFailure(loop)
                 << "it has no vector ops to interleave";
        return unroll(rewriter, loop, factor, made);
      },
      &unrolled);
  if (!outcome.succeeded())
    return outcome;
  return reorderWithin(rewriter, unrolled);
}

DiagnosedSilenceableFailure UnrollFullyOp::apply(TransformRewriter &rewriter,
                                                 TransformResults &,
                                                 TransformState &state) {
  SmallVector<int64_t> limits;
  DiagnosedSilenceableFailure read =
      getCounts(state, *this, getTarget(), getTrips(), getStaticTripsAttr(),
                limits, /*least=*/0);
  if (!read.succeeded())
    return read;
  return applyToLoops(rewriter, state, getTarget(), /*whereLegal=*/true,
                      [&](scf::ForOp loop, size_t index, KernelAnalyses &) {
                        std::optional<APInt> trips = loop.getStaticTripCount();
                        if (!trips || trips->isZero() ||
                            trips->ugt(limits[index]))
                          return DiagnosedSilenceableFailure::success();
                        return unrollFully(rewriter, loop);
                      });
}

LogicalResult PipelineOp::verify() {
  if (!!getStages() + !!getDistance() + !!getStaticDistance() != 1)
    return emitOpError("expects either a distance or stages");
  for (NamedAttribute entry :
       getStages().value_or(DictionaryAttr::get(getContext()))) {
    if (!parsePipe(entry.getName()))
      return emitOpError() << "has a stage for " << entry.getName()
                           << ", which is not a pipe";
    auto stage = dyn_cast<IntegerAttr>(entry.getValue());
    if (!stage || stage.getValue().uge(BufferOp::maxSlots))
      return emitOpError() << "expects stages from 0 to "
                           << BufferOp::maxSlots - 1;
  }
  return success();
}

static PipelineRequest requestStages(DictionaryAttr stages) {
  auto getStage = [](NamedAttribute entry) -> int64_t {
    return cast<IntegerAttr>(entry.getValue()).getValue().getZExtValue();
  };
  int64_t last = 0;
  for (NamedAttribute entry : stages)
    last = std::max(last, getStage(entry));
  PipelineRequest request;
  for (NamedAttribute entry : stages)
    request.leads[*parsePipe(entry.getName())] = last - getStage(entry);
  return request;
}

DiagnosedSilenceableFailure PipelineOp::apply(TransformRewriter &rewriter,
                                              TransformResults &,
                                              TransformState &state) {
  SmallVector<int64_t> distances;
  if (!getStages()) {
    DiagnosedSilenceableFailure read =
        getCounts(state, *this, getTarget(), getDistance(),
                  getStaticDistanceAttr(), distances, /*least=*/0);
    if (!read.succeeded())
      return read;
  }
  return applyToLoops(
      rewriter, state, getTarget(), getWhereLegal(),
      [&](scf::ForOp loop, size_t index, KernelAnalyses &analyses) {
        PipelineRequest request{.isUpperLimit = true};
        if (getStages())
          request = requestStages(*getStages());
        else
          request.leads[Pipe::MTE2] = distances[index];
        if (*llvm::max_element(request.leads) == 0)
          return DiagnosedSilenceableFailure::success();
        PipelinePlan plan;
        DiagnosedSilenceableFailure planned =
            planPipeline(analyses.getAccesses(), loop, request, plan);
        if (planned.succeeded())
          expandPipeline(rewriter, plan);
        return planned;
      });
}

void ascend::registerPipelineOps(DialectRegistry &registry) {
  addTransformOps<
#define GET_OP_LIST
#include "ascend/TransformOps/PipelineOps.cpp.inc"
      >(registry,
        Generates<AscendDialect, arith::ArithDialect, scf::SCFDialect>());
}
