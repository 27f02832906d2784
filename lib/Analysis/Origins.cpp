//===- Origins.cpp - What each tensor or pointer points into --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Origins.h"

#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Interfaces/Roles.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;

bool ascend::isTensorOrPointer(Type type) {
  return isa<ascendc::LocalTensorType, ascendc::GlobalTensorType,
             BaseMemRefType>(type);
}

OriginAnalysis::OriginAnalysis(func::FuncOp kernel, IndexAnalysis &indices)
    : indices(indices) {
  auto flow = [&](OpOperand &use, Value into) {
    if (!isTensorOrPointer(into.getType()))
      return;
    followed.insert(&use);
    inflows[into].push_back(use.get());
  };
  SmallVector<ascendc::GlobalTensorSetGlobalBufferOp> binders;
  kernel.walk([&](Operation *op) {
    if (auto branch = dyn_cast<RegionBranchOpInterface>(op)) {
      RegionBranchSuccessorMapping mapping;
      branch.getSuccessorOperandInputMapping(mapping);
      for (auto &[use, inputs] : mapping)
        for (Value input : inputs)
          flow(*use, input);
    } else if (auto select = dyn_cast<arith::SelectOp>(op)) {
      flow(select.getTrueValueMutable(), select);
      flow(select.getFalseValueMutable(), select);
    } else if (auto alias =
                   dyn_cast<ascendc::LocalTensorSetAddrWithOffsetOp>(op)) {
      flow(alias.getSrcMutable(), alias.getTensor());
    } else if (auto binder =
                   dyn_cast<ascendc::GlobalTensorSetGlobalBufferOp>(op)) {
      flow(binder.getBufferMutable(), binder.getTensor());
      followed.insert(&binder.getTensorMutable());
      binders.push_back(binder);
    } else if (std::optional<View> view = getView(op)) {
      followed.insert(view->source);
    } else if (isa<SlotOp, ViewLikeOpInterface>(op)) {
      followed.insert(&op->getOpOperand(0));
    }
  });

  for (auto binder : binders) {
    Value tensor = binder.getTensor();
    if (inflows[tensor].size() == 1 &&
        tensor.getDefiningOp<ascendc::GlobalTensorOp>() &&
        tensor.getParentBlock() == binder->getBlock())
      bindings[tensor] = binder.getBuffer();
  }
  inflows.remove_if(
      [&](auto &entry) { return bindings.contains(entry.first); });

  SetVector<Value> roots;
  for (auto &[value, sources] : inflows) {
    // What is rebound may also keep what it was made with.
    if (std::optional<Origin> first = stripOneView(value))
      sources.push_back(first->root);
    else if (value.getDefiningOp<BufferOp>())
      roots.insert(value);
    for (Value source : sources) {
      Value base = stripViews(source).root;
      merged.unionSets(value.getAsOpaquePointer(), base.getAsOpaquePointer());
      if (!inflows.contains(base))
        roots.insert(base);
    }
  }
  for (Value root : roots)
    rootsOfClass[merged.getLeaderValue(root.getAsOpaquePointer())].push_back(
        root);
}

std::optional<Origin> OriginAnalysis::stripOneView(Value tensor) {
  if (Value pointer = bindings.lookup(tensor))
    return Origin{pointer};
  Operation *op = tensor.getDefiningOp();
  if (!op)
    return std::nullopt;
  if (auto slot = dyn_cast<SlotOp>(op))
    return Origin{slot.getBuffer(), 0, indices.get(slot.getNumber())};
  if (std::optional<View> view = getView(op)) {
    Polynomial index = view->index ? indices.get(view->index) : 0;
    return Origin{view->source->get(),
                  index * view->bytesPerIndex + view->bytes};
  }
  if (auto view = dyn_cast<ViewLikeOpInterface>(op))
    return Origin{view.getViewSource(), Polynomial::unknown()};
  return std::nullopt;
}

const Origin &OriginAnalysis::stripViews(Value tensor) {
  SmallVector<std::pair<Value, Origin>> path;
  for (Value next = tensor; !bases.contains(next);) {
    std::optional<Origin> step =
        inflows.contains(next) ? std::nullopt : stripOneView(next);
    if (!step) {
      bases[next] = {next};
      break;
    }
    path.emplace_back(next, *step);
    next = step->root;
  }
  for (auto &[view, step] : llvm::reverse(path)) {
    Origin source = bases[step.root];
    bases[view] = {source.root, source.offset + step.offset,
                   source.slot + step.slot};
  }
  return bases[tensor];
}

SmallVector<Origin, 1> OriginAnalysis::getOrigins(Value tensor) {
  const Origin &base = stripViews(tensor);
  if (!inflows.contains(base.root))
    return {base};
  SmallVector<Origin, 1> origins;
  for (Value root : rootsOfClass.lookup(
           merged.getLeaderValue(base.root.getAsOpaquePointer())))
    origins.push_back({root, Polynomial::unknown(), Polynomial::unknown()});
  return origins;
}

std::optional<Memory> ascend::getMemoryOfOwner(Type type) {
  return TypeSwitch<Type, std::optional<Memory>>(type)
      .Case<ascendc::QueueType, ascendc::TbufType>(
          [](auto owner) { return getMemory(owner.getPosition()); })
      .Case([](ascendc::QueBindType owner) {
        std::optional<Memory> dest = getMemory(owner.getDstPosition());
        return dest == Memory::GM ? getMemory(owner.getSrcPosition()) : dest;
      })
      .Default(std::nullopt);
}

std::optional<Memory> ascend::getMemoryOfRoot(Value root) {
  if (auto pointer = dyn_cast<BaseMemRefType>(root.getType())) {
    auto space = dyn_cast_if_present<IntegerAttr>(pointer.getMemorySpace());
    if (space && space.getValue() == int64_t(ascendc::AddressSpace::gm))
      return Memory::GM;
    return std::nullopt;
  }
  if (isa<ascendc::GlobalTensorType>(root.getType()))
    return Memory::GM;
  Operation *op = root.getDefiningOp();
  if (auto buffer = dyn_cast_if_present<BufferOp>(op))
    return getMemory(buffer);
  if (auto placed = dyn_cast_if_present<ascendc::LocalTensorV2Op>(op))
    return getMemory(placed.getPos());
  if (isa_and_present<ascendc::LocalTensorAutoOp>(op))
    return Memory::UB;
  if (!op || !op->getNumOperands())
    return std::nullopt;
  return getMemoryOfOwner(op->getOperand(0).getType());
}

std::optional<Memory> OriginAnalysis::getMemory(Value tensor) {
  if (isa<ascendc::GlobalTensorType>(tensor.getType()))
    return Memory::GM;
  auto memories =
      llvm::map_to_vector(getOrigins(tensor), [](const Origin &origin) {
        return getMemoryOfRoot(origin.root);
      });
  return !memories.empty() && llvm::all_equal(memories) ? memories.front()
                                                        : std::nullopt;
}
