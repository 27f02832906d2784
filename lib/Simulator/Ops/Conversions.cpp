//===- Conversions.cpp - Fills, copies and casts on the vector unit -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Lanes.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

namespace {
/// An op from one tensor to another whose elements may have another size.
struct Transfer {
  TensorOperand dst, src;
  LaneOperands lanes;
  StrideOperands dstStrides, srcStrides;

  Transfer(Compiler &c, Form form)
      : dst(c.takeVector()), src(c.takeVector()), lanes(c, form, getWidest()) {}
  int64_t getWidest() const {
    return std::max(dst.getElementSize(), src.getElementSize());
  }
  void takeLanes(Compiler &c) {
    lanes.take(c, 1);
    if (lanes.form == Form::Count)
      return;
    StructOperand params = c.takeStruct();
    dstStrides = {params, "dst"};
    srcStrides = {params, "src"};
  }

  void run(Core &core,
           function_ref<void(const char *, char *, int64_t)> move) const {
    Lanes all = lanes.get(core);
    int64_t dstSize = dst.getElementSize(), srcSize = src.getElementSize();
    std::array steps = {dstStrides.get(core, all, dstSize),
                        srcStrides.get(core, all, srcSize)};
    View to = core.view(dst, Pipe::V), from = core.view(src, Pipe::V);
    all.forEachRun(core, getGroup(lanes, steps, getWidest()), [&](Run run) {
      const char *source =
          from.read(run.getOffset(steps[1], srcSize), run.count * srcSize);
      if (char *target =
              to.write(run.getOffset(steps[0], dstSize), run.count * dstSize))
        move(source, target, run.count);
    });
  }
};
} // namespace

static void compileCast(Compiler &c, Form form) {
  Transfer cast(c, form);
  cast.takeLanes(c);
  DataType from = cast.src.type, to = cast.dst.type;
  // From float to float, it rounds to a whole number.
  bool toWhole = from == to && isFloat(from) && c.getAttribute("roundMode");
  // From int32 to half, it also multiplies by SetDeqScale's scale.
  bool scales = from == DataType::I32 && to == DataType::F16;

  c.emitAccess([=, rounding = getRounding(c)](Core &core) {
    cast.run(core, [&](const char *source, char *target, int64_t count) {
      if (!toWhole && !scales)
        return convert(from, source, to, target, count, rounding);
      for (int64_t i = 0; i < count; ++i) {
        double value = loadReal(from, source + i * getSize(from));
        value = scales
                    ? roundTo(to, value * core.modes.dequantization.getScale())
                    : roundToWhole(value, rounding);
        storeReal(to, value, target + i * getSize(to));
      }
    });
  });
}

/// From int16, each block of the source fills half a block with bytes.
static void compileDequantize(Compiler &c, Form form) {
  if (getElementSize(c, c.op->getOperand(0)) != 1)
    return compileCast(c, form);
  Transfer cast(c, form);
  cast.takeLanes(c);
  c.require(cast.src.type == DataType::I16, "its source is not int16");
  int64_t half = c.op->hasAttr("halfBlock") ? halvesPerBlock : 0;
  bool hasTable = c.op->hasAttr("isVecDeq");
  TensorOperand table{c.allocate(), DataType::U64};
  c.emitAccess([=](Core &core) {
    Lanes lanes = cast.lanes.get(core);
    Strides dstSteps = cast.dstStrides.get(core, lanes, 2),
            srcSteps = cast.srcStrides.get(core, lanes, 2);
    std::array<Quantization, halvesPerBlock> byLane;
    byLane.fill(core.modes.dequantization);
    core[table.reg].tensor = core.modes.dequantizationTable;
    if (hasTable)
      if (const char *words = core.view(table, Pipe::V).read(0, sizeof(byLane)))
        std::memcpy(byLane.data(), words, sizeof(byLane));
    View dst = core.view(cast.dst, Pipe::V), src = core.view(cast.src, Pipe::V);
    lanes.forEachRun(core, halvesPerBlock, [&](Run run) {
      int64_t first = run.lane % halvesPerBlock;
      const char *from = src.read(run.getOffset(srcSteps, 2), 2 * run.count);
      char *to =
          dst.write(run.getOffset(dstSteps, 2) - first + half, run.count);
      for (int64_t i = 0; to && i < run.count; ++i)
        to[i] = byLane[first + i].apply(loadReal(DataType::I16, from + 2 * i));
    });
  });
}

static void compileSetScale(Compiler &c) {
  ScalarOperand scale = c.takeScalar();
  Reg offset = c.getNumLeft() ? c.takeInteger() : 0;
  Reg isSigned = c.getNumLeft() ? c.takeInteger() : 0;
  c.emit([=](Core &core) {
    core.modes.dequantization = Quantization::get(
        castScalar(core[scale.reg], scale.type, DataType::F32).real,
        offset ? core[offset].integer : 0, !isSigned || core[isSigned].integer);
  });
}

/// Writes a word for each lane of a block, and keeps their address.
static void compileSetScaleTable(Compiler &c) {
  TensorOperand table = c.takeVector();
  Reg words = c.takeStruct().reg;
  c.emitAccess([=](Core &core) {
    core.modes.dequantizationTable = core[table.reg].tensor;
    if (char *to = core.view(table, Pipe::S)
                       .write(0, halvesPerBlock * sizeof(Quantization)))
      for (int64_t lane = 0; lane < halvesPerBlock; ++lane)
        store(DataType::U64, &core[words + lane].integer,
              to + lane * sizeof(Quantization), 1);
  });
}

static void compileCopy(Compiler &c, Form form) {
  Transfer copy(c, form);
  copy.lanes.take(c, 2);
  StructOperand params = c.takeStruct();
  copy.dstStrides = {params["dstStride"], params["dstRepeatSize"]};
  copy.srcStrides = {params["srcStride"], params["srcRepeatSize"]};
  Reg setsMask = c.takeInteger();
  int64_t size = copy.dst.getElementSize();
  c.require(size == copy.src.getElementSize(), "it converts its elements");
  c.emitAccess([=](Core &core) {
    Transfer now = copy;
    now.lanes.setsMask = core.get(setsMask);
    now.run(core, [&](const char *source, char *target, int64_t count) {
      std::memmove(target, source, count * size);
    });
  });
}

static void compileDuplicate(Compiler &c, Form form) {
  TensorOperand dst = c.takeVector();
  ScalarOperand value = c.takeScalar();
  int64_t size = dst.getElementSize();
  LaneOperands operands(c, form, size);
  operands.take(c, 2);
  StrideOperands strides;
  if (form != Form::Count)
    strides = {c.takeInteger(), c.takeInteger(), /*repeatBits=*/8};
  c.emitAccess([=](Core &core) {
    Lanes lanes = operands.get(core);
    Strides steps = strides.get(core, lanes, size);
    uint64_t bits = getBits(core[value.reg], value.type, dst.type);
    View view = core.view(dst, Pipe::V);
    lanes.forEachRun(core, getGroup(operands, steps, size), [&](Run run) {
      if (char *to = view.write(run.getOffset(steps, size), run.count * size))
        fill(to, run.count * size, bits, size);
    });
  });
}

/// Multiplies and adds in half precision, as the library does.
static void compileQuantize(Compiler &c) {
  Transfer quantize(c, Form::Count);
  ScalarOperand scale = c.takeScalar(), offset = c.takeScalar();
  quantize.takeLanes(c);
  std::optional<TensorOperand> scratch = takeScratch(c);
  Reg fixedCount = c.getNumLeft() ? c.takeStruct()["calcCount"] : 0;
  c.emitAccess([=](Core &core) {
    auto toHalf = [](double value) { return roundTo(DataType::F16, value); };
    double times = toHalf(core[scale.reg].real),
           plus = toHalf(core[offset.reg].real);
    Transfer now = quantize;
    if (fixedCount && core.get(fixedCount))
      now.lanes.mask = fixedCount;
    DataType from = now.src.type, to = now.dst.type;
    now.run(core, [&](const char *source, char *target, int64_t count) {
      for (int64_t i = 0; i < count; ++i) {
        double value = toHalf(loadReal(from, source + i * getSize(from)));
        storeReal(to, roundTo(to, toHalf(toHalf(value * times) + plus)),
                  target + i * getSize(to));
      }
    });
    clobberScratch(core, scratch);
  });
}

void sim::addConversionOps(OpTable &table) {
  table.startFamily("Fills and conversions");
  addForms(table, "duplicate", compileDuplicate);
  addForms(table, "cast", compileCast);
  addForms(table, "cast_deq", compileDequantize);
  // Copy numbers its two forms the other way round.
  table.add("copy_l0", [](Compiler &c) { compileCopy(c, Form::LaneSet); });
  table.add("copy_l1", [](Compiler &c) { compileCopy(c, Form::LaneCount); });
  table.add("quant", compileQuantize);
  table.add("set_deq_scale", compileSetScale);
  table.add("set_deq_scale_l4", compileSetScaleTable);
}
