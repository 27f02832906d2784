//===- StageStores.cpp - Stores a copy of a tile that is about to change --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Tensors.h"
#include "ascend/Analysis/BufferUse.h"
#include "ascend/Analysis/Dependence.h"
#include "ascend/Dialect/AscendC/CopyOps.h"
#include "ascend/Interfaces/Roles.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"
#include "ascend/Transforms/Scalars.h"

using namespace mlir;
using namespace mlir::ascend;

/// The read of a store that the vector pipe would wait for in the next
/// iteration.
static const ByteAccess *findBlockingRead(KernelAccesses &kernel,
                                          Operation *op) {
  std::optional<Copy> copy = getCopy(op);
  const ByteAccess *read = copy ? getAccess(kernel, *copy->src) : nullptr;
  auto loop = op->getParentOfType<scf::ForOp>();
  if (!read || !loop || read->pipe != Pipe::MTE3 ||
      read->storage->memory != Memory::UB || !read->storage->buffer ||
      read->storage->isRing ||
      !loop.isDefinedOutsideOfLoop(read->storage->root) ||
      !read->repetitions.empty() ||
      read->bytes.asConstant().value_or(1) % blockBytes || read->bytes == 0)
    return nullptr;
  constexpr size_t maxAccesses = 256;
  bool isRewritten = llvm::any_of(
      ArrayRef(read->storage->accesses).take_front(maxAccesses),
      [&](const ByteAccess *write) {
        return write->pipe == Pipe::V && loop->isAncestor(write->op) &&
               mayConflict(kernel, *read, *write, {loop.getBody(), 1});
      });
  return isRewritten ? read : nullptr;
}

bool ascend::stageStores(RewriterBase &rewriter, KernelAccesses &kernel,
                         ArrayRef<Block *> blocks) {
  SmallVector<const ByteAccess *> reads;
  for (Block *block : blocks)
    for (Operation &op : *block)
      if (const ByteAccess *read = findBlockingRead(kernel, &op))
        reads.push_back(read);
  if (reads.empty())
    return false;

  // The copy gains only if it can have a second slot.
  BufferSurvey survey(kernel);
  DenseMap<Operation *, int64_t> rooms;
  llvm::erase_if(reads, [&](const ByteAccess *read) {
    Operation *outermost =
        kernel.getKernel().getBody().findAncestorOpInRegion(*read->op);
    auto [room, isNew] = rooms.try_emplace(outermost);
    if (isNew)
      room->second = survey.getFreeBytes(Memory::UB, outermost);
    return (room->second -= 2 * *read->bytes.asConstant()) < 0;
  });
  for (const ByteAccess *read : reads) {
    Operation *store = read->op;
    Value tile = read->operand->get();
    int64_t bytes = *read->bytes.asConstant(),
            count = bytes / getElementSize(tile);
    rewriter.setInsertionPoint(store);
    Value copy = BufferOp::create(
        rewriter, store->getLoc(),
        ascendc::LocalTensorType::get({count}, getElementTypeOrSelf(tile)),
        ascendc::TPosition::VECOUT, rewriter.getI64IntegerAttr(bytes));
    ascendc::DataCopyL2Op::create(
        rewriter, store->getLoc(), copy, tile,
        createInteger(rewriter, store->getLoc(), count, rewriter.getI32Type()));
    rewriter.modifyOpInPlace(store, [&] { read->operand->set(copy); });
    explain(
        store,
        "this stores a copy, so that the next iteration need not wait for it");
  }
  return !reads.empty();
}
