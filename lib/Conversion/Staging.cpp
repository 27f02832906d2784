//===- Staging.cpp - Placing the tiles of a function in local memory ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Only the choice of memory and of destinations is made here. Upstream's
// bufferization then turns slices into views and carries accumulators in place.

#include "Staging.h"
#include "Shapes.h"
#include "Signature.h"

#include "ascend/Conversion/FromLinalg.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using ascendc::TPosition;

Attribute tiles::getMemorySpace(MLIRContext *context, TPosition position) {
  return StringAttr::get(context, stringifyEnum(position));
}

std::optional<TPosition> tiles::getPosition(Attribute memorySpace) {
  auto name = dyn_cast_if_present<StringAttr>(memorySpace);
  return name ? ascendc::symbolizeTPosition(name) : std::nullopt;
}

static void replaceByTile(RewriterBase &rewriter, OpOperand &use,
                          ValueRange sizes, Value copy, TPosition position) {
  rewriter.setInsertionPoint(use.getOwner());
  use.set(bufferization::AllocTensorOp::create(
      rewriter, use.getOwner()->getLoc(), use.get().getType(), sizes, copy,
      /*size_hint=*/nullptr, getMemorySpace(rewriter.getContext(), position)));
}

void tiles::load(RewriterBase &rewriter, OpOperand &use, TPosition position) {
  replaceByTile(rewriter, use, {}, use.get(), position);
}

void tiles::allocate(RewriterBase &rewriter, OpOperand &init,
                     TPosition position) {
  replaceByTile(rewriter, init,
                init.get().getDefiningOp<tensor::EmptyOp>().getDynamicSizes(),
                nullptr, position);
}

/// The operand that `value` is the next state of, if it is an accumulator.
static OpOperand *getPreviousState(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    auto loop = dyn_cast<scf::ForOp>(argument.getOwner()->getParentOp());
    return loop ? loop.getTiedLoopInit(argument) : nullptr;
  }
  Operation *op = value.getDefiningOp();
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return loop.getTiedLoopInit(cast<OpResult>(value));
  if (auto generic = dyn_cast<linalg::GenericOp>(op))
    return generic.getNumReductionLoops() ? generic.getDpsInitOperand(0)
                                          : nullptr;
  return isReshape(op) ? &op->getOpOperand(0) : nullptr;
}

OpOperand &tiles::getStart(OpOperand &init) {
  OpOperand *previous = getPreviousState(init.get());
  return previous ? getStart(*previous) : init;
}

/// Tiling a reduction slices its whole accumulator out and back in.
static void exposeAccumulators(RewriterBase &rewriter, func::FuncOp function) {
  tidy(rewriter, function);
  hoistInvariants(rewriter, function);
  function.walk(
      [&](scf::ForOp loop) { hoistLoopInvariantSubsets(rewriter, loop); });
  function.walk([&](Operation *op) { (void)foldWholeSlice(rewriter, op); });
  tidy(rewriter, function);
}

static bool dependsOn(Operation *later, Operation *earlier) {
  SetVector<Operation *> reached;
  reached.insert(earlier);
  for (size_t next = 0; next < reached.size(); ++next)
    for (Operation *user : reached[next]->getUsers())
      reached.insert(earlier->getBlock()->findAncestorOpInBlock(*user));
  return reached.contains(later);
}

static bool canMerge(LoopLikeOpInterface a, LoopLikeOpInterface b) {
  return a->getName() == b->getName() &&
         areEqual(*a.getLoopLowerBounds(), *b.getLoopLowerBounds()) &&
         areEqual(*a.getLoopUpperBounds(), *b.getLoopUpperBounds()) &&
         areEqual(*a.getLoopSteps(), *b.getLoopSteps()) && !dependsOn(b, a) &&
         !dependsOn(a, b);
}

/// Merges independent loops with the same bounds, so that the tiles which they
/// share are loaded and computed once. Each merge copies both bodies, so a loop
/// takes part in one at most. Returns whether there was any.
static bool mergePairsOfLoops(RewriterBase &rewriter, Block &block) {
  auto loops = llvm::to_vector(block.getOps<LoopLikeOpInterface>());
  SmallVector<LoopLikeOpInterface> single;
  for (LoopLikeOpInterface later : loops) {
    auto *earlier = llvm::find_if(single, [&](LoopLikeOpInterface other) {
      return canMerge(other, later);
    });
    if (earlier == single.end()) {
      single.push_back(later);
      continue;
    }
    if (isa<scf::ForOp>(later))
      fuseIndependentSiblingForLoops(cast<scf::ForOp>(**earlier),
                                     cast<scf::ForOp>(*later), rewriter);
    else
      fuseIndependentSiblingForallLoops(cast<scf::ForallOp>(**earlier),
                                        cast<scf::ForallOp>(*later), rewriter);
    single.erase(earlier);
  }
  bool merged = single.size() < loops.size();
  if (merged)
    sortTopologically(&block);
  else
    for (LoopLikeOpInterface loop : loops)
      merged |= mergePairsOfLoops(rewriter, loop->getRegion(0).front());
  return merged;
}

static bool isStored(OpOperand &use) {
  return use.getOperandNumber() == 0 &&
         isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp,
             bufferization::MaterializeInDestinationOp>(use.getOwner());
}

/// The operands whose elements are read.
static SmallVector<OpOperand *> getReads(func::FuncOp function) {
  SmallVector<OpOperand *> reads;
  function.walk([&](Operation *op) {
    if (op->getNumOperands() != 0 && isStored(op->getOpOperand(0)) &&
        !isAssembled(skipReshapes(op->getOperand(0))))
      reads.push_back(&op->getOpOperand(0));
    auto generic = dyn_cast<linalg::GenericOp>(op);
    if (!generic)
      return;
    llvm::append_range(reads, generic.getDpsInputOperands());
    if (generic.getNumReductionLoops() != 0)
      reads.push_back(&getStart(*generic.getDpsInitOperand(0)));
  });
  return reads;
}

/// Only inputs are sliced, and only results are assembled.
static LogicalResult checkReads(func::FuncOp function, Refusal &refuse) {
  for (OpOperand *read : getReads(function)) {
    Value source = skipSlicesAndReshapes(read->get());
    if (isInput(source))
      continue;
    if (isa<OpResult>(source) &&
        (source != skipReshapes(read->get()) || isAssembled(source)) &&
        !source.getDefiningOp<bufferization::ToTensorOp>())
      return refuse.needsGlobalMemory(
          source.getLoc(),
          "its result is not made in the tiles that it is used in");
    if (isAssembled(source) ||
        source.getDefiningOp<bufferization::ToTensorOp>())
      return refuse(
          read->getOwner()->getLoc(),
          "this reads a result back from global memory; fuse its "
          "initial value into the loop, and tile reductions innermost");
  }
  return success();
}

/// CSE and code motion share the fills that accumulators start from. Filling
/// again is cheaper than the copy that bufferization would make.
static void refillAccumulators(RewriterBase &rewriter, func::FuncOp function) {
  auto visit = [&](this auto self, OpOperand &use) -> void {
    Operation *source = use.get().getDefiningOp();
    std::optional<Primitive> fill = matchPrimitive(source);
    if (isReshape(source) || (fill && fill->is(Opcode::Copy))) {
      rewriter.setInsertionPoint(use.getOwner());
      use.set(rewriter.clone(*source)->getResult(0));
    }
    if (OpOperand *previous = getPreviousState(use.get()))
      self(*previous);
  };
  for (Primitive &primitive : getPrimitives(function))
    if (primitive.kind != Primitive::Kind::Elementwise)
      visit(*primitive.op.getDpsInitOperand(0));
  eraseDeadOps(rewriter, function);
}

/// Loads each tile once, in the block that defines it, as late as possible.
static void loadInputs(RewriterBase &rewriter, func::FuncOp function) {
  DenseMap<Value, Value> loaded;
  for (OpOperand *read : getReads(function)) {
    Value tile = read->get();
    if (!isInput(tile))
      continue;
    Value &copy = loaded[tile];
    if (!copy) {
      Operation *before =
          tile.getParentBlock()->findAncestorOpInBlock(*read->getOwner());
      load(rewriter, *read, TPosition::VECCALC);
      copy = read->get();
      rewriter.moveOpBefore(copy.getDefiningOp(), before);
    }
    read->set(copy);
  }
}

static void chooseDestinations(RewriterBase &rewriter, func::FuncOp function) {
  llvm::MapVector<Block *, SmallVector<Primitive, 0>> blocks;
  for (Primitive &primitive : getPrimitives(function))
    blocks[primitive.op->getBlock()].push_back(primitive);
  auto isKept = [](Operation *op) {
    return llvm::any_of(op->getUses(), [&](OpOperand &use) {
      auto user = dyn_cast<linalg::GenericOp>(use.getOwner());
      return !user || user->getBlock() != op->getBlock() ||
             user.isDpsInit(&use);
    });
  };
  // Bufferization takes time cubic in the reuses of one tile. A long chain
  // starts new tiles, which plan_memory can still put in one place.
  constexpr int maxReuses = 24;
  DenseMap<Operation *, int> reuses;
  for (auto &[block, primitives] : blocks) {
    auto reused = findReusableTiles(primitives, isKept);
    for (Primitive &primitive : primitives) {
      OpOperand *init = primitive.op.getDpsInitOperand(0);
      Operation *dead = reused.lookup(primitive.op);
      if (int earlier = reuses.lookup(dead); dead && earlier < maxReuses) {
        init->set(dead->getResult(0));
        reuses[primitive.op] = earlier + 1;
      } else if (init->get().getDefiningOp<tensor::EmptyOp>()) {
        allocate(rewriter, *init, TPosition::VECCALC);
      }
    }
  }
}

/// For each operand, bufferization looks at all uses of its tile.
static constexpr size_t maxReaders = 64;

/// The reads of each tile that has many, and that nothing else uses or writes.
static SmallVector<SmallVector<OpOperand *>>
findSharedTiles(func::FuncOp function) {
  auto isRead = [](OpOperand &use) {
    auto user = dyn_cast<linalg::GenericOp>(use.getOwner());
    return user && user.isDpsInput(&use);
  };
  SmallVector<SmallVector<OpOperand *>> shared;
  function.walk([&](Operation *op) {
    auto generic = dyn_cast<linalg::GenericOp>(op);
    bool isNew = generic ? isa_and_present<tensor::EmptyOp>(
                               generic.getDpsInits()[0].getDefiningOp())
                         : isa<bufferization::AllocTensorOp>(op);
    if (isNew && op->getResult(0).hasNUsesOrMore(maxReaders + 1) &&
        llvm::all_of(op->getUses(), isRead))
      shared.emplace_back(llvm::make_pointer_range(op->getUses()));
  });
  return shared;
}

/// Gives each few reads a name of their own for the tile, which bufferization
/// takes to be another.
static void renameSharedTile(RewriterBase &rewriter,
                             ArrayRef<OpOperand *> reads) {
  Value tile = reads.front()->get(), name;
  auto type = cast<RankedTensorType>(tile.getType());
  rewriter.setInsertionPointAfterValue(tile);
  Value buffer = bufferization::ToBufferOp::create(
      rewriter, tile.getLoc(),
      MemRefType::get(
          type.getShape(), type.getElementType(), AffineMap(),
          getMemorySpace(rewriter.getContext(), TPosition::VECCALC)),
      tile, /*read_only=*/true);
  for (auto [index, read] : llvm::enumerate(reads)) {
    if (index % maxReaders == 0)
      name = bufferization::ToTensorOp::create(rewriter, tile.getLoc(), type,
                                               buffer, /*restrict=*/true);
    read->set(name);
  }
}

/// An accumulator must end an iteration where it began it.
static void keepAccumulatorsInPlace(RewriterBase &rewriter,
                                    func::FuncOp function) {
  function.walk([&](scf::ForOp loop) {
    for (BlockArgument carried : loop.getRegionIterArgs()) {
      OpOperand *yielded = loop.getTiedLoopYieldedValue(carried);
      OpOperand &start = getStart(*loop.getTiedLoopInit(carried));
      if (isAssembled(carried) || &getStart(*yielded) == &start)
        continue;
      if (start.get().getDefiningOp<tensor::EmptyOp>())
        allocate(rewriter, start, TPosition::VECCALC);
      else if (isInput(start.get()))
        load(rewriter, start, TPosition::VECCALC);
      rewriter.setInsertionPoint(yielded->getOwner());
      yielded->set(bufferization::MaterializeInDestinationOp::create(
                       rewriter, loop.getLoc(), yielded->get(), carried)
                       .getResult());
    }
  });
}

static LogicalResult checkOps(func::FuncOp function, Refusal &refuse) {
  WalkResult result = function.walk([&](Operation *op) -> WalkResult {
    if (op == function ||
        isa<scf::ForOp, scf::ForallOp, scf::InParallelOp,
            tensor::ParallelInsertSliceOp, linalg::LinalgOp, linalg::SoftmaxOp>(
            op) ||
        (op->getNumRegions() == 0 && isMemoryEffectFree(op)))
      return success();
    return refuse(op->getLoc(),
                  llvm::formatv("'{0}' is not supported", op->getName()));
  });
  return failure(result.wasInterrupted());
}

static LogicalResult stage(RewriterBase &rewriter, func::FuncOp function,
                           Refusal &refuse) {
  if (failed(checkSignature(function, refuse)) ||
      failed(checkOps(function, refuse)))
    return failure();
  exposeAccumulators(rewriter, function);
  if (failed(splitIntoPrimitives(rewriter, function, refuse)))
    return failure();
  hoistInvariants(rewriter, function);
  if (failed(convertSignature(rewriter, function, refuse)))
    return failure();
  // L0C has room for one product at a time.
  bool isCube = hasContraction(function);
  while (!isCube && mergePairsOfLoops(rewriter, function.front()))
    tidy(rewriter, function);

  refillAccumulators(rewriter, function);
  if (failed(checkReads(function, refuse)))
    return failure();
  if (isCube)
    return stageOnCubeCore(rewriter, function, refuse);
  loadInputs(rewriter, function);
  keepAccumulatorsInPlace(rewriter, function);
  SmallVector<SmallVector<OpOperand *>> shared = findSharedTiles(function);
  chooseDestinations(rewriter, function);
  for (ArrayRef<OpOperand *> reads : shared)
    renameSharedTile(rewriter, reads);
  return success();
}

DiagnosedSilenceableFailure
ascend::stageTiles(RewriterBase &rewriter, ArrayRef<func::FuncOp> functions) {
  return rewriteAllOrNone(rewriter, functions, stage);
}
