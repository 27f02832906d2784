//===- DeadWrites.cpp - Erases writes that nothing reads ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Patterns/Window.h"
#include "ascend/Analysis/BufferUse.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
/// Visits the ops last to first, so that what only dead ops read is dead too.
class DeadWriteFinder {
public:
  DeadWriteFinder(KernelAccesses &kernel, ArrayRef<Block *> blocks);

  void visit(Block &block);
  ArrayRef<Operation *> getDead() const { return dead.getArrayRef(); }

private:
  bool isDead(const Window &window, size_t index) const;
  bool isNeverRead(const ByteAccess &write) const;
  bool isOverwritten(const Window &window, size_t index,
                     const ByteAccess &write) const;

  /// The hulls of the reads of a plain buffer.
  struct Reads {
    static constexpr Interval none = {Interval::infinity, -Interval::infinity};
    Interval all = none, later = none;
  };

  KernelAccesses &kernel;
  DenseSet<Block *> scope;
  DenseMap<const Storage *, Reads> reads;
  SetVector<Operation *> dead;
};
} // namespace

DeadWriteFinder::DeadWriteFinder(KernelAccesses &kernel,
                                 ArrayRef<Block *> blocks)
    : kernel(kernel), scope(llvm::from_range, blocks) {
  for (Storage *storage : kernel.getBuffers()) {
    if (!describeUse(kernel, *storage).isPlain)
      continue;
    Interval &all = reads[storage].all;
    for (const ByteAccess *access : storage->accesses)
      if (access->reads)
        all = all.join(access->hull);
  }
}

bool DeadWriteFinder::isNeverRead(const ByteAccess &write) const {
  auto found = reads.find(write.storage);
  if (found == reads.end())
    return false;
  // In a loop, an earlier op may read it next time round.
  return !write.hull.intersects(runsOnce(write) ? found->second.later
                                                : found->second.all);
}

bool DeadWriteFinder::isOverwritten(const Window &window, size_t index,
                                    const ByteAccess &write) const {
  if (write.storage->kind == Storage::Kind::Foreign)
    return false;
  for (size_t next : window.after(index)) {
    if (dead.contains(window[next]))
      continue;
    if (window.mayRead(next, write))
      return false;
    if (const OpEffects *effects = kernel.getEffects(window[next]))
      for (const ByteAccess &other : effects->accesses)
        if (other.writes && covers(kernel.getIndices(), other, write))
          return true;
  }
  return false;
}

bool DeadWriteFinder::isDead(const Window &window, size_t index) const {
  Operation *op = window[index];
  const OpEffects *effects = kernel.getEffects(op);
  if (!effects || !op->use_empty() || effects->accesses.empty() ||
      effects->writesState != State::None || !scope.contains(op->getBlock()))
    return false;
  return llvm::all_of(effects->accesses, [&](const ByteAccess &access) {
    return !access.writes || isNeverRead(access) ||
           isOverwritten(window, index, access);
  });
}

void DeadWriteFinder::visit(Block &block) {
  Window window(kernel, &block);
  for (size_t index : llvm::reverse(llvm::seq(window.size()))) {
    Operation *op = window[index];
    for (Region &region : llvm::reverse(op->getRegions()))
      for (Block &nested : region)
        visit(nested);
    if (isDead(window, index)) {
      dead.insert(op);
    } else if (const OpEffects *effects = kernel.getEffects(op)) {
      for (const ByteAccess &access : effects->accesses)
        if (auto found = reads.find(access.storage);
            found != reads.end() && access.reads)
          found->second.later = found->second.later.join(access.hull);
    }
  }
}

bool ascend::eraseDeadWrites(RewriterBase &rewriter, KernelAccesses &kernel,
                             ArrayRef<Block *> blocks) {
  DeadWriteFinder finder(kernel, blocks);
  finder.visit(kernel.getKernel().front());
  for (Operation *op : finder.getDead()) {
    explain(op, "this op is erased: nothing reads what it writes");
    rewriter.eraseOp(op);
  }
  return !finder.getDead().empty();
}
