//===- Kernel.h - What the built-in steps ask of a kernel -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_C_KERNEL_H
#define ASCEND_C_KERNEL_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Whether `op` is a function with a body and the attribute `ascendc.global`.
MLIR_CAPI_EXPORTED bool ascendOperationIsAKernel(MlirOperation op);

/// Whether a kernel at or below `op` has yet to be synchronized: it has
/// automatic tensors, or is sequential or planned.
MLIR_CAPI_EXPORTED bool ascendNeedsSynchronization(MlirOperation op);

/// Gives `callback` the Ascend C of a module or function, or emits an error.
MLIR_CAPI_EXPORTED MlirLogicalResult ascendTranslateToAscendC(
    MlirOperation op, MlirStringCallback callback, void *userData);

/// The pipes and bytes of one kernel's ops. Any change to the kernel ends its
/// validity, and every op given to it must lie in that kernel.
typedef struct {
  void *ptr;
} AscendKernelAnalysis;

/// Emits an error and returns null if `kernel` is none or its chip is unknown.
MLIR_CAPI_EXPORTED AscendKernelAnalysis
ascendKernelAnalysisCreate(MlirOperation kernel);
MLIR_CAPI_EXPORTED void
ascendKernelAnalysisDestroy(AscendKernelAnalysis analysis);

/// The pipe on which `op` starts: "V", "MTE2" and so on. Empty for an opaque op
/// and for one that only computes values or holds regions.
MLIR_CAPI_EXPORTED MlirStringRef
ascendKernelAnalysisGetPipe(AscendKernelAnalysis analysis, MlirOperation op);

/// Whether `op` or an op within it is opaque or sets a register, so that its
/// accesses do not tell all that it does.
MLIR_CAPI_EXPORTED bool
ascendKernelAnalysisHasHiddenEffects(AscendKernelAnalysis analysis,
                                     MlirOperation op);

/// Stands for a number that is not constant, or for no bound.
#define ASCEND_UNKNOWN INT64_MIN

/// `count` repetitions whose starts are `stride` bytes apart.
typedef struct {
  int64_t count, stride;
} AscendRepetition;

/// The bytes that an op touches in one buffer or pointer argument, the `root`.
typedef struct {
  /// For `ascendKernelAnalysisMayConflict`.
  const void *id;
  MlirOperation op;
  MlirValue root;
  /// `memory` ("GM", "UB" and so on) is empty if it is not known.
  MlirStringRef pipe, memory;
  bool reads, writes;
  /// Whether every byte of the footprint is touched. If not, it is a bound.
  bool exact;
  /// The footprint: `bytes` at `offset` from the start of the root or its slot,
  /// repeated by each repetition, innermost first.
  int64_t offset, bytes;
  intptr_t numRepetitions;
  const AscendRepetition *repetitions;
  /// The first and last byte that any execution can touch.
  int64_t firstByte, lastByte;
} AscendAccess;

/// Visits the accesses of `op` and of the ops within it, in program order.
MLIR_CAPI_EXPORTED void ascendKernelAnalysisForEachAccess(
    AscendKernelAnalysis analysis, MlirOperation op,
    void (*callback)(const AscendAccess *access, void *userData),
    void *userData);

/// Whether one may write a byte that the other touches, within one execution
/// of the innermost block that holds both.
MLIR_CAPI_EXPORTED bool
ascendKernelAnalysisMayConflict(AscendKernelAnalysis analysis,
                                const void *firstId, const void *secondId);

/// Whether `second` must stay after `first`, in the same sense and SSA uses
/// apart.
MLIR_CAPI_EXPORTED bool
ascendKernelAnalysisDependsOn(AscendKernelAnalysis analysis,
                              MlirOperation second, MlirOperation first);

/// The least number of iterations of the `scf.for` op `loop`, which holds both,
/// across which `second` depends on `first`: `limit` if it is that or more, and
/// zero if there is none. It is -1 if `loop` is no such op.
MLIR_CAPI_EXPORTED int64_t ascendKernelAnalysisGetDistance(
    AscendKernelAnalysis analysis, MlirOperation second, MlirOperation first,
    MlirOperation loop, int64_t limit);

#ifdef __cplusplus
}
#endif

#endif // ASCEND_C_KERNEL_H
