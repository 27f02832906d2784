//===- FastMath.cpp - Fuses vector ops, which may round differently -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Patterns/Window.h"
#include "Transforms/Tiles/Tensors.h"
#include "ascend/Analysis/BufferUse.h"
#include "ascend/Dialect/AscendC/ElementwiseOps.h"
#include "ascend/Interfaces/Roles.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascendc;

namespace {
/// `second` reads what `first` writes, and nothing else does.
struct Pair {
  Operation *first, *second;
  /// The other source of `second`, if it has one.
  OpOperand *other;
};

struct Fusion {
  Pair pair;
  VectorClass cost;
  /// Makes the fused op, given the destination and the count.
  std::function<void(OpBuilder &, Location, Value, Value)> create;
};
} // namespace

/// The scalar unit has no arithmetic on halves, so those must be constants.
template <typename VectorOp, typename ScalarOp>
static std::optional<Fusion> combineScalars(Pair pair) {
  auto first = dyn_cast<VectorOp>(pair.first),
       second = dyn_cast<VectorOp>(pair.second);
  if (!first || !second)
    return std::nullopt;
  Value a = first.getScalar(), b = second.getScalar();
  if (a.getType() != b.getType() || !isa<FloatType>(a.getType()) ||
      !(a.getType().isF32() ||
        (matchPattern(a, m_Constant()) && matchPattern(b, m_Constant()))))
    return std::nullopt;
  return Fusion{pair, VectorClass::Unary,
                [=](OpBuilder &builder, Location at, Value dst, Value count) {
                  VectorOp::create(builder, at, dst, pair.first->getOperand(1),
                                   builder.createOrFold<ScalarOp>(at, a, b),
                                   count, /*isSetMask=*/true);
                }};
}

/// A fused op whose inputs are `x` and `y`.
template <typename FusedOp>
static Fusion fuseInto(Pair pair, VectorClass cost, Value x, Value y) {
  return {pair, cost,
          [=](OpBuilder &builder, Location at, Value dst, Value count) {
            auto op = FusedOp::create(builder, at, dst, x, y, count);
            if constexpr (std::is_same_v<FusedOp, AxpyL2Op>)
              op.setIsSetMask(true);
          }};
}

static std::optional<Fusion> findFusion(KernelAccesses &kernel, Pair pair) {
  if (auto scaled = combineScalars<MulsL2Op, arith::MulFOp>(pair))
    return scaled;
  if (auto shifted = combineScalars<AddsL2Op, arith::AddFOp>(pair))
    return shifted;
  if (!isa<AddL2Op, SubL2Op, MulL2Op, MulsL2Op>(pair.first))
    return std::nullopt;
  OpOperand &x = pair.first->getOpOperand(1), &y = pair.first->getOpOperand(2);
  using enum VectorClass;
  if (isa<ReluL2Op>(pair.second) && isa<AddL2Op>(pair.first))
    return fuseInto<AddReluL2Op>(pair, Binary, x.get(), y.get());
  if (isa<ReluL2Op>(pair.second) && isa<SubL2Op>(pair.first))
    return fuseInto<SubReluL2Op>(pair, Binary, x.get(), y.get());

  // The multiply-adds take one of their inputs from the destination.
  if (!isa<AddL2Op>(pair.second) || !pair.other ||
      !isa<MulL2Op, MulsL2Op>(pair.first))
    return std::nullopt;
  auto isDestination = [&](OpOperand &operand) {
    const ByteAccess *access = getAccess(kernel, operand);
    return access &&
           isSamePlace(*access,
                       *getAccess(kernel, pair.second->getOpOperand(0)));
  };
  if (isDestination(*pair.other))
    return isa<MulL2Op>(pair.first)
               ? fuseInto<MulAddDstL2Op>(pair, MultiplyAdd, x.get(), y.get())
               : fuseInto<AxpyL2Op>(pair, MultiplyAdd, x.get(), y.get());
  if (isa<MulL2Op>(pair.first) && (isDestination(x) || isDestination(y)))
    return fuseInto<FusedMulAddL2Op>(
        pair, MultiplyAdd, (isDestination(x) ? y : x).get(), pair.other->get());
  return std::nullopt;
}

/// A multiply-add is slower than its two halves, so it pays only on tiles so
/// short that the barrier between those costs more.
static bool pays(KernelAccesses &kernel, const Fusion &fusion) {
  const Chip &chip = kernel.getChip();
  int64_t before = chip.barrierCycles;
  for (Operation *op : {fusion.pair.first, fusion.pair.second})
    for (const TimedStep &step : kernel.getEffects(op)->steps)
      before += step.cycles + step.latency;
  const ByteAccess &dst =
      *getAccess(kernel, fusion.pair.second->getOpOperand(0));
  int64_t repeats = llvm::divideCeil(
      std::clamp<int64_t>(kernel.getIndices().getRange(dst.bytes).max, 0,
                          dst.storage->stride),
      repeatBytes);
  const VectorSpec &spec = chip.vector[fusion.cost];
  return fusion.cost != VectorClass::MultiplyAdd ||
         repeats * spec.getCyclesPerRepeat(getElementSize(dst.operand->get())) +
                 spec.latency <
             before;
}

/// Whether it is a count-form op on floats whose tensors are all traced.
static bool isCandidate(KernelAccesses &kernel, Operation *op) {
  std::optional<Elementwise> parts = getElementwise(op);
  const OpEffects *effects = kernel.getEffects(op);
  return parts && effects && effects->writesState == State::None &&
         effects->accesses.size() == 1 + parts->sources.size() &&
         isa<FloatType>(getElementTypeOrSelf(parts->dst->get())) &&
         llvm::all_of(effects->accesses, [](const ByteAccess &access) {
           return access.exact && access.storage->buffer &&
                  !access.storage->isRing;
         });
}

/// Whether nothing after the op at `index` reads what `value` wrote.
static bool diesAt(KernelAccesses &kernel, const Window &window, size_t index,
                   const ByteAccess &value) {
  auto overwrites = [&](size_t position) {
    const OpEffects *effects = kernel.getEffects(window[position]);
    return effects &&
           llvm::any_of(effects->accesses, [&](const ByteAccess &access) {
             return access.writes && covers(kernel.getIndices(), access, value);
           });
  };
  const Storage &storage = *value.storage;
  if (overwrites(index) ||
      (!storage.escapes && storage.accesses.back()->op == window[index] &&
       runsOnce(value)))
    return true;
  for (size_t next : window.after(index))
    if (window.mayRead(next, value) || overwrites(next))
      return !window.mayRead(next, value);
  return false;
}

static std::optional<Pair> findPair(KernelAccesses &kernel,
                                    const Window &window, size_t index) {
  Operation *first = window[index];
  if (!isCandidate(kernel, first))
    return std::nullopt;
  ArrayRef<ByteAccess> accesses = kernel.getEffects(first)->accesses;
  const ByteAccess &value = accesses.front();
  for (size_t next : window.after(index)) {
    if (!window.mayRead(next, value)) {
      // The inputs are read later than they were.
      if (llvm::any_of(accesses, [&](const ByteAccess &access) {
            return window.mayWrite(next, access);
          }))
        return std::nullopt;
      continue;
    }
    Operation *second = window[next];
    if (!isCandidate(kernel, second) || !diesAt(kernel, window, next, value))
      return std::nullopt;
    ArrayRef<ByteAccess> later = kernel.getEffects(second)->accesses;
    auto overlaps = [&](ByteAccess a, const ByteAccess &b) {
      a.writes = true;
      return mayConflict(kernel, a, b, {first->getBlock()});
    };
    if (getElementTypeOrSelf(value.operand->get()) !=
            getElementTypeOrSelf(later.front().operand->get()) ||
        llvm::any_of(accesses.drop_front(), [&](const ByteAccess &input) {
          return overlaps(later.front(), input) &&
                 !isSamePlace(later.front(), input);
        }))
      return std::nullopt;
    Pair pair{first, second, nullptr};
    unsigned uses = 0;
    for (const ByteAccess &source : later.drop_front()) {
      if (isSamePlace(source, value))
        ++uses;
      else if (overlaps(source, value))
        return std::nullopt;
      else
        pair.other = source.operand;
    }
    return uses == 1 ? std::optional(pair) : std::nullopt;
  }
  return std::nullopt;
}

bool ascend::fuseArithmetic(RewriterBase &rewriter, KernelAccesses &kernel,
                            ArrayRef<Block *> blocks) {
  std::deque<Fusion> fusions;
  for (Block *block : blocks) {
    Window window(kernel, block);
    for (size_t index = 0; index < window.size(); ++index) {
      std::optional<Pair> pair = findPair(kernel, window, index);
      std::optional<Fusion> fusion =
          pair ? findFusion(kernel, *pair) : std::nullopt;
      if (!fusion || !pays(kernel, *fusion))
        continue;
      fusions.push_back(*fusion);
      // Pairs that cross wait for the next round, which sees this one fused.
      while (window[index] != pair->second)
        ++index;
    }
  }
  for (auto &[pair, cost, create] : fusions) {
    explain(pair.second, "this op is fused with the one at " +
                             describeLine(pair.first->getLoc()));
    rewriter.setInsertionPoint(pair.second);
    create(rewriter, pair.second->getLoc(), pair.second->getOperand(0),
           getCountOperand(pair.second)->get());
    rewriter.eraseOp(pair.first);
    rewriter.eraseOp(pair.second);
  }
  return !fusions.empty();
}
