//===- Equivalence.cpp - Compares what two kernels compute ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Simulator/Equivalence.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <cstring>

using namespace mlir;
using namespace mlir::ascend;

OwningOpRef<ModuleOp> ascend::cloneWithCallees(func::FuncOp kernel) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(kernel.getLoc());
  SymbolTableCollection symbolTables;
  SetVector<Operation *> functions;
  functions.insert(kernel);
  for (size_t i = 0; i < functions.size(); ++i) {
    module->push_back(functions[i]->clone());
    functions[i]->walk([&](func::CallOp call) {
      if (Operation *callee =
              symbolTables.lookupNearestSymbolFrom(call, call.getCalleeAttr()))
        functions.insert(callee);
    });
  }
  return module;
}

/// Makes the arrays long enough for what a run has used. Returns whether any
/// was too short.
static bool fitShapes(Launch &launch, const SimulationReport &report,
                      bool mayShrink) {
  bool wasShort = false;
  for (auto [argument, bytes] : llvm::zip(launch.arguments, report.usedBytes)) {
    if (!argument.isArray())
      continue;
    HostArray &array = argument.array;
    int64_t used = llvm::divideCeilSigned(bytes, getSize(array.type));
    int64_t length = array.shape.empty() ? 0 : array.shape.front();
    wasShort |= used > length;
    // Each run stops at its first overrun, so doubling keeps them few.
    array.shape = {mayShrink       ? used
                   : used > length ? std::max(used, 2 * length)
                                   : length};
  }
  return wasShort;
}

DiagnosedSilenceableFailure ascend::inferShapes(func::FuncOp kernel,
                                                const Chip &chip,
                                                Launch &launch, uint64_t seed,
                                                int64_t maxSteps) {
  SimulationOptions options{
      .timingOnly = true, .programOrder = true, .maxSteps = maxSteps};
  SimulationReport report;
  DiagnosedSilenceableFailure status =
      simulate(kernel, chip, launch, options, report);
  if (!status.succeeded())
    return status;
  fitShapes(launch, report, /*mayShrink=*/true);
  launch.isUnbounded = false;
  if (!report.guessed)
    return status;

  // Addresses depend on data. A longer input starts as the shorter one did.
  options.timingOnly = false;
  do {
    Launch trial = launch;
    if (failed(fillInputs(trial, seed,
                          [&] { return emitError(kernel.getLoc()); })))
      return DiagnosedSilenceableFailure::definiteFailure();
    if (status = simulate(kernel, chip, trial, options, report);
        !status.succeeded())
      return status;
  } while (fitShapes(launch, report, /*mayShrink=*/false));
  fitShapes(launch, report, /*mayShrink=*/true);
  return status;
}

static bool agree(const HostArray &actual, const HostArray &expected,
                  int64_t index, std::optional<Tolerance> tolerance) {
  int64_t size = getSize(actual.type);
  if (!std::memcmp(&actual.bytes[index * size], &expected.bytes[index * size],
                   size))
    return true;
  // Which NaN an op makes is not specified.
  double a = actual.getElement(index), b = expected.getElement(index);
  return (std::isnan(a) && std::isnan(b)) ||
         (tolerance && std::isfinite(b) &&
          std::abs(a - b) <= tolerance->atol + tolerance->rtol * std::abs(b));
}

DiagnosedSilenceableFailure
ascend::compareArrays(Location loc, const Launch &actual,
                      const Launch &expected,
                      std::optional<Tolerance> tolerance) {
  for (auto [argument, reference] :
       llvm::zip(actual.arguments, expected.arguments)) {
    const HostArray &got = argument.array, &wanted = reference.array;
    if (got.bytes == wanted.bytes)
      continue;
    int64_t first = 0, differing = 0;
    for (int64_t i = got.getNumElements(); i-- > 0;)
      if (!agree(got, wanted, i, tolerance)) {
        first = i;
        ++differing;
      }
    auto format = [&](const HostArray &array) {
      std::string text;
      llvm::raw_string_ostream(text) << llvm::format(
          getSize(array.type) == 8 || !isFloat(array.type) ? "%.17g" : "%.9g",
          array.getElement(first));
      return text;
    };
    if (differing)
      return emitSilenceableFailure(loc)
             << llvm::formatv("the results differ: {0}{1} is {2}, but was {3} "
                              "({4} of {5} elements differ)",
                              argument.name, got.formatIndex(first),
                              format(got), format(wanted), differing,
                              got.getNumElements())
                    .str();
  }
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure
ascend::checkEquivalence(func::FuncOp kernel, func::FuncOp original,
                         const Chip &chip, const Launch &launch,
                         const SimulationOptions &options,
                         std::optional<Tolerance> tolerance) {
  Launch expected = launch;
  SimulationReport report;
  SimulationOptions inOrder = options;
  inOrder.programOrder = true;
  DiagnosedSilenceableFailure status =
      simulate(original, chip, expected, inOrder, report);
  if (status.succeeded())
    status = diagnoseFindings(report);
  if (!status.succeeded()) {
    status.attachNote(original.getLoc()) << "in the kernel as it was before";
    return status;
  }

  Launch actual = launch;
  status = simulate(kernel, chip, actual, options, report);
  if (!status.succeeded())
    return status;
  status = compareArrays(kernel.getLoc(), actual, expected, tolerance);
  if (status.succeeded())
    return diagnoseFindings(report);
  // A fault is the likely cause.
  for (const SimulationReport::Finding &finding : report.findings)
    if (finding.isError)
      status.attachNote(finding.loc) << Twine(finding.message);
  return status;
}
