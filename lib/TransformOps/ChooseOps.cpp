//===- ChooseOps.cpp - Choosing among schedules with the cost model -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/ChooseOps.h"

#include "TransformOps/Extension.h"
#include "TransformOps/KnobSearch.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/Ascend/Hints.h"
#include "ascend/Simulator/Estimate.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Inline.h"
#include "ascend/Transforms/Stages.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::transform;

/// Runs times ops, so that a large kernel costs no more than one run.
static constexpr int64_t searchBudget = 6'000;
static constexpr int64_t stepBudget = 40'000;
static constexpr int64_t maxGrowth = 8;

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
  int64_t size = 0;
  HeldRemarks remarks;
  std::optional<KnobScore> score;
  CycleEstimate estimate;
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
  /// Runs a candidate, and keeps it if it is the best so far. Gives its score
  /// if `wantsScore`, and nothing if it was refused.
  std::optional<KnobScore> consider(Region &region, ArrayRef<unsigned> choices,
                                    bool wantsScore);
  /// The copy that a region has run on, or what has replaced it.
  func::FuncOp findCopy();
  KnobScore getScore(Candidate &candidate);
  void explainChoice();

  ChooseOp op;
  TransformState &state;
  func::FuncOp kernel;
  const Chip &chip;
  SmallVector<ArrayRef<int64_t>> knobs;
  std::optional<Launch> launch;
  /// Holds the copies of a kernel that is in no module.
  Block detached;
  std::optional<Candidate> best;
  std::optional<DiagnosedSilenceableFailure> firstRefusal;
  int64_t writtenSize = countOps(kernel), runs = 0;
  /// The bytes that a whole run is taken to move, where runs are cut short.
  int64_t referenceBytes = 0;
  bool isCutShort = false, isBroken = false;
};
} // namespace

DiagnosedSilenceableFailure Search::runRegion(Region &region,
                                              Candidate &candidate) {
  // Beside the original, the copy sees the same helpers and the same chip.
  OpBuilder builder(op.getContext());
  if (kernel->getBlock())
    builder.setInsertionPointAfter(kernel);
  else
    builder.setInsertionPointToStart(&detached);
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

  // The script may replace or erase the copy, so it is looked up afterwards.
  (void)candidate.kernel.release();
  DiagnosedSilenceableFailure result = DiagnosedSilenceableFailure::success();
  for (Operation &step : region.front().without_terminator())
    if (result.succeeded())
      result = state.applyTransform(cast<TransformOpInterface>(step));
  OwningOpRef<func::FuncOp> copy = findCopy();
  if (!result.succeeded())
    return result;

  auto yielded =
      state.getPayloadOps(region.front().getTerminator()->getOperand(0));
  if (!llvm::hasSingleElement(yielded) || *yielded.begin() != *copy)
    return emitDefiniteFailure(
        op, "a region of choose must yield the kernel that it was given");
  if (awaitsSynchronization(*copy))
    return emitSilenceableFailure(op)
           << "a region of choose must leave its kernel synchronized";
  candidate.kernel = std::move(copy);
  return result;
}

func::FuncOp Search::findCopy() {
  Operation *next = kernel->getBlock() ? kernel->getNextNode()
                    : detached.empty() ? nullptr
                                       : &detached.front();
  for (; next; next = next->getNextNode())
    if (auto copy = dyn_cast<func::FuncOp>(next);
        copy && copy.getName() == kernel.getName())
      return best && copy == *best->kernel ? nullptr : copy;
  return nullptr;
}

KnobScore Search::getScore(Candidate &candidate) {
  if (candidate.score)
    return *candidate.score;
  if (!launch) {
    std::optional<int64_t> cores = getAsCount(kernel->getAttr(coresAttrName));
    launch = cores ? guessArguments(kernel, std::min(*cores, chip.vectorCores))
                   : guessArguments(kernel);
  }
  FailureOr<CycleEstimate> estimate =
      estimateCycles(*candidate.kernel, chip, *launch, stepBudget);
  if (failed(estimate))
    return *(candidate.score = KnobScore{HUGE_VAL, HUGE_VAL});
  candidate.estimate = *estimate;
  if (!referenceBytes)
    referenceBytes = estimate->globalBytes;
  // A run that was cut short is compared by its cycles for each byte moved.
  isCutShort |= !estimate->finished;
  double scale = isCutShort && estimate->globalBytes
                     ? double(referenceBytes) / estimate->globalBytes
                     : 1;
  return *(candidate.score = KnobScore{
               scale * estimate->cycles,
               scale * *llvm::max_element(estimate->busy), candidate.size});
}

std::optional<KnobScore>
Search::consider(Region &region, ArrayRef<unsigned> choices, bool wantsScore) {
  if (isBroken)
    return std::nullopt;
  Candidate candidate;
  for (auto [values, choice] : llvm::zip_equal(knobs, choices))
    candidate.setting.push_back(values[choice]);
  DiagnosedSilenceableFailure result = runRegion(region, candidate);
  isBroken = result.isDefiniteFailure();
  if (result.isSilenceableFailure() && firstRefusal)
    (void)result.silence();
  else if (result.isSilenceableFailure())
    firstRefusal = std::move(result);
  if (!candidate.kernel)
    return std::nullopt;

  ++runs;
  candidate.size = countOps(*candidate.kernel);
  if (best && candidate.size > maxGrowth * writtenSize)
    return std::nullopt;
  KnobScore score = best || wantsScore ? getScore(candidate) : KnobScore();
  if (!best || score.beats(getScore(*best)))
    best = std::move(candidate);
  return score;
}

void Search::explainChoice() {
  if (runs == 1 || !isExplaining(kernel) || !best->estimate.cycles)
    return;
  std::string text = llvm::formatv("the fastest of {0} schedules has ", runs);
  for (auto [index, value] : llvm::enumerate(best->setting))
    text += llvm::formatv("{0} = {1}, ",
                          cast<StringAttr>((*op.getKnobs())[index]).getValue(),
                          value);
  const PerPipe<int64_t> &busy = best->estimate.busy;
  const int64_t *busiest = llvm::max_element(busy);
  explain(kernel,
          text +
              llvm::formatv(
                  "an estimated {0} cycles on one core, and {1} busy for {2}",
                  best->estimate.cycles, getName(Pipe(busiest - busy.data())),
                  *busiest));
}

DiagnosedSilenceableFailure Search::run(RewriterBase &rewriter) {
  auto sizes =
      llvm::map_to_vector(knobs, [](ArrayRef<int64_t> values) -> unsigned {
        return values.size();
      });
  int64_t budget =
      knobs.empty()
          ? 1
          : std::clamp<int64_t>(searchBudget / writtenSize, 1, maxKnobRuns);
  for (Region &region : op.getCandidates())
    if (!best || !op.getLastResort() || &region != &op.getCandidates().back())
      searchKnobs(sizes, budget, [&](ArrayRef<unsigned> choices) {
        return consider(region, choices, budget > 1);
      });
  if (!isBroken && !best)
    return std::move(*firstRefusal);
  if (firstRefusal)
    (void)firstRefusal->silence();
  if (isBroken)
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

void ascend::registerChooseOps(DialectRegistry &registry) {
  addTransformOps<AutoScheduleOp, ChooseOp>(registry);
}
