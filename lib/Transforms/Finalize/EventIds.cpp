//===- EventIds.cpp - Event ids that come from a TPipe --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Finalize/Steps.h"
#include "Transforms/RefuseFirst.h"
#include "ascend/Dialect/AscendC/MatmulOps.h"
#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Dialect/AscendC/SyncOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

#include <map>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascendc;

static std::optional<HardEvent> getFlagEvent(Operation *op) {
  if (auto set = dyn_cast<SetFlagOp>(op))
    return set.getEvent();
  if (auto wait = dyn_cast<WaitFlagOp>(op))
    return wait.getEvent();
  return std::nullopt;
}

/// How many ids of `event` the kernel says that it uses.
static int64_t getIdCount(func::FuncOp kernel, HardEvent event) {
  auto counts = kernel->getAttrOfType<DictionaryAttr>(eventIdsAttrName);
  std::optional<PipePair> pair = getPipePair(event);
  auto count =
      counts && pair ? counts.getAs<IntegerAttr>(getName(*pair)) : nullptr;
  return count ? count.getValue().getLimitedValue(INT32_MAX) : 0;
}

DiagnosedSilenceableFailure finalization::checkEventIds(func::FuncOp kernel,
                                                        const Chip &chip) {
  return refuseFirst(kernel, [&](Operation *op) -> DiagnosedSilenceableFailure {
    std::optional<HardEvent> event = getFlagEvent(op);
    if (!event)
      return DiagnosedSilenceableFailure::success();
    int64_t count = getIdCount(kernel, *event);
    int64_t id = getConstantIntValue(op->getOperand(0)).value_or(0);
    if (id < 0 || id >= count || count > chip.eventIds)
      return emitSilenceableFailure(op)
             << "the kernel's " << eventIdsAttrName
             << " does not cover this flag; flags are placed by "
                "transform.ascend.insert_sync";
    return DiagnosedSilenceableFailure::success();
  });
}

/// Whether this is the kind of core that has `event`; null if both kinds do.
static Value createCoreTest(OpBuilder &builder, Location loc, HardEvent event) {
  PipePair pair = *getPipePair(event);
  if (!isOnCubeCore(pair.from) || !isOnCubeCore(pair.to))
    return AscendIsAivOp::create(builder, loc, builder.getI1Type());
  if (!isOnVectorCore(pair.from) || !isOnVectorCore(pair.to))
    return AscendIsAicOp::create(builder, loc, builder.getI1Type());
  return nullptr;
}

/// Takes the ids of `event` before `start`, and gives them back at the end. A
/// core's TPipe has no pool for the other kind's events, and would write past
/// its last one.
static SmallVector<Value> holdIds(RewriterBase &rewriter, func::FuncOp kernel,
                                  Value pipe, Operation *start, HardEvent event,
                                  bool runsOnBothKinds) {
  Location loc = kernel.getLoc();
  Type i32 = rewriter.getI32Type();
  SmallVector<Value> ids(getIdCount(kernel, event));
  rewriter.setInsertionPoint(start);
  Value hasEvent =
      runsOnBothKinds ? createCoreTest(rewriter, loc, event) : nullptr;
  scf::IfOp guard;
  if (hasEvent) {
    guard = scf::IfOp::create(rewriter, loc, SmallVector<Type>(ids.size(), i32),
                              hasEvent, /*withElseRegion=*/true);
    rewriter.setInsertionPointToStart(guard.elseBlock());
    for (auto [number, id] : llvm::enumerate(ids))
      id = createInteger(rewriter, loc, number, i32);
    scf::YieldOp::create(rewriter, loc, ids);
    rewriter.setInsertionPointToStart(guard.thenBlock());
  }
  for (Value &id : ids)
    id = PipeAllocEventIdOp::create(rewriter, loc, i32, pipe, event);
  if (guard) {
    scf::YieldOp::create(rewriter, loc, ids);
    ids = guard.getResults();
  }

  rewriter.setInsertionPoint(kernel.front().getTerminator());
  if (hasEvent)
    rewriter.setInsertionPointToStart(
        scf::IfOp::create(rewriter, loc, hasEvent, /*withElseRegion=*/false)
            .thenBlock());
  for (Value id : ids)
    PipeReleaseEventIdOp::create(rewriter, loc, pipe, id, event);
  return ids;
}

/// A new TPipe gives out ids lowest first, so those of one event are
/// consecutive and an id that is computed can be added to the first.
void finalization::allocateEventIds(RewriterBase &rewriter, func::FuncOp kernel,
                                    Value pipe, Operation *start) {
  std::map<HardEvent, SmallVector<Operation *>> flags;
  kernel.walk([&](Operation *op) {
    if (std::optional<HardEvent> event = getFlagEvent(op))
      flags[*event].push_back(op);
  });
  bool runsOnBothKinds =
      contains<RegistMatmulObjOp, KfcServerInitOp, AscendIsAicOp, AscendIsAivOp,
               CrossCoreSetFlagOp, CrossCoreWaitFlagOp>(kernel);
  Type i32 = rewriter.getI32Type();
  for (auto &[event, ops] : flags) {
    SmallVector<Value> ids =
        holdIds(rewriter, kernel, pipe, start, event, runsOnBothKinds);
    for (Operation *flag : ops) {
      rewriter.setInsertionPoint(flag);
      Value id =
          convertInteger(rewriter, flag->getLoc(), flag->getOperand(0), i32);
      auto sum = id.getDefiningOp<arith::AddIOp>();
      uint64_t first =
          sum ? getConstantIntValue(sum.getRhs()).value_or(-1) : -1;
      if (std::optional<int64_t> literal = getConstantIntValue(id))
        id = ids[*literal];
      else if (first < ids.size())
        id = arith::AddIOp::create(rewriter, flag->getLoc(), sum.getLhs(),
                                   ids[first]);
      else
        id = arith::AddIOp::create(rewriter, flag->getLoc(), id, ids.front());
      rewriter.modifyOpInPlace(flag, [&] { flag->setOperand(0, id); });
    }
  }
}
