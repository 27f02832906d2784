//===- api.c - Uses each part of the C API, for api.mlir ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend-c/Extension.h"
#include "mlir-c/BuiltinAttributes.h"

#include <stdio.h>

#define REF mlirStringRefCreateFromCString
#define SUCCESS MlirDiagnosedSilenceableFailureSuccess

static void construct(void *name) { printf("construct %s\n", (char *)name); }
static void destruct(void *name) { printf("destruct %s\n", (char *)name); }

typedef struct {
  intptr_t numOps, numValues, numParams;
  MlirOperation ops[8];
  MlirValue values[8];
  MlirAttribute params[8];
} Held;

static void addOp(MlirOperation op, void *held) {
  ((Held *)held)->ops[((Held *)held)->numOps++] = op;
}
static void addValue(MlirValue value, void *held) {
  ((Held *)held)->values[((Held *)held)->numValues++] = value;
}
static void addParam(MlirAttribute param, void *held) {
  ((Held *)held)->params[((Held *)held)->numParams++] = param;
}

/// Gives back its ops, values and params. It consumes only the values.
static MlirDiagnosedSilenceableFailure
echo(MlirOperation op, MlirTransformRewriter rewriter,
     MlirTransformResults results, MlirTransformState state, void *userData) {
  Held held = {};
  mlirTransformStateForEachPayloadOp(state, mlirOperationGetOperand(op, 0),
                                     addOp, &held);
  mlirTransformStateForEachPayloadValue(state, mlirOperationGetOperand(op, 1),
                                        addValue, &held);
  mlirTransformStateForEachParam(
      state, ascendTransformOpGetHandle(op, REF("params")), addParam, &held);
  mlirTransformResultsSetOps(results, mlirOperationGetResult(op, 0),
                             held.numOps, held.ops);
  mlirTransformResultsSetValues(results, mlirOperationGetResult(op, 1),
                                held.numValues, held.values);
  mlirTransformResultsSetParams(results, mlirOperationGetResult(op, 2),
                                held.numParams, held.params);
  return SUCCESS;
}

static void getEchoEffects(MlirOperation op,
                           MlirMemoryEffectInstancesList effects,
                           void *userData) {
  MlirOpOperand read[] = {mlirOperationGetOpOperand(op, 2),
                          mlirOperationGetOpOperand(op, 0)};
  MlirOpOperand consumed = mlirOperationGetOpOperand(op, 1);
  MlirValue results[] = {mlirOperationGetResult(op, 0),
                         mlirOperationGetResult(op, 1),
                         mlirOperationGetResult(op, 2)};
  mlirTransformOnlyReadsHandle(read, 2, effects);
  mlirTransformConsumesHandle(&consumed, 1, effects);
  mlirTransformProducesHandle(results, 3, effects);
  mlirTransformModifiesPayload(effects);
}

static bool allowsRepeats(MlirOperation op, void *userData) {
  return mlirOperationGetDiscardableAttributeByName(op, REF("repeats")).ptr;
}

/// Calls `transform.apply_cse` on its operand.
static MlirDiagnosedSilenceableFailure callCse(MlirOperation op,
                                               MlirTransformRewriter rewriter,
                                               MlirTransformResults results,
                                               MlirTransformState state,
                                               void *userData) {
  Held held = {};
  mlirTransformStateForEachPayloadOp(state, mlirOperationGetOperand(op, 0),
                                     addOp, &held);
  AscendPayloadItem target = {.op = held.ops[0]};
  AscendHandle handle = {mlirTransformAnyOpTypeGet(mlirOperationGetContext(op)),
                         1, &target};
  AscendStep step = {REF("transform.apply_cse"), 1, &handle};
  return ascendTransformStateApplyStep(state, &step, nullptr, nullptr);
}

static void getCseEffects(MlirOperation op,
                          MlirMemoryEffectInstancesList effects,
                          void *userData) {
  MlirOpOperand read = mlirOperationGetOpOperand(op, 0);
  mlirTransformOnlyReadsHandle(&read, 1, effects);
  mlirTransformModifiesPayload(effects);
}

/// Replaces an op by its first operand.
static MlirLogicalResult bypass(MlirRewritePattern pattern, MlirOperation op,
                                MlirPatternRewriter rewriter, void *userData) {
  MlirValue operand = mlirOperationGetOperand(op, 0);
  mlirRewriterBaseReplaceOpWithValues(mlirPatternRewriterAsBase(rewriter), op,
                                      1, &operand);
  return mlirLogicalResultSuccess();
}

static void populateBypass(MlirOperation op, MlirRewritePatternSet patterns,
                           MlirTransformState state, void *userData) {
  Held held = {};
  mlirTransformStateForEachParam(state, mlirOperationGetOperand(op, 0),
                                 addParam, &held);
  MlirRewritePatternCallbacks callbacks = {.matchAndRewrite = bypass};
  mlirRewritePatternSetAdd(patterns, mlirOpRewritePatternCreate(
                                         mlirStringAttrGetValue(held.params[0]),
                                         1, mlirOperationGetContext(op),
                                         callbacks, nullptr, 0, nullptr));
}

static MlirDiagnosedSilenceableFailure
checkArguments(MlirType type, intptr_t numItems, const AscendPayloadItem *items,
               void *userData) {
  for (intptr_t i = 0; i < numItems; ++i)
    if (!mlirValueIsABlockArgument(items[i].value))
      return ascendSilenceableFailure(REF("expected a block argument"),
                                      mlirValueGetLocation(items[i].value));
  return SUCCESS;
}

void ascendExtensionInit(MlirContext context) {
  MlirStringRef name = REF("transform.c.echo");
  MlirStringRef operands[] = {REF("ops"), REF("values"), REF("params")};
  MlirStringRef results[] = {REF("a"), REF("b"), REF("c")};
  ascendTransformOpDeclare(context, name, 3, operands, 3, results);
  mlirTransformOpInterfaceAttachFallbackModel(
      context, name,
      (MlirTransformOpInterfaceCallbacks){construct, destruct, echo,
                                          allowsRepeats, "echo"});
  mlirMemoryEffectsOpInterfaceAttachFallbackModel(
      context, name,
      (MlirMemoryEffectsOpInterfaceCallbacks){.getEffects = getEchoEffects});

  name = REF("transform.c.cse");
  mlirTransformOpInterfaceAttachFallbackModel(
      context, name, (MlirTransformOpInterfaceCallbacks){.apply = callCse});
  mlirMemoryEffectsOpInterfaceAttachFallbackModel(
      context, name,
      (MlirMemoryEffectsOpInterfaceCallbacks){.getEffects = getCseEffects});

  mlirPatternDescriptorOpInterfaceAttachFallbackModel(
      context, REF("transform.c.bypass"),
      (MlirPatternDescriptorOpInterfaceCallbacks){.populatePatternsWithState =
                                                      populateBypass});
  ascendHandleTypeRegister(
      context, REF("transform.c.argument"), AscendHandleKindValues,
      (AscendHandleTypeCallbacks){.checkPayload = checkArguments});
}
