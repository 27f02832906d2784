//===- Estimate.cpp - Quick estimates of one core's time ------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Simulator/Estimate.h"

#include "Simulator/Arguments.h"
#include "Simulator/Compiler.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"

#include <cmath>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
namespace json = llvm::json;
using Kind = LaunchArgument::Kind;

static constexpr int64_t wantedTrips = 32;
/// For all the trial runs of one guess.
static constexpr int64_t guessingSteps = 2'000'000;

/// Its integers are all `wantedTrips`, where their type allows.
static json::Value guessValue(Type type, int64_t &budget) {
  if (std::optional<DataType> scalar = getDataType(type))
    return isFloat(*scalar)       ? json::Value(1.5)
           : getSize(*scalar) > 1 ? json::Value(wantedTrips)
                                  : json::Value(true);
  json::Object object;
  for (const Field &field : getKnownFields(type))
    object[field.name] = wantedTrips;
  if (auto record = dyn_cast<emitasc::PyStructType>(type))
    for (auto [name, member] :
         llvm::zip(record.getNamesAttr().getAsValueRange<StringAttr>(),
                   record.getTypesAttr().getAsValueRange<TypeAttr>()))
      if (--budget > 0)
        object[name.str()] = guessValue(member, budget);
  return object;
}

Launch ascend::describeArguments(func::FuncOp kernel) {
  Launch launch{.kernel = kernel.getName().str(), .isUnbounded = true};
  int64_t budget = 10'000;
  for (BlockArgument value : kernel.getArguments()) {
    if (isFftsAddress(value))
      continue;
    LaunchArgument &argument = launch.arguments.emplace_back();
    auto name = value.getLoc()->findInstanceOf<NameLoc>();
    argument.name = name ? name.getName().str()
                         : "arg" + std::to_string(value.getArgNumber());
    auto pointer = dyn_cast<BaseMemRefType>(value.getType());
    Type type = pointer ? pointer.getElementType() : value.getType();
    std::optional<DataType> scalar = getDataType(type);
    argument.kind = !scalar   ? Kind::Struct
                    : pointer ? Kind::InOut
                              : Kind::Scalar;
    argument.array.type = scalar.value_or(DataType::U8);
    if (!argument.isArray())
      argument.value = guessValue(type, budget);
  }
  return launch;
}

static void findIntegers(json::Value &value,
                         SmallVectorImpl<json::Value *> &found) {
  if (value.getAsInteger())
    found.push_back(&value);
  json::Object *object = value.getAsObject();
  if (!object)
    return;
  // In the order of their names, so that the guess is repeatable.
  for (const auto *member : json::sortedElements(*object))
    findIntegers((*object)[member->first], found);
}

namespace {
/// How unlike a real launch a trial was. Less is better.
struct Score {
  int64_t faults = INT64_MAX;
  /// The octaves by which the loops' trip counts miss `wantedTrips`.
  double miss = 0;
  int64_t unmovedBytes = 0;

  auto operator<=>(const Score &) const = default;
};

/// Runs a kernel with each loop cut to one trip.
class Prober {
public:
  explicit Prober(func::FuncOp kernel) : program{kernel, Detail::Extents} {
    canRun = succeeded(discard(compile(program, chip)));
    kernel.walk([&](scf::ForOp loop) { loops.push_back(loop); });
  }

  Score probe(const Launch &launch) {
    DenseMap<Operation *, int64_t> trips;
    // One instruction can take millions of steps, if it has as many rows.
    int64_t maxSteps = guessingSteps / 32 + 32 * program.registers.size();
    Environment environment{
        program, chip, {.maxSteps = maxSteps}, launch.cores};
    environment.tripCounts = &trips;
    if (!canRun || steps > guessingSteps ||
        failed(discard(bindArguments(program, chip, launch, /*unbounded=*/true,
                                     environment.spaces))))
      return {};
    Core core(environment, 0);
    core.run();
    CoreResult result = core.takeResult();
    steps += result.instructions + program.registers.size();

    Score score{llvm::count_if(result.findings,
                               [](auto &finding) {
                                 return finding.kind != FindingKind::Misaligned;
                               }) +
                    result.wasCutShort,
                0, -result.globalBytes};
    // A loop that is not reached counts as one that does not run.
    for (Operation *loop : loops)
      trips.try_emplace(loop, 0);
    for (auto [loop, count] : trips)
      score.miss +=
          std::round(std::abs(std::log2((count + 0.25) / wantedTrips)));
    return score;
  }

  static LogicalResult discard(DiagnosedSilenceableFailure status) {
    bool succeeded = status.succeeded();
    (void)status.silence();
    return success(succeeded);
  }

private:
  const Chip &chip = getDefaultChip();
  Program program;
  bool canRun;
  SmallVector<Operation *> loops;
  int64_t steps = 0;
};
} // namespace

Launch ascend::guessArguments(func::FuncOp kernel, int64_t cores) {
  Launch launch = describeArguments(kernel);
  launch.cores = cores;
  SmallVector<json::Value *> integers;
  for (LaunchArgument &argument : launch.arguments)
    findIntegers(argument.value, integers);
  if (integers.empty())
    return launch;

  // One integer at a time. A size that changes no trip count grows for as long
  // as it fits the buffers, up to that of a usual tile.
  constexpr int64_t usualTile = 2048, largest = int64_t(1) << 26;
  Prober prober(kernel);
  Score best = prober.probe(launch);
  for (int round = 0; round < 2; ++round)
    for (json::Value *integer : integers)
      for (int64_t value = 2; value <= largest; value *= 2) {
        json::Value before = std::exchange(*integer, value);
        Score score = prober.probe(launch);
        if (value > usualTile ? std::pair(score.faults, score.miss) <
                                    std::pair(best.faults, best.miss)
                              : score < best)
          best = score;
        else
          *integer = before;
      }
  return launch;
}

static FailureOr<CoreResult> timeCore(func::FuncOp kernel, const Chip &chip,
                                      const Launch &launch, int64_t index,
                                      int64_t maxSteps) {
  Program program{kernel, Detail::Time};
  Environment environment{program, chip, {.maxSteps = maxSteps}, launch.cores};
  if (failed(Prober::discard(compile(program, chip))) ||
      failed(Prober::discard(bindArguments(program, chip, launch,
                                           /*unbounded=*/true,
                                           environment.spaces))))
    return failure();
  Core core(environment, index);
  core.run();
  return core.takeResult();
}

bool sim::outlastsSteps(func::FuncOp kernel, const Chip &chip,
                        const Launch &launch, int64_t core, int64_t maxSteps) {
  FailureOr<CoreResult> result = timeCore(kernel, chip, launch, core, maxSteps);
  return succeeded(result) && !result->guessed &&
         result->instructions > maxSteps;
}

FailureOr<CycleEstimate> ascend::estimateCycles(func::FuncOp kernel,
                                                const Chip &chip,
                                                const Launch &arguments,
                                                int64_t stepBudget) {
  FailureOr<CoreResult> result =
      timeCore(kernel, chip, arguments, /*index=*/0, stepBudget);
  if (failed(result))
    return failure();
  return CycleEstimate{result->cycles, result->busy, result->globalBytes,
                       !result->wasCutShort};
}
