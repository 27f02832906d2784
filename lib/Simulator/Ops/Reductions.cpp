//===- Reductions.cpp - Reductions ----------------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sums are added in pairs, as a tree, and each partial sum is rounded to the
// element type. In half precision they saturate.

#include "Simulator/Ops/Lanes.h"

#include <cmath>
#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using ascendc::ReduceOrder;

namespace {
enum class Combiner : uint8_t { Sum, Max, Min };

/// The result of some lanes, and the first lane that holds it.
struct Partial {
  float value = 0;
  int64_t index = 0;
};

struct Reduction {
  TensorOperand dst, src;
  Combiner combiner;
  LaneOperands lanes;
  StrideOperands strides;

  Reduction(Compiler &c, Form form, Combiner combiner)
      : dst(c.takeVector()), src(c.takeVector()), combiner(combiner),
        lanes(c, form, getSize()) {
    c.require((src.type == DataType::F16 || src.type == DataType::F32) &&
                  dst.getElementSize() == getSize(),
              "the vector unit reduces only f16 and f32");
    // Whatever the op's attribute says, the call that is emitted sets the mask.
    lanes.setsMask = true;
  }
  int64_t getSize() const { return src.getElementSize(); }

  /// Reduces each `group` of lanes of which any is in use.
  void forEachGroup(
      Core &core, const Lanes &lanes, int64_t group,
      function_ref<void(int64_t repeat, int64_t number, Partial)> visit) const;
  float addAsTree(MutableArrayRef<float> values) const;
  Partial pick(ArrayRef<float> values) const;
  bool isBetter(float value, float best) const {
    float winner =
        combiner == Combiner::Max ? larger(best, value) : smaller(best, value);
    return llvm::bit_cast<uint32_t>(winner) != llvm::bit_cast<uint32_t>(best);
  }
};
} // namespace

float Reduction::addAsTree(MutableArrayRef<float> values) const {
  constexpr float largestHalf = 65504;
  for (size_t count = values.size(); count > 1; count = (count + 1) / 2) {
    for (size_t i = 0; i < count / 2; ++i)
      values[i] = values[2 * i] + values[2 * i + 1];
    if (count % 2)
      values[count / 2] = values[count - 1];
    if (src.type != DataType::F16)
      continue;
    for (float &value : values.take_front(count / 2)) {
      char half[2];
      if (std::isfinite(value))
        value = std::clamp(value, -largestHalf, largestHalf);
      store(src.type, &value, half, 1);
      load(src.type, half, &value, 1);
    }
  }
  return values.front();
}

Partial Reduction::pick(ArrayRef<float> values) const {
  Partial best{values.front(), 0};
  for (auto [index, value] : llvm::enumerate(values))
    if (isBetter(value, best.value))
      best = {value, int64_t(index)};
  return best;
}

void Reduction::forEachGroup(
    Core &core, const Lanes &all, int64_t group,
    function_ref<void(int64_t, int64_t, Partial)> visit) const {
  int64_t size = getSize();
  Strides steps = strides.get(core, all, size);
  View view = core.view(src, Pipe::V);
  float unused = combiner == Combiner::Sum   ? -0.0f
                 : combiner == Combiner::Max ? -INFINITY
                                             : INFINITY;
  SmallVector<float, 128> values(group, unused);
  std::optional<Run> first;
  auto flush = [&] {
    Partial partial;
    if (core.hasValues()) {
      partial =
          combiner == Combiner::Sum ? Partial{addAsTree(values)} : pick(values);
      partial.index = std::max(partial.index, first->lane % group);
      llvm::fill(values, unused);
    }
    visit(first->repeat, first->lane / group, partial);
    first.reset();
  };
  all.forEachRun(core,
                 steps.block == 1 ? group : std::min(group, blockBytes / size),
                 [&](Run run) {
                   if (first && (first->repeat != run.repeat ||
                                 first->lane / group != run.lane / group))
                     flush();
                   if (!first)
                     first = run;
                   if (const char *from = view.read(run.getOffset(steps, size),
                                                    run.count * size))
                     load(src.type, from, &values[run.lane % group], run.count);
                 });
  if (first)
    flush();
}

/// An index is stored as an integer of the element's size, or on its own as 32
/// bits.
static int64_t getResultSize(ReduceOrder order, int64_t size) {
  return order == ReduceOrder::ORDER_ONLY_VALUE   ? size
         : order == ReduceOrder::ORDER_ONLY_INDEX ? 4
                                                  : 2 * size;
}

static void storeResult(View &view, int64_t offset, DataType type,
                        ReduceOrder order, Partial result) {
  int64_t size = getSize(type), bytes = getResultSize(order, size);
  char *to = view.write(offset, bytes);
  if (!to)
    return;
  if (order != ReduceOrder::ORDER_ONLY_INDEX)
    store(type, &result.value,
          to + (order == ReduceOrder::ORDER_INDEX_VALUE ? size : 0), 1);
  if (order != ReduceOrder::ORDER_ONLY_VALUE)
    std::memcpy(to + (order == ReduceOrder::ORDER_VALUE_INDEX ? size : 0),
                &result.index,
                order == ReduceOrder::ORDER_ONLY_INDEX ? 4 : size);
}

//===----------------------------------------------------------------------===//
// Single instructions
//===----------------------------------------------------------------------===//

/// `dstStride` counts the results of a full repeat.
static void emitGrouped(Compiler &c, const Reduction &reduction, int64_t group,
                        Reg dstStride) {
  auto order = static_cast<ReduceOrder>(
      c.getAttribute("order", int64_t(ReduceOrder::ORDER_ONLY_VALUE)));
  c.emitAccess([=](Core &core) {
    Lanes lanes = reduction.lanes.get(core);
    int64_t size = getResultSize(order, reduction.getSize());
    int64_t unit = lanes.perRepeat / group * size;
    int64_t stride = uint16_t(core.get(dstStride)) * unit;
    View dst = core.view(reduction.dst, Pipe::V, std::min(unit, blockBytes));
    reduction.forEachGroup(
        core, lanes, group,
        [&](int64_t repeat, int64_t number, Partial partial) {
          storeResult(dst, repeat * stride + number * size, reduction.src.type,
                      order, partial);
        });
  });
}

/// Reduces each `groupBytes` of a repeat, or each pair if that is zero.
static void compileGrouped(Compiler &c, Form form, Combiner combiner,
                           int64_t groupBytes) {
  Reduction reduction(c, form, combiner);
  if (groupBytes == repeatBytes) {
    reduction.lanes.take(c, 3);
  } else {
    reduction.lanes.takeRepeats(c);
    reduction.lanes.takeMask(c, 3);
  }
  Reg dstStride = c.takeInteger();
  reduction.strides = {c.takeInteger(), c.takeInteger()};
  emitGrouped(c, reduction, groupBytes ? groupBytes / reduction.getSize() : 2,
              dstStride);
}

static void compileRepeatSum(Compiler &c) {
  Reduction reduction(c, Form::LaneCount, Combiner::Sum);
  reduction.lanes.takeRepeats(c);
  reduction.lanes.takeMask(c, 4);
  c.takeInteger();
  Reg block = c.takeInteger(), dstStride = c.takeInteger();
  reduction.strides = {block, c.takeInteger()};
  emitGrouped(c, reduction, reduction.lanes.perRepeat, dstStride);
}

//===----------------------------------------------------------------------===//
// ReduceSum, ReduceMax and ReduceMin
//===----------------------------------------------------------------------===//

static void compileWhole(Compiler &c, Form form, Combiner combiner) {
  Reduction reduction(c, form, combiner);
  TensorOperand work = c.takeVector();
  bool isSum = combiner == Combiner::Sum;
  reduction.lanes.repeatBits = 24;
  reduction.lanes.take(c, isSum ? 1 : 2);
  if (form != Form::Count)
    reduction.strides.repeat = c.takeInteger();
  Reg wantsIndex = isSum ? 0 : c.takeInteger();

  c.emitAccess([=](Core &core) {
    Lanes lanes = reduction.lanes.get(core);
    int64_t size = reduction.getSize();
    int64_t stride =
        reduction.strides.get(core, lanes, size).repeat * blockBytes / size;
    SmallVector<float, 128> partials;
    SmallVector<int64_t, 128> indices;
    reduction.forEachGroup(core, lanes, lanes.perRepeat,
                           [&](int64_t repeat, int64_t, Partial partial) {
                             partials.push_back(partial.value);
                             indices.push_back(repeat * stride + partial.index);
                           });
    if (partials.empty())
      return;

    // The count form of a sum adds its repeats in order, in a register. The
    // others keep a result for each repeat, with its index, in the work tensor.
    Partial result;
    bool inRegister = isSum && form == Form::Count;
    if (inRegister) {
      result.value = -0.0f;
      for (float partial : partials) {
        float pair[] = {result.value, partial};
        result.value = reduction.addAsTree(pair);
      }
    } else if (isSum) {
      result.value = reduction.addAsTree(partials);
    } else {
      result = reduction.pick(partials);
      result.index = indices[result.index];
    }

    int64_t repeats = partials.size();
    bool hasIndex = wantsIndex && core.get(wantsIndex);
    bool byVector = isSum ? !inRegister && repeats > lanes.perRepeat
                          : hasIndex && repeats == 1;
    if (!inRegister) {
      core.view(work, Pipe::V).clobber(0, repeats * size * (isSum ? 1 : 2));
      if (!byVector)
        core.view(work, Pipe::S).clobber(0, size);
    }
    View dst = core.view(reduction.dst, byVector ? Pipe::V : Pipe::S, size);
    storeResult(dst, 0, reduction.src.type,
                hasIndex ? ReduceOrder::ORDER_VALUE_INDEX
                         : ReduceOrder::ORDER_ONLY_VALUE,
                result);
  });
}

void sim::addReductionOps(OpTable &table) {
  table.startFamily("Reductions");
  auto addGrouped = [&](const Twine &name, Combiner combiner, int64_t bytes) {
    addForms(table, name.str(), [=](Compiler &c, Form form) {
      compileGrouped(c, form, combiner, bytes);
    });
  };
  for (auto [name, combiner] : {std::pair("reduce_sum", Combiner::Sum),
                                std::pair("reduce_max", Combiner::Max),
                                std::pair("reduce_min", Combiner::Min)}) {
    addForms(table, name, [combiner = combiner](Compiler &c, Form form) {
      compileWhole(c, form, combiner);
    });
    addGrouped(Twine("whole_") + name, combiner, repeatBytes);
    addGrouped(Twine("block_") + name, combiner, blockBytes);
  }
  addGrouped("pair_reduce_sum", Combiner::Sum, 0);
  table.add("repeat_reduce_sum_l0", compileRepeatSum);
}
