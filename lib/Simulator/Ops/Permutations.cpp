//===- Permutations.cpp - Broadcasts, gathers and sorts -------------------===//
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
      bool mayBePastTail = !table && i % blocksPerRepeat;
      const char *item =
          from.readWhole(i * size, size, mayBePastTail ? 0 : size);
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
      if (item && mayBePastTail && !from.isDefined(i * size))
        to.clobber(run.getOffset(steps, blockBytes), blockBytes);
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

/// Each repeat of the result is a weighted sum of `terms` repeats, whose blocks
/// are gathered. There is a weight for each of those repeats, or for each
/// block.
static void compileInterpolation(Compiler &c, Form form) {
  TensorOperand dst = c.takeVector(), src = c.takeVector(),
                offsets = c.takeVector(), weights = c.takeVector();
  c.require(dst.type == DataType::F16 && src.type == dst.type &&
                weights.type == dst.type &&
                offsets.getElementSize() == indexBytes,
            "it takes f16 and offsets of 32 bits");
  LaneOperands operands(c, form, 2);
  operands.takeMask(c, 6);
  std::array fields = {c.takeInteger(), c.takeInteger(), c.takeInteger(),
                       c.takeInteger()};
  operands.takeRepeats(c);
  std::optional<TensorOperand> scratch = takeScratch(c);
  c.emitAccess([=](Core &core) {
    auto [terms, weighsBlocks, blockStride, repeatElements] = core.get(fields);
    terms = uint8_t(terms);
    Strides steps{uint16_t(blockStride),
                  uint8_t(uint16_t(repeatElements) / halvesPerBlock)};
    auto toHalf = [](double value) { return roundTo(DataType::F16, value); };
    View to = core.view(dst, Pipe::V), from = core.view(src, Pipe::V);
    View table = core.view(offsets, Pipe::V),
         factors = core.view(weights, Pipe::V);
    core.modes.resetMask();
    operands.get(core).forEachRun(core, halvesPerBlock, [&](Run run) {
      std::array<double, halvesPerBlock> sums = {};
      for (int64_t term = run.repeat * terms; term < (run.repeat + 1) * terms;
           ++term) {
        int64_t block = term * blocksPerRepeat + run.lane / halvesPerBlock;
        const char *offset = table.read(block * indexBytes, indexBytes);
        const char *weight = factors.read(2 * (weighsBlocks ? block : term), 2);
        const char *values =
            offset
                ? from.read(read32le(offset) + 2 * (run.lane % halvesPerBlock),
                            2 * run.count)
                : nullptr;
        for (int64_t i = 0; values && i < run.count; ++i)
          sums[i] =
              toHalf(sums[i] + toHalf(loadReal(src.type, weight) *
                                      loadReal(src.type, values + 2 * i)));
      }
      if (char *target = to.write(run.getOffset(steps, 2), 2 * run.count))
        for (int64_t i = 0; i < run.count; ++i)
          storeReal(dst.type, sums[i], target + 2 * i);
    });
    clobberScratch(core, scratch);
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
        return std::is_gt(std::weak_order(loadReal(scores.type, a.data()),
                                          loadReal(scores.type, b.data())));
      });
    std::memcpy(to, pairs.data(), total * pairBytes);
  });
}

void sim::addPermutationOps(OpTable &table) {
  table.startFamily("Broadcasts, gathers and sorts");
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
  table.add("bilinearInterpolation_l0",
            [](Compiler &c) { compileInterpolation(c, Form::LaneCount); });
  table.add("bilinearInterpolation_l1",
            [](Compiler &c) { compileInterpolation(c, Form::LaneSet); });
}
