//===- Permutations.cpp - Broadcasts, gathers and transposes --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Lanes.h"
#include "llvm/Support/Endian.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using llvm::support::endian::read32le;

/// Offsets into a tensor are 32-bit numbers of bytes.
static constexpr int64_t indexBytes = 4;

/// Fills a block for each of the eight items that a repeat reads.
static void emitBlockFill(Compiler &c, TensorOperand dst, TensorOperand items,
                          std::optional<TensorOperand> table) {
  Reg repeats = c.takeInteger();
  StrideOperands strides(c.takeStruct(), "dst");
  int64_t size = items.getElementSize();
  c.require(!table || size == indexBytes, "its offsets are not of 32 bits");
  c.emitAccess([=](Core &core) {
    core.modes.mask = Modes().mask;
    Strides steps = strides.get(core, {}, size);
    // Brcb's manual takes a block stride of 0 for 1.
    steps.block = std::max<int64_t>(steps.block, !table);
    View to = core.view(dst, Pipe::V), from = core.view(items, Pipe::V);
    View blocks = core.view(table ? *table : items, Pipe::V);
    for (int64_t i = 0; i < uint8_t(core.get(repeats)) * blocksPerRepeat; ++i) {
      const char *item = from.read(i * size, size);
      char block[blockBytes] = {};
      if (item && table) {
        if (const char *found = blocks.read(read32le(item), blockBytes))
          std::memcpy(block, found, blockBytes);
      } else if (item) {
        uint64_t bits = 0;
        std::memcpy(&bits, item, size);
        fill(block, blockBytes, bits, size);
      }
      Run run{i / blocksPerRepeat, i % blocksPerRepeat, 1};
      if (char *target = to.write(run.getOffset(steps, blockBytes), blockBytes))
        std::memcpy(target, block, blockBytes);
    }
  });
}

/// One tensor is walked lane by lane, and the other is indexed by offsets.
static void compileIndexed(Compiler &c, Form form, bool scatters) {
  TensorOperand dst = c.takeVector(), src = c.takeVector(),
                offsets = c.takeVector();
  Reg base = c.takeInteger();
  int64_t size = dst.getElementSize();
  LaneOperands operands(c, form, size);
  operands.take(c, 1);
  StrideOperands strides(0, form == Form::Count ? 0 : c.takeInteger());
  c.require(offsets.getElementSize() == indexBytes,
            "its offsets are not of 32 bits");
  c.emitAccess([=](Core &core) {
    Lanes lanes = operands.get(core);
    Strides steps = strides.get(core, lanes, size);
    View to = core.view(dst, Pipe::V), from = core.view(src, Pipe::V);
    View table = core.view(offsets, Pipe::V);
    lanes.forEachRun(core, lanes.perRepeat, [&](Run run) {
      int64_t walked = run.getOffset(steps, size), bytes = run.count * size;
      const char *indices =
          table.read((run.repeat * lanes.perRepeat + run.lane) * indexBytes,
                     run.count * indexBytes);
      auto getIndexed = [&](int64_t i) {
        int64_t offset =
            uint32_t(read32le(indices + i * indexBytes) + core.get(base));
        if (offset % size)
          core.report(FindingKind::Misaligned,
                      "offset " + Twine(offset) + " is not that of an element");
        return offset;
      };
      if (scatters) {
        const char *values = from.read(walked, bytes);
        for (int64_t i = 0; indices && values && i < run.count; ++i)
          if (char *target = to.write(getIndexed(i), size))
            std::memmove(target, values + i * size, size);
        return;
      }
      SmallVector<char, repeatBytes> values(bytes);
      for (int64_t i = 0; indices && i < run.count; ++i)
        if (const char *source = from.read(getIndexed(i), size))
          std::memcpy(&values[i * size], source, size);
      if (char *target = to.write(walked, bytes))
        std::memcpy(target, values.data(), bytes);
    });
  });
}

/// Packs the elements that a pattern selects. It is a tensor of bits, or one of
/// seven that are built in.
static void compileGatherMask(Compiler &c) {
  TensorOperand dst = c.takeVector(), src = c.takeVector();
  std::optional<TensorOperand> pattern = takeScratch(c);
  Reg builtIn = pattern ? 0 : c.takeInteger();
  Reg counts = c.takeInteger(), count = c.takeInteger();
  auto fields = takeFields(c, "src0BlockStride", "repeatTimes",
                           "src0RepeatStride", "src1RepeatStride");
  Reg result = c.defineResult();
  c.emitAccess([=](Core &core) {
    static constexpr uint8_t patterns[] = {0x55, 0xaa, 0x11, 0x22,
                                           0x44, 0x88, 0xff};
    auto [block, repeats, repeat, patternStride] = core.get(fields);
    uint64_t number = pattern ? 0 : core.get(builtIn) - 1;
    if (number >= std::size(patterns))
      return core.fault(FindingKind::OutOfBounds,
                        "the pattern is not from 1 to 7");
    int64_t size = src.getElementSize();
    int64_t lanes =
        core.get(counts) ? uint32_t(core.get(count)) : repeatBytes / size;
    View to = core.view(dst, Pipe::V), from = core.view(src, Pipe::V);
    View bits = core.view(pattern ? *pattern : src, Pipe::V);
    int64_t kept = 0;
    for (int64_t r = 0; r < repeats; ++r)
      for (int64_t lane = 0;
           lane < lanes && !core.isStopped() && core.count(lane % 64 == 0);
           ++lane) {
        const char *byte =
            pattern ? bits.read(r * patternStride * blockBytes + lane / 8, 1)
                    : nullptr;
        if (!((byte ? *byte : pattern ? 0 : patterns[number]) >> lane % 8 & 1))
          continue;
        const char *source =
            from.read(Run{r, lane, 1}.getOffset({block, repeat}, size), size);
        if (char *target = to.write(kept++ * size, size))
          std::memmove(target, source, size);
      }
    core.modes.resetMask();
    core.modes.gatheredCount = kept;
    if (!pattern || core.hasValues())
      core[result] = {kept};
  });
}

/// Swaps the two axes of each of `batches` matrices.
static void transpose(Core &core, const TensorOperand &dst,
                      const TensorOperand &src, int64_t batches, int64_t rows,
                      int64_t columns) {
  int64_t size = src.getElementSize(), matrix = rows * columns * size;
  int64_t bytes = getOffset(batches, matrix);
  const char *from = core.view(src, Pipe::V).read(0, bytes);
  char *to = core.view(dst, Pipe::V).write(0, bytes);
  if (!to)
    return;
  std::vector<char> copy(from, from + bytes);
  for (int64_t start = 0; start < bytes; start += matrix)
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t column = 0; column < columns; ++column)
        std::memcpy(to + start + (column * rows + row) * size,
                    &copy[start + (row * columns + column) * size], size);
}

static void compileTranspose(Compiler &c) {
  TensorOperand dst = c.takeVector(), src = c.takeVector();
  c.require(src.getElementSize() == 2, "its elements are not of 16 bits");
  c.emitAccess([=](Core &core) {
    transpose(core, dst, src, 1, fractalRows, fractalRows);
  });
}

static void compileLayoutChange(Compiler &c) {
  TensorOperand dst = c.takeVector(), src = c.takeVector(),
                scratch = c.takeVector();
  auto fields =
      takeFields(c, "nSize", "cSize", "hSize", "wSize", "transposeType");
  c.emitAccess([=](Core &core) {
    auto [n, channels, h, w, kind] = core.get(fields);
    switch (static_cast<ascendc::TransposeType>(kind)) {
    case ascendc::TransposeType::TRANSPOSE_ND2ND_B16:
      return transpose(core, dst, src, 1, fractalRows, fractalRows);
    case ascendc::TransposeType::TRANSPOSE_NCHW2NHWC:
      transpose(core, dst, src, n, channels, h * w);
      return clobberScratch(core, scratch);
    case ascendc::TransposeType::TRANSPOSE_NHWC2NCHW:
      transpose(core, dst, src, n, h * w, channels);
      return clobberScratch(core, scratch);
    default:
      return core.fail("the simulator cannot run transpose type " +
                       Twine(kind));
    }
  });
}

/// TransDataTo5HD transposes one block of each of 16 tensors into 16 others. Of
/// a block of bytes, it uses one half.
static void compileListTranspose(Compiler &c) {
  c.require(c.getNumLeft() == 2 * fractalRows + 1,
            "its lists are not of 16 tensors");
  std::array<TensorOperand, 2 * fractalRows> tensors;
  for (TensorOperand &tensor : tensors)
    tensor = c.takeVector();
  int64_t size = tensors[0].getElementSize();
  c.require(size <= 4, "its elements have 64 bits");
  auto fields = takeFields(c, "dstHighHalf", "srcHighHalf", "repeatTimes",
                           "dstRepStride", "srcRepStride");
  c.emitAccess([=](Core &core) {
    auto [dstHigh, srcHigh, repeats, dstStride, srcStride] = core.get(fields);
    int64_t bytes = size == 1 ? blockBytes / 2 : blockBytes;
    for (int64_t i = 0; i < repeats; ++i) {
      // A single repeat starts one stride in.
      auto getStart = [&](int64_t stride, bool isHigh) {
        return (repeats == 1 ? 1 : i) * stride * blockBytes +
               (isHigh ? blockBytes - bytes : 0);
      };
      char transposed[fractalBytes] = {};
      for (int64_t row = 0; row < fractalRows; ++row)
        if (const char *from = core.view(tensors[fractalRows + row], Pipe::V)
                                   .read(getStart(srcStride, srcHigh), bytes))
          for (int64_t at = 0; at < bytes; at += size)
            std::memcpy(transposed + at * fractalRows + row * size, from + at,
                        size);
      for (int64_t row = 0; row < fractalRows; ++row)
        if (char *to = core.view(tensors[row], Pipe::V)
                           .write(getStart(dstStride, dstHigh), bytes))
          std::memcpy(to, transposed + row * bytes, bytes);
    }
  });
}

/// Each repeat makes 32 pairs of a score and its index, the highest first.
static void compileSort(Compiler &c) {
  constexpr int64_t count = 32, pairBytes = 8;
  TensorOperand dst = c.takeVector(), scores = c.takeVector(),
                indices = c.takeVector();
  Reg repeats = c.takeInteger();
  int64_t size = scores.getElementSize();
  c.require(isFloat(scores.type) && size <= 4, "its scores are not f16 or f32");
  c.emitAccess([=](Core &core) {
    int64_t total = uint8_t(core.get(repeats)) * count;
    const char *keys = core.view(scores, Pipe::V).read(0, total * size);
    const char *numbers =
        core.view(indices, Pipe::V).read(0, total * indexBytes);
    char *to = core.view(dst, Pipe::V).write(0, total * pairBytes);
    if (!to)
      return;
    std::vector<std::array<char, pairBytes>> pairs(total);
    for (auto [i, pair] : llvm::enumerate(pairs)) {
      std::memcpy(pair.data(), keys + i * size, size);
      std::memcpy(pair.data() + pairBytes - indexBytes,
                  numbers + i * indexBytes, indexBytes);
    }
    for (auto first = pairs.begin(); first != pairs.end(); first += count)
      std::stable_sort(first, first + count, [&](auto &a, auto &b) {
        return std::weak_order(loadReal(scores.type, a.data()),
                               loadReal(scores.type, b.data())) > 0;
      });
    std::memcpy(to, pairs.data(), total * pairBytes);
  });
}

void sim::addPermutationOps(OpTable &table) {
  table.startFamily("Broadcasts, gathers, transposes and sorts");
  table.add("brcb_l0", [](Compiler &c) {
    TensorOperand dst = c.takeVector(), items = c.takeVector();
    emitBlockFill(c, dst, items, std::nullopt);
  });
  table.add("gatherb_l0", [](Compiler &c) {
    TensorOperand dst = c.takeVector(), src = c.takeVector(),
                  offsets = c.takeVector();
    emitBlockFill(c, dst, offsets, src);
  });
  addForms(table, "gather",
           [](Compiler &c, Form form) { compileIndexed(c, form, false); });
  addForms(table, "scatter",
           [](Compiler &c, Form form) { compileIndexed(c, form, true); });
  table.add("gather_mask", compileGatherMask);
  table.add("sort32", compileSort);
  table.add("transpose", compileTranspose);
  table.add("transpose_ext", compileLayoutChange);
  table.add("trans_data_to_5hd_tensor_list", compileListTranspose);
}
