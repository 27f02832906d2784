//===- CubePlanning.cpp - Choosing the tiles of a matrix product ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TilePlanning.h"

#include "ascend/Conversion/FromLinalg.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

namespace {
struct Sizes {
  int64_t m, n, k;
};

struct Product {
  Sizes extents;
  /// How many products there are, and how many are added up in each.
  int64_t batches = 1, terms = 1;
  int64_t elementBytes, resultBytes;
};
} // namespace

/// A dynamic dimension is planned for as if it had this size.
static constexpr int64_t assumedExtent = 1024;
/// Scalar ops for one step along k, and for each instruction in a loop.
static constexpr int64_t scalarOpsPerStep = 48, scalarOpsPerInstruction = 3;

/// The estimated cycles of the busiest core, if the tiles fit.
static std::optional<double> estimate(const Product &product, Sizes tile,
                                      const Chip &chip, int64_t cores) {
  int64_t m = llvm::alignTo(tile.m, fractalRows),
          n = llvm::alignTo(tile.n, fractalRows),
          k = llvm::alignTo(tile.k, fractalRows);
  int64_t left = m * k * product.elementBytes,
          right = k * n * product.elementBytes;
  auto slotsIn = [&](Memory memory, int64_t bytes) {
    return chip.memories[memory].getUsableBytes() / bytes;
  };
  int64_t sumSlots = slotsIn(Memory::L0C, m * n * sizeof(float));
  if (slotsIn(Memory::L0A, left) < 2 || slotsIn(Memory::L0B, right) < 2 ||
      slotsIn(Memory::L1, left + right) < 2 || sumSlots < 1 ||
      slotsIn(Memory::BT, n * sizeof(float)) < 1)
    return std::nullopt;

  const TransferSpec &toL1 = *chip.transfers[Memory::GM][Memory::L1],
                     &toL0A = *chip.transfers[Memory::L1][Memory::L0A],
                     &toL0B = *chip.transfers[Memory::L1][Memory::L0B],
                     &out = *chip.transfers[Memory::L0C][Memory::GM];
  double load = getTransferCycles(toL1, left) + getTransferCycles(toL1, right);
  double feed =
      getTransferCycles(toL0A, left) + getTransferCycles(toL0B, right);
  int64_t fractals = left / fractalBytes * (n / fractalRows);
  double multiply =
      fractals * (product.elementBytes == 2 ? chip.cube.cyclesPerFractal16
                                            : chip.cube.cyclesPerFractal32);
  int64_t instructions = (m + k) / fractalRows;
  double scalar = chip.scalar.op *
                  (scalarOpsPerStep + scalarOpsPerInstruction * instructions);
  double store = getTransferCycles(out, tile.m * tile.n * product.resultBytes);
  // A slot is taken from the start of its load to the end of its last read.
  double step =
      std::max({load, feed, multiply, scalar,
                (load + toL1.latency + feed) /
                    std::min(maxSlots, slotsIn(Memory::L1, left + right)),
                (feed + toL0A.latency + multiply + chip.cube.latency) / 2});

  int64_t steps = product.terms * llvm::divideCeil(product.extents.k, tile.k);
  int64_t tiles = llvm::divideCeil(
      product.batches * llvm::divideCeil(product.extents.m, tile.m) *
          llvm::divideCeil(product.extents.n, tile.n),
      cores);
  double perTile = sumSlots > 1 ? std::max(steps * step, store)
                                : steps * step + store + out.latency;
  double alone = (steps - 1) * step + load + feed + multiply + store;
  return (tiles - 1) * perTile + alone;
}

static Sizes chooseSizes(const Product &product, const Chip &chip,
                         int64_t cores) {
  // Neither side of a tile is longer than a row of fractals in L0A.
  int64_t limit = chip.memories[Memory::L0A].bytes / fractalBytes * fractalRows;
  auto candidates = [&](int64_t extent) {
    return getCandidateSizes(extent, fractalRows, limit, cores);
  };
  Sizes best{fractalRows, fractalRows, fractalRows};
  double least = INFINITY;
  SmallVector<int64_t> ns = candidates(product.extents.n),
                       ks = candidates(product.extents.k);
  for (int64_t m : candidates(product.extents.m))
    for (int64_t n : ns)
      for (int64_t k : ks)
        if (auto cycles = estimate(product, {m, n, k}, chip, cores);
            cycles && *cycles < least) {
          least = *cycles;
          best = {m, n, k};
        }
  return best;
}

static void planProduct(const Axes &axes, const Primitive &primitive,
                        const Chip &chip, int64_t cores) {
  // n is the last dimension of the result, so that rows are stored whole.
  Dims kept = axes.of(primitive, primitive.result);
  Dims left = axes.of(primitive, primitive.operands[0]),
       right = axes.of(primitive, primitive.operands[1]);
  auto lastOwn = [&](const Dims &side, const Dims &other) {
    return *llvm::find_if(llvm::reverse(side), [&](unsigned axis) {
      return !llvm::is_contained(other, axis);
    });
  };
  if (llvm::is_contained(left, kept.back()))
    std::swap(left, right);
  unsigned m = lastOwn(left, right), n = lastOwn(right, left),
           k = lastOwn(axes.of(primitive), kept);

  auto getExtent = [&](unsigned axis) {
    int64_t extent = axes.getExtent(axis);
    return ShapedType::isStatic(extent) ? extent : assumedExtent;
  };
  auto getBytes = [](const Indexed &tensor) {
    return tensor.getElementType().getIntOrFloatBitWidth() / 8;
  };
  auto sinks = llvm::filter_to_vector(axes.getPrimitives(), [&](auto &other) {
    return isSink(other) && llvm::is_contained(axes.of(other), m) &&
           llvm::is_contained(axes.of(other), n);
  });
  Product product{{getExtent(m), getExtent(n), getExtent(k)}};
  product.elementBytes = getBytes(primitive.operands[0]);
  product.resultBytes = getBytes((sinks.empty() ? primitive : sinks[0]).result);
  for (unsigned axis : axes.of(primitive))
    if (axis != m && axis != n && axis != k)
      (llvm::is_contained(kept, axis) ? product.batches : product.terms) *=
          getExtent(axis);

  Sizes sizes = chooseSizes(product, chip, cores);
  setTile(axes, primitive, loopTileAttrName, [&](unsigned axis) {
    return axis == k ? sizes.k : !llvm::is_contained(kept, axis);
  });
  for (const Primitive &sink : sinks)
    setTile(axes, sink, coreTileAttrName, [&](unsigned axis) {
      return axis == m ? sizes.m : axis == n ? sizes.n : 1;
    });
}

void tiles::planCubeTiles(const Axes &axes, const Chip &chip, int64_t cores) {
  for (const Primitive &primitive : axes.getPrimitives())
    if (primitive.kind == Primitive::Kind::Contraction)
      planProduct(axes, primitive, chip, cores);
}
