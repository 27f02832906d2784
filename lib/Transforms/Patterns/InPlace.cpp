//===- InPlace.cpp - Lets an op write over a source that dies there -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Patterns/Window.h"
#include "Transforms/Tiles/Tensors.h"
#include "ascend/Analysis/BufferUse.h"
#include "ascend/Interfaces/Roles.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::ascend;

/// A buffer that is used again moves only if this few accesses are left.
static constexpr size_t maxMovedAccesses = 64;

namespace {
/// Buffers that are to share their bytes.
struct Group {
  SmallVector<Storage *, 2> members;
  /// The op after which its contents are dead.
  Operation *lastUser;
  bool isLoaded = false, isStored = false;

  void add(ArrayRef<const ByteAccess *> accesses) {
    lastUser = accesses.back()->op;
    for (const ByteAccess *access : accesses)
      if (access->pipe != Pipe::V && access->pipe != Pipe::S)
        (access->writes ? isLoaded : isStored) = true;
  }
};

class Coalescer {
public:
  Coalescer(KernelAccesses &kernel, bool overLoaded)
      : kernel(kernel), overLoaded(overLoaded) {}

  void addBuffers(Block *block);
  void visit(Operation *op);
  bool rewrite(RewriterBase &rewriter);

private:
  /// The accesses to a buffer from `write` on, if they see nothing older.
  ArrayRef<const ByteAccess *> getFreshAccesses(const ByteAccess &write) const;
  bool diesAt(const ByteAccess &read, const ByteAccess &write) const;

  KernelAccesses &kernel;
  bool overLoaded;
  std::deque<Group> groups;
  /// Where each buffer's contents lie, at the op being visited.
  DenseMap<const Storage *, Group *> current;
  /// Operands that leave a buffer which itself stays.
  SmallVector<std::pair<OpOperand *, Group *>> moves;
  SmallVector<Operation *> needlessCopies;
};
} // namespace

void Coalescer::addBuffers(Block *block) {
  for (BufferOp buffer : block->getOps<BufferOp>()) {
    Storage &storage = kernel.getStorage(buffer);
    if (storage.accesses.empty() || storage.escapes ||
        !describeUse(kernel, storage).isResizable)
      continue;
    Group &group = groups.emplace_back();
    group.members = {&storage};
    group.add(storage.accesses);
    current[&storage] = &group;
  }
}

ArrayRef<const ByteAccess *>
Coalescer::getFreshAccesses(const ByteAccess &write) const {
  const Storage &storage = *write.storage;
  ArrayRef<const ByteAccess *> all = storage.accesses;
  if (all.front() == &write && runsOnce(write))
    return all;
  // Moving part of a buffer's life pays only by what it leads to: the stored
  // tile in the loaded one.
  std::optional<int64_t> bytes = write.bytes.asConstant();
  if (!overLoaded || !bytes || write.offset != 0 || !write.exact ||
      write.op->getBlock() != storage.buffer->getBlock())
    return {};
  ArrayRef<const ByteAccess *> later =
      all.take_back(maxMovedAccesses).drop_until([&](const ByteAccess *access) {
        return access == &write;
      });
  auto isCovered = [&](const ByteAccess *access) {
    return access->operand->get() == storage.root && access->hull.max < *bytes;
  };
  return llvm::all_of(later, isCovered) ? later
                                        : ArrayRef<const ByteAccess *>();
}

bool Coalescer::diesAt(const ByteAccess &read, const ByteAccess &write) const {
  Group *source = current.lookup(read.storage);
  // A store that is still reading the tile would hold up the op.
  if (!source || source->lastUser != read.op || source->isStored ||
      (source->isLoaded && !overLoaded) || !runsOnce(read))
    return false;
  // Source and destination must coincide wholly or not at all.
  return llvm::all_of(
      kernel.getEffects(read.op)->accesses, [&](const ByteAccess &access) {
        return current.lookup(access.storage) != source ||
               (access.offset == write.offset && access.bytes == write.bytes);
      });
}

void Coalescer::visit(Operation *op) {
  const OpEffects *effects = kernel.getEffects(op);
  if (!effects || effects->getPipe() != Pipe::V)
    return;
  std::optional<Elementwise> parts = getElementwise(op);
  std::optional<Copy> copy = getCopy(op);
  if (copy && copy->count)
    parts = {.dst = copy->dst, .mayBeInPlace = true};
  if (!parts || !parts->mayBeInPlace || parts->accumulates)
    return;
  const ByteAccess *write = getAccess(kernel, *parts->dst);
  Group *target = write ? current.lookup(write->storage) : nullptr;
  if (!target || llvm::any_of(effects->accesses, [&](const ByteAccess &access) {
        return access.reads && current.lookup(access.storage) == target;
      }))
    return;
  auto *dying = llvm::find_if(effects->accesses, [&](const ByteAccess &read) {
    return read.reads && diesAt(read, *write);
  });
  if (dying == effects->accesses.end())
    return;
  ArrayRef<const ByteAccess *> fresh = getFreshAccesses(*write);
  // A later load into the tile would have to wait for the source's last use.
  if (fresh.empty() || llvm::any_of(fresh, [](const ByteAccess *access) {
        return access->pipe == Pipe::MTE2;
      }))
    return;

  Group *source = current[dying->storage];
  source->add(fresh);
  current[write->storage] = source;
  if (fresh.size() == write->storage->accesses.size())
    source->members.push_back(target->members.pop_back_val());
  else
    for (const ByteAccess *access : fresh)
      moves.emplace_back(access->operand, source);
  explain(op, "this op now writes over its source");
  if (copy)
    needlessCopies.push_back(op);
}

bool Coalescer::rewrite(RewriterBase &rewriter) {
  // The member that is declared first dominates the others, and stays.
  DenseMap<const Storage *, size_t> positions;
  for (auto [position, storage] : llvm::enumerate(kernel.getBuffers()))
    positions[storage] = position;
  for (Group &group : groups)
    llvm::sort(group.members, [&](Storage *a, Storage *b) {
      return positions[a] < positions[b];
    });

  for (auto [operand, group] : moves) {
    rewriter.setInsertionPoint(operand->getOwner());
    Value view =
        createViewLike(rewriter, group->members.front()->root, operand->get());
    rewriter.modifyOpInPlace(operand->getOwner(), [&] { operand->set(view); });
  }
  for (Operation *copy : needlessCopies)
    rewriter.eraseOp(copy);
  bool changed = !moves.empty();
  for (Group &group : groups)
    if (group.members.size() > 1) {
      mergeBuffers(rewriter, group.members);
      changed = true;
    }
  return changed;
}

static bool coalesce(RewriterBase &rewriter, KernelAccesses &kernel,
                     ArrayRef<Block *> blocks, bool overLoaded) {
  Coalescer coalescer(kernel, overLoaded);
  for (Block *block : blocks)
    coalescer.addBuffers(block);
  kernel.getKernel().walk([&](Operation *op) { coalescer.visit(op); });
  return coalescer.rewrite(rewriter);
}

bool ascend::computeInPlace(RewriterBase &rewriter, KernelAccesses &kernel,
                            ArrayRef<Block *> blocks) {
  return coalesce(rewriter, kernel, blocks, /*overLoaded=*/false);
}

bool ascend::computeInLoadedTiles(RewriterBase &rewriter,
                                  KernelAccesses &kernel,
                                  ArrayRef<Block *> blocks) {
  return coalesce(rewriter, kernel, blocks, /*overLoaded=*/true);
}
