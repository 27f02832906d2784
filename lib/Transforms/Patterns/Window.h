//===- Window.h - The ops of a block that a rewrite may look across -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_PATTERNS_WINDOW_H
#define ASCEND_LIB_TRANSFORMS_PATTERNS_WINDOW_H

#include "ascend/Analysis/Dependence.h"

namespace mlir::ascend {

/// The ops of a block that have effects, in order.
class Window {
public:
  /// Rewrites look across this many of them.
  static constexpr size_t reach = 32;

  Window(KernelAccesses &kernel, Block *block) : kernel(kernel), block(block) {
    for (Operation &op : *block)
      if (op.getNumRegions() || kernel.getEffects(&op)) {
        ops.push_back(&op);
        summaries.emplace_back(kernel, &op);
      }
  }

  size_t size() const { return ops.size(); }
  Operation *operator[](size_t index) const { return ops[index]; }
  /// The positions within reach after `index`.
  auto after(size_t index) const {
    return llvm::seq(index + 1, std::min(size(), index + 1 + reach));
  }

  /// Whether the op at `index` may read, or may write, a byte of `access`.
  bool mayRead(size_t index, const ByteAccess &access) const {
    return mayTouch(index, access, &ByteAccess::reads);
  }
  bool mayWrite(size_t index, const ByteAccess &access) const {
    return mayTouch(index, access, &ByteAccess::writes);
  }

private:
  bool mayTouch(size_t index, ByteAccess access, bool ByteAccess::*how) const {
    // An op that changes objects may point a tensor elsewhere.
    const Summary &summary = summaries[index];
    constexpr size_t maxAccesses = 256;
    if (summary.hasFence || any(summary.writes & State::Objects) ||
        summary.accesses.size() > maxAccesses)
      return true;
    access.writes = true;
    return llvm::any_of(summary.accesses, [&](const ByteAccess *other) {
      return other->*how && mayConflict(kernel, access, *other, {block});
    });
  }

  KernelAccesses &kernel;
  Block *block;
  SmallVector<Operation *> ops;
  SmallVector<Summary, 0> summaries;
};

/// Whether no loop lies between an access and its buffer's declaration.
inline bool runsOnce(const ByteAccess &access) {
  return access.op->getParentOfType<LoopLikeOpInterface>() ==
         access.storage->buffer->getParentOfType<LoopLikeOpInterface>();
}

/// Whether `outer` is sure to touch every byte that `inner` may.
inline bool covers(IndexAnalysis &indices, const ByteAccess &outer,
                   const ByteAccess &inner) {
  if (outer.storage != inner.storage || outer.slot != inner.slot ||
      !outer.exact)
    return false;
  if (!outer.repetitions.empty() || !inner.repetitions.empty())
    return outer.offset == inner.offset && outer.bytes == inner.bytes &&
           outer.repetitions == inner.repetitions;
  return indices.isNonNegative(inner.offset - outer.offset) &&
         indices.isNonNegative(outer.offset + outer.bytes - inner.offset -
                               inner.bytes);
}

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_PATTERNS_WINDOW_H
