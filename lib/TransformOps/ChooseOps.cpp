//===- ChooseOps.cpp - Choosing among schedules with the cost model -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/ChooseOps.h"

#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Simulator/Estimate.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Inline.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"

#include <set>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::transform;

static constexpr int64_t maxRuns = 32;
/// Runs times ops, so that a large kernel costs no more than one run.
static constexpr int64_t searchBudget = 8'000;
static constexpr int64_t stepBudget = 40'000;
static constexpr int64_t maxGrowth = 8;
static constexpr double requiredGain = 1.005, closeEnough = 1.02;

static ParseResult parseKnobs(OpAsmParser &parser, ArrayAttr &names,
                              ArrayAttr &values) {
  SmallVector<Attribute> allNames, allValues;
  auto parseKnob = [&]() -> ParseResult {
    std::string name;
    if (parser.parseKeywordOrString(&name) || parser.parseEqual())
      return failure();
    allNames.push_back(parser.getBuilder().getStringAttr(name));
    return success(allValues.emplace_back(
                       DenseI64ArrayAttr::parse(parser, Type())) != nullptr);
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseKnob))
    return failure();
  names = parser.getBuilder().getArrayAttr(allNames);
  values = parser.getBuilder().getArrayAttr(allValues);
  return success();
}

static void printKnobs(OpAsmPrinter &printer, Operation *, ArrayAttr names,
                       ArrayAttr values) {
  printer << "(";
  llvm::interleaveComma(
      llvm::zip_equal(names, values), printer, [&](auto knob) {
        printer.printKeywordOrString(cast<StringAttr>(std::get<0>(knob)));
        printer << " = ";
        cast<DenseI64ArrayAttr>(std::get<1>(knob)).print(printer);
      });
  printer << ")";
}

#define GET_OP_CLASSES
#include "ascend/TransformOps/ChooseOps.cpp.inc"

static SmallVector<ArrayRef<int64_t>> getKnobValues(ChooseOp op) {
  SmallVector<ArrayRef<int64_t>> knobs;
  if (ArrayAttr values = op.getValuesAttr())
    for (auto list : values.getAsRange<DenseI64ArrayAttr>())
      knobs.push_back(list.asArrayRef());
  return knobs;
}

LogicalResult ChooseOp::verifyRegions() {
  SmallVector<ArrayRef<int64_t>> knobs = getKnobValues(*this);
  if (knobs.size() != (getKnobs() ? getKnobs()->size() : 0) ||
      llvm::any_of(knobs,
                   [](ArrayRef<int64_t> values) { return values.empty(); }))
    return emitOpError("expects a name and some values for each knob");
  if (getCandidates().empty())
    return emitOpError("expects a region");
  for (Region &region : getCandidates()) {
    TypeRange types = region.getArgumentTypes();
    if (types.size() != knobs.size() + 1 || types.front() != getType() ||
        !llvm::all_of(types.drop_front(),
                      llvm::IsaPred<TransformParamTypeInterface>))
      return emitOpError("expects each region to take a kernel, then a "
                         "parameter for each knob");
    auto yield = region.front().empty()
                     ? nullptr
                     : dyn_cast<YieldOp>(region.front().back());
    if (!yield || yield.getOperandTypes() != getOperation()->getResultTypes())
      return emitOpError("expects each region to yield its kernel");
    for (Operation &op : region.front().without_terminator())
      if (!isa<TransformOpInterface>(op))
        return op.emitOpError("is not a transform op");
  }
  return success();
}

bool ChooseOp::allowsRepeatedHandleOperands() { return true; }

void ChooseOp::getEffects(EffectList &effects) {
  getConsumingEffects(*this, effects);
  for (Region &region : getCandidates())
    if (!region.empty())
      producesHandle(region.getArguments(), effects);
}

static int64_t countOps(Operation *root) {
  int64_t count = 0;
  root->walk([&](Operation *) { ++count; });
  return count;
}

namespace {
struct Candidate {
  SmallVector<int64_t> setting;
  OwningOpRef<func::FuncOp> kernel;
  HeldRemarks remarks;
  std::optional<CycleEstimate> estimate;
};

/// The search for one kernel.
class Search {
public:
  Search(ChooseOp op, TransformState &state, func::FuncOp kernel,
         const Chip &chip)
      : op(op), state(state), kernel(kernel), chip(chip),
        knobs(getKnobValues(op)) {}

  DiagnosedSilenceableFailure run(RewriterBase &rewriter);

private:
  DiagnosedSilenceableFailure runRegion(Region &region, Candidate &candidate);
  /// Keeps the candidate if it is the best so far.
  LogicalResult consider(Region &region, ArrayRef<int64_t> setting);
  LogicalResult descend(Region &region);
  const CycleEstimate *estimate(Candidate &candidate);
  bool isFaster(Candidate &challenger);
  bool isCloseToBound();
  void explainChoice();

  ChooseOp op;
  TransformState &state;
  func::FuncOp kernel;
  const Chip &chip;
  SmallVector<ArrayRef<int64_t>> knobs;
  std::optional<Launch> launch;
  std::optional<Candidate> best;
  std::optional<DiagnosedSilenceableFailure> firstRefusal;
  int64_t firstSize = 0, runs = 0;
};
} // namespace

DiagnosedSilenceableFailure Search::runRegion(Region &region,
                                              Candidate &candidate) {
  // Beside the original, the copy sees the same helpers and the same chip.
  OpBuilder builder(op.getContext());
  if (kernel->getBlock())
    builder.setInsertionPointAfter(kernel);
  candidate.kernel = cast<func::FuncOp>(builder.clone(*kernel));

  auto scope = state.make_region_scope(region);
  HeldRemarks::Scope holding(candidate.remarks, op.getContext());
  if (failed(state.mapBlockArguments(region.getArgument(0),
                                     {candidate.kernel->getOperation()})))
    return DiagnosedSilenceableFailure::definiteFailure();
  for (auto [argument, value] :
       llvm::zip_equal(region.getArguments().drop_front(), candidate.setting))
    if (failed(state.mapBlockArgument(
            argument, {MappedValue(builder.getI64IntegerAttr(value))})))
      return DiagnosedSilenceableFailure::definiteFailure();

  // The script may replace or erase the copy, so only what it yields is owned.
  Operation *copy = candidate.kernel.release();
  for (Operation &step : region.front().without_terminator()) {
    DiagnosedSilenceableFailure result =
        state.applyTransform(cast<TransformOpInterface>(step));
    if (result.succeeded())
      continue;
    if (!kernel->getBlock() || kernel->getNextNode() == copy)
      copy->erase();
    return result;
  }
  auto yielded =
      state.getPayloadOps(region.front().getTerminator()->getOperand(0));
  if (!llvm::hasSingleElement(yielded) || *yielded.begin() != copy)
    return emitDefiniteFailure(
        op, "a region of choose must yield the kernel that it was given");
  candidate.kernel = cast<func::FuncOp>(copy);
  return DiagnosedSilenceableFailure::success();
}

const CycleEstimate *Search::estimate(Candidate &candidate) {
  if (!launch)
    launch = guessArguments(kernel);
  if (!candidate.estimate)
    candidate.estimate =
        estimateCycles(*candidate.kernel, chip, *launch, stepBudget);
  return candidate.estimate ? &*candidate.estimate : nullptr;
}

bool Search::isFaster(Candidate &challenger) {
  const CycleEstimate *a = estimate(challenger), *b = estimate(*best);
  if (!a || !b)
    return false;
  if (a->finished && b->finished)
    return a->cycles * requiredGain < b->cycles;
  return requiredGain * a->cycles * b->globalBytes <
         double(b->cycles) * a->globalBytes;
}

bool Search::isCloseToBound() {
  const CycleEstimate *current = best ? estimate(*best) : nullptr;
  return best &&
         (!current ||
          current->cycles <= closeEnough * *llvm::max_element(current->busy));
}

LogicalResult Search::consider(Region &region, ArrayRef<int64_t> setting) {
  ++runs;
  Candidate candidate{llvm::to_vector(setting)};
  DiagnosedSilenceableFailure result = runRegion(region, candidate);
  if (result.isDefiniteFailure())
    return failure();
  if (result.isSilenceableFailure()) {
    if (firstRefusal)
      return result.silence();
    firstRefusal = std::move(result);
    return success();
  }
  int64_t size = countOps(*candidate.kernel);
  if (!best)
    firstSize = size;
  if (best && (size > maxGrowth * firstSize || !isFaster(candidate)))
    return success();
  best = std::move(candidate);
  return success();
}

LogicalResult Search::descend(Region &region) {
  auto setting = llvm::map_to_vector(
      knobs, [](ArrayRef<int64_t> values) { return values.front(); });
  std::set<SmallVector<int64_t>> tried = {setting};
  if (failed(consider(region, setting)))
    return failure();
  size_t allowed =
      std::clamp<int64_t>(searchBudget / countOps(kernel), 1, maxRuns);
  for (size_t before = 0; before != tried.size();) {
    before = tried.size();
    for (auto [index, values] : llvm::enumerate(knobs))
      for (int64_t value : values) {
        if (tried.size() >= allowed || isCloseToBound())
          return success();
        if (best)
          setting = best->setting;
        setting[index] = value;
        if (tried.insert(setting).second && failed(consider(region, setting)))
          return failure();
      }
  }
  return success();
}

void Search::explainChoice() {
  if (runs == 1 || !isExplaining(kernel) || !best->estimate)
    return;
  std::string text = llvm::formatv("the fastest of {0} schedules has ", runs);
  for (auto [index, value] : llvm::enumerate(best->setting))
    text += llvm::formatv("{0} = {1}, ",
                          cast<StringAttr>((*op.getKnobs())[index]).getValue(),
                          value);
  const PerPipe<int64_t> &busy = best->estimate->busy;
  const int64_t *busiest = llvm::max_element(busy);
  explain(kernel,
          text +
              llvm::formatv(
                  "an estimated {0} cycles on one core, and {1} busy for {2}",
                  best->estimate->cycles, getName(Pipe(busiest - busy.data())),
                  *busiest));
}

DiagnosedSilenceableFailure Search::run(RewriterBase &rewriter) {
  bool broken = llvm::any_of(op.getCandidates(), [&](Region &region) {
    return failed(descend(region));
  });
  if (!broken && !best)
    return std::move(*firstRefusal);
  if (firstRefusal)
    (void)firstRefusal->silence();
  if (broken)
    return DiagnosedSilenceableFailure::definiteFailure();
  best->remarks.release();
  explainChoice();
  replaceContents(rewriter, kernel, *best->kernel);
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure ChooseOp::apply(TransformRewriter &rewriter,
                                            TransformResults &results,
                                            TransformState &state) {
  SmallVector<Operation *> kernels = getDistinctOps(state, getTarget());
  DiagnosedSilenceableFailure outcome =
      applyToKernels(rewriter, state, getTarget(), [&](func::FuncOp kernel) {
        FailureOr<Chip> chip = getChip(kernel);
        if (failed(chip))
          return DiagnosedSilenceableFailure::definiteFailure();
        return Search(*this, state, kernel, *chip).run(rewriter);
      });
  results.set(cast<OpResult>(getResult()), kernels);
  return outcome;
}

namespace {
struct ChooseExtension : TransformDialectExtension<ChooseExtension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ChooseExtension)
  ChooseExtension() { registerTransformOps<AutoScheduleOp, ChooseOp>(); }
};
} // namespace

void ascend::registerChooseOps(DialectRegistry &registry) {
  registry.addExtensions<ChooseExtension>();
}
