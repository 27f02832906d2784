//===- Ascend.h - Contexts, scripts and tensor types ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_C_ASCEND_H
#define ASCEND_C_ASCEND_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// For a process that is not mlir-opt: a context that can load every upstream
/// dialect and ours. It also registers every pass. If this build cannot run on
/// the process's MLIR, it gives `onMismatch` the reason and returns null.
MLIR_CAPI_EXPORTED MlirContext
ascendContextCreate(MlirStringCallback onMismatch, void *userData);

/// Runs the sequence `entry` of `script` on `payload`, with one of `params` for
/// each of its further arguments. A refusal is reported as an error.
MLIR_CAPI_EXPORTED MlirLogicalResult
ascendApplyScript(MlirOperation payload, MlirModule script, MlirStringRef entry,
                  intptr_t numParams, const MlirAttribute *params);

/// As `mlirOperationVerify`, but it first looks for the missing operands, maps
/// and block arguments on which some of upstream's verifiers crash.
MLIR_CAPI_EXPORTED bool ascendOperationVerify(MlirOperation op, bool quietly);

/// The op before `op` in its block, or null. mlir-c has only the one after.
MLIR_CAPI_EXPORTED MlirOperation
ascendOperationGetPrevInBlock(MlirOperation op);

/// These are shaped types, to be read with `mlirShapedType*`. A rank of zero
/// means an unknown shape. `Get` emits an error and returns null on bad input.
MLIR_CAPI_EXPORTED bool ascendTypeIsALocalTensor(MlirType type);
MLIR_CAPI_EXPORTED bool ascendTypeIsAGlobalTensor(MlirType type);
MLIR_CAPI_EXPORTED MlirType ascendLocalTensorTypeGet(intptr_t rank,
                                                     const int64_t *shape,
                                                     MlirType elementType);
MLIR_CAPI_EXPORTED MlirType ascendGlobalTensorTypeGet(intptr_t rank,
                                                      const int64_t *shape,
                                                      MlirType elementType);

#ifdef __cplusplus
}
#endif

#endif // ASCEND_C_ASCEND_H
