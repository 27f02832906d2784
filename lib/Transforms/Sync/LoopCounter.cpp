//===- LoopCounter.cpp - The count that slots and event ids rotate on -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Sync/LoopCounter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend::sync;

Value ConstantPool::get(int64_t value) {
  Value &constant = constants[value];
  if (!constant) {
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPointToStart(&kernel.getBody().front());
    constant =
        arith::ConstantIntOp::create(rewriter, kernel.getLoc(), value, 32);
  }
  return constant;
}

Value LoopCounter::createStandIn() {
  return UnrealizedConversionCastOp::create(rewriter, loop->getLoc(),
                                            rewriter.getI32Type(), ValueRange())
      .getResult(0);
}

Value LoopCounter::get() {
  if (!current) {
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPointToStart(cast<scf::ForOp>(loop).getBody());
    current = createStandIn();
    preamble = current.getDefiningOp();
  }
  return current;
}

Operation *LoopCounter::getOutermostLoop() const {
  Operation *outermost = loop;
  for (unsigned level = 0; level < nestLevels; ++level)
    outermost = outermost->getParentOp();
  return outermost;
}

Operation *LoopCounter::getEnd() {
  if (!last) {
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPointAfter(getOutermostLoop());
    last = createStandIn();
  }
  return last.getDefiningOp();
}

Value LoopCounter::createId(Value count, int first, int ahead, int period) {
  Location location = loop->getLoc();
  auto plus = [&](Value value, int64_t addend) -> Value {
    return addend ? arith::AddIOp::create(rewriter, location, value,
                                          constants.get(addend))
                  : value;
  };
  if (period)
    count = arith::RemSIOp::create(rewriter, location, plus(count, ahead),
                                   constants.get(period));
  return plus(count, first);
}

Value LoopCounter::getId(int first, int ahead, int period) {
  if (period == 1)
    return constants.get(first);
  Value &id = ids[{first, ahead % period, period}];
  if (id)
    return id;
  Value base = first ? getId(0, ahead, period) : get();
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPointAfter(preamble);
  id = createId(base, first, ahead % period, first ? 0 : period);
  preamble = id.getDefiningOp();
  return id;
}

Value LoopCounter::getIdAfterLoop(int first, int ahead, int period) {
  get();
  return createId(getEnd()->getResult(0), first, ahead, period);
}

/// Gives `loop` one more carried value, and returns the new loop.
static scf::ForOp carry(RewriterBase &rewriter, scf::ForOp loop, Value initial,
                        function_ref<Value(Value)> getNext) {
  auto yield = [&](OpBuilder &, Location, ArrayRef<BlockArgument> arguments) {
    return SmallVector<Value>{getNext(arguments.front())};
  };
  return cast<scf::ForOp>(
      loop.replaceWithAdditionalYields(
              rewriter, initial, /*replaceInitOperandUsesInLoop=*/false, yield)
          ->getOperation());
}

void LoopCounter::materialize() {
  Value count, total;
  if (current) {
    // An earlier counter may have replaced the loop.
    auto counted = cast<scf::ForOp>(current.getParentBlock()->getParentOp());
    Location location = counted.getLoc();
    Value zero = constants.get(0);
    if (!nestLevels && !counted.getUnsignedCmp() &&
        isZeroInteger(counted.getLowerBound()) &&
        isOneInteger(counted.getStep()) &&
        counted.getStep().getType().isSignlessInteger(32)) {
      count = counted.getInductionVar();
      // The checker can follow this, unlike a long formula of the bound.
      if (last && !last.use_empty()) {
        counted = carry(rewriter, counted, zero, [&](Value) {
          return arith::AddIOp::create(rewriter, location, count,
                                       constants.get(1));
        });
        count = counted.getInductionVar();
        total = counted.getResults().back();
      }
    } else {
      counted = carry(rewriter, counted, zero, [&](Value carried) {
        return arith::AddIOp::create(rewriter, location, carried,
                                     constants.get(1));
      });
      count = counted.getRegionIterArgs().back();
      for (unsigned level = 0; level < nestLevels; ++level) {
        scf::ForOp inner = counted;
        counted = carry(rewriter, cast<scf::ForOp>(inner->getParentOp()), zero,
                        [&](Value carried) {
                          rewriter.modifyOpInPlace(inner, [&] {
                            inner->getOpOperands().back().set(carried);
                          });
                          return inner.getResults().back();
                        });
      }
      total = counted.getResults().back();
    }
    rewriter.replaceOp(current.getDefiningOp(), count);
  }
  if (total && last)
    rewriter.replaceOp(last.getDefiningOp(), total);
  else if (last)
    rewriter.eraseOp(last.getDefiningOp());
}
