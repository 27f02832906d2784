//===- Lowering.cpp - From bufferized tiles to the sequential form --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The kernel is written beside the function, op by op: an allocation becomes a
// buffer, a copy a transfer, and a primitive a few instructions.

#include "Lowering.h"
#include "CubeEmitter.h"
#include "Shapes.h"
#include "Staging.h"

#include "ascend/Conversion/FromLinalg.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Hardware/Limits.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Transforms/Scalars.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using ascendc::TPosition;

static bool isMappedToCores(Operation *op) {
  auto loop = dyn_cast<scf::ForOp>(op);
  return loop && loop.getLowerBound().getDefiningOp<ascendc::GetBlockIdxOp>();
}

static int64_t getPitchUnit(func::FuncOp function) {
  int64_t narrowest = 4;
  function.walk([&](memref::AllocOp tile) {
    if (Type element = tile.getType().getElementType();
        element.isF16() || element.isBF16())
      narrowest = 2;
  });
  return blockBytes / narrowest;
}

Lowering::Lowering(func::FuncOp function, Block *kernel, const Chip &chip,
                   Refusal &refuse)
    : function(function), chip(chip), refuse(refuse),
      b(function.getLoc(), kernel), values(b, refuse),
      vectors(b, getPitchUnit(function)) {}

Tile Lowering::getTile(Value memref) {
  const Reference &view = values.getReference(memref);
  Dims dims = getNonUnitDims(memref.getType());
  Tile tile{b.at(view.tensor, view.offset), 1, 1, 1};
  if (!dims.empty())
    tile.pitch = tile.columns = view.sizes[dims.back()];
  if (dims.size() > 1) {
    tile.rows = view.sizes[dims.front()];
    tile.pitch = view.strides[dims.front()];
  }
  if (view.position == TPosition::VECCALC)
    tile.pitch = vectors.getPitch(tile.columns);
  return tile;
}

void Lowering::onFirstCore(function_ref<void()> body) {
  if (isExclusive)
    return body();
  Value core = ascendc::GetBlockIdxOp::create(b, b.getI32Type());
  isExclusive = true;
  b.ifElse(arith::CmpIOp::create(b, arith::CmpIPredicate::eq, core, b.get(0)),
           body);
  isExclusive = false;
}

LogicalResult Lowering::lower(scf::ForOp loop) {
  if (!loop.getInductionVar().getType().isIndex() ||
      !llvm::all_of(loop.getResultTypes(), llvm::IsaPred<MemRefType>))
    return refuse(loop.getLoc(),
                  "a loop must count in index and carry only tensors");
  for (auto [init, carried, result] : llvm::zip_equal(
           loop.getInitArgs(), loop.getRegionIterArgs(), loop.getResults())) {
    values.bind(carried, values.getReference(init));
    values.bind(result, values.getReference(init));
  }
  bool wasExclusive =
      std::exchange(isExclusive, isExclusive || isMappedToCores(loop));
  LogicalResult result = success();
  auto lowerBody = [&](Index position) {
    values.bind(loop.getInductionVar(), position);
    if (succeeded(result))
      result = lowerBlock(*loop.getBody());
  };
  Index first = values.getIndex(loop.getLowerBound()),
        end = values.getIndex(loop.getUpperBound()),
        step = values.getIndex(loop.getStep());
  // On its own, the tail of a long row leaves all sizes in the loop constant.
  Index tail = 0;
  if (isDepthLast.empty() && first.isConstant() && end.isConstant() &&
      step.isConstant() && first.getLeast() < end.getLeast() &&
      loop.getOps<scf::ForOp>().empty())
    tail = (end - first) % step;
  b.loop(first, end - tail, step, lowerBody);
  if (tail != 0)
    lowerBody(end - tail);
  isExclusive = wasExclusive;
  if (failed(result))
    return failure();
  for (auto [init, yielded] :
       llvm::zip_equal(loop.getInitArgs(), loop.getYieldedValues()))
    if (values.getReference(init).origin != values.getReference(yielded).origin)
      return refuse(loop.getLoc(),
                    "this loop does not update its tensors in place");
  return success();
}

LogicalResult Lowering::lower(memref::AllocOp alloc) {
  MemRefType type = alloc.getType();
  std::optional<TPosition> position = getPosition(type.getMemorySpace());
  if (!position || !getMemory(*position) || getMemory(*position) == Memory::GM)
    return refuse.needsGlobalMemory(alloc.getLoc(),
                                    "it is not staged in local memory");
  Type element = type.getElementType();
  if (getNonUnitDims(type).size() > 2 ||
      !(isStorable(element) || isMask(element)))
    return refuse(
        alloc.getLoc(),
        llvm::formatv("a tile has at most two dimensions other than 1, "
                      "and is of f16, bf16, f32, i32 or i1; this one is {0}",
                      RankedTensorType::get(type.getShape(), element)));

  Reference buffer{alloc, nullptr, *position};
  for (OpFoldResult size : alloc.getMixedSizes())
    buffer.sizes.push_back(values.getIndex(size).knownAtLeast(0));
  buffer.strides.assign(type.getRank(), 1);
  values.bind(alloc, buffer);
  Tile tile = getTile(alloc);
  int64_t elements = *position == TPosition::VECCALC
                         ? tile.rows.getMost() * tile.pitch.getMost()
                         : getCubeElements(tile.rows, tile.columns);
  Memory memory = *getMemory(*position);
  int64_t capacity = chip.memories[memory].getUsableBytes();
  if (elements > capacity * 8 / element.getIntOrFloatBitWidth())
    return refuse(
        alloc.getLoc(),
        llvm::formatv("this tile may not fit in the {0} bytes of {1}; tile "
                      "the op, or fuse it into the loop of its consumer",
                      capacity, getName(memory)));
  buffer.tensor = *position == TPosition::VECCALC
                      ? vectors.allocate(element, elements)
                      : b.allocate(*position, element, elements);
  values.bind(alloc, buffer);
  return success();
}

LogicalResult Lowering::lowerLoad(memref::CopyOp copy, const Tile &local,
                                  const Tile &global) {
  const Reference &target = values.getReference(copy.getTarget());
  auto factor = isDepthLast.find(target.origin);
  if (target.position == TPosition::VECCALC) {
    vectors.load(local, global);
  } else if (target.position == TPosition::C1) {
    loadBias(b, local.tensor, global);
  } else if (factor != isDepthLast.end() &&
             global.pitch.getMost() <= maxNd2NzPitch) {
    loadFactor(b, {local, factor->second}, global);
  } else {
    return refuse(
        copy.getLoc(),
        llvm::formatv("a cube core loads matrices whose rows have a static "
                      "length of at most {0}",
                      maxNd2NzPitch));
  }
  return success();
}

LogicalResult Lowering::lower(memref::CopyOp copy) {
  const Reference &from = values.getReference(copy.getSource()),
                  &to = values.getReference(copy.getTarget());
  if (from.origin == to.origin)
    return success();
  if (from.isGlobal() && to.isGlobal())
    return refuse(copy.getLoc(),
                  "a result must be computed in tiles of its own; apply "
                  "transform.ascend.prepare_linalg before tiling");
  Value outer = from.isGlobal() ? copy.getSource() : copy.getTarget();
  Dims dims = getNonUnitDims(outer.getType());
  if (dims != getNonUnitDims(copy.getSource().getType()) ||
      dims != getNonUnitDims(copy.getTarget().getType()) ||
      (!dims.empty() && values.getReference(outer).isGlobal() &&
       !(values.getReference(outer).strides[dims.back()] == 1)))
    return refuse(copy.getLoc(), "the elements of a row of this tile are not "
                                 "consecutive in global memory");

  Tile source = getTile(copy.getSource()), target = getTile(copy.getTarget());
  fills.erase(to.tensor);
  if (from.isGlobal()) {
    source.rows = target.rows;
    source.columns = target.columns;
    return lowerLoad(copy, target, source);
  }
  Sum sum = sums.lookup(from.origin);
  if (from.position == TPosition::VECCALC && to.position == from.position)
    vectors.map({Opcode::Copy}, target, {{source.tensor, Source::Shape::Full}});
  else if (from.position == TPosition::VECCALC && to.isGlobal())
    onFirstCore([&] { vectors.store(target, source); });
  else if (sum.tile.tensor && !sum.start && to.isGlobal())
    onFirstCore([&] { storeSum(b, target, sum.tile.tensor, sum.hasRelu); });
  else
    return refuse(copy.getLoc(), "no instruction makes this copy");
  return success();
}

LogicalResult Lowering::lowerBlock(Block &block) {
  for (Operation &op : block.without_terminator()) {
    b.setLoc(op.getLoc());
    LogicalResult result =
        TypeSwitch<Operation *, LogicalResult>(&op)
            .Case<scf::ForOp, memref::AllocOp, memref::CopyOp,
                  linalg::GenericOp>([&](auto typed) { return lower(typed); })
            .Case([&](scf::ForallOp) {
              return refuse(
                  op.getLoc(),
                  "apply transform.ascend.map_to_cores to this loop first");
            })
            .Default([&](Operation *other) { return values.translate(other); });
    if (failed(result))
      return failure();
    if (b.hasOverflowed())
      return refuse(op.getLoc(),
                    "an offset or a stride here does not fit in 32 bits");
  }
  return success();
}

LogicalResult Lowering::run() {
  Block *kernel = b.getInsertionBlock();
  for (BlockArgument argument : function.getArguments())
    values.bindArgument(
        argument, kernel->addArgument(argument.getType(), argument.getLoc()));
  for (const Primitive &product : getPrimitives(function))
    if (product.kind == Primitive::Kind::Contraction)
      for (const Indexed &factor : product.operands)
        isDepthLast[factor.value] =
            !llvm::is_contained(product.result.dims, factor.dims.back());

  LogicalResult result = success();
  auto lowerBody = [&] { result = lowerBlock(function.front()); };
  if (llvm::any_of(llvm::make_pointer_range(function.front()), isMappedToCores))
    lowerBody();
  else
    onFirstCore(lowerBody);
  func::ReturnOp::create(b, function.front().getTerminator()->getLoc());
  return result;
}

static LogicalResult checkStaged(func::FuncOp function, Refusal &refuse) {
  auto isArgumentOfKernel = [](Type type) {
    auto pointer = dyn_cast<MemRefType>(type);
    return pointer
               ? pointer.getRank() == 1 && isStorable(pointer.getElementType())
               : isStorable(type);
  };
  if (function.getNumResults() != 0 ||
      !llvm::all_of(function.getArgumentTypes(), isArgumentOfKernel))
    return refuse(function.getLoc(),
                  "apply transform.ascend.stage_tiles first");
  WalkResult tensors = function.walk([](Operation *op) {
    return WalkResult(success(
        llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>)));
  });
  if (tensors.wasInterrupted())
    return refuse(function.getLoc(),
                  "apply transform.bufferization.one_shot_bufferize first");
  return success();
}

static LogicalResult lowerFunction(RewriterBase &rewriter,
                                   func::FuncOp function, Refusal &refuse) {
  FailureOr<Chip> chip = getChip(function);
  if (failed(chip) || failed(checkStaged(function, refuse)))
    return failure();
  // A slice that is written in place is then copied onto itself, visibly.
  eliminateRepeats(rewriter, function);
  OwningOpRef<func::FuncOp> kernel = function.cloneWithoutRegions();
  if (failed(
          Lowering(function, &kernel->getBody().emplaceBlock(), *chip, refuse)
              .run()))
    return failure();

  function.getBody().takeBody(kernel->getBody());
  function->setAttr(ascendc::kGlobalAttrName, rewriter.getUnitAttr());
  function->setAttr(ascendc::kAiCoreAttrName, rewriter.getUnitAttr());
  setStage(rewriter, function, Stage::Sequential);

  simplifyScalars(rewriter, function);
  return success();
}

DiagnosedSilenceableFailure
ascend::lowerTiles(RewriterBase &rewriter, ArrayRef<func::FuncOp> functions) {
  return rewriteAllOrNone(rewriter, functions, lowerFunction);
}
