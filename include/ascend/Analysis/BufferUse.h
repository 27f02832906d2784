//===- BufferUse.h - Whether a buffer may be resized, merged or moved -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_ANALYSIS_BUFFERUSE_H
#define ASCEND_ANALYSIS_BUFFERUSE_H

#include "ascend/Analysis/Liveness.h"

namespace mlir::ascend {

struct BufferUse {
  /// Its size is static, and only modelled instructions have it or its views.
  bool isPlain = false;
  /// It is plain, and no op takes its extent from the size of the tensor.
  bool isResizable = false;
  /// It is plain, and holds nothing from one op to the next.
  bool isScratch = false;
  /// The aligned size that would do, if it is resizable.
  int64_t touchedBytes = 0;
};

/// Takes time linear in the uses of the buffer.
BufferUse describeUse(KernelAccesses &kernel, const Storage &storage);

/// What a step on a loop must know of the rest of the kernel. All of it is
/// found at once, so it stays valid for a loop while other loops are rewritten.
class BufferSurvey {
public:
  explicit BufferSurvey(KernelAccesses &kernel);

  KernelAccesses &getKernel() const { return kernel; }
  BufferUse getUse(const Storage &storage) const {
    return uses.lookup(&storage);
  }

  /// Whether no data passes through the accessed buffer into or out of an
  /// execution of `body`, which holds the access.
  bool isPrivate(const ByteAccess &access, Block *body) const;

  /// The bytes that are sure to be unused throughout `loop`.
  int64_t getFreeBytes(Memory memory, Operation *loop) const;

private:
  KernelAccesses &kernel;
  Liveness liveness;
  DenseMap<const Storage *, BufferUse> uses;
  DenseSet<std::pair<const Storage *, Block *>> homes;
  /// Empty for a memory of which something takes an unknown amount.
  PerMemory<std::vector<int64_t>> profiles;
};

/// The analyses of one kernel, each made when a step first asks for it.
class KernelAnalyses {
public:
  KernelAnalyses(func::FuncOp kernel, const Chip &chip)
      : kernel(kernel), chip(chip) {}

  KernelAccesses &getAccesses() {
    return accesses ? *accesses : accesses.emplace(kernel, chip);
  }
  const BufferSurvey &getSurvey() {
    return survey ? *survey : survey.emplace(getAccesses());
  }

private:
  func::FuncOp kernel;
  const Chip &chip;
  std::optional<KernelAccesses> accesses;
  std::optional<BufferSurvey> survey;
};

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_BUFFERUSE_H
