//===- Coverage.cpp - Which blocks write all that they read of a buffer ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Coverage.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;

/// A read is held against this many of the latest writes.
static constexpr size_t maxWrites = 32;

namespace {
/// Bytes that are surely written for the rest of `block`.
struct Written {
  Polynomial begin, end;
  Block *block;
  /// If they add up over a loop, they are not written until it ends.
  Operation *after = nullptr;
};
} // namespace

static bool isWithin(Operation *op, Block *block) {
  return block->findAncestorOpInBlock(*op);
}

static void record(IndexAnalysis &indices, const ByteAccess &write, Block *home,
                   SmallVectorImpl<Written> &written) {
  if (!write.writes || !write.exact || !write.repetitions.empty())
    return;
  Written piece{write.offset, write.offset + write.bytes, write.op->getBlock()};
  written.push_back(piece);
  while (piece.block != home) {
    auto loop = dyn_cast<scf::ForOp>(piece.block->getParentOp());
    Interval trips = loop ? indices.getTripCount(loop) : Interval::point(0);
    if (trips.min < 1)
      return;
    Atom iteration = indices.getIteration(loop);
    Polynomial stride = piece.begin.getCofactor(iteration),
               size = piece.end - piece.begin;
    Polynomial begin = piece.begin.substitute(iteration, 0);
    if (!size.asConstant() || (stride != size && stride != 0) ||
        indices.getDepth(begin) >= indices.getDepth(piece.block))
      return;
    piece = {begin, begin + stride * (trips.min - 1) + size, loop->getBlock(),
             loop};
    written.push_back(piece);
  }
}

static bool covers(IndexAnalysis &indices, ArrayRef<const Written *> pieces,
                   Polynomial begin, const Polynomial &end) {
  for (bool advanced = true; advanced;) {
    advanced = false;
    for (const Written *piece : pieces) {
      if (!indices.isNonNegative(begin - piece->begin))
        continue;
      if (indices.isNonNegative(piece->end - end))
        return true;
      if (indices.isNonNegative(piece->end - begin - 1)) {
        begin = piece->end;
        advanced = true;
      }
    }
  }
  return false;
}

static bool isSelfContained(IndexAnalysis &indices,
                            ArrayRef<const ByteAccess *> accesses,
                            Block *home) {
  SmallVector<Written> written;
  while (!accesses.empty()) {
    Operation *op = accesses.front()->op;
    ArrayRef<const ByteAccess *> own = accesses.take_while(
        [&](const ByteAccess *access) { return access->op == op; });
    accesses = accesses.drop_front(own.size());

    SmallVector<const Written *> valid;
    for (const Written &piece : ArrayRef(written).take_back(maxWrites))
      if (isWithin(op, piece.block) &&
          !(piece.after && piece.after->isAncestor(op)))
        valid.push_back(&piece);
    for (const ByteAccess *read : own)
      if (read->reads &&
          !covers(indices, valid, read->hull.min, read->hull.max + 1) &&
          !(read->repetitions.empty() &&
            covers(indices, valid, read->offset, read->offset + read->bytes)))
        return false;
    for (const ByteAccess *write : own)
      record(indices, *write, home, written);
  }
  return true;
}

/// Adds homes within the regions of the ops of `block`, if they can be found.
static bool findInnerHomes(IndexAnalysis &indices,
                           ArrayRef<const ByteAccess *> accesses, Block *block,
                           SmallVectorImpl<Block *> &homes) {
  size_t before = homes.size();
  while (!accesses.empty()) {
    Block *inner = accesses.front()->op->getBlock();
    while (inner != block && inner->getParentOp()->getBlock() != block)
      inner = inner->getParentOp()->getBlock();
    ArrayRef<const ByteAccess *> group = accesses.take_while(
        [&](const ByteAccess *access) { return isWithin(access->op, inner); });
    accesses = accesses.drop_front(group.size());
    if (inner != block && findInnerHomes(indices, group, inner, homes))
      continue;
    if (inner == block || !isSelfContained(indices, group, inner)) {
      homes.truncate(before);
      return false;
    }
    homes.push_back(inner);
  }
  return true;
}

SmallVector<Block *> ascend::findHomes(KernelAccesses &kernel,
                                       const Storage &buffer) {
  Block *declared = buffer.buffer->getBlock();
  SmallVector<Block *> homes;
  if (buffer.isRing || buffer.escapes || buffer.accesses.empty() ||
      kernel.getOrigins().isMerged(buffer.root) ||
      !findInnerHomes(kernel.getIndices(), buffer.accesses, declared, homes))
    return {declared};
  return homes;
}
