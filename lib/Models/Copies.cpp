//===- Copies.cpp - Models of DataCopy and DataCopyPad --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Describer.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr unsigned dst = 0, src = 1, params = 2;

namespace {
struct Path {
  Memory from, to;
  bool operator==(const Path &) const = default;
};
} // namespace

/// Adds the step of a copy, which must take one of `paths`. When one end is in
/// global memory, the pipe is the same wherever the other lies, so if that is
/// not known the first path that fits stands in.
static Path transfer(Describer &d, ArrayRef<Path> paths, Size bytes) {
  std::optional<Memory> from = d.memory(src), to = d.memory(dst);
  auto fits = [](std::optional<Memory> known, Memory end, Memory other) {
    return known ? known == end : end != Memory::GM && other == Memory::GM;
  };
  for (Path path : paths)
    if (fits(from, path.from, path.to) && fits(to, path.to, path.from)) {
      d.transfer(path.from, path.to, bytes);
      return path;
    }
  d.require(false);
  return paths.front();
}

using enum Memory;
static constexpr Path blockPaths[] = {{GM, UB}, {UB, GM}, {UB, UB}, {GM, L1},
                                      {L1, GM}, {L1, BT}, {L1, FB}};

/// The unit of a burst's length and of the gaps in its destination.
static int64_t getUnit(Describer &d) {
  std::optional<Memory> to = d.memory(dst);
  return to == BT ? 2 * blockBytes : to == FB ? 4 * blockBytes : blockBytes;
}

static void describeBursts(Describer &d, Size bursts, Size bytes, Size srcGap,
                           Size dstGap) {
  transfer(d, blockPaths, bursts * bytes);
  // On its way to BT, a bias may be widened. Lengths are those of the source.
  int64_t from = d.elementBytes(src), to = d.elementBytes(dst);
  d.require(from == to || (d.memory(dst) == BT && to == 2 * from));
  Size written = bytes * (to / from);
  d.write(dst, Bytes(written).times(bursts, written + dstGap));
  d.read(src, Bytes(bytes).times(bursts, bytes + srcGap));
}

/// The count is silently rounded down to whole units.
static void describeCounted(Describer &d) {
  int64_t unit = getUnit(d);
  Size bytes = d.integer(2).floorDiv(unit / d.elementBytes(src)) * unit;
  describeBursts(d, 1, bytes, 0, 0);
}

static void describeStrided(Describer &d) {
  int64_t unit = getUnit(d);
  describeBursts(d, d.field(params, "blockCount"),
                 d.field(params, "blockLen") * unit,
                 d.field(params, "srcStride") * blockBytes,
                 d.field(params, "dstStride") * unit);
}

/// Rows are packed in global memory and start on a block in UB. Coming in, each
/// is padded on both sides and then filled up to a whole block.
static void describePadded(Describer &d, bool inbound) {
  Size rows = d.field(params, "blockCount"), row = d.field(params, "blockLen");
  Size srcGap = d.field(params, "srcStride");
  Size dstGap = d.field(params, "dstStride");
  transfer(d, inbound ? Path{GM, UB} : Path{UB, GM}, rows * row);
  if (!inbound) {
    d.write(dst, Bytes(row).times(rows, row + dstGap));
    d.read(src, Bytes(row).times(rows, row.roundUp(blockBytes) +
                                           srcGap * blockBytes));
    return;
  }

  constexpr unsigned pad = 3;
  Size padding = d.field(pad, "leftPadding") + d.field(pad, "rightPadding");
  Size padded = (row + padding * d.elementBytes(dst)).roundUp(blockBytes);
  d.write(dst, Bytes(padded).times(rows, padded + dstGap * blockBytes));
  d.read(src, Bytes(row).times(rows, row + srcGap));
  // The padding value goes through the register that SetPadValue writes.
  Size isPad = d.field(pad, "isPad");
  if (!isPad.is(0))
    d.behavior.writesState |= State::Control;
  if (!isPad.is(1) && !padding.is(0))
    d.behavior.readsState |= State::Control;
}

/// Each row is cut into blocks, the last padded with zeros, and the blocks of
/// one column are kept together.
static void describeNd2Nz(Describer &d) {
  auto field = [&](StringRef name) { return d.field(params, name); };
  int64_t size = d.elementBytes(src);
  Size matrices = field("ndNum"), rows = field("nValue");
  Size row = field("dValue") * size;
  Path path = transfer(d, {{GM, L1}, {GM, UB}}, matrices * rows * row);
  // Into UB it is a loop of padded copies, with offsets of its own.
  if (path.to == UB) {
    d.write(dst, std::nullopt);
    d.read(src, std::nullopt);
    return;
  }
  d.write(dst, Bytes(blockBytes)
                   .times(rows, field("dstNzNStride") * blockBytes)
                   .times(row.ceilDiv(blockBytes),
                          field("dstNzC0Stride") * blockBytes)
                   .times(matrices, field("dstNzMatrixStride") * size));
  d.read(src, Bytes(row)
                  .times(rows, field("srcDValue") * size)
                  .times(matrices, field("srcNdMatrixStride") * size));
}

/// The source is in columns of 16 elements.
static void describeNz2Nd(Describer &d) {
  auto field = [&](StringRef name) { return d.field(params, name); };
  int64_t size = d.elementBytes(src), column = fractalRows * size;
  Size matrices = field("ndNum"), rows = field("nValue");
  Size row = field("dValue") * size;
  transfer(d, Path{UB, GM}, matrices * rows * row);
  d.write(dst, Bytes(row)
                   .times(rows, field("dstDStride") * size)
                   .times(matrices, field("dstNdMatrixStride") * size));
  d.read(src,
         Bytes(rows * column)
             .times(row.ceilDiv(column), field("srcNStride") * column)
             .times(matrices, field("srcNdMatrixStride") * fractalRows * column)
             .exactIf(row.isMultipleOf(column)));
}

void ascend::addCopyModels(ModelTable &table) {
  auto add = [&](StringRef names, void (*describe)(Describer &)) {
    table.add(names,
              {.describe = describe, .copies = Model::Copies::ByParameters});
  };
  table.add("data_copy_l2",
            {.describe = describeCounted, .copies = Model::Copies::ByCount});
  // On these paths, the enhanced parameters are ignored.
  add("data_copy_l0 data_copy_enhanced", describeStrided);
  add("data_copy_pad_l0 data_copy_pad_l0_ext",
      [](Describer &d) { describePadded(d, /*inbound=*/true); });
  add("data_copy_pad_l2 data_copy_pad_l2_ext",
      [](Describer &d) { describePadded(d, /*inbound=*/false); });
  add("data_copy_nd2nz", describeNd2Nz);
  add("data_copy_nz2nd", describeNz2Nd);
}
