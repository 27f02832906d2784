//===- Unfolding.cpp - The LoadData that unfolds a feature map ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A feature map is planes of pixels, each pixel a block of channels. Unfolded,
// it has a row for each position of the filter, and in that a block for each
// plane and tap.

#include "Simulator/Ops/Common.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

namespace {
/// The height or the width of a feature map, and of the filter that slides
/// along it.
struct Axis {
  int64_t size, before, after, stride, taps, dilation;

  int64_t getPositions() const {
    int64_t spare = before + size + after - (taps - 1) * dilation - 1;
    return spare < 0 || !stride ? 0 : spare / stride + 1;
  }
  /// Nothing where the tap lies on the padding.
  std::optional<int64_t> getPixel(int64_t position, int64_t tap) const {
    int64_t pixel = position * stride + tap * dilation - before;
    return pixel >= 0 && pixel < size ? std::optional(pixel) : std::nullopt;
  }
};

/// The rows, or the blocks of a row, that are loaded: `count` from `first` on,
/// repeated.
struct Selection {
  int64_t first, count, repeats = 1, stride = 0;

  int64_t size() const { return count * repeats; }
  int64_t operator[](int64_t index) const {
    return first + index / count * stride + index % count;
  }
};

struct Unfolding {
  Axis down, across;
  int64_t planes;
  Selection rows, blocks;
  bool transposes;

  void run(Core &core, const Route &route) const;
  /// Where an element of the loaded matrix goes.
  int64_t getOffset(const Route &route, int64_t row, int64_t column) const;
};
} // namespace

int64_t Unfolding::getOffset(const Route &route, int64_t row,
                             int64_t column) const {
  int64_t size = route.src.getElementSize(), perBlock = blockBytes / size;
  int64_t height = rows.size(), width = blocks.size() * perBlock;
  // L0B holds the transpose of a matrix, with its fractals in the other order.
  bool isRight = route.dst.memory == Memory::L0B;
  if (isRight || transposes) {
    std::swap(row, column);
    std::swap(height, width);
  }
  int64_t band = row / fractalRows, layer = column / perBlock;
  int64_t fractal = isRight
                        ? layer * llvm::divideCeil(height, fractalRows) + band
                        : band * llvm::divideCeil(width, perBlock) + layer;
  return fractal * fractalBytes + row % fractalRows * blockBytes +
         column % perBlock * size;
}

void Unfolding::run(Core &core, const Route &route) const {
  View dst = core.view(route.dst, route.pipe, fractalBytes),
       src = core.view(route.src, route.pipe);
  int64_t size = route.src.getElementSize(), perBlock = blockBytes / size;
  int64_t positions = down.getPositions() * across.getPositions(),
          taps = down.taps * across.taps;
  char padding[blockBytes], ones[blockBytes];
  fill(padding, blockBytes, core.modes.cube.padding, size);
  std::memset(ones, true, blockBytes);

  // Whole fractals are written, but only what is loaded is defined.
  int64_t bytes = llvm::alignTo(
      getOffset(route, rows.size() - 1, blocks.size() * perBlock - 1) + 1,
      fractalBytes);
  char *to = dst.write(0, bytes);
  char *defined = to ? dst.getDefined(0) : nullptr;
  if (defined)
    std::memset(defined, false, bytes);
  for (int64_t row = 0; row < rows.size(); ++row)
    for (int64_t block = 0; block < blocks.size() && !core.isStopped();
         ++block) {
      int64_t position = rows[row], tap = blocks[block] % taps,
              plane = blocks[block] / taps;
      if (position >= positions || plane >= planes)
        continue;
      std::optional<int64_t> y = down.getPixel(position / across.getPositions(),
                                               tap / across.taps),
                             x = across.getPixel(position %
                                                     across.getPositions(),
                                                 tap % across.taps);
      const char *from = padding, *known = ones;
      if (y && x) {
        int64_t offset =
            ((plane * down.size + *y) * across.size + *x) * blockBytes;
        from = src.peek(offset, blockBytes);
        known = from ? src.getDefined(offset) : nullptr;
      }
      for (int64_t i = 0; to && from && i < perBlock; ++i) {
        int64_t offset = getOffset(route, row, block * perBlock + i);
        std::memcpy(to + offset, from + i * size, size);
        std::memcpy(defined + offset, known + i * size, size);
      }
    }
}

static void compileUnfolding(Compiler &c) {
  Route route = takeRoute(c);
  int64_t size = route.src.getElementSize(), perBlock = blockBytes / size;
  c.require(route.src.memory == Memory::L1 && size <= 4 &&
                (route.dst.memory == Memory::L0A ||
                 (route.dst.memory == Memory::L0B && size > 1)),
            "it does not load from L1 into L0A, or 16 or 32 bits into L0B");
  auto fields = takeFields(c, "channelSize", "enTranspose", "filterSizeW",
                           "filterSizeH", "extConfig", "filterConfig");
  c.emitAccess([=](Core &core) {
    auto [channels, transposes, isWide, isTall, extents, filter] =
        core.get(fields);
    auto getExtent = [&](int part) -> int64_t {
      return uint16_t(extents >> 16 * part);
    };
    auto getFilter = [&](int part) -> int64_t {
      return uint8_t(filter >> 8 * part);
    };
    const Modes::Cube &modes = core.modes.cube;
    auto [height, width, left, right, top, bottom] = modes.image;
    Unfolding op{.down = {height, top, bottom, getFilter(1),
                          getFilter(3) + 256 * isTall, getFilter(5)},
                 .across = {width, left, right, getFilter(0),
                            getFilter(2) + 256 * isWide, getFilter(4)},
                 .planes = channels / perBlock,
                 .rows = {getExtent(3), getExtent(1)},
                 .blocks = {getExtent(2) / perBlock,
                            llvm::divideCeilSigned(getExtent(0), perBlock)},
                 .transposes = transposes && size > 1};
    auto [stride, repeats, isAlongK] = modes.repeats;
    Selection &repeated = isAlongK ? op.blocks : op.rows;
    repeated.repeats = repeats;
    repeated.stride = stride * (isAlongK ? 1 : fractalRows);
    if (!height || !width || !channels || !op.down.taps || !op.across.taps ||
        !op.rows.size() || !op.blocks.size())
      return;
    if (channels % perBlock || modes.boundary ||
        (op.rows.repeats > 1 && op.rows.count % fractalRows))
      return core.fail(
          "the simulator unfolds only whole blocks of channels, repeats only "
          "whole fractals, and has no boundary in L1");
    op.run(core, route);
  });
}

/// Both factors are unfolded by the left matrix's description, so the other is
/// not kept.
static void compileSetFeatureMap(Compiler &c) {
  Reg height = c.takeInteger(), width = c.takeInteger(),
      paddings = c.takeHandle();
  Reg isRight = c.get(c.takeValue());
  c.emit([=](Core &core) {
    if (core.get(isRight))
      return;
    std::array<int64_t, 6> &image = core.modes.cube.image;
    image = {uint16_t(core.get(height)), uint16_t(core.get(width))};
    for (auto [side, padding] :
         llvm::enumerate(getVariables(core, paddings, 4)))
      image[2 + side] = uint8_t(padding.integer);
  });
}

void sim::addUnfoldingOps(OpTable &table) {
  table.startFamily("Unfolding feature maps");
  table.add("load_data_3d_l0_v2pro", compileUnfolding);
  table.add("set_fmatrix", compileSetFeatureMap);
  table.add("set_load_data_padding_value", [](Compiler &c) {
    c.emit([value = c.takeScalar()](Core &core) {
      core.modes.cube.padding =
          getBits(core[value.reg], value.type, value.type);
    });
  });
  table.add("set_load_data_boundary", [](Compiler &c) {
    c.emit([bytes = c.takeInteger()](Core &core) {
      core.modes.cube.boundary = core.get(bytes);
    });
  });
  table.add("set_load_data_repeat", [](Compiler &c) {
    c.emit([fields = takeFields(c, "repeatStride", "repeatTime", "repeatMode")](
               Core &core) { core.modes.cube.repeats = core.get(fields); });
  });
}
