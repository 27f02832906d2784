//===- Lanes.h - The elements that a vector instruction works on ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_MODELS_LANES_H
#define ASCEND_LIB_MODELS_LANES_H

#include "Describer.h"

namespace mlir::ascend {

/// In blocks, from start to start.
struct Strides {
  Size block = 1, repeat = blocksPerRepeat;
};

/// What the count, or the mask and repeats, of a vector instruction select.
/// Making one also records what the instruction does to the mask register.
/// `widest` is the size of its widest element type, which fixes how many lanes
/// a repeat has.
class Lanes {
public:
  /// The count form. Unless it `setsMask`, the register holds the count.
  static Lanes counted(Describer &d, Size count, int64_t widest,
                       bool setsMask = true);
  /// The mask forms: operands `first` up to `end` are one count of lanes or the
  /// two words of a set of lanes.
  static Lanes masked(Describer &d, unsigned first, unsigned end, Size repeats,
                      int64_t widest, bool setsMask);
  /// An instruction that works on every lane, whatever the mask.
  static Lanes unmasked(Describer &d, Size repeats, int64_t widest);

  Size getRepeats() const { return repeats; }
  /// Positive only if some lane is sure to be selected.
  Size getLeastCount() const { return extent <= Extent::Masked ? count : 0; }

  /// The bytes of an operand that has one element for each lane.
  std::optional<Bytes> getBytes(int64_t elementBytes,
                                const Strides &strides = {}) const;

  /// The bytes of an operand that has `bytes` for each `group` of lanes, and
  /// whose repeats are `stride` bytes apart.
  std::optional<Bytes> getGroupBytes(int64_t group, int64_t bytes,
                                     Size stride) const;

private:
  enum class Extent : uint8_t {
    /// The first `count` elements.
    Counted,
    /// The first `count` lanes of each repeat.
    Masked,
    /// Some of those.
    Bounded,
    /// The register may hold a count, which nothing bounds.
    Unknown,
  };
  Lanes(Extent extent, Size count, Size repeats)
      : extent(extent), count(count), repeats(repeats) {}

  Extent extent;
  Size count, repeats;
};

/// Instructions with a barrier between each and the next. They make one step,
/// which holds the pipe throughout.
class Sequence {
public:
  explicit Sequence(Describer &d) : d(d) {}
  Sequence &add(VectorClass kind, int64_t instructions, Size repeats,
                int64_t elementBytes);
  void finish();

private:
  Describer &d;
  Size cycles;
  int64_t lastLatency = 0;
};

/// The elements of a tensor that is used whole. Where its type does not say,
/// the cost is that of one.
int64_t getStaticElements(Describer &d, unsigned operand);

/// Whether an op with an `isSetMask` attribute sets the mask register.
bool setsMask(Operation *op);

/// The strides that the repeat parameters at `params` give the operand that
/// their fields call `prefix`.
Strides getStrides(Describer &d, unsigned params, StringRef prefix);

} // namespace mlir::ascend

#endif // ASCEND_LIB_MODELS_LANES_H
