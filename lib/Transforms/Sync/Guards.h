//===- Guards.h - What the branches and loops around an op imply ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_SYNC_GUARDS_H
#define ASCEND_LIB_TRANSFORMS_SYNC_GUARDS_H

#include "ascend/Analysis/Dependence.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <unordered_map>

namespace mlir::ascend::sync {

/// Narrows the ranges of atoms within each block. That is only for the solver:
/// earlier steps move ops out of the blocks in which it holds.
class Guards {
public:
  explicit Guards(IndexAnalysis &indices) : indices(indices) {}

  /// The one outcome that the branch can have, if it has only one.
  std::optional<bool> decide(scf::IfOp branch);
  /// Whether the loop always runs at least once, or never does.
  std::optional<bool> decide(scf::ForOp loop);

  /// Whether both accesses can run at that separation, and then on one place.
  bool mayMeet(const ByteAccess &first, const ByteAccess &second,
               Separation separation);

private:
  /// What holds whenever a block runs.
  struct Facts {
    llvm::SmallDenseMap<Atom, Interval, 2> ranges;
    llvm::SmallDenseMap<Value, bool, 2> outcomes;
  };

  const Facts &getFacts(Block *block);
  Interval getRange(const Facts &facts, const Polynomial &polynomial) const;
  /// Each adds to `facts`, and is false if that cannot be.
  bool assumeNonNegative(Facts &facts, const Polynomial &margin) const;
  bool assume(Facts &facts, Value condition, bool outcome);
  /// The loop's upper bound less its lower bound, if that can be trusted.
  Polynomial getSpan(scf::ForOp loop);

  bool mayBothRun(const Facts &first, const Facts &second,
                  Separation separation);
  bool mayShareBytes(const ByteAccess &first, const ByteAccess &second);

  IndexAnalysis &indices;
  /// References to these stay valid.
  std::unordered_map<Block *, Facts> factsOf;
};

} // namespace mlir::ascend::sync

#endif // ASCEND_LIB_TRANSFORMS_SYNC_GUARDS_H
