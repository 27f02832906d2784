//===- LowerAccesses.cpp - Lowers ops to accesses and requirements --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "ascend/Interfaces/MachineOpInterface.h"
#include "ascend/Interfaces/Parameters.h"
#include "ascend/Interfaces/Roles.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// More bytes than any memory has.
static constexpr int64_t allBytes = int64_t(1) << 48;

Requirement *Lowering::require(FindingKind kind, Operation *op,
                               const Term &fault, StringRef claim) {
  if (fault == 0 || getContext().assume(fault).empty())
    return nullptr;
  Requirement &requirement =
      program.requirements.emplace_back(kind, op, fault, &getContext(), claim);
  emit(Require{&requirement});
  return &requirement;
}

void Lowering::refute(FindingKind kind, Operation *op, const Twine &message) {
  if (Requirement *broken = require(kind, op, 1, ""))
    broken->describe(message, {});
}

/// A site for all bytes from the tensor's start to the end of its buffer.
Site &Lowering::createSite(Operation *op, const Tensor &tensor) {
  unsigned number = program.sites.size();
  Site &site = program.sites.emplace_back(op, tensor.space, number);
  site.extent = {tensor.base + tensor.offset,
                 tensor.size ? *tensor.size - tensor.offset : allBytes};
  site.context = &getContext();
  site.hidesStride = hidesStride;
  constexpr size_t maxCounters = 12;
  site.counters.assign(ArrayRef(counters).take_back(maxCounters));
  site.isInLoop = !loopStarts.empty();
  site.horizon = site.isInLoop ? loopStarts.front() : number;
  return site;
}

//===----------------------------------------------------------------------===//
// Modelled ops
//===----------------------------------------------------------------------===//

void Lowering::requireBounds(const Tensor &tensor, Site &site) {
  Term lowest = select(isLess(tensor.floor, 0), 0, tensor.floor);
  Term size = *tensor.size - lowest;
  Term start = site.extent.offset - tensor.base - lowest;
  Term end = start + site.extent.getSpan();
  Requirement *inside =
      require(FindingKind::OutOfBounds, site.op,
              bitAnd(site.extent.isOccupied(),
                     either(isLess(start, 0), isLess(size, end))),
              "the access stays inside its buffer");
  if (inside || start.getRange().lo < 0 || (size - end).getRange().lo < 0)
    site.limit = {tensor.base + lowest, size};
  if (!inside)
    return;
  inside->describe(getShortName(site.op) +
                       (site.writes ? " writes" : " reads") +
                       " bytes [{}, {}) of a tensor that has {} bytes",
                   {start, end, size});
  inside->declaration = tensor.declaration;
  inside->isExact = site.exact;
  site.bounds = inside;
}

void Lowering::requireAlignment(Operation *op, const Tensor &tensor,
                                const Site &site, int64_t alignment) {
  Term address = tensor.base + tensor.offset;
  // A buffer that a branch or a loop hands on was some buffer before.
  if (const Atom *base = tensor.base.getAtom();
      base && base->kind == Atom::Kind::Symbol &&
      base->source == Source::Variable && program.isPinned(base))
    address = tensor.offset;
  if (Requirement *aligned = require(
          FindingKind::Misaligned, op,
          bitAnd(site.extent.isOccupied(), isLess(0, mod(address, alignment))),
          "its operands are aligned"))
    aligned->describe(getShortName(op) + (site.writes ? " writes" : " reads") +
                          " a tensor that starts {} bytes past a multiple of "
                          "{} bytes",
                      {mod(address, alignment), alignment});
}

/// A source may be the destination itself, or lie so far past it that each
/// repeat has read its part before a later one writes there.
void Lowering::requireWholeOverlap(Operation *op, const Touch &touch) {
  const Site &write = *touch.sites.front();
  for (const Site *read : llvm::drop_begin(touch.sites)) {
    if (read->space != write.space || write.pipe != Pipe::V || !read->exact ||
        read->extent.offset.getSummands() != write.extent.offset.getSummands())
      continue;
    int64_t ahead =
        read->extent.offset.getOffset() - write.extent.offset.getOffset();
    Term overlaps = isLess(std::abs(ahead), write.extent.bytes);
    if (ahead == 0 || ahead >= repeatBytes || overlaps == 0 ||
        !getElementwise(op).value_or(Elementwise()).mayBeInPlace)
      continue;
    // What leaves its buffer is reported as that.
    for (const Site *site : {&write, read})
      if (site->bounds)
        overlaps = bitAnd(overlaps, negate(site->bounds->fault));
    if (Requirement *whole = require(FindingKind::Misaligned, op, overlaps, ""))
      whole->describe("the destination of " + getShortName(op) +
                          " overlaps a source that starts {} bytes away",
                      Term(std::abs(ahead)));
  }
}

void Lowering::requireWholeBlocks(Operation *op) {
  std::optional<Copy> copy = getCopy(op);
  if (!copy || !copy->count)
    return;
  Term count = getScalar(copy->count->get());
  Term bytes = getBytes(copy->src->get().getType(), count);
  Term lost = mod(bytes, blockBytes);
  if (Requirement *whole = require(FindingKind::Misaligned, op,
                                   bitAnd(isLess(0, count), isLess(0, lost)),
                                   "the copy is of whole blocks")) {
    whole->describe("{} elements are {} bytes, and DataCopy moves whole blocks "
                    "of {}, so it drops the last {} bytes",
                    {count, bytes, blockBytes, lost});
    whole->advice = "DataCopyPad moves them all";
  }
}

Site *Lowering::lowerAccess(const Access &access, ArrayRef<Term> symbols) {
  Operation *op = access.operand->getOwner();
  Tensor tensor = getTensor(access.operand->get());
  Site &site = createSite(op, tensor);
  site.pipe = access.pipe;
  site.reads = access.reads;
  site.writes = access.writes;
  site.isScratch = access.scratch;
  program.isOnCubeCore |=
      !isOnVectorCore(access.pipe) ||
      (!tensor.space->isGlobal() && tensor.space->memory != Memory::UB);
  if (tensor.space->untraced)
    return &site;
  program.isOnVectorCore |= tensor.space->memory == Memory::UB;
  // An Mmad may learn only at run time whether it accumulates.
  if (Value parameters = op->getOperands().back(); site.reads && site.writes)
    if (std::optional<unsigned> field =
            findField(parameters.getType(), "cmatrixInitVal"))
      site.overwrites = getSymbolValue({parameters, field});

  if (const std::optional<Footprint> &footprint = access.footprint) {
    site.exact = footprint->exact;
    site.extent.offset =
        site.extent.offset + translate(footprint->offset, symbols);
    site.extent.bytes = translate(footprint->bytes, symbols);
    for (auto [count, stride] : footprint->repetitions)
      site.extent.repeats.push_back(
          {translate(count, symbols), translate(stride, symbols)});
    if (site.extent.bytes.getRange().hi < 0)
      refute(FindingKind::OutOfBounds, op, "its count is negative");
    if (tensor.size)
      requireBounds(tensor, site);
  }
  if (access.alignment > 1 && !tensor.space->isGlobal())
    requireAlignment(op, tensor, site, access.alignment);
  return &site;
}

Term Lowering::getSymbolValue(const Symbol &symbol) {
  if (!symbol.field)
    return getScalar(symbol.value);
  const Field &field = getFields(symbol.value.getType())[*symbol.field];
  Type type =
      IntegerType::get(symbol.value.getContext(), field.bits ? field.bits : 64,
                       IntegerType::Unsigned);
  std::optional<Meaning> value =
      getField(getObject(symbol.value), field.name, type);
  return value && !value->object ? convert(value->scalar, type)
                                 : choose(Source::Unknown, type);
}

const Site *Lowering::lowerBehavior(Operation *op) {
  auto model = dyn_cast<MachineOpInterface>(op);
  if (!model) {
    lowerUnmodelled(op);
    return nullptr;
  }
  auto getMemory = [&](Value value) -> std::optional<Memory> {
    Object *object = meanings.lookup(value).object;
    if (!object || !object->tensor || object->tensor->space->untraced)
      return std::nullopt;
    return object->tensor->space->memory;
  };
  Behavior behavior =
      model.getBehavior({program.chip, getMemory, &memo.behaviors});
  if (behavior.opaque) {
    lowerOpaque(op);
    return nullptr;
  }
  if (behavior.needsTPipe && !firstPipeUser)
    firstPipeUser = op;
  if (behavior.stackBytes > 0)
    requireCapacity(op, Memory::UB, cursors[Memory::UB] + behavior.stackBytes);
  return behavior.accesses.empty() ? nullptr : lowerSteps(op, behavior);
}

const Site *Lowering::lowerSteps(Operation *op, const Behavior &behavior) {
  auto symbols =
      llvm::map_to_vector<4>(behavior.symbols, [&](const Symbol &symbol) {
        return getSymbolValue(symbol);
      });
  requireWholeBlocks(op);

  bool readsNothing =
      llvm::none_of(behavior.accesses, std::mem_fn(&Access::reads));
  const Site *firstRead = nullptr;
  // A library call that skips a flag has returned early.
  bool mayHaveReturned = false;
  for (auto [index, step] : llvm::enumerate(behavior.steps)) {
    if (step.kind == Step::Kind::Barrier)
      emit(Barrier{step.pipe});
    if (step.kind == Step::Kind::Flag) {
      Call handshake{Call::Kind::Handshake, op, {step.pipe, step.to}};
      Term happens = step.work ? isLess(0, translate(step.work, symbols)) : 1;
      if (narrow(negate(happens))) {
        mayHaveReturned = true;
        emit(Branch{happens, {handshake}});
      } else {
        emit(handshake);
      }
    }

    Touch touch;
    for (const Access &access : behavior.accesses) {
      if (access.step != index)
        continue;
      Site *site = touch.sites.emplace_back(lowerAccess(access, symbols));
      site->exact &= !mayHaveReturned;
      site->writesOwnValues = readsNothing;
      if (behavior.selfOrdering)
        site->selfOrdering = translate(behavior.selfOrdering, symbols);
      if (!firstRead && site->reads)
        firstRead = site;
    }
    if (touch.sites.empty())
      continue;
    requireWholeOverlap(op, touch);
    emit(std::move(touch));
  }
  return firstRead;
}

//===----------------------------------------------------------------------===//
// Other ops
//===----------------------------------------------------------------------===//

void Lowering::skipRegion(Region &region) {
  region.walk([&](Operation *op) {
    if (getView(op))
      return;
    for (Value operand : op->getOperands()) {
      if (!isa<ShapedType>(operand.getType()) ||
          (hasEffect<MemoryEffects::Read>(op, operand) &&
           !hasEffect<MemoryEffects::Write>(op, operand)))
        continue;
      while (!meanings.contains(operand) && operand.getDefiningOp() &&
             getView(operand.getDefiningOp()))
        operand = getView(operand.getDefiningOp())->source->get();
      if (meanings.lookup(operand).object)
        program.writtenSpaces.insert(getTensor(operand).space);
    }
  });
}

void Lowering::lowerUnmodelled(Operation *op) {
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  if (!effects)
    return lowerOpaque(op);
  SmallVector<MemoryEffects::EffectInstance> instances;
  effects.getEffects(instances);
  for (const MemoryEffects::EffectInstance &effect : instances) {
    bool writes = isa<MemoryEffects::Write>(effect.getEffect());
    if (!writes && !isa<MemoryEffects::Read>(effect.getEffect()))
      continue;
    Value target = effect.getValue();
    if (!target || !meanings.lookup(target).object)
      return lowerOpaque(op);
    Site &site = createSite(op, getTensor(target));
    site.pipe = Pipe::S;
    site.writes = writes;
    site.reads = !writes;
    emit(Touch{{&site}});
  }
}

/// A few tensors are listed one by one, and more as all of memory.
void Lowering::keep(SmallVectorImpl<Tensor> &kept, ArrayRef<Tensor> tensors) {
  constexpr unsigned maxKept = 16;
  for (Tensor tensor : tensors) {
    if (kept.size() >= maxKept)
      tensor = {tensor.space->isGlobal() ? untracedGlobal : untracedLocal};
    if (llvm::none_of(kept, [&](const Tensor &old) {
          return old.space == tensor.space && old.base == tensor.base &&
                 old.offset == tensor.offset && old.size == tensor.size;
        }))
      kept.push_back(tensor);
  }
}

SmallVector<Tensor, 0> Lowering::getReach(Operation *op, bool lasting) {
  SmallVector<Tensor, 0> reach;
  for (Value operand : op->getOperands()) {
    Object *object = meanings.lookup(operand).object;
    if (object)
      keep(reach, object->kept);
    if (!object || !isa<ShapedType>(operand.getType()))
      continue;
    Tensor tensor = getTensor(operand);
    if (lasting || !tensor.size) {
      Interval bytes = tensor.size
                           ? tensor.base.getRange().hull(
                                 (tensor.base + *tensor.size).getRange())
                           : Interval();
      bytes = bytes.intersect({-allBytes, allBytes});
      tensor = {
          .space = tensor.space, .base = bytes.lo, .size = bytes.hi - bytes.lo};
    }
    keep(reach, tensor);
  }
  return reach;
}

void Lowering::lowerOpaque(Operation *op) {
  StringRef name = getShortName(op);
  bool isForeign = name == "verbatim" || name == "call_opaque" ||
                   !isa<MachineOpInterface>(op);
  SmallVector<Tensor, 0> reach = getReach(op, /*lasting=*/false);
  keep(reach, escaped);
  if (isForeign)
    reach = {{untracedGlobal}, {untracedLocal}};

  emit(Fence{isForeign});
  Touch touch;
  for (const Tensor &tensor : reach)
    touch.sites.emplace_back(&createSite(op, tensor))->writes = true;
  if (!touch.sites.empty())
    emit(std::move(touch));

  // An object such as a Matmul keeps what it is handed.
  SmallVector<Tensor, 0> handed = getReach(op, /*lasting=*/true);
  for (Value operand : op->getOperands())
    if (Object *object = meanings.lookup(operand).object;
        object && !isa<ShapedType, ascendc::PipeType>(operand.getType())) {
      keep(object->kept, handed);
      object->mayHaveMemory = true;
    }
}
