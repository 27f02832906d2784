//===- Lanes.cpp - The elements that a vector instruction works on --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Lanes.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

using Mask = std::array<uint64_t, 2>;
static constexpr int64_t maskBits = 128;

void sim::addForms(OpTable &table, StringRef names,
                   const std::function<void(Compiler &, Form)> &handler) {
  for (auto [suffix, form] :
       {std::pair("_l0", Form::LaneCount), std::pair("_l1", Form::LaneSet),
        std::pair("_l2", Form::Count)})
    table.add(
        "ascendc", names, [=, form = form](Compiler &c) { handler(c, form); },
        suffix);
}

void Lanes::forEachRun(Core &core, int64_t group,
                       function_ref<void(Run)> visit) const {
  if (count && !group)
    return *count ? visit({0, 0, *count}) : void();
  group = group ? group : perRepeat;

  SmallVector<Run> runs;
  for (int64_t lane = 0; lane < perRepeat; ++lane) {
    if (!count && !(mask[lane / 64] >> lane % 64 & 1))
      continue;
    if (runs.empty() || lane % group == 0 ||
        runs.back().lane + runs.back().count != lane)
      runs.push_back({0, lane, 0});
    ++runs.back().count;
  }
  int64_t total = count.value_or(repeats * perRepeat);
  for (int64_t first = 0; first < total && !core.isStopped();
       first += perRepeat) {
    // With a stride of zero, nothing else would end a huge count.
    if (!core.count(1))
      return;
    for (Run run : runs)
      if (int64_t left = total - first - run.lane; left > 0)
        visit({first / perRepeat, run.lane, std::min(run.count, left)});
  }
}

StrideOperands::StrideOperands(StructOperand params, StringRef prefix)
    : block(params[SmallString<16>({prefix, "BlkStride"})]),
      repeat(params[SmallString<16>({prefix, "RepStride"})]) {}

Strides StrideOperands::get(Core &core, const Lanes &lanes,
                            int64_t elementSize) const {
  return {block ? uint16_t(core.get(block)) : 1,
          repeat ? core.get(repeat) & ((1 << repeatBits) - 1)
                 : lanes.perRepeat * elementSize / blockBytes};
}

LaneOperands::LaneOperands(Compiler &c, Form form, int64_t widest)
    : form(form), perRepeat(std::min(repeatBytes / widest, maskBits)) {
  // An op that cannot have the attribute always sets the mask.
  setsMask =
      c.op->hasAttr("isSetMask") ||
      !llvm::is_contained(c.op->getName().getAttributeNames(), "isSetMask");
}

void LaneOperands::takeMask(Compiler &c, unsigned after) {
  mask = c.takeInteger();
  if (form == Form::LaneSet && c.getNumLeft() > after)
    highMask = c.takeInteger();
  c.require(c.getNumLeft() == after, "its mask is not one or two words");
}

void LaneOperands::take(Compiler &c, unsigned after) {
  if (form == Form::Count) {
    mask = c.takeInteger();
    return;
  }
  takeMask(c, after + 1);
  takeRepeats(c);
}

static Mask getFirstLanes(int64_t count) {
  auto getWord = [](int64_t bits) {
    return llvm::maskTrailingOnes<uint64_t>(std::clamp<int64_t>(bits, 0, 64));
  };
  return {getWord(count), getWord(count - 64)};
}

/// Sets the mask register, which must not name more lanes than a repeat has.
static void setMask(Core &core, const LaneOperands &operands) {
  Mask &mask = core.modes.mask;
  mask = {uint64_t(core.get(operands.mask)),
          operands.highMask ? uint64_t(core.get(operands.highMask)) : 0};
  if (core.modes.maskIsCount)
    return;
  uint64_t used =
      mask[1] ? 64 + llvm::bit_width(mask[1]) : llvm::bit_width(mask[0]);
  if (operands.form == Form::LaneCount) {
    used = mask[0];
    mask = getFirstLanes(std::min<uint64_t>(used, maskBits));
  }
  if (used > uint64_t(operands.perRepeat))
    core.report(FindingKind::OutOfBounds,
                "the mask has " + Twine(used) + " lanes, but a repeat has " +
                    Twine(operands.perRepeat) + " of this type");
}

Lanes LaneOperands::get(Core &core) const {
  Modes &modes = core.modes;
  if (form == Form::Count && setsMask) {
    modes.resetMask();
    return {.perRepeat = perRepeat, .count = uint32_t(core.get(mask))};
  }
  if (setsMask)
    setMask(core, *this);
  if (modes.maskIsCount)
    return {.perRepeat = perRepeat, .count = uint32_t(modes.mask[0])};
  return {perRepeat, repeats ? core.get(repeats) & ((1 << repeatBits) - 1) : 1,
          modes.mask};
}

int64_t sim::getGroup(const LaneOperands &operands, ArrayRef<Strides> strides,
                      int64_t widest) {
  if (operands.form == Form::Count)
    return 0;
  return llvm::all_of(strides, [](Strides s) { return s.block == 1; })
             ? operands.perRepeat
             : blockBytes / widest;
}

std::optional<TensorOperand> sim::takeScratch(Compiler &c) {
  return c.nextIsTensor() ? std::optional(c.takeVector()) : std::nullopt;
}

void sim::clobberScratch(Core &core,
                         const std::optional<TensorOperand> &scratch) {
  if (!scratch)
    return;
  const Tensor &tensor = core[scratch->reg].tensor;
  core.view(*scratch, Pipe::V)
      .clobber(0,
               std::min<int64_t>(tensor.length, tensor.end - tensor.address));
}

static void compileSetMask(Compiler &c, Form form) {
  auto type = c.op->getAttrOfType<TypeAttr>("dtype");
  LaneOperands operands(c, form,
                        type ? getSize(c.getType(type.getValue())) : 2);
  if (form == Form::LaneSet)
    operands.highMask = c.takeInteger();
  operands.mask = c.takeInteger();
  bool isCount = c.getAttribute("mode") == int64_t(ascendc::MaskMode::COUNTER);
  c.emit([=](Core &core) {
    // The op's mode says how to encode its operand, but selects no mode.
    bool wasCount =
        std::exchange(core.modes.maskIsCount, isCount || form == Form::LaneSet);
    setMask(core, operands);
    core.modes.maskIsCount = wasCount;
  });
}

static OpTable::Handler changesModes(void (*change)(Modes &)) {
  return [=](Compiler &c) { c.emit([=](Core &core) { change(core.modes); }); };
}

void sim::addMaskOps(OpTable &table) {
  table.startFamily("Masks and modes");
  table.add("set_vector_mask_l0",
            [](Compiler &c) { compileSetMask(c, Form::LaneCount); });
  table.add("set_vector_mask_l1",
            [](Compiler &c) { compileSetMask(c, Form::LaneSet); });
  table.add("set_mask_count",
            changesModes([](Modes &modes) { modes.maskIsCount = true; }));
  table.add("set_mask_norm",
            changesModes([](Modes &modes) { modes.maskIsCount = false; }));
  table.add("reset_mask",
            changesModes([](Modes &modes) { modes.mask = Modes().mask; }));
  table.add("init_soc_state", changesModes([](Modes &modes) { modes = {}; }));
}
