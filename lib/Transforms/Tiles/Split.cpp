//===- Split.cpp - Takes each tile of a loop in smaller pieces ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Tensors.h"
#include "Transforms/Tiles/TileLoop.h"
#include "ascend/Transforms/Reshape.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
/// The instructions of an iteration move into an inner loop over pieces.
class Splitting {
public:
  Splitting(const BufferSurvey &survey, scf::ForOp loop)
      : survey(survey), kernel(survey.getKernel()), loop(loop),
        tiles(kernel, loop) {}

  DiagnosedSilenceableFailure plan(int64_t factor);
  Unrolled rewrite(RewriterBase &rewriter);

private:
  DiagnosedSilenceableFailure addInstruction(Operation *op);
  DiagnosedSilenceableFailure checkDependences();
  void findShrinking();
  scf::ForOp createPieces(OpBuilder &builder, IRMapping &mapping);

  const BufferSurvey &survey;
  KernelAccesses &kernel;
  scf::ForOp loop;
  TileLoop tiles;

  SetVector<Operation *> instructions;
  /// Those that follow the elements, and so not those to scratch space.
  SmallVector<const ByteAccess *> accesses;
  SmallVector<const ByteAccess *> scratches;
  /// In elements.
  Value count;
  std::optional<int64_t> constantCount;
  int64_t piece = 0;
  /// The buffers that need to hold one piece only, and their element sizes.
  llvm::MapVector<Value, int64_t> shrinking;
};
} // namespace

DiagnosedSilenceableFailure Splitting::addInstruction(Operation *op) {
  OpOperand *own = getCountOperand(op);
  const OpEffects *effects = kernel.getEffects(op);
  if (!own || !effects || effects->isFence ||
      effects->writesState != State::None ||
      llvm::any_of(effects->accesses, [](const ByteAccess &access) {
        return access.storage->memory != Memory::GM &&
               access.storage->memory != Memory::UB;
      }))
    return emitSilenceableFailure(op)
           << "only elementwise ops and copies to or from UB, in count form, "
              "can be split";
  if (!count) {
    count = own->get();
    constantCount = tiles.getConstant(count);
  }
  if (constantCount ? tiles.getConstant(own->get()) != constantCount
                    : !isSameValue(kernel, count, own->get())) {
    DiagnosedSilenceableFailure refusal =
        emitSilenceableFailure(op) << "this op's count is not that of the tile";
    refusal.attachNote(instructions.front()->getLoc()) << "this op has that";
    return refusal;
  }
  instructions.insert(op);
  for (const ByteAccess &access : effects->accesses)
    (access.scratch ? scratches : accesses).push_back(&access);
  return DiagnosedSilenceableFailure::success();
}

/// Pieces are independent if element i meets only element i.
DiagnosedSilenceableFailure Splitting::checkDependences() {
  auto refuse = [](const ByteAccess *access, const ByteAccess *other) {
    DiagnosedSilenceableFailure refusal =
        emitSilenceableFailure(access->op)
        << "this op depends on other elements of the tile";
    refusal.attachNote(other->op->getLoc()) << "this op touches them";
    return refusal;
  };
  // A piece may use all of its scratch space, and so spoil later pieces' data.
  for (const ByteAccess *scratch : scratches)
    for (const ByteAccess *access : accesses)
      if (mayConflict(kernel, *scratch, *access, {loop.getBody()}))
        return refuse(access, scratch);
  for (auto [index, later] : llvm::enumerate(accesses))
    for (const ByteAccess *earlier : ArrayRef(accesses).take_front(index)) {
      // Two roots that may overlap need not start at one address.
      bool startTogether = earlier->storage == later->storage ||
                           (!kernel.pointersMayAlias() &&
                            earlier->storage->kind == Storage::Kind::Argument &&
                            later->storage->kind == Storage::Kind::Argument);
      if ((startTogether && earlier->offset == later->offset &&
           earlier->slot == later->slot &&
           getElementSize(earlier->operand->get()) ==
               getElementSize(later->operand->get())) ||
          !mayConflict(kernel, *earlier, *later, {loop.getBody()}))
        continue;
      return refuse(later, earlier);
    }
  return DiagnosedSilenceableFailure::success();
}

void Splitting::findShrinking() {
  DenseSet<Value> whole;
  for (const ByteAccess *access : accesses) {
    Value root = access->storage->root;
    int64_t size = getElementSize(access->operand->get());
    if (!survey.getUse(*access->storage).isResizable ||
        !survey.isPrivate(*access, loop.getBody()) || access->offset != 0 ||
        shrinking.try_emplace(root, size).first->second != size)
      whole.insert(root);
  }
  shrinking.remove_if([&](auto &entry) { return whole.contains(entry.first); });
}

DiagnosedSilenceableFailure Splitting::plan(int64_t factor) {
  for (Operation *op : tiles.getOps()) {
    if (isa<BufferOp>(op) || onlyComputes(op))
      continue;
    if (instructions.size() == maxComparedOps)
      return emitSilenceableFailure(loop)
             << "the loop has more than " << maxComparedOps << " instructions";
    DiagnosedSilenceableFailure added = addInstruction(op);
    if (!added.succeeded())
      return added;
  }
  if (!count)
    return emitSilenceableFailure(loop) << "the loop has no tile to split";
  if (!constantCount && !count.getType().isSignlessInteger(32))
    return emitSilenceableFailure(instructions.front())
           << "a count that is not constant must be an i32";

  // Every piece starts on a block in every tensor.
  int64_t most =
              constantCount.value_or(kernel.getIndices().getRange(count).max),
          granule = 1;
  for (const ByteAccess *access : accesses) {
    int64_t size = getElementSize(access->operand->get());
    most = std::min(most, access->storage->stride / size);
    granule = std::max(granule, blockBytes / size);
  }
  if (most < 1 || most > INT32_MAX / 2)
    return emitSilenceableFailure(instructions.front())
           << "this op's count has no positive static bound";
  piece = llvm::alignTo(llvm::divideCeil(most, factor), granule);
  findShrinking();
  return checkDependences();
}

scf::ForOp Splitting::createPieces(OpBuilder &builder, IRMapping &mapping) {
  Location location = loop.getLoc();
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(builder, location, value, 32);
  };
  Value start = constant(0), step = constant(piece);
  Value end =
      constantCount ? constant(*constantCount) : mapping.lookupOrDefault(count);
  auto pieces = scf::ForOp::create(builder, location, start, end, step);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(pieces.getBody());
  Value first = pieces.getInductionVar(), length = step;
  if (!constantCount || *constantCount % piece)
    length = arith::MinSIOp::create(
        builder, location, arith::SubIOp::create(builder, location, end, first),
        step);

  DenseMap<Value, Value> buffers;
  for (auto [root, size] : shrinking)
    buffers[root] =
        cloneWithSize(builder, root.getDefiningOp<BufferOp>(), piece * size);
  DenseMap<OpOperand *, Value> operands;
  DenseMap<Value, Value> views;
  for (const ByteAccess *access : accesses) {
    Value tensor = access->operand->get(), &view = views[tensor];
    if (Value buffer = buffers.lookup(access->storage->root); !view)
      view = buffer ? createViewLike(builder, buffer, tensor)
                    : createView(builder, access->op->getLoc(),
                                 mapping.lookupOrDefault(tensor), first);
    operands[access->operand] = view;
  }
  for (Operation *op : instructions) {
    operands[getCountOperand(op)] = length;
    Operation *copy = op->clone(mapping);
    for (OpOperand &operand : op->getOpOperands())
      if (Value value = operands.lookup(&operand))
        copy->setOperand(operand.getOperandNumber(), value);
    builder.insert(copy);
  }
  return pieces;
}

Unrolled Splitting::rewrite(RewriterBase &rewriter) {
  scf::ForOp pieces;
  Unrolled loops =
      tiles.rebuild(rewriter, 1, [&](Value inductionVar, ValueRange carried) {
        IRMapping mapping = tiles.startCopy(rewriter, inductionVar);
        mapping.map(loop.getRegionIterArgs(), carried);
        for (Operation *op : tiles.getOps())
          if (!instructions.contains(op))
            rewriter.clone(*op, mapping);
        pieces = createPieces(rewriter, mapping);
        return llvm::map_to_vector(loop.getYieldedValues(), [&](Value value) {
          return mapping.lookupOrDefault(value);
        });
      });
  return {pieces, loops.remainder};
}

DiagnosedSilenceableFailure ascend::split(RewriterBase &rewriter,
                                          KernelAnalyses &analyses,
                                          scf::ForOp loop, int64_t factor,
                                          Unrolled &result) {
  DiagnosedSilenceableFailure allowed = requireCountable(loop, "split");
  if (!allowed.succeeded())
    return allowed;
  if (factor == 1) {
    result = {nullptr, loop};
    return allowed;
  }
  Splitting splitting(analyses.getSurvey(), loop);
  allowed = splitting.plan(factor);
  if (allowed.succeeded())
    result = splitting.rewrite(rewriter);
  return allowed;
}
