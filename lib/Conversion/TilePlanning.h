//===- TilePlanning.h - Choosing tile sizes from the chip's data ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_TILEPLANNING_H
#define ASCEND_LIB_CONVERSION_TILEPLANNING_H

#include "Axes.h"
#include "ascend/Hardware/Chip.h"

namespace mlir::ascend::tiles {

/// The slots that a tile can count on from `ascend-auto-schedule`, if they fit.
inline constexpr int64_t maxSlots = 6;

/// Sizes to try for tiles of an axis: multiples of `unit` up to `limit`, chosen
/// so that the tiles are of nearly equal size, and the whole axis if it is
/// within `limit`. Larger ones come first.
SmallVector<int64_t> getCandidateSizes(int64_t extent, int64_t unit,
                                       int64_t limit, int64_t cores);

/// The cycles that a pipe is busy moving `bytes`.
double getTransferCycles(const TransferSpec &transfer, int64_t bytes);

/// Leaves on `primitive` the attribute `name`, with the size for each of its
/// loops, unless all are zero.
void setTile(const Axes &axes, const Primitive &primitive, StringRef name,
             function_ref<int64_t(unsigned axis)> getSize);

LogicalResult planVectorTiles(const Axes &axes, const Chip &chip, int64_t cores,
                              Refusal &refuse);
void planCubeTiles(const Axes &axes, const Chip &chip, int64_t cores);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_TILEPLANNING_H
