//===- Mapping.h - What the dialect's enums mean on the hardware ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_HARDWARE_MAPPING_H
#define ASCEND_HARDWARE_MAPPING_H

#include "ascend/Dialect/AscendC/AscendCEnums.h"
#include "ascend/Hardware/Chip.h"

namespace mlir::ascend {

/// The memory behind a logical position, and a position that lies in a memory.
std::optional<Memory> getMemory(ascendc::TPosition position);
std::optional<ascendc::TPosition> getPosition(Memory memory);

/// No pipe stands for PIPE_ALL, or for pipes that these chips lack.
std::optional<Pipe> getPipe(ascendc::Pipe pipe);
ascendc::Pipe getDialectPipe(Pipe pipe);

/// V_V and FIX_FIX have equal ends: such a flag is a barrier at its set.
std::optional<PipePair> getPipePair(ascendc::HardEvent event);
/// The flag between two different pipes, where the hardware has one.
std::optional<ascendc::HardEvent> getEvent(PipePair pair);

/// The flag that EnQue sets and DeQue awaits on a TQue. FreeTensor and
/// AllocTensor use its reverse. It depends on the position alone.
PipePair getQueueFlag(ascendc::TPosition position);
/// The same for a TQueBind.
PipePair getQueueFlag(ascendc::TPosition source, ascendc::TPosition dest);

class BufferOp;
Memory getMemory(BufferOp buffer);
/// How far apart the slots of a buffer of static size lie.
int64_t getSlotStride(BufferOp buffer, const Chip &chip);

} // namespace mlir::ascend

#endif // ASCEND_HARDWARE_MAPPING_H
