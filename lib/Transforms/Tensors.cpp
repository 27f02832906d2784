//===- Tensors.cpp - How local tensors are used, and making views of them -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tensors.h"

#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascendc;

SmallVector<Value, 2> ascend::getForwardedTensors(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<LocalTensorSubindexOp, LocalTensorBracketOp, ReinterpretCastOp,
          SlotOp, arith::SelectOp>(user))
    return {user->getResult(0)};

  unsigned index = use.getOperandNumber();
  Operation *holder = isa<scf::YieldOp>(user) ? user->getParentOp() : user;
  if (auto branch = dyn_cast<scf::IfOp>(holder))
    return {branch.getResult(index)};
  if (auto loop = dyn_cast<scf::ForOp>(holder)) {
    if (user == loop)
      index -= loop.getNumControlOperands();
    return {loop.getRegionIterArg(index), loop.getResult(index)};
  }
  if (auto loop = dyn_cast<scf::WhileOp>(holder))
    return {loop.getBeforeArguments()[index]};
  if (isa<scf::ConditionOp>(user)) {
    auto loop = cast<scf::WhileOp>(user->getParentOp());
    return {loop.getAfterArguments()[index - 1], loop.getResult(index - 1)};
  }
  return {};
}

TensorUses::TensorUses(ValueRange roots, const KernelAccesses &accesses)
    : tensors(roots.begin(), roots.end()) {
  for (size_t next = 0; next < tensors.size(); ++next)
    for (OpOperand &use : tensors[next].getUses()) {
      SmallVector<Value, 2> forwarded = getForwardedTensors(use);
      tensors.insert_range(forwarded);
      if (forwarded.empty())
        ends.push_back(&use);
    }

  for (OpOperand *use : ends) {
    Operation *user = use->getOwner();
    readsLength |= isa<LocalTensorGetSizeOp, LocalTensorGetLengthOp>(user);
    const OpEffects *effects = accesses.getEffects(user);
    if (!effects)
      continue;
    if (effects->isFence)
      opaque = user;
    for (const ByteAccess &access : effects->accesses)
      if (access.operand == use) {
        needsLength |= access.scratch;
        readsLength |= !access.scratch && !access.bytes.isKnown();
      }
  }
  readsLength |= opaque != nullptr;
  needsLength |= readsLength;
}

int64_t ascend::getElementBits(Type tensorType) {
  Type element = cast<BaseTensorType>(tensorType).getElementType();
  int64_t bits = element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 32;
  // A bool takes a byte.
  return bits <= 1 ? 8 : llvm::PowerOf2Ceil(bits);
}

Value ascend::createElementCount(OpBuilder &builder, Location loc, Value bytes,
                                 Type tensorType) {
  int64_t bits = getElementBits(tensorType);
  Value ratio = createInteger(builder, loc, bits < 8 ? 8 / bits : bits / 8,
                              bytes.getType());
  return bits < 8 ? builder.createOrFold<arith::MulIOp>(loc, bytes, ratio)
                  : builder.createOrFold<arith::DivSIOp>(loc, bytes, ratio);
}

Value ascend::createView(OpBuilder &builder, Location loc, Value tensor,
                         Type type, Value offset) {
  if (tensor.getType() != type)
    tensor = ReinterpretCastOp::create(builder, loc, type, tensor);
  if (offset)
    tensor = LocalTensorSubindexOp::create(builder, loc, type, tensor, offset);
  return tensor;
}
