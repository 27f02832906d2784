//===- Machine.h - The vocabulary of an Ascend core -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_HARDWARE_MACHINE_H
#define ASCEND_HARDWARE_MACHINE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace mlir::ascend {

/// An in-order instruction queue. S runs scalar code and feeds the others.
enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX };
inline constexpr std::array allPipes = {
    Pipe::S, Pipe::V, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3, Pipe::FIX};
inline constexpr unsigned numPipes = allPipes.size();

/// A physical address space.
enum class Memory : uint8_t { GM, UB, L1, L0A, L0B, L0C, BT, FB };
inline constexpr std::array localMemories = {
    Memory::UB,  Memory::L1, Memory::L0A, Memory::L0B,
    Memory::L0C, Memory::BT, Memory::FB};
inline constexpr unsigned numMemories = localMemories.size() + 1;

/// An array with one element for each case of an enum.
template <typename Enum, typename T, unsigned size>
struct EnumArray : std::array<T, size> {
  T &operator[](Enum key) { return this->data()[static_cast<unsigned>(key)]; }
  const T &operator[](Enum key) const {
    return this->data()[static_cast<unsigned>(key)];
  }
};
template <typename T>
using PerPipe = EnumArray<Pipe, T, numPipes>;
template <typename T>
using PerMemory = EnumArray<Memory, T, numMemories>;

/// The two ends of a flag: it is set on `from` and awaited on `to`.
struct PipePair {
  Pipe from, to;
  auto operator<=>(const PipePair &) const = default;
};

/// Copies and vector instructions address local memory in blocks of this size.
inline constexpr int64_t blockBytes = 32;
/// One repeat of a vector instruction covers this many blocks.
inline constexpr int64_t blocksPerRepeat = 8;
inline constexpr int64_t repeatBytes = blockBytes * blocksPerRepeat;
inline constexpr int64_t maxRepeats = 255;
/// A cube fractal is this many rows of one block each.
inline constexpr int64_t fractalRows = 16;
inline constexpr int64_t fractalBytes = fractalRows * blockBytes;

/// Names are in capitals, as in Huawei's manuals; parsing ignores case.
StringRef getName(Pipe pipe);
StringRef getName(Memory memory);
std::string getName(PipePair pair);
std::optional<Pipe> parsePipe(StringRef name);
std::optional<Memory> parseMemory(StringRef name);

/// Whether a cube core (AIC) or a vector core (AIV) has the pipe.
bool isOnCubeCore(Pipe pipe);
bool isOnVectorCore(Pipe pipe);

} // namespace mlir::ascend

#endif // ASCEND_HARDWARE_MACHINE_H
