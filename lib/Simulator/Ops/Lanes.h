//===- Lanes.h - The elements that a vector instruction works on ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SIMULATOR_OPS_LANES_H
#define ASCEND_LIB_SIMULATOR_OPS_LANES_H

#include "Simulator/Ops/Common.h"

namespace mlir::ascend::sim {

/// The three ways in which a vector op is told its elements.
enum class Form : uint8_t { LaneCount, LaneSet, Count };

/// Adds NAME_l0, NAME_l1 and NAME_l2, which are those forms.
void addForms(OpTable &table, StringRef names,
              const std::function<void(Compiler &, Form)> &handler);

/// Between the starts of a tensor's blocks and of its repeats, in blocks.
struct Strides {
  int64_t block, repeat;
};

/// Consecutive lanes of one repeat.
struct Run {
  int64_t repeat, lane, count;

  int64_t getOffset(Strides strides, int64_t elementSize) const {
    int64_t byte = lane * elementSize;
    return (repeat * strides.repeat + byte / blockBytes * strides.block) *
               blockBytes +
           byte % blockBytes;
  }
};

struct Lanes {
  int64_t perRepeat, repeats;
  std::array<uint64_t, 2> mask = {~0ull, ~0ull};
  /// If set, the first so many lanes of as many repeats as that takes.
  std::optional<int64_t> count;

  /// Visits runs that do not cross a multiple of `group` lanes, in order. A
  /// count with no `group` is one run, which only suits dense tensors.
  void forEachRun(Core &core, int64_t group,
                  function_ref<void(Run)> visit) const;
};

/// Strides that are operands or fields. With none, the tensor is dense.
struct StrideOperands {
  Reg block = 0, repeat = 0;
  unsigned repeatBits = 16;

  StrideOperands() = default;
  StrideOperands(Reg block, Reg repeat, unsigned repeatBits = 16)
      : block(block), repeat(repeat), repeatBits(repeatBits) {}
  /// The fields PREFIXBlkStride and PREFIXRepStride.
  StrideOperands(StructOperand params, StringRef prefix);

  Strides get(Core &core, const Lanes &lanes, int64_t elementSize) const;
};

/// The operands that say which lanes an op works on.
struct LaneOperands {
  /// For elements of at most `widest` bytes.
  LaneOperands(Compiler &c, Form form, int64_t widest);

  /// Takes the count, or the mask, which `after` other operands follow.
  void takeMask(Compiler &c, unsigned after);
  void takeRepeats(Compiler &c) { repeats = c.takeInteger(); }
  /// Takes the count, or the mask and the repeats.
  void take(Compiler &c, unsigned after);

  /// Also sets the mask register, as the op does.
  Lanes get(Core &core) const;

  Form form;
  int64_t perRepeat;
  /// If not, the op uses the mask that SetVectorMask has set.
  bool setsMask;
  Reg mask = 0, highMask = 0, repeats = 0;
  unsigned repeatBits = 8;
};

/// The longest runs that are contiguous in tensors with such strides.
int64_t getGroup(const LaneOperands &operands, ArrayRef<Strides> strides,
                 int64_t widest);

/// Leaves all that a library routine's scratch tensor holds undefined.
void clobberScratch(Core &core, const std::optional<TensorOperand> &scratch);
std::optional<TensorOperand> takeScratch(Compiler &c);

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_OPS_LANES_H
