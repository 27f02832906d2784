//===- Copies.cpp - DataCopy, DataCopyPad and atomic stores ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Common.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

Route sim::takeRoute(Compiler &c) {
  TensorOperand dst = c.takeTensor(), src = c.takeTensor();
  const auto &transfer = c.chip.transfers[src.memory][dst.memory];
  c.require(transfer.has_value(), "the chip has no path from " +
                                      getName(src.memory) + " to " +
                                      getName(dst.memory));
  c.program.usesCube |= dst.memory > Memory::UB || src.memory > Memory::UB;
  return {dst, src, transfer ? transfer->pipe : Pipe::S};
}

template <typename T>
static void combine(const Modes &modes, const char *from, char *to) {
  T a, b;
  load(modes.atomicType, to, &a, 1);
  load(modes.atomicType, from, &b, 1);
  a = modes.atomic == Modes::Atomic::Add   ? a + b
      : modes.atomic == Modes::Atomic::Max ? std::max(a, b)
                                           : std::min(a, b);
  store(modes.atomicType, &a, to, 1);
}

void sim::deliver(Core &core, const Route &route, View &dst, int64_t offset,
                  const char *from, int64_t bytes) {
  const Modes &modes = core.modes;
  if (modes.atomic == Modes::Atomic::None || route.dst.memory != Memory::GM) {
    if (char *to = dst.write(offset, bytes); to && from)
      std::memmove(to, from, bytes);
    return;
  }
  char *to = dst.update(offset, bytes, Use::Atomic);
  int64_t size = getSize(modes.atomicType);
  for (int64_t i = 0; to && from && i + size <= bytes; i += size)
    (isFloat(modes.atomicType) ? combine<float>
                               : combine<int64_t>)(modes, from + i, to + i);
}

void sim::fill(char *to, int64_t bytes, uint64_t bits, int64_t elementSize) {
  for (int64_t width = elementSize; width < 8; width *= 2)
    bits = (bits & llvm::maskTrailingOnes<uint64_t>(8 * width)) *
           ((uint64_t(1) << 8 * width) + 1);
  int64_t whole = bytes & ~7;
  for (int64_t i = 0; i < whole; i += 8)
    std::memcpy(to + i, &bits, 8);
  std::memcpy(to + whole, &bits, bytes - whole);
}

namespace {
/// Rows of `bytes` bytes, whose starts are a pitch apart.
struct Rows {
  int64_t count, bytes, srcPitch, dstPitch;
};

/// The fields that DataCopyParams and DataCopyExtParams share.
struct BurstOperands {
  Reg count, length, srcGap, dstGap;

  explicit BurstOperands(StructOperand params)
      : count(params["blockCount"]), length(params["blockLen"]),
        srcGap(params["srcStride"]), dstGap(params["dstStride"]) {}
};
} // namespace

static void copyRows(Core &core, const Route &route, Rows rows) {
  View dst = core.view(route.dst, route.pipe),
       src = core.view(route.src, route.pipe);
  for (int64_t i = 0; i < rows.count && !core.isStopped(); ++i)
    deliver(core, route, dst, i * rows.dstPitch,
            src.read(i * rows.srcPitch, rows.bytes), rows.bytes);
}

/// Bias and quantization tables are filled in larger units than blocks.
static int64_t getUnit(const Route &route) {
  return route.dst.memory == Memory::BT   ? 2 * blockBytes
         : route.dst.memory == Memory::FB ? 4 * blockBytes
                                          : blockBytes;
}

/// On its way to the bias table, a half becomes a float.
static void copyWidening(Core &core, const Route &route, Rows rows) {
  View dst = core.view(route.dst, route.pipe),
       src = core.view(route.src, route.pipe);
  for (int64_t i = 0; i < rows.count && !core.isStopped(); ++i) {
    const char *from = src.read(i * rows.srcPitch, rows.bytes);
    char *to = dst.write(i * (rows.dstPitch + rows.bytes), 2 * rows.bytes);
    if (from && to)
      convert(route.src.type, from, route.dst.type, to, rows.bytes / 2);
  }
}

static auto getBlockCopy(Compiler &c, const Route &route) {
  if (route.dst.memory == Memory::BT && route.src.type == DataType::F16 &&
      route.dst.type == DataType::F32)
    return copyWidening;
  c.require(route.src.memory != Memory::L0C &&
                route.src.getElementSize() == route.dst.getElementSize(),
            "it converts its elements");
  return copyRows;
}

static void compileCounted(Compiler &c) {
  Route route = takeRoute(c);
  Reg count = c.takeInteger();
  c.emitAccess([=, copy = getBlockCopy(c, route)](Core &core) {
    int64_t size = route.src.getElementSize(), unit = getUnit(route);
    int64_t bytes = uint32_t(core.get(count)) * size, lost = bytes % unit;
    if (lost)
      core.report(FindingKind::Misaligned,
                  Twine(bytes / size) + " elements are " + Twine(bytes) +
                      " bytes, which is not a multiple of " + Twine(unit) +
                      ", so the last " + Twine(lost / size) +
                      " are not copied");
    copy(core, route, {1, bytes - lost, 0, 0});
  });
}

static void compileStrided(Compiler &c) {
  Route route = takeRoute(c);
  BurstOperands bursts(c.takeStruct());
  c.emitAccess([=, copy = getBlockCopy(c, route)](Core &core) {
    int64_t unit = getUnit(route), bytes = core.get(bursts.length) * unit;
    copy(core, route,
         {core.get(bursts.count), bytes,
          bytes + core.get(bursts.srcGap) * blockBytes,
          bytes + core.get(bursts.dstGap) * unit});
  });
}

static void compilePaddedStore(Compiler &c) {
  Route route = takeRoute(c);
  BurstOperands bursts(c.takeStruct());
  c.require(route.src.memory == Memory::UB && route.dst.memory == Memory::GM,
            "it does not go from UB to global memory");
  c.emitAccess([=](Core &core) {
    int64_t bytes = core.get(bursts.length);
    copyRows(core, route,
             {core.get(bursts.count), bytes,
              int64_t(llvm::alignTo(bytes, blockBytes)) +
                  core.get(bursts.srcGap) * blockBytes,
              bytes + core.get(bursts.dstGap)});
  });
}

static void compilePaddedLoad(Compiler &c) {
  Route route = takeRoute(c);
  BurstOperands bursts(c.takeStruct());
  StructOperand pad = c.takeStruct();
  Reg isPad = pad["isPad"], value = pad["paddingValue"];
  Reg leftCount = pad["leftPadding"], rightCount = pad["rightPadding"];
  c.require(route.src.memory == Memory::GM && route.dst.memory == Memory::UB,
            "it does not go from global memory to UB");
  c.emitAccess([=](Core &core) {
    int64_t size = route.dst.getElementSize(), bytes = core.get(bursts.length);
    int64_t left = core.get(leftCount) * size,
            right = core.get(rightCount) * size;
    if (std::max(left, right) > blockBytes)
      core.report(FindingKind::OutOfBounds, "each side's padding is at most " +
                                                Twine(blockBytes) + " bytes");
    if (core.get(isPad))
      core.modes.padValue = core[value].integer;
    int64_t padded = llvm::alignTo(left + bytes + right, blockBytes);
    int64_t srcPitch = bytes + core.get(bursts.srcGap);
    int64_t dstPitch = padded + core.get(bursts.dstGap) * blockBytes;

    View dst = core.view(route.dst, route.pipe),
         src = core.view(route.src, route.pipe);
    for (int64_t i = 0; i < core.get(bursts.count) && !core.isStopped(); ++i) {
      const char *from = src.read(i * srcPitch, bytes);
      char *to = dst.write(i * dstPitch, padded);
      if (!to)
        continue;
      // With no padding asked for, the first element fills the last block.
      // Padding with no value is garbage, for which NaN stands in.
      uint64_t bits = core.modes.padValue.value_or(-1);
      if (from && !left && !right)
        std::memcpy(&bits, from, std::min(size, bytes));
      fill(to, left, bits, size);
      fill(to + left + bytes, padded - left - bytes, bits, size);
      if (from)
        std::memcpy(to + left, from, bytes);
    }
  });
}

static void compileNd2Nz(Compiler &c) {
  Route route = takeRoute(c);
  bool toVector = route.dst.memory == Memory::UB;
  c.require(route.src.memory == Memory::GM &&
                (toVector || route.dst.memory == Memory::L1),
            "it does not go from global memory to L1 or UB");
  auto fields = takeFields(c, "ndNum", "nValue", "dValue", "srcNdMatrixStride",
                           "srcDValue", "dstNzC0Stride", "dstNzNStride",
                           "dstNzMatrixStride");
  c.emitAccess([=](Core &core) {
    auto [matrices, rows, columns, srcMatrix, srcRow, dstColumn, dstRow,
          dstMatrix] = core.get(fields);
    int64_t size = route.src.getElementSize(), rowBytes = columns * size;
    View dst = core.view(route.dst, route.pipe),
         src = core.view(route.src, route.pipe);
    // Into UB it is a loop of padded copies, which agrees only this far.
    if (toVector && (route.src.type == DataType::F32 || dstRow != 1 ||
                     rowBytes % blockBytes))
      return core.fail("into UB, the simulator runs Nd2Nz only on whole blocks "
                       "with a dstNzNStride of 1, and not on f32");
    SmallVector<const char *, 256> sources(rows);
    for (int64_t m = 0; m < matrices && rows && rowBytes && !core.isStopped();
         ++m) {
      for (int64_t row = 0; row < rows; ++row)
        sources[row] =
            src.read((m * srcMatrix + row * srcRow) * size, rowBytes);
      for (int64_t at = 0; at < rowBytes && !core.isStopped();
           at += blockBytes) {
        int64_t bytes = std::min(blockBytes, rowBytes - at);
        int64_t column = m * dstMatrix * size + at * dstColumn;
        int64_t together = dstRow == 1 ? rows : 1;
        for (int64_t row = 0; row < rows; row += together) {
          char *to = dst.write(column + row * dstRow * blockBytes,
                               together * blockBytes);
          if (to && bytes < blockBytes)
            std::memset(to, 0, together * blockBytes);
          for (int64_t i = 0; to && i < together; ++i)
            std::memcpy(to + i * blockBytes, sources[row + i] + at, bytes);
        }
      }
    }
  });
}

static void compileNz2Nd(Compiler &c) {
  Route route = takeRoute(c);
  c.require(route.src.memory == Memory::UB && route.dst.memory == Memory::GM,
            "it does not go from UB to global memory");
  auto fields = takeFields(c, "ndNum", "nValue", "dValue", "srcNdMatrixStride",
                           "srcNStride", "dstDStride", "dstNdMatrixStride");
  c.emitAccess([=](Core &core) {
    auto [matrices, rows, columns, srcMatrix, srcColumn, dstRow, dstMatrix] =
        core.get(fields);
    int64_t size = route.src.getElementSize();
    View dst = core.view(route.dst, route.pipe),
         src = core.view(route.src, route.pipe);
    for (int64_t m = 0; m < matrices && rows && !core.isStopped(); ++m)
      for (int64_t at = 0; at < columns && !core.isStopped();
           at += fractalRows) {
        int64_t bytes = std::min(fractalRows, columns - at) * size;
        int64_t first =
            m * srcMatrix * fractalRows * fractalRows + at * srcColumn;
        for (int64_t row = 0; row < rows; ++row)
          deliver(core, route, dst, (m * dstMatrix + row * dstRow + at) * size,
                  src.read((first + row * fractalRows) * size, bytes), bytes);
      }
  });
}

/// The first index, last index, gap, burst length and extent of each axis of a
/// slice, the innermost first.
using Slice = ArrayRef<std::array<Reg, 5>>;

/// The element at which each row of bursts starts.
static SmallVector<int64_t> getRowStarts(Core &core, Slice slice) {
  SmallVector<int64_t> starts = {core.get(slice.front()[0])};
  int64_t pitch = core.get(slice.front()[4]);
  for (const std::array<Reg, 5> &axis : slice.drop_front()) {
    auto [first, last, gap, burst, extent] = core.get(axis);
    if (!pitch)
      core.fail("the simulator needs each slice's shapeValue");
    SmallVector<int64_t> inner = std::exchange(starts, {});
    for (int64_t i = first;
         i <= last && !inner.empty() && core.count(8 * inner.size());
         i += 1 + gap)
      for (int64_t start : inner)
        starts.push_back(getOffset(start + getOffset(i, pitch), 1));
    pitch = getOffset(pitch, extent);
  }
  return starts;
}

static void compileSliced(Compiler &c) {
  Route route = takeRoute(c);
  SmallVector<std::array<Reg, 5>> axes;
  while (isa_and_present<ascendc::SliceInfoType>(c.peekType()))
    axes.push_back(takeFields(c, "startIndex", "endIndex", "stride", "burstLen",
                              "shapeValue"));
  size_t rank = axes.size() / 2;
  c.require(rank && axes.size() == 2 * rank, "its slices differ in rank");
  Reg usedRank = c.getNumLeft() ? c.takeInteger() : 0;
  Slice both = c.copy<std::array<Reg, 5>>(axes);
  c.emitAccess([=](Core &core) {
    size_t used = usedRank ? core.get(usedRank) : 1;
    if (used < 1 || used > rank)
      return core.fault(FindingKind::OutOfBounds,
                        "the slices have only " + Twine(rank) + " axes");
    Slice to = both.take_front(used), from = both.slice(rank, used);
    auto [first, last, gap, blocks, extent] = core.get(from.front());
    int64_t size = route.src.getElementSize(), bytes = blocks * blockBytes;
    int64_t srcPitch = bytes + gap * size,
            dstPitch = bytes + core.get(to.front()[2]) * size;
    int64_t bursts =
        bytes ? uint16_t((last - first + 1 + gap) * size / srcPitch) : 0;
    View dst = core.view(route.dst, route.pipe),
         src = core.view(route.src, route.pipe);
    for (auto [dstStart, srcStart] :
         llvm::zip(getRowStarts(core, to), getRowStarts(core, from)))
      for (int64_t i = 0; i < bursts && !core.isStopped(); ++i) {
        int64_t dstOffset = dstStart * size + i * dstPitch,
                srcOffset = srcStart * size + i * srcPitch;
        if ((route.dst.memory == Memory::GM ? srcOffset : dstOffset) %
            blockBytes)
          core.report(FindingKind::Misaligned,
                      "a burst does not start on a block of local memory");
        deliver(core, route, dst, dstOffset, src.read(srcOffset, bytes), bytes);
      }
  });
}

/// Sets the atomic mode, its type, or both.
static OpTable::Handler setsAtomic(std::optional<Modes::Atomic> mode) {
  return [=](Compiler &c) {
    std::optional<DataType> type;
    if (auto attribute = c.op->getAttrOfType<TypeAttr>("dtype"))
      type = c.getType(attribute.getValue());
    c.require(!type || getSize(*type) <= 4, "its type has 64 bits");
    c.program.usesAtomics |= mode && mode != Modes::Atomic::None;
    c.emit([=](Core &core) {
      core.modes.atomic = mode.value_or(core.modes.atomic);
      core.modes.atomicType = type.value_or(core.modes.atomicType);
    });
  };
}

void sim::addCopyOps(OpTable &table) {
  table.startFamily("Copies and atomics");
  table.add("data_copy_l2", compileCounted);
  // Between these memories, the enhanced parameters have no effect.
  table.add("data_copy_l0 data_copy_enhanced", compileStrided);
  table.add("data_copy_pad_l0 data_copy_pad_l0_ext", compilePaddedLoad);
  table.add("data_copy_pad_l2 data_copy_pad_l2_ext", compilePaddedStore);
  table.add("data_copy_nd2nz", compileNd2Nz);
  table.add("data_copy_nz2nd", compileNz2Nd);
  table.add("data_copy_slice", compileSliced);
  table.add("set_pad_value", [](Compiler &c) {
    c.emit([value = c.takeScalar()](Core &core) {
      core.modes.padValue = getBits(core[value.reg], value.type, value.type);
    });
  });
  table.add("set_atomic_none", setsAtomic(Modes::Atomic::None));
  table.add("set_atomic_add", setsAtomic(Modes::Atomic::Add));
  table.add("set_atomic_max", setsAtomic(Modes::Atomic::Max));
  table.add("set_atomic_min", setsAtomic(Modes::Atomic::Min));
  table.add("set_atomic_type", setsAtomic(std::nullopt));
  // No op of the dialect makes the scalar stores that this governs.
  table.add("set_store_atomic_config", [](Compiler &c) {
    c.emit([config = std::array{c.getAttribute("atomicType"),
                                c.getAttribute("atomicOp")}](Core &core) {
      core.modes.storeAtomicConfig = config;
    });
  });
  table.add("get_store_atomic_config", [](Compiler &c) {
    Reg type = c.define(c.op->getResult(0)),
        operation = c.define(c.op->getResult(1));
    c.emit([=](Core &core) {
      core[type].integer = core.modes.storeAtomicConfig[0];
      core[operation].integer = core.modes.storeAtomicConfig[1];
    });
  });
}
