//===- ScriptMemory.h - What is kept for as long as a script runs ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SCRIPTING_SCRIPTMEMORY_H
#define ASCEND_LIB_SCRIPTING_SCRIPTMEMORY_H

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

namespace mlir::ascend {

class ScriptMemory : public transform::TransformState::Extension {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ScriptMemory)

  explicit ScriptMemory(transform::TransformState &state)
      : Extension(state), outer(std::exchange(innermost, this)) {}
  ~ScriptMemory() override { innermost = outer; }

  static ScriptMemory &get(transform::TransformState &state) {
    auto *memory = state.getExtension<ScriptMemory>();
    return memory ? *memory : state.addExtension<ScriptMemory>();
  }

  struct History {
    uint64_t numRuns = 0;
    /// The interpreter asks for these several times in each run of the op.
    SmallVector<MemoryEffects::EffectInstance, 4> effects;
  };

  /// Null unless `op` has run in the script that this thread is running.
  static const History *findHistory(Operation *op) {
    if (!innermost)
      return nullptr;
    auto found = innermost->histories.find(op);
    return found == innermost->histories.end() ? nullptr : &found->second;
  }

  DenseMap<Operation *, History> histories;
  /// The interpreter names the op that consumed a handle when it is next used.
  SmallVector<OwningOpRef<Operation *>> consumingSteps;

private:
  static inline thread_local ScriptMemory *innermost = nullptr;
  ScriptMemory *outer;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_SCRIPTING_SCRIPTMEMORY_H
