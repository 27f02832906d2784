//===- Runner.h - Carries out one execution of a program ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_RUNNER_H
#define ASCEND_LIB_ANALYSIS_CHECK_RUNNER_H

#include "Program.h"

namespace mlir::ascend::check {

/// What decides an execution.
struct Trial {
  /// One for each of `Program::inputs`.
  SmallVector<int64_t, 4> inputs;
  /// Picks the data. The first few give every datum the same value.
  unsigned seed = 0;
  bool operator<(const Trial &other) const {
    return std::tie(seed, inputs) < std::tie(other.seed, other.inputs);
  }
};

/// A fault that an execution has.
struct Fault {
  FindingKind kind;
  Operation *op;
  std::string message;
  /// What would repair it, to follow the launch in which it happens.
  std::string advice;
  Operation *other = nullptr;
  std::string note;
  bool isRepairedByAutoSync = false;
  /// Whether it takes an in-place launch.
  bool isInPlace = false;
  const Requirement *requirement = nullptr;

  bool isLike(const Fault &fault) const {
    return kind == fault.kind && op == fault.op &&
           isRepairedByAutoSync == fault.isRepairedByAutoSync &&
           isInPlace == fault.isInPlace;
  }
};

/// Whether `fault` is worth keeping besides `others`. Those of in-place
/// launches matter least, and must not crowd out the rest.
bool isWorthKeeping(const Fault &fault, ArrayRef<Fault> others);

struct Run {
  SmallVector<Fault, 0> faults;
  /// The requirements that it came to, whether or not it met them.
  DenseSet<const Requirement *> tested;

  bool usedData = false;
  int64_t steps = 0;

  const Fault *find(const Fault &like) const;
  /// Whether it came to the requirement that `fault` breaks, and met it.
  bool meets(const Fault &fault) const {
    return tested.contains(fault.requirement) && !find(fault);
  }
};

/// Every datum is one of `dataValues`. The run stops after `maxSteps`, and
/// where it needs a value that is not known.
Run execute(const Program &program, const Trial &trial,
            ArrayRef<int64_t> dataValues, int64_t maxSteps);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_RUNNER_H
