//===- Core.cpp - Runs and times a core's instructions --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Core.h"

#include <cmath>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

/// About as long as these take to simulate, measured in scalar ops.
static constexpr int64_t stepsPerAccess = 4, stepsPerMeeting = 1000;
static constexpr size_t maxFindings = 100;
static constexpr size_t maxLaunchSpans = 500'000;
/// Keeps the sum of all steps' times far from overflow.
static constexpr int64_t maxStepWork = int64_t(1) << 31;

Core::Core(const Environment &environment, int64_t index)
    : environment(environment), chip(environment.chip), index(index),
      registers(environment.program.registers), pipes(chip),
      detail(environment.program.detail),
      inProgramOrder(environment.program.isSequential ||
                     environment.options.programOrder),
      findsRaces(detail >= Detail::Hazards && !inProgramOrder &&
                 (index == 0 || !environment.options.racesOnFirstCoreOnly)),
      stepsAllowed(environment.options.maxSteps /
                   (environment.isBoundToRunOut ? 64 : 1)) {
  if (detail == Detail::Time)
    return;
  for (const Space &space : environment.spaces)
    storages.push_back({space});
  result.globalUses.resize(environment.spaces.size());
  if (environment.options.recordSpans)
    pipes.maxScalarWork = maxLaunchSpans / environment.cores;
}

bool Core::run() {
  ArrayRef<Instruction> instructions = environment.program.instructions;
  while (state == State::Running && next < instructions.size()) {
    current = &instructions[next++];
    ++result.instructions;
    execute(*current);
    if (state == State::SkippingOp)
      state = State::Running;
    count(1);
  }
  if (state == State::Running)
    finish();
  return state == State::Done;
}

void Core::execute(const Instruction &instruction) {
  if (instruction.timing) {
    if (!numHeld || !holdIfBlocked(instruction))
      issue(instruction);
    return;
  }
  pipes.spend(instruction.cycles);
  instruction.run(*this);
}

void Core::issue(const Instruction &instruction) {
  const Timing &timing = *instruction.timing;
  if (detail != Detail::Time) {
    touches.clear();
    steps += stepsPerAccess;
    instruction.run(*this);
    if (isStopped())
      return;
    mergeTouches();
    if (timing.declared)
      verifyModel(timing);
  }

  SmallVector<int64_t, 8> symbols;
  for (Reg reg : timing.symbols)
    symbols.push_back(get(reg));
  auto getWork = [&](const Step &step) {
    if (auto constant = dyn_cast<AffineConstantExpr>(step.work))
      return std::max<int64_t>(constant.getValue(), 0);
    return std::max<int64_t>(evaluate(step.work, symbols).value_or(0), 0);
  };

  // An op's accesses on a pipe may start with its first step there, and last
  // until its last.
  PerPipe<const Step *> first = {}, last = {};
  for (const Step &step : timing.steps)
    if (step.kind == Step::Kind::Work) {
      last[step.pipe] = &step;
      if (!first[step.pipe])
        first[step.pipe] = &step;
    }
  PerPipe<bool> isStarted = {};
  for (const Touch &touch : touches)
    if (!first[touch.pipe] && !std::exchange(isStarted[touch.pipe], true))
      work(touch.pipe, timing.steps.empty() ? opaqueCycles : 0, 0, true, true);

  for (const Step &step : timing.steps) {
    if (step.kind == Step::Kind::Barrier) {
      noteSpan(step.pipe, pipes.barrier(step.pipe), /*isWait=*/true);
    } else if (step.kind == Step::Kind::Work) {
      int64_t amount = step.work ? std::min(getWork(step), maxStepWork) : 0;
      work(step.pipe,
           std::max<Time>(Time(amount) / step.workPerCycle, step.minCycles),
           step.latency, &step == first[step.pipe], &step == last[step.pipe]);
      if (detail == Detail::Time &&
          llvm::is_contained({Pipe::MTE2, Pipe::MTE3, Pipe::FIX}, step.pipe))
        result.globalBytes += amount;
    } else if (inProgramOrder) {
      pipes.drain();
    } else if (!step.work || getWork(step) > 0) {
      PipePair pair{step.pipe, step.to};
      int64_t id = findFreeId(pair);
      setFlag(pair, id);
      waitFlag(pair, id);
    }
  }
  if (inProgramOrder)
    noteSpan(Pipe::S, pipes.drain(), /*isWait=*/true);
}

void Core::work(Pipe pipe, Time cycles, Time latency, bool isFirst,
                bool isLast) {
  if (isFirst && findsRaces)
    findRaces(pipe);
  noteSpan(pipe, pipes.work(pipe, cycles, latency), /*isWait=*/false);
  if (isLast && detail != Detail::Time)
    recordTouches(pipe);
}

void Core::noteSpan(Pipe pipe, Interval interval, bool isWait) {
  if (detail < Detail::Hazards || interval.start == interval.end)
    return;
  Operation *op = current->op;
  if (isWait)
    result.waits[{op, static_cast<unsigned>(pipe)}] +=
        interval.end - interval.start;
  if (!environment.options.recordSpans)
    return;
  if (result.spans.size() >= maxLaunchSpans / environment.cores)
    result.spansAreCut = true;
  else
    result.spans.push_back({op->getLoc(), op->getName().getStringRef(),
                            std::llround(interval.start),
                            std::llround(interval.end), pipe, isWait});
}

void Core::move(ArrayRef<Reg> from, ArrayRef<Reg> to) {
  moving.clear();
  for (Reg reg : from)
    moving.push_back(registers[reg]);
  for (auto [reg, value] : llvm::zip_equal(to, moving))
    registers[reg] = value;
}

void Core::meetOtherCores() {
  steps += stepsPerMeeting;
  barrierAll();
  for (Storage &storage : storages)
    storage.mark();
  if (!isStopped() && detail >= Detail::Hazards)
    state = State::Meeting;
}

void Core::resume(Time time) {
  noteSpan(Pipe::S, pipes.drain(time), /*isWait=*/true);
  ++phase;
  state = State::Running;
}

void Core::finish() {
  endTPipe();
  if (numHeld)
    reportDeadlock();
  if (!isStopped())
    reportFlagsLeftSet();
  state = State::Done;
}

CoreResult Core::takeResult(bool isStranded) {
  if (isStranded)
    fault(FindingKind::Deadlock,
          "the core waits for all cores, but not all of them come here");
  Time lastSpanStart = result.spans.empty() ? 0 : result.spans.back().start;
  for (Interval work : pipes.scalarWork)
    if (!result.spansAreCut || work.start < lastSpanStart)
      result.spans.push_back({environment.program.kernel->getLoc(),
                              "scalar work", std::llround(work.start),
                              std::llround(work.end), Pipe::S,
                              /*isWait=*/false});
  result.cycles = std::llround(pipes.getEnd());
  for (Pipe pipe : allPipes)
    result.busy[pipe] = std::llround(pipes.getLane(pipe).busy);
  return std::move(result);
}

SimulationReport::Finding *Core::report(FindingKind kind, const Twine &message,
                                        const Instruction *other,
                                        const Twine &note) {
  if (detail == Detail::Time || result.guessed || state == State::Done ||
      !reported
           .insert({static_cast<unsigned>(kind), current->op,
                    other ? other->op : nullptr})
           .second)
    return nullptr;
  // Warnings must not crowd an error out.
  if (result.findings.size() == maxFindings) {
    auto warning = llvm::find_if(llvm::reverse(result.findings),
                                 [](auto &found) { return !found.isError; });
    if (warning == result.findings.rend())
      return nullptr;
    result.findings.erase(std::prev(warning.base()));
  }
  SimulationReport::Finding finding{kind, current->op->getLoc(),
                                    (getName(kind) + ": " + message).str()};
  finding.core = index;
  if (other) {
    finding.noteLoc = other->op->getLoc();
    finding.note = note.str();
  }
  return &result.findings.emplace_back(std::move(finding));
}

void Core::stop() {
  result.wasCutShort = true;
  state = State::Done;
}

void Core::fault(FindingKind kind, const Twine &message) {
  report(kind, message);
  // A fault on made-up values says nothing about the kernel.
  if (isExact())
    stop();
  else if (state == State::Running)
    state = State::SkippingOp;
}

bool Core::allowMoreSteps() {
  stepsAllowed = environment.options.maxSteps;
  if (steps <= stepsAllowed && !environment.isBoundToRunOut(index))
    return true;
  fail("the kernel has not ended after " + Twine(stepsAllowed) +
       " steps; if it is meant to run that long, raise max-steps");
  steps = std::max(steps, stepsAllowed);
  return false;
}

void Core::fail(const Twine &message) {
  if (state != State::Done)
    result.failure = {current->op, message.str()};
  stop();
}
