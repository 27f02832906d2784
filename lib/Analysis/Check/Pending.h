//===- Pending.h - The accesses that a pipe may not know to be complete ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_PENDING_H
#define ASCEND_LIB_ANALYSIS_CHECK_PENDING_H

#include "History.h"

namespace mlir::ascend::check {

/// Who knows that an access is complete: a `PipeMask`, and above it a bit for
/// each flag that is set, which will tell the pipe that awaits it.
using Knowledge = unsigned __int128;
inline constexpr unsigned firstFlagBit = numPipes + 1, numKnowledgeBits = 128;

/// How two states that meet become one.
enum class Merge : uint8_t {
  /// Keeps what both know.
  Join,
  /// Also keeps, in the guards of the accesses that differ, what only one does.
  JoinAndRemember,
  /// Gives up what is still changing, so that a loop comes to rest.
  Widen,
  /// Does so only with the bounds of guards whose numbers have outgrown every
  /// ring.
  WidenLate,
};

/// Each access is followed on its own: it may be listed several times, for the
/// different ways in which it may be known.
class Pending {
public:
  struct Record {
    const Place *place;
    const Facts *guard;
    Knowledge known;
    bool operator==(const Record &) const = default;
  };

  size_t size() const { return records.size(); }
  ArrayRef<Record> getRecords() const { return records; }
  void add(const Place &place);
  void clear() { records.clear(); }
  /// Calls `callback` for each access that may not be complete when one at
  /// `place` starts, if one of the two writes and their hulls meet.
  void forEachRival(const Place &place,
                    function_ref<void(const Record &)> callback);

  /// `learned` has the bit of the waiting pipe and those of the other flags
  /// that go to it, which now have nothing more to tell it.
  void set(PipePair pair, unsigned bit);
  void wait(unsigned bit, Knowledge learned);
  void barrier(Pipe pipe, Knowledge learned);
  /// Moves what each flag knows from the first bit of a pair to the second.
  void moveBits(ArrayRef<std::pair<unsigned, unsigned>> moves);

  /// Puts accesses of one kind together, but for the `numSharp` that are
  /// nearest to `current`. The flags in a row of loops do not settle the
  /// accesses before them, as no loop is sure to run, so the list would grow
  /// for ever.
  void blur(History &history, const Site &current, size_t numSharp);

  /// Changes the guards of the records that `applies` selects. If `change`
  /// finds a guard contradictory, its records are dropped.
  void changeGuards(History &history,
                    function_ref<bool(const Record &)> applies,
                    function_ref<bool(Facts &)> change);
  void changeGuardsOn(History &history, const Atom *symbol,
                      function_ref<bool(Facts &)> change);

  void replace(History &history, const Atom *symbol, const Term &value);

  /// Adds to the guards of the records that `other` lacks.
  void remember(History &history, const Pending &other,
                ArrayRef<Facts::Bound> bounds);
  /// Whether `other` added anything.
  bool merge(History &history, const Pending &other, Merge merge);

private:
  /// Ordered by the number of their place.
  std::vector<Record> records;
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_PENDING_H
