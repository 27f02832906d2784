//===- Transform.h - Transform ops implemented by callbacks ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What upstream's mlir-c gained after MLIR 22, under upstream's names and with
// upstream's argument shapes. Extension.h has what goes beyond it.

#ifndef ASCEND_C_TRANSFORM_H
#define ASCEND_C_TRANSFORM_H

#include "mlir-c/Dialect/Transform.h"
#include "mlir-c/IR.h"
#include "mlir-c/Rewrite.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DEFINE_C_API_STRUCT(name, storage)                                     \
  struct name {                                                                \
    storage *ptr;                                                              \
  };                                                                           \
  typedef struct name name

/// Each is valid until the callback that received it returns.
DEFINE_C_API_STRUCT(MlirMemoryEffectInstancesList, void);
DEFINE_C_API_STRUCT(MlirTransformResults, void);
DEFINE_C_API_STRUCT(MlirTransformRewriter, void);
DEFINE_C_API_STRUCT(MlirTransformState, void);

#undef DEFINE_C_API_STRUCT

typedef enum {
  MlirDiagnosedSilenceableFailureSuccess,
  /// The op does not apply, and has left the payload as it was.
  MlirDiagnosedSilenceableFailureSilenceableFailure,
  /// The payload may be damaged; the script stops.
  MlirDiagnosedSilenceableFailureDefiniteFailure
} MlirDiagnosedSilenceableFailure;

//===----------------------------------------------------------------------===//
// Attaching interfaces
//===----------------------------------------------------------------------===//
//
// The first attachment to a new `transform.*` name registers the op. A name
// that cannot be used is reported as an error on the context. `construct` runs
// on attachment and `destruct` when the context is destroyed.

typedef struct {
  void (*construct)(void *userData);
  void (*destruct)(void *userData);
  /// Required. On success it must have set every result.
  MlirDiagnosedSilenceableFailure (*apply)(MlirOperation op,
                                           MlirTransformRewriter rewriter,
                                           MlirTransformResults results,
                                           MlirTransformState state,
                                           void *userData);
  /// Whether a consumed handle may list a payload op twice. No, if null.
  bool (*allowsRepeatedHandleOperands)(MlirOperation op, void *userData);
  void *userData;
} MlirTransformOpInterfaceCallbacks;

MLIR_CAPI_EXPORTED void mlirTransformOpInterfaceAttachFallbackModel(
    MlirContext ctx, MlirStringRef opName,
    MlirTransformOpInterfaceCallbacks callbacks);

typedef struct {
  void (*construct)(void *userData);
  void (*destruct)(void *userData);
  /// Required. It must name every operand and result.
  void (*getEffects)(MlirOperation op, MlirMemoryEffectInstancesList effects,
                     void *userData);
  void *userData;
} MlirMemoryEffectsOpInterfaceCallbacks;

/// Every op that has an `apply` needs this too.
MLIR_CAPI_EXPORTED void mlirMemoryEffectsOpInterfaceAttachFallbackModel(
    MlirContext ctx, MlirStringRef opName,
    MlirMemoryEffectsOpInterfaceCallbacks callbacks);

typedef struct {
  void (*construct)(void *userData);
  void (*destruct)(void *userData);
  void (*populatePatterns)(MlirOperation op, MlirRewritePatternSet patterns,
                           void *userData);
  /// Preferred when it is set. One of the two is required.
  void (*populatePatternsWithState)(MlirOperation op,
                                    MlirRewritePatternSet patterns,
                                    MlirTransformState state, void *userData);
  void *userData;
} MlirPatternDescriptorOpInterfaceCallbacks;

/// Makes an op for the body of `transform.apply_patterns`.
MLIR_CAPI_EXPORTED void mlirPatternDescriptorOpInterfaceAttachFallbackModel(
    MlirContext ctx, MlirStringRef opName,
    MlirPatternDescriptorOpInterfaceCallbacks callbacks);

//===----------------------------------------------------------------------===//
// Inside `apply`
//===----------------------------------------------------------------------===//

MLIR_CAPI_EXPORTED MlirRewriterBase
mlirTransformRewriterAsBase(MlirTransformRewriter rewriter);

/// Each sets a result of the op being applied, whose type must be of that kind.
MLIR_CAPI_EXPORTED void mlirTransformResultsSetOps(MlirTransformResults results,
                                                   MlirValue result,
                                                   intptr_t numOps,
                                                   MlirOperation *ops);
MLIR_CAPI_EXPORTED void
mlirTransformResultsSetValues(MlirTransformResults results, MlirValue result,
                              intptr_t numValues, MlirValue *values);
MLIR_CAPI_EXPORTED void
mlirTransformResultsSetParams(MlirTransformResults results, MlirValue result,
                              intptr_t numParams, MlirAttribute *params);

typedef void (*MlirOperationCallback)(MlirOperation, void *userData);
typedef void (*MlirValueCallback)(MlirValue, void *userData);
typedef void (*MlirAttributeCallback)(MlirAttribute, void *userData);

/// Each visits what an operand of the op holds. The callback may rewrite the
/// payload: what it erases is skipped.
MLIR_CAPI_EXPORTED void
mlirTransformStateForEachPayloadOp(MlirTransformState state, MlirValue value,
                                   MlirOperationCallback callback,
                                   void *userData);
MLIR_CAPI_EXPORTED void
mlirTransformStateForEachPayloadValue(MlirTransformState state, MlirValue value,
                                      MlirValueCallback callback,
                                      void *userData);
MLIR_CAPI_EXPORTED void
mlirTransformStateForEachParam(MlirTransformState state, MlirValue value,
                               MlirAttributeCallback callback, void *userData);

//===----------------------------------------------------------------------===//
// Inside `getEffects`
//===----------------------------------------------------------------------===//

MLIR_CAPI_EXPORTED MlirOpOperand mlirOperationGetOpOperand(MlirOperation op,
                                                           intptr_t pos);

/// `operands` may be any subset of the op's operands, in any order.
MLIR_CAPI_EXPORTED void
mlirTransformOnlyReadsHandle(MlirOpOperand *operands, intptr_t numOperands,
                             MlirMemoryEffectInstancesList effects);
MLIR_CAPI_EXPORTED void
mlirTransformConsumesHandle(MlirOpOperand *operands, intptr_t numOperands,
                            MlirMemoryEffectInstancesList effects);
MLIR_CAPI_EXPORTED void
mlirTransformProducesHandle(MlirValue *results, intptr_t numResults,
                            MlirMemoryEffectInstancesList effects);
MLIR_CAPI_EXPORTED void
mlirTransformModifiesPayload(MlirMemoryEffectInstancesList effects);
MLIR_CAPI_EXPORTED void
mlirTransformOnlyReadsPayload(MlirMemoryEffectInstancesList effects);

#ifdef __cplusplus
}
#endif

#endif // ASCEND_C_TRANSFORM_H
