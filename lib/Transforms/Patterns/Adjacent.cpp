//===- Adjacent.cpp - Merges neighbouring copies or vector ops into one ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Repeated.h"
#include "Transforms/Tiles/Tensors.h"
#include "ascend/Analysis/Dependence.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::ascend;
using Offsets = SmallVector<int64_t, 4>;

/// How far to look for the next op of a run, and for the whole run.
static constexpr size_t maxGap = 16, maxSpan = 128;

namespace {
/// Like ops of one pipe, which become one where the first of them stands.
class Run {
public:
  Run(KernelAccesses &kernel, Operation *first)
      : kernel(kernel), members({first}), elements(getCount(first)) {}

  ArrayRef<Operation *> getMembers() const { return members; }

  /// `isFree` says whether the op may move up to the first.
  bool tryToAdd(Operation *op, function_ref<bool()> isFree);
  /// Whether the members can be merged, into at most half as many ops.
  bool finish();
  void rewrite(RewriterBase &rewriter) const;

private:
  /// Zero unless the op has a constant count.
  int64_t getCount(Operation *op) const;
  /// How far each tensor of `op` lies past that of the first, if they are alike
  /// in all else but their counts.
  std::optional<Offsets> getOffsets(Operation *op) const;
  Offsets getContiguous(int64_t count) const;
  std::optional<Repeated> plan(const Offsets &steps, int64_t times) const;

  KernelAccesses &kernel;
  SmallVector<Operation *, 2> members;
  int64_t elements;
  /// Empty while each member starts where the one before ends.
  Offsets strides;
  std::optional<Repeated> repeated;
};
} // namespace

int64_t Run::getCount(Operation *op) const {
  OpOperand *count = getCountOperand(op);
  return count ? kernel.getIndices().get(count->get()).asConstant().value_or(0)
               : 0;
}

std::optional<Offsets> Run::getOffsets(Operation *op) const {
  Operation *first = members.front();
  if (op->getName() != first->getName() ||
      op->getNumOperands() != first->getNumOperands())
    return std::nullopt;
  Offsets offsets(op->getNumOperands());
  for (auto [offset, a, b] :
       llvm::zip_equal(offsets, first->getOpOperands(), op->getOpOperands())) {
    if (!isTensorOrPointer(a.get().getType())) {
      if (!isSameValue(kernel, a.get(), b.get()) &&
          !(&a == getCountOperand(first) && elements > 0 && getCount(op) > 0))
        return std::nullopt;
      continue;
    }
    const ByteAccess *from = getAccess(kernel, a), *to = getAccess(kernel, b);
    if (!from || !to || from->storage != to->storage ||
        from->slot != to->slot ||
        getElementTypeOrSelf(a.get()) != getElementTypeOrSelf(b.get()))
      return std::nullopt;
    std::optional<int64_t> gap = (to->offset - from->offset).asConstant();
    if (!gap)
      return std::nullopt;
    offset = *gap;
  }
  if (op->getAttrDictionary() != first->getAttrDictionary())
    return std::nullopt;
  return offsets;
}

Offsets Run::getContiguous(int64_t count) const {
  return llvm::map_to_vector<4>(members.front()->getOperands(),
                                [&](Value operand) {
                                  return isTensorOrPointer(operand.getType())
                                             ? count * getElementSize(operand)
                                             : 0;
                                });
}

std::optional<Repeated> Run::plan(const Offsets &steps, int64_t times) const {
  return Repeated::plan(
      kernel,
      {members.front(), steps, times,
       [&](Value value) { return kernel.getIndices().get(value).asConstant(); },
       [](Value) { return true; }});
}

bool Run::tryToAdd(Operation *op, function_ref<bool()> isFree) {
  std::optional<Offsets> offsets = getOffsets(op);
  if (!offsets)
    return false;
  int64_t count = getCount(op), size = members.size();
  if (strides.empty() && elements > 0 && *offsets == getContiguous(elements)) {
    if (!isFree())
      return false;
    elements += count;
    members.push_back(op);
    return true;
  }
  Offsets steps = size == 1 ? *offsets : strides;
  auto isNext = [&](int64_t offset, int64_t step) {
    return offset == step * size;
  };
  if (count != elements || !llvm::equal(*offsets, steps, isNext) || !isFree() ||
      (size == 1 && !plan(steps, maxGap)))
    return false;
  strides = steps;
  members.push_back(op);
  return true;
}

bool Run::finish() {
  int64_t size = members.size();
  if (size < 2)
    return false;
  if (strides.empty())
    return elements <= INT32_MAX &&
           plan(getContiguous(getCount(members.front())), 2);
  repeated = plan(strides, size);
  return repeated && 2 * repeated->getNumInstructions() <= size;
}

void Run::rewrite(RewriterBase &rewriter) const {
  Operation *first = members.front();
  explain(first, Twine(members.size()) + " adjacent ops are merged here");
  rewriter.setInsertionPoint(first);
  if (repeated) {
    repeated->emit(rewriter, first->getOperands(),
                   rewriter.getI32IntegerAttr(members.size()));
    rewriter.eraseOp(first);
  } else {
    Value count =
        arith::ConstantIntOp::create(rewriter, first->getLoc(), elements, 32);
    rewriter.modifyOpInPlace(first,
                             [&] { getCountOperand(first)->set(count); });
  }
  for (Operation *op : llvm::drop_begin(members))
    rewriter.eraseOp(op);
}

/// `ops` are instructions of one pipe, with no other between them.
static void findRuns(KernelAccesses &kernel, ArrayRef<Operation *> ops,
                     std::deque<Run> &runs) {
  if (ops.size() < 2)
    return;
  auto summaries = llvm::map_to_vector<0>(
      ops, [&](Operation *op) { return Summary(kernel, op); });
  DenseSet<Operation *> merged;
  for (size_t first = 0; first + 1 < ops.size(); ++first) {
    if (merged.contains(ops[first]))
      continue;
    Run run(kernel, ops[first]);
    size_t end = std::min(ops.size(), first + maxSpan);
    for (size_t next = first + 1, last = first;
         next < end && next <= last + maxGap; ++next) {
      auto isFree = [&] {
        return llvm::none_of(llvm::seq(first, next), [&](size_t passed) {
          return dependsOn(kernel, summaries[next], summaries[passed],
                           {ops[next]->getBlock()});
        });
      };
      if (!merged.contains(ops[next]) && run.tryToAdd(ops[next], isFree))
        last = next;
    }
    if (run.finish()) {
      merged.insert_range(run.getMembers());
      runs.push_back(std::move(run));
    }
  }
}

bool ascend::mergeAdjacentOps(RewriterBase &rewriter, KernelAccesses &kernel,
                              ArrayRef<Block *> blocks) {
  std::deque<Run> runs;
  for (Block *block : blocks) {
    // Moving an op past another pipe's could cost their overlap.
    SmallVector<Operation *> ops;
    Pipe current = Pipe::S;
    for (Operation &op : *block) {
      const OpEffects *effects = kernel.getEffects(&op);
      if (!op.getNumRegions() && &op != &block->back() &&
          (!effects || onlyComputes(&op)))
        continue;
      Pipe pipe = effects ? effects->getPipe() : Pipe::S;
      if (std::exchange(current, pipe) != pipe)
        findRuns(kernel, std::exchange(ops, {}), runs);
      if (pipe != Pipe::S)
        ops.push_back(&op);
    }
  }
  for (const Run &run : runs)
    run.rewrite(rewriter);
  return !runs.empty();
}
