//===- merge_barriers.c - Erases a barrier that its neighbour covers ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend-c/Extension.h"
#include "mlir-c/BuiltinAttributes.h"

#define REF mlirStringRefCreateFromCString

/// Values of Ascend C's `pipe_t`.
enum { NotABarrier = -1, PipeAll = 6 };

static int64_t getPipe(MlirOperation op) {
  if (mlirOperationIsNull(op) ||
      !mlirStringRefEqual(mlirIdentifierStr(mlirOperationGetName(op)),
                          REF("ascendc.pipe_barrier")))
    return NotABarrier;
  return mlirIntegerAttrGetValueInt(
      mlirOperationGetInherentAttributeByName(op, REF("pipe")));
}

static void eraseIfRedundant(MlirOperation op, void *rewriter) {
  int64_t pipe = getPipe(op), next = getPipe(mlirOperationGetNextInBlock(op));
  if (pipe != NotABarrier && (next == pipe || next == PipeAll))
    mlirRewriterBaseEraseOp(*(MlirRewriterBase *)rewriter, op);
}

static MlirDiagnosedSilenceableFailure
apply(MlirOperation op, MlirTransformRewriter rewriter,
      MlirTransformResults results, MlirTransformState state, void *userData) {
  MlirRewriterBase base = mlirTransformRewriterAsBase(rewriter);
  mlirTransformStateForEachPayloadOp(state, mlirOperationGetOperand(op, 0),
                                     eraseIfRedundant, &base);
  return MlirDiagnosedSilenceableFailureSuccess;
}

static void getEffects(MlirOperation op, MlirMemoryEffectInstancesList effects,
                       void *userData) {
  MlirOpOperand barriers = mlirOperationGetOpOperand(op, 0);
  mlirTransformConsumesHandle(&barriers, 1, effects);
  mlirTransformModifiesPayload(effects);
}

void ascendExtensionInit(MlirContext context) {
  MlirStringRef name = REF("transform.example.merge_barriers");
  MlirStringRef operand = REF("barriers");
  ascendTransformOpDeclare(context, name, 1, &operand, 0, nullptr);
  mlirTransformOpInterfaceAttachFallbackModel(
      context, name, (MlirTransformOpInterfaceCallbacks){.apply = apply});
  mlirMemoryEffectsOpInterfaceAttachFallbackModel(
      context, name,
      (MlirMemoryEffectsOpInterfaceCallbacks){.getEffects = getEffects});
}
