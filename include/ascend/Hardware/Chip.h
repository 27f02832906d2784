//===- Chip.h - A chip as data: sizes, limits and costs -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_HARDWARE_CHIP_H
#define ASCEND_HARDWARE_CHIP_H

#include "ascend/Hardware/Machine.h"
#include "ascend/Support/Files.h"

namespace mlir::ascend {

struct MemorySpec {
  int64_t bytes = 0, align = 1, reserved = 0;
  /// The reserved bytes are the last ones.
  int64_t getUsableBytes() const { return bytes - reserved; }
};

struct TransferSpec {
  Pipe pipe;
  int64_t bytesPerCycle, minCycles, latency;
};

enum class VectorClass : uint8_t {
  Unary,
  Binary,
  Transcendental,
  Divide,
  MultiplyAdd,
  Reduce,
  BlockReduce,
  Gather
};
inline constexpr unsigned numVectorClasses = 8;

struct VectorSpec {
  int64_t cyclesPerRepeat16, cyclesPerRepeat32, latency;
  int64_t getCyclesPerRepeat(int64_t elementBytes) const {
    return elementBytes <= 2 ? cyclesPerRepeat16 : cyclesPerRepeat32;
  }
};

/// docs/chips.md describes each field and gives the source of each number.
struct Chip {
  std::string name;
  int64_t clockMHz, cubeCores, vectorCores;
  PerMemory<MemorySpec> memories;
  /// Ids from `usableEventIds` up to `eventIds` are reserved.
  int64_t eventIds, usableEventIds;
  /// A cube core's TPipe keeps the first M_MTE1 ids for itself.
  int64_t tpipeCubeEventIds;
  int64_t maxTPipeBuffers, issueQueueDepth, mmadSelfOrderingFractals;
  int64_t hbmBytesPerCycle, l2BytesPerCycle;
  /// Indexed by source, then destination.
  PerMemory<PerMemory<std::optional<TransferSpec>>> transfers;
  int64_t vectorMinCycles;
  EnumArray<VectorClass, VectorSpec, numVectorClasses> vector;
  struct {
    int64_t cyclesPerFractal8, cyclesPerFractal16, cyclesPerFractal32, latency;
  } cube;
  struct {
    int64_t op, dispatch, memoryAccess, queueCall;
  } scalar;
  int64_t flagLatency, barrierCycles;
};

/// The attribute, on a kernel or a module, that holds a `loadChip` argument.
inline constexpr llvm::StringLiteral chipAttrName = "ascend.chip";

/// The chip that is assumed where none is named.
const Chip &getDefaultChip();

/// Loads a built-in chip by name, or a chip file by path.
FailureOr<Chip> loadChip(StringRef nameOrPath, EmitErrorFn emitError);

/// The chip named by `override` if that is not empty, else by the attribute on
/// `op` or its nearest ancestor, else the default. Reports errors at `op`.
FailureOr<Chip> getChip(Operation *op, StringRef override = "");

} // namespace mlir::ascend

#endif // ASCEND_HARDWARE_CHIP_H
