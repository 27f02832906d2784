//===- CubeEmitter.cpp - The instructions of a cube core for whole tiles --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CubeEmitter.h"

#include "ascend/Dialect/AscendC/CopyOps.h"
#include "ascend/Dialect/AscendC/CubeOps.h"
#include "ascend/Hardware/Machine.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using namespace mlir::ascendc;

/// The bias table is filled in units of this many bytes of the source.
static constexpr int64_t biasUnitBytes = 2 * blockBytes;

static Index pad(const Index &size) { return roundUp(size, fractalRows); }

/// Rows from one column of blocks in L1 to the next. Tails keep it, so that the
/// copies of a tile and of its padding are seen not to overlap.
static int64_t getHeight(const Index &rows) {
  return llvm::alignTo(std::max<int64_t>(rows.getMost(), 1), fractalRows);
}

int64_t tiles::getCubeElements(const Index &rows, const Index &columns) {
  return getHeight(rows) * getHeight(columns);
}

/// Fills `rows` by `columns` of `local`, which holds one column of blocks after
/// another. Where `global` is smaller, its first elements serve as padding, so
/// that no later instruction reads what nothing wrote.
static void loadPadded(KernelBuilder &b, Value local, const Tile &global,
                       const Index &rows, const Index &columns) {
  int64_t lanes = getBlockLanes(local),
          stride = rows == 1 ? 1 : getHeight(global.rows);
  auto copyColumns = [&](const Index &column, const Index &width) {
    auto copyRows = [&](const Index &row, const Index &height) {
      b.emit<DataCopyNd2nzOp>(
          {b.at(local, column * stride + row * lanes), global.tensor,
           b.construct<Nd2nzParamsType>(
               {1, height, width, 0, global.pitch, stride, 1, 0})});
    };
    copyRows(0, global.rows);
    Index missing = (rows - global.rows).knownAtLeast(0);
    if (std::min(missing.getMost(), fractalRows - 1) <= global.rows.getLeast())
      return b.ifPositive(missing, [&] { copyRows(global.rows, missing); });
    Index height = max(global.rows, 1);
    b.loop(global.rows, rows, height, [&](Index row) {
      copyRows(row, min(rows - row, height).knownAtLeast(1));
    });
  };
  copyColumns(0, global.columns);
  Index filled = roundUp(global.columns, lanes);
  b.ifPositive(columns - filled,
               [&] { copyColumns(filled, min(global.columns, lanes)); });
}

/// Only 16-bit fractals are square. Two of 32 bits are transposed together, and
/// must be neighbours for that.
static bool isTransposedInPairs(const Factor &factor) {
  return !factor.isDepthLast && getElementBytes(factor.tile.tensor) == 4;
}

void tiles::loadFactor(KernelBuilder &b, const Factor &factor,
                       const Tile &global) {
  Value local = factor.tile.tensor;
  if (!isTransposedInPairs(factor))
    return loadPadded(b, local, global, pad(global.rows),
                      roundUp(global.columns, getBlockLanes(local)));
  Index columns = pad(global.columns);
  b.forEachPiece(global.rows, fractalRows, [&](Index row, Index rows) {
    loadPadded(b, b.at(local, row * columns),
               {b.at(global.tensor, row * global.pitch), rows, global.columns,
                global.pitch},
               fractalRows, columns);
  });
}

void tiles::loadBias(KernelBuilder &b, Value local, const Tile &global) {
  loadPadded(b, local, global, 1,
             roundUp(global.columns, biasUnitBytes / getElementBytes(local)));
}

Value tiles::moveBiasToTable(KernelBuilder &b, const Tile &bias) {
  int64_t unit = biasUnitBytes / getElementBytes(bias.tensor);
  Index count = roundUp(bias.columns, unit);
  Value table = b.allocate(TPosition::C2, b.getF32Type(), count.getMost());
  if (getElementType(bias.tensor).isF32())
    b.emit<DataCopyL2Op>({table, bias.tensor, count});
  else
    b.emit<DataCopyL0Op>(
        {table, bias.tensor,
         b.construct<DataCopyParamsType>({1, count / unit, 0, 0})});
  return table;
}

/// In L0A the fractals along k are neighbours, and in L0B those along n.
static Value moveToL0(KernelBuilder &b, const Factor &factor,
                      TPosition position) {
  const Tile &tile = factor.tile;
  Value l0 = b.allocate(position, getElementType(tile.tensor),
                        getCubeElements(tile.rows, tile.columns));
  bool isLeft = position == TPosition::A2;
  int64_t lanes = getBlockLanes(l0), fractal = fractalRows * lanes;
  Index down = ceilDiv(tile.rows, fractalRows);

  if (isTransposedInPairs(factor)) {
    Index across = ceilDiv(tile.columns, fractalRows);
    auto move = [&](const Index &to, const Index &from, const Index &count,
                    const Index &stride, int64_t gap, const Index &pairGap) {
      b.emit<LoadDataWithTransposeOp>(
          {b.at(l0, to * fractal), b.at(tile.tensor, from * (2 * fractal)),
           b.construct<LoadData2dTransposeParamsType>(
               {0, count, stride, gap, pairGap, b.getFlag(false)})});
    };
    // A last fractal that is all padding is overwritten by the next row's.
    if (isLeft)
      b.repeat(across, [&](Index column) {
        move(column * ceilDiv(tile.rows, lanes), column, down, across, 1, 0);
      });
    else
      b.repeat(down, [&](Index row) {
        move(row * across * 2, row * across, across, 1, 0, across - 1);
      });
    return l0;
  }

  Index across = ceilDiv(tile.columns, lanes);
  auto move = [&](const Index &to, const Index &from, const Index &count,
                  const Index &stride) {
    b.emit<LoadDataL0Op>(
        {b.at(l0, to * fractal), b.at(tile.tensor, from * fractal),
         b.construct<LoadData2dParamsType>(
             {0, count, stride, 0, 0, b.getFlag(!factor.isDepthLast), 0})});
  };
  int64_t stride = getHeight(tile.rows) / fractalRows;
  if (isLeft == factor.isDepthLast)
    b.repeat(down, [&](Index row) { move(row * across, row, across, stride); });
  else if (down == stride)
    move(0, 0, down * across, 1);
  else
    b.repeat(across, [&](Index column) {
      move(column * down, column * stride, down, 1);
    });
  return l0;
}

/// Multiplies what lies in L0A and L0B.
static void accumulate(KernelBuilder &b, const Tile &sum, Value a, Value w,
                       const Index &k, Value isFirst, Value bias) {
  Index m = pad(sum.rows), n = pad(sum.columns);
  auto getParameters = [&](bool fromBias, Value fromZero) {
    return b.construct<MmadParamsType>(
        {m, n, k, 0, b.getFlag(fromBias), fromZero});
  };
  if (!bias)
    return b.emit<MmadOp>({sum.tensor, a, w, getParameters(false, isFirst)});
  b.ifElse(
      isFirst,
      [&] {
        b.emit<MmadWithBiasOp>(
            {sum.tensor, a, w, bias, getParameters(true, b.getFlag(false))});
      },
      [&] {
        b.emit<MmadOp>(
            {sum.tensor, a, w, getParameters(false, b.getFlag(false))});
      });
}

void tiles::multiply(KernelBuilder &b, const Tile &sum, const Factor &left,
                     const Factor &right, Value isFirst, Value bias) {
  Value a = moveToL0(b, left, TPosition::A2),
        w = moveToL0(b, right, TPosition::B2);
  accumulate(b, sum, a, w,
             left.isDepthLast ? left.tile.columns : left.tile.rows, isFirst,
             bias);
}

void tiles::startEmptySum(KernelBuilder &b, const Tile &sum, Value bias) {
  auto makeZeros = [&](TPosition position, const Index &length) {
    int64_t fractals = getHeight(length) / fractalRows;
    Value zeros = b.allocate(position, b.getF16Type(),
                             getCubeElements(length, fractalRows));
    b.emit<InitConstValueOp>(
        {zeros, b.construct<InitConstValueParamsType>(
                    {1, fractals, 0, b.getConstant(b.getF16FloatAttr(0))})});
    return zeros;
  };
  Value a = makeZeros(TPosition::A2, sum.rows),
        w = makeZeros(TPosition::B2, sum.columns);
  accumulate(b, sum, a, w, fractalRows, b.getFlag(true), bias);
}

void tiles::storeSum(KernelBuilder &b, const Tile &global, Value sum,
                     bool hasRelu) {
  Type element = getElementType(global.tensor);
  QuantMode cast = element.isF16()    ? QuantMode::F322F16
                   : element.isBF16() ? QuantMode::F322BF16
                                      : QuantMode::NoQuant;
  Value parameters =
      b.construct(b.getType<FixpipeParamsV220Type>(),
                  {global.columns, global.rows, pad(global.rows), global.pitch,
                   b.getFlag(hasRelu), static_cast<int64_t>(cast), 0, 1, 0, 0,
                   0, b.getFlag(false)},
                  {"quantPre", b.getType<QuantModeTType>()});
  Value layout = b.construct(b.getType<FixpipeConfigType>(),
                             {static_cast<int64_t>(CO2Layout::ROW_MAJOR)},
                             {"format", b.getType<Co2LayoutType>()});
  b.emit<FixpipeOp>({global.tensor, sum, parameters, layout});
}
