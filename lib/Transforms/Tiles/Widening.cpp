//===- Widening.cpp - Runs each op of a loop for several iterations -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Widening.h"

#include "Transforms/Tiles/Tensors.h"
#include "ascend/Interfaces/Roles.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;

Widening::Widening(const BufferSurvey &survey, scf::ForOp loop)
    : survey(survey), kernel(survey.getKernel()), loop(loop),
      tiles(kernel, loop) {
  varying.insert_range(loop.getBody()->getArguments());
  chained.insert_range(loop.getRegionIterArgs());
  for (Operation *op : tiles.getOps())
    findPrivateBuffers(op);
  for (Operation *op : tiles.getOps())
    classify(op);
}

void Widening::findPrivateBuffers(Operation *op) {
  for (const ByteAccess *access : kernel.collect(op)) {
    Value root = access->storage->root;
    BufferUse use = survey.getUse(*access->storage);
    if (!use.isResizable || use.isScratch ||
        op->isAncestor(root.getDefiningOp()) ||
        !survey.isPrivate(*access, loop.getBody()))
      continue;
    pitches.try_emplace(root, use.touchedBytes);
    if (varying.insert(root).second && loop.isDefinedOutsideOfLoop(root))
      outerTensors.push_back(root.getDefiningOp());
    SmallVector<Operation *> views;
    for (Value view = access->operand->get(); view != root;
         view = getView(view.getDefiningOp())->source->get())
      if (loop.isDefinedOutsideOfLoop(view) && varying.insert(view).second)
        views.push_back(view.getDefiningOp());
    llvm::append_range(outerTensors, llvm::reverse(views));
  }
}

void Widening::classify(Operation *op) {
  bool varies = true;
  if (auto buffer = dyn_cast<BufferOp>(op))
    varies = !survey.getUse(kernel.getStorage(buffer)).isScratch;
  else if (onlyComputes(op))
    varies = usesAny(op, varying);
  else
    instructions.push_back(op);
  if (varies)
    varying.insert_range(op->getResults());
  if (!chained.empty() && usesAny(op, chained))
    chained.insert_range(op->getResults());
}

Summary Widening::getShared(Operation *op) const {
  Summary summary(kernel, op);
  llvm::erase_if(summary.accesses, [&](const ByteAccess *access) {
    const Storage &storage = *access->storage;
    return pitches.contains(storage.root) || survey.getUse(storage).isScratch ||
           (storage.buffer && !loop.isDefinedOutsideOfLoop(storage.root));
  });
  return summary;
}

std::optional<int64_t> Widening::getStride(const ByteAccess &access) const {
  IndexAnalysis &indices = kernel.getIndices();
  Value root = access.storage->root;
  int64_t pitch = pitches.lookup(root);
  unsigned depth = indices.getDepth(loop.getBody());
  Atom iteration = indices.getIteration(loop);
  std::optional<int64_t> stride =
      access.offset.getCofactor(iteration).asConstant();
  if ((!pitch && varying.contains(root)) || !stride ||
      !access.offset.isKnown() || !access.slot.isKnown() ||
      indices.getDepth(access.offset.substitute(iteration, 0)) >= depth ||
      indices.getDepth(access.slot) >= depth)
    return std::nullopt;
  return *stride + pitch;
}

void Widening::tryToWiden(Operation *op) {
  if (!kernel.getEffects(op))
    return;
  auto getConstant = [&](Value value) { return tiles.getConstant(value); };
  auto isUniform = [&](Value value) { return !varying.contains(value); };
  RepeatRequest request{op, {}, rows, getConstant, isUniform};
  for (OpOperand &operand : op->getOpOperands()) {
    std::optional<int64_t> stride = 0;
    if (isTensorOrPointer(operand.get().getType())) {
      const ByteAccess *access = getAccess(kernel, operand);
      stride = access ? getStride(*access) : std::nullopt;
    }
    if (!stride)
      return;
    request.strides.push_back(*stride);
  }
  if (std::optional<Repeated> repeated = Repeated::plan(kernel, request))
    widened.try_emplace(op, std::move(*repeated));
}

DiagnosedSilenceableFailure Widening::plan(int64_t count) {
  rows = count;
  widened.clear();
  if (instructions.size() > maxComparedOps)
    return emitSilenceableFailure(loop)
           << "the loop has " << instructions.size()
           << " instructions, and the limit is " << maxComparedOps;
  auto shared = llvm::map_to_vector<0>(
      instructions, [&](Operation *op) { return getShared(op); });
  auto crossesRows = [&](size_t later, size_t earlier) {
    return getDistance(kernel, shared[later], shared[earlier], loop.getBody(),
                       rows)
               .value_or(rows) < rows;
  };
  for (auto [index, op] : llvm::enumerate(instructions)) {
    if (shared[index].hasFence)
      return emitSilenceableFailure(op)
             << "iterations cannot be merged across an op that is not "
                "understood";
    if (any(shared[index].writes & State::Objects))
      return emitSilenceableFailure(op)
             << "iterations cannot be merged across an op that rebinds a "
                "tensor or changes a struct";
    if (usesAny(op, chained))
      return emitSilenceableFailure(op)
             << "this op needs a value that the previous iteration computes";
    for (size_t other : llvm::seq(index + 1, instructions.size())) {
      if (!crossesRows(index, other))
        continue;
      DiagnosedSilenceableFailure refusal =
          emitSilenceableFailure(op)
          << "this op depends on an earlier iteration, so " << rows
          << " iterations cannot be merged";
      refusal.attachNote(instructions[other]->getLoc())
          << "it must follow this op";
      return refusal;
    }
    if (!crossesRows(index, index))
      tryToWiden(op);
  }
  return DiagnosedSilenceableFailure::success();
}

const Repeated *Widening::getWidened(Operation *op) const {
  auto found = widened.find(op);
  return found == widened.end() ? nullptr : &found->second;
}

int64_t Widening::getGrowth(Memory memory, int64_t count) const {
  int64_t bytes = 0;
  for (auto [root, pitch] : pitches)
    if (Storage &storage = kernel.getStorage(root); storage.memory == memory)
      bytes += (count * pitch - storage.stride) * storage.slots;
  for (Operation *op : tiles.getOps())
    if (auto buffer = dyn_cast<BufferOp>(op);
        buffer && buffer.getBytes() && varying.contains(buffer) &&
        !pitches.contains(buffer) && kernel.getStorage(buffer).memory == memory)
      bytes += (count - 1) * kernel.getStorage(buffer).getBytes();
  return bytes;
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

void Widening::mapRow(OpBuilder &builder, IRMapping &mapping, int64_t row,
                      ArrayRef<Value> buffers) const {
  for (auto [entry, buffer] : llvm::zip_equal(pitches, buffers)) {
    auto [root, pitch] = entry;
    mapping.map(root, createView(builder, root.getLoc(), buffer,
                                 builder.getIndexAttr(row * pitch /
                                                      getElementSize(root))));
  }
  for (Operation *op : outerTensors)
    if (!isa<BufferOp>(op))
      builder.clone(*op, mapping);
}

SmallVector<Value> Widening::emit(OpBuilder &builder, Value inductionVar,
                                  ValueRange arguments,
                                  OpFoldResult count) const {
  auto buffers = llvm::map_to_vector(pitches, [&](auto entry) -> Value {
    return cloneWithSize(builder,
                         entry.first.template getDefiningOp<BufferOp>(),
                         rows * entry.second);
  });
  SmallVector<IRMapping, 1> mappings;
  for (int64_t row : llvm::seq(isComplete() ? 1 : rows)) {
    mappings.push_back(tiles.startCopy(
        builder,
        builder.createOrFold<arith::AddIOp>(loop.getLoc(), inductionVar,
                                            createSteps(builder, loop, row))));
    mapRow(builder, mappings.back(), row, buffers);
  }

  SmallVector<Operation *> last;
  for (Operation *op : tiles.getOps()) {
    Value result = op->getNumResults() ? op->getResult(0) : nullptr;
    if (result && pitches.contains(result))
      continue;
    if (const Repeated *repeated = getWidened(op)) {
      auto first = [&](Value value) {
        return mappings[0].lookupOrDefault(value);
      };
      repeated->emit(builder, llvm::map_to_vector(op->getOperands(), first),
                     count);
    } else if (result && chained.contains(result)) {
      last.push_back(op);
    } else if (result && !varying.contains(result)) {
      Operation *copy = builder.clone(*op, mappings[0]);
      for (IRMapping &mapping : mappings)
        mapping.map(op->getResults(), copy->getResults());
    } else {
      for (IRMapping &mapping : mappings)
        builder.clone(*op, mapping);
    }
  }

  SmallVector<Value> carried = arguments;
  for (IRMapping &mapping : mappings) {
    mapping.map(loop.getRegionIterArgs(), carried);
    for (Operation *op : last)
      builder.clone(*op, mapping);
    for (auto [value, next] : llvm::zip_equal(carried, loop.getYieldedValues()))
      value = mapping.lookupOrDefault(next);
  }
  return carried;
}

void Widening::eraseReplaced(RewriterBase &rewriter) const {
  for (Operation *op : llvm::reverse(outerTensors))
    if (op->use_empty())
      rewriter.eraseOp(op);
}
