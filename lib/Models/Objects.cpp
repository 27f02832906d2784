//===- Objects.cpp - Models of tensors, views, structs and queues ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Describer.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"

using namespace mlir;
using namespace mlir::ascend;

static void scalarOp(Describer &d) { d.scalar(d.chip.scalar.op); }

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

/// A view of operand 0, moved by as many elements as any operand 1 says.
static std::optional<View> getElementView(Operation *op) {
  View view{.source = &op->getOpOperand(0)};
  Type type = view.source->get().getType();
  auto offset = op->getAttrOfType<IntegerAttr>("staticOffset");
  if (!isa<ShapedType>(type) || !isa<ShapedType>(op->getResult(0).getType()))
    return std::nullopt;
  if (op->getNumOperands() == 1 && !offset)
    return view;

  std::optional<int64_t> size = getElementBytes(type);
  if (!size ||
      (offset && llvm::MulOverflow(offset.getInt(), *size, view.bytes)))
    return std::nullopt;
  if (!offset) {
    view.index = op->getOperand(1);
    view.bytesPerIndex = *size;
  }
  return view;
}

static void describeView(Describer &d) {
  scalarOp(d);
  // What is made from a tensor must be traceable to it.
  d.require(getElementView(d.op) ||
            !isa<ShapedType>(d.op->getOperand(0).getType()));
}

//===----------------------------------------------------------------------===//
// Scalar accesses
//===----------------------------------------------------------------------===//

static Bytes getElement(Describer &d) {
  d.scalar(d.chip.scalar.memoryAccess);
  int64_t size = d.elementBytes(0);
  return Bytes(size).at(d.integer(1) * size);
}

static void describeCopyStruct(Describer &d) {
  d.scalar(d.chip.scalar.memoryAccess);
  d.read(0, std::nullopt);
}

/// Accesses through a tensor that is put in a struct could not be traced.
static void describeStruct(Describer &d) {
  scalarOp(d);
  d.require(llvm::none_of(d.op->getOperandTypes(),
                          llvm::IsaPred<ascendc::BaseTensorType>));
}

//===----------------------------------------------------------------------===//
// The families
//===----------------------------------------------------------------------===//

static void addTensorModels(ModelTable &table) {
  table.add("global_tensor.bracket global_tensor.get_phy_addr "
            "global_tensor.subindex local_tensor.bracket local_tensor.subindex "
            "reinterpret_cast :emitasc.ptr_offset :emitasc.reinterpret_cast",
            {.describe = describeView,
             .nature = Nature::Value,
             .getView = getElementView});
  table.add("global_tensor local_tensor local_tensor_auto :emitasc.variable",
            {[](Describer &) {}, Nature::Allocation});
  table.add("global_tensor.get_shape_info global_tensor.get_size "
            "local_tensor.get_length local_tensor.get_position "
            "local_tensor.get_shape_info local_tensor.get_size local_tensor_v2",
            {scalarOp, Nature::Value});
  table.add("global_tensor.set_global_buffer global_tensor.set_l2_cache_hint "
            "global_tensor.set_shape_info global_tensor.set_shape_info_v2",
            {.describe = [](Describer &) {}, .changedOperands = 0b1});
  table.add("global_tensor.get_value local_tensor.get_value",
            {[](Describer &d) { d.read(0, getElement(d)); }});
  table.add("global_tensor.set_value local_tensor.set_value",
            {[](Describer &d) { d.write(0, getElement(d)); }});
}

static void addStructModels(ModelTable &table) {
  table.add("construct", {describeStruct, Nature::Value});
  table.add("data_copy_pad_ext_params get_matmul_api_tiling get_shape_size "
            "mrg_sort_src_list shape_info.original_shape shape_info.shape "
            "slice_info.subindex :emitasc.member",
            {scalarOp, Nature::Value});
  table.add(":emitasc.set_member",
            {.describe = describeStruct, .changedOperands = 0b1});
  table.add(":emitasc.copy_struct", {describeCopyStruct});
  table.add(":emitasc.declare_py_struct",
            {[](Describer &) {}, Nature::Ordered});
}

/// The flags of a queue depend on its history, so they are not steps.
static void addQueueModels(ModelTable &table) {
  auto declare = [](Describer &d) { d.behavior.needsTPipe = true; };
  auto cheap = [=](Describer &d) {
    declare(d);
    scalarOp(d);
  };
  auto call = [=](Describer &d) {
    declare(d);
    d.scalar(d.chip.scalar.queueCall);
  };
  table.add("pipe", {declare, Nature::Ordered});
  table.add("que_bind queue tbuf", {declare, Nature::Allocation});
  table.add("pipe.init_buffer pipe.init_queue",
            {declare, Nature::Ordered, 0b11});
  table.add("tbuf.get_tensor tbuf.get_with_offset", {declare, Nature::Value});
  table.add("pipe.alloc_event_id pipe.release_event_id",
            {cheap, Nature::Ordered, 0b1});
  table.add("pipe.fetch_event_id", {declare});
  table.add("que_bind.get_tensor_count_in_que "
            "que_bind.has_idle_buffer que_bind.has_tensor_in_que "
            "que_bind.vacant_in_que",
            {cheap});
  table.add("que_bind.alloc_tensor que_bind.deque_tensor "
            "que_bind.deque_tensor_pos que_bind.enque_tensor "
            "que_bind.enque_tensor_pos que_bind.free_tensor",
            {call, Nature::Ordered, 0b1});
  table.add("que_bind.alloc_tensor_in_place que_bind.deque_tensor_in_place",
            {call, Nature::Ordered, 0b11});
}

void ascend::addObjectModels(ModelTable &table) {
  addTensorModels(table);
  addStructModels(table);
  addQueueModels(table);
}
