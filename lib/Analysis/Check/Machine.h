//===- Machine.h - The flags, clocks and bytes of one execution -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_MACHINE_H
#define ASCEND_LIB_ANALYSIS_CHECK_MACHINE_H

#include "Runner.h"
#include "Shadow.h"

namespace mlir::ascend::check {

/// The bytes [start, end).
struct Stretch {
  int64_t start, end;
};

/// An access whose terms have been evaluated.
struct Visit {
  const Site *site;
  SmallVector<Stretch, 1> stretches;
  /// Whether all its bytes are touched.
  bool isExact = false;
  bool ordersItself = false, reads = false;
};

/// Finds races by happens-before, so that they do not depend on timing.
class Machine {
public:
  Machine(const Program &program, Run &run) : program(program), run(run) {}

  /// Keeps the first fault of each kind at each op.
  void report(Fault fault);

  bool isSet(PipePair pair, int64_t id) const {
    return flags.count({pair, id});
  }
  using FlagNames = SmallVector<std::pair<PipePair, int64_t>>;
  FlagNames getSetFlags() const {
    return FlagNames(llvm::make_first_range(flags));
  }
  /// False if the execution cannot go on.
  bool signal(Operation *op, PipePair pair, int64_t id, bool sets);
  void barrier(std::optional<Pipe> pipe);
  void touch(ArrayRef<Visit> visits);
  /// Something has written local bytes, and it is not known which.
  void defineEverything() { isAllDefined = true; }
  /// The last write of the byte at `address`, if any.
  const Stamp *getLastWrite(const Space *space, int64_t address);
  void finish();

private:
  /// For each pipe, how many of its instructions are known to be complete.
  using Clock = PerPipe<int64_t>;
  struct SetFlag {
    Clock clock;
    Operation *setter;
  };
  /// Bytes that a read found undefined, as fractions of it.
  struct Spoiled {
    int64_t start, end, total;
    Operation *spoiler;
  };

  void findRaces(const Visit &visit);
  void reportRace(const Site &earlier, const Site &later, Stretch bytes);
  void findUndefined(const Visit &read, const Visit *write,
                     SmallVectorImpl<Spoiled> &spoiled);
  void record(const Visit &visit);

  const Program &program;
  Run &run;
  Clock issued = {};
  PerPipe<Clock> known = {};
  std::map<std::pair<PipePair, int64_t>, SetFlag> flags;
  std::map<const Space *, Shadow> shadows;
  bool isAllDefined = false;
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_MACHINE_H
