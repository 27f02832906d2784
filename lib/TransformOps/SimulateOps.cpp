//===- SimulateOps.cpp - Simulation, and assertions about schedules -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/SimulateOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Simulator/Driver.h"
#include "ascend/Simulator/Equivalence.h"
#include "ascend/Simulator/Estimate.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::transform;
namespace json = llvm::json;
using Status = DiagnosedSilenceableFailure;

#define GET_OP_CLASSES
#include "ascend/TransformOps/SimulateOps.cpp.inc"

static int64_t getStepLimit(std::optional<uint64_t> given) {
  return given.value_or(SimulationOptions().maxSteps);
}

Status SimulateOp::apply(TransformRewriter &, TransformResults &,
                         TransformState &state) {
  return simulateWithFiles(getKernelsOf(state, getTarget()), getLoc(),
                           {getLaunch(), getInputs(), getOutputs(), getReport(),
                            getTrace(), getTimeline(), SimulateOp::getChip(),
                            getSeed(), int64_t(getTimelineCycles())},
                           {.timingOnly = getTimingOnly(),
                            .autoSync = getAutoSync(),
                            .strict = getStrict(),
                            .programOrder = getProgramOrder(),
                            .maxSteps = getStepLimit(getMaxSteps())});
}

Status SnapshotOp::apply(TransformRewriter &, TransformResults &results,
                         TransformState &state) {
  SmallVector<Attribute> snapshots;
  for (func::FuncOp kernel : getKernelsOf(state, getTarget())) {
    std::string text;
    llvm::raw_string_ostream os(text);
    cloneWithCallees(kernel)->print(
        os, OpPrintingFlags().enableDebugInfo().printGenericOpForm());
    snapshots.push_back(StringAttr::get(getContext(), text));
  }
  results.setParams(cast<OpResult>(getSnapshot()), snapshots);
  return Status::success();
}

static json::Value toJSON(Attribute value) {
  if (auto truth = dyn_cast<BoolAttr>(value))
    return truth.getValue();
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return integer.getValue().trySExtValue();
  if (auto real = dyn_cast<FloatAttr>(value))
    return real.getValueAsDouble();
  json::Object object;
  if (auto fields = dyn_cast<DictionaryAttr>(value))
    for (NamedAttribute field : fields)
      object[field.getName().str()] = toJSON(field.getValue());
  return object;
}

/// The launch that `op` gives for `kernel`, by a file or by attributes.
template <typename Op>
static FailureOr<Launch> makeLaunch(Op op, func::FuncOp kernel) {
  auto emitError = [&] { return mlir::emitError(op.getLoc()); };
  if (std::optional<StringRef> path = op.getLaunch()) {
    if (op.getScalars() || op.getCores())
      return emitError() << "a launch file gives the scalars and cores itself";
    FailureOr<Launch> launch = readLaunch(*path, emitError);
    if (failed(launch) || failed(findKernel(kernel, *launch, emitError)))
      return failure();
    return launch;
  }

  ArrayAttr scalars = op.getScalarsAttr();
  Launch launch = scalars ? describeArguments(kernel)
                          : guessArguments(kernel, op.getCores().value_or(1));
  launch.cores = op.getCores().value_or(1);
  if (!scalars)
    return launch;
  auto wanted = llvm::make_filter_range(
      launch.arguments, [](auto &argument) { return !argument.isArray(); });
  if (llvm::range_size(wanted) != scalars.size())
    return emitError() << "'scalars' has " << scalars.size()
                       << " entries, but '" << kernel.getName() << "' takes "
                       << llvm::range_size(wanted);
  for (auto [argument, value] : llvm::zip(wanted, scalars))
    argument.value = toJSON(value);
  return launch;
}

static Status assertEquivalent(AssertEquivalentOp op, func::FuncOp kernel,
                               Attribute snapshot) {
  OwningOpRef<ModuleOp> module;
  if (auto text = dyn_cast<StringAttr>(snapshot))
    module = parseSourceString<ModuleOp>(text.getValue(), op.getContext());
  func::FuncOp original;
  if (module && !module->getBody()->empty())
    original = dyn_cast<func::FuncOp>(module->getBody()->front());
  if (!original || original.isExternal())
    return op.emitDefiniteFailure() << "the parameter is not a snapshot";

  FailureOr<Chip> chip = getChip(kernel);
  FailureOr<Launch> launch = makeLaunch(op, original);
  if (failed(chip) || failed(launch))
    return Status::definiteFailure();
  SimulationOptions options{.strict = op.getStrict(),
                            .programOrder = op.getProgramOrder(),
                            .maxSteps = getStepLimit(op.getMaxSteps())};
  if (launch->isUnbounded)
    if (Status status = inferShapes(original, *chip, *launch, op.getSeed(),
                                    options.maxSteps);
        !status.succeeded())
      return status;
  if (failed(fillInputs(*launch, op.getSeed(),
                        [&] { return emitError(op.getLoc()); })))
    return Status::definiteFailure();

  std::optional<Tolerance> tolerance;
  if (op.getRtol() || op.getAtol())
    tolerance = {op.getRtol().value_or(APFloat(0.0)).convertToDouble(),
                 op.getAtol().value_or(APFloat(0.0)).convertToDouble()};
  return checkEquivalence(kernel, original, *chip, *launch, options, tolerance);
}

Status AssertEquivalentOp::apply(TransformRewriter &, TransformResults &,
                                 TransformState &state) {
  SmallVector<func::FuncOp> kernels = getKernelsOf(state, getTarget());
  ArrayRef<Attribute> snapshots = state.getParams(getSnapshot());
  if (kernels.empty() || kernels.size() != snapshots.size())
    return emitSilenceableError()
           << "there are " << kernels.size() << " kernels and "
           << snapshots.size() << " snapshots";
  for (auto [kernel, snapshot] : llvm::zip(kernels, snapshots))
    if (Status status = assertEquivalent(*this, kernel, snapshot);
        !status.succeeded())
      return status;
  return Status::success();
}

static Status estimate(EstimateCyclesOp op, func::FuncOp kernel,
                       int64_t &cycles) {
  FailureOr<Chip> chip = getChip(kernel);
  FailureOr<Launch> launch = makeLaunch(op, kernel);
  if (failed(chip) || failed(launch))
    return Status::definiteFailure();
  int64_t steps = getStepLimit(op.getMaxSteps());
  if (launch->isUnbounded) {
    FailureOr<CycleEstimate> quick =
        estimateCycles(kernel, *chip, *launch, steps);
    if (failed(quick))
      return op.emitSilenceableError() << "'" << kernel.getName()
                                       << "' has control flow that cannot be "
                                          "run, or 'scalars' do not fit it";
    if (!quick->finished)
      return op.emitSilenceableError()
             << "'" << kernel.getName() << "' does not end within " << steps
             << " steps";
    cycles = quick->cycles;
    return Status::success();
  }

  // Values are only computed if the time depends on them.
  SimulationReport report;
  Status status = simulate(kernel, *chip, *launch,
                           {.timingOnly = true, .maxSteps = steps}, report);
  if (status.succeeded() && report.guessed) {
    if (failed(fillInputs(*launch, 0, [&] { return emitError(op.getLoc()); })))
      return Status::definiteFailure();
    status = simulate(kernel, *chip, *launch, {.maxSteps = steps}, report);
  }
  cycles = report.cycles;
  return status.succeeded() && report.hasErrors() ? diagnoseFindings(report)
                                                  : std::move(status);
}

Status EstimateCyclesOp::apply(TransformRewriter &rewriter,
                               TransformResults &results,
                               TransformState &state) {
  SmallVector<Attribute> all;
  for (func::FuncOp kernel : getKernelsOf(state, getTarget())) {
    int64_t cycles;
    if (Status status = estimate(*this, kernel, cycles); !status.succeeded())
      return status;
    all.push_back(rewriter.getI64IntegerAttr(cycles));
  }
  results.setParams(cast<OpResult>(getCycles()), all);
  return Status::success();
}

void ascend::registerSimulateOps(DialectRegistry &registry) {
  addTransformOps<
#define GET_OP_LIST
#include "ascend/TransformOps/SimulateOps.cpp.inc"
      >(registry);
}
