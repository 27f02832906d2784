//===- Driver.cpp - A simulation that reads and writes files --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Simulator/Driver.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;

static LogicalResult writeResults(const SimulationFiles &files,
                                  const Launch &launch,
                                  const SimulationReport &report,
                                  EmitErrorFn emitError) {
  auto write = [&](StringRef path, function_ref<std::string()> render) {
    return path.empty() || succeeded(writeFile(path, render(), emitError));
  };
  return success(
      write(files.report,
            [&] { return llvm::formatv("{0:2}\n", toJSON(report)).str(); }) &&
      write(files.trace, [&] { return renderTrace(report); }) &&
      write(files.timeline,
            [&] { return renderTimeline(report, files.timelineCycles); }) &&
      (files.outputs.empty() || report.hasErrors() ||
       succeeded(saveOutputs(launch, files.outputs, emitError))));
}

static LogicalResult prepare(ArrayRef<func::FuncOp> kernels,
                             const SimulationFiles &files,
                             const SimulationOptions &options, Launch &launch,
                             func::FuncOp &kernel, EmitErrorFn emitError) {
  if (files.launch.empty())
    return emitError() << "a simulation needs a launch file: launch=FILE";
  if (options.timingOnly && !(files.inputs.empty() && files.outputs.empty()))
    return emitError() << "a timing-only run has no inputs or outputs";
  FailureOr<Launch> read = readLaunch(files.launch, emitError);
  if (failed(read))
    return failure();
  launch = std::move(*read);
  kernel = findKernel(kernels, launch, emitError).value_or(nullptr);
  if (!kernel || options.timingOnly)
    return success(bool(kernel));
  return files.inputs.empty() ? fillInputs(launch, files.seed, emitError)
                              : loadInputs(launch, files.inputs, emitError);
}

DiagnosedSilenceableFailure
ascend::simulateWithFiles(ArrayRef<func::FuncOp> kernels, Location loc,
                          const SimulationFiles &files,
                          SimulationOptions options) {
  auto emitError = [&] { return mlir::emitError(loc); };
  Launch launch;
  func::FuncOp kernel;
  FailureOr<Chip> chip;
  if (failed(prepare(kernels, files, options, launch, kernel, emitError)) ||
      failed(chip = getChip(kernel, files.chip)))
    return DiagnosedSilenceableFailure::definiteFailure();

  options.recordSpans = !files.trace.empty() || !files.timeline.empty();
  SimulationReport report;
  DiagnosedSilenceableFailure status =
      simulate(kernel, *chip, launch, options, report);
  if (!status.succeeded())
    return status;
  if (failed(writeResults(files, launch, report, emitError)))
    return DiagnosedSilenceableFailure::definiteFailure();
  if (files.report.empty() && !report.hasErrors())
    emitRemark(kernel.getLoc())
        << "'" << kernel.getName() << "' takes " << report.cycles
        << " estimated cycles; the bound is " << report.bound << " ("
        << report.bottleneck << ")"
        << (report.unmodelled.empty()
                ? ""
                : "; this leaves out most of the time of ")
        << llvm::join(report.unmodelled, ", ");
  return diagnoseFindings(report);
}
