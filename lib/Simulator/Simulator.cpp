//===- Simulator.cpp - Runs a kernel on every core of a launch ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Simulator/Simulator.h"

#include "Simulator/Arguments.h"
#include "mlir/IR/Threading.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <queue>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using Finding = SimulationReport::Finding;

static constexpr size_t maxReportedWaits = 10, maxReportedFindings = 100;

/// From calloc, whose pages cost nothing until they are used.
using ZeroedBytes = std::unique_ptr<char, llvm::FreeDeleter>;

/// Gives the arrays' spaces their data. Outputs start undefined, as all ones.
static DiagnosedSilenceableFailure
provideArrays(func::FuncOp kernel, Launch &launch,
              MutableArrayRef<Space> spaces,
              std::vector<ZeroedBytes> &definedBytes) {
  int64_t total = 0;
  for (auto [argument, space] :
       llvm::zip(launch.arguments, spaces.drop_front(numMemories))) {
    if (!argument.isArray() || argument.sameAs)
      continue;
    std::vector<char> &bytes = argument.array.bytes;
    if ((total += space.size) > maxLaunchBytes)
      return emitSilenceableFailure(kernel.getLoc())
             << "the launch's arrays take more than the limit of "
             << (maxLaunchBytes >> 20) << " MiB";
    if (!argument.isInput()) {
      argument.array.allocate(-1);
      space.defined = static_cast<char *>(llvm::safe_calloc(space.size, 1));
      definedBytes.emplace_back(space.defined);
    } else if (int64_t(bytes.size()) != space.size) {
      return emitSilenceableFailure(kernel.getLoc())
             << "input '" << Twine(argument.name) << "' holds " << bytes.size()
             << " bytes, but its shape needs " << space.size;
    }
    space.data = bytes.data();
  }
  return DiagnosedSilenceableFailure::success();
}

/// Runs the cores, from one meeting of them all to the next.
static std::vector<CoreResult> runCores(const Environment &environment) {
  size_t count = environment.cores;
  std::vector<CoreResult> results(count);
  std::vector<std::unique_ptr<Core>> cores(count);
  // After a core has failed, those after it have nothing to add.
  std::atomic<size_t> firstFailure = count;
  auto advance = [&](size_t index) {
    if (index > firstFailure)
      return;
    std::unique_ptr<Core> &core = cores[index];
    if (!core)
      core = std::make_unique<Core>(environment, index);
    if (!core->run())
      return;
    results[index] = core->takeResult();
    core.reset();
    if (results[index].failure && index < firstFailure)
      firstFailure = index;
  };

  while (true) {
    // Atomic sums are only repeatable if they are added in one order.
    if (environment.options.useThreads && !environment.program.usesAtomics)
      parallelFor(environment.program.kernel->getContext(), 0, count, advance);
    else
      llvm::for_each(llvm::seq(count), advance);
    if (llvm::is_contained(cores, nullptr) ||
        environment.cores > environment.getPhysicalCores())
      break;
    Time time = 0;
    for (const std::unique_ptr<Core> &core : cores)
      time = std::max(time, core->pipes.getEnd());
    for (std::unique_ptr<Core> &core : cores)
      core->resume(time);
  }

  bool isExplained =
      llvm::any_of(results, [](auto &r) { return r.wasCutShort; });
  for (auto [core, result] : llvm::zip(cores, results))
    if (core)
      result = core->takeResult(/*isStranded=*/!isExplained);
  return results;
}

namespace {
/// Keeps one finding for each kind and pair of places.
class FindingSet {
public:
  explicit FindingSet(std::vector<Finding> &findings) : findings(findings) {}

  bool isNew(FindingKind kind, Location loc, std::optional<Location> other) {
    return seen.insert({static_cast<unsigned>(kind), loc, other.value_or(loc)})
        .second;
  }
  void add(Finding finding) {
    if (findings.size() < maxReportedFindings || (finding.isError && !hasError))
      findings.push_back(finding);
    hasError |= finding.isError;
  }

private:
  std::vector<Finding> &findings;
  DenseSet<std::tuple<unsigned, Location, Location>> seen;
  bool hasError = false;
};
} // namespace

static void findRacesBetweenCores(GlobalUses &uses, StringRef array,
                                  FindingSet &findings) {
  DenseSet<std::pair<Operation *, Operation *>> seen;
  uses.findRaces([&](const GlobalUse &first, const GlobalUse &second) {
    Operation *op = second.instruction->op, *other = first.instruction->op;
    if (!seen.insert(std::minmax(op, other)).second)
      return;
    findings.add({FindingKind::Race, op->getLoc(),
                  llvm::formatv("race: core {0} {1} bytes [{2}, {3}) of '{4}', "
                                "which core {5} {6}",
                                second.core, getVerb(second.use), second.begin,
                                std::min(first.end, second.end), array,
                                first.core, getVerb(first.use)),
                  other->getLoc(), "the other core's op", true, second.core});
  });
}

/// The time of tasks that are handed, in order, to the first worker that is
/// free.
static int64_t getMakespan(ArrayRef<int64_t> tasks, int64_t workers) {
  std::priority_queue<int64_t, std::vector<int64_t>, std::greater<>> ends;
  int64_t makespan = 0;
  for (int64_t end : tasks) {
    if (int64_t(ends.size()) >= workers) {
      end += ends.top();
      ends.pop();
    }
    ends.push(end);
    makespan = std::max(makespan, end);
  }
  return makespan;
}

static void reportTime(const Environment &environment,
                       ArrayRef<CoreResult> results, int64_t distinctBytes,
                       SimulationReport &report) {
  const Chip &chip = environment.chip;
  report.memoryFloor =
      std::llround(std::max(Time(distinctBytes) / chip.hbmBytesPerCycle,
                            Time(report.globalBytes) / chip.l2BytesPerCycle));
  int64_t physical = environment.getPhysicalCores();
  report.cycles =
      std::max(getMakespan(report.coreCycles, physical), report.memoryFloor);

  report.bound = report.memoryFloor;
  report.bottleneck = getName(Memory::GM);
  for (Pipe pipe : allPipes) {
    int64_t most = 0, all = 0;
    for (const CoreResult &result : results) {
      most = std::max(most, result.busy[pipe]);
      all += result.busy[pipe];
    }
    if (most = std::max(most, all / physical); most > report.bound)
      std::tie(report.bound, report.bottleneck) =
          std::pair(most, getName(pipe));
  }

  report.slowestCore =
      llvm::max_element(report.coreCycles) - report.coreCycles.begin();
  const CoreResult &slowest = results[report.slowestCore];
  report.busy = slowest.busy;
  // Unrolling makes many ops of one source line.
  llvm::MapVector<std::tuple<Location, StringRef, unsigned>, Time> waits;
  for (auto [key, cycles] : slowest.waits)
    waits[{key.first->getLoc(), key.first->getName().getStringRef(),
           key.second}] += cycles;
  for (auto [key, cycles] : waits)
    report.waits.push_back({std::get<0>(key), std::get<1>(key),
                            static_cast<Pipe>(std::get<2>(key)),
                            std::llround(cycles)});
  llvm::stable_sort(report.waits,
                    [](auto &a, auto &b) { return a.cycles > b.cycles; });
  if (report.waits.size() > maxReportedWaits)
    report.waits.erase(report.waits.begin() + maxReportedWaits,
                       report.waits.end());
}

static SimulationReport makeReport(const Environment &environment,
                                   MutableArrayRef<CoreResult> results) {
  func::FuncOp kernel = environment.program.kernel;
  SimulationReport report{.kernel = kernel.getName().str(),
                          .chip = environment.chip.name,
                          .clockMHz = environment.chip.clockMHz,
                          .cores = environment.cores};
  for (OperationName name : environment.program.unmodelled)
    report.unmodelled.push_back(name.getStringRef());
  FindingSet findings(report.findings);
  for (CoreResult &result : results) {
    report.coreCycles.push_back(result.cycles);
    report.instructions += result.instructions;
    report.globalBytes += result.globalBytes;
    report.guessed |= result.guessed;
    report.spansAreCut |= result.spansAreCut;
    if (environment.options.recordSpans)
      report.spans.push_back(std::move(result.spans));
    for (Finding &finding : result.findings)
      if (findings.isNew(finding.kind, finding.loc, finding.noteLoc))
        findings.add(std::move(finding));
  }

  int64_t distinctBytes = 0;
  for (size_t space = numMemories; space < environment.spaces.size(); ++space) {
    GlobalUses uses;
    int64_t wanted = 0;
    for (const CoreResult &result : results) {
      uses.append(result.globalUses[space]);
      if (result.overrun.first == space)
        wanted = std::max(wanted, result.overrun.second);
    }
    if (environment.cores > 1 && !report.guessed)
      findRacesBetweenCores(uses, environment.spaces[space].name, findings);
    distinctBytes += uses.countDistinctBytes();
    report.usedBytes.push_back(std::max(uses.getEnd(), wanted));
  }
  reportTime(environment, results, distinctBytes, report);
  return report;
}

DiagnosedSilenceableFailure ascend::simulate(func::FuncOp kernel,
                                             const Chip &chip, Launch &launch,
                                             const SimulationOptions &options,
                                             SimulationReport &report) {
  if (launch.cores < 1 || launch.cores > maxLaunchCores)
    return emitSilenceableFailure(kernel.getLoc())
           << "a launch has from 1 to " << maxLaunchCores << " cores";
  Program program{kernel, options.timingOnly ? Detail::Hazards : Detail::Values,
                  options.verifyModels && !options.timingOnly};
  Environment environment{program, chip, options, launch.cores};
  std::vector<ZeroedBytes> definedBytes;
  DiagnosedSilenceableFailure status = compile(program, chip);
  if (status.succeeded())
    status = bindArguments(program, chip, launch,
                           launch.isUnbounded && options.timingOnly,
                           environment.spaces);
  if (status.succeeded() && !options.timingOnly)
    status = provideArrays(kernel, launch, environment.spaces, definedBytes);
  if (!status.succeeded())
    return status;

  if (!options.timingOnly)
    environment.isBoundToRunOut = [&](int64_t core) {
      return outlastsSteps(kernel, chip, launch, core, options.maxSteps);
    };
  std::vector<CoreResult> results = runCores(environment);
  for (auto [core, result] : llvm::enumerate(results))
    if (result.failure)
      return emitSilenceableFailure(result.failure->first->getLoc())
             << "on core " << core << ", " << Twine(result.failure->second);
  report = makeReport(environment, results);
  return status;
}

DiagnosedSilenceableFailure
ascend::diagnoseFindings(const SimulationReport &report) {
  SmallVector<Diagnostic> errors;
  for (const Finding &finding : report.findings)
    if (finding.isError)
      errors.push_back(finding.toDiagnostic());
    else
      finding.loc.getContext()->getDiagEngine().emit(finding.toDiagnostic());
  if (errors.empty())
    return DiagnosedSilenceableFailure::success();
  return DiagnosedSilenceableFailure::silenceableFailure(std::move(errors));
}

FailureOr<func::FuncOp> ascend::findKernel(ArrayRef<func::FuncOp> kernels,
                                           const Launch &launch,
                                           EmitErrorFn emitError) {
  if (launch.kernel.empty() && kernels.size() == 1)
    return kernels.front();
  for (func::FuncOp kernel : kernels)
    if (kernel.getName() == launch.kernel)
      return kernel;
  InFlightDiagnostic error = emitError();
  error << "field 'kernel' of the launch is '" << Twine(launch.kernel)
        << "', but ";
  if (kernels.empty())
    return error << "there is no kernel";
  error << "the kernels are ";
  llvm::interleaveComma(kernels.take_front(8), error, [&](func::FuncOp kernel) {
    error << "'" << kernel.getName() << "'";
  });
  return error;
}
