//===- TileLoop.cpp - A loop over tiles, for steps that rewrite its body --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/TileLoop.h"

#include "Transforms/Tiles/Tensors.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;

bool ascend::usesAny(Operation *op, const DenseSet<Value> &values) {
  auto contains = [&](Value value) { return values.contains(value); };
  return op
      ->walk([&](Operation *nested) {
        return llvm::any_of(nested->getOperands(), contains)
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

TileLoop::TileLoop(KernelAccesses &kernel, scf::ForOp loop)
    : kernel(kernel), loop(loop) {
  for (Operation &op : loop.getBody()->without_terminator())
    if (!ragged)
      ragged = matchRagged(&op);
  flatten(*loop.getBody());
}

/// Whether a few ops compute `value` from what is known before the loop.
static bool isKnownAtEntry(scf::ForOp loop, Value value, int &budget) {
  if (loop.isDefinedOutsideOfLoop(value))
    return true;
  Operation *op = value.getDefiningOp();
  if (!op)
    return value.getParentBlock() == loop.getBody();
  return --budget >= 0 && canSpeculate(op) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isKnownAtEntry(loop, operand, budget);
         });
}

static Value createAtEntry(OpBuilder &builder, scf::ForOp loop, Value value,
                           IRMapping &mapping) {
  if (!loop.isDefinedOutsideOfLoop(value) && !mapping.contains(value)) {
    for (Value operand : value.getDefiningOp()->getOperands())
      createAtEntry(builder, loop, operand, mapping);
    builder.clone(*value.getDefiningOp(), mapping);
  }
  return mapping.lookupOrDefault(value);
}

std::optional<TileLoop::Ragged> TileLoop::matchRagged(Operation *op) const {
  if (!isa<arith::MinSIOp, arith::SelectOp, scf::IfOp>(op) ||
      op->getNumResults() != 1 ||
      op->getResultTypes()[0] != loop.getStep().getType() || !onlyComputes(op))
    return std::nullopt;
  IndexAnalysis &indices = kernel.getIndices();
  Polynomial count = indices.get(op->getResult(0));
  Atom atom = count.getTerms().empty() ? 0 : count.getTerms()[0].atoms[0];
  if (!atom || count != Polynomial::of(atom) ||
      indices.getInfo(atom).upper.size() != 2)
    return std::nullopt;
  Polynomial tile = indices.getInfo(atom).upper[0].limit,
             left = indices.getInfo(atom).upper[1].limit;
  if (!tile.asConstant())
    std::swap(tile, left);
  Atom iteration = indices.getIteration(loop);
  int64_t fall = -left.getCofactor(iteration).asConstant().value_or(0);
  if (!llvm::isUInt<30>(tile.asConstant().value_or(-1)) || fall < 1 ||
      !llvm::isUInt<30>(fall) ||
      indices.getDepth(left.substitute(iteration, 0)) >=
          indices.getDepth(loop.getBody()))
    return std::nullopt;

  SmallVector<Value> choices = op->getOperands();
  for (Region &region : op->getRegions())
    choices.push_back(region.front().getTerminator()->getOperand(0));
  for (Value choice : choices)
    if (int budget = 32;
        indices.get(choice) == left && isKnownAtEntry(loop, choice, budget))
      return Ragged{op->getResult(0), atom, *tile.asConstant(), choice, fall};
  return std::nullopt;
}

std::optional<int64_t> TileLoop::getConstant(Value value) const {
  Polynomial polynomial = kernel.getIndices().get(value);
  if (ragged)
    polynomial = polynomial.substitute(ragged->atom, ragged->tile);
  return polynomial.asConstant();
}

std::optional<bool> TileLoop::decide(Value condition) const {
  auto compare = condition.getDefiningOp<arith::CmpIOp>();
  if (!compare)
    return std::nullopt;
  std::optional<int64_t> lhs = getConstant(compare.getLhs()),
                         rhs = getConstant(compare.getRhs());
  if (!lhs || !rhs || !compare.getLhs().getType().isInteger(32))
    return std::nullopt;
  return arith::applyCmpPredicate(compare.getPredicate(),
                                  APInt(64, *lhs).trunc(32),
                                  APInt(64, *rhs).trunc(32));
}

void TileLoop::flatten(Block &block) {
  for (Operation &op : block.without_terminator()) {
    if (ragged && &op == ragged->count.getDefiningOp())
      continue;
    std::optional<bool> taken;
    if (isLookedThrough(&op))
      taken = decide(op.getOperand(0));
    if (!taken)
      ops.push_back(&op);
    else if (Region &branch = op.getRegion(*taken ? 0 : 1); !branch.empty())
      flatten(branch.front());
  }
}

IRMapping TileLoop::startCopy(OpBuilder &builder, Value inductionVar) const {
  IRMapping mapping;
  mapping.map(loop.getInductionVar(), inductionVar);
  if (ragged)
    mapping.map(ragged->count, createLoopConstant(builder, loop, ragged->tile));
  return mapping;
}

Value TileLoop::createFullTrips(OpBuilder &builder) const {
  Location location = loop.getLoc();
  auto constant = [&](int64_t value) {
    return createLoopConstant(builder, loop, value);
  };
  IRMapping mapping;
  mapping.map(loop.getInductionVar(), loop.getLowerBound());
  mapping.map(loop.getRegionIterArgs(), loop.getInitArgs());
  Value left = createAtEntry(builder, loop, ragged->left, mapping);
  Value full = createStepCount(builder, location, constant(ragged->tile - 1),
                               left, constant(ragged->fall));
  return builder.createOrFold<arith::MaxSIOp>(location, full, constant(0));
}

void TileLoop::replaceBody(RewriterBase &rewriter, int64_t factor,
                           BodyBuilder buildBody) const {
  OpBuilder::InsertionGuard guard(rewriter);
  Block *body = loop.getBody();
  auto old = llvm::to_vector(llvm::make_pointer_range(*body));
  rewriter.setInsertionPointToStart(body);
  scf::YieldOp::create(
      rewriter, loop.getLoc(),
      buildBody(loop.getInductionVar(), loop.getRegionIterArgs()));
  for (Operation *op : llvm::reverse(old))
    rewriter.eraseOp(op);
  eraseDeadOps(rewriter, *body);
  rewriter.setInsertionPoint(loop);
  // A last group that is not whole would step further than the loop did.
  if (std::optional<APInt> trips = loop.getStaticTripCount();
      factor > 1 && (!trips || trips->urem(factor)))
    return renumber(rewriter, loop, createTripCount(rewriter, loop), factor);
  Value step = createSteps(rewriter, loop, factor);
  rewriter.modifyOpInPlace(loop, [&] { loop.setStep(step); });
}

Unrolled TileLoop::rebuild(RewriterBase &rewriter, int64_t factor,
                           BodyBuilder buildBody) const {
  std::optional<APInt> trips = loop.getStaticTripCount();
  if (!ragged && (factor == 1 || (trips && trips->urem(factor) == 0))) {
    replaceBody(rewriter, factor, buildBody);
    return {loop, nullptr};
  }
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(loop);
  scf::ForOp main =
      splitOffGroups(rewriter, loop, factor, buildBody,
                     ragged ? createFullTrips(rewriter) : nullptr);
  eraseDeadOps(rewriter, *main.getBody());
  return {main, loop};
}
