//===- Signature.cpp - From a function's tensors to kernel arguments ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Signature.h"
#include "Instruction.h"
#include "Shapes.h"

#include "ascend/Conversion/FromLinalg.h"
#include "ascend/Dialect/Ascend/Hints.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

/// The memory space of pyasc's pointers to global memory.
static constexpr int64_t globalSpace = 22;

static LogicalResult checkType(Type type, Location loc, Refusal &refuse) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!isStorable(tensor ? tensor.getElementType() : type) ||
      (tensor && tensor.getEncoding()))
    return refuse(loc, llvm::formatv("a kernel takes and gives f16, bf16, f32 "
                                     "and i32, not {0}",
                                     type));
  int64_t elements = 1;
  for (int64_t size : tensor ? tensor.getShape() : ArrayRef<int64_t>())
    if (ShapedType::isStatic(size))
      elements = llvm::checkedMul(elements, size).value_or(0);
  if (elements == 0 || elements > INT32_MAX)
    return refuse(loc, llvm::formatv("a tensor has from 1 to 2^31 - 1 "
                                     "elements, unlike {0}",
                                     type));
  return success();
}

LogicalResult tiles::checkSignature(func::FuncOp function, Refusal &refuse) {
  for (BlockArgument argument : function.getArguments())
    if (failed(checkType(argument.getType(), argument.getLoc(), refuse)))
      return failure();
  Operation *terminator = function.front().getTerminator();
  if (function.getNumResults() == 0 ||
      !llvm::all_of(function.getResultTypes(), llvm::IsaPred<TensorType>))
    return refuse(terminator->getLoc(),
                  "expected the function to return tensors");
  for (Value result : terminator->getOperands())
    if (failed(checkType(result.getType(), result.getLoc(), refuse)))
      return failure();
  return success();
}

bool tiles::isInput(Value tensor) {
  auto source =
      skipSlicesAndReshapes(tensor).getDefiningOp<bufferization::ToTensorOp>();
  return source && !source.getWritable();
}

bool tiles::isAssembled(Value tensor) {
  auto result = dyn_cast<OpResult>(tensor);
  Operation *owner =
      result ? result.getOwner() : tensor.getParentBlock()->getParentOp();
  auto loop = dyn_cast<scf::ForOp>(owner);
  if (!loop)
    return isa<scf::ForallOp>(owner);
  BlockArgument carried = result ? loop.getTiedLoopRegionIterArg(result)
                                 : cast<BlockArgument>(tensor);
  Value yielded = skipReshapes(loop.getTiedLoopYieldedValue(carried)->get());
  return yielded.getDefiningOp<tensor::InsertSliceOp>() ||
         (isa<OpResult>(yielded) && isAssembled(yielded));
}

static Value addPointer(Block &entry, unsigned position, Value tensor) {
  Builder builder(tensor.getContext());
  auto type = MemRefType::get(
      ShapedType::kDynamic, getElementTypeOrSelf(tensor),
      MemRefLayoutAttrInterface(), builder.getI64IntegerAttr(globalSpace));
  return entry.insertArgument(position, type, tensor.getLoc());
}

/// What `pointer` points to, as a row-major memref.
static Value createView(OpBuilder &builder, Value pointer, Type tensorType,
                        ArrayRef<OpFoldResult> sizes) {
  Location loc = pointer.getLoc();
  SmallVector<OpFoldResult> strides(sizes.size(), builder.getIndexAttr(1));
  for (size_t dim = sizes.size(); dim-- > 1;)
    strides[dim - 1] = getAsOpFoldResult(builder.createOrFold<arith::MulIOp>(
        loc, getValueOrCreateConstantIndexOp(builder, loc, strides[dim]),
        getValueOrCreateConstantIndexOp(builder, loc, sizes[dim])));
  MemRefType type = MemRefType::Builder(cast<MemRefType>(pointer.getType()))
                        .setShape(cast<ShapedType>(tensorType).getShape());
  return memref::ReinterpretCastOp::create(
      builder, loc, type, pointer, builder.getIndexAttr(0), sizes, strides);
}

static Value createViewLike(OpBuilder &builder, Value pointer, Value tensor) {
  SmallVector<OpFoldResult> sizes;
  for (int64_t dim : llvm::seq(cast<ShapedType>(tensor.getType()).getRank()))
    sizes.push_back(getSize(builder, tensor, dim));
  return createView(builder, pointer, tensor.getType(), sizes);
}

static LogicalResult bindResult(RewriterBase &rewriter, Value result,
                                Value pointer, Operation *terminator,
                                Refusal &refuse) {
  Value view;
  if (isa<OpResult>(result) && isAssembled(result)) {
    auto loop = result.getDefiningOp<LoopLikeOpInterface>();
    OpOperand *init =
        &loop.getInitsMutable()[cast<OpResult>(result).getResultNumber()];
    if (!skipReshapes(init->get()).getDefiningOp<tensor::EmptyOp>())
      return refuse(init->get().getLoc(),
                    "the loop that assembles a result must start from "
                    "tensor.empty; fuse this op into the loop, or apply "
                    "transform.ascend.prepare_linalg before tiling");
    rewriter.setInsertionPoint(loop);
    view = createViewLike(rewriter, pointer, init->get());
    init->set(bufferization::ToTensorOp::create(
        rewriter, result.getLoc(), result.getType(), view, /*restrict=*/true,
        /*writable=*/true));
  }
  rewriter.setInsertionPoint(terminator);
  bufferization::MaterializeInDestinationOp::create(
      rewriter, result.getLoc(), TypeRange(), result,
      view ? view : createViewLike(rewriter, pointer, result),
      /*restrict=*/false, /*writable=*/true);
  return success();
}

/// A pointer has no shape, so the last reshapes of a result change nothing. A
/// result that is returned twice is assembled twice.
static SmallVector<Value> getDistinctResults(RewriterBase &rewriter,
                                             Operation *terminator) {
  SmallVector<Value> results;
  for (Value result : terminator->getOperands()) {
    result = skipReshapes(result);
    if (auto repeated = dyn_cast<OpResult>(result);
        repeated && isAssembled(result) &&
        llvm::is_contained(results, result)) {
      rewriter.setInsertionPointAfterValue(result);
      result = rewriter.clone(*repeated.getOwner())
                   ->getResult(repeated.getResultNumber());
    }
    results.push_back(result);
  }
  return results;
}

LogicalResult tiles::convertSignature(RewriterBase &rewriter,
                                      func::FuncOp function, Refusal &refuse) {
  Block &entry = function.front();
  Operation *terminator = entry.getTerminator();
  unsigned numArguments = entry.getNumArguments();
  for (Value result : getDistinctResults(rewriter, terminator))
    if (failed(bindResult(rewriter, result,
                          addPointer(entry, entry.getNumArguments(), result),
                          terminator, refuse)))
      return failure();
  function->setAttr(noAliasAttrName, rewriter.getUnitAttr());
  terminator->setOperands({});

  rewriter.setInsertionPointToStart(&entry);
  for (unsigned position = 0; position < numArguments; ++position) {
    Value tensor = entry.getArgument(position);
    auto type = dyn_cast<RankedTensorType>(tensor.getType());
    if (!type)
      continue;
    Location loc = tensor.getLoc();
    SmallVector<OpFoldResult> sizes;
    for (int64_t size : type.getShape())
      if (ShapedType::isStatic(size))
        sizes.push_back(rewriter.getIndexAttr(size));
      else
        sizes.push_back(rewriter.createOrFold<arith::IndexCastOp>(
            loc, rewriter.getIndexType(),
            entry.addArgument(rewriter.getI32Type(), loc)));
    Value view =
        createView(rewriter, addPointer(entry, position, tensor), type, sizes);
    rewriter.replaceAllUsesWith(
        tensor, bufferization::ToTensorOp::create(rewriter, loc, type, view,
                                                  /*restrict=*/true));
    entry.eraseArgument(position + 1);
  }
  function.setType(rewriter.getFunctionType(entry.getArgumentTypes(), {}));
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  return success();
}

DiagnosedSilenceableFailure
ascend::findTensorFunctions(ArrayRef<Operation *> roots,
                            SetVector<func::FuncOp> &functions) {
  for (Operation *root : roots) {
    bool found = false;
    root->walk([&](func::FuncOp function) {
      if (function.isExternal() ||
          (llvm::none_of(function.getArgumentTypes(),
                         llvm::IsaPred<TensorType>) &&
           llvm::none_of(function.getResultTypes(), llvm::IsaPred<TensorType>)))
        return;
      functions.insert(function);
      found = true;
    });
    if (!found)
      return emitSilenceableFailure(root) << "found no function on tensors";
  }
  return DiagnosedSilenceableFailure::success();
}
