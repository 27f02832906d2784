//===- LowerObjects.cpp - Lowers buffers, tensor handles and structs ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Interfaces/Parameters.h"
#include "ascend/Interfaces/Roles.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

//===----------------------------------------------------------------------===//
// Objects
//===----------------------------------------------------------------------===//

Object &Lowering::createObject(Value value, std::optional<Tensor> tensor) {
  Object &object =
      objects.emplace_back(value, scopes.size(), std::move(tensor));
  meanings[value] = {.object = &object};
  return object;
}

Tensor Lowering::getTensor(Value value) {
  if (const std::optional<Tensor> &tensor = getObject(value).tensor)
    return *tensor;
  return {isa<ascendc::LocalTensorType>(value.getType()) ? untracedLocal
                                                         : untracedGlobal};
}

/// What a region does to an outer object is known only until the region ends.
void Lowering::noteChange(Object &object, StringRef field) {
  if (object.depth < scopes.size())
    scopes.back().changes.insert({&object, field});
}

void Lowering::invalidate(Object &object, StringRef field) {
  if (field.empty())
    object.tensor.reset();
  else
    object.fields[field] = std::nullopt;
}

void Lowering::point(Value handle, std::optional<Tensor> tensor) {
  getObject(handle).tensor = std::move(tensor);
  noteChange(getObject(handle));
}

Term Lowering::getBytes(Type tensorType, const Term &elements) {
  Type element = cast<ShapedType>(tensorType).getElementType();
  if (!element.isIntOrFloat())
    return Term(createSymbol(Source::Unknown, Interval::atLeast(0)));
  unsigned bits = element.getIntOrFloatBitWidth();
  return ceilDiv(elements * (bits == 1 ? 8 : bits), 8);
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

/// No two buffers share a block, so the last one is a buffer's own.
Term Lowering::roundToBlocks(const Term &bytes) {
  return ceilDiv(bytes, blockBytes) * blockBytes;
}

void Lowering::requireCapacity(Operation *op, Memory memory, const Term &end) {
  const MemorySpec &spec = program.chip.memories[memory];
  if (Requirement *fits =
          require(FindingKind::Overflow, op, isLess(spec.bytes, end),
                  "the buffers fit in their memory"))
    fits->describe("the buffers need {} bytes of " + getName(memory) +
                       ", which has {}",
                   {end, spec.bytes});
  if (std::optional<int64_t> bytes = end.getConstant();
      bytes > spec.getUsableBytes() && bytes <= spec.bytes)
    if (Requirement *clear = require(FindingKind::Reserved, op, 1, ""))
      clear->describe("the buffers reach byte {} of " + getName(memory) +
                          ", and Ascend C keeps those from {} on for itself",
                      {end, spec.getUsableBytes()});
}

void Lowering::recordUse(Memory memory, const Term &end) {
  MemoryUse &use = program.report.memoryUse[memory];
  use.isIncomplete |= !end.getConstant();
  use.bytes = std::max(use.bytes, end.getConstant().value_or(0));
}

Tensor Lowering::place(Operation *op, Memory memory, const Term &address,
                       const Term &size) {
  requireCapacity(op, memory, address + size);
  recordUse(memory, address + size);
  return {.space = physical[memory],
          .base = address,
          .size = roundToBlocks(size),
          .declaration = op};
}

/// A buffer that overlaps no other, wherever it will lie.
Tensor Lowering::allocateApart(Operation *op, Memory memory, const Term &size) {
  program.report.memoryUse[memory].isIncomplete = true;
  return {.space = &program.createSpace(memory, "buffer"),
          .size = roundToBlocks(size),
          .declaration = op};
}

std::optional<Memory> Lowering::getLocalMemory(ascendc::TPosition position) {
  std::optional<Memory> memory = getMemory(position);
  return memory == Memory::GM ? std::nullopt : memory;
}

bool Lowering::lowerAllocation(Operation *op) {
  if (op->getNumResults() != 1)
    return false;
  Value result = op->getResult(0);
  std::optional<Tensor> tensor;

  if (auto buffer = dyn_cast<BufferOp>(op)) {
    Memory memory = getMemory(buffer);
    Term size = buffer.getBytes() ? Term(*buffer.getBytes())
                                  : getScalar(buffer.getDynamicBytes());
    Term all = size;
    if (buffer.getSlots() > 1)
      all = all + (buffer.getSlots() - 1) * getSlotStride(buffer, program.chip);
    if (!buffer.getAddress())
      requireCapacity(op, memory, size);
    tensor = buffer.getAddress() ? place(op, memory, *buffer.getAddress(), all)
                                 : allocateApart(op, memory, all);
    tensor->size = roundToBlocks(size);
  } else if (auto slot = dyn_cast<SlotOp>(op)) {
    tensor = getTensor(slot.getBuffer());
    BufferOp ring = slot.getRing();
    if (!ring)
      giveUp(op, "its ring is not an ascend.buffer");
    else if (ring.getSlots() > 1)
      tensor->base =
          tensor->base + mod(getScalar(slot.getNumber()), ring.getSlots()) *
                             getSlotStride(ring, program.chip);
  } else if (auto automatic = dyn_cast<ascendc::LocalTensorAutoOp>(op)) {
    program.runsInOrder = true;
    Term elements = 1;
    for (Value extent : automatic.getDynamicShape())
      elements = elements * getScalar(extent);
    auto type = cast<ShapedType>(result.getType());
    if (type.hasStaticShape() && automatic.getDynamicShape().empty())
      elements = type.getNumElements();
    else if (type.hasRank() && type.getNumDynamicDims() > 0)
      for (int64_t extent : type.getShape())
        elements = elements * (ShapedType::isDynamic(extent) ? 1 : extent);
    requireCapacity(op, Memory::UB, getBytes(type, elements));
    tensor = allocateApart(op, Memory::UB, getBytes(type, elements));
  } else if (auto placed = dyn_cast<ascendc::LocalTensorV2Op>(op)) {
    firstAddress = firstAddress ? firstAddress : op;
    if (std::optional<Memory> memory = getLocalMemory(placed.getPos()))
      tensor =
          place(op, *memory,
                requireRemaindersNonNegative(op, getScalar(placed.getAddr())),
                getBytes(result.getType(), getScalar(placed.getTileSize())));
  } else if (isa<ascendc::LocalMemAllocatorAllocOp,
                 ascendc::LocalMemAllocatorAllocDynamicOp>(op)) {
    firstAddress = firstAddress ? firstAddress : op;
    Object &allocator = getObject(op->getOperand(0));
    std::optional<Meaning> &cursor =
        allocator.fields.try_emplace("cursor", Meaning()).first->second;
    std::optional<Memory> memory = getLocalMemory(
        op->getAttrOfType<ascendc::TPositionAttr>("pos").getValue());
    if (cursor && memory) {
      tensor = place(op, *memory, cursor->scalar,
                     getBytes(result.getType(), getScalar(op->getOperand(1))));
      cursor->scalar = cursor->scalar + *tensor->size;
      noteChange(allocator, "cursor");
    }
  } else if (isa<emitasc::VariableOp>(op) ||
             op->getName().getStringRef() == "memref.alloca") {
    tensor = {&program.createSpace(Memory::GM, "the stack")};
  } else {
    return false;
  }
  createObject(result, tensor);
  return true;
}

//===----------------------------------------------------------------------===//
// Handles
//===----------------------------------------------------------------------===//

bool Lowering::lowerHandle(Operation *op) {
  if (std::optional<View> view = getView(op)) {
    Tensor tensor = getTensor(view->source->get());
    Term index = view->index ? getScalar(view->index) : 0;
    if (!tensor.space->isGlobal())
      index = requireRemaindersNonNegative(op, index);
    Term shift = index * view->bytesPerIndex + view->bytes;
    tensor.offset = tensor.offset + shift;
    if (shift.getConstant() ||
        (tensor.size && shift.getRange().lo >= 0 &&
         shift.getRange().hi < tensor.size->getRange().hi &&
         tensor.floor.getSize() < maxTermSize))
      tensor.floor = tensor.floor + shift;
    if (tensor.offset.getSize() > maxTermSize)
      tensor.offset = abbreviate(tensor.offset);
    createObject(op->getResult(0), tensor);
  } else if (auto set = dyn_cast<ascendc::GlobalTensorSetGlobalBufferOp>(op)) {
    point(set.getTensor(), getTensor(set.getBuffer()));
  } else if (auto set = dyn_cast<ascendc::LocalTensorSetAddrWithOffsetOp>(op)) {
    Tensor tensor = getTensor(set.getSrc());
    tensor.offset = tensor.offset + getBytes(set.getSrc().getType(),
                                             getScalar(set.getOffset()));
    point(set.getTensor(), tensor);
  } else if (auto pop = dyn_cast<ascendc::PopStackBufferOp>(op)) {
    point(pop.getTensor(), std::nullopt);
  } else if (auto whole = dyn_cast<ascendc::TbufGetTensorOp>(op)) {
    createObject(whole.getTensor(), getPartOfBuffer(op, 0, whole.getLen()));
  } else if (auto part = dyn_cast<ascendc::TbufGetWithOffsetOp>(op)) {
    createObject(
        part.getTensor(),
        getPartOfBuffer(op, getScalar(part.getBufOffset()), part.getSize()));
  } else if (isa<ascendc::ToQueBindOp>(op)) {
    define(op->getResult(0), meanings.lookup(op->getOperand(0)));
  } else {
    if (isa<ascendc::LocalTensorGetPhyAddrOp>(op))
      keep(escaped, getReach(op, /*lasting=*/true));
    return false;
  }
  return true;
}

std::optional<Tensor> Lowering::getPartOfBuffer(Operation *op, Term start,
                                                Value elements) {
  std::optional<Tensor> tensor = getObject(op->getOperand(0)).tensor;
  if (!tensor || !elements)
    return tensor;
  start = requireRemaindersNonNegative(op, start);
  Term size = getBytes(op->getResult(0).getType(), getScalar(elements));
  if (Requirement *inside =
          require(FindingKind::OutOfBounds, op,
                  either(isLess(start, 0), isLess(*tensor->size, start + size)),
                  "the tensor lies inside its TBuf")) {
    inside->describe("the tensor takes bytes [{}, {}) of a TBuf of {} bytes",
                     {start, start + size, *tensor->size});
    inside->declaration = tensor->declaration;
  }
  tensor->base = tensor->base + start;
  tensor->size = roundToBlocks(size);
  tensor->declaration = op;
  return tensor;
}

//===----------------------------------------------------------------------===//
// Structs
//===----------------------------------------------------------------------===//

std::optional<Meaning> Lowering::getField(Object &object, StringRef name,
                                          Type type) {
  if (auto found = object.fields.find(name); found != object.fields.end())
    return found->second;
  if (object.copyOf)
    return getField(*object.copyOf, name, type);
  if (object.inputName.empty())
    return std::nullopt;

  std::string path = object.inputName + "." + name.str();
  Meaning field;
  if (type.isIntOrIndexOrFloat()) {
    field.scalar = createInput(path, getTypeRange(type), !type.isIntOrIndex());
  } else {
    field.object = &objects.emplace_back();
    field.object->inputName = path;
  }
  return object.fields[name] = field;
}

bool Lowering::lowerStruct(Operation *op) {
  if (isa<ascendc::ConstructOp>(op)) {
    Type type = op->getResult(0).getType();
    if (getFields(type).empty())
      return false;
    Object &object = createObject(op->getResult(0));
    for (auto [position, field] : llvm::enumerate(getFields(type))) {
      std::optional<unsigned> argument =
          getArgumentFor(type, position, op->getNumOperands());
      object.fields[field.name] =
          argument ? meanings.lookup(op->getOperand(*argument))
                   : Meaning{field.initial};
    }
  } else if (auto copy = dyn_cast<emitasc::CopyStructOp>(op);
             copy && !copy.getType().isIntOrIndexOrFloat()) {
    Object &source = getObject(copy.getBase());
    createObject(copy.getResult()).copyOf = &source;
  } else if (auto member = dyn_cast<emitasc::MemberOp>(op)) {
    Object *base = meanings.lookup(member.getBase()).object;
    std::optional<Meaning> field =
        base ? getField(*base, member.getField(), member.getType())
             : std::nullopt;
    if (!field || !field->object != member.getType().isIntOrIndexOrFloat())
      return false;
    define(member.getResult(), *field);
  } else if (auto set = dyn_cast<emitasc::SetMemberOp>(op)) {
    if (Object *base = meanings.lookup(set.getBase()).object) {
      base->fields[set.getField()] = meanings.lookup(set.getValue());
      noteChange(*base, set.getField());
      keep(base->kept, getReach(op, /*lasting=*/true));
    }
  } else {
    return false;
  }
  return true;
}
