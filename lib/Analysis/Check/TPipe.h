//===- TPipe.h - The queues and event ids of a TPipe ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_TPIPE_H
#define ASCEND_LIB_ANALYSIS_CHECK_TPIPE_H

#include "Program.h"

namespace mlir::ascend::check {

/// The prover and the runner both keep this state concrete.
class TPipe {
public:
  /// A flag that a call sets or awaits.
  struct Signal {
    PipePair pair;
    int64_t id;
    bool sets;
  };
  struct Outcome {
    SmallVector<Signal, 2> signals;
    int64_t result = 0;
    /// Whether it ends with a barrier on all pipes.
    bool drains = false;
    /// If the call does not return properly: why, and of what kind that is.
    StringRef fault, advice;
    FindingKind kind = FindingKind::Deadlock;
  };

  Outcome perform(const Program &program, const Call &call, int64_t operand);
  bool operator==(const TPipe &) const = default;

private:
  class Performer;

  /// A flag that is set on a slot's behalf.
  struct Event {
    PipePair pair = {};
    int8_t id = -1;
    bool operator==(const Event &) const = default;
  };
  struct Slot {
    /// Slots are ordered by their queue.
    unsigned queue;
    bool isFree = true;
    /// Whether the search for a free slot starts here.
    bool isNext = false;
    Event queued, freed;
    bool operator==(const Slot &) const = default;
  };

  SmallVector<Slot, 0> slots;
  /// The queue and slot of each queued tensor: by queue, then oldest first.
  SmallVector<std::pair<unsigned, unsigned>, 2> queued;
  /// A bit for each id that is taken.
  PerPipe<PerPipe<uint16_t>> taken = {};
  bool isOpen = false;
};

/// Whether there is a flag with this id.
bool isEventId(const Program &program, int64_t id);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_TPIPE_H
