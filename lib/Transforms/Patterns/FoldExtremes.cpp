//===- FoldExtremes.cpp - Halves a tensor before Max or Min reduces it ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Tensors.h"
#include "ascend/Analysis/BufferUse.h"
#include "ascend/Dialect/AscendC/ElementwiseOps.h"
#include "ascend/Dialect/AscendC/VectorOps.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"
#include "ascend/Transforms/Scalars.h"

using namespace mlir;
using namespace mlir::ascend;

/// Whether a fold of `bytes` saves more of the reduction than it costs.
static bool foldPays(const Chip &chip, int64_t bytes, int64_t elementBytes) {
  const VectorSpec &fold = chip.vector[VectorClass::Binary];
  int64_t saved =
      chip.vector[VectorClass::Reduce].getCyclesPerRepeat(elementBytes) -
      fold.getCyclesPerRepeat(elementBytes);
  return bytes % (2 * blockBytes) == 0 &&
         bytes / 2 / repeatBytes * saved > fold.latency;
}

template <typename FoldOp, typename ReduceOp>
static bool tryFolding(RewriterBase &rewriter, KernelAccesses &kernel,
                       const BufferSurvey &survey, ReduceOp reduce) {
  IndexAnalysis &indices = kernel.getIndices();
  int64_t count = indices.get(reduce.getCount()).asConstant().value_or(0);
  Type element = reduce.getSrc().getType().getElementType();
  if (indices.get(reduce.getCalIndex()) != 0 ||
      !(element.isF16() || element.isF32()) || count > INT32_MAX)
    return false;
  int64_t size = getElementSize(reduce.getSrc());
  // The halves and the new work tensor together are no larger than the source.
  if (!foldPays(kernel.getChip(), count * size, size) ||
      count * size > survey.getFreeBytes(Memory::UB, reduce))
    return false;

  Location location = reduce.getLoc();
  rewriter.setInsertionPoint(reduce);
  auto createBuffer = [&] {
    return BufferOp::create(
        rewriter, location, ascendc::LocalTensorType::get({count}, element),
        ascendc::TPosition::VECCALC, rewriter.getI64IntegerAttr(count * size));
  };
  Value source = reduce.getSrc(), halves;
  while (foldPays(kernel.getChip(), count * size, size)) {
    count /= 2;
    halves = halves ? halves : createBuffer();
    FoldOp::create(
        rewriter, location, halves, source,
        createView(rewriter, location, source,
                   rewriter.getI32IntegerAttr(count)),
        createInteger(rewriter, location, count, rewriter.getI32Type()));
    source = halves;
  }
  Value work = createBuffer();
  Value left =
      createInteger(rewriter, location, count, reduce.getCount().getType());
  rewriter.modifyOpInPlace(reduce, [&] {
    reduce.getSrcMutable().assign(halves);
    reduce.getSharedTmpBufferMutable().assign(work);
    reduce.getCountMutable().assign(left);
  });
  explain(reduce,
          "the source is folded to " + Twine(count) + " elements first");
  return true;
}

bool ascend::foldExtremes(RewriterBase &rewriter, KernelAccesses &kernel,
                          ArrayRef<Block *> blocks) {
  SmallVector<Operation *> reductions;
  for (Block *block : blocks)
    for (Operation &op : *block)
      if (isa<ascendc::ReduceMaxL2Op, ascendc::ReduceMinL2Op>(op))
        reductions.push_back(&op);
  if (reductions.empty())
    return false;
  BufferSurvey survey(kernel);
  bool changed = false;
  for (Operation *op : reductions)
    if (auto maximum = dyn_cast<ascendc::ReduceMaxL2Op>(op))
      changed |=
          tryFolding<ascendc::MaxL2Op>(rewriter, kernel, survey, maximum);
    else
      changed |= tryFolding<ascendc::MinL2Op>(rewriter, kernel, survey,
                                              cast<ascendc::ReduceMinL2Op>(op));
  return changed;
}
