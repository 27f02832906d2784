//===- ChangeWatcher.h - Sees what a callback does through a rewriter -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SCRIPTING_CHANGEWATCHER_H
#define ASCEND_LIB_SCRIPTING_CHANGEWATCHER_H

#include "Scripting/Verifying.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/PatternMatch.h"

namespace mlir::ascend {

/// Listens to a rewriter for as long as it lives. It lets a callback's work be
/// checked in time that grows with the work, and not with the payload.
class ChangeWatcher : RewriterBase::ForwardingListener {
public:
  explicit ChangeWatcher(RewriterBase &rewriter);
  ChangeWatcher(const ChangeWatcher &) = delete;
  ~ChangeWatcher() override;

  /// Where the first change was made; null if there was none.
  LocationAttr getFirstChange() const { return firstChange; }

  bool wasErased(transform::MappedValue item) const {
    return erased.contains(item);
  }

  /// Whether what had the address of `item` after `count` erasures is gone,
  /// even if something new has taken the address.
  bool wasErasedSince(transform::MappedValue item, uint64_t count) const {
    return lastErasure.lookup(item) > count;
  }
  uint64_t getNumErasures() const { return numErasures; }

  /// Verifies the ops changed since the last call, up to the first invalid one.
  std::optional<Damage> findDamage();

  /// For when other code has changed the payload, and may have reused the
  /// addresses of what was erased.
  void forgetErased() { erased.clear(); }

private:
  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint previous) override;
  void notifyBlockInserted(Block *block, Region *previous,
                           Region::iterator previousIt) override;
  void notifyBlockErased(Block *block) override;
  void notifyOperationModified(Operation *op) override;
  void notifyOperationErased(Operation *op) override;

  void touch(Operation *op);
  void markErased(transform::MappedValue item);

  RewriterBase &rewriter;
  OpBuilder::Listener *previousListener;
  LocationAttr firstChange;
  DenseSet<transform::MappedValue> erased;
  DenseMap<transform::MappedValue, uint64_t> lastErasure;
  uint64_t numErasures = 0;
  /// `touchOrder` keeps diagnostics deterministic; it may hold erased ops.
  DenseSet<Operation *> touched;
  SmallVector<Operation *> touchOrder;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_SCRIPTING_CHANGEWATCHER_H
