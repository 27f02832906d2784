//===- Pipes.h - The times and the order of a core's instructions ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Time and order are kept apart. Time follows the cost model. Order is a vector
// clock for each pipe, which only flags and barriers advance, so a race is
// found however lucky the timing is.

#ifndef ASCEND_LIB_SIMULATOR_PIPES_H
#define ASCEND_LIB_SIMULATOR_PIPES_H

#include "ascend/Hardware/Chip.h"

#include <vector>

namespace mlir::ascend::sim {

/// For each pipe, how many of its instructions are known to be complete.
using Clock = PerPipe<uint32_t>;

/// In cycles. A transfer takes a fraction of one for each byte.
using Time = double;

struct Interval {
  Time start = 0, end = 0;
};

/// What a flag carries from its set to its wait.
struct Signal {
  Clock clock;
  Time time;
};

class Pipes {
public:
  struct Lane {
    /// When it can start another instruction, and when all so far are complete.
    Time free = 0, complete = 0;
    Time busy = 0;
    uint32_t issued = 0;
    Clock known = {};
  };

  explicit Pipes(const Chip &chip);

  /// Scalar work that touches no memory.
  void spend(Time cycles) {
    Lane &scalar = lanes[Pipe::S];
    if (scalarWork.size() < maxScalarWork && cycles > 0)
      noteScalarWork({scalar.free, scalar.free + cycles});
    scalar.free += cycles;
    scalar.busy += cycles;
  }

  /// Each of these dispatches one instruction, and returns the time for which
  /// the pipe works on it or is held up by it.
  Interval work(Pipe pipe, Time cycles, Time latency);
  Interval await(Pipe pipe, const Signal &signal);
  Interval barrier(Pipe pipe);
  Interval barrierAll();
  Signal signal(Pipe pipe);

  /// Holds dispatch until everything is complete, and at least until `time`.
  Interval drain(Time time = 0);

  /// What is complete before the next instruction of `pipe` starts.
  Clock getKnown(Pipe pipe) const;
  Time getEnd() const;
  const Lane &getLane(Pipe pipe) const { return lanes[pipe]; }

  /// Runs `replay` as if the scalar unit were still in the state `then`.
  void withScalarLane(Lane then, function_ref<void()> replay);

  /// The first `maxScalarWork` unbroken stretches of `spend`.
  std::vector<Interval> scalarWork;
  size_t maxScalarWork = 0;

private:
  void noteScalarWork(Interval interval);
  /// Returns the time from which the pipe can take the instruction.
  Time dispatch(Pipe pipe);

  const Chip &chip;
  PerPipe<Lane> lanes = {};

  /// When each of a pipe's last instructions left its issue queue.
  struct IssueQueue {
    std::vector<Time> departures;
    size_t oldest = 0;
  };
  PerPipe<IssueQueue> queues;
};

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_PIPES_H
