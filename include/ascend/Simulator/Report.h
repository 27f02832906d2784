//===- Report.h - What a simulation found, and its renderings -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SIMULATOR_REPORT_H
#define ASCEND_SIMULATOR_REPORT_H

#include "ascend/Analysis/Finding.h"
#include "ascend/Hardware/Machine.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/JSON.h"

#include <vector>

namespace mlir::ascend {

/// Holds no pointer into the kernel, so it may outlive it.
struct SimulationReport {
  struct Finding {
    FindingKind kind;
    Location loc;
    /// Starts with the kind.
    std::string message;
    /// The other op that is involved, if `note` is not empty.
    std::optional<Location> noteLoc;
    std::string note;
    bool isError = true;
    /// The first core on which it happened.
    int64_t core = 0;

    Diagnostic toDiagnostic() const;
  };

  /// The time for which one op held a pipe up, over all its executions.
  struct Wait {
    Location loc;
    StringRef op;
    Pipe pipe;
    int64_t cycles;
  };

  /// A stretch of time in which a pipe works, or waits, for one op.
  struct Span {
    Location loc;
    StringRef op;
    int64_t start, end;
    Pipe pipe;
    bool isWait;
  };

  std::string kernel, chip;
  int64_t clockMHz = 1, cores = 0;

  /// Estimated: the longer of the cores' time and `memoryFloor`.
  int64_t cycles = 0;
  /// No schedule of the same instructions takes less: the busy time of the
  /// busiest pipe, or the memory floor. `bottleneck` is that pipe, or "GM".
  int64_t bound = 0;
  StringRef bottleneck;
  /// The time in which the whole chip can move the launch's global bytes.
  int64_t memoryFloor = 0, globalBytes = 0;
  int64_t instructions = 0;
  /// For each argument, the end of the bytes that the kernel uses.
  std::vector<int64_t> usedBytes;
  /// Whether a value that a timing-only run had to guess steered it.
  bool guessed = false;
  /// The ops that have no cost model, and so are given a fixed time.
  std::vector<StringRef> unmodelled;

  std::vector<int64_t> coreCycles;
  /// `busy` and `waits`, the costliest first, are those of the slowest core.
  int64_t slowestCore = 0;
  PerPipe<int64_t> busy = {};
  std::vector<Wait> waits;

  std::vector<Finding> findings;
  /// For each core, if they were asked for. A long run keeps only its start.
  std::vector<std::vector<Span>> spans;
  bool spansAreCut = false;

  bool hasErrors() const;
};

llvm::json::Value toJSON(const SimulationReport &report);

/// Every core's pipes in the Trace Event format, which Perfetto opens.
std::string renderTrace(const SimulationReport &report);

/// The slowest core's pipes as an SVG picture. The axis is at least
/// `axisCycles` long, so that two pictures can share a scale.
std::string renderTimeline(const SimulationReport &report,
                           int64_t axisCycles = 0);

} // namespace mlir::ascend

#endif // ASCEND_SIMULATOR_REPORT_H
