//===- Shapes.cpp - Sizes, slices and reshapes of tensors -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Shapes.h"

#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

using namespace mlir;
using namespace mlir::ascend;

/// The tensor that `tensor` is an update of, or else `tensor` itself.
static Value getFirstVersion(Value tensor) {
  while (true) {
    OpOperand *earlier = nullptr;
    auto result = dyn_cast<OpResult>(tensor);
    Operation *owner =
        result ? result.getOwner() : tensor.getParentBlock()->getParentOp();
    auto update = dyn_cast<DestinationStyleOpInterface>(owner);
    auto loop = dyn_cast<LoopLikeOpInterface>(owner);
    if (update && result)
      earlier = update.getTiedOpOperand(result);
    else if (loop)
      earlier = result ? loop.getTiedLoopInit(result)
                       : loop.getTiedLoopInit(cast<BlockArgument>(tensor));
    if (!earlier)
      return tensor;
    tensor = earlier->get();
  }
}

OpFoldResult tiles::getSize(OpBuilder &builder, Value tensor, unsigned dim) {
  if (cast<ShapedType>(tensor.getType()).isDynamicDim(dim))
    tensor = getFirstVersion(tensor);
  if (auto empty = tensor.getDefiningOp<tensor::EmptyOp>())
    return empty.getMixedSizes()[dim];
  return tensor::getMixedSize(builder, tensor.getLoc(), tensor, dim);
}

SmallVector<unsigned, 4> tiles::getNonUnitDims(Type type) {
  SmallVector<unsigned, 4> dims;
  for (auto [dim, size] : llvm::enumerate(cast<ShapedType>(type).getShape()))
    if (size != 1)
      dims.push_back(dim);
  return dims;
}

static RankedTensorType getSqueezedType(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  return tensor.clone(llvm::filter_to_vector(
      tensor.getShape(), [](int64_t size) { return size != 1; }));
}

/// One group for each dimension whose size is not 1.
static SmallVector<ReassociationIndices> groupUnitDims(RankedTensorType type) {
  SmallVector<ReassociationIndices> groups;
  int64_t next = 0;
  for (unsigned dim : tiles::getNonUnitDims(type)) {
    groups.push_back(llvm::to_vector<2>(llvm::seq<int64_t>(next, dim + 1)));
    next = dim + 1;
  }
  if (!groups.empty())
    llvm::append_range(groups.back(), llvm::seq(next, type.getRank()));
  return groups;
}

Value tiles::squeeze(OpBuilder &builder, Value tensor) {
  RankedTensorType type = getSqueezedType(tensor.getType());
  if (type == tensor.getType())
    return tensor;
  // Bufferization would copy a slice in order to collapse it.
  if (auto slice = tensor.getDefiningOp<tensor::ExtractSliceOp>())
    return tensor::ExtractSliceOp::create(
        builder, slice.getLoc(), type, slice.getSource(),
        slice.getMixedOffsets(), slice.getMixedSizes(),
        slice.getMixedStrides());
  return tensor::CollapseShapeOp::create(
      builder, tensor.getLoc(), type, tensor,
      groupUnitDims(cast<RankedTensorType>(tensor.getType())));
}

Value tiles::unsqueeze(OpBuilder &builder, Value tensor,
                       RankedTensorType type) {
  Location loc = tensor.getLoc();
  RankedTensorType squeezed = getSqueezedType(type);
  if (tensor.getType() != squeezed)
    tensor = tensor::CastOp::create(builder, loc, squeezed, tensor);
  if (type == squeezed)
    return tensor;
  SmallVector<OpFoldResult> sizes(type.getRank(), builder.getIndexAttr(1));
  for (auto [from, to] : llvm::enumerate(getNonUnitDims(type)))
    sizes[to] = getSize(builder, tensor, from);
  return tensor::ExpandShapeOp::create(builder, loc, type, tensor,
                                       groupUnitDims(type), sizes);
}

bool tiles::isReshape(Operation *op) {
  return isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                         tensor::CastOp>(op);
}

bool tiles::isUnitReshape(Operation *op) {
  return isReshape(op) && getNonUnitDims(op->getOperand(0).getType()).size() ==
                              getNonUnitDims(op->getResult(0).getType()).size();
}

Value tiles::skipReshapes(Value value) {
  while (isReshape(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

Value tiles::skipSlicesAndReshapes(Value value) {
  value = skipReshapes(value);
  while (auto slice = value.getDefiningOp<tensor::ExtractSliceOp>())
    value = skipReshapes(slice.getSource());
  return value;
}

static bool areEqual(const ValueBoundsConstraintSet::Variable &first,
                     const ValueBoundsConstraintSet::Variable &second) {
  return ValueBoundsConstraintSet::compare(first, ValueBoundsConstraintSet::EQ,
                                           second);
}

bool tiles::areEqual(ArrayRef<OpFoldResult> first,
                     ArrayRef<OpFoldResult> second) {
  return llvm::equal(first, second, [](OpFoldResult a, OpFoldResult b) {
    return isEqualConstantIntOrValue(a, b) || ::areEqual(a, b);
  });
}

LogicalResult tiles::foldWholeSlice(RewriterBase &rewriter, Operation *op) {
  if (!isa<tensor::ExtractSliceOp, tensor::InsertSliceOp>(op))
    return failure();
  auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
  Value source = op->getOperand(0);
  if (source.getType() != op->getResult(0).getType() ||
      !slice.hasZeroOffset() || !slice.hasUnitStride())
    return failure();

  Value whole =
      getFirstVersion(op->getOperand(isa<tensor::InsertSliceOp>(op) ? 1 : 0));
  auto type = cast<ShapedType>(whole.getType());
  for (auto [dim, size] : llvm::enumerate(slice.getMixedSizes()))
    if (type.isDynamicDim(dim)
            ? !::areEqual(size, {whole, int64_t(dim)})
            : !isConstantIntValue(size, type.getDimSize(dim)))
      return failure();
  rewriter.replaceOp(op, source);
  return success();
}

static LogicalResult takeSizeFromFirstVersion(tensor::DimOp op,
                                              PatternRewriter &rewriter) {
  Value first = getFirstVersion(op.getSource());
  if (first == op.getSource())
    return failure();
  rewriter.modifyOpInPlace(op, [&] { op.getSourceMutable().set(first); });
  return success();
}

void tiles::eraseDeadOps(RewriterBase &rewriter, Operation *function) {
  function->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != function && isOpTriviallyDead(op))
      rewriter.eraseOp(op);
  });
}

void tiles::eliminateRepeats(RewriterBase &rewriter, Operation *function) {
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
}

void tiles::tidy(RewriterBase &rewriter, Operation *function) {
  MLIRContext *context = function->getContext();
  RewritePatternSet patterns(context);
  patterns.add(takeSizeFromFirstVersion, /*benefit=*/2);
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  tensor::populateFoldTensorEmptyPatterns(patterns);
  tensor::CollapseShapeOp::getCanonicalizationPatterns(patterns, context);
  tensor::ExpandShapeOp::getCanonicalizationPatterns(patterns, context);
  scf::ForOp::getCanonicalizationPatterns(patterns, context);
  GreedyRewriteConfig config;
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  config.setListener(
      dyn_cast_if_present<RewriterBase::Listener>(rewriter.getListener()));
  // What is left after the last iteration is merely less tidy.
  (void)applyPatternsGreedily(function, std::move(patterns), config);
  eliminateRepeats(rewriter, function);
}

void tiles::hoistInvariants(RewriterBase &rewriter, Operation *function) {
  function->walk([](LoopLikeOpInterface loop) { moveLoopInvariantCode(loop); });
  eliminateRepeats(rewriter, function);
}
