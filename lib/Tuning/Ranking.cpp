//===- Ranking.cpp - Orders the trials and prints them as a table ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Ranking.h"

using namespace mlir;
using namespace mlir::ascend;

using Row = SmallVector<std::string>;

void ascend::rank(std::vector<Trial> &trials) {
  auto key = [](const Trial &trial) {
    return std::tuple(trial.rejection.empty() ? trial.getCost() : INFINITY,
                      ArrayRef(trial.selection));
  };
  llvm::sort(trials,
             [&](const Trial &a, const Trial &b) { return key(a) < key(b); });
}

static std::string toCell(StringRef text) {
  std::string cell;
  for (char c : text.split('\n').first)
    cell += c == '|' ? "\\|" : std::string(1, c);
  return cell;
}

static std::string renderTable(ArrayRef<Row> rows) {
  SmallVector<size_t> widths(rows.front().size());
  // The last column holds sentences, so it is not padded.
  for (const Row &row : rows)
    for (auto [width, cell] : llvm::zip(widths, ArrayRef(row).drop_back()))
      width = std::max(width, toCell(cell).size());

  std::string text;
  llvm::raw_string_ostream os(text);
  for (const Row &row : rows) {
    for (auto [width, cell] : llvm::zip(widths, row))
      os << "| " << llvm::right_justify(toCell(cell), width) << " ";
    os << "|\n";
    if (&row != rows.begin())
      continue;
    for (size_t width : llvm::drop_end(widths))
      os << "|" << std::string(width + 1, '-') << ":";
    os << "|---|\n";
  }
  return text;
}

std::string ascend::renderRanking(ArrayRef<Trial> trials,
                                  const ChoiceSpace &space) {
  bool isTimed =
      llvm::any_of(trials, [](auto &t) { return t.time.has_value(); });
  SmallVector<Row, 0> rows{{"rank", "estimated cycles"}};
  if (isTimed)
    rows.front().push_back("measured time");
  for (const ChoiceSpace::Choice &choice : space.getChoices())
    rows.front().push_back(choice.name);
  rows.front().push_back("skipped because");

  for (auto [place, trial] : llvm::enumerate(trials)) {
    Row &row = rows.emplace_back();
    row.push_back(trial.rejection.empty() ? std::to_string(place + 1) : "-");
    row.push_back(trial.cycles ? std::to_string(trial.cycles) : "-");
    if (isTimed)
      row.push_back(
          trial.time
              ? llvm::formatv("{0}", llvm::format("%g", *trial.time)).str()
              : "-");
    for (auto [index, choice] : llvm::enumerate(space.getChoices()))
      row.push_back(space.isReached(trial.selection, index)
                        ? choice.options[trial.selection[index]]
                        : "-");
    row.push_back(trial.rejection);
  }
  return renderTable(rows);
}
