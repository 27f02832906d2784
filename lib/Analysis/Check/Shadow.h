//===- Shadow.h - What a run knows about each byte of a space -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_SHADOW_H
#define ASCEND_LIB_ANALYSIS_CHECK_SHADOW_H

#include "Program.h"

#include <map>

namespace mlir::ascend::check {

/// An access, and its number among the instructions of its pipe.
struct Stamp {
  const Site *site;
  int64_t time;
};

/// Adjacent bytes with the same past.
struct Cell {
  int64_t end = 0;
  /// The last write, and each pipe's last read since.
  SmallVector<Stamp, 2> stamps;
  bool isWritten = false;
  /// If it was computed from undefined bytes, the op that read those.
  Operation *spoiler = nullptr;
};

class Shadow {
public:
  /// Calls `callback` with cells that cover just the bytes [start, end).
  void forEachCell(int64_t start, int64_t end,
                   function_ref<void(int64_t start, Cell &)> callback);
  const Cell &getCell(int64_t position) const {
    return std::prev(cells.upper_bound(position))->second;
  }
  void overwrite(int64_t start, Cell cell);

private:
  using Cells = std::map<int64_t, Cell>;
  /// The cell that starts at `position`, made by cutting one if need be.
  Cells::iterator cut(int64_t position);

  /// They cover all addresses.
  Cells cells = {{INT64_MIN, {.end = INT64_MAX}}};
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_SHADOW_H
