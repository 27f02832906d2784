//===- Tensors.cpp - Small helpers for steps that reshape tiles -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Tensors.h"

#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Interfaces/Roles.h"
#include "ascend/Transforms/Buffers.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::ascend;

bool ascend::onlyComputes(Operation *op) {
  return getView(op) || isMemoryEffectFree(op);
}

int64_t ascend::getElementSize(Value tensor) {
  Type element = getElementTypeOrSelf(tensor);
  return element.isIntOrFloat()
             ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)
             : 1;
}

Value ascend::createView(OpBuilder &builder, Location location, Value tensor,
                         OpFoldResult index) {
  if (isZeroInteger(index))
    return tensor;
  auto value = dyn_cast<Value>(index);
  if (!value)
    value = arith::ConstantIntOp::create(builder, location,
                                         *getConstantIntValue(index), 32);
  if (isa<ascendc::GlobalTensorType>(tensor.getType()))
    return ascendc::GlobalTensorSubindexOp::create(
        builder, location, tensor.getType(), tensor, value);
  return ascendc::LocalTensorSubindexOp::create(
      builder, location, tensor.getType(), tensor, value);
}

Value ascend::createViewLike(OpBuilder &builder, Value tensor, Value like) {
  if (getElementTypeOrSelf(tensor) == getElementTypeOrSelf(like))
    return tensor;
  return ascendc::ReinterpretCastOp::create(builder, like.getLoc(),
                                            like.getType(), tensor);
}

static void setSize(BufferOp buffer, int64_t bytes) {
  buffer.setBytes(bytes);
  auto type = cast<ShapedType>(buffer.getType());
  if (type.hasRank())
    buffer.getResult().setType(ascendc::LocalTensorType::get(
        {bytes / getElementSize(buffer)}, type.getElementType()));
}

BufferOp ascend::cloneWithSize(OpBuilder &builder, BufferOp buffer,
                               int64_t bytes) {
  BufferOp copy = buffer.clone();
  setSize(copy, bytes);
  builder.insert(copy);
  return copy;
}

void ascend::resize(RewriterBase &rewriter, BufferOp buffer, int64_t bytes) {
  rewriter.modifyOpInPlace(buffer, [&] { setSize(buffer, bytes); });
}

void ascend::mergeBuffers(RewriterBase &rewriter, ArrayRef<Storage *> buffers) {
  BufferOp kept = buffers.front()->buffer;
  for (Storage *storage : buffers.drop_front()) {
    BufferOp buffer = storage->buffer;
    if (buffer.getBytes() > kept.getBytes())
      resize(rewriter, kept, *buffer.getBytes());
    if (buffer.getSlots() > kept.getSlots())
      setSlots(rewriter, kept, buffer.getSlots());
    rewriter.setInsertionPoint(buffer);
    rewriter.replaceAllUsesWith(buffer, createViewLike(rewriter, kept, buffer));
    rewriter.eraseOp(buffer);
  }
}

OpOperand *ascend::getCountOperand(Operation *op) {
  if (std::optional<Elementwise> elementwise = getElementwise(op))
    return elementwise->count;
  std::optional<Copy> copy = getCopy(op);
  return copy ? copy->count : nullptr;
}

const ByteAccess *ascend::getAccess(KernelAccesses &kernel,
                                    OpOperand &operand) {
  const OpEffects *effects = kernel.getEffects(operand.getOwner());
  if (!effects)
    return nullptr;
  return llvm::find_singleton<const ByteAccess>(
      effects->accesses, [&](const ByteAccess &access, bool) {
        return access.operand == &operand ? &access : nullptr;
      });
}

bool ascend::isSamePlace(const ByteAccess &a, const ByteAccess &b) {
  return a.storage == b.storage && a.slot == b.slot && a.offset == b.offset &&
         a.bytes == b.bytes && a.repetitions == b.repetitions;
}

static bool isSame(KernelAccesses &kernel, Value a, Value b, unsigned depth) {
  if (a == b || a.getType() != b.getType())
    return a == b;
  if (a.getType().isIntOrIndex() &&
      kernel.getIndices().get(a) == kernel.getIndices().get(b))
    return true;
  Operation *x = a.getDefiningOp(), *y = b.getDefiningOp();
  return depth && x && y && x->getName() == y->getName() &&
         x->getNumResults() == 1 && !x->getNumRegions() &&
         x->getAttrDictionary() == y->getAttrDictionary() &&
         isMemoryEffectFree(x) && isMemoryEffectFree(y) &&
         llvm::equal(x->getOperands(), y->getOperands(), [&](Value u, Value v) {
           return isSame(kernel, u, v, depth - 1);
         });
}

bool ascend::isSameValue(KernelAccesses &kernel, Value a, Value b) {
  // Enough for a struct of casts of constants.
  return isSame(kernel, a, b, /*depth=*/3);
}
