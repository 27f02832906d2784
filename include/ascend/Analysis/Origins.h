//===- Origins.h - What each tensor or pointer points into ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_ORIGINS_H
#define ASCEND_ANALYSIS_ORIGINS_H

#include "ascend/Analysis/IndexMath.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Hardware/Machine.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::ascend {

struct Origin {
  /// An `ascend.buffer`, a pointer argument, or else a foreign value whose
  /// bytes are not ours to know, such as a tensor from a queue that stayed.
  Value root;
  /// In bytes, from the start of the root or of its slot. May be unknown.
  Polynomial offset;
  /// The slot number, if the root is a ring. May be unknown.
  Polynomial slot;
};

/// Whether values of the type point into memory.
bool isTensorOrPointer(Type type);

/// The memory that a queue or a TBuf of this type hands out.
std::optional<Memory> getMemoryOfOwner(Type type);

/// The memory of a tensor or pointer that is no view, where that is known.
std::optional<Memory> getMemoryOfRoot(Value root);

/// Follows views exactly. Tensors that meet in a branch, a loop or a rebinding
/// may each point anywhere into any of their roots.
class OriginAnalysis {
public:
  OriginAnalysis(func::FuncOp kernel, IndexAnalysis &indices);

  SmallVector<Origin, 1> getOrigins(Value tensor);
  std::optional<Memory> getMemory(Value tensor);

  /// Whether `use` only passes a tensor on, to a value that is followed.
  bool isFollowed(OpOperand &use) const { return followed.contains(&use); }
  /// Whether the root is reached through anything but views.
  bool isMerged(Value root) const {
    return merged.contains(root.getAsOpaquePointer());
  }

private:
  /// The value that `tensor` is a view of, through any number of views.
  const Origin &stripViews(Value tensor);
  std::optional<Origin> stripOneView(Value tensor);

  IndexAnalysis &indices;
  DenseMap<Value, Origin> bases;
  DenseSet<OpOperand *> followed;
  /// The tensors that a value may be, when it is not a plain view.
  llvm::MapVector<Value, SmallVector<Value, 2>> inflows;
  llvm::EquivalenceClasses<void *> merged;
  DenseMap<void *, SmallVector<Value>> rootsOfClass;
  /// Global tensors that are bound once, beside their declaration.
  DenseMap<Value, Value> bindings;
};

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_ORIGINS_H
