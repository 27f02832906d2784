//===- Application.cpp - One run of a scripted op -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scripting/Application.h"

#include "Scripting/Payload.h"
#include "Scripting/ScriptMemory.h"
#include "ascend/Schedules/HandleChecks.h"
#include "mlir/CAPI/Rewrite.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"

using namespace mlir;
using namespace mlir::ascend;
using transform::MappedValue;

void Application::verifyChanges() {
  if (frame.hasFailed())
    return;
  if (!mayModifyPayload && watcher->getFirstChange())
    return frame.blame("changed the payload, but declared that it only reads",
                       watcher->getFirstChange());
  if (std::optional<Damage> damage = watcher->findDamage())
    frame.blame("left invalid IR: " + damage->reason, damage->loc);
}

static bool writesPayload(const MemoryEffects::EffectInstance &effect) {
  return isa<MemoryEffects::Write>(effect.getEffect()) &&
         isa<transform::PayloadIRResource>(effect.getResource());
}

static bool isGivenErasedOp(Operation *op, transform::TransformState &state) {
  if (!isa<transform::ForeachOp>(op->getParentOp()))
    return false;
  // After a replacement in this iteration, only the argument is up to date.
  for (Operation *earlier = op; (earlier = earlier->getPrevNode());)
    if (transform::doesModifyPayload(
            cast<transform::TransformOpInterface>(earlier)))
      return false;
  return llvm::any_of(
      op->getBlock()->getArguments(), [&](BlockArgument argument) {
        return llvm::is_contained(op->getOperands(), argument) &&
               wasErasedByEarlierIteration(state, argument);
      });
}

static void publishResults(Application &application, bool required,
                           transform::TransformResults &results) {
  ScriptedOp op = application.op;
  for (auto [result, payload] :
       llvm::zip(op->getResults(), application.results)) {
    if (!payload && required)
      application.frame.blame("left " + op.describe(result) + " unset");
    if (payload && llvm::any_of(*payload, [&](MappedValue item) {
          return application.watcher->wasErased(item);
        }))
      application.frame.blame("set " + op.describe(result) +
                              " to something that it erased");
    if (!payload || application.frame.hasFailed())
      payload.emplace();
    results.setMappedValues(result, *payload);
  }
}

namespace {
struct TransformModel
    : transform::TransformOpInterface::FallbackModel<TransformModel> {
  DiagnosedSilenceableFailure apply(Operation *op,
                                    transform::TransformRewriter &rewriter,
                                    transform::TransformResults &results,
                                    transform::TransformState &state) const;

  bool allowsRepeatedHandleOperands(Operation *op) const {
    CallbackFrame frame(op);
    return ScriptedOp(op).allowsRepeatedHandleOperands();
  }
};
} // namespace

DiagnosedSilenceableFailure
TransformModel::apply(Operation *op, transform::TransformRewriter &rewriter,
                      transform::TransformResults &results,
                      transform::TransformState &state) const {
  ScriptedOp scripted(op);
  Operation *root = state.getTopLevel();
  CallbackFrame frame(op);
  frame.pin(op);
  frame.pin(root);

  if (isGivenErasedOp(op, state)) {
    frame.blame(
        "was given an op that an earlier iteration of 'foreach' erased");
    return frame.conclude();
  }

  ScriptMemory &memory = ScriptMemory::get(state);
  if (!memory.histories.contains(op)) {
    ScriptMemory::History first;
    scripted.getEffects(frame, first.effects);
    if (frame.hasFailed())
      return frame.conclude();
    memory.histories[op] = std::move(first);
  }
  ScriptMemory::History &history = memory.histories[op];

  Application application(scripted, state, frame);
  application.watcher.emplace(rewriter);
  application.mayModifyPayload = llvm::any_of(history.effects, writesPayload);
  // C can bypass the rewriter, and only a look at the whole payload shows that.
  // Looking on runs 1, 2, 4, ... of an op keeps a long `foreach` near linear.
  std::optional<OperationFingerPrint> before;
  if (!application.mayModifyPayload && llvm::isPowerOf2_64(++history.numRuns))
    before.emplace(root);

  const auto &callbacks = *scripted.getDefinition().transform;
  MlirDiagnosedSilenceableFailure returned =
      callbacks.apply(wrap(op), {&rewriter}, {&application}, {&application},
                      callbacks.userData);

  if (returned == MlirDiagnosedSilenceableFailureDefiniteFailure)
    return frame.conclude(returned);
  application.verifyChanges();
  if (before && !frame.hasFailed() && *before != OperationFingerPrint(root))
    frame.blame("changed the payload, but declared that it only reads");
  publishResults(application,
                 returned == MlirDiagnosedSilenceableFailureSuccess, results);
  return frame.conclude(returned);
}

void mlirTransformOpInterfaceAttachFallbackModel(
    MlirContext ctx, MlirStringRef opName,
    MlirTransformOpInterfaceCallbacks callbacks) {
  FailureOr<RegisteredOperationName> name =
      attachCallbacks(unwrap(ctx), unwrap(opName), &OpDefinition::transform,
                      callbacks, callbacks.apply ? "" : "apply");
  if (succeeded(name))
    name->attachInterface<TransformModel>();
}

MlirRewriterBase mlirTransformRewriterAsBase(MlirTransformRewriter rewriter) {
  return wrap(static_cast<transform::TransformRewriter *>(rewriter.ptr));
}

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

template <typename Wrapped>
static void setResult(MlirTransformResults results, MlirValue handle,
                      AscendHandleKind kind, ArrayRef<Wrapped> items) {
  Application &application = *static_cast<Application *>(results.ptr);
  ScriptedOp op = application.op;
  auto result = dyn_cast_if_present<OpResult>(unwrap(handle));
  if (!result || result.getOwner() != op)
    return application.frame.blame(
        "set a value that is not one of its results");
  AscendHandleKind expected = *getHandleKind(result.getType());
  if (kind != expected)
    return application.frame.blame("set " + op.describe(result) + " to " +
                                   getName(kind) + ", but its type holds " +
                                   getName(expected));
  auto &payload = application.results[result.getResultNumber()].emplace();
  for (Wrapped item : items) {
    if (!item.ptr)
      return application.frame.blame("put a null in " + op.describe(result));
    payload.push_back(unwrap(item));
  }
}

void mlirTransformResultsSetOps(MlirTransformResults results, MlirValue result,
                                intptr_t numOps, MlirOperation *ops) {
  setResult(results, result, AscendHandleKindOps, ArrayRef(ops, numOps));
}

void mlirTransformResultsSetValues(MlirTransformResults results,
                                   MlirValue result, intptr_t numValues,
                                   MlirValue *values) {
  setResult(results, result, AscendHandleKindValues,
            ArrayRef(values, numValues));
}

void mlirTransformResultsSetParams(MlirTransformResults results,
                                   MlirValue result, intptr_t numParams,
                                   MlirAttribute *params) {
  setResult(results, result, AscendHandleKindParams,
            ArrayRef(params, numParams));
}

//===----------------------------------------------------------------------===//
// State
//===----------------------------------------------------------------------===//

static void forEachItem(MlirTransformState state, MlirValue wrapped,
                        AscendHandleKind kind,
                        function_ref<void(AscendPayloadItem)> visit) {
  Application &application = Application::from(state);
  Value handle = unwrap(wrapped);
  if (!llvm::is_contained(application.op->getOperands(), handle))
    return application.frame.blame(
        "read a value that is not one of its operands");
  AscendHandleKind held = *getHandleKind(handle.getType());
  if (kind != held)
    return application.frame.blame("read " + getName(kind) +
                                   " from an operand that holds " +
                                   getName(held));

  // A visit may erase what is yet to come.
  std::optional<ChangeWatcher> &watcher = application.watcher;
  uint64_t start = watcher ? watcher->getNumErasures() : 0;
  for (MappedValue item : getPayload(application.state, handle))
    if (!watcher || !watcher->wasErasedSince(item, start))
      visit(wrapItem(item));
}

void mlirTransformStateForEachPayloadOp(MlirTransformState state,
                                        MlirValue value,
                                        MlirOperationCallback callback,
                                        void *userData) {
  forEachItem(state, value, AscendHandleKindOps,
              [&](AscendPayloadItem item) { callback(item.op, userData); });
}

void mlirTransformStateForEachPayloadValue(MlirTransformState state,
                                           MlirValue value,
                                           MlirValueCallback callback,
                                           void *userData) {
  forEachItem(state, value, AscendHandleKindValues,
              [&](AscendPayloadItem item) { callback(item.value, userData); });
}

void mlirTransformStateForEachParam(MlirTransformState state, MlirValue value,
                                    MlirAttributeCallback callback,
                                    void *userData) {
  forEachItem(state, value, AscendHandleKindParams,
              [&](AscendPayloadItem item) { callback(item.param, userData); });
}

MlirOperation ascendTransformStateGetPayloadRoot(MlirTransformState state) {
  return wrap(Application::from(state).state.getTopLevel());
}

bool ascendTransformStateMayModifyPayload(MlirTransformState state) {
  return Application::from(state).mayModifyPayload;
}
