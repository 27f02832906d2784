//===- Permutations.cpp - Models of instructions that move elements -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr unsigned dst = 0, src = 1;
/// Offsets and the indices of a sort are of this size.
static constexpr int64_t indexBytes = 4;

/// Copy: its last operands are the repeats, their strides and `isSetMask`.
static void describeCopy(Describer &d) {
  unsigned params = d.last() - 1;
  int64_t size = d.elementBytes(src);
  Size setsMask = d.boolean(d.last());
  d.require(setsMask.getConstant().has_value());
  Lanes lanes = Lanes::masked(d, 2, params - 1, d.integer(params - 1, 8), size,
                              setsMask.is(1));
  d.vector(VectorClass::Unary, lanes.getRepeats(), size);
  d.write(dst, lanes.getBytes(size, {d.field(params, "dstStride"),
                                     d.field(params, "dstRepeatSize")}));
  d.read(src, lanes.getBytes(size, {d.field(params, "srcStride"),
                                    d.field(params, "srcRepeatSize")}));
}

/// Brcb and Gatherb reset the mask, and fill a block for each of the eight
/// items that a repeat reads from `items`.
static void fillBlocks(Describer &d, VectorClass cost, unsigned items) {
  Size repeats = d.integer(d.last() - 1, 8);
  Strides strides = getStrides(d, d.last(), "dst");
  int64_t size = d.elementBytes(dst);
  // Brcb's manual takes a block stride of 0 for 1.
  if (items == src && strides.block.is(0))
    strides.block = 1;
  d.vector(cost, repeats, size);
  d.write(dst, Lanes::unmasked(d, repeats, size).getBytes(size, strides));
  d.read(items, Bytes(repeats * blocksPerRepeat * d.elementBytes(items)));
  d.behavior.writesState |= State::Mask;
}

static void describeBlockGather(Describer &d) {
  fillBlocks(d, VectorClass::Unary, 2);
  d.read(src, std::nullopt);
}

/// Its operands are dst, src, the offsets, a base offset, and then its form's.
static void describeGather(Describer &d, bool counted) {
  int64_t size = d.elementBytes(dst);
  Lanes lanes = counted ? Lanes::counted(d, d.integer(d.last()), size)
                        : Lanes::masked(d, 4, d.last() - 1,
                                        d.integer(d.last() - 1, 8), size,
                                        /*setsMask=*/true);
  Strides strides;
  if (!counted)
    strides.repeat = d.integer(d.last(), 16);
  d.vector(VectorClass::Gather, lanes.getRepeats(), size);
  d.write(dst, lanes.getBytes(size, strides));
  d.read(src, std::nullopt);
  d.read(2,
         lanes.getGroupBytes(1, indexBytes, repeatBytes / size * indexBytes));
}

/// How much it writes depends on the pattern, which is a number or a tensor.
static void describeGatherMask(Describer &d) {
  constexpr unsigned pattern = 2, params = 5;
  int64_t size = d.elementBytes(src);
  Size repeats = d.field(params, "repeatTimes");
  // In counter mode, each repeat covers as many elements as the mask says.
  bool counts = !d.boolean(3).is(0);
  Size perRepeat = counts ? d.integer(4).ceilDiv(repeatBytes / size) : 1;
  d.vector(VectorClass::Binary, repeats * perRepeat, size);

  std::optional<Bytes> written, read;
  if (!counts) {
    written = Bytes(repeats * repeatBytes).atMost();
    read = Bytes(blockBytes)
               .times(blocksPerRepeat,
                      d.field(params, "src0BlockStride") * blockBytes)
               .times(repeats, d.field(params, "src0RepeatStride") * blockBytes)
               .atMost();
  }
  d.write(dst, written);
  d.read(src, read);
  if (isa<ShapedType>(d.op->getOperand(pattern).getType()))
    d.read(pattern, std::nullopt);
  d.behavior.writesState |= State::Mask | State::Control;
}

static void describeTranspose(Describer &d) {
  d.require(d.elementBytes(src) == 2);
  d.vector(VectorClass::Unary, fractalBytes / repeatBytes, 2);
  d.write(dst, Bytes(fractalBytes));
  d.read(src, Bytes(fractalBytes));
}

/// TransDataTo5HD: each repeat transposes one block from each of 16 tensors
/// into one block of each of 16 others.
static void describeListTranspose(Describer &d) {
  constexpr unsigned params = 2 * fractalRows;
  auto segments = d.op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  d.require(d.last() == params && segments[0] == fractalRows);
  if (d.behavior.opaque)
    return;
  int64_t size = d.elementBytes(dst);
  Size repeats = d.field(params, "repeatTimes");
  auto getBytes = [&](StringRef name) {
    Size stride = d.field(params, name) * blockBytes;
    // A single repeat starts one stride in. Of 8-bit blocks, half is used.
    Bytes bytes = Bytes(blockBytes).exactIf(size > 1);
    if (!repeats.getConstant())
      return bytes.times(repeats + 1, stride).atMost();
    return bytes.at(repeats.is(1) ? stride : 0).times(repeats, stride);
  };
  Bytes written = getBytes("dstRepStride"), read = getBytes("srcRepStride");
  d.vector(VectorClass::Unary, repeats * (fractalBytes / repeatBytes), size);
  for (unsigned row = 0; row < fractalRows; ++row) {
    d.write(row, written);
    d.read(fractalRows + row, read);
  }
}

/// Each repeat sorts 32 scores and their indices into one repeat of pairs.
static void describeSort32(Describer &d) {
  constexpr int64_t scores = 32;
  Size repeats = d.integer(3, 8);
  int64_t size = d.elementBytes(src);
  d.vector(VectorClass::Gather, repeats, size);
  d.write(dst, Bytes(repeats * repeatBytes));
  d.read(src, Bytes(repeats * scores * size));
  d.read(2, Bytes(repeats * scores * indexBytes));
}

void ascend::addPermutationModels(ModelTable &table) {
  table.add("copy_l0 copy_l1",
            {.describe = describeCopy, .copies = Model::Copies::ByParameters});
  table.add("brcb_l0",
            {[](Describer &d) { fillBlocks(d, VectorClass::Unary, src); }});
  table.add("gatherb_l0", {describeBlockGather});
  table.add("gather_l0 gather_l1",
            {[](Describer &d) { describeGather(d, /*counted=*/false); }});
  table.add("gather_l2",
            {[](Describer &d) { describeGather(d, /*counted=*/true); }});
  table.add("gather_mask", {describeGatherMask});
  table.add("transpose", {describeTranspose});
  table.add("trans_data_to_5hd_tensor_list", {describeListTranspose});
  table.add("sort32", {describeSort32});
}
