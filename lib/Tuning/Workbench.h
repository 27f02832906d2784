//===- Workbench.h - Builds and judges candidates -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TUNING_WORKBENCH_H
#define ASCEND_LIB_TUNING_WORKBENCH_H

#include "ascend/Schedules/Script.h"
#include "ascend/Simulator/Simulator.h"
#include "ascend/Tuning/ChoiceSpace.h"
#include "llvm/Support/BLAKE3.h"

#include <map>
#include <mutex>

namespace mlir::ascend {

/// What all workbenches share. The IR is text, as it belongs to no context.
struct TuningProblem {
  const DialectRegistry &registry;
  std::string payload, script;
  /// The kernel whose results are the right ones.
  std::string reference;
  ChoiceSpace space;
  Chip chip;
  /// The same launch with its inputs, and without them for timing.
  Launch filledLaunch, emptyLaunch;
  std::optional<Tolerance> tolerance;
  bool runsOnDevice;
};

struct Trial {
  Selection selection;
  /// Why the candidate is out, or empty.
  std::string rejection;
  /// The simulator's estimate, and what the user's command measured.
  int64_t cycles = 0;
  std::optional<double> time;
  /// The Ascend C, until it has been timed.
  std::string source;

  double getCost() const { return time.value_or(cycles); }
};

/// The cycles of the sound candidates so far, by their Ascend C: different
/// choices often give the same kernel. Threads may share it.
class KnownCycles {
public:
  std::optional<int64_t> find(StringRef source);
  void add(StringRef source, int64_t cycles);

private:
  std::mutex mutex;
  std::map<llvm::BLAKE3Result<>, int64_t> cyclesOfHash;
};

/// One for each thread. Scripts load dialects, run passes and emit errors, none
/// of which threads can do in one context without disturbing each other.
class Workbench {
public:
  Workbench(const TuningProblem &problem, KnownCycles &known);

  /// Applies the script, and times the result on the simulator.
  Trial run(const Selection &selection);

  /// Why the candidate is faulty on some launch, or does not compute what the
  /// reference does; or empty.
  std::string verify(const Selection &selection);

private:
  LogicalResult parse();
  FailureOr<func::FuncOp> findKernelIn(ModuleOp module);
  /// Leaves the scheduled copy of the payload in `candidate`.
  FailureOr<func::FuncOp> build(const Selection &selection,
                                bool withFinalChecks);
  LogicalResult check(func::FuncOp kernel);
  FailureOr<int64_t> estimate(func::FuncOp kernel);
  LogicalResult measure(func::FuncOp kernel, Trial &trial);
  std::string takeError(LogicalResult result);

  const TuningProblem &problem;
  KnownCycles &known;
  MLIRContext context;
  std::string firstError;
  OwningOpRef<ModuleOp> payload, reference, candidate;
  std::optional<Script> script;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_TUNING_WORKBENCH_H
