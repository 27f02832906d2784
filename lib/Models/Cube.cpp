//===- Cube.cpp - Models of LoadData, Mmad and Fixpipe --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Describer.h"
#include "ascend/Hardware/Limits.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr unsigned dst = 0, src = 1;

/// Adds the step of a LoadData. It is on MTE2 from global memory, and otherwise
/// on MTE1, wherever it goes.
static void load(Describer &d, Size bytes) {
  Memory from = d.memory(src).value_or(Memory::L1);
  Memory to = d.memory(dst).value_or(Memory::L0A);
  d.require((from == Memory::GM || from == Memory::L1) &&
            (to == Memory::L0A || to == Memory::L0B || to == Memory::L1));
  d.transfer(from, to, bytes);
}

static void describeLoad2D(Describer &d) {
  auto field = [&](StringRef name) { return d.field(2, name); };
  Size repeats = field("repeatTimes");
  load(d, repeats * fractalBytes);
  d.write(
      dst,
      Bytes(fractalBytes).times(repeats, (field("dstGap") + 1) * fractalBytes));
  // Only from global memory to L1 can it step downwards.
  Size descends = d.memory(src) == Memory::GM && d.memory(dst) == Memory::L1
                      ? field("addrMode")
                      : 0;
  Size stride = field("srcStride") * fractalBytes;
  Size below = descends.is(0) ? 0 : repeats - 1;
  bool isKnown = descends.getConstant().has_value();
  d.read(src, Bytes(fractalBytes)
                  .at(field("startIndex") * fractalBytes + below * stride * -1)
                  .times(isKnown ? repeats : repeats + below, stride)
                  .exactIf(isKnown));
}

/// Each repeat transposes a square: one fractal of 16-bit elements, or else
/// two.
static void describeLoadWithTranspose(Describer &d) {
  auto field = [&](StringRef name) { return d.field(2, name); };
  int64_t fractals = d.elementBytes(src) == 2 ? 1 : 2;
  int64_t square = fractals * fractalBytes;
  Size repeats = field("repeatTimes");
  load(d, repeats * square);
  d.write(dst, Bytes(fractalBytes)
                   .times(fractals, (field("dstFracGap") + 1) * fractalBytes)
                   .times(repeats, (field("dstGap") + 1) * fractalBytes));
  d.read(src, Bytes(square)
                  .at(field("startIndex") * square)
                  .times(repeats, field("srcStride") * square));
}

/// Fill, which counts in blocks in L1 and in fractals elsewhere. It is costed
/// as the load that would write the same bytes.
static void describeFill(Describer &d) {
  std::optional<Memory> to = d.memory(dst);
  d.require(to == Memory::L1 || to == Memory::L0A || to == Memory::L0B);
  int64_t unit = to == Memory::L1 ? blockBytes : fractalBytes;
  Size repeats = d.field(1, "repeatTimes"), row = d.field(1, "blockNum") * unit;
  d.transfer(to == Memory::L1 ? Memory::GM : Memory::L1,
             to.value_or(Memory::L1), repeats * row);
  d.write(dst, Bytes(row).times(repeats, row + d.field(1, "dstGap") * unit));
}

/// With a unit flag, Mmad and Fixpipe synchronize with each other in hardware.
static void requireNoUnitFlag(Describer &d, unsigned params) {
  d.require(!d.field(params, "unitFlag").isPositive());
}

static void describeMmad(Describer &d, bool withBias) {
  constexpr unsigned left = 1, right = 2, bias = 3;
  auto field = [&](StringRef name) { return d.field(d.last(), name); };
  requireNoUnitFlag(d, d.last());
  d.requireIn(dst, Memory::L0C);
  d.requireIn(left, Memory::L0A);
  d.requireIn(right, Memory::L0B);

  int64_t size = d.elementBytes(left), resultSize = d.elementBytes(dst);
  Size m = field("m"), n = field("n"), k = field("k");
  Size aligned = size == 4 ? field("kDirectionAlign") : 0;
  if (!aligned.is(0))
    k = k.roundUp(fractalRows);
  Size rows = m.ceilDiv(fractalRows), columns = n.ceilDiv(fractalRows);
  Size depth = k.ceilDiv(blockBytes / size);
  const auto &cube = d.chip.cube;
  int64_t cycles = size == 1   ? cube.cyclesPerFractal8
                   : size == 2 ? cube.cyclesPerFractal16
                               : cube.cyclesPerFractal32;
  d.work(Pipe::M, rows * columns * depth * cycles, 1, 0, cube.latency);

  bool overwrites = field("cmatrixInitVal").is(1) && field("isBias").is(0);
  Access &result = d.write(
      dst, Bytes(rows * columns * fractalRows * fractalRows * resultSize));
  result.reads = !overwrites && !withBias;
  result.alignment = mmadResultAlignment;
  if (!k.isPositive())
    result.condition = k.getExpr(d.op->getContext());
  // A single row is read as a plain vector.
  d.read(left, Bytes(rows * depth * fractalBytes)
                   .exactIf(aligned.is(0) && (m - 1).isPositive()));
  d.read(right, Bytes(columns * depth * fractalBytes).exactIf(aligned.is(0)));
  if (withBias) {
    d.require(d.memory(bias) == Memory::BT);
    d.read(bias, Bytes(n * resultSize));
  } else {
    // The bias would come from an address in BT that the op does not name.
    d.require(!field("cmatrixSource").isPositive());
  }

  d.behavior.readsState |= State::Control;
  d.behavior.selfOrdering = (m.floorDiv(fractalRows) * n.floorDiv(fractalRows) -
                             (d.chip.mmadSelfOrderingFractals - 1))
                                .getExpr(d.op->getContext());
}

/// The source is in columns of 16 elements. The result keeps them, or has rows.
static void describeFixpipe(Describer &d) {
  constexpr unsigned params = 2, config = 3;
  auto field = [&](StringRef name) { return d.field(params, name); };
  requireNoUnitFlag(d, params);
  d.requireIn(src, Memory::L0C);

  int64_t size = d.elementBytes(dst),
          column = fractalRows * d.elementBytes(src);
  Size m = field("mSize"), n = field("nSize"),
       format = d.field(config, "format");
  Size columns = n.ceilDiv(fractalRows);
  Size matrices = format.is(0) ? 1 : field("ndNum");
  d.transfer(Memory::L0C, Memory::GM, matrices * m * n * size);

  std::optional<Bytes> written;
  if (format.isPositive())
    written = Bytes(n * size)
                  .times(m, field("dstStride") * size)
                  .times(matrices, field("dstNdStride") * size);
  else if (format.is(0) && size > 1 && field("isChannelSplit").is(0))
    written = Bytes(m * fractalRows * size)
                  .times(columns, field("dstStride") * blockBytes);
  d.write(dst, written);
  d.read(src, Bytes(m * column)
                  .times(columns, field("srcStride") * column)
                  .times(matrices, field("srcNdStride") * fractalRows * column)
                  .exactIf(n.isMultipleOf(fractalRows) && written));
  d.behavior.readsState |= State::Control;
}

void ascend::addCubeModels(ModelTable &table) {
  auto addCopy = [&](StringRef names, void (*describe)(Describer &)) {
    table.add(names,
              {.describe = describe, .copies = Model::Copies::ByParameters});
  };
  addCopy("load_data load_data_g2l load_data_l0", describeLoad2D);
  addCopy("load_data_with_transpose", describeLoadWithTranspose);
  addCopy("fixpipe", describeFixpipe);
  table.add("init_const_value", {describeFill});
  table.add("mmad", {[](Describer &d) { describeMmad(d, false); }});
  table.add("mmad_with_bias", {[](Describer &d) { describeMmad(d, true); }});
}
