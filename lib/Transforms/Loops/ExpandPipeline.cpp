//===- ExpandPipeline.cpp - Lets the early stages of a loop run ahead -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Every early stage is guarded by the trip count. That needs no epilogue, and
// is right for a loop that is shorter than the pipeline, or empty.

#include "ascend/Transforms/Buffers.h"
#include "ascend/Transforms/Loops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
class Expander {
public:
  Expander(RewriterBase &rewriter, const PipelinePlan &plan)
      : rewriter(rewriter), plan(plan), loop(plan.loop),
        location(loop.getLoc()) {}

  void run();

private:
  void emitStage(int64_t lead, Value iteration);
  void cloneSlice(ArrayRef<Operation *> ops, const DenseSet<Operation *> &slice,
                  Value iteration, IRMapping &mapping);

  RewriterBase &rewriter;
  const PipelinePlan &plan;
  scf::ForOp loop;
  Location location;
  Value trips;
  /// The body as it was.
  SmallVector<Operation *> body;
};
} // namespace

static SmallVector<Operation *> listOps(Block &block) {
  return SmallVector<Operation *>(
      llvm::make_pointer_range(block.without_terminator()));
}

void Expander::cloneSlice(ArrayRef<Operation *> ops,
                          const DenseSet<Operation *> &slice, Value iteration,
                          IRMapping &mapping) {
  for (Operation *op : ops) {
    if (!slice.contains(op))
      continue;
    if (plan.rings.contains(op)) {
      mapping.map(
          op->getResult(0),
          SlotOp::create(rewriter, op->getLoc(), op->getResult(0), iteration));
      continue;
    }
    if (!isLookedThrough(op)) {
      rewriter.clone(*op, mapping);
      continue;
    }
    auto branch = cast<scf::IfOp>(op);
    auto copy = scf::IfOp::create(
        rewriter, op->getLoc(), mapping.lookupOrDefault(branch.getCondition()),
        /*withElseRegion=*/branch.elseBlock());
    OpBuilder::InsertionGuard guard(rewriter);
    for (auto [from, to] :
         llvm::zip_equal(branch->getRegions(), copy->getRegions()))
      if (!from.empty()) {
        rewriter.setInsertionPointToStart(&to.front());
        cloneSlice(listOps(from.front()), slice, iteration, mapping);
      }
  }
}

void Expander::emitStage(int64_t lead, Value iteration) {
  if (plan.slices[lead].empty())
    return;
  Value exists = rewriter.createOrFold<arith::CmpIOp>(
      location, arith::CmpIPredicate::slt, iteration, trips);
  if (isZeroInteger(exists))
    return;
  std::optional<OpBuilder::InsertionGuard> guard;
  if (!getConstantIntValue(exists)) {
    auto branch = scf::IfOp::create(rewriter, location, exists);
    guard.emplace(rewriter);
    rewriter.setInsertionPointToStart(branch.thenBlock());
  }
  IRMapping mapping;
  mapping.map(loop.getInductionVar(),
              createInductionValue(rewriter, loop, iteration));
  cloneSlice(body, plan.slices[lead], iteration, mapping);
}

void Expander::run() {
  OpBuilder::InsertionGuard guard(rewriter);
  body = listOps(*loop.getBody());
  Value counter = loop.getInductionVar();
  auto indexUses = llvm::to_vector(llvm::make_pointer_range(counter.getUses()));
  DenseMap<Operation *, SmallVector<OpOperand *>> ringUses;
  for (auto [buffer, slots] : plan.rings)
    llvm::append_range(ringUses[buffer],
                       llvm::make_pointer_range(buffer->getUses()));

  rewriter.setInsertionPoint(loop);
  trips = createTripCount(rewriter, loop);
  Value zero = createLoopConstant(rewriter, loop, 0),
        one = createLoopConstant(rewriter, loop, 1);
  for (int64_t time = -plan.maxLead; time < 0; ++time)
    for (int64_t lead = plan.maxLead; lead >= -time; --lead)
      emitStage(lead, createLoopConstant(rewriter, loop, time + lead));

  rewriter.setInsertionPoint(body.front());
  for (int64_t lead = plan.maxLead; lead > 0; --lead)
    emitStage(lead,
              arith::AddIOp::create(rewriter, location, counter,
                                    createLoopConstant(rewriter, loop, lead)));

  // What is left is the last stage. The loop now counts iterations.
  auto redirect = [&](ArrayRef<OpOperand *> uses, Value value) {
    for (OpOperand *use : uses)
      rewriter.modifyOpInPlace(use->getOwner(), [&] { use->set(value); });
  };
  redirect(indexUses, createInductionValue(rewriter, loop, counter));
  for (auto [op, slots] : plan.rings) {
    auto buffer = cast<BufferOp>(op);
    rewriter.setInsertionPoint(buffer);
    redirect(ringUses[buffer],
             SlotOp::create(rewriter, buffer.getLoc(), buffer, counter));
    rewriter.moveOpBefore(buffer, one.getDefiningOp());
    setSlots(rewriter, buffer, std::max<int64_t>(slots, buffer.getSlots()));
  }
  rewriter.modifyOpInPlace(loop, [&] {
    loop.setLowerBound(zero);
    loop.setUpperBound(trips);
    loop.setStep(one);
  });

  // Whatever used a result of an op that moved has moved too.
  SetVector<Operation *> doomed(llvm::from_range, plan.moved);
  for (size_t index = 0; index < doomed.size(); ++index)
    for (Operation *user : doomed[index]->getUsers()) {
      while (user->getParentOp() != loop &&
             !isLookedThrough(user->getParentOp()))
        user = user->getParentOp();
      doomed.insert(user);
    }
  SmallVector<Operation *> order;
  loop.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!doomed.contains(op))
      return WalkResult::advance();
    order.push_back(op);
    return WalkResult::skip();
  });
  for (Operation *op : llvm::reverse(order))
    rewriter.eraseOp(op);
  eraseDeadOps(rewriter, *loop.getBody());
}

void ascend::expandPipeline(RewriterBase &rewriter, const PipelinePlan &plan) {
  if (plan.maxLead)
    Expander(rewriter, plan).run();
}
