//===- Remarks.cpp - Explanations that users can ask for ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Support/Remarks.h"

#include "mlir/IR/Remarks.h"

using namespace mlir;

using ascend::HeldRemarks;

static thread_local HeldRemarks *holder = nullptr;

HeldRemarks::Scope::Scope(HeldRemarks &remarks, MLIRContext *context)
    : ScopedDiagnosticHandler(context), outer(std::exchange(holder, &remarks)) {
  // Handlers are shared by all threads.
  setHandler([&remarks](Diagnostic &diagnostic) {
    if (holder != &remarks ||
        diagnostic.getSeverity() == DiagnosticSeverity::Error)
      return failure();
    remarks.diagnostics.push_back(std::move(diagnostic));
    return success();
  });
}

HeldRemarks::Scope::~Scope() { holder = outer; }

void HeldRemarks::release() {
  for (auto &[location, text] : std::exchange(explanations, {}))
    deliver(location, std::move(text));
  for (Diagnostic &diagnostic : std::exchange(diagnostics, {}))
    diagnostic.getLocation()->getContext()->getDiagEngine().emit(
        std::move(diagnostic));
}

void HeldRemarks::deliver(Location location, std::string explanation) {
  if (holder)
    holder->explanations.emplace_back(location, std::move(explanation));
  else
    remark::analysis(location,
                     remark::RemarkOpts::name("schedule").category("ascend"))
        << explanation;
}

bool ascend::isExplaining(Operation *op) {
  return op->getContext()->getRemarkEngine();
}

void ascend::explain(Operation *op, const Twine &message) {
  if (isExplaining(op))
    HeldRemarks::deliver(op->getLoc(), message.str());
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
