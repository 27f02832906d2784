//===- FromLinalg.h - The steps from linalg to a sequential kernel --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// They are listed in the order of use. Upstream's tiling comes after
// `planTiles`, and its bufferization after `stageTiles`. A step that refuses
// one of its functions leaves all of them as they were.

#ifndef ASCEND_CONVERSION_FROMLINALG_H
#define ASCEND_CONVERSION_FROMLINALG_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"

namespace mlir::ascend {

/// What `planTiles` leaves on linalg ops: a tile size for each loop, or zero.
/// The first divides a result among the cores, the second cuts up what is still
/// too large for local memory.
inline constexpr llvm::StringLiteral coreTileAttrName = "ascend.core_tile";
inline constexpr llvm::StringLiteral loopTileAttrName = "ascend.loop_tile";

/// The functions at or below `roots` that have a body, and take or return a
/// tensor. Refuses if a root has none.
DiagnosedSilenceableFailure
findTensorFunctions(ArrayRef<Operation *> roots,
                    SetVector<func::FuncOp> &functions);

/// Rewrites untiled functions into generics of one instruction each, with as
/// few dimensions as will do.
DiagnosedSilenceableFailure prepareLinalg(RewriterBase &rewriter,
                                          ArrayRef<func::FuncOp> functions);

/// Chooses tile sizes for prepared functions, by default for all of the cores.
DiagnosedSilenceableFailure planTiles(RewriterBase &rewriter,
                                      ArrayRef<func::FuncOp> functions,
                                      std::optional<int64_t> cores);

/// Replaces each slice, within `scope`, of a linalg op's result by a tile of
/// that op. Each distinct tile is computed once, and the ops keep their order.
void fuseProducers(RewriterBase &rewriter, Operation *scope);

/// Tiles each op that has a loop tile with `scf.for`, and fuses its producers.
DiagnosedSilenceableFailure streamTiles(RewriterBase &rewriter,
                                        ArrayRef<func::FuncOp> functions);

/// Gives tiled functions the arguments of a kernel, and every tile its place in
/// local memory.
DiagnosedSilenceableFailure stageTiles(RewriterBase &rewriter,
                                       ArrayRef<func::FuncOp> functions);

/// Replaces bufferized `scf.forall` ops by loops that deal their iterations out
/// to the cores.
DiagnosedSilenceableFailure mapToCores(RewriterBase &rewriter,
                                       ArrayRef<Operation *> foralls,
                                       SmallVectorImpl<Operation *> &loops);

/// Turns staged and bufferized functions into kernels in the sequential form.
DiagnosedSilenceableFailure lowerTiles(RewriterBase &rewriter,
                                       ArrayRef<func::FuncOp> functions);

} // namespace mlir::ascend

#endif // ASCEND_CONVERSION_FROMLINALG_H
