//===- VectorPlanner.h - The search for the tiles of a vector kernel ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_VECTORPLANNER_H
#define ASCEND_LIB_CONVERSION_VECTORPLANNER_H

#include "TilePlanning.h"
#include "VectorEmitter.h"

namespace mlir::ascend::tiles::planning {

/// The iterations that `ascend-auto-schedule` interleaves at most.
inline constexpr int64_t maxInterleaved = 4;
inline constexpr int64_t wordBytes = 4,
                         wordsPerRepeat = repeatBytes / wordBytes;

/// A buffer that one iteration of a pass needs.
struct Storage {
  Dims axes;
  int64_t bits;
  enum class Role : uint8_t { Loaded, Stored, Temporary } role;
  /// The positions of the first and the last primitive of its phase that need
  /// it. If another phase does, `last` is past them all.
  size_t first, last;
};

/// What one loop does, or what is done outside all loops.
struct Phase {
  SmallVector<const Primitive *> primitives;
  SmallVector<Storage> storage;
  /// The streamed axes that it loops over.
  llvm::SmallSetVector<unsigned, 2> loops;
};

struct Schedule {
  SmallVector<Phase, 2> phases;
  bool readsInputsAgain = false;
  /// A reduction that would be repeated for each tile of its consumer, or
  /// that comes after too many passes.
  const Primitive *repeated = nullptr;
};

struct Work {
  double load = 0, store = 0, scalar = 0;
  /// Entry i holds if i + 1 iterations are interleaved, which hides latency.
  std::array<double, maxInterleaved> vector{};
  /// An inner loop keeps iterations from being interleaved.
  bool hasInnerLoop = false;
};

/// Plans the primitives whose axes are connected with one another.
class Planner {
public:
  Planner(const Axes &axes, SmallVector<const Primitive *> primitives,
          const Chip &chip, int64_t cores, int64_t capacity);
  LogicalResult run(Refusal &refuse);

private:
  bool isSplit(unsigned axis) const {
    return tile[axis] != axes.getExtent(axis);
  }
  bool isStreamed(unsigned axis) const {
    return reduced[axis] && isSplit(axis);
  }
  int64_t getCount(unsigned axis) const {
    return llvm::divideCeil(extents[axis], tile[axis]);
  }
  Dims getStreamed(const Dims &some) const {
    return llvm::filter_to_vector<4>(
        some, [&](unsigned axis) { return isStreamed(axis); });
  }
  bool isInvariant(const Dims &some) const {
    return llvm::none_of(some, [&](unsigned axis) { return isSplit(axis); });
  }
  bool hasColumns(ArrayRef<unsigned> some) const {
    return llvm::any_of(
        some, [&](unsigned axis) { return llvm::is_contained(columns, axis); });
  }
  bool hasTail(const Dims &some) const {
    return llvm::any_of(some, [&](unsigned axis) {
      return tile[axis] != 1 && (ShapedType::isDynamic(axes.getExtent(axis)) ||
                                 extents[axis] % tile[axis] != 0);
    });
  }
  /// The axes that `primitive` gets a loop of its own for.
  Dims getOwnLoops(const Primitive &primitive) const;
  /// The rows and the padded columns of a tile.
  std::pair<int64_t, int64_t> getShape(const Dims &some) const;

  SmallVector<std::optional<unsigned>> getRowAxes() const;
  Schedule makeSchedule() const;
  /// The fastest tiles that fit, or none. `obstacle` may be set to the reason.
  SmallVector<int64_t> search(const Primitive *&obstacle);
  void findStorage(Phase &phase) const;
  /// Returns the bytes of scratch memory that it needs.
  int64_t addWork(const Primitive &primitive, Work &work) const;
  /// The estimated cycles of the busiest core, if the tiles fit.
  std::optional<double> estimate(const Schedule &schedule) const;

  double estimateLoop(const Work &work, double trips, int64_t together,
                      int64_t slots) const;

  const Axes &axes;
  SmallVector<const Primitive *> primitives;
  const Chip &chip;
  int64_t cores, capacity, pitchUnit = blockBytes / wordBytes;
  DenseMap<Value, const Primitive *> producers;
  /// The axes of the inputs and results, without repeats.
  SmallVector<Dims> globals;
  SetVector<unsigned> own;
  /// For each axis. Dynamic extents are replaced by assumed ones.
  SmallVector<int64_t> extents, tile;
  SmallVector<bool> reduced;
  /// No primitive has two of these.
  Dims columns;
  /// Whether a temporary may take the bytes of dead ones. That makes pipes wait
  /// for one another, so it is the last resort.
  bool reusesBytes = false;
};

} // namespace mlir::ascend::tiles::planning

#endif // ASCEND_LIB_CONVERSION_VECTORPLANNER_H
