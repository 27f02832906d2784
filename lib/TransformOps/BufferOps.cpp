//===- BufferOps.cpp - Slots, addresses and flags -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/BufferOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Transforms/BeginStep.h"
#include "ascend/Transforms/Buffers.h"
#include "ascend/Transforms/InsertSync.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::transform;

#define GET_OP_CLASSES
#include "ascend/TransformOps/BufferOps.cpp.inc"

using BufferStep =
    function_ref<void(func::FuncOp, const Chip &, ArrayRef<SlotRequest>,
                      SmallVectorImpl<Value> &)>;

/// Runs a step that cannot refuse on the buffers of each kernel together, since
/// it analyses the whole kernel.
static DiagnosedSilenceableFailure
applyToBuffers(Operation *op, ArrayRef<Value> buffers, ArrayRef<int64_t> slots,
               TransformResults &results, BufferStep step) {
  llvm::MapVector<func::FuncOp, SmallVector<SlotRequest>> byKernel;
  StringRef name = op->getName().getStringRef().rsplit('.').second;
  for (auto [value, count] : llvm::zip_equal(buffers, slots)) {
    auto buffer = value.getDefiningOp<BufferOp>();
    DiagnosedSilenceableFailure allowed =
        requireStage(buffer, Stage::Sequential, name);
    if (!allowed.succeeded())
      return allowed;
    if (count > BufferOp::maxSlots)
      return emitSilenceableFailure(op)
             << "a buffer has at most " << BufferOp::maxSlots << " slots, not "
             << count;
    byKernel[buffer->getParentOfType<func::FuncOp>()].push_back(
        {buffer, count});
  }
  SmallVector<Chip, 1> chips;
  for (func::FuncOp kernel : byKernel.keys())
    if (auto allowed =
            beginStep(kernel, Stage::Sequential, name, chips.emplace_back());
        !allowed.succeeded())
      return allowed;
  SmallVector<Value> changed;
  for (auto [requests, chip] : llvm::zip_equal(byKernel, chips))
    step(requests.first, chip, requests.second, changed);
  results.setValues(op->getResult(0), changed);
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure PrivatizeOp::apply(TransformRewriter &rewriter,
                                               TransformResults &results,
                                               TransformState &state) {
  SmallVector<Value> buffers = getDistinctValues(state, getTarget());
  return applyToBuffers(
      *this, buffers, SmallVector<int64_t>(buffers.size(), 1), results,
      [&](func::FuncOp kernel, const Chip &chip, ArrayRef<SlotRequest> requests,
          SmallVectorImpl<Value> &changed) {
        auto own =
            llvm::map_to_vector(requests, [](const SlotRequest &request) {
              return request.buffer;
            });
        KernelAccesses accesses(kernel, chip);
        for (ArrayRef<BufferOp> copies : privatize(rewriter, accesses, own))
          for (BufferOp copy : copies)
            changed.push_back(copy);
      });
}

DiagnosedSilenceableFailure MultiBufferOp::apply(TransformRewriter &rewriter,
                                                 TransformResults &results,
                                                 TransformState &state) {
  SmallVector<int64_t> slots;
  DiagnosedSilenceableFailure read = getCounts(
      state, *this, getTarget(), getSlots(), getStaticSlotsAttr(), slots);
  if (!read.succeeded())
    return read;
  return applyToBuffers(
      *this, getDistinctValues(state, getTarget()), slots, results,
      [&](func::FuncOp kernel, const Chip &chip, ArrayRef<SlotRequest> requests,
          SmallVectorImpl<Value> &changed) {
        multiBuffer(rewriter, kernel, chip, requests, getAsFits(), changed);
      });
}

DiagnosedSilenceableFailure PlanMemoryOp::apply(TransformRewriter &rewriter,
                                                TransformResults &,
                                                TransformState &state) {
  return applyToKernels(rewriter, state, getTarget(), [&](func::FuncOp kernel) {
    return planMemory(rewriter, kernel, getDropSlots());
  });
}

DiagnosedSilenceableFailure InsertSyncOp::apply(TransformRewriter &rewriter,
                                                TransformResults &,
                                                TransformState &state) {
  return applyToKernels(rewriter, state, getTarget(), [&](func::FuncOp kernel) {
    return insertSync(rewriter, kernel, {getExplain(), getScalarWaits()});
  });
}

void ascend::registerBufferOps(DialectRegistry &registry) {
  addTransformOps<
#define GET_OP_LIST
#include "ascend/TransformOps/BufferOps.cpp.inc"
      >(registry, Generates<AscendDialect, arith::ArithDialect>());
}
