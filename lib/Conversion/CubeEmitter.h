//===- CubeEmitter.h - The instructions of a cube core for whole tiles ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tiles are padded to whole fractals. The padding of m and n is computed and
// not stored, and that of k is not read.

#ifndef ASCEND_LIB_CONVERSION_CUBEEMITTER_H
#define ASCEND_LIB_CONVERSION_CUBEEMITTER_H

#include "KernelBuilder.h"

namespace mlir::ascend::tiles {

/// A matrix in L1, whose rows and columns are those of global memory.
struct Factor {
  Tile tile;
  /// Whether k runs along its columns. If not, it is transposed on its way to
  /// L0.
  bool isDepthLast;
};

/// The padded size of a tile.
int64_t getCubeElements(const Index &rows, const Index &columns);

void loadFactor(KernelBuilder &b, const Factor &factor, const Tile &global);
void loadBias(KernelBuilder &b, Value local, const Tile &global);
/// Copies a bias from L1 to the bias table, as f32.
Value moveBiasToTable(KernelBuilder &b, const Tile &bias);

/// Adds a product to `sum`. If `isFirst`, the sum starts from `bias` instead,
/// or from zero if that is null.
void multiply(KernelBuilder &b, const Tile &sum, const Factor &left,
              const Factor &right, Value isFirst, Value bias);

/// Sets `sum` to `bias` or to zero. Only Mmad writes L0C, so it multiplies
/// zeros.
void startEmptySum(KernelBuilder &b, const Tile &sum, Value bias);

void storeSum(KernelBuilder &b, const Tile &global, Value sum, bool hasRelu);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_CUBEEMITTER_H
