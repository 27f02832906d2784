//===- Accesses.h - The bytes that each op of a kernel touches ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_ACCESSES_H
#define ASCEND_ANALYSIS_ACCESSES_H

#include "ascend/Analysis/Origins.h"
#include "ascend/Interfaces/Behavior.h"

namespace mlir::ascend {

/// What is known of a root.
struct Storage {
  enum class Kind : uint8_t { Buffer, Argument, Foreign, Stack };
  Kind kind;
  Value root;
  std::optional<Memory> memory;
  /// Set for `Kind::Buffer`.
  BufferOp buffer;
  /// The distance between slots, or infinity if the size is not static.
  int64_t stride = Interval::infinity;
  int64_t slots = 1;
  std::optional<int64_t> address;
  /// The depth of the block that makes the root.
  unsigned depth = 0;
  bool isRing = false;
  bool isWritten = false;
  /// Whether something that is not followed, such as an opaque op, has it.
  bool escapes = false;
  /// Its accesses, in program order.
  SmallVector<const struct ByteAccess *, 2> accesses;

  int64_t getBytes() const { return stride * slots; }
};

/// An `Access` resolved to one root.
struct ByteAccess {
  Operation *op;
  OpOperand *operand;
  Storage *storage;
  Pipe pipe;
  bool reads, writes, scratch;
  /// Whether every byte of the footprint is touched.
  bool exact;
  unsigned step;
  /// From the start of the root or of its slot. Any of these may be unknown.
  Polynomial offset, bytes, slot;
  /// Counts and strides, innermost first.
  SmallVector<std::pair<Polynomial, Polynomial>, 0> repetitions;
  /// The first and last byte that it can ever touch, measured as `offset` is.
  Interval hull;
};

/// A `Step`, with a typical number of cycles in place of its work.
struct TimedStep {
  Step::Kind kind;
  Pipe pipe, to;
  int64_t cycles, latency;
};

/// Whether `cycles` of other work hide enough of a vector op's latency to make
/// a wait on S for it better than a barrier.
inline bool hidesLatency(int64_t cycles, int64_t latency) {
  return latency && 2 * cycles >= latency;
}

struct OpEffects {
  SmallVector<ByteAccess, 0> accesses;
  SmallVector<TimedStep, 1> steps;
  /// Writes of state that nothing in the kernel reads are left out.
  State readsState = State::None, writesState = State::None;
  /// An opaque op: nothing moves across it, and all pipes drain around it.
  bool isFence = false;
  bool isSelfOrdering = false;
  /// Whether it is a library call that takes scratch space from the TPipe.
  bool usesStack = false;

  /// The pipe of its first step, or S.
  Pipe getPipe() const { return steps.empty() ? Pipe::S : steps.front().pipe; }
};

/// Built in time linear in the kernel. It describes the ops that were there
/// then, and may be asked about those for as long as they stand.
class KernelAccesses {
public:
  KernelAccesses(func::FuncOp kernel, const Chip &chip);
  KernelAccesses(const KernelAccesses &) = delete;

  func::FuncOp getKernel() const { return kernel; }
  const Chip &getChip() const { return chip; }
  IndexAnalysis &getIndices() { return indices; }
  OriginAnalysis &getOrigins() { return origins; }

  /// Null for an op that only computes values or holds regions.
  const OpEffects *getEffects(Operation *op) const {
    return effects.lookup(op);
  }
  /// The accesses of `op` and of all ops within it, in program order.
  SmallVector<const ByteAccess *> collect(Operation *op) const;

  /// The scratch space of an op that `usesStack`. It holds nothing between ops,
  /// so it matters only to flags and barriers, and is not among the effects.
  const ByteAccess &getStackAccess(Operation *op);

  SmallVector<Value> getRoots(Value tensor);
  std::optional<Memory> getMemory(Value tensor) {
    return origins.getMemory(tensor);
  }
  Behavior getBehavior(Operation *op);

  Storage &getStorage(Value root);
  /// Every `ascend.buffer`, in program order.
  ArrayRef<Storage *> getBuffers() const { return buffers; }

  /// Whether the finished kernel must own its memory and ids through a TPipe.
  bool needsTPipe() const { return usesTPipe; }
  /// Whether opaque ops or queues that stayed may take event ids too.
  bool hasFences() const { return anyFence; }
  /// What library calls and queues that stayed are known to take of a memory.
  int64_t getForeignBytes(Memory memory) const {
    return queueBytes[memory] + (memory == Memory::UB ? stackBytes : 0);
  }
  bool pointersMayAlias() const { return mayAlias; }

private:
  void describe(Operation *op);
  void countQueueBytes(Operation *op);
  void resolve(Operation *op, const Access &access,
               ArrayRef<Polynomial> symbols, OpEffects &result);

  func::FuncOp kernel;
  const Chip &chip;
  IndexAnalysis indices;
  OriginAnalysis origins;
  BehaviorMemo memo;
  std::deque<OpEffects> allEffects;
  std::deque<Storage> allStorage;
  Storage stack{.kind = Storage::Kind::Stack, .memory = Memory::UB};
  std::deque<ByteAccess> stackAccesses;
  DenseMap<Operation *, OpEffects *> effects;
  DenseMap<Value, Storage *> storage;
  SmallVector<Storage *> buffers;
  bool usesTPipe = false, anyFence = false, mayAlias;
  int64_t stackBytes = 0;
  PerMemory<int64_t> queueBytes{};
};

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_ACCESSES_H
