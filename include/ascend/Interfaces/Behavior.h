//===- Behavior.h - The pipes, bytes and cycles of one op -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Sizes and counts are affine expressions (semi-affine ones too) over
// `Behavior::symbols`, so that a solver can bound them, the checker can reason
// about them and the simulator can evaluate them. Constants are folded in.

#ifndef ASCEND_INTERFACES_BEHAVIOR_H
#define ASCEND_INTERFACES_BEHAVIOR_H

#include "ascend/Hardware/Chip.h"
#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/Value.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::ascend {
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// An integer known only at run time: signed, unless its type is unsigned.
struct Symbol {
  Value value;
  /// Set when `value` is a parameter struct that cannot be seen through: the
  /// position of the field in `getFields` (Parameters.h).
  std::optional<unsigned> field;
};

/// `count` repetitions whose starts are `stride` bytes apart.
struct Repetition {
  AffineExpr count, stride;
};

/// The `bytes` bytes at `offset` from a tensor's start, repeated by each of
/// `repetitions`, innermost first. A size or count below one makes it empty.
struct Footprint {
  AffineExpr offset, bytes;
  SmallVector<Repetition, 2> repetitions;
  /// Whether every such byte is touched. If not, these bound what is.
  bool exact = true;
};

struct Access {
  /// A local or global tensor, or a pointer.
  OpOperand *operand = nullptr;
  Pipe pipe = Pipe::S;
  bool reads = false, writes = false;
  /// Scratch space: written, but left with no defined contents.
  bool scratch = false;
  /// With no footprint, any byte from the tensor's start on may be touched.
  std::optional<Footprint> footprint;
  /// If set, the access is made only when this is positive.
  AffineExpr condition;
  /// What the tensor's address must be a multiple of.
  int64_t alignment = 1;
  /// The index in `Behavior::steps` of the step that makes the access.
  unsigned step = 0;
};

/// One instruction of an op. Most ops have one; library calls have several.
/// Work on S is the whole scalar cost. Whoever keeps time adds
/// `scalar.dispatch` for every other step. The flag and barrier ops have no
/// steps, and a queue call has only its scalar work.
struct Step {
  enum class Kind : uint8_t {
    /// Holds `pipe` for max(minCycles, work / workPerCycle) cycles, and is
    /// complete `latency` cycles later.
    Work,
    /// Sets and awaits a flag from `pipe` to `to`, with an id of the TPipe's.
    /// If `work` is set, it does so only when that is positive.
    Flag,
    /// A barrier on `pipe`.
    Barrier,
  };
  Kind kind = Kind::Work;
  Pipe pipe = Pipe::S, to = Pipe::S;
  AffineExpr work;
  int64_t workPerCycle = 1, minCycles = 0, latency = 0;
};

/// Registers that instructions share. Using them needs no synchronization, but
/// their writers and readers must keep their order. Nearly every vector op
/// writes the mask and few read it: what no op of a kernel reads orders
/// nothing.
enum class State : uint8_t {
  None = 0,
  Mask = 1,
  Atomic = 2,
  CompareMask = 4,
  /// Every other mode or status register.
  Control = 8,
  /// Not a register: the fields of structs, queues and tensor handles, as far
  /// as some op changes them.
  Objects = 16,
  All = 31,
  LLVM_MARK_AS_BITMASK_ENUM(Objects)
};

struct Behavior {
  SmallVector<Symbol, 2> symbols;
  SmallVector<Step, 1> steps;
  SmallVector<Access, 3> accesses;
  State readsState = State::None, writesState = State::None;

  /// A fence: it may touch, on any pipe, all that it can reach.
  bool opaque = false;
  /// Whether it takes event ids or scratch memory from the kernel's TPipe, or
  /// is otherwise not on the list of APIs for static tensors.
  bool needsTPipe = false;
  /// The UB bytes that it takes from past the TPipe's last buffer.
  int64_t stackBytes = 0;
  /// Positive when the hardware orders this op after an earlier one of its kind
  /// on the same destination with no barrier, as it does a large Mmad.
  AffineExpr selfOrdering;
};

/// When an object (a struct, a queue, a tensor's handle) changes.
enum class Mutation : uint8_t { Never, BeforeOtherUses, Anytime };

/// What models have learned by looking around their ops. It is valid for as
/// long as the IR stays as it is.
struct BehaviorMemo {
  DenseMap<Value, Mutation> mutations;
  /// For each function, the registers that may leave their default mode.
  DenseMap<Operation *, State> modes;
};

struct BehaviorQuery {
  const Chip &chip;
  /// Where a tensor or pointer lies, if that is known.
  function_ref<std::optional<Memory>(Value)> getMemory;
  /// Without one, describing every op of a kernel takes quadratic time.
  BehaviorMemo *memo = nullptr;
};

/// Evaluates `expr` with `symbols[i]` for symbol i. Fails on division by zero
/// and on overflow.
std::optional<int64_t> evaluate(AffineExpr expr, ArrayRef<int64_t> symbols);

} // namespace mlir::ascend

#endif // ASCEND_INTERFACES_BEHAVIOR_H
