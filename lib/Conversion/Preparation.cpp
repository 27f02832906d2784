//===- Preparation.cpp - Making an untiled function easy to tile ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Axes.h"
#include "Shapes.h"
#include "Signature.h"

#include "ascend/Conversion/FromLinalg.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

/// A reshape to a static shape is a collapse and an expansion.
static LogicalResult decomposeReshape(tensor::ReshapeOp op,
                                      PatternRewriter &rewriter) {
  auto type = cast<RankedTensorType>(op.getType());
  Value value = op.getSource();
  auto from = cast<RankedTensorType>(value.getType());
  if (!type.hasStaticShape() || !from.hasStaticShape() || !type.getRank() ||
      !from.getRank())
    return failure();
  auto allOf = [](RankedTensorType type) {
    return llvm::to_vector<2>(llvm::seq(type.getRank()));
  };
  value = rewriter.createOrFold<tensor::CollapseShapeOp>(op.getLoc(), value,
                                                         allOf(from));
  rewriter.replaceOpWithNewOp<tensor::ExpandShapeOp>(op, type, value,
                                                     allOf(type));
  return success();
}

static bool feedsPrimitive(Operation *op) {
  return llvm::any_of(op->getUsers(), [](Operation *user) {
    return isa<linalg::GenericOp>(user) ||
           (isReshape(user) && feedsPrimitive(user));
  });
}

/// Moves the reshapes that stand between ops to the arguments and the results,
/// where they are free, by giving the ops more dimensions.
static void pushReshapesOutwards(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  patterns.add(decomposeReshape);
  linalg::populateFoldReshapeOpsByExpansionPatterns(
      patterns, [](OpOperand *use) {
        return skipReshapes(use->get()).getDefiningOp<linalg::GenericOp>() &&
               (isa<linalg::GenericOp>(use->getOwner()) ||
                feedsPrimitive(use->getOwner()));
      });
  tensor::CollapseShapeOp::getCanonicalizationPatterns(patterns, context);
  tensor::ExpandShapeOp::getCanonicalizationPatterns(patterns, context);
  tensor::populateBubbleUpExpandShapePatterns(patterns);
  tensor::populateFoldTensorEmptyPatterns(patterns);
  // Two shapes that share no finer one push each other round for ever.
  constexpr int64_t rewritesPerOp = 32;
  GreedyRewriteConfig config;
  config.setMaxNumRewrites(rewritesPerOp *
                           function.front().getOperations().size());
  (void)applyPatternsGreedily(function, std::move(patterns), config);
}

static LogicalResult checkOps(func::FuncOp function, Refusal &refuse) {
  for (Operation &op : function.front().without_terminator()) {
    std::optional<Primitive> primitive = matchPrimitive(&op);
    if (!primitive && !isReshape(&op) &&
        !isa<tensor::EmptyOp, tensor::DimOp, tensor::ExtractSliceOp>(op) &&
        !(isa<arith::ArithDialect, affine::AffineDialect>(op.getDialect()) &&
          llvm::none_of(op.getResultTypes(), llvm::IsaPred<ShapedType>)))
      return refuse(
          op.getLoc(),
          isa<arith::ConstantOp>(op)
              ? "a kernel holds no table of constants; pass this "
                "one as an argument"
              : llvm::formatv("'{0}' is not supported", op.getName()).str());
    for (Value input : primitive ? op.getOperands() : ValueRange())
      if (Value source = skipSlicesAndReshapes(input);
          source != input && source.getDefiningOp<linalg::GenericOp>())
        return refuse.needsGlobalMemory(
            input.getLoc(), "it rearranges a computed tensor in a way that "
                            "its producer cannot follow");
  }
  return success();
}

/// Ends the function with one copy for each result. Tiling starts from these,
/// and they have no reduction, no other user and no initial value.
static void addSinks(RewriterBase &rewriter, func::FuncOp function) {
  Operation *terminator = function.front().getTerminator();
  rewriter.setInsertionPoint(terminator);
  auto copy = [&](this auto self, Value value) -> Value {
    Operation *reshape = value.getDefiningOp();
    if (isReshape(reshape)) {
      Value source = self(reshape->getOperand(0));
      reshape = rewriter.clone(*reshape);
      reshape->setOperand(0, source);
      return reshape->getResult(0);
    }
    Indexed source{squeeze(rewriter, value), {}};
    SmallVector<OpFoldResult> sizes;
    for (auto [loop, dim] : llvm::enumerate(getNonUnitDims(value.getType()))) {
      source.dims.push_back(loop);
      sizes.push_back(getSize(rewriter, value, dim));
    }
    Value empty = tensor::EmptyOp::create(rewriter, value.getLoc(), sizes,
                                          source.getElementType());
    Value sink = createGeneric(
        rewriter, value.getLoc(), source.dims, source, {empty, source.dims},
        [](OpBuilder &, ValueRange in) { return in[0]; });
    return unsqueeze(rewriter, sink, cast<RankedTensorType>(value.getType()));
  };
  for (OpOperand &result : terminator->getOpOperands())
    result.set(copy(result.get()));
}

/// A fill that CSE has shared would tie unrelated axes together.
static void unshareFills(RewriterBase &rewriter, func::FuncOp function) {
  for (Primitive &primitive : getPrimitives(function)) {
    if (primitive.op.getNumDpsInputs() != 0)
      continue;
    while (primitive.op->getResult(0).hasNUsesOrMore(2)) {
      OpOperand &use = *primitive.op->use_begin();
      rewriter.setInsertionPoint(use.getOwner());
      use.set(rewriter.clone(*primitive.op)->getResult(0));
    }
  }
}

/// Merges the axes that are neighbours wherever either occurs.
static LogicalResult mergeAxes(RewriterBase &rewriter, func::FuncOp function,
                               Refusal &refuse) {
  FailureOr<Axes> axes = Axes::find(function, refuse);
  if (failed(axes))
    return failure();
  constexpr int unseen = -1, none = -2;
  SmallVector<int> before(axes->size(), unseen), after(axes->size(), unseen);
  auto note = [&](const Dims &order, bool isContiguous) {
    auto agree = [&](int &neighbour, size_t position) {
      int here =
          isContiguous && position < order.size() ? order[position] : none;
      neighbour = neighbour == unseen || neighbour == here ? here : none;
    };
    for (auto [position, axis] : llvm::enumerate(order)) {
      agree(before[axis], position - 1);
      agree(after[axis], position + 1);
    }
  };
  for (const Primitive &primitive : axes->getPrimitives()) {
    note(axes->of(primitive), true);
    note(axes->of(primitive, primitive.result), true);
    for (const Indexed &operand : primitive.operands)
      note(
          axes->of(primitive, operand),
          !skipReshapes(operand.value).getDefiningOp<tensor::ExtractSliceOp>());
  }

  for (const Primitive &primitive : axes->getPrimitives()) {
    SmallVector<ReassociationIndices> groups;
    for (auto [loop, axis] : llvm::enumerate(axes->of(primitive))) {
      if (before[axis] < 0 || after[before[axis]] != static_cast<int>(axis))
        groups.emplace_back();
      groups.back().push_back(loop);
    }
    if (groups.size() == axes->of(primitive).size())
      continue;
    linalg::GenericOp op = primitive.op;
    rewriter.setInsertionPoint(op);
    FailureOr<linalg::CollapseResult> collapsed =
        linalg::collapseOpIterationDims(op, groups, rewriter);
    if (failed(collapsed))
      return refuse(op.getLoc(), "the dimensions of this op cannot be merged");
    rewriter.replaceOp(op, collapsed->results);
  }
  tidy(rewriter, function);
  return success();
}

static LogicalResult prepare(RewriterBase &rewriter, func::FuncOp function,
                             Refusal &refuse) {
  // The first split removes the dimensions of size 1, which hinder upstream's
  // patterns; the second, those that slices have brought in.
  if (failed(checkSignature(function, refuse)) ||
      failed(splitIntoPrimitives(rewriter, function, refuse)))
    return failure();
  pushReshapesOutwards(function);
  fuseProducers(rewriter, function);
  if (failed(splitIntoPrimitives(rewriter, function, refuse)))
    return failure();
  addSinks(rewriter, function);
  if (failed(checkOps(function, refuse)))
    return failure();
  unshareFills(rewriter, function);
  if (failed(mergeAxes(rewriter, function, refuse)))
    return failure();
  unshareFills(rewriter, function);
  return success();
}

DiagnosedSilenceableFailure
ascend::prepareLinalg(RewriterBase &rewriter,
                      ArrayRef<func::FuncOp> functions) {
  return rewriteAllOrNone(rewriter, functions, prepare);
}
