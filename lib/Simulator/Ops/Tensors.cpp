//===- Tensors.cpp - Tensors, their views and their single elements -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Common.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Hardware/Mapping.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using ascendc::TPosition;

int64_t sim::getElementSize(Compiler &c, Value tensor) {
  auto type = dyn_cast<ShapedType>(tensor.getType());
  c.require(bool(type), "it does not make a tensor");
  if (type && pointsAtRegisters(type))
    return c.getWidth(type.getElementType());
  return getSize(c.getType(type ? type.getElementType() : Type()));
}

Memory sim::getLocalMemory(Compiler &c, TPosition position) {
  std::optional<Memory> memory = getMemory(position);
  c.require(memory && memory != Memory::GM,
            "its position is not in a local memory");
  return memory && memory != Memory::GM ? *memory : Memory::UB;
}

//===----------------------------------------------------------------------===//
// Storage
//===----------------------------------------------------------------------===//

static void compilePlaced(Compiler &c) {
  auto position = static_cast<TPosition>(c.getAttribute("pos"));
  Memory memory = getLocalMemory(c, position);
  Reg address = c.takeInteger(), count = c.takeInteger();
  Reg result = c.defineResult(memory);
  int64_t size = getElementSize(c, c.op->getResult(0));
  c.emit([=](Core &core) {
    Tensor tensor = core.place(memory, getOffset(core.get(address), 1),
                               getOffset(core.get(count), size));
    tensor.position = uint8_t(position);
    core[result].tensor = tensor;
  });
}

/// Whether a branch or a loop may hand the tensor on past the end of its block.
static bool isYielded(Value tensor) {
  SetVector<Value> tensors;
  tensors.insert(tensor);
  for (size_t next = 0; next < tensors.size(); ++next)
    for (Operation *user : tensors[next].getUsers()) {
      if (user->hasTrait<OpTrait::IsTerminator>())
        return true;
      for (Value result : user->getResults())
        if (isa<ascendc::LocalTensorType>(result.getType()))
          tensors.insert(result);
    }
  return false;
}

static void compileAutomatic(Compiler &c) {
  c.program.isSequential = true;
  Value value = c.op->getResult(0);
  ArrayRef<Reg> extents = c.getAll(c.op->getOperands());
  int64_t staticBytes = getElementSize(c, value);
  if (extents.empty())
    for (int64_t extent : cast<ShapedType>(value.getType()).getShape())
      staticBytes = getOffset(extent, staticBytes);
  // Each execution makes a new tensor, and earlier ones may still be in use.
  std::array<Reg, 8> storages{};
  size_t alive = isYielded(value) ? storages.size() : 1;
  std::generate_n(storages.begin(), alive, [&] { return c.allocate(); });
  Reg result = c.defineResult(Memory::UB), executions = c.allocate();
  c.emit([=](Core &core) {
    Reg storage = storages[core[executions].integer++ % alive];
    int64_t bytes = staticBytes;
    for (Reg extent : extents)
      bytes = getOffset(core.get(extent), bytes);
    Tensor tensor = core.allocate(Memory::UB, bytes, core[storage].tensor);
    tensor.position = uint8_t(TPosition::VECCALC);
    core.renew(tensor, core[storage].tensor);
    core[result].tensor = core[storage].tensor = tensor;
  });
}

/// From the tensor of a buffer's first slot, makes that of slot `number`.
static Tensor getSlot(Tensor tensor, int64_t number, int64_t slots,
                      int64_t stride) {
  int64_t slot = number % slots;
  tensor.address += slot * stride;
  tensor.begin += slot * stride;
  tensor.end += slot * stride;
  tensor.lifetime += tensor.lifetime ? slot : 0;
  tensor.generation = number;
  return tensor;
}

static void compileBuffer(Compiler &c) {
  auto buffer = cast<BufferOp>(c.op);
  Memory memory = getMemory(buffer);
  TPosition position = buffer.getPosition();
  Reg dynamicBytes = c.getNumLeft() ? c.takeInteger() : 0;
  int64_t staticBytes = buffer.getBytes().value_or(0);
  int64_t slots = buffer.getSlots();
  int64_t stride = slots > 1 ? getSlotStride(buffer, c.chip) : 0;
  std::optional<int64_t> address = buffer.getAddress();
  bool rotates = slots > 1 && !buffer.isRing();
  Reg result = c.defineResult(memory), storage = c.allocate();
  // It costs what the view of an arena does that it will become.
  c.emit(0, [=](Core &core) {
    int64_t bytes = dynamicBytes ? core.get(dynamicBytes) : staticBytes;
    int64_t before = (slots - 1) * stride, all = getOffset(bytes, 1) + before;
    Tensor &previous = core[storage].tensor;
    Tensor tensor = address ? core.place(memory, *address, all)
                            : core.allocate(memory, all, previous);
    if (core.isStopped())
      return;
    tensor.end -= before;
    tensor.length = bytes;
    tensor.position = uint8_t(position);
    core.renew(tensor, previous, slots);
    previous = tensor;
    core[result].tensor =
        rotates ? getSlot(tensor, core[storage].integer++, slots, stride)
                : tensor;
  });
}

static void compileSlot(Compiler &c) {
  BufferOp buffer = cast<SlotOp>(c.op).getRing();
  // Nothing verifies what an upstream transform leaves until the script ends.
  c.require(buffer != nullptr, "its ring is not an ascend.buffer");
  if (!buffer)
    return;
  Reg ring = c.takeHandle(), number = c.takeInteger();
  Reg result = c.defineResult(c.getMemory(ring));
  int64_t slots = buffer.getSlots();
  int64_t stride = slots > 1 ? getSlotStride(buffer, c.chip) : 0;
  // It becomes a remainder, a product and a view.
  c.emit(slots > 1 ? 3 * c.chip.scalar.op : 0, [=](Core &core) {
    if (core.get(number) < 0)
      return core.fault(FindingKind::OutOfBounds,
                        "the slot number is " + Twine(core.get(number)));
    core[result].tensor =
        getSlot(core[ring].tensor, core.get(number), slots, stride);
  });
}

/// The register of an allocator holds its next address.
static void compileAllocation(Compiler &c) {
  auto position = static_cast<TPosition>(c.getAttribute("pos"));
  Memory memory = getLocalMemory(c, position);
  Reg allocator = c.get(c.takeValue()), count = c.takeInteger();
  Reg result = c.defineResult(memory);
  int64_t size = getElementSize(c, c.op->getResult(0));
  c.emit([=](Core &core) {
    int64_t bytes = getOffset(core.get(count), size);
    core[result].tensor = core.place(memory, core[allocator].integer, bytes);
    core[result].tensor.position = uint8_t(position);
    if (!core.isStopped())
      core[allocator].integer += bytes;
  });
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

static Tensor advance(Tensor tensor, int64_t bytes) {
  tensor.address = getOffset(tensor.address + bytes, 1);
  tensor.length -= bytes;
  return tensor;
}

static void compileView(Compiler &c) {
  Reg source = c.takeHandle(), index = c.getNumLeft() ? c.takeInteger() : 0;
  Value from = c.op->getOperand(0), to = c.op->getResult(0);
  c.require(isa<ShapedType>(to.getType()) &&
                pointsAtRegisters(from.getType()) ==
                    pointsAtRegisters(to.getType()),
            "it does not know where the result points");
  int64_t size = getElementSize(c, from),
          offset = c.getAttribute("staticOffset");
  Reg result = c.defineResult(c.getMemory(source));
  c.emit([=](Core &core) {
    core[result].tensor = advance(
        core[source].tensor, getOffset(index ? core.get(index) : offset, size));
  });
}

static void compileLocalAddress(Compiler &c) {
  if (isa<ShapedType>(c.op->getResult(0).getType()))
    return compileView(c);
  TensorOperand tensor = c.takeTensor();
  Reg index = c.getNumLeft() ? c.takeInteger() : 0, result = c.defineResult();
  c.emit([=](Core &core) {
    core[result].integer =
        core.takeAddress(tensor) +
        getOffset(index ? core.get(index) : 0, tensor.getElementSize());
  });
}

static void compileSetGlobalBuffer(Compiler &c) {
  TensorOperand tensor = c.takeTensor(Memory::GM);
  Reg pointer = c.takeHandle(), count = c.getNumLeft() ? c.takeInteger() : 0;
  c.emit([=](Core &core) {
    core[tensor.reg].tensor = core[pointer].tensor;
    core[tensor.reg].tensor.length =
        count ? getOffset(core.get(count), tensor.getElementSize()) : 0;
  });
}

static void compileSetAddress(Compiler &c) {
  Reg tensor = c.takeHandle();
  TensorOperand source = c.takeTensor();
  Reg index = c.takeInteger();
  c.getMemory(tensor) = source.memory;
  int64_t size = getElementSize(c, c.op->getOperand(0));
  c.emit([=](Core &core) {
    core[tensor].tensor =
        advance(core[source.reg].tensor, getOffset(core.get(index), size));
  });
}

/// `get` is given the tensor and the size of its elements.
static OpTable::Handler getter(int64_t (*get)(const Tensor &, int64_t)) {
  return [=](Compiler &c) {
    TensorOperand tensor = c.takeTensor();
    ScalarOperand result = c.defineScalar();
    c.emit([=](Core &core) {
      core[result.reg].integer = wrapTo(
          result.type, get(core[tensor.reg].tensor, tensor.getElementSize()));
    });
  };
}

static OpTable::Handler setter(int32_t Tensor::*field, bool countsElements) {
  return [=](Compiler &c) {
    TensorOperand tensor = c.takeTensor();
    Reg value = c.takeInteger();
    c.emit([=](Core &core) {
      core[tensor.reg].tensor.*field = getOffset(
          core.get(value), countsElements ? tensor.getElementSize() : 1);
    });
  };
}

static void compileSetShape(Compiler &c) {
  Reg tensor = c.takeHandle();
  StructOperand shape = c.takeStruct();
  c.emit([=, rows = shape["rows"], columns = shape["columns"]](Core &core) {
    core[tensor].tensor.rows = core.get(rows);
    core[tensor].tensor.columns = core.get(columns);
  });
}

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

void sim::compileGetValue(Compiler &c) {
  TensorOperand tensor = c.takeTensor();
  Reg index = c.takeInteger();
  c.require(!c.getNumLeft(), "it has several indices");
  ScalarOperand result = c.defineScalar();
  c.emitAccess([=](Core &core) {
    int64_t size = tensor.getElementSize();
    if (const char *element = core.view(tensor, Pipe::S, size)
                                  .read(getOffset(core.get(index), size), size))
      core[result.reg] = castScalar(loadScalar(tensor.type, element),
                                    tensor.type, result.type);
  });
}

void sim::emitSetValue(Compiler &c, TensorOperand tensor, Reg index,
                       ScalarOperand value) {
  c.emitAccess([=](Core &core) {
    int64_t size = tensor.getElementSize();
    uint64_t bits = getBits(core[value.reg], value.type, tensor.type);
    if (char *element = core.view(tensor, Pipe::S, size)
                            .write(getOffset(core.get(index), size), size))
      std::memcpy(element, &bits, size);
  });
}

void sim::addTensorOps(OpTable &table) {
  table.startFamily("Tensors and views");
  table.add("global_tensor", [](Compiler &c) { c.defineResult(Memory::GM); });
  table.add("local_tensor", [](Compiler &c) { c.defineResult(); });
  table.add("local_tensor_v2", compilePlaced);
  table.add("local_tensor_auto", compileAutomatic);
  table.add("ascend", "buffer", compileBuffer);
  table.add("ascend", "slot", compileSlot);
  table.add("local_mem_allocator", [](Compiler &c) {
    c.emit([result = c.defineResult()](Core &core) { core[result] = {}; });
  });
  table.add("local_mem_allocator.alloc local_mem_allocator.alloc_dynamic",
            compileAllocation);
  table.add("local_mem_allocator.get_cur_addr", [](Compiler &c) {
    Reg allocator = c.get(c.takeValue()), result = c.defineResult();
    c.emit([=](Core &core) { core[result] = core[allocator]; });
  });

  table.add("global_tensor.subindex global_tensor.get_phy_addr "
            "global_tensor.bracket local_tensor.subindex local_tensor.bracket "
            "reinterpret_cast",
            compileView);
  table.add("emitasc", "ptr_offset reinterpret_cast", compileView);
  table.add("memref", "cast", compileView);
  table.add("local_tensor.get_phy_addr", compileLocalAddress);
  table.add("global_tensor.set_global_buffer", compileSetGlobalBuffer);
  table.add("local_tensor.set_addr_with_offset", compileSetAddress);
  table.add("local_tensor.set_shape_info global_tensor.set_shape_info",
            compileSetShape);

  table.add(
      "local_tensor.get_size global_tensor.get_size",
      getter([](const Tensor &t, int64_t size) { return t.length / size; }));
  table.add(
      "local_tensor.get_length",
      getter([](const Tensor &t, int64_t) -> int64_t { return t.length; }));
  table.add(
      "local_tensor.get_position",
      getter([](const Tensor &t, int64_t) -> int64_t { return t.position; }));
  table.add("local_tensor.get_user_tag",
            getter([](const Tensor &t, int64_t) -> int64_t { return t.tag; }));
  table.add("local_tensor.set_size", setter(&Tensor::length, true));
  table.add("local_tensor.set_buffer_len", setter(&Tensor::length, false));
  table.add("local_tensor.set_user_tag", setter(&Tensor::tag, false));

  table.add("local_tensor.get_value global_tensor.get_value", compileGetValue);
  table.add("local_tensor.set_value global_tensor.set_value", [](Compiler &c) {
    TensorOperand tensor = c.takeTensor();
    Reg index = c.takeInteger();
    emitSetValue(c, tensor, index, c.takeScalar());
  });
}
