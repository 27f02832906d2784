//===- Effects.h - Upstream's memory effects, derived from an op's model --===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_MODELS_EFFECTS_H
#define ASCEND_LIB_MODELS_EFFECTS_H

#include "Model.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::ascend {

void getEffects(Operation *op, const Model &model,
                SmallVectorImpl<MemoryEffects::EffectInstance> &effects);

} // namespace mlir::ascend

#endif // ASCEND_LIB_MODELS_EFFECTS_H
