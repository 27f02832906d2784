//===- Addressing.cpp - Scalars and memrefs as values of the kernel -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Addressing.h"
#include "Shapes.h"

#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

void Addressing::bindArgument(BlockArgument argument, Value inKernel) {
  auto pointer = dyn_cast<MemRefType>(argument.getType());
  if (!pointer) {
    scalars[argument] = inKernel;
    return;
  }
  Value tensor = ascendc::GlobalTensorOp::create(
      b, ascendc::GlobalTensorType::get(pointer.getElementType()));
  b.emit<ascendc::GlobalTensorSetGlobalBufferOp>({tensor, inKernel});
  references[argument] = {argument, tensor,      ascendc::TPosition::GM,
                          0,        {INT32_MAX}, {1}};
}

Index Addressing::getIndex(OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return *constant;
  return indices.at(cast<Value>(index));
}

SmallVector<Index, 4> Addressing::getIndices(ArrayRef<OpFoldResult> list) {
  return llvm::map_to_vector<4>(list, [&](OpFoldResult index) {
    return getIndex(index).knownAtLeast(0);
  });
}

Value Addressing::getScalar(Value scalar) {
  TypedAttr constant;
  if (matchPattern(scalar, m_Constant(&constant)))
    return b.getConstant(constant);
  return scalars.at(scalar);
}

Index Addressing::evaluate(AffineExpr expr, AffineMap map,
                           ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return getIndex(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return getIndex(operands[map.getNumDims() + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Index left = evaluate(binary.getLHS(), map, operands);
  Index right = evaluate(binary.getRHS(), map, operands);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return left + right;
  case AffineExprKind::Mul:
    return left * right;
  case AffineExprKind::Mod:
    return left % right;
  case AffineExprKind::FloorDiv:
    return left / right;
  default:
    return ceilDiv(left, right);
  }
}

std::optional<Index> Addressing::translateIndex(Operation *op) {
  auto operand = [&](unsigned position) {
    return getIndex(op->getOperand(position));
  };
  using Result = std::optional<Index>;
  return TypeSwitch<Operation *, Result>(op)
      .Case<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          [&](auto affine) {
            Result extreme;
            for (AffineExpr expr : affine.getMap().getResults()) {
              Index next = evaluate(expr, affine.getMap(), op->getOperands());
              if (extreme)
                next = isa<affine::AffineMinOp>(op) ? min(*extreme, next)
                                                    : max(*extreme, next);
              extreme = next;
            }
            return extreme;
          })
      .Case([&](arith::AddIOp) { return operand(0) + operand(1); })
      .Case([&](arith::SubIOp) { return operand(0) - operand(1); })
      .Case([&](arith::MulIOp) { return operand(0) * operand(1); })
      .Case<arith::DivSIOp, arith::DivUIOp>([&](Operation *) -> Result {
        Index dividend = operand(0), divisor = operand(1);
        if (dividend.getLeast() < 0 || divisor.getLeast() < 0)
          return std::nullopt;
        return dividend / divisor;
      })
      .Case([&](arith::IndexCastOp size) -> Result {
        if (!size.getIn().getType().isSignlessInteger(32))
          return std::nullopt;
        return Index(b, getScalar(size.getIn()), 0);
      })
      .Case([&](memref::DimOp dim) -> Result {
        const Reference &source = getReference(dim.getSource());
        std::optional<int64_t> position = dim.getConstantIndex();
        if (!position || static_cast<size_t>(*position) >= source.sizes.size())
          return std::nullopt;
        return source.sizes[*position];
      })
      .Case([&](ascendc::GetBlockIdxOp) {
        return Index(b, ascendc::GetBlockIdxOp::create(b, b.getI32Type()), 0);
      })
      .Case([&](ascendc::GetBlockNumOp) {
        return Index(b, ascendc::GetBlockNumOp::create(b, b.getI32Type()), 1);
      })
      .Default(Result());
}

static void collapse(Reference &view, ArrayRef<ReassociationIndices> groups) {
  SmallVector<Index, 4> sizes, strides;
  for (const ReassociationIndices &group : groups) {
    Index size = 1, stride = 1;
    for (int64_t dim : group) {
      size = size * view.sizes[dim];
      stride = view.sizes[dim] == 1 ? stride : view.strides[dim];
    }
    sizes.push_back(size);
    strides.push_back(stride);
  }
  view.sizes = sizes;
  view.strides = strides;
}

static void expand(Reference &view, ArrayRef<ReassociationIndices> groups,
                   const SmallVector<Index, 4> &sizes) {
  SmallVector<Index, 4> strides(sizes.size(), 1);
  for (auto [group, stride] : llvm::zip_equal(groups, view.strides))
    for (int64_t dim : llvm::reverse(group)) {
      strides[dim] = stride;
      stride = stride * sizes[dim];
    }
  view.sizes = sizes;
  view.strides = strides;
}

LogicalResult Addressing::translateView(Operation *op) {
  Value source = op->getOperand(0), result = op->getResult(0);
  Reference view = getReference(source);
  bool isPart = isa<memref::SubViewOp, memref::ReinterpretCastOp>(op);
  if (!isa<MemRefType>(result.getType()))
    return refuse(op->getLoc(), "expected a ranked memref");
  if (!view.isGlobal() &&
      (isPart || getNonUnitDims(source.getType()).size() !=
                     getNonUnitDims(result.getType()).size()))
    return refuse.needsGlobalMemory(
        op->getLoc(), "a tile in local memory cannot be sliced or reshaped");

  if (auto pointer = dyn_cast<memref::ReinterpretCastOp>(op)) {
    view.offset = getIndex(pointer.getMixedOffsets().front());
    view.sizes = getIndices(pointer.getMixedSizes());
    view.strides = getIndices(pointer.getMixedStrides());
  } else if (auto slice = dyn_cast<memref::SubViewOp>(op)) {
    SmallVector<Index, 4> sizes, strides;
    llvm::SmallBitVector dropped = slice.getDroppedDims();
    for (const auto &[dim, offset, size, step] : llvm::enumerate(
             getIndices(slice.getMixedOffsets()),
             getIndices(slice.getMixedSizes()), slice.getMixedStrides())) {
      view.offset = view.offset + offset * view.strides[dim];
      if (dropped[dim])
        continue;
      sizes.push_back(size);
      strides.push_back(view.strides[dim] * getIndex(step));
    }
    view.sizes = sizes;
    view.strides = strides;
  } else if (auto reshape = dyn_cast<memref::CollapseShapeOp>(op)) {
    collapse(view, reshape.getReassociationIndices());
  } else if (auto reshape = dyn_cast<memref::ExpandShapeOp>(op)) {
    expand(view, reshape.getReassociationIndices(),
           getIndices(reshape.getMixedOutputShape()));
  }
  if (isPart)
    view.origin = result;
  bind(result, view);
  return success();
}

LogicalResult Addressing::translate(Operation *op) {
  if (isa<arith::ConstantOp>(op) && !isa<ShapedType>(op->getResultTypes()[0]))
    return success();
  if (isa<memref::SubViewOp, memref::ReinterpretCastOp, memref::CastOp,
          memref::CollapseShapeOp, memref::ExpandShapeOp>(op))
    return translateView(op);
  if (auto size = dyn_cast<arith::IndexCastOp>(op);
      size && size.getType().isSignlessInteger(32)) {
    scalars[size] = b.get(getIndex(size.getIn()));
    return success();
  }
  if (op->getNumResults() == 1 && op->getResult(0).getType().isIndex())
    if (std::optional<Index> number = translateIndex(op)) {
      bind(op->getResult(0), *number);
      return success();
    }
  return refuse(op->getLoc(),
                llvm::formatv("'{0}' has no place in a kernel", op->getName()));
}
