//===- Tuner.cpp - Searches a script's choices for the fastest schedule ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Tuning/Tuner.h"

#include "Ranking.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Schedules/FromLinalg.h"
#include "ascend/Tuning/Search.h"
#include "ascend/Tuning/TimingCommand.h"
#include "mlir/IR/Threading.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr uint64_t maxBudget = 100'000;

/// Set on a thread while it applies a candidate, which must not tune in turn.
static thread_local bool isInCandidate = false;

static std::string print(ModuleOp module, OpPrintingFlags flags) {
  std::string text;
  llvm::raw_string_ostream os(text);
  module.print(os, flags.useLocalScope());
  return text + "\n";
}

namespace {
/// One line on a terminal, erased at the end; nothing elsewhere.
class Progress {
public:
  explicit Progress(size_t total) : total(total) {}
  ~Progress() { show(""); }

  void add(const Trial &trial) {
    if (trial.rejection.empty())
      best = std::min(best, trial.getCost());
    else
      ++skipped;
    show(llvm::formatv("ascend-tune: {0}/{1}, {2} skipped, best {3}", ++tried,
                       total, skipped, llvm::format("%.7g", best)));
  }

private:
  static void show(const Twine &line) {
    if (llvm::errs().is_displayed())
      llvm::errs() << "\r" << line << "\033[K";
  }

  size_t total, tried = 0, skipped = 0;
  double best = INFINITY;
};

class Tuner {
public:
  Tuner(MLIRContext *context, const TuningProblem &problem,
        const TuneOptions &options)
      : context(context), problem(problem), options(options),
        workbenches(context->getNumThreads()) {}

  /// All the trials in rank order. The first, unless rejected, is verified.
  std::vector<Trial> run();

private:
  Workbench &getWorkbench(size_t index);
  std::vector<Trial> runBatch(ArrayRef<Selection> batch);
  void verifyUntilOnePasses(std::vector<Trial> &trials);

  MLIRContext *context;
  const TuningProblem &problem;
  const TuneOptions &options;
  KnownCycles known;
  std::vector<std::unique_ptr<Workbench>> workbenches;
};
} // namespace

Workbench &Tuner::getWorkbench(size_t index) {
  if (!workbenches[index])
    workbenches[index] = std::make_unique<Workbench>(problem, known);
  return *workbenches[index];
}

std::vector<Trial> Tuner::runBatch(ArrayRef<Selection> batch) {
  std::vector<Trial> trials(batch.size());
  std::atomic<size_t> next = 0;
  parallelFor(context, 0, std::min(workbenches.size(), batch.size()),
              [&](size_t worker) {
                llvm::SaveAndRestore enter(isInCandidate, true);
                for (size_t i = next++; i < batch.size(); i = next++)
                  trials[i] = getWorkbench(worker).run(batch[i]);
              });
  return trials;
}

void Tuner::verifyUntilOnePasses(std::vector<Trial> &trials) {
  rank(trials);
  for (Trial &trial : trials) {
    if (!trial.rejection.empty())
      break;
    trial.rejection = getWorkbench(0).verify(trial.selection);
    if (trial.rejection.empty())
      break;
  }
  rank(trials);
}

std::vector<Trial> Tuner::run() {
  Search search(problem.space, options.budget, options.seed);
  TimingCommand command(options.command, options.launch, options.timeout);
  Progress progress(search.size());
  std::vector<Trial> trials;
  while (trials.size() < search.size())
    for (Trial &trial : runBatch(search.proposeBatch())) {
      if (trial.rejection.empty() && problem.runsOnDevice) {
        if (auto time = command.time(std::exchange(trial.source, "")))
          trial.time = *time;
        else
          trial.rejection = toString(time.takeError());
      }
      if (trial.rejection.empty())
        search.record(trial.selection, trial.getCost());
      progress.add(trial);
      trials.push_back(std::move(trial));
    }
  verifyUntilOnePasses(trials);
  return trials;
}

static LogicalResult verifyOptions(const TuneOptions &options,
                                   EmitErrorFn emitError) {
  if (isInCandidate)
    return emitError() << "a script that is being tuned cannot tune in turn";
  if (options.script.empty() || options.launch.empty())
    return emitError() << "tuning needs a 'script' and a 'launch' file";
  if (options.budget < 1 || options.budget > maxBudget)
    return emitError() << "'budget' must be from 1 to " << maxBudget;
  if (!llvm::isUInt<31>(options.timeout))
    return emitError() << "'timeout' must be a number of seconds, or 0";
  return success();
}

/// The kernel that candidates must agree with. Linalg in `input` is lowered by
/// the default script.
static FailureOr<func::FuncOp>
makeReference(ModuleOp input, const Launch &launch, EmitErrorFn emitError) {
  IRRewriter rewriter(input.getContext());
  SetVector<func::FuncOp> lowered;
  if (getKernels(input).empty() &&
      failed(
          runFromLinalg(rewriter, input.getOperation(), launch.cores, lowered)
              .checkAndReport()))
    return failure();
  return findKernel(getKernels(input), launch, emitError);
}

/// No candidate can agree with a reference that is faulty or cannot be run, so
/// that is said at once, and at the input's own lines.
static LogicalResult verifyReference(func::FuncOp kernel, const Chip &chip,
                                     Launch launch) {
  SimulationReport report;
  return success(
      succeeded(simulate(kernel, chip, launch, {.programOrder = true}, report)
                    .checkAndReport()) &&
      succeeded(diagnoseFindings(report).checkAndReport()));
}

static FailureOr<TuningProblem> readProblem(ModuleOp payload,
                                            const Script &script,
                                            const TuneOptions &options,
                                            EmitErrorFn emitError) {
  FailureOr<ChoiceSpace> space = ChoiceSpace::read(script.getModule());
  FailureOr<Launch> launch = readLaunch(options.launch, emitError);
  if (failed(space) || failed(launch))
    return failure();
  if (options.tolerant && !launch->tolerance)
    return emitError() << "'tolerant' needs a 'tolerance' in the launch file";

  Launch filled = *launch;
  if (failed(options.inputs.empty()
                 ? fillInputs(filled, options.seed, emitError)
                 : loadInputs(filled, options.inputs, emitError)))
    return failure();

  OwningOpRef<ModuleOp> copy = payload.clone();
  if (failed(selectChip(*copy, options.chip)))
    return failure();
  OwningOpRef<ModuleOp> reference = copy->clone();
  FailureOr<func::FuncOp> kernel =
      makeReference(*reference, *launch, emitError);
  if (failed(kernel))
    return failure();
  FailureOr<Chip> chip = getChip(*kernel);
  if (failed(chip) || failed(verifyReference(*kernel, *chip, filled)))
    return failure();

  auto withLocations = OpPrintingFlags().enableDebugInfo();
  return TuningProblem{.registry = payload.getContext()->getDialectRegistry(),
                       .payload = print(*copy, withLocations),
                       .script = print(script.getModule(), withLocations),
                       .reference = print(*reference, withLocations),
                       .space = std::move(*space),
                       .chip = std::move(*chip),
                       .filledLaunch = std::move(filled),
                       .emptyLaunch = *launch,
                       .tolerance =
                           options.tolerant ? launch->tolerance : std::nullopt,
                       .runsOnDevice = !options.command.empty()};
}

DiagnosedSilenceableFailure ascend::tune(ModuleOp payload,
                                         const TuneOptions &options) {
  auto emitError = [&] { return mlir::emitError(payload.getLoc()); };
  auto stop = DiagnosedSilenceableFailure::definiteFailure;
  if (failed(verifyOptions(options, emitError)))
    return stop();
  FailureOr<Script> script =
      Script::load(options.script, payload.getContext(), emitError);
  if (failed(script))
    return stop();
  FailureOr<TuningProblem> problem =
      readProblem(payload, *script, options, emitError);
  if (failed(problem))
    return stop();

  std::vector<Trial> trials =
      Tuner(payload.getContext(), *problem, options).run();
  const Trial &best = trials.front();
  std::string choices = problem->space.describe(best.selection);
  std::string table = renderRanking(trials, problem->space);
  Location scriptLoc = script->getModule().getLoc();
  if (!best.rejection.empty()) {
    DiagnosedSilenceableFailure refusal = emitSilenceableFailure(scriptLoc);
    refusal << "none of the " << trials.size() << " candidates can be used\n"
            << table;
    return refusal;
  }

  // Said first, so that a file that cannot be written does not lose the result.
  emitRemark(scriptLoc) << "the best of " << trials.size() << " candidates has "
                        << choices << ": " << best.cycles
                        << " estimated cycles";
  problem->space.select(script->getModule(), best.selection);
  if (failed(selectChip(payload, options.chip)) || failed(script->run(payload)))
    return stop();

  if (options.table.empty())
    llvm::errs() << table;
  else if (failed(writeFile(options.table, table, emitError)))
    return stop();
  if (!options.output.empty() &&
      failed(writeFile(options.output,
                       print(script->getModule(), OpPrintingFlags()),
                       emitError)))
    return stop();
  return DiagnosedSilenceableFailure::success();
}
