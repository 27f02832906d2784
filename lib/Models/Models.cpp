//===- Models.cpp - Attaches the models when their dialects load ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One class serves each interface for all ops, and looks its answers up in the
// model table: templates for each op would be slow to compile and to load.

#include "ascend/Models/Models.h"

#include "Describer.h"
#include "Effects.h"
#include "Ranges.h"
#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Interfaces/MachineOpInterface.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::ascend;

static const Model &getModel(Operation *op) {
  return *ModelTable::lookup(op->getName());
}

namespace {
struct MachineModel : MachineOpInterface::FallbackModel<MachineModel> {
  Behavior getBehavior(Operation *op, const BehaviorQuery &query) const {
    BehaviorMemo memo;
    BehaviorQuery withMemo{query.chip, query.getMemory,
                           query.memo ? query.memo : &memo};
    return Describer(op, getModel(op), withMemo).behavior;
  }

  std::optional<Elementwise> asElementwise(Operation *op) const {
    BehaviorQuery query{getDefaultChip(), nullptr};
    return Describer(op, getModel(op), query).elementwise;
  }

  std::optional<Copy> asCopy(Operation *op) const {
    Model::Copies copies = getModel(op).copies;
    if (copies == Model::Copies::No)
      return std::nullopt;
    return Copy{&op->getOpOperand(0), &op->getOpOperand(1),
                copies == Model::Copies::ByCount ? &op->getOpOperand(2)
                                                 : nullptr};
  }

  std::optional<View> asView(Operation *op) const {
    const Model &model = getModel(op);
    return model.getView ? model.getView(op) : std::nullopt;
  }
};

struct EffectModel : MemoryEffectOpInterface::FallbackModel<EffectModel> {
  void getEffects(Operation *op,
                  SmallVectorImpl<MemoryEffects::EffectInstance> &all) const {
    ascend::getEffects(op, getModel(op), all);
  }
};

struct SpeculationModel
    : ConditionallySpeculatable::FallbackModel<SpeculationModel> {
  Speculation::Speculatability getSpeculatability(Operation *) const {
    return Speculation::Speculatable;
  }
};

struct ViewModel : ViewLikeOpInterface::FallbackModel<ViewModel> {
  Value getViewSource(Operation *op) const { return op->getOperand(0); }
  Value getViewDest(Operation *op) const { return op->getResult(0); }
};

struct Inliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;
  bool isLegalToInline(Operation *op, Region *, bool, IRMapping &) const final {
    return !op->hasTrait<OpTrait::IsTerminator>() && !op->getNumRegions();
  }
};
} // namespace

static void attachModels(MLIRContext *context, Dialect *dialect) {
  // MLIR 22's getRegisteredOperationsByDialect misses ops.
  for (RegisteredOperationName name : context->getRegisteredOperations()) {
    if (&name.getDialect() != dialect)
      continue;
    const Model *model = ModelTable::lookup(name);
    if (!model)
      continue;
    name.attachInterface<MachineModel, EffectModel>();
    if (model->nature == Nature::Value)
      name.attachInterface<SpeculationModel>();
    if (model->getView)
      name.attachInterface<ViewModel>();
    attachRangeModel(name);
  }
  if (!dialect->getRegisteredInterface<DialectInlinerInterface>())
    dialect->addInterface<Inliner>();
}

bool ascend::isDeclaredOpaque(OperationName name) {
  const Model *model = ModelTable::lookup(name);
  return model && model->opaque;
}

void ascend::registerModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, ascendc::AscendCDialect *d) {
    attachModels(context, d);
  });
  registry.addExtension(+[](MLIRContext *context, emitasc::EmitAscDialect *d) {
    attachModels(context, d);
  });
  registry.addExtension(+[](MLIRContext *context, emitc::EmitCDialect *d) {
    attachModels(context, d);
  });
}
