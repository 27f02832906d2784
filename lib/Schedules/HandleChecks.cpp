//===- HandleChecks.cpp - Finds uses of consumed handles ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Schedules/HandleChecks.h"

#include "TransformOps/Extension.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Dialect/Transform/Interfaces/MatchInterfaces.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::transform;

namespace {
/// The interpreter has no hook between ops, so this one checks the next.
class CheckHandlesOp
    : public Op<CheckHandlesOp, OpTrait::ZeroOperands, OpTrait::ZeroResults,
                OpTrait::ZeroRegions, TransformOpInterface::Trait,
                MatchOpInterface::Trait, MemoryEffectOpInterface::Trait> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckHandlesOp)
  using Op::Op;

  static StringRef getOperationName() {
    return "transform.ascend_check_handles";
  }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &) {}

  DiagnosedSilenceableFailure apply(TransformRewriter &, TransformResults &,
                                    TransformState &state) {
    auto next =
        dyn_cast_if_present<TransformOpInterface>((*this)->getNextNode());
    return next && failed(checkHandles(state, next))
               ? DiagnosedSilenceableFailure::definiteFailure()
               : DiagnosedSilenceableFailure::success();
  }
};

/// The handles of one run that are no longer valid.
class StaleHandles : public TransformState::Extension {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StaleHandles)
  explicit StaleHandles(TransformState &state) : Extension(state) {}

  void renew(ValueRange handles) {
    for (Value handle : handles)
      causes.erase(handle);
  }
  LogicalResult requireValid(OpOperand &use) const;
  void consume(OpOperand &use);

private:
  struct Cause {
    Location consumer;
    unsigned operand;
    std::optional<Location> payload;
  };

  void invalidate(Value payload, Cause cause);
  void invalidate(Operation *root, Cause cause, DenseSet<Operation *> &seen);

  DenseMap<Value, Cause> causes;
};
} // namespace

LogicalResult StaleHandles::requireValid(OpOperand &use) const {
  auto found = causes.find(use.get());
  if (found == causes.end())
    return success();
  const Cause &cause = found->second;
  InFlightDiagnostic error = emitError(
      use.getOwner()->getLoc(),
      "op uses a handle invalidated by a previously executed transform op");
  error.attachNote(use.get().getLoc()) << "handle to invalidated ops";
  error.attachNote(cause.consumer)
      << "invalidated by this transform op that consumes its operand #"
      << cause.operand
      << ", and with it all handles to that payload or into it";
  if (cause.payload)
    error.attachNote(cause.payload) << "the handle held this";
  return error;
}

void StaleHandles::invalidate(Value payload, Cause cause) {
  SmallVector<Value> handles;
  (void)getTransformState().getHandlesForPayloadValue(payload, handles);
  cause.payload = payload.getLoc();
  for (Value handle : handles)
    causes.try_emplace(handle, cause);
  // Upstream remembers consumed value handles until the value is replaced.
  if (constexpr size_t maxRemembered = 16; handles.size() > maxRemembered)
    (void)replacePayloadValue(payload, payload);
}

void StaleHandles::invalidate(Operation *root, Cause cause,
                              DenseSet<Operation *> &seen) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getNumRegions() && !seen.insert(op).second)
      return WalkResult::skip();
    SmallVector<Value> handles;
    (void)getTransformState().getHandlesForPayloadOp(op, handles);
    cause.payload = op->getLoc();
    for (Value handle : handles)
      causes.try_emplace(handle, cause);
    for (Value result : op->getResults())
      invalidate(result, cause);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          invalidate(argument, cause);
    return WalkResult::advance();
  });
}

void StaleHandles::consume(OpOperand &use) {
  const TransformState &state = getTransformState();
  Value handle = use.get();
  Cause cause{use.getOwner()->getLoc(), use.getOperandNumber()};
  DenseSet<Operation *> seen;
  if (isa<TransformHandleTypeInterface>(handle.getType()))
    for (Operation *op : state.getPayloadOps(handle))
      invalidate(op, cause, seen);
  if (isa<TransformValueHandleTypeInterface>(handle.getType()))
    for (Value value : state.getPayloadValues(handle)) {
      invalidate(value, cause);
      if (Operation *definition = value.getDefiningOp())
        invalidate(definition, cause, seen);
      else
        for (Operation &op : *value.getParentBlock())
          invalidate(&op, cause, seen);
    }
  causes.try_emplace(handle, cause);
}

/// Most ops would touch an entry again after they have erased it, as itself or
/// as part of an earlier one.
static LogicalResult requireSeparateEntries(const TransformState &state,
                                            OpOperand &use) {
  auto op = cast<TransformOpInterface>(use.getOwner());
  SmallVector<SmallVector<MappedValue>> entries;
  transform::detail::prepareValueMappings(entries, use.get(), state);
  bool takesEachInTurn = op->hasTrait<TransformEachOpTrait>();
  DenseSet<MappedValue> earlier;
  for (MappedValue entry : entries.front()) {
    if (!earlier.insert(entry).second && !op.allowsRepeatedHandleOperands())
      return emitError(op.getLoc(), "a handle passed as operand #")
             << use.getOperandNumber()
             << " and consumed by this operation points to a payload entity "
                "more than once";
    auto *inner = dyn_cast<Operation *>(entry);
    for (Operation *outer = inner;
         takesEachInTurn && outer && (outer = outer->getParentOp());)
      if (earlier.contains(outer))
        return transform::detail::checkNestedConsumption(op.getLoc(),
                                                         {outer, inner});
  }
  return success();
}

bool ascend::wasErasedByEarlierIteration(const TransformState &state,
                                         BlockArgument argument) {
  auto loop = dyn_cast<ForeachOp>(argument.getOwner()->getParentOp());
  if (!loop || !isa<TransformHandleTypeInterface>(argument.getType()))
    return false;
  return llvm::any_of(state.getPayloadOps(argument), [&](Operation *payload) {
    SmallVector<Value> holders;
    (void)state.getHandlesForPayloadOp(payload, holders);
    return !llvm::is_contained(holders,
                               loop.getTargets()[argument.getArgNumber()]);
  });
}

LogicalResult ascend::checkHandles(TransformState &state,
                                   TransformOpInterface op) {
  auto *stale = state.getExtension<StaleHandles>();
  if (!stale)
    stale = &state.addExtension<StaleHandles>();

  // A block may run again, with new payloads.
  stale->renew(op->getResults());
  Operation *previous = op->getPrevNode();
  if (!previous || (isa<CheckHandlesOp>(previous) && !previous->getPrevNode()))
    for (BlockArgument argument : op->getBlock()->getArguments()) {
      stale->renew(argument);
      if (wasErasedByEarlierIteration(state, argument))
        return emitError(argument.getLoc(),
                         "this was given an op that an earlier iteration of "
                         "'foreach' erased");
    }

  for (OpOperand &use : op->getOpOperands())
    if (failed(stale->requireValid(use)))
      return failure();
  for (OpOperand *consumed : op.getConsumedHandleOpOperands()) {
    if (failed(requireSeparateEntries(state, *consumed)))
      return failure();
    stale->consume(*consumed);
    for (OpOperand &use :
         op->getOpOperands().drop_front(consumed->getOperandNumber() + 1))
      if (!op.allowsRepeatedHandleOperands() &&
          failed(stale->requireValid(use)))
        return failure();
  }
  return success();
}

void ascend::insertHandleChecks(ModuleOp script) {
  script.walk([](TransformOpInterface op) {
    // Other blocks hold declarations, which do not run in order.
    if (!op->getBlock()->back().hasTrait<OpTrait::IsTerminator>())
      return;
    OpBuilder builder(op);
    builder.create(op.getLoc(),
                   builder.getStringAttr(CheckHandlesOp::getOperationName()),
                   {});
  });
}

void ascend::registerHandleChecks(DialectRegistry &registry) {
  addTransformOps<CheckHandlesOp>(registry);
}
