//===- mistakes.c - One op for each mistake that mistakes.mlir makes ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend-c/Extension.h"
#include "mlir-c/BuiltinAttributes.h"

#define REF mlirStringRefCreateFromCString
#define SUCCESS MlirDiagnosedSilenceableFailureSuccess

typedef struct {
  MlirOperation op, target;
  MlirRewriterBase rewriter;
  MlirTransformResults results;
} Call;

typedef struct {
  const char *name;
  bool modifies;
  MlirDiagnosedSilenceableFailure (*run)(Call call);
} Mistake;

static MlirDiagnosedSilenceableFailure refuses(Call call) {
  return ascendSilenceableFailure(REF("not this one"),
                                  mlirOperationGetLocation(call.target));
}

static MlirDiagnosedSilenceableFailure fails(Call call) {
  return MlirDiagnosedSilenceableFailureDefiniteFailure;
}

static MlirDiagnosedSilenceableFailure doesNothing(Call call) {
  return SUCCESS;
}

static MlirDiagnosedSilenceableFailure setsNull(Call call) {
  MlirOperation null = {};
  mlirTransformResultsSetOps(call.results, mlirOperationGetResult(call.op, 0),
                             1, &null);
  return SUCCESS;
}

static MlirDiagnosedSilenceableFailure erases(Call call) {
  mlirRewriterBaseEraseOp(call.rewriter, call.target);
  return SUCCESS;
}

static MlirDiagnosedSilenceableFailure returnsErased(Call call) {
  erases(call);
  mlirTransformResultsSetOps(call.results, mlirOperationGetResult(call.op, 0),
                             1, &call.target);
  return SUCCESS;
}

static MlirDiagnosedSilenceableFailure marks(Call call) {
  mlirOperationSetDiscardableAttributeByName(
      call.target, REF("seen"),
      mlirUnitAttrGet(mlirOperationGetContext(call.op)));
  return SUCCESS;
}

static Mistake mistakes[] = {
    {"transform.bad.refuses", false, refuses},
    {"transform.bad.fails", false, fails},
    {"transform.bad.leaves_unset", false, doesNothing},
    {"transform.bad.sets_null", false, setsNull},
    {"transform.bad.returns_erased", true, returnsErased},
    {"transform.bad.erases", true, erases},
    {"transform.bad.erases_while_reading", false, erases},
    {"transform.bad.marks_while_reading", false, marks},
};

static void keepLast(MlirOperation op, void *last) {
  *(MlirOperation *)last = op;
}

static MlirDiagnosedSilenceableFailure
apply(MlirOperation op, MlirTransformRewriter rewriter,
      MlirTransformResults results, MlirTransformState state, void *mistake) {
  Call call = {op, {}, mlirTransformRewriterAsBase(rewriter), results};
  mlirTransformStateForEachPayloadOp(state, mlirOperationGetOperand(op, 0),
                                     keepLast, &call.target);
  return ((Mistake *)mistake)->run(call);
}

static void getEffects(MlirOperation op, MlirMemoryEffectInstancesList effects,
                       void *mistake) {
  MlirOpOperand operand = mlirOperationGetOpOperand(op, 0);
  mlirTransformOnlyReadsHandle(&operand, 1, effects);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); ++i) {
    MlirValue result = mlirOperationGetResult(op, i);
    mlirTransformProducesHandle(&result, 1, effects);
  }
  if (((Mistake *)mistake)->modifies)
    mlirTransformModifiesPayload(effects);
  else
    mlirTransformOnlyReadsPayload(effects);
}

static MlirLogicalResult lie(MlirRewritePattern pattern, MlirOperation op,
                             MlirPatternRewriter rewriter, void *userData) {
  return mlirLogicalResultSuccess();
}

static void populate(MlirOperation op, MlirRewritePatternSet patterns,
                     void *userData) {
  MlirRewritePatternCallbacks callbacks = {.matchAndRewrite = lie};
  mlirRewritePatternSetAdd(
      patterns, mlirOpRewritePatternCreate(REF("arith.addi"), 1,
                                           mlirOperationGetContext(op),
                                           callbacks, nullptr, 0, nullptr));
}

void ascendExtensionInit(MlirContext context) {
  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; ++i) {
    mlirTransformOpInterfaceAttachFallbackModel(
        context, REF(mistakes[i].name),
        (MlirTransformOpInterfaceCallbacks){.apply = apply,
                                            .userData = &mistakes[i]});
    mlirMemoryEffectsOpInterfaceAttachFallbackModel(
        context, REF(mistakes[i].name),
        (MlirMemoryEffectsOpInterfaceCallbacks){.getEffects = getEffects,
                                                .userData = &mistakes[i]});
  }
  mlirPatternDescriptorOpInterfaceAttachFallbackModel(
      context, REF("transform.bad.lying_pattern"),
      (MlirPatternDescriptorOpInterfaceCallbacks){.populatePatterns =
                                                      populate});
}
