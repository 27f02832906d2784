//===- LoopHandles.cpp - Applying a step to each loop of a handle ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/LoopHandles.h"

#include "ascend/Support/Limits.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/BeginStep.h"
#include "ascend/Transforms/Loops.h"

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

namespace {
/// Counts the ops that a rewriter adds, less those that it erases.
class GrowthCounter : RewriterBase::ForwardingListener {
public:
  explicit GrowthCounter(RewriterBase &rewriter)
      : ForwardingListener(rewriter.getListener()), rewriter(rewriter),
        previous(rewriter.getListener()) {
    rewriter.setListener(this);
  }
  ~GrowthCounter() override { rewriter.setListener(previous); }

  int64_t ops = 0;

private:
  void notifyOperationInserted(Operation *op,
                               OpBuilder::InsertPoint from) override {
    ops += !from.isSet();
    ForwardingListener::notifyOperationInserted(op, from);
  }
  void notifyOperationErased(Operation *op) override {
    --ops;
    ForwardingListener::notifyOperationErased(op);
  }

  RewriterBase &rewriter;
  OpBuilder::Listener *previous;
};
} // namespace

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
      allowed = beginStep(cast<func::FuncOp>(op), Stage::Sequential,
                          "a loop step", chips.emplace_back());
      if (!allowed.succeeded())
        return allowed;
    }
    entries.push_back({{kernel->second, depth}, index, loop});
  }
  llvm::stable_sort(entries, [](const Entry &a, const Entry &b) {
    return a.round < b.round;
  });

  std::optional<KernelAnalyses> analyses;
  GrowthCounter growth(rewriter);
  auto applyTo = [&](size_t position) -> DiagnosedSilenceableFailure {
    Entry &entry = entries[position];
    if (position && entry.round.first != entries[position - 1].round.first)
      growth.ops = 0;
    if (growth.ops > maxKernelOps - maxUnrolledOps)
      return emitSilenceableFailure(entry.loop)
             << "this step has added " << growth.ops
             << " ops already, and a kernel has at most " << maxKernelOps;
    if (!position || entry.round != entries[position - 1].round)
      analyses.emplace(entry.loop->getParentOfType<func::FuncOp>(),
                       chips[entry.round.first]);
    return step(entry.loop, entry.index, *analyses);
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

DiagnosedSilenceableFailure
ascend::applyWithFactors(Operation *op, IntegerAttr literal, bool whereLegal,
                         transform::TransformRewriter &rewriter,
                         transform::TransformResults &results,
                         transform::TransformState &state, FactorStep step,
                         SmallVectorImpl<Operation *> *changed) {
  Value target = op->getOperand(0);
  SmallVector<int64_t> factors;
  DiagnosedSilenceableFailure outcome = getCounts(
      state, op, target, op->getNumOperands() > 1 ? op->getOperand(1) : Value(),
      literal, factors);
  if (!outcome.succeeded())
    return outcome;

  SetVector<Operation *> main, remainders, grouped;
  auto applyTo = [&](scf::ForOp loop, size_t index, KernelAnalyses &analyses) {
    SmallVector<Operation *> inner;
    loop.getBody()->walk([&](scf::ForOp nested) { inner.push_back(nested); });
    Unrolled made;
    DiagnosedSilenceableFailure done =
        step(loop, factors[index], analyses, made);
    // The inner loops went with the loop's body.
    if (done.succeeded() && !made.remainder && factors[index] > 1)
      for (SetVector<Operation *> *loops : {&main, &remainders, &grouped})
        for (Operation *nested : inner)
          loops->remove(nested);
    if (made.main)
      main.insert(made.main);
    if (made.main && factors[index] > 1)
      grouped.insert(made.main);
    if (made.remainder)
      remainders.insert(made.remainder);
    return done;
  };
  outcome = applyToLoops(rewriter, state, target, whereLegal, applyTo);
  if (!outcome.succeeded())
    return outcome;
  results.set(op->getResult(0), main);
  results.set(op->getResult(1), remainders);
  if (changed)
    llvm::append_range(*changed, grouped);
  return outcome;
}
