//===- Dependence.cpp - Whether two accesses can touch the same byte ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Dependence.h"

#include "Analysis/Overlap.h"
#include "ascend/Dialect/Ascend/Hints.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;
using Kind = Storage::Kind;

scf::ForOp ascend::getRotationLoop(BufferOp buffer) {
  Operation *loop = buffer->getParentOfType<LoopLikeOpInterface>();
  return dyn_cast_if_present<scf::ForOp>(loop);
}

/// Two executions of one buffer's declaration.
static bool instancesMayShareBytes(const Storage &storage,
                                   Separation separation) {
  // One with no static size has a single InitBuffer, outside all loops.
  if (storage.stride == Interval::infinity)
    return true;
  if (!storage.address)
    return storage.escapes;
  if (storage.isRing || storage.slots == 1 || separation.orMore ||
      separation.block->getParentOp() != getRotationLoop(storage.buffer))
    return true;
  return separation.iterations % storage.slots == 0;
}

static bool mayOverlapWithinRoot(IndexAnalysis &indices,
                                 const ByteAccess &first,
                                 const ByteAccess &second,
                                 Separation separation) {
  if (!first.hull.intersects(second.hull))
    return false;
  const Storage &storage = *first.storage;
  if (storage.buffer && separation.iterations &&
      storage.depth >= indices.getDepth(separation.block) &&
      !instancesMayShareBytes(storage, separation))
    return false;
  OverlapTest test(indices, separation);
  return (!storage.isRing ||
          test.maySharePlace(first.slot, second.slot, storage.slots)) &&
         test.mayOverlap(first, second, 0);
}

static bool mayOverlapAcrossBuffers(IndexAnalysis &indices,
                                    const ByteAccess &first,
                                    const ByteAccess &second,
                                    Separation separation) {
  const Storage &a = *first.storage, &b = *second.storage;
  if (!a.address || !b.address)
    return false;
  auto place = [](const ByteAccess &access) {
    const Storage &storage = *access.storage;
    return access.hull +
           Interval{*storage.address,
                    *storage.address + (storage.slots - 1) * storage.stride};
  };
  if (!place(first).intersects(place(second)))
    return false;
  return a.slots > 1 || b.slots > 1 ||
         OverlapTest(indices, separation)
             .mayOverlap(first, second, *b.address - *a.address);
}

static bool mayOverlapAcrossArguments(KernelAccesses &kernel,
                                      const ByteAccess &first,
                                      const ByteAccess &second,
                                      Separation separation) {
  if (kernel.pointersMayAlias())
    return true;
  if (kernel.getKernel()->hasAttr(noAliasAttrName) ||
      (first.storage->isWritten && second.storage->isWritten) ||
      !first.hull.intersects(second.hull))
    return false;
  // One that is only read may be the written one, in an in-place launch.
  OverlapTest test(kernel.getIndices(), separation);
  return test.haveSameOffsets(first, second) &&
         test.mayOverlap(first, second, 0);
}

bool ascend::mayConflict(KernelAccesses &kernel, const ByteAccess &first,
                         const ByteAccess &second, Separation separation) {
  const Storage &a = *first.storage, &b = *second.storage;
  if ((!first.writes && !second.writes) ||
      (a.memory && b.memory && a.memory != b.memory))
    return false;
  if (a.kind == Kind::Stack || b.kind == Kind::Stack)
    return &a == &b;
  if (a.kind == Kind::Foreign || b.kind == Kind::Foreign) {
    // A foreign value that is made once is one base.
    if (&a == &b && a.depth + (separation.iterations != 0) <=
                        kernel.getIndices().getDepth(separation.block))
      return mayOverlapWithinRoot(kernel.getIndices(), first, second,
                                  separation);
    return (!a.buffer || a.escapes) && (!b.buffer || b.escapes);
  }
  if (&a == &b)
    return mayOverlapWithinRoot(kernel.getIndices(), first, second, separation);
  if (a.kind == Kind::Buffer)
    return mayOverlapAcrossBuffers(kernel.getIndices(), first, second,
                                   separation);
  return mayOverlapAcrossArguments(kernel, first, second, separation);
}

Summary::Summary(const KernelAccesses &kernel, Operation *op) {
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    const OpEffects *effects = kernel.getEffects(nested);
    if (!effects)
      return;
    llvm::append_range(accesses, llvm::make_pointer_range(effects->accesses));
    reads |= effects->readsState;
    writes |= effects->writesState;
    hasFence |= effects->isFence;
  });
}

bool ascend::dependsOn(KernelAccesses &kernel, const Summary &second,
                       const Summary &first, Separation separation) {
  if (first.isEmpty() || second.isEmpty())
    return false;
  // Comparing larger ops access by access would take quadratic time.
  constexpr size_t maxPairs = 1 << 14;
  if (first.hasFence || second.hasFence ||
      any(first.writes & (second.reads | second.writes)) ||
      any(first.reads & second.writes) ||
      first.accesses.size() * second.accesses.size() > maxPairs)
    return true;
  for (const ByteAccess *a : first.accesses)
    for (const ByteAccess *b : second.accesses)
      if (mayConflict(kernel, *a, *b, separation))
        return true;
  return false;
}

std::optional<int64_t> ascend::getDistance(KernelAccesses &kernel,
                                           const Summary &second,
                                           const Summary &first, Block *body,
                                           int64_t limit) {
  auto loop = dyn_cast<scf::ForOp>(body->getParentOp());
  int64_t trips =
      loop ? kernel.getIndices().getTripCount(loop).max : Interval::infinity;
  if (trips < 2 ||
      !dependsOn(kernel, second, first, {body, 1, /*orMore=*/true}))
    return std::nullopt;
  for (int64_t distance = 1; distance <= limit && distance < trips; ++distance)
    if (dependsOn(kernel, second, first, {body, distance, distance == limit}))
      return distance;
  return std::nullopt;
}
