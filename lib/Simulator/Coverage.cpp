//===- Coverage.cpp - The table of the ops that the simulator can run -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Compiler.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ascend;

/// Writes the forms of one op as `add_l{0,1,2}`.
static std::string joinNames(ArrayRef<StringRef> names) {
  llvm::MapVector<StringRef, SmallVector<StringRef>> forms;
  for (StringRef name : names) {
    name.consume_front("ascendc.");
    bool isForm =
        llvm::isDigit(name.back()) && name.drop_back().ends_with("_l");
    forms[name.drop_back(isForm)].push_back(name.take_back(isForm));
  }
  return llvm::join(
      llvm::map_range(
          forms,
          [](const auto &entry) {
            std::string digits = llvm::join(entry.second, ",");
            return ("`" + entry.first +
                    (digits.size() > 1 ? "{" + digits + "}" : digits) + "`")
                .str();
          }),
      " ");
}

std::string ascend::renderCoverage(MLIRContext *context) {
  const sim::OpTable &table = sim::OpTable::get();
  llvm::StringMap<SmallVector<StringRef>> families;
  auto isOurs = [](StringRef name) {
    return name.starts_with("ascendc.") || name.starts_with("emitasc.");
  };
  for (const auto &[name, entry] : table.entries)
    if (!isOurs(name) || context->isOperationRegistered(name))
      families[entry.family].push_back(name);
  constexpr StringRef missing = "**Not run**";
  for (RegisteredOperationName op : context->getRegisteredOperations())
    if (isOurs(op.getStringRef()) && !table.entries.contains(op.getStringRef()))
      families[missing].push_back(op.getStringRef());

  std::string text = "| family | count | ops |\n|---|---|---|\n";
  for (StringRef family :
       llvm::concat<const StringRef>(table.families, ArrayRef(missing))) {
    SmallVector<StringRef> &names = families[family];
    llvm::sort(names);
    text += llvm::formatv("| {0} | {1} | {2} |\n", family, names.size(),
                          joinNames(names));
  }
  return text;
}
