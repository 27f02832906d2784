//===- Shadow.cpp - Cuts and joins the cells of a space -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Shadow.h"

using namespace mlir;
using namespace mlir::ascend::check;

Shadow::Cells::iterator Shadow::cut(int64_t position) {
  auto after = cells.upper_bound(position), holder = std::prev(after);
  if (holder->first == position)
    return holder;
  auto rest = cells.emplace_hint(after, position, holder->second);
  holder->second.end = position;
  return rest;
}

void Shadow::forEachCell(int64_t start, int64_t end,
                         function_ref<void(int64_t, Cell &)> callback) {
  auto first = cut(start);
  for (auto &[position, cell] : llvm::make_range(first, cut(end)))
    callback(position, cell);
}

void Shadow::overwrite(int64_t start, Cell cell) {
  auto first = cut(start), last = cut(cell.end);
  cells.erase(std::next(first), last);
  first->second = std::move(cell);
}
