//===- Steps.cpp - Lets a callback apply other transform ops --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scripting/Application.h"
#include "Scripting/Payload.h"
#include "Scripting/ScriptMemory.h"
#include "ascend/Schedules/HandleChecks.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"

using namespace mlir;
using namespace mlir::ascend;
using transform::MappedValue;

/// Builds a detached `transform.sequence` whose body takes the step's operands
/// and holds the step. The interpreter sees through a sequence, so the script's
/// own handles are tracked and invalidated as the step requires.
static OwningOpRef<Operation *> buildScript(Location loc, OperationName name,
                                            const AscendStep &step) {
  OperationState sequence(loc, transform::SequenceOp::getOperationName());
  Block &body = sequence.addRegion()->emplaceBlock();
  OperationState state(loc, name);
  for (const AscendHandle &operand : ArrayRef(step.operands, step.numOperands))
    state.addOperands(body.addArgument(unwrap(operand.type), loc));
  for (MlirNamedAttribute named : ArrayRef(step.attributes, step.numAttributes))
    state.addAttribute(unwrap(named.name), unwrap(named.attribute));
  for (MlirType type : ArrayRef(step.resultTypes, step.numResults))
    state.addTypes(unwrap(type));
  body.push_back(Operation::create(state));
  // An op may verify that it is not last.
  OpBuilder builder(loc.getContext());
  builder.setInsertionPointToEnd(&body);
  transform::YieldOp::create(builder, loc);
  return Operation::create(sequence);
}

/// Why the application cannot run `step` now.
static std::optional<std::string> findObstacle(Application &application,
                                               Operation *step) {
  auto transformOp = dyn_cast<transform::TransformOpInterface>(step);
  if (!transformOp)
    return "it is not a transform op";
  if (!llvm::all_of(step->getOperandTypes(), getHandleKind) ||
      !llvm::all_of(step->getResultTypes(), getHandleKind))
    return "its operands and results must be handles or parameters";
  if (std::optional<Damage> damage = findVerifierError(step))
    return damage->reason;
  if (!transform::doesModifyPayload(transformOp))
    return std::nullopt;
  if (!application.mayModifyPayload)
    return "it changes the payload, and the caller declared that it only reads";
  // Nothing would tell us that the step had erased what they hold.
  for (const auto &result : application.results)
    if (result && !result->empty() && !isa<Attribute>(result->front()))
      return "set results after the last step that changes the payload";
  return std::nullopt;
}

static LogicalResult mapOperands(Application &application, Block &body,
                                 const AscendStep &step) {
  for (auto [argument, operand] : llvm::zip(
           body.getArguments(), ArrayRef(step.operands, step.numOperands))) {
    AscendHandleKind kind = *getHandleKind(argument.getType());
    SmallVector<MappedValue> payload;
    for (AscendPayloadItem item : ArrayRef(operand.items, operand.numItems)) {
      payload.push_back(unwrapItem(item, kind));
      if (!payload.back() || application.watcher->wasErased(payload.back())) {
        application.frame.blame(
            "must give live " + getName(kind) + " to operand #" +
            Twine(argument.getArgNumber()) + " of '" + unwrap(step.name) + "'");
        return failure();
      }
    }
    if (failed(application.state.mapBlockArgument(argument, payload)))
      return failure();
  }
  return success();
}

static DiagnosedSilenceableFailure
applyStep(Application &application, const AscendStep &step,
          SmallVectorImpl<SmallVector<MappedValue>> &results) {
  auto cannotCall = [&](const Twine &reason) {
    application.frame.blame("cannot call '" + unwrap(step.name) +
                            "': " + reason);
    return DiagnosedSilenceableFailure::definiteFailure();
  };
  if (!application.watcher)
    return cannotCall("only `apply` can call a step");
  application.verifyChanges();
  if (application.frame.hasFailed())
    return DiagnosedSilenceableFailure::definiteFailure();

  std::optional<RegisteredOperationName> name = RegisteredOperationName::lookup(
      unwrap(step.name), application.op->getContext());
  if (!name)
    return cannotCall("there is no such op");
  OwningOpRef<Operation *> script =
      buildScript(application.op.getLoc(), *name, step);
  Block &body = script->getRegion(0).front();
  if (std::optional<std::string> obstacle =
          findObstacle(application, &body.front()))
    return cannotCall(*obstacle);

  transform::TransformState &state = application.state;
  auto transformOp = cast<transform::TransformOpInterface>(body.front());
  auto scope = state.make_region_scope(script->getRegion(0));
  if (failed(mapOperands(application, body, step)))
    return DiagnosedSilenceableFailure::definiteFailure();
  if (!state.getOptions().getExpensiveChecksEnabled() &&
      failed(checkHandles(state, transformOp)))
    return DiagnosedSilenceableFailure::definiteFailure();
  DiagnosedSilenceableFailure status = state.applyTransform(transformOp);
  application.watcher->forgetErased();
  if (status.succeeded())
    transform::detail::prepareValueMappings(results, transformOp->getResults(),
                                            state);
  ScriptMemory &memory = ScriptMemory::get(state);
  memory.histories.erase(transformOp);
  if (!transform::detail::getConsumedHandleOpOperands(transformOp).empty())
    memory.consumingSteps.push_back(std::move(script));
  return status;
}

MlirDiagnosedSilenceableFailure
ascendTransformStateApplyStep(MlirTransformState state, const AscendStep *step,
                              AscendStepResultCallback callback,
                              void *userData) {
  Application &application = Application::from(state);
  application.frame.clearRefusal();
  SmallVector<SmallVector<MappedValue>> results;
  DiagnosedSilenceableFailure status = applyStep(application, *step, results);
  if (status.isDefiniteFailure()) {
    application.frame.setFailed();
    return MlirDiagnosedSilenceableFailureDefiniteFailure;
  }
  if (status.isSilenceableFailure()) {
    application.frame.refuse(std::move(status));
    return MlirDiagnosedSilenceableFailureSilenceableFailure;
  }
  if (callback)
    for (auto [number, payload] : llvm::enumerate(results))
      for (MappedValue item : payload)
        callback(number, wrapItem(item), userData);
  return MlirDiagnosedSilenceableFailureSuccess;
}

MlirDiagnostic ascendTransformStateGetRefusal(MlirTransformState state) {
  return {Application::from(state).frame.getRefusal()};
}
