//===- Extension.h - What an extension can do beyond upstream's API -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_C_EXTENSION_H
#define ASCEND_C_EXTENSION_H

#include "ascend-c/Transform.h"
#include "mlir-c/Diagnostics.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The function that a library given to `--ascend-extension` defines. It runs
/// once for each context, as the Transform dialect loads. If it reports an
/// error, the tool stops.
MLIR_CAPI_EXPORTED void ascendExtensionInit(MlirContext ctx);

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

/// Names an op's operands and results, so that the verifier rejects any other
/// number of them. An undeclared op takes any number.
MLIR_CAPI_EXPORTED void
ascendTransformOpDeclare(MlirContext ctx, MlirStringRef opName,
                         intptr_t numOperands, const MlirStringRef *operands,
                         intptr_t numResults, const MlirStringRef *results);

/// The operand or result of `op` that was declared as `name`, or null.
MLIR_CAPI_EXPORTED MlirValue ascendTransformOpGetHandle(MlirOperation op,
                                                        MlirStringRef name);

//===----------------------------------------------------------------------===//
// Failures
//===----------------------------------------------------------------------===//

/// Gives the running callback's failure its message, which is shown at the
/// script's op with a note at `payload` (which may be null). Returns the value
/// for the callback to return.
MLIR_CAPI_EXPORTED MlirDiagnosedSilenceableFailure
ascendSilenceableFailure(MlirStringRef message, MlirLocation payload);

/// Likewise, but it stops the script whatever the callback returns. So it also
/// serves callbacks that return no status, and rewrite patterns.
MLIR_CAPI_EXPORTED MlirDiagnosedSilenceableFailure
ascendDefiniteFailure(MlirStringRef message, MlirLocation payload);

/// Whether the running script relies on `op`, so that it must be neither erased
/// nor moved: it holds the script, the payload or a target of the patterns.
MLIR_CAPI_EXPORTED bool ascendOperationIsPinned(MlirOperation op);

//===----------------------------------------------------------------------===//
// Handle types
//===----------------------------------------------------------------------===//

typedef enum {
  AscendHandleKindOps,
  AscendHandleKindValues,
  AscendHandleKindParams
} AscendHandleKind;

/// One thing that a handle holds. The member of the handle's kind is set and
/// the others are null.
typedef struct {
  MlirOperation op;
  MlirValue value;
  MlirAttribute param;
} AscendPayloadItem;

typedef struct {
  void (*construct)(void *userData);
  void (*destruct)(void *userData);
  /// Required. Says whether a handle of `type` may hold `items`.
  MlirDiagnosedSilenceableFailure (*checkPayload)(
      MlirType type, intptr_t numItems, const AscendPayloadItem *items,
      void *userData);
  void *userData;
} AscendHandleTypeCallbacks;

/// Defines the type `!typeName`, for a name such as "transform.demo.copy".
MLIR_CAPI_EXPORTED void
ascendHandleTypeRegister(MlirContext ctx, MlirStringRef typeName,
                         AscendHandleKind kind,
                         AscendHandleTypeCallbacks callbacks);

//===----------------------------------------------------------------------===//
// Calling other transform ops from `apply`
//===----------------------------------------------------------------------===//

MLIR_CAPI_EXPORTED MlirOperation
ascendTransformStateGetPayloadRoot(MlirTransformState state);

/// Whether the op being applied declared that it modifies the payload.
MLIR_CAPI_EXPORTED bool
ascendTransformStateMayModifyPayload(MlirTransformState state);

typedef struct {
  MlirType type;
  intptr_t numItems;
  const AscendPayloadItem *items;
} AscendHandle;

/// One use of a registered transform op that has no regions.
typedef struct {
  MlirStringRef name;
  intptr_t numOperands;
  const AscendHandle *operands;
  intptr_t numAttributes;
  const MlirNamedAttribute *attributes;
  intptr_t numResults;
  const MlirType *resultTypes;
} AscendStep;

typedef void (*AscendStepResultCallback)(intptr_t result,
                                         AscendPayloadItem item,
                                         void *userData);

/// Applies `step` as if the script had it here, and on success visits what its
/// results hold (`callback` may be null). Returning its status from `apply`
/// passes its refusal on. Set the op's own results after the last step.
MLIR_CAPI_EXPORTED MlirDiagnosedSilenceableFailure
ascendTransformStateApplyStep(MlirTransformState state, const AscendStep *step,
                              AscendStepResultCallback callback,
                              void *userData);

/// Why the last step refused. Valid until the next step or failure.
MLIR_CAPI_EXPORTED MlirDiagnostic
ascendTransformStateGetRefusal(MlirTransformState state);

#ifdef __cplusplus
}
#endif

#endif // ASCEND_C_EXTENSION_H
