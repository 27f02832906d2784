//===- Elementwise.cpp - Models of the elementwise vector instructions ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
/// Its operands are a destination, `sources` tensors, `scalars` scalars, and
/// then those of its form.
struct Instruction {
  VectorClass cost;
  unsigned sources = 1, scalars = 0;
  bool accumulates = false;
  /// It is not on the list of APIs for static tensors.
  bool needsTPipe = false;

  /// It works on 16 bits at a time, and counts those, whatever the type is.
  bool isBitwise = false;

  int64_t getLaneBytes(Describer &d, unsigned operand) const {
    return isBitwise ? 2 : d.elementBytes(operand);
  }
  int64_t getWidest(Describer &d) const {
    return std::max(getLaneBytes(d, 0), getLaneBytes(d, sources));
  }
  void describe(Describer &d, const Lanes &lanes,
                function_ref<Strides(unsigned)> getStridesOf) const;
  void describeCounted(Describer &d) const;
  void describeMasked(Describer &d) const;
};
} // namespace

void Instruction::describe(Describer &d, const Lanes &lanes,
                           function_ref<Strides(unsigned)> getStridesOf) const {
  d.vector(cost, lanes.getRepeats(), getWidest(d));
  auto getBytes = [&](unsigned operand) {
    return lanes.getBytes(getLaneBytes(d, operand), getStridesOf(operand));
  };
  d.write(0, getBytes(0)).reads = accumulates;
  for (unsigned source = 1; source <= sources; ++source)
    d.read(source, getBytes(source));
  // What goes from int32 to half, or from int16 to 8 bits, may be scaled by
  // SetDeqScale's register.
  if (d.elementBytes(0) < d.elementBytes(sources) &&
      isa<IntegerType>(getElementTypeOrSelf(d.op->getOperand(sources))))
    d.behavior.readsState |= State::Control;
  d.behavior.needsTPipe = needsTPipe;
}

void Instruction::describeCounted(Describer &d) const {
  // Axpy's count form has the attribute, but Ascend C has no use for it.
  bool counts = accumulates || setsMask(d.op);
  describe(d, Lanes::counted(d, d.integer(d.last()), getWidest(d), counts),
           [](unsigned) { return Strides(); });
  if (!counts || getLaneBytes(d, 0) != d.elementBytes(0))
    return;
  MutableArrayRef<OpOperand> operands = d.op->getOpOperands();
  d.elementwise = {.dst = &operands.front(),
                   .count = &operands.back(),
                   .sources = llvm::to_vector<2>(
                       llvm::make_pointer_range(operands.slice(1, sources))),
                   .accumulates = accumulates,
                   .mayBeInPlace =
                       d.elementBytes(0) == d.elementBytes(sources)};
}

void Instruction::describeMasked(Describer &d) const {
  // Duplicate has two strides where the others have a struct of them.
  unsigned repeats = d.last() - (sources ? 1 : 2);
  Lanes lanes =
      Lanes::masked(d, 1 + sources + scalars, repeats, d.integer(repeats, 8),
                    getWidest(d), setsMask(d.op));
  describe(d, lanes, [&](unsigned operand) -> Strides {
    if (!sources)
      return {d.integer(repeats + 1, 16), d.integer(repeats + 2, 8)};
    static constexpr StringRef prefixes[] = {"dst", "src0", "src1"};
    return getStrides(d, d.last(),
                      sources == 1 && operand ? "src" : prefixes[operand]);
  });
}

/// `dst = src0 + src1` works on as many elements as `dst` has.
static void describeOperator(Describer &d, VectorClass cost) {
  int64_t count = getStaticElements(d, 0), size = d.elementBytes(0);
  d.vector(cost, Lanes::counted(d, count, size).getRepeats(), size);
  d.write(0, std::nullopt);
  d.read(1, std::nullopt);
  d.read(2, std::nullopt);
}

/// From int16, each result block is half full.
static void describeCastDeq(Describer &d, bool counted) {
  Instruction cast{VectorClass::Unary};
  counted ? cast.describeCounted(d) : cast.describeMasked(d);
  d.elementwise.reset();
  if (d.elementBytes(0) == 1)
    d.behavior.accesses.front().footprint.reset();
  // The register then holds the address of a table of scales.
  d.require(!d.op->hasAttr("isVecDeq"));
}

void ascend::addElementwiseModels(ModelTable &table) {
  auto addCounted = [&](StringRef names, Instruction instruction) {
    table.add(names, {[=](Describer &d) { instruction.describeCounted(d); }},
              "_l2");
  };
  auto add = [&](StringRef names, Instruction instruction) {
    addCounted(names, instruction);
    for (StringRef form : {"_l0", "_l1"})
      table.add(names, {[=](Describer &d) { instruction.describeMasked(d); }},
                form);
  };

  using enum VectorClass;
  add("duplicate", {.cost = Unary, .sources = 0, .scalars = 1});
  add("abs cast not reciprocal relu rsqrt", {Unary});
  add("exp ln sqrt", {Transcendental});
  add("adds leaky_relu maxs mins muls shift_left shift_right",
      {.cost = Unary, .scalars = 1});
  add("axpy", {.cost = MultiplyAdd, .scalars = 1, .accumulates = true});
  add("add add_relu add_relu_cast max min mul mul_cast sub sub_relu "
      "sub_relu_cast",
      {.cost = Binary, .sources = 2});
  add("and or", {.cost = Binary, .sources = 2, .isBitwise = true});
  add("add_deq_relu", {.cost = Binary, .sources = 2, .needsTPipe = true});
  add("div", {.cost = Divide, .sources = 2});
  add("fused_mul_add fused_mul_add_relu mul_add_dst",
      {.cost = MultiplyAdd, .sources = 2, .accumulates = true});

  // Later chips have these.
  addCounted("neg", {Unary});
  addCounted("fused_abs_sub prelu", {.cost = Binary, .sources = 2});
  addCounted("fused_exp_sub", {.cost = Transcendental, .sources = 2});

  table.add("add_l3 mul_l3 sub_l3",
            {[](Describer &d) { describeOperator(d, Binary); }});
  table.add("div_l3", {[](Describer &d) { describeOperator(d, Divide); }});
  table.add("cast_deq_l2", {[](Describer &d) { describeCastDeq(d, true); }});
  table.add("cast_deq_l0 cast_deq_l1",
            {[](Describer &d) { describeCastDeq(d, false); }});
}
