//===- Liveness.h - When each buffer holds data that is still needed ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_LIVENESS_H
#define ASCEND_ANALYSIS_LIVENESS_H

#include "ascend/Analysis/Accesses.h"

namespace mlir::ascend {

/// How much longer than its data a buffer is taken to live. Bytes that are
/// reused sooner make pipes wait for one another.
struct Leeway {
  enum class Loops : uint8_t { None, Nearest, Outermost };
  /// Which of the loops around it the buffer holds its bytes throughout.
  Loops loops = Loops::None;
  /// How many ops before and after.
  int64_t ops = 0;
};

/// Times are positions of ops in program order.
class Liveness {
public:
  explicit Liveness(KernelAccesses &kernel);

  int64_t getNumOps() const { return ops.size(); }
  Operation *getOp(int64_t time) const { return ops[time]; }
  /// From an op to the last op within it.
  Interval getSpan(Operation *op) const { return spans.lookup(op); }
  Interval getLifetime(const Storage &buffer, Leeway leeway = {}) const;

  /// Whether reusing its bytes can make one pipe wait for another.
  bool crossesPipes(const Storage &buffer) const {
    return lives.at(&buffer).crossesPipes;
  }

  /// The bytes in use at each time. `shared` applies to the buffers that cross
  /// pipes, and `lone` to the others.
  std::vector<int64_t> getProfile(ArrayRef<Storage *> buffers, Leeway shared,
                                  Leeway lone) const;

private:
  struct Life {
    Interval exact, nearest, outermost;
    bool crossesPipes;
  };
  void number(Operation *op);

  std::vector<Operation *> ops;
  DenseMap<Operation *, Interval> spans;
  DenseMap<const Storage *, Life> lives;
};

/// The bytes of a memory that are left for buffers of static size, after what
/// is reserved, what library calls need and what queues that stayed take.
int64_t getCapacity(KernelAccesses &kernel, Memory memory);

/// The buffers of static size in each memory.
PerMemory<SmallVector<Storage *>> getSizedBuffers(KernelAccesses &kernel);

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_LIVENESS_H
