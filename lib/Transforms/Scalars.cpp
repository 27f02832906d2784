//===- Scalars.cpp - Building and tidying a kernel's scalar code ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Scalars.h"

#include "Transforms/Greedy.h"
#include "ascend/Transforms/Loops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;
using namespace mlir::ascend;

//===----------------------------------------------------------------------===//
// Building
//===----------------------------------------------------------------------===//

Value ascend::createInteger(OpBuilder &builder, Location loc, int64_t value,
                            Type type) {
  IntegerAttr constant = builder.getIntegerAttr(type, value);
  if (type.isSignlessIntOrIndex())
    return arith::ConstantOp::create(builder, loc, constant);
  return emitc::ConstantOp::create(builder, loc, type, constant);
}

Value ascend::convertInteger(OpBuilder &builder, Location loc, Value value,
                             Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (APInt constant; matchPattern(value, m_ConstantInt(&constant)))
    return createInteger(builder, loc,
                         from.isUnsignedInteger()
                             ? constant.zextOrTrunc(64).getSExtValue()
                             : constant.sextOrTrunc(64).getSExtValue(),
                         type);
  if (from.isSignlessIntOrIndex() && type.isSignlessIntOrIndex())
    return getValueOrCreateCastToIndexLike(builder, loc, type, value);
  if (auto cast = value.getDefiningOp<emitc::CastOp>())
    if (cast.getSource().getType() == type &&
        from.isInteger(type.isIndex() ? 64 : type.getIntOrFloatBitWidth()))
      return cast.getSource();
  return emitc::CastOp::create(builder, loc, type, value);
}

bool ascend::canSpeculate(Operation *op) {
  if (op->getNumRegions() || !isPure(op))
    return false;
  return !isa<arith::RemSIOp, arith::RemUIOp, arith::FloorDivSIOp>(op) ||
         matchPattern(op->getOperand(1), m_NonZero()) ||
         IndexAnalysis().getRange(op->getOperand(1)).min > 0;
}

/// Adds the ops within `scope` that compute `value`, operands first.
static bool collectSlice(Value value, Operation *scope,
                         SetVector<Operation *> &slice, unsigned depth = 0) {
  constexpr unsigned maxDepth = 100;
  Operation *op = value.getDefiningOp();
  if (!scope->isAncestor(value.getParentBlock()->getParentOp()) ||
      slice.contains(op))
    return true;
  if (!op || depth == maxDepth || op->getNumRegions() ||
      !isMemoryEffectFree(op))
    return false;
  for (Value operand : op->getOperands())
    if (!collectSlice(operand, scope, slice, depth + 1))
      return false;
  return slice.insert(op);
}

bool ascend::canComputeBefore(Value value, Operation *op) {
  SetVector<Operation *> slice;
  return collectSlice(value, op, slice);
}

static Value copyOutOf(OpBuilder &builder, Value value, Operation *op) {
  SetVector<Operation *> slice;
  collectSlice(value, op, slice);
  IRMapping mapping;
  for (Operation *step : slice)
    builder.clone(*step, mapping);
  return mapping.lookupOrDefault(value);
}

Value ascend::computeBefore(OpBuilder &builder, Value value, Operation *op) {
  builder.setInsertionPoint(op);
  return copyOutOf(builder, value, op);
}

/// Whether `block` runs when its parent does, or null if that is not known
/// outside `scope`.
static Value createEntryTest(OpBuilder &builder, Block *block,
                             Operation *scope) {
  Operation *parent = block->getParentOp();
  auto compare = [&](arith::CmpIPredicate predicate, Value a, Value b) {
    if (!canComputeBefore(a, scope) || !canComputeBefore(b, scope))
      return Value();
    a = copyOutOf(builder, a, scope);
    return builder.createOrFold<arith::CmpIOp>(parent->getLoc(), predicate, a,
                                               copyOutOf(builder, b, scope));
  };
  using enum arith::CmpIPredicate;
  if (auto loop = dyn_cast<scf::ForOp>(parent))
    return compare(loop.getUnsignedCmp() ? ult : slt, loop.getLowerBound(),
                   loop.getUpperBound());
  if (auto branch = dyn_cast<scf::IfOp>(parent))
    return compare(eq, branch.getCondition(),
                   createInteger(builder, parent->getLoc(),
                                 block == branch.thenBlock(),
                                 builder.getI1Type()));
  return nullptr;
}

Value ascend::computeIfReached(OpBuilder &builder, Value value, Operation *user,
                               Operation *op, Value otherwise) {
  SmallVector<Block *> blocks;
  for (; user != op; user = user->getParentOp())
    blocks.push_back(user->getBlock());
  builder.setInsertionPoint(op);
  auto enter = [&](this auto self) -> SmallVector<Value> {
    if (blocks.empty())
      return {copyOutOf(builder, value, op)};
    return createGuarded(builder, value.getLoc(),
                         createEntryTest(builder, blocks.pop_back_val(), op),
                         otherwise, self);
  };
  return enter().front();
}

//===----------------------------------------------------------------------===//
// Simplifying
//===----------------------------------------------------------------------===//

/// Empties a short branch that only computes values, which upstream then turns
/// into selects.
static LogicalResult speculateBranch(scf::IfOp branch,
                                     PatternRewriter &rewriter) {
  constexpr size_t maxSpeculatedOps = 4;
  SmallVector<Operation *> ops;
  for (Region &region : branch->getRegions())
    for (Block &block : region)
      for (Operation &op : block.without_terminator()) {
        if (ops.size() == maxSpeculatedOps || !canSpeculate(&op))
          return failure();
        ops.push_back(&op);
      }
  for (Operation *op : ops)
    rewriter.moveOpBefore(op, branch);
  return success(!ops.empty());
}

namespace {
/// Unlike upstream's, it also lifts ops out of the branches within a loop.
class InvariantHoister {
public:
  /// Moving an op makes its block forget its order, which asking for effects
  /// would then recompute, so all is decided first. Gives whether any op moved.
  bool run(RewriterBase &rewriter, Block &block) {
    visit(block);
    for (auto [op, loop] : moves)
      rewriter.moveOpBefore(op, loop);
    return !moves.empty();
  }

private:
  void visit(Block &block) {
    depths[&block] = loops.size();
    for (Operation &op : block) {
      if (isa<scf::ForOp, scf::WhileOp>(op)) {
        loops.push_back(&op);
        visitRegions(op);
        loops.pop_back();
      } else if (isa<scf::IfOp>(op)) {
        visitRegions(op);
      } else {
        hoist(op);
      }
    }
  }

  void visitRegions(Operation &op) {
    for (Region &region : op.getRegions())
      for (Block &block : region)
        visit(block);
  }

  void hoist(Operation &op) {
    unsigned depth = 0;
    for (Value operand : op.getOperands()) {
      Operation *target = moves.lookup(operand.getDefiningOp());
      depth = std::max(depth, depths.lookup(target ? target->getBlock()
                                                   : operand.getParentBlock()));
    }
    if (depth < loops.size() && op.getNumResults() && canSpeculate(&op))
      moves[&op] = loops[depth];
  }

  SmallVector<Operation *> loops;
  /// The loop before which each invariant op goes.
  llvm::MapVector<Operation *, Operation *> moves;
  /// How many loops enclose each block.
  DenseMap<Block *, unsigned> depths;
};
} // namespace

/// An i1 is C++'s bool, as pyasc's front end means it: true widens to 1, and
/// all but zero narrows to true. Upstream would fold these casts otherwise.
static void spellOutBooleanCasts(RewriterBase &rewriter, func::FuncOp kernel) {
  kernel.walk([&](Operation *op) {
    if (!isa<arith::ExtSIOp, arith::SIToFPOp, arith::TruncIOp>(op))
      return;
    Value source = op->getOperand(0);
    Type type = op->getResult(0).getType();
    rewriter.setInsertionPoint(op);
    if (type.isInteger(1))
      rewriter.replaceOpWithNewOp<arith::CmpIOp>(
          op, arith::CmpIPredicate::ne, source,
          createInteger(rewriter, op->getLoc(), 0, source.getType()));
    else if (source.getType().isInteger(1) && type.isInteger())
      rewriter.replaceOpWithNewOp<arith::ExtUIOp>(op, type, source);
    else if (source.getType().isInteger(1))
      rewriter.replaceOpWithNewOp<arith::UIToFPOp>(op, type, source);
  });
}

/// Upstream subtracts a loop's bounds in their own type, and erases a loop such
/// as -100 to 100 in i8 as empty. So that one counts in a wider type.
static LogicalResult widenLongLoop(scf::ForOp loop, PatternRewriter &rewriter) {
  Type narrow = loop.getStep().getType();
  APInt lower, upper;
  bool overflows = false;
  if (matchPattern(loop.getLowerBound(), m_ConstantInt(&lower)) &&
      matchPattern(loop.getUpperBound(), m_ConstantInt(&upper)) &&
      lower.slt(upper))
    (void)upper.ssub_ov(lower, overflows);
  if (!overflows || loop.getUnsignedCmp())
    return failure();

  Type wide = rewriter.getIntegerType(std::max(2 * lower.getBitWidth(), 32U));
  Value counter = loop.getInductionVar();
  rewriter.modifyOpInPlace(loop, [&] {
    for (OpOperand &bound :
         loop->getOpOperands().take_front(loop.getNumControlOperands()))
      bound.set(convertInteger(rewriter, loop.getLoc(), bound.get(), wide));
    counter.setType(wide);
  });
  rewriter.setInsertionPointToStart(loop.getBody());
  Value original = convertInteger(rewriter, loop.getLoc(), counter, narrow);
  rewriter.replaceAllUsesExcept(counter, original, original.getDefiningOp());
  return success();
}

void ascend::simplifyScalars(RewriterBase &rewriter, func::FuncOp kernel) {
  spellOutBooleanCasts(rewriter, kernel);
  RewritePatternSet patterns(kernel.getContext());
  addScalarCanonicalizations(patterns);
  patterns.add(speculateBranch);
  patterns.add(widenLongLoop, /*benefit=*/10);
  FrozenRewritePatternSet frozen(std::move(patterns));

  // Merging values can enable more folds, and those more merging. The code is
  // right wherever this stops.
  constexpr int maxRounds = 3;
  bool merged = true;
  for (int round = 0; merged && round < maxRounds; ++round) {
    bool changed = rewriteGreedily(rewriter, kernel, frozen);
    changed |= InvariantHoister().run(rewriter, kernel.front());
    if (round > 0 && !changed)
      return;
    DominanceInfo dominance(kernel);
    merged = false;
    eliminateCommonSubExpressions(rewriter, dominance, kernel, &merged);
  }
}

//===----------------------------------------------------------------------===//
// Counters
//===----------------------------------------------------------------------===//

/// The invariant amount by which `carried` changes in each iteration, if any,
/// computed before the loop.
static Value createIncrement(OpBuilder &builder, scf::ForOp loop,
                             BlockArgument carried) {
  SmallVector<std::pair<Operation *, Value>> steps;
  for (Value value = loop.getTiedLoopYieldedValue(carried)->get();
       value != carried;) {
    Operation *op = value.getDefiningOp();
    if (!isa_and_present<arith::AddIOp, arith::SubIOp>(op))
      return nullptr;
    Value step = op->getOperand(1);
    value = op->getOperand(0);
    if (isa<arith::AddIOp>(op) && loop.isDefinedOutsideOfLoop(value))
      std::swap(value, step);
    if (!loop.isDefinedOutsideOfLoop(step))
      return nullptr;
    steps.emplace_back(op, step);
  }
  if (steps.empty())
    return nullptr;

  builder.setInsertionPoint(loop);
  Value sum = createInteger(builder, loop.getLoc(), 0, carried.getType());
  for (auto [op, step] : steps)
    sum = isa<arith::AddIOp>(op)
              ? builder.createOrFold<arith::AddIOp>(op->getLoc(), sum, step)
              : builder.createOrFold<arith::SubIOp>(op->getLoc(), sum, step);
  return sum;
}

static bool closeCounter(RewriterBase &rewriter, scf::ForOp loop,
                         BlockArgument carried) {
  Type type = carried.getType();
  if (!type.isSignlessIntOrIndex())
    return false;
  Value increment = createIncrement(rewriter, loop, carried);
  if (!increment)
    return false;

  Location loc = loop.getLoc();
  auto advance = [&](Value times, Value amount) {
    times = convertInteger(rewriter, loc, times, type);
    return rewriter.createOrFold<arith::AddIOp>(
        loc, loop.getTiedLoopInit(carried)->get(),
        rewriter.createOrFold<arith::MulIOp>(loc, times, amount));
  };
  Value trips = createTripCount(rewriter, loop);
  trips = rewriter.createOrFold<arith::MaxSIOp>(
      loc, trips, createInteger(rewriter, loc, 0, trips.getType()));
  rewriter.replaceAllUsesWith(loop.getTiedLoopResult(carried),
                              advance(trips, increment));

  rewriter.setInsertionPointToStart(loop.getBody());
  std::optional<int64_t> amount = getConstantIntValue(increment);
  int64_t step = getConstantIntValue(loop.getStep()).value_or(0);
  // This form spares each iteration a division.
  Value current =
      amount && step > 0 && *amount % step == 0 &&
              getConstantIntValue(loop.getLowerBound()).value_or(0) >= 0
          ? advance(
                rewriter.createOrFold<arith::SubIOp>(
                    loc,
                    convertInteger(rewriter, loc, loop.getInductionVar(), type),
                    convertInteger(rewriter, loc, loop.getLowerBound(), type)),
                createInteger(rewriter, loc, *amount / step, type))
          : advance(createIterationNumber(rewriter, loop), increment);
  rewriter.replaceAllUsesWith(carried, current);
  OpOperand *yielded = loop.getTiedLoopYieldedValue(carried);
  rewriter.modifyOpInPlace(yielded->getOwner(), [&] { yielded->set(carried); });
  return true;
}

void ascend::simplifyScalarsAndCounters(RewriterBase &rewriter,
                                        func::FuncOp kernel) {
  // A counter that runs through a nest is closed one level in each round.
  for (bool changed = true; changed;) {
    simplifyScalars(rewriter, kernel);
    changed = false;
    kernel.walk([&](scf::ForOp loop) {
      if (!isCountable(loop))
        return;
      for (BlockArgument carried : loop.getRegionIterArgs())
        changed |= closeCounter(rewriter, loop, carried);
    });
  }
}
