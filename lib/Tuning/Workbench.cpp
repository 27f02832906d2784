//===- Workbench.cpp - Builds and judges candidates -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workbench.h"

#include "ascend/Analysis/Checker.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Simulator/Equivalence.h"
#include "ascend/Target/AscendC.h"
#include "ascend/TransformOps/CheckOps.h"
#include "ascend/TransformOps/EmitOps.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::ascend;

/// A candidate must be right whether or not the vendor's auto-sync is on.
static constexpr SimulationOptions withValues{.autoSync = false,
                                              .strict = true};
static constexpr SimulationOptions timingOnly{.timingOnly = true,
                                              .autoSync = false,
                                              .strict = true,
                                              .racesOnFirstCoreOnly = true};

static llvm::BLAKE3Result<> hash(StringRef source) {
  return llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(source));
}

std::optional<int64_t> KnownCycles::find(StringRef source) {
  std::lock_guard lock(mutex);
  auto found = cyclesOfHash.find(hash(source));
  return found == cyclesOfHash.end() ? std::nullopt
                                     : std::optional(found->second);
}

void KnownCycles::add(StringRef source, int64_t cycles) {
  std::lock_guard lock(mutex);
  cyclesOfHash.emplace(hash(source), cycles);
}

Workbench::Workbench(const TuningProblem &problem, KnownCycles &known)
    : problem(problem), known(known),
      context(problem.registry, MLIRContext::Threading::DISABLED) {
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error &&
        firstError.empty())
      firstError = diagnostic.str();
  });
}

std::string Workbench::takeError(LogicalResult result) {
  std::string error = std::exchange(firstError, "");
  if (succeeded(result))
    return "";
  return error.empty() ? "the script failed" : error;
}

LogicalResult Workbench::parse() {
  payload = parseSourceString<ModuleOp>(problem.payload, &context);
  reference = parseSourceString<ModuleOp>(problem.reference, &context);
  if (payload && reference)
    script = Script::parse(problem.script, "script", &context);
  if (!script)
    return failure();
  // Only the winner's code is wanted, and that is applied elsewhere.
  script->getModule().walk([](EmitOp emit) { emit.erase(); });
  return success();
}

FailureOr<func::FuncOp> Workbench::findKernelIn(ModuleOp module) {
  return findKernel(getKernels(module), problem.emptyLaunch,
                    [&] { return emitError(module.getLoc()); });
}

/// The checks of the entry sequence can only reject a candidate, never steer
/// it.
static void eraseFinalChecks(ModuleOp script) {
  script.walk([](CheckOp check) {
    auto sequence = dyn_cast<transform::NamedSequenceOp>(check->getParentOp());
    if (sequence && sequence.getSymName() == Script::defaultEntry)
      check.erase();
  });
}

FailureOr<func::FuncOp> Workbench::build(const Selection &selection,
                                         bool withFinalChecks) {
  if (!script && failed(parse()))
    return failure();
  Script selected = script->clone();
  problem.space.select(selected.getModule(), selection);
  if (!withFinalChecks)
    eraseFinalChecks(selected.getModule());
  candidate = payload->clone();
  if (failed(selected.run(*candidate)))
    return failure();
  return findKernelIn(*candidate);
}

LogicalResult Workbench::check(func::FuncOp kernel) {
  CheckReport report =
      checkKernel(kernel, problem.chip, {.strict = true, .scheduled = true});
  for (const CheckFinding &finding : report.findings)
    if (finding.isError)
      return kernel.emitError(finding.message);
  return success();
}

FailureOr<int64_t> Workbench::estimate(func::FuncOp kernel) {
  SimulationReport report;
  auto run = [&](Launch launch, const SimulationOptions &options) {
    report = {};
    return simulate(kernel, problem.chip, launch, options, report)
        .checkAndReport();
  };
  // Where the data steers the kernel, only the data gives its time.
  if (failed(run(problem.emptyLaunch, timingOnly)) ||
      (report.guessed && failed(run(problem.filledLaunch, withValues))) ||
      failed(diagnoseFindings(report).checkAndReport()))
    return failure();
  return report.cycles;
}

LogicalResult Workbench::measure(func::FuncOp kernel, Trial &trial) {
  std::string source;
  if (failed(printAscendC({*candidate}, source).checkAndReport()))
    return failure();
  std::optional<int64_t> cycles = known.find(source);
  // The proof for all launches can cost a hundred estimates, so it is kept for
  // the winner, and for what will run on a device.
  if (!cycles && (!problem.runsOnDevice || succeeded(check(kernel))))
    cycles = estimate(kernel);
  if (!cycles)
    return failure();
  known.add(source, *cycles);
  trial.cycles = *cycles;
  if (problem.runsOnDevice)
    trial.source = std::move(source);
  return success();
}

Trial Workbench::run(const Selection &selection) {
  Trial trial{selection};
  FailureOr<func::FuncOp> kernel =
      build(selection, /*withFinalChecks=*/problem.runsOnDevice);
  trial.rejection =
      takeError(failed(kernel) ? failure() : measure(*kernel, trial));
  return trial;
}

std::string Workbench::verify(const Selection &selection) {
  FailureOr<func::FuncOp> kernel = build(selection, /*withFinalChecks=*/true);
  if (failed(kernel) || failed(check(*kernel)))
    return takeError(failure());
  FailureOr<func::FuncOp> original = findKernelIn(*reference);
  if (failed(original))
    return takeError(failure());
  return takeError(checkEquivalence(*kernel, *original, problem.chip,
                                    problem.filledLaunch, withValues,
                                    problem.tolerance)
                       .checkAndReport());
}
