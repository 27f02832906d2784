//===- Selection.cpp - Compare and Select ---------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Lanes.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using ascendc::CMPMODE;
using ascendc::SELMODE;

static constexpr int64_t compareMaskBytes = sizeof(Modes::compareMask);

namespace {
/// A tensor and then a tensor or a scalar.
struct Sources {
  TensorOperand first;
  std::optional<TensorOperand> second;
  ScalarOperand scalar;
  StrideOperands firstStrides, secondStrides;
  /// Whether a run may end past a ragged tail.
  bool roundsUp = false;

  explicit Sources(Compiler &c, bool hasSecond = true) : first(c.takeVector()) {
    if (hasSecond && c.nextIsTensor())
      second = c.takeVector();
    else if (hasSecond)
      scalar = c.takeScalar();
    c.require(getSize() == 2 || getSize() == 4,
              "its elements are not of 16 or 32 bits");
  }
  int64_t getSize() const { return first.getElementSize(); }
  void setStrides(StructOperand params) {
    firstStrides = {params, params["srcBlkStride"] ? "src" : "src0"};
    secondStrides = {params, "src1"};
  }

  /// Visits each run with the elements of both, or with nulls. The elements of
  /// a scalar are `bits`, over and over.
  void
  forEachRun(Core &core, const Lanes &lanes, bool dstIsDense, uint64_t bits,
             function_ref<void(Run, const char *, const char *)> visit) const {
    int64_t size = getSize();
    Strides a = firstStrides.get(core, lanes, size);
    Strides b = secondStrides.get(core, lanes, size);
    View left = core.view(first, Pipe::V);
    View right = core.view(second ? *second : first, Pipe::V);
    char repeated[repeatBytes];
    fill(repeated, repeatBytes, bits, size);
    bool isDense = dstIsDense && a.block == 1 && b.block == 1;
    lanes.forEachRun(
        core, isDense ? lanes.perRepeat : blockBytes / size, [&](Run run) {
          int64_t bytes = run.count * size, least = roundsUp ? size : bytes;
          const char *x = left.readWhole(run.getOffset(a, size), bytes, least);
          const char *y =
              second ? right.readWhole(run.getOffset(b, size), bytes, least)
                     : repeated;
          visit(run, y ? x : nullptr, y);
        });
  }
  uint64_t getScalarBits(Core &core) const {
    return getBits(core[scalar.reg], scalar.type, first.type);
  }
};
} // namespace

static bool compare(CMPMODE mode, double a, double b) {
  switch (mode) {
  case CMPMODE::LT:
    return a < b;
  case CMPMODE::GT:
    return a > b;
  case CMPMODE::EQ:
    return a == b;
  case CMPMODE::LE:
    return a <= b;
  case CMPMODE::GE:
    return a >= b;
  case CMPMODE::NE:
    // Unlike `!=`, the chip's is false for NaN.
    return a < b || a > b;
  }
  llvm_unreachable("covered switch");
}

/// Sets bit `first + i` of `bits` for each element of a run.
static void compareRun(CMPMODE mode, DataType type, const char *a,
                       const char *b, int64_t count, char *bits,
                       int64_t first) {
  for (int64_t i = 0, size = getSize(type); i < count; ++i) {
    char &byte = bits[(first + i) / 8], bit = 1 << (first + i) % 8;
    bool holds = compare(mode, loadReal(type, a + i * size),
                         loadReal(type, b + i * size));
    byte = holds ? byte | bit : byte & ~bit;
  }
}

/// It compares whole repeats, whatever its mask says.
static void compileCompare(Compiler &c, Form form) {
  TensorOperand dst = c.takeVector();
  Sources sources(c);
  LaneOperands operands(c, form, sources.getSize());
  operands.take(c, 1);
  if (form != Form::Count)
    sources.setStrides(c.takeStruct());
  sources.roundsUp = form == Form::Count;
  auto mode = static_cast<CMPMODE>(c.getAttribute("cmpMode"));
  c.emitAccess([=](Core &core) {
    Lanes lanes{operands.perRepeat, uint8_t(core.get(operands.repeats))};
    if (form == Form::Count) {
      int64_t count = uint32_t(core.get(operands.mask));
      lanes.repeats = count / lanes.perRepeat;
      if (int64_t lost = count % lanes.perRepeat)
        core.report(FindingKind::Misaligned,
                    Twine(count) + " elements are not whole repeats of " +
                        Twine(lanes.perRepeat) + ", so the last " +
                        Twine(lost) + " are not compared");
    }
    View bits = core.view(dst, Pipe::V);
    sources.forEachRun(
        core, lanes, true, sources.getScalarBits(core),
        [&](Run run, const char *a, const char *b) {
          int64_t first = run.repeat * lanes.perRepeat + run.lane;
          if (char *to = bits.write(first / 8, run.count / 8))
            compareRun(mode, sources.first.type, a, b, run.count, to, 0);
        });
  });
}

static char *getCompareMask(Core &core) {
  return reinterpret_cast<char *>(core.modes.compareMask.data());
}

static void compileCompareToRegister(Compiler &c, Form form) {
  Sources sources(c);
  LaneOperands operands(c, form, sources.getSize());
  operands.setsMask = true;
  operands.takeMask(c, 1);
  sources.setStrides(c.takeStruct());
  auto mode = static_cast<CMPMODE>(c.getAttribute("cmpMode"));
  c.emitAccess([=](Core &core) {
    core.modes.compareMask = {};
    sources.forEachRun(core, operands.get(core), true, 0,
                       [&](Run run, const char *a, const char *b) {
                         if (a)
                           compareRun(mode, sources.first.type, a, b, run.count,
                                      getCompareMask(core), run.lane);
                       });
  });
}

namespace {
struct Selection {
  TensorOperand dst;
  /// With none, the comparison register selects.
  std::optional<TensorOperand> selector;
  Sources sources;
  LaneOperands operands;
  StrideOperands strides;
  /// Whether every repeat uses the bits of the first.
  bool repeatsSelector;
  /// Whether the comparison register holds the selector's address.
  bool isIndirect = false;

  void takeStrides(Compiler &c) {
    StructOperand params = c.takeStruct();
    strides = {params, "dst"};
    sources.setStrides(params);
  }
  void operator()(Core &core) const;
};
} // namespace

void Selection::operator()(Core &core) const {
  Lanes lanes = operands.get(core);
  int64_t size = sources.getSize();
  Strides steps = strides.get(core, lanes, size);
  View result = core.view(dst, Pipe::V);
  TensorOperand source = selector.value_or(dst);
  if (isIndirect && core.hasValues())
    core.locate(source, uint32_t(core.modes.compareMask[0]));
  View choice = core.view(source, Pipe::V);
  // The form with no second source keeps its scalar in the register.
  uint64_t scalar = sources.scalar.reg ? sources.getScalarBits(core)
                                       : core.modes.compareMask[0];
  sources.forEachRun(
      core, lanes, steps.block == 1, scalar,
      [&](Run run, const char *a, const char *b) {
        int64_t first =
            (repeatsSelector ? 0 : run.repeat * lanes.perRepeat) + run.lane;
        const char *bits =
            isIndirect && !core.hasValues() ? nullptr
            : selector ? choice.read(first / 8,
                                     llvm::divideCeil(first % 8 + run.count, 8))
                       : getCompareMask(core) + first / 8;
        char chosen[repeatBytes];
        for (int64_t i = 0, bit = first % 8; a && bits && i < run.count;
             ++i, ++bit)
          std::memcpy(chosen + i * size,
                      (bits[bit / 8] >> bit % 8 & 1 ? a : b) + i * size, size);
        if (char *to =
                result.write(run.getOffset(steps, size), run.count * size))
          std::memcpy(to, chosen, run.count * size);
      });
}

static void compileSelect(Compiler &c, Form form) {
  TensorOperand dst = c.takeVector(), selector = c.takeVector();
  Sources sources(c);
  Selection select{dst, selector, sources,
                   LaneOperands(c, form, sources.getSize())};
  // Whatever the op's attribute says, the call that is emitted sets the mask.
  select.operands.setsMask = true;
  select.repeatsSelector =
      c.getAttribute("selMode") == int64_t(SELMODE::VSEL_CMPMASK_SPR);
  select.operands.take(c, 1);
  if (form != Form::Count)
    select.takeStrides(c);
  c.emitAccess(select);
}

/// The forms that take the mask, and one of their inputs, from registers.
static void compileSelectByRegister(Compiler &c, bool hasSelector) {
  TensorOperand dst = c.takeVector();
  std::optional<TensorOperand> selector;
  if (hasSelector)
    selector = c.takeVector();
  bool isIndirect = !hasSelector && c.getAttribute("selMode") !=
                                        int64_t(SELMODE::VSEL_CMPMASK_SPR);
  c.require(!isIndirect || c.getAttribute("selMode") ==
                               int64_t(SELMODE::VSEL_TENSOR_TENSOR_MODE),
            "with two tensors, Ascend C does nothing in this mode");
  if (isIndirect)
    selector = TensorOperand{c.allocate()};
  Sources sources(c, /*hasSecond=*/!hasSelector);
  Selection select{dst, selector, sources,
                   LaneOperands(c, Form::LaneCount, sources.getSize())};
  select.operands.setsMask = false;
  select.repeatsSelector = !selector;
  select.isIndirect = isIndirect;
  select.operands.takeRepeats(c);
  select.takeStrides(c);
  c.emitAccess(select);
}

void sim::addSelectionOps(OpTable &table) {
  table.startFamily("Compare and Select");
  addForms(table, "compare compare_scalar", compileCompare);
  addForms(table, "compare_r", compileCompareToRegister);
  addForms(table, "select select_scalar", compileSelect);
  table.add("select_reg",
            [](Compiler &c) { compileSelectByRegister(c, false); });
  table.add("select_scalar_reg",
            [](Compiler &c) { compileSelectByRegister(c, true); });
  table.add("get_cmp_mask", [](Compiler &c) {
    c.emitAccess([dst = c.takeVector()](Core &core) {
      if (char *to = core.view(dst, Pipe::V, compareMaskBytes)
                         .write(0, compareMaskBytes))
        std::memcpy(to, getCompareMask(core), compareMaskBytes);
    });
  });
  table.add("set_cmp_mask", [](Compiler &c) {
    c.emitAccess([src = c.takeVector()](Core &core) {
      if (const char *from = core.view(src, Pipe::V, compareMaskBytes)
                                 .peek(0, compareMaskBytes))
        std::memcpy(getCompareMask(core), from, compareMaskBytes);
    });
  });
}
