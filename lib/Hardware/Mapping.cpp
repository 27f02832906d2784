//===- Mapping.cpp - What the dialect's enums mean on the hardware --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Hardware/Mapping.h"

#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Hardware/Limits.h"

using namespace mlir;
using namespace mlir::ascend;
using ascendc::HardEvent;
using ascendc::TPosition;

/// The first position of each memory is the one that `getPosition` gives.
static constexpr std::pair<TPosition, Memory> positions[] = {
    {TPosition::GM, Memory::GM},      {TPosition::CO2, Memory::GM},
    {TPosition::VECCALC, Memory::UB}, {TPosition::VECIN, Memory::UB},
    {TPosition::VECOUT, Memory::UB},  {TPosition::A1, Memory::L1},
    {TPosition::B1, Memory::L1},      {TPosition::C1, Memory::L1},
    {TPosition::A2, Memory::L0A},     {TPosition::B2, Memory::L0B},
    {TPosition::CO1, Memory::L0C},    {TPosition::C2, Memory::BT}};

static constexpr std::pair<ascendc::Pipe, Pipe> pipes[] = {
    {ascendc::Pipe::PIPE_S, Pipe::S},
    {ascendc::Pipe::PIPE_V, Pipe::V},
    {ascendc::Pipe::PIPE_M, Pipe::M},
    {ascendc::Pipe::PIPE_MTE1, Pipe::MTE1},
    {ascendc::Pipe::PIPE_MTE2, Pipe::MTE2},
    {ascendc::Pipe::PIPE_MTE3, Pipe::MTE3},
    {ascendc::Pipe::PIPE_FIX, Pipe::FIX}};

#define EVENT(from, to)                                                        \
  {                                                                            \
    HardEvent::from##_##to, { Pipe::from, Pipe::to }                           \
  }
#define BOTH_WAYS(a, b) EVENT(a, b), EVENT(b, a)
static constexpr std::pair<HardEvent, PipePair> events[] = {
    BOTH_WAYS(MTE2, V),    BOTH_WAYS(MTE3, V),    BOTH_WAYS(MTE2, MTE3),
    BOTH_WAYS(S, V),       BOTH_WAYS(S, MTE2),    BOTH_WAYS(S, MTE3),
    BOTH_WAYS(MTE1, MTE2), BOTH_WAYS(MTE1, MTE3), BOTH_WAYS(MTE1, M),
    BOTH_WAYS(MTE1, FIX),  BOTH_WAYS(MTE2, M),    BOTH_WAYS(MTE2, FIX),
    BOTH_WAYS(M, FIX),     EVENT(FIX, MTE3),      EVENT(FIX, S),
    EVENT(M, S),           EVENT(V, V),           EVENT(FIX, FIX)};
#undef BOTH_WAYS
#undef EVENT

template <typename A, typename B, size_t size>
static std::optional<B> findSecond(const std::pair<A, B> (&table)[size],
                                   A key) {
  for (auto [first, second] : table)
    if (first == key)
      return second;
  return std::nullopt;
}

template <typename A, typename B, size_t size>
static std::optional<A> findFirst(const std::pair<A, B> (&table)[size], B key) {
  for (auto [first, second] : table)
    if (second == key)
      return first;
  return std::nullopt;
}

std::optional<Memory> ascend::getMemory(TPosition position) {
  return findSecond(positions, position);
}

std::optional<TPosition> ascend::getPosition(Memory memory) {
  return findFirst(positions, memory);
}

std::optional<Pipe> ascend::getPipe(ascendc::Pipe pipe) {
  return findSecond(pipes, pipe);
}

ascendc::Pipe ascend::getDialectPipe(Pipe pipe) {
  return *findFirst(pipes, pipe);
}

std::optional<PipePair> ascend::getPipePair(HardEvent event) {
  return findSecond(events, event);
}

std::optional<HardEvent> ascend::getEvent(PipePair pair) {
  return pair.from == pair.to ? std::nullopt : findFirst(events, pair);
}

PipePair ascend::getQueueFlag(TPosition position) {
  if (position == TPosition::VECIN)
    return {Pipe::MTE2, Pipe::V};
  if (position == TPosition::VECOUT)
    return {Pipe::V, Pipe::MTE3};
  switch (getMemory(position).value_or(Memory::GM)) {
  case Memory::L1:
    return {Pipe::MTE2, Pipe::MTE1};
  case Memory::L0A:
  case Memory::L0B:
  case Memory::BT:
    return {Pipe::MTE1, Pipe::M};
  case Memory::L0C:
    return {Pipe::M, Pipe::FIX};
  default:
    return {Pipe::MTE2, Pipe::MTE3};
  }
}

PipePair ascend::getQueueFlag(TPosition source, TPosition dest) {
  if (getMemory(source) == Memory::UB && getMemory(dest) == Memory::UB)
    return {Pipe::MTE2, Pipe::MTE3};
  if (getMemory(source) == Memory::UB && getMemory(dest) == Memory::L1)
    return {Pipe::MTE3, Pipe::MTE1};
  if (getMemory(source) == Memory::GM &&
      (dest == TPosition::A2 || dest == TPosition::B2))
    return {Pipe::MTE2, Pipe::M};
  if (getMemory(source) == Memory::UB)
    return getQueueFlag(TPosition::VECOUT);
  if (getMemory(dest) == Memory::UB && getMemory(source) == Memory::GM)
    return getQueueFlag(TPosition::VECIN);
  bool leaves = getMemory(source) == Memory::L0C;
  return getQueueFlag(leaves ? source : dest);
}

Memory ascend::getMemory(BufferOp buffer) {
  return *getMemory(buffer.getPosition());
}

int64_t ascend::getSlotStride(BufferOp buffer, const Chip &chip) {
  Memory memory = getMemory(buffer);
  int64_t unit = chip.memories[memory].align;
  if (memory == Memory::L0C)
    unit = std::max(unit, mmadResultAlignment);
  return llvm::alignTo(std::max<int64_t>(buffer.getBytes().value_or(0), 1),
                       unit);
}
