//===- LocalTensors.cpp - Turns every kind of local tensor into buffers ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Normalize/Counting.h"
#include "Transforms/Normalize/Steps.h"
#include "Transforms/Tensors.h"
#include "ascend/Analysis/Liveness.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Dialect/AscendC/VectorOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::normalization;
using namespace mlir::ascendc;

std::optional<int64_t>
normalization::getStaticSize(Interval bytes, Memory memory, const Chip &chip) {
  // A constant that is too large is left for the planner to report.
  if (bytes.min != bytes.max &&
      bytes.max > chip.memories[memory].getUsableBytes())
    return std::nullopt;
  return llvm::alignTo(std::clamp<int64_t>(bytes.max, 1, UINT32_MAX),
                       blockBytes);
}

static Polynomial getByteCount(const Polynomial &elements, Type tensorType,
                               IndexAnalysis &indices) {
  int64_t bits = getElementBits(tensorType);
  AffineExpr count = getAffineSymbolExpr(0, tensorType.getContext());
  return bits < 8 ? indices.get(count.ceilDiv(8 / bits), elements)
                  : elements * (bits / 8);
}

static Value createByteCount(OpBuilder &builder, Location loc, Value elements,
                             Type tensorType) {
  int64_t bits = getElementBits(tensorType);
  Value ratio = createInteger(builder, loc, bits < 8 ? 8 / bits : bits / 8,
                              elements.getType());
  return bits < 8
             ? builder.createOrFold<arith::CeilDivSIOp>(loc, elements, ratio)
             : builder.createOrFold<arith::MulIOp>(loc, elements, ratio);
}

static void setLength(OpBuilder &builder, Location loc, Value tensor,
                      Value elements) {
  LocalTensorSetSizeOp::create(
      builder, loc, tensor,
      convertInteger(builder, loc, elements,
                     builder.getIntegerType(32, /*isSigned=*/false)));
}

//===----------------------------------------------------------------------===//
// LocalMemAllocator
//===----------------------------------------------------------------------===//

DiagnosedSilenceableFailure normalization::placeAllocations(Draft &draft) {
  RewriterBase &rewriter = draft.rewriter;
  Type i32 = rewriter.getI32Type();
  Type ui32 = rewriter.getIntegerType(32, /*isSigned=*/false);
  llvm::MapVector<Value, Counts> allocators;
  for (Operation *op :
       draft.collect<LocalMemAllocatorAllocOp, LocalMemAllocatorAllocDynamicOp,
                     LocalMemAllocatorGetCurAddrOp>()) {
    if (!op->getOperand(0).getDefiningOp<LocalMemAllocatorOp>())
      return emitSilenceableFailure(op)
             << "cannot tell which LocalMemAllocator this is";
    rewriter.setInsertionPoint(op);
    allocators[op->getOperand(0)][op] =
        isa<LocalMemAllocatorGetCurAddrOp>(op)
            ? createInteger(rewriter, op->getLoc(), 0, i32)
            : createByteCount(rewriter, op->getLoc(), op->getOperand(1),
                              op->getResult(0).getType());
  }

  for (auto &[allocator, sizes] : allocators)
    for (auto [op, sum] :
         countExecutions(rewriter, allocator.getParentBlock(), sizes)) {
      rewriter.setInsertionPoint(op);
      Value address = convertInteger(rewriter, op->getLoc(), sum, ui32);
      if (isa<LocalMemAllocatorGetCurAddrOp>(op)) {
        rewriter.replaceOp(op, address);
        continue;
      }
      rewriter.replaceOpWithNewOp<LocalTensorV2Op>(
          op, op->getResult(0).getType(),
          cast<TPositionAttr>(*op->getInherentAttr("pos")), address,
          convertInteger(rewriter, op->getLoc(), op->getOperand(1), ui32));
    }

  for (Operation *allocator : draft.collect<LocalMemAllocatorOp>()) {
    if (!allocator->use_empty())
      return emitSilenceableFailure(*allocator->user_begin())
             << "cannot tell what this op takes from the LocalMemAllocator";
    rewriter.eraseOp(allocator);
  }
  if (!allocators.empty())
    simplifyScalarsAndCounters(rewriter, draft.kernel);
  return DiagnosedSilenceableFailure::success();
}

//===----------------------------------------------------------------------===//
// Placed tensors
//===----------------------------------------------------------------------===//

namespace {
struct Placed {
  LocalTensorV2Op op;
  Memory memory;
  /// Every byte that it can ever cover.
  int64_t begin, end;
  /// Whether it always ends at `end`.
  bool hasFixedEnd;
  bool needsLength, isOpaque;
};
} // namespace

/// Answers GetPosition while the position is known. A buffer has only one.
static void foldPosition(RewriterBase &rewriter, LocalTensorGetPositionOp query,
                         KernelAccesses &accesses) {
  SmallVector<Value> roots = accesses.getRoots(query.getTensor());
  auto placed = roots.size() == 1
                    ? roots.front().getDefiningOp<LocalTensorV2Op>()
                    : nullptr;
  if (!placed)
    return;
  rewriter.setInsertionPoint(query);
  rewriter.replaceAllUsesWith(query,
                              createInteger(rewriter, query.getLoc(),
                                            std::to_underlying(placed.getPos()),
                                            query.getType()));
}

static DiagnosedSilenceableFailure locate(LocalTensorV2Op op,
                                          KernelAccesses &accesses,
                                          SmallVectorImpl<Placed> &tensors) {
  Memory memory = getMemory(op.getPos()).value_or(Memory::GM);
  if (memory == Memory::GM)
    return emitSilenceableFailure(op) << "this position is not a local memory";
  IndexAnalysis &indices = accesses.getIndices();
  Polynomial address = indices.get(op.getAddr());
  if (address.asConstant().value_or(0) % blockBytes != 0)
    return emitSilenceableFailure(op)
           << "misaligned: address " << *address.asConstant()
           << " is not a multiple of " << blockBytes;
  Interval end =
      indices.getRange(address + getByteCount(indices.get(op.getTileSize()),
                                              op.getType(), indices));
  const MemorySpec &spec = accesses.getChip().memories[memory];
  if (end.min > spec.bytes)
    return emitSilenceableFailure(op)
           << "overflow: this tensor ends at byte " << end.min << " of "
           << getName(memory) << ", which has " << spec.bytes;

  // One that may lie anywhere gets all the memory that a kernel can have.
  int64_t limit = getCapacity(accesses, memory);
  int64_t begin = std::max<int64_t>(indices.getRange(address).min, 0);
  TensorUses uses(op.getResult(), accesses);
  tensors.push_back({op, memory, begin,
                     std::max({std::min(end.max, limit), end.min, begin + 1}),
                     end.min == end.max, uses.needsLength,
                     uses.opaque != nullptr});
  return DiagnosedSilenceableFailure::success();
}

/// Tensors that overlap become views of one buffer, which lives as long as the
/// kernel because an address keeps its contents.
static void share(Draft &draft, ArrayRef<Placed> group, int64_t end) {
  RewriterBase &rewriter = draft.rewriter;
  LocalTensorV2Op first = group.front().op;
  int64_t base = llvm::alignDown(
      group.front().begin, draft.chip.memories[group.front().memory].align);
  end = llvm::alignTo(end, blockBytes);
  Type type = first.getType();
  if (group.size() > 1)
    type = LocalTensorType::get(first.getType().getElementType());
  rewriter.setInsertionPointToStart(&draft.kernel.front());
  Value buffer =
      BufferOp::create(rewriter, first.getLoc(), type, first.getPos(),
                       rewriter.getI64IntegerAttr(end - base));

  for (const Placed &placed : group) {
    LocalTensorV2Op op = placed.op;
    Location loc = op.getLoc();
    Type i32 = rewriter.getI32Type();
    rewriter.setInsertionPoint(op);
    Value offset = createElementCount(
        rewriter, loc,
        rewriter.createOrFold<arith::SubIOp>(
            loc, convertInteger(rewriter, loc, op.getAddr(), i32),
            createInteger(rewriter, loc, base, i32)),
        op.getType());
    bool isTooLong =
        placed.needsLength && !(placed.hasFixedEnd && placed.end == end);
    if (isZeroInteger(offset) && !isTooLong && !placed.isOpaque)
      offset = nullptr;
    Value view = createView(rewriter, loc, buffer, op.getType(), offset);
    if (isTooLong)
      setLength(rewriter, loc, view, op.getTileSize());
    rewriter.replaceOp(op, view);
  }
}

DiagnosedSilenceableFailure normalization::convertPlacedTensors(Draft &draft) {
  SmallVector<Operation *> ops = draft.collect<LocalTensorV2Op>();
  if (ops.empty())
    return DiagnosedSilenceableFailure::success();
  KernelAccesses accesses(draft.kernel, draft.chip);
  SmallVector<Placed> tensors;
  for (Operation *op : ops)
    if (auto result = locate(cast<LocalTensorV2Op>(op), accesses, tensors);
        !result.succeeded())
      return result;
  for (Operation *query : draft.collect<LocalTensorGetPositionOp>())
    foldPosition(draft.rewriter, cast<LocalTensorGetPositionOp>(query),
                 accesses);

  // Where addresses are handled as numbers, each memory keeps its layout.
  if (!findForeignCode(draft).empty() ||
      !draft.collect<LocalTensorGetPhyAddrOp, TransDataTo5hdUintListOp>()
           .empty())
    for (Placed &tensor : tensors)
      tensor.begin = 0;
  llvm::stable_sort(tensors, [](const Placed &a, const Placed &b) {
    return std::pair(a.memory, a.begin) < std::pair(b.memory, b.begin);
  });
  SmallVector<std::pair<ArrayRef<Placed>, int64_t>> groups;
  for (ArrayRef<Placed> rest = tensors; !rest.empty();) {
    size_t size = 1;
    int64_t end = rest.front().end;
    for (; size < rest.size() && rest[size].memory == rest.front().memory &&
           rest[size].begin < end;
         ++size)
      end = std::max(end, rest[size].end);
    groups.emplace_back(rest.take_front(size), end);
    rest = rest.drop_front(size);
  }
  // Each goes to the kernel's start, so this leaves them in address order.
  for (auto [group, end] : llvm::reverse(groups))
    share(draft, group, end);
  return DiagnosedSilenceableFailure::success();
}

//===----------------------------------------------------------------------===//
// Automatic tensors
//===----------------------------------------------------------------------===//

namespace {
struct Automatic {
  LocalTensorAutoOp op;
  std::optional<int64_t> bytes;
  /// Whether its size is only a bound, and the true one is asked for.
  bool isTooLong;
  bool isOpaque;
};
} // namespace

static SmallVector<OpFoldResult> getExtents(LocalTensorAutoOp op) {
  if (!op.getDynamicShape().empty())
    return llvm::to_vector_of<OpFoldResult>(op.getDynamicShape());
  return getAsIndexOpFoldResult(op.getContext(), op.getType().getShape());
}

static Automatic measure(LocalTensorAutoOp op, KernelAccesses &accesses) {
  IndexAnalysis &indices = accesses.getIndices();
  Polynomial elements = 1;
  for (OpFoldResult extent : getExtents(op)) {
    std::optional<int64_t> constant = getConstantIntValue(extent);
    elements = elements * (constant ? Polynomial(*constant)
                                    : indices.get(cast<Value>(extent)));
  }
  Interval range =
      indices.getRange(getByteCount(elements, op.getType(), indices));
  std::optional<int64_t> bytes =
      getStaticSize(range, Memory::UB, accesses.getChip());
  TensorUses uses(op.getResult(), accesses);
  // A tag is kept in the record of an InitBuffer, so it needs one of its own.
  if (llvm::any_of(uses.ends, [](OpOperand *use) {
        return isa<LocalTensorSetUserTagOp>(use->getOwner());
      }))
    bytes.reset();
  return {op, bytes, bytes && range.min != range.max && uses.readsLength,
          uses.opaque != nullptr};
}

static BufferOp convert(Draft &draft, const Automatic &automatic) {
  RewriterBase &rewriter = draft.rewriter;
  LocalTensorAutoOp op = automatic.op;
  Location loc = op.getLoc();
  Type i32 = rewriter.getI32Type();
  auto createElements = [&] {
    Value product = createInteger(rewriter, loc, 1, i32);
    for (OpFoldResult extent : getExtents(op)) {
      std::optional<int64_t> constant = getConstantIntValue(extent);
      product = rewriter.createOrFold<arith::MulIOp>(
          loc, product,
          constant ? createInteger(rewriter, loc, *constant, i32)
                   : convertInteger(rewriter, loc, cast<Value>(extent), i32));
    }
    return product;
  };

  rewriter.setInsertionPoint(op);
  if (!automatic.bytes)
    return rewriter.replaceOpWithNewOp<BufferOp>(
        op, op.getType(), TPosition::VECCALC, /*bytes=*/nullptr,
        createByteCount(rewriter, loc, createElements(), op.getType()),
        /*slots=*/1, /*address=*/nullptr);

  // An opaque op may keep the tensor and use it after the block has ended.
  bool mayBeKept = automatic.isOpaque && op->getParentOp() != draft.kernel;
  if (mayBeKept)
    rewriter.setInsertionPointToStart(&draft.kernel.front());
  auto buffer =
      BufferOp::create(rewriter, loc, op.getType(), TPosition::VECCALC,
                       rewriter.getI64IntegerAttr(*automatic.bytes));
  rewriter.setInsertionPoint(op);
  Value tensor = buffer;
  if (mayBeKept || automatic.isTooLong)
    tensor = createView(rewriter, loc, buffer, op.getType(),
                        createInteger(rewriter, loc, 0, i32));
  if (automatic.isTooLong)
    setLength(rewriter, loc, tensor, createElements());
  rewriter.replaceOp(op, tensor);
  return buffer;
}

DiagnosedSilenceableFailure
normalization::convertAutomaticTensors(Draft &draft) {
  SmallVector<Operation *> ops = draft.collect<LocalTensorAutoOp>();
  if (ops.empty())
    return DiagnosedSilenceableFailure::success();
  KernelAccesses accesses(draft.kernel, draft.chip);
  auto tensors = llvm::map_to_vector(ops, [&](Operation *op) {
    return measure(cast<LocalTensorAutoOp>(op), accesses);
  });
  for (const Automatic &tensor : tensors)
    if (auto result = extendLifetime(draft.rewriter, convert(draft, tensor));
        !result.succeeded())
      return result;
  return DiagnosedSilenceableFailure::success();
}
