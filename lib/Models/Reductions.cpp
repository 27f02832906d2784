//===- Reductions.cpp - Models of the reductions --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"
#include "ascend/Dialect/AscendC/AscendCEnums.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr unsigned dst = 0, src = 1, workTensor = 2;

//===----------------------------------------------------------------------===//
// ReduceSum, ReduceMax and ReduceMin, which are several instructions
//===----------------------------------------------------------------------===//

/// They end by storing their result from the scalar unit, unless they return
/// early because `runs` is not positive.
static void storeByScalar(Describer &d, const Bytes &result, Size runs,
                          const std::optional<Bytes> &workBytes) {
  d.flag(Pipe::V, Pipe::S, runs);
  d.scalar(d.chip.scalar.memoryAccess);
  d.write(dst, result);
  if (workBytes)
    d.scratch(workTensor, workBytes);
  d.flag(Pipe::S, Pipe::V, runs);
  d.flag(Pipe::S, Pipe::MTE3, runs);
}

/// One instruction sums into a register, and the work tensor is not used.
static void describeCountedSum(Describer &d) {
  Size count = d.integer(3);
  int64_t size = d.elementBytes(src);
  Lanes lanes = Lanes::counted(d, count, size);
  d.vector(VectorClass::Reduce, lanes.getRepeats(), size);
  d.read(src, lanes.getBytes(size));
  storeByScalar(d, Bytes(count.is(0) ? 0 : size), count, std::nullopt);
}

namespace {
/// A reduction that leaves one partial result for each repeat in the work
/// tensor, and then reduces those.
struct Tree {
  Lanes lanes;
  Strides strides;
  /// Positive unless the call returns at once.
  Size runs;
  bool isSum;
  /// Whether the result is followed by its index.
  Size withIndex = 0;

  void describe(Describer &d) const;
};
} // namespace

void Tree::describe(Describer &d) const {
  int64_t size = d.elementBytes(src), perRepeat = repeatBytes / size;
  Size repeats = lanes.getRepeats();
  // Partial maxima and minima come with their indices.
  Size partials = repeats * (isSum ? 1 : 2);
  Size laterRepeats = partials.ceilDiv(perRepeat);
  Bytes workBytes(partials * size);
  // To trace the index back, each pass keeps the results of the one before.
  if (!withIndex.is(0))
    workBytes.size = workBytes.size.roundUp(blockBytes) +
                     (laterRepeats * 2 * size).roundUp(blockBytes) +
                     (laterRepeats * 2).ceilDiv(perRepeat) * blockBytes;

  // The last pass writes the result itself, with no flag, for a long sum and
  // for a single repeat with an index.
  bool byScalar = isSum ? laterRepeats.is(1)
                        : withIndex.is(0) || (repeats - 1).isPositive();
  d.vector(VectorClass::Reduce, repeats, size);
  d.read(src, lanes.getBytes(size, strides));
  d.scratch(workTensor, workBytes);
  // The timing model has one reduction before the flag to S. Without that flag,
  // the barriers between the passes are what orders them.
  if (!byScalar && !repeats.is(1))
    for (Size passRepeats : {laterRepeats, Size(1)}) {
      d.barrier(Pipe::V);
      d.vector(VectorClass::Reduce, passRepeats, size);
      d.scratch(workTensor, workBytes);
    }
  d.behavior.needsTPipe = true;

  Bytes result(withIndex.is(0) ? size : 2 * size);
  result.exactIf(withIndex.getConstant() && !runs.is(0));

  if (!byScalar)
    d.write(dst, Bytes(result).exactIf(runs.isPositive())).alignment = size;
  bool byVector = isSum ? (laterRepeats - 1).isPositive()
                        : withIndex.is(1) && repeats.is(1);
  // Where the operands leave it open, this is positive if the scalar unit
  // stores it.
  Size endsOnScalar = isSum ? repeats * -1 + (perRepeat + 1)
                            : repeats + withIndex * withIndex * -1;
  if (!byVector)
    storeByScalar(d, result, byScalar ? runs : runs * endsOnScalar, workBytes);
}

static void describeCountedExtreme(Describer &d) {
  Size count = d.integer(3);
  Tree{.lanes = Lanes::counted(d, count, d.elementBytes(src)),
       .runs = count,
       .isSum = false,
       .withIndex = d.boolean(4)}
      .describe(d);
}

static void describeMaskedTree(Describer &d, bool isSum) {
  unsigned mask = 3, repeats = d.last() - (isSum ? 1 : 2);
  Lanes lanes = Lanes::masked(d, mask, repeats, d.integer(repeats),
                              d.elementBytes(src), /*setsMask=*/true);
  Tree{.lanes = lanes,
       .strides = {1, d.integer(repeats + 1)},
       .runs = lanes.getLeastCount(),
       .isSum = isSum,
       .withIndex = isSum ? 0 : d.boolean(d.last())}
      .describe(d);
}

//===----------------------------------------------------------------------===//
// Single instructions
//===----------------------------------------------------------------------===//

namespace {
/// One result for each group of lanes. The strides are its last three operands.
/// Whatever its `isSetMask` says, it is emitted as a call that sets the mask.
struct Grouped {
  VectorClass cost;
  /// The bytes of source that make one result, or 0 for a pair of elements.
  int64_t groupBytes;
  /// Whether the repeats come before the mask or after it.
  bool repeatsFirst;

  void operator()(Describer &d) const;
};
} // namespace

/// The size of one result. WholeReduceMax and WholeReduceMin may give an index,
/// which on its own has 32 bits.
static int64_t getResultBytes(Operation *op, int64_t size) {
  auto order = op->getAttrOfType<ascendc::ReduceOrderAttr>("order");
  if (!order || order.getValue() == ascendc::ReduceOrder::ORDER_ONLY_VALUE)
    return size;
  return order.getValue() == ascendc::ReduceOrder::ORDER_ONLY_INDEX ? 4
                                                                    : 2 * size;
}

void Grouped::operator()(Describer &d) const {
  unsigned strides = d.last() - 2;
  int64_t size = d.elementBytes(src);
  Lanes lanes = Lanes::masked(d, 2 + repeatsFirst, strides - !repeatsFirst,
                              d.integer(repeatsFirst ? 2 : strides - 1, 8),
                              size, /*setsMask=*/true);
  int64_t group = groupBytes ? groupBytes / size : 2;
  int64_t resultBytes = getResultBytes(d.op, size);
  // The destination's stride counts the results of a full repeat.
  int64_t unit = repeatBytes / size / group * resultBytes;

  d.vector(cost, lanes.getRepeats(), size);
  d.write(dst, lanes.getGroupBytes(group, resultBytes,
                                   d.integer(strides, 16) * unit))
      .alignment = std::min(unit, blockBytes);
  d.read(src, lanes.getBytes(size, {d.integer(strides + 1, 16),
                                    d.integer(strides + 2, 16)}));
}

/// WholeReduceSum with its operands in another order.
static void describeRepeatSum(Describer &d) {
  int64_t size = d.elementBytes(src);
  Lanes lanes =
      Lanes::masked(d, 3, 4, d.integer(2, 8), size, /*setsMask=*/true);
  d.vector(VectorClass::Reduce, lanes.getRepeats(), size);
  d.write(dst, lanes.getGroupBytes(repeatBytes / size, size,
                                   d.integer(6, 16) * size))
      .alignment = size;
  d.read(src, lanes.getBytes(size, {d.integer(5, 16), d.integer(7, 16)}));
}

void ascend::addReductionModels(ModelTable &table) {
  table.add("reduce_sum_l2", {describeCountedSum});
  table.add("reduce_max_l2 reduce_min_l2", {describeCountedExtreme});
  table.add("repeat_reduce_sum_l0", {describeRepeatSum});
  for (StringRef form : {"_l0", "_l1"}) {
    table.add("reduce_sum", {[](Describer &d) { describeMaskedTree(d, true); }},
              form);
    table.add("reduce_max reduce_min",
              {[](Describer &d) { describeMaskedTree(d, false); }}, form);
    table.add("whole_reduce_max whole_reduce_min whole_reduce_sum",
              {Grouped{VectorClass::Reduce, repeatBytes, false}}, form);
    table.add("block_reduce_max block_reduce_min block_reduce_sum",
              {Grouped{VectorClass::BlockReduce, blockBytes, true}}, form);
    table.add("pair_reduce_sum", {Grouped{VectorClass::BlockReduce, 0, true}},
              form);
  }
}
