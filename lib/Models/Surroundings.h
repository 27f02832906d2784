//===- Surroundings.h - What a model needs of the code around it ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_MODELS_SURROUNDINGS_H
#define ASCEND_LIB_MODELS_SURROUNDINGS_H

#include "ascend/Interfaces/Behavior.h"

namespace mlir::ascend {

/// Whether values of the type are C++ objects that ops can change in place.
bool isObject(Type type);

/// When `object` changes. This looks at all its uses.
Mutation getMutation(Value object);

/// The registers that may be out of their default mode when an op of
/// `scope`, a function or a module, runs: the mask in counter mode, and atomic
/// stores.
State getChangedModes(Operation *scope, BehaviorMemo &memo);

} // namespace mlir::ascend

#endif // ASCEND_LIB_MODELS_SURROUNDINGS_H
