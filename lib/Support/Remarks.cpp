//===- Remarks.cpp - Explanations that users can ask for ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Support/Remarks.h"

#include "mlir/IR/Remarks.h"

using namespace mlir;

static thread_local unsigned silencers = 0;

ascend::Unexplained::Unexplained() { ++silencers; }
ascend::Unexplained::~Unexplained() { --silencers; }

bool ascend::isExplaining(Operation *op) {
  return !silencers && op->getContext()->getRemarkEngine();
}

void ascend::explain(Operation *op, const Twine &message) {
  if (isExplaining(op))
    remark::analysis(op->getLoc(),
                     remark::RemarkOpts::name("schedule").category("ascend"))
        << message.str();
}

std::string ascend::describeLine(Location location) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (auto place = location->findInstanceOf<FileLineColRange>())
    os << place.getFilename().getValue() << ":" << place.getStartLine();
  else
    os << location;
  return text;
}
