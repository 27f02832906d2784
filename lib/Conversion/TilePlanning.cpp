//===- TilePlanning.cpp - Choosing tile sizes from the chip's data --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TilePlanning.h"

#include "ascend/Conversion/FromLinalg.h"
#include "ascend/Dialect/Ascend/Hints.h"

#include <set>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

SmallVector<int64_t> tiles::getCandidateSizes(int64_t extent, int64_t unit,
                                              int64_t limit, int64_t cores) {
  std::set<int64_t, std::greater<>> sizes;
  auto add = [&](int64_t size) {
    size = std::min<int64_t>(llvm::alignTo(size, unit), extent);
    if (size <= limit)
      sizes.insert(size);
  };
  add(extent);
  for (int64_t size = unit; size <= std::min(extent, limit);
       size += std::max(unit, size / 8)) {
    int64_t count = llvm::divideCeil(extent, size);
    add(llvm::divideCeil(extent, count));
    add(llvm::divideCeil(extent, llvm::alignTo(count, cores)));
    add(llvm::bit_floor<uint64_t>(size));
  }
  return {sizes.begin(), sizes.end()};
}

double tiles::getTransferCycles(const TransferSpec &transfer, int64_t bytes) {
  return std::max<double>(transfer.minCycles,
                          static_cast<double>(bytes) / transfer.bytesPerCycle);
}

void tiles::setTile(const Axes &axes, const Primitive &primitive,
                    StringRef name,
                    function_ref<int64_t(unsigned axis)> getSize) {
  auto sizes = llvm::map_to_vector(axes.of(primitive), [&](unsigned axis) {
    int64_t size = getSize(axis);
    return size == axes.getExtent(axis) ? 0 : size;
  });
  if (llvm::any_of(sizes, [](int64_t size) { return size != 0; }))
    primitive.op->setAttr(
        name, DenseI64ArrayAttr::get(primitive.op->getContext(), sizes));
}

static LogicalResult plan(func::FuncOp function,
                          std::optional<int64_t> requested, Refusal &refuse) {
  for (Operation &op : function.front())
    if (op.getNumRegions() != 0 && !matchPrimitive(&op))
      return refuse(op.getLoc(), "tiles are planned for an untiled function; "
                                 "apply transform.ascend.prepare_linalg first");
  FailureOr<Chip> chip = getChip(function);
  FailureOr<Axes> axes = Axes::find(function, refuse);
  if (failed(chip) || failed(axes))
    return failure();
  bool isCube = hasContraction(function);
  int64_t available = isCube ? chip->cubeCores : chip->vectorCores;
  int64_t cores = std::min(requested.value_or(available), available);
  function->setAttr(coresAttrName, Builder(function).getI64IntegerAttr(cores));
  if (!isCube)
    return planVectorTiles(*axes, *chip, cores, refuse);
  planCubeTiles(*axes, *chip, cores);
  return success();
}

DiagnosedSilenceableFailure ascend::planTiles(RewriterBase &rewriter,
                                              ArrayRef<func::FuncOp> functions,
                                              std::optional<int64_t> cores) {
  return rewriteAllOrNone(
      rewriter, functions,
      [&](RewriterBase &, func::FuncOp function, Refusal &refuse) {
        return plan(function, cores, refuse);
      });
}
