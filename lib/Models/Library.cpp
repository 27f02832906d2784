//===- Library.cpp - Models of Ascend C's elementwise routines ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// No costs are published for these, so each is costed as the basic instructions
// in its dav-c220 source, run once over all its elements.

#include "Lanes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
struct Routine {
  /// How many instructions of each class it runs.
  int64_t unary = 0, binary = 0, transcendental = 0, divide = 0,
          multiplyAdd = 0;
  /// The least scratch space that it can work with, in repeats.
  int64_t scratchRepeats = 0;
  /// Whether it casts halves to floats and back.
  bool widens = true;
  unsigned sources = 1;
  bool accumulates = false;

  /// The tensors among the operands are dst, the sources and any scratch.
  void describe(Describer &d, std::optional<unsigned> count,
                bool overwritesSources) const;
  /// For an op whose last operands are an optional count and `isReuseSource`.
  void operator()(Describer &d) const;
};
} // namespace

static bool isTensor(Describer &d, unsigned operand) {
  return isa<ShapedType>(d.op->getOperand(operand).getType());
}

void Routine::describe(Describer &d, std::optional<unsigned> count,
                       bool overwritesSources) const {
  // With no count, it works on all that its source holds.
  Size elements = count ? d.integer(*count) : getStaticElements(d, 1);
  auto getBytes = [&](unsigned operand) -> std::optional<Bytes> {
    if (!count)
      return std::nullopt;
    return Bytes(elements * d.elementBytes(operand));
  };

  int64_t casts = widens && d.elementBytes(1) == 2 ? sources + 1 : 0;
  int64_t size = casts ? 4 : d.elementBytes(1);
  Size repeats = Lanes::counted(d, elements, size).getRepeats();
  Sequence(d)
      .add(VectorClass::Unary, unary + casts, repeats, size)
      .add(VectorClass::Binary, binary, repeats, size)
      .add(VectorClass::Transcendental, transcendental, repeats, size)
      .add(VectorClass::Divide, divide, repeats, size)
      .add(VectorClass::MultiplyAdd, multiplyAdd, repeats, size)
      .finish();

  Elementwise parts{.dst = &d.op->getOpOperand(0), .accumulates = accumulates};
  d.write(0, getBytes(0)).reads = accumulates;
  for (unsigned operand = 1; operand <= d.last(); ++operand) {
    if (operand <= sources) {
      parts.sources.push_back(&d.op->getOpOperand(operand));
      d.read(operand, getBytes(operand));
      if (overwritesSources)
        d.scratch(operand, getBytes(operand));
    } else if (isTensor(d, operand)) {
      parts.scratch = &d.op->getOpOperand(operand);
      d.scratch(operand, std::nullopt);
    }
  }
  d.behavior.needsTPipe = true;
  d.behavior.writesState |= State::CompareMask;
  if (!parts.scratch)
    d.behavior.stackBytes = scratchRepeats * repeatBytes;
  if (count && !overwritesSources) {
    parts.count = &d.op->getOpOperand(*count);
    d.elementwise = parts;
  }
}

void Routine::operator()(Describer &d) const {
  unsigned count = d.last() - 1;
  describe(d, isTensor(d, count) ? std::nullopt : std::optional(count),
           !d.boolean(d.last()).is(0));
}

/// Splits off the whole part, and sums a Taylor series of the rest.
static void describeExp(Describer &d) {
  std::optional<int64_t> terms = d.integer(3, 8).getConstant();
  d.require(terms.has_value());
  Routine exp{.transcendental = 1, .widens = false};
  if (terms > 0)
    exp = {.unary = 4 + *terms,
           .binary = 2 * *terms,
           .transcendental = 1,
           .scratchRepeats = 8};
  exp.describe(d, 2, !d.boolean(d.last()).is(0));
}

static void describeAxpy(Describer &d) {
  Routine axpy{.multiplyAdd = 1};
  if (d.elementBytes(1) == 2)
    axpy = {.unary = 2, .binary = 1, .scratchRepeats = 4};
  axpy.accumulates = true;
  axpy(d);
}

/// On integers, it loops for as long as its data says.
static void describePower(Describer &d) {
  d.require(isa<FloatType>(getElementTypeOrSelf(d.op->getOperand(0))));
  Routine{.unary = 29,
          .binary = 14,
          .transcendental = 2,
          .scratchRepeats = 14,
          .sources = 2}(d);
}

/// A configuration, if it is given one, may override the count.
static void describeQuant(Describer &d) {
  constexpr unsigned count = 4;
  bool configured = d.last() > count && !isTensor(d, d.last());
  Routine{.unary = d.elementBytes(1) == 2 ? 3 : 4,
          .scratchRepeats = 1,
          .widens = false}
      .describe(d, configured ? std::nullopt : std::optional(count),
                d.op->hasAttr("isReuseSource"));
}

void ascend::addLibraryModels(ModelTable &table) {
  auto add = [&](StringRef names, Routine routine) {
    table.add(names, {routine});
  };
  // The columns are unary, binary, transcendental, divide, multiply-add and
  // scratch. In Digamma and Lgamma, each inner loop is counted once.
  add("acos", {33, 22, 2, 1, 0, 6});
  add("acosh", {1, 3, 2, 1, 0, 2});
  add("asin", {31, 22, 2, 1, 0, 6});
  add("asinh", {5, 3, 2, 1, 0, 3});
  add("atan", {43, 30, 0, 4, 0, 12});
  add("atanh", {4, 0, 1, 1, 0, 4});
  add("ceil floor round trunc", {1, 0, 0, 0, 0, 2});
  add("cos", {22, 12, 0, 0, 0, 8});
  add("cosh", {2, 1, 1, 1, 0, 6});
  add("digamma", {58, 58, 2, 9, 0, 16});
  add("erf", {13, 10, 0, 1, 0, 8});
  add("erfc", {22, 15, 1, 2, 0, 12});
  add("frac", {1, 1, 0, 0, 0, 4});
  add("lgamma", {100, 95, 4, 1, 0, 26});
  add("sin", {16, 11, 0, 0, 0, 8});
  add("sinh", {3, 1, 2, 0, 0, 4});
  add("tan", {16, 16, 0, 1, 0, 10});
  add("tanh", {5, 0, 1, 1, 0, 4});

  add("clamp_max clamp_min", {.unary = 1, .widens = false});
  add("log", {.transcendental = 1, .widens = false});
  add("sign", {.unary = 5, .binary = 5, .scratchRepeats = 3, .widens = false});
  add("xor", {.unary = 1,
              .binary = 3,
              .scratchRepeats = 1,
              .widens = false,
              .sources = 2});
  table.add("axpy", {describeAxpy});
  table.add("exp", {describeExp});
  table.add("power", {describePower});
  table.add("quant", {describeQuant});
}
