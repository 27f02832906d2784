//===- History.h - Who last touched each byte -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SIMULATOR_HISTORY_H
#define ASCEND_LIB_SIMULATOR_HISTORY_H

#include "Simulator/Pipes.h"

#include <map>

namespace mlir::ascend::sim {

struct Instruction;

enum class Use : uint8_t { Read, Write, Atomic };

inline StringRef getVerb(Use use) {
  return use == Use::Read ? "reads" : "writes";
}

/// One execution of an instruction: the `number`th on its pipe, counted from 1.
struct Stamp {
  const Instruction *instruction = nullptr;
  uint32_t number = 0;
  Pipe pipe = Pipe::S;
  Use use = Use::Read;
};

/// The last write, and each pipe's last read since, of the bytes of one memory.
class History {
public:
  /// Visits the accesses in [begin, end) that conflict with `use` and that
  /// `known` does not cover, with the bytes in common.
  void findUnordered(int64_t begin, int64_t end, Use use, const Clock &known,
                     function_ref<void(const Stamp &, int64_t, int64_t)> visit);
  void record(int64_t begin, int64_t end, const Stamp &stamp);

private:
  struct Segment {
    int64_t begin;
    Stamp write;
    SmallVector<Stamp, 1> reads;
  };
  /// Disjoint, and keyed by their ends.
  using Segments = std::map<int64_t, Segment>;

  /// Returns the first segment at or after `address`, which it starts at most.
  Segments::iterator splitAt(int64_t address);

  void insert(int64_t begin, int64_t end, const Stamp &stamp);
  void insertEarlyReads();

  Segments segments;
  /// Inputs are never written, so reads are only listed until the first write.
  std::vector<std::tuple<int64_t, int64_t, Stamp>> earlyReads;
  bool isWritten = false;
};

/// Bytes of a global array that one instruction of one core has used.
struct GlobalUse {
  int64_t begin, end;
  const Instruction *instruction;
  /// How many barriers of all cores came before.
  uint32_t phase;
  uint16_t core;
  Use use;
};

/// A list of uses whose size follows the bytes, not the number of accesses.
class GlobalUses {
public:
  void add(const GlobalUse &use);
  /// Takes another core's uses as they are.
  void append(const GlobalUses &other) { llvm::append_range(uses, other.uses); }

  /// Visits pairs of conflicting uses by different cores. If any pair exists,
  /// at least one is visited.
  void
  findRaces(function_ref<void(const GlobalUse &, const GlobalUse &)> visit);
  /// The bytes that are read plus those that are written, each counted once.
  int64_t countDistinctBytes();
  int64_t getEnd() const;

private:
  std::vector<GlobalUse> uses;
  size_t compactAt = 1 << 16;
};

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_HISTORY_H
