//===- Elementwise.cpp - Elementwise instructions and routines ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Floating-point elements are computed as floats and rounded once, which for
// half precision gives the correctly rounded sum, product, quotient and root.

#include "Simulator/Ops/Lanes.h"
#include "mlir/IR/TypeUtilities.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

namespace {
/// Maps `a`, `b` and the old `dst` to the new `dst`.
template <typename T>
using Loop = void (*)(T *__restrict dst, const T *a, const T *b, int64_t count);

struct Kernel {
  Loop<float> onReals = nullptr;
  Loop<int64_t> onIntegers = nullptr;
  /// How many tensors it reads, and whether `b` is a scalar.
  unsigned sources = 1;
  bool hasScalar = false, accumulates = false;
  /// Whether integers are computed as floats, and so saturate.
  bool saturates = false;
  /// Whether integer results are scaled, rectified and stored as floats.
  bool dequantizes = false;
  /// Whether it takes and counts 16 bits at a time, whatever the type is.
  bool isBitwise = false;

  Kernel withScalar() const {
    Kernel kernel = *this;
    kernel.sources = 1;
    kernel.hasScalar = true;
    return kernel;
  }
};

/// An elementwise op, apart from its lanes.
struct Mapping {
  Kernel kernel;
  /// dst, and then the sources.
  std::array<TensorOperand, 3> tensors;
  ScalarOperand scalar;
  std::array<StrideOperands, 3> strides;

  Mapping(Compiler &c, const Kernel &kernel);
  int64_t getWidest() const {
    return std::max(tensors[0].getElementSize(), tensors[1].getElementSize());
  }
  void checkOverlap(Core &core, int64_t count) const;
  void run(Core &core, const LaneOperands &operands, const Lanes &lanes) const;
};
} // namespace

template <typename T, typename Function>
static void loop(T *__restrict dst, const T *a, const T *b, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    if constexpr (std::is_invocable_v<Function, T>)
      dst[i] = Function()(a[i]);
    else if constexpr (std::is_invocable_v<Function, T, T>)
      dst[i] = Function()(a[i], b[i]);
    else
      dst[i] = Function()(a[i], b[i], dst[i]);
}

/// A function of (a), (a, b) or (a, b, old dst).
template <bool takesReals, bool takesIntegers, typename Function>
static Kernel makeKernel() {
  using T = std::conditional_t<takesReals, float, int64_t>;
  Kernel kernel{.sources = std::is_invocable_v<Function, T> ? 1u : 2u,
                .accumulates = std::is_invocable_v<Function, T, T, T>};
  if constexpr (takesReals)
    kernel.onReals = loop<float, Function>;
  if constexpr (takesIntegers)
    kernel.onIntegers = loop<int64_t, Function>;
  return kernel;
}
template <typename Function>
static Kernel onReals(Function) {
  return makeKernel<true, false, Function>();
}
template <typename Function>
static Kernel onIntegers(Function) {
  return makeKernel<false, true, Function>();
}
template <typename Function>
static Kernel onBoth(Function) {
  return makeKernel<true, true, Function>();
}

Mapping::Mapping(Compiler &c, const Kernel &kernel) : kernel(kernel) {
  for (unsigned i = 0; i <= kernel.sources; ++i)
    tensors[i] = c.takeVector();
  bool isReal = isFloat(tensors[1].type) || kernel.saturates;
  c.require(getWidest() <= 4 &&
                (isReal ? bool(kernel.onReals) : bool(kernel.onIntegers)) &&
                (isReal || isFloat(tensors[0].type) == kernel.dequantizes) &&
                (kernel.sources == 1 || tensors[1].type == tensors[2].type),
            "the vector unit has no such op on " + getName(tensors[1].type));
  if (kernel.isBitwise)
    for (TensorOperand &tensor : tensors)
      tensor.type = DataType::I16;
}

template <typename T>
static void map(const Mapping &mapping, Loop<T> loop, T scalar, double scale,
                char *to, std::array<const char *, 2> from, int64_t count) {
  constexpr int64_t chunk = 512;
  T dst[chunk], sources[2][chunk];
  if (mapping.kernel.hasScalar)
    std::fill_n(sources[1], std::min(chunk, count), scalar);
  DataType dstType = mapping.tensors[0].type, srcType = mapping.tensors[1].type;
  for (int64_t first = 0; first < count; first += chunk) {
    int64_t length = std::min(chunk, count - first);
    for (unsigned i = 0; i < mapping.kernel.sources; ++i)
      load(srcType, from[i] + first * getSize(srcType), sources[i], length);
    if (mapping.kernel.accumulates)
      load(dstType, to + first * getSize(dstType), dst, length);
    loop(dst, sources[0], sources[1], length);
    if (!mapping.kernel.dequantizes) {
      store(dstType, dst, to + first * getSize(dstType), length);
      continue;
    }
    for (int64_t i = 0; i < length; ++i)
      storeReal(dstType, roundTo(dstType, std::max(dst[i] * scale, 0.0)),
                to + (first + i) * getSize(dstType));
  }
}

/// Within a repeat, a source is the destination or apart from it, and no repeat
/// may read what an earlier one wrote.
void Mapping::checkOverlap(Core &core, int64_t count) const {
  const Tensor &dst = core[tensors[0].reg].tensor;
  int64_t size = tensors[0].getElementSize();
  for (const TensorOperand &source :
       ArrayRef(tensors).slice(1, kernel.sources)) {
    const Tensor &src = core[source.reg].tensor;
    int64_t ahead = src.address - dst.address;
    // What leaves its buffer is reported as that.
    int64_t bytes =
        std::min({count * size, src.end - src.address, dst.end - dst.address});
    if (src.space == dst.space && source.getElementSize() == size &&
        ahead != 0 && ahead < repeatBytes && std::abs(ahead) < bytes)
      core.report(FindingKind::Misaligned,
                  "the destination overlaps a source that starts " +
                      Twine(std::abs(ahead)) + " bytes away");
  }
}

void Mapping::run(Core &core, const LaneOperands &operands,
                  const Lanes &lanes) const {
  SmallVector<View, 3> views;
  SmallVector<Strides, 3> steps;
  for (unsigned i = 0; i <= kernel.sources; ++i) {
    views.push_back(core.view(tensors[i], Pipe::V));
    steps.push_back(strides[i].get(core, lanes, tensors[i].getElementSize()));
  }
  if (lanes.count && operands.form == Form::Count)
    checkOverlap(core, *lanes.count);
  DataType type = tensors[1].type;
  Register value = castScalar(core[scalar.reg], scalar.type, type);
  lanes.forEachRun(core, getGroup(operands, steps, getWidest()), [&](Run run) {
    std::array<const char *, 2> from = {};
    int64_t size = getSize(type);
    for (unsigned i = 1; i <= kernel.sources; ++i)
      from[i - 1] =
          views[i].read(run.getOffset(steps[i], size), run.count * size);
    size = tensors[0].getElementSize();
    int64_t offset = run.getOffset(steps[0], size);
    char *to = kernel.accumulates ? views[0].update(offset, run.count * size)
                                  : views[0].write(offset, run.count * size);
    if (!to)
      return;
    if (isFloat(type) || kernel.saturates)
      map<float>(*this, kernel.onReals, value.real, 1, to, from, run.count);
    else
      map<int64_t>(*this, kernel.onIntegers, value.integer,
                   core.modes.dequantization.getScale(), to, from, run.count);
  });
}

static void compileInstruction(Compiler &c, Form form, const Kernel &kernel) {
  Mapping mapping(c, kernel);
  if (kernel.hasScalar)
    mapping.scalar = c.takeScalar();
  LaneOperands lanes(c, form, mapping.getWidest());
  // Axpy's count form has the attribute, but Ascend C has no use for it.
  lanes.setsMask |= form == Form::Count && kernel.accumulates;
  lanes.take(c, 1);
  if (form != Form::Count) {
    StructOperand params = c.takeStruct();
    mapping.strides = {{{params, "dst"},
                        {params, kernel.sources == 1 ? "src" : "src0"},
                        {params, "src1"}}};
  }
  c.emitAccess([=](Core &core) { mapping.run(core, lanes, lanes.get(core)); });
}

/// With no count, it works on as many elements as tensor `sized` holds.
static void emitRoutine(Compiler &c, const Mapping &mapping, Reg count,
                        std::optional<TensorOperand> scratch,
                        unsigned sized = 1) {
  LaneOperands operands(c, Form::Count, mapping.getWidest());
  c.emitAccess([=](Core &core) {
    const TensorOperand &tensor = mapping.tensors[sized];
    int64_t elements =
        count ? core.get(count)
              : core[tensor.reg].tensor.length / tensor.getElementSize();
    core.modes.resetMask();
    mapping.run(core, operands,
                {.perRepeat = operands.perRepeat, .count = uint32_t(elements)});
    clobberScratch(core, scratch);
  });
}

/// After its tensors come scratch, a scalar, a count and `isReuseSource`.
static void compileRoutine(Compiler &c, const Kernel &kernel) {
  Mapping mapping(c, kernel);
  std::optional<TensorOperand> scratch = takeScratch(c);
  if (kernel.hasScalar)
    mapping.scalar = c.takeScalar();
  if (!scratch)
    scratch = takeScratch(c);
  Reg count = c.getNumLeft() > 1 ? c.takeInteger() : 0;
  // Exp has its number of terms here, and then its scratch.
  if (c.getNumLeft() > 2) {
    c.takeInteger();
    scratch = takeScratch(c);
  }
  emitRoutine(c, mapping, count, scratch);
}

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

static constexpr auto rectify = [](auto a) { return larger(a, decltype(a)()); };
static constexpr auto times = []<typename T>(T a, T b) -> T {
  if constexpr (std::is_integral_v<T>)
    return uint64_t(a) * b;
  else
    return a * b;
};
static constexpr auto plus = [](auto a, auto b) { return a + b; };
static constexpr auto minus = [](auto a, auto b) { return a - b; };
static constexpr auto over = [](float a, float b) { return a / b; };
static constexpr auto accumulate = [](float a, float b, float d) {
  return a * b + d;
};
static constexpr auto leak = [](float a, float b) {
  return a >= 0 ? a : a * b;
};
/// Only the low `bits` move, so that a signed type keeps its sign.
template <unsigned bits>
static constexpr auto shiftLeft = [](int64_t a, int64_t b) -> int64_t {
  uint64_t moving = llvm::maskTrailingOnes<uint64_t>(bits);
  return (a & ~moving) | (a << std::min<uint64_t>(b, 63) & moving);
};

static void addInstructions(OpTable &table) {
  auto add = [&](StringRef names, Kernel kernel) {
    addForms(table, names, [=](Compiler &c, Form form) {
      compileInstruction(c, form, kernel);
    });
  };
  auto addWithScalar = [&](StringRef name, StringRef scalarName,
                           Kernel kernel) {
    add(name, kernel);
    add(scalarName, kernel.withScalar());
  };
  auto addSaturating = [&](StringRef name, Kernel kernel) {
    kernel.saturates = true;
    add(name, kernel);
  };
  add("abs", onBoth([](auto a) { return std::abs(a); }));
  add("neg", onBoth([](auto a) { return -a; }));
  add("relu", onBoth(rectify));
  add("exp", onReals([](float a) { return std::exp(a); }));
  add("ln", onReals([](float a) { return std::log(a); }));
  add("sqrt", onReals([](float a) { return std::sqrt(a); }));
  add("rsqrt", onReals([](float a) { return 1 / std::sqrt(a); }));
  add("reciprocal", onReals([](float a) { return 1 / a; }));
  addWithScalar("add", "adds", onBoth(plus));
  addWithScalar("mul", "muls", onBoth(times));
  addWithScalar("max", "maxs", onBoth(larger));
  addWithScalar("min", "mins", onBoth(smaller));
  addWithScalar("prelu", "leaky_relu", onReals(leak));
  addWithScalar("mul_add_dst", "axpy", onReals(accumulate));
  add("sub", onBoth(minus));
  add("div", onReals(over));
  add("fused_mul_add",
      onReals([](float a, float b, float d) { return a * d + b; }));
  add("fused_mul_add_relu",
      onReals([](float a, float b, float d) { return rectify(a * d + b); }));
  add("fused_abs_sub",
      onReals([](float a, float b) { return std::abs(a - b); }));
  add("fused_exp_sub",
      onReals([](float a, float b) { return std::exp(a - b); }));
  addSaturating("add_relu add_relu_cast",
                onReals([](float a, float b) { return rectify(a + b); }));
  addSaturating("sub_relu sub_relu_cast",
                onReals([](float a, float b) { return rectify(a - b); }));
  addSaturating("mul_cast", onReals(times));
  Kernel dequantize = onIntegers(plus);
  dequantize.dequantizes = true;
  add("add_deq_relu", dequantize);

  add("not", onIntegers([](int64_t a) { return ~a; }));
  for (auto [name, kernel] :
       {std::pair("and",
                  onIntegers([](int64_t a, int64_t b) { return a & b; })),
        std::pair("or",
                  onIntegers([](int64_t a, int64_t b) { return a | b; }))}) {
    kernel.isBitwise = true;
    add(name, kernel);
  }
  add("shift_right", onIntegers([](int64_t a, int64_t b) {
                       return a >> std::min<uint64_t>(b, 63);
                     }).withScalar());
  addForms(table, "shift_left", [](Compiler &c, Form form) {
    Type element = getElementTypeOrSelf(c.op->getOperand(0));
    Kernel kernel = element.isUnsignedInteger() ? onIntegers(shiftLeft<64>)
                    : element.isInteger(16)     ? onIntegers(shiftLeft<15>)
                                                : onIntegers(shiftLeft<31>);
    compileInstruction(c, form, kernel.withScalar());
  });

  for (auto [name, kernel] :
       {std::pair("add_l3", onBoth(plus)), std::pair("sub_l3", onBoth(minus)),
        std::pair("mul_l3", onBoth(times)), std::pair("div_l3", onReals(over))})
    table.add(name, [kernel = kernel](Compiler &c) {
      emitRoutine(c, Mapping(c, kernel), 0, std::nullopt, /*sized=*/0);
    });
}

static double digamma(double x) {
  if (x <= 0)
    return x == std::floor(x)
               ? NAN
               : digamma(1 - x) -
                     std::numbers::pi / std::tan(std::numbers::pi * x);
  double sum = 0;
  for (; x < 10; ++x)
    sum -= 1 / x;
  double r = 1 / (x * x);
  return sum + std::log(x) - 0.5 / x - r * (1. / 12 - r * (1. / 120 - r / 252));
}

template <Rounding rounding>
static constexpr auto toWhole =
    [](float a) { return float(roundToWhole(a, rounding)); };

static void addRoutines(OpTable &table) {
  auto add = [&](StringRef name, Kernel kernel) {
    table.add(name, [=](Compiler &c) { compileRoutine(c, kernel); });
  };
#define ADD_FROM_CMATH(name)                                                   \
  add(#name, onReals([](float a) { return std::name(a); }))
  ADD_FROM_CMATH(acos);
  ADD_FROM_CMATH(acosh);
  ADD_FROM_CMATH(asin);
  ADD_FROM_CMATH(asinh);
  ADD_FROM_CMATH(atan);
  ADD_FROM_CMATH(atanh);

  ADD_FROM_CMATH(cos);
  ADD_FROM_CMATH(cosh);
  ADD_FROM_CMATH(erf);
  ADD_FROM_CMATH(erfc);
  ADD_FROM_CMATH(exp);

  ADD_FROM_CMATH(log);
  ADD_FROM_CMATH(sin);
  ADD_FROM_CMATH(sinh);
  ADD_FROM_CMATH(tan);
  ADD_FROM_CMATH(tanh);

#undef ADD_FROM_CMATH
  add("lgamma", onReals([](float a) {
        int sign;
        return lgammaf_r(a, &sign);
      }));
  add("digamma", onReals([](float a) { return float(digamma(a)); }));
  add("ceil", onReals(toWhole<Rounding::Up>));
  add("floor", onReals(toWhole<Rounding::Down>));
  add("round", onReals(toWhole<Rounding::NearestEven>));
  add("trunc", onReals(toWhole<Rounding::Zero>));
  add("frac", onReals([](float a) { return a - toWhole<Rounding::Zero>(a); }));
  add("sign", onReals([](float a) { return float((a > 0) - (a < 0)); }));
  Kernel power = onReals([](float a, float b) { return std::pow(a, b); });
  power.onIntegers =
      onIntegers([](int64_t a, int64_t b) {
        return int64_t(roundTo(DataType::I32, std::pow(a, b), Rounding::Zero));
      }).onIntegers;
  add("power", power);
  add("xor", onIntegers([](int64_t a, int64_t b) { return a ^ b; }));
  add("clamp_max", onReals(smaller).withScalar());
  add("clamp_min", onReals(larger).withScalar());
  add("axpy", onReals(accumulate).withScalar());
}

void sim::addElementwiseOps(OpTable &table) {
  table.startFamily("Elementwise instructions");
  addInstructions(table);
  table.startFamily("The math library");
  addRoutines(table);
}
