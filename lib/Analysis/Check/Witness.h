//===- Witness.h - Searches for launches in which a program fails ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_WITNESS_H
#define ASCEND_LIB_ANALYSIS_CHECK_WITNESS_H

#include "Runner.h"

namespace mlir::ascend::check {

/// A fault, and a launch that has it.
struct Witness {
  Fault fault;
  /// Such as "when n is 0". It is empty if every launch that was tried has it.
  std::string condition;
  /// Whether it breaks a requirement that another launch meets.
  bool isAvoidable = false;
  /// Whether it was seen only with an integer argument below zero.
  bool needsNegativeInput = false;
};

/// How hard to search. Each takes time that is linear in the program's size.
enum class Zeal : uint8_t { Glance, Look, Hunt };
SmallVector<Witness, 0> findWitnesses(Program &program, Zeal zeal);

/// Whether it is a race, a deadlock, a double set or a flag left set.
bool isOfSynchronization(FindingKind kind);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_WITNESS_H
