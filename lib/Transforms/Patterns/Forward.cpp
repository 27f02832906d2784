//===- Forward.cpp - Takes data that was just stored from its source ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Patterns/Window.h"
#include "Transforms/Tiles/Tensors.h"
#include "ascend/Interfaces/Roles.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
/// A copy in count form between UB and global memory, after which both are
/// equal.
struct Transfer {
  const ByteAccess *local, *global;
};

struct Reload {
  Operation *op;
  /// The data lies `elements` past the start of `tile`; nowhere else if null.
  Value tile;
  int64_t elements;
};
} // namespace

static std::optional<Transfer> getTransfer(KernelAccesses &kernel,
                                           Operation *op) {
  std::optional<Copy> copy = getCopy(op);
  if (!copy || !copy->count)
    return std::nullopt;
  const ByteAccess *local = getAccess(kernel, *copy->dst),
                   *global = getAccess(kernel, *copy->src);
  // An atomic store reads its destination.
  if (!local || !global || local->reads)
    return std::nullopt;
  if (local->storage->memory == Memory::GM)
    std::swap(local, global);
  if (!local->storage->buffer || local->storage->memory != Memory::UB ||
      global->storage->kind != Storage::Kind::Argument)
    return std::nullopt;
  return Transfer{local, global};
}

static std::optional<Reload> matchReload(KernelAccesses &kernel,
                                         const Transfer &known, Operation *op) {
  std::optional<Transfer> load = getTransfer(kernel, op);
  if (!load || !load->global->reads ||
      !covers(kernel.getIndices(), *known.global, *load->global))
    return std::nullopt;
  Polynomial shift = load->global->offset - known.global->offset;
  const ByteAccess &from = *known.local, &to = *load->local;
  if (from.storage == to.storage && from.slot == to.slot &&
      from.offset + shift == to.offset)
    return Reload{op, nullptr, 0};
  // Copying a tile that was loaded would only move work to the vector pipe. A
  // slot of a ring may not be held for longer than it was.
  Value tile = from.operand->get();
  std::optional<int64_t> bytes = shift.asConstant();
  if (known.global->reads || !bytes || *bytes % blockBytes ||
      from.storage->isRing || mayConflict(kernel, from, to, {op->getBlock()}) ||
      getElementTypeOrSelf(tile) != getElementTypeOrSelf(to.operand->get()))
    return std::nullopt;
  return Reload{op, tile, *bytes / getElementSize(tile)};
}

bool ascend::forwardStores(RewriterBase &rewriter, KernelAccesses &kernel,
                           ArrayRef<Block *> blocks) {
  llvm::MapVector<Operation *, Reload> reloads;
  for (Block *block : blocks) {
    Window window(kernel, block);
    for (size_t index : llvm::seq(window.size())) {
      std::optional<Transfer> known = getTransfer(kernel, window[index]);
      if (!known || reloads.contains(window[index]))
        continue;
      for (size_t next : window.after(index)) {
        std::optional<Reload> reload =
            matchReload(kernel, *known, window[next]);
        if (reload)
          reloads.try_emplace(window[next], *reload);
        else if (window.mayWrite(next, *known->local) ||
                 window.mayWrite(next, *known->global))
          break;
      }
    }
  }
  for (auto &[op, reload] : reloads) {
    explain(op, "this load is not needed: its data is still in UB");
    if (!reload.tile) {
      rewriter.eraseOp(op);
      continue;
    }
    rewriter.setInsertionPoint(op);
    Value source = createView(rewriter, op->getLoc(), reload.tile,
                              rewriter.getIndexAttr(reload.elements));
    rewriter.modifyOpInPlace(op, [&] { getCopy(op)->src->set(source); });
  }
  return !reloads.empty();
}
