//===- Repeats.cpp - Turns a loop into instructions that repeat -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Tiles/Tensors.h"
#include "Transforms/Tiles/Widening.h"
#include "ascend/Hardware/Limits.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/Patterns.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace mlir::ascend;

/// Temporaries may take one part in this many of the free memory, since slots
/// for the tiles around them gain more.
static constexpr int64_t memoryShare = 4;

/// Merging the iterations of a loop that uses several pipes would keep those
/// from overlapping, which is for `coarsen` to weigh.
static bool usesOnePipe(KernelAccesses &kernel, scf::ForOp loop) {
  std::optional<Pipe> pipe;
  for (Operation &op : *loop.getBody()) {
    if (op.getNumRegions())
      return false;
    const OpEffects *effects = kernel.getEffects(&op);
    if (!effects || onlyComputes(&op))
      continue;
    if (pipe && pipe != effects->getPipe())
      return false;
    pipe = effects->getPipe();
  }
  return pipe.value_or(Pipe::S) != Pipe::S;
}

/// A loop that walks through a buffer ends before the buffer does.
static int64_t getMostTrips(KernelAccesses &kernel, scf::ForOp loop) {
  IndexAnalysis &indices = kernel.getIndices();
  int64_t trips = indices.getTripCount(loop).max;
  for (const ByteAccess *access : kernel.collect(loop)) {
    int64_t stride = access->offset.getCofactor(indices.getIteration(loop))
                         .asConstant()
                         .value_or(0);
    if (stride > 0 && access->bytes.asConstant() > 0 &&
        access->storage->stride != Interval::infinity)
      trips = std::min(trips, (access->storage->stride - 1) / stride + 1);
  }
  return trips;
}

/// Compares the scalar and the pipe's cycles for `rows` iterations.
static bool pays(KernelAccesses &kernel, const Widening &widening,
                 int64_t rows) {
  const auto &scalar = kernel.getChip().scalar;
  // Each iteration steps and tests the induction variable.
  int64_t before = 2 * scalar.op * rows, after = 0;
  for (Operation *op : widening.getTiles().getOps())
    if (!op->hasTrait<OpTrait::ConstantLike>()) {
      before += rows * scalar.op;
      after += scalar.op;
    }
  bool needsBarriers = widening.getInstructions().size() > 1;
  for (Operation *op : widening.getInstructions()) {
    int64_t pieces = widening.getWidened(op)->getNumInstructions();
    // A struct, and for each further piece its views.
    after += scalar.op + (pieces - 1) * (scalar.dispatch +
                                         scalar.op * kernel.collect(op).size());
    Behavior behavior = kernel.getBehavior(op);
    auto symbols = llvm::map_to_vector(behavior.symbols, [&](Symbol symbol) {
      return widening.getTiles().getConstant(symbol.value).value_or(0);
    });
    for (const Step &step : behavior.steps) {
      int64_t work = step.work ? evaluate(step.work, symbols).value_or(0) : 0;
      int64_t stall = needsBarriers && step.pipe == Pipe::V ? step.latency : 0;
      before +=
          rows * (std::max(work / step.workPerCycle, step.minCycles) + stall);
      after +=
          std::max(rows * work / step.workPerCycle, pieces * step.minCycles) +
          stall;
    }
  }
  // Memory is not given up for a small gain.
  bool grows = widening.getGrowth(Memory::UB, rows) > 0;
  return after < before - (grows ? before / 8 : 0);
}

/// How many iterations to merge, as planned in `widening`; zero for none.
static int64_t chooseRows(const BufferSurvey &survey, Widening &widening) {
  KernelAccesses &kernel = survey.getKernel();
  scf::ForOp loop = widening.getTiles().getLoop();
  int64_t trips = std::min<int64_t>(getMostTrips(kernel, loop), INT32_MAX);
  auto fits = [&](int64_t rows) {
    return llvm::all_of(localMemories, [&](Memory memory) {
      int64_t growth = widening.getGrowth(memory, rows);
      return growth <= 0 ||
             growth <= survey.getFreeBytes(memory, loop) / memoryShare;
    });
  };
  // All at once, or else in equal parts of at most 255, 127, 63 and so on.
  for (int64_t most = std::min(trips, maxCopyRows); most > 1;
       most = std::min(most / 2, maxRepeats)) {
    int64_t rows = llvm::divideCeil(trips, llvm::divideCeil(trips, most));
    if (rows < 2 || !canGroup(loop, rows) || !fits(rows))
      continue;
    if (widening.plan(rows).succeeded() && widening.isComplete())
      return pays(kernel, widening, rows) ? rows : 0;
  }
  return 0;
}

/// The last pass of the new loop takes whatever iterations are left, and an
/// empty loop stays empty.
static void rewrite(RewriterBase &rewriter, const Widening &widening,
                    int64_t rows) {
  scf::ForOp loop = widening.getTiles().getLoop();
  Location location = loop.getLoc();
  explain(loop, "this loop becomes instructions that repeat up to " +
                    Twine(rows) + " times");
  std::optional<APInt> trips = loop.getStaticTripCount();
  widening.getTiles().replaceBody(
      rewriter, rows, [&](Value first, ValueRange arguments) {
        OpFoldResult count = rewriter.getI32IntegerAttr(rows);
        if (!trips || trips->urem(rows))
          count = convertInteger(
              rewriter, location,
              rewriter.createOrFold<arith::MinSIOp>(
                  location,
                  createStepCount(rewriter, location, first,
                                  loop.getUpperBound(), loop.getStep()),
                  createLoopConstant(rewriter, loop, rows)),
              rewriter.getI32Type());
        return widening.emit(rewriter, first, arguments, count);
      });
  widening.eraseReplaced(rewriter);
  if (trips && trips->getSExtValue() == rows) {
    rewriter.eraseOp(loop.getBody()->getTerminator());
    rewriter.inlineBlockBefore(loop.getBody(), loop, loop.getLowerBound());
    rewriter.eraseOp(loop);
  }
}

bool ascend::loopsToRepeats(RewriterBase &rewriter, KernelAccesses &kernel,
                            ArrayRef<Block *> blocks) {
  std::optional<BufferSurvey> survey;
  std::deque<std::pair<Widening, int64_t>> chosen;
  for (Block *block : blocks)
    for (scf::ForOp loop : block->getOps<scf::ForOp>()) {
      if (!usesOnePipe(kernel, loop) ||
          !requireCountable(loop, "repeats").succeeded())
        continue;
      if (!survey)
        survey.emplace(kernel);
      Widening widening(*survey, loop);
      if (int64_t rows = widening.getTiles().isRagged()
                             ? 0
                             : chooseRows(*survey, widening))
        chosen.emplace_back(std::move(widening), rows);
    }
  for (auto &[widening, rows] : chosen)
    rewrite(rewriter, widening, rows);
  return !chosen.empty();
}
