//===- LoopHandles.cpp - Applying a step to each loop of a handle ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/LoopHandles.h"

#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Stages.h"

using namespace mlir;
using namespace mlir::ascend;

void ascend::explainRefusal(scf::ForOp loop,
                            DiagnosedSilenceableFailure refusal) {
  SmallVector<Diagnostic> diagnostics;
  refusal.takeDiagnostics(diagnostics);
  (void)refusal.silence();
  if (!isExplaining(loop))
    return;
  for (Diagnostic &diagnostic : diagnostics) {
    std::string text =
        describeLine(diagnostic.getLocation()) + ": " + diagnostic.str();
    for (Diagnostic &note : diagnostic.getNotes())
      text += "; " + describeLine(note.getLocation()) + ": " + note.str();
    explain(loop, "this loop is left alone: " + text);
  }
}

DiagnosedSilenceableFailure
ascend::applyToLoops(transform::TransformRewriter &rewriter,
                     transform::TransformState &state, Value target,
                     bool whereLegal, LoopStep step) {
  struct Entry {
    /// The kernel's place in the handle, then the loop's depth, deepest first.
    std::pair<size_t, int> round;
    size_t index;
    scf::ForOp loop;
  };
  SmallVector<Entry> entries;
  DenseMap<Operation *, size_t> kernels;
  SmallVector<Chip, 1> chips;
  for (auto [index, op] : llvm::enumerate(getDistinctOps(state, target))) {
    auto loop = dyn_cast<scf::ForOp>(op);
    if (!loop && whereLegal)
      continue;
    if (!loop)
      return emitSilenceableFailure(op)
             << "expected an scf.for, not '" << op->getName() << "'";
    DiagnosedSilenceableFailure allowed =
        requireStage(loop, Stage::Sequential, "a loop step");
    if (!allowed.succeeded())
      return allowed;
    int depth = 0;
    for (; !isa<func::FuncOp>(op); op = op->getParentOp())
      --depth;
    auto [kernel, isNew] = kernels.try_emplace(op, kernels.size());
    if (isNew) {
      FailureOr<Chip> chip = getChip(op);
      if (failed(chip))
        return DiagnosedSilenceableFailure::definiteFailure();
      chips.push_back(*chip);
    }
    entries.push_back({{kernel->second, depth}, index, loop});
  }
  llvm::stable_sort(entries, [](const Entry &a, const Entry &b) {
    return a.round < b.round;
  });

  std::optional<KernelAccesses> accesses;
  auto applyTo = [&](size_t position) {
    Entry &entry = entries[position];
    if (position && entry.round != entries[position - 1].round)
      accesses.reset();
    auto kernel = entry.loop->getParentOfType<func::FuncOp>();
    return step(entry.loop, entry.index, [&]() -> KernelAccesses & {
      return accesses ? *accesses
                      : accesses.emplace(kernel, chips[entry.round.first]);
    });
  };
  if (!whereLegal)
    return applyToEach(rewriter, state, target, applyTo);
  for (size_t position = 0; position < entries.size(); ++position) {
    DiagnosedSilenceableFailure result = applyTo(position);
    if (result.isDefiniteFailure())
      return result;
    if (result.isSilenceableFailure())
      explainRefusal(entries[position].loop, std::move(result));
  }
  return DiagnosedSilenceableFailure::success();
}
