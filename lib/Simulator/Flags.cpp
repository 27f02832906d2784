//===- Flags.cpp - Flags, barriers, and the pipes that they block ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Core.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

static std::string getName(PipePair pair, int64_t id) {
  return (getName(pair) + " id " + Twine(id)).str();
}

bool Core::checkId(int64_t id) {
  if (id >= 0 && id < chip.eventIds)
    return true;
  fault(FindingKind::OutOfBounds, "event id " + Twine(id) +
                                      " is not from 0 to " +
                                      Twine(chip.eventIds - 1));
  return false;
}

Core::Flag &Core::getFlag(PipePair pair, int64_t id) {
  std::vector<Flag> &ofPair = flags[pair.from][pair.to];
  if (int64_t(ofPair.size()) <= id)
    ofPair.resize(id + 1);
  return ofPair[id];
}

void Core::setFlag(PipePair pair, int64_t id) {
  if (pair.from == pair.to)
    return barrier(pair.from);
  if (inProgramOrder || !checkId(id))
    return;
  Flag &flag = getFlag(pair, id);
  if (flag.balance++ > 0)
    report(FindingKind::DoubleSet,
           "flag " + ::getName(pair, id) + " is set again before any wait",
           flag.lastSet, "it was set here");
  flag.lastSet = current;
  submit(pair.from, [this, pair, id] {
    // After a double set the flag counts, so that one fault is one finding.
    Signal signal = pipes.signal(pair.from);
    auto &signals = getFlag(pair, id).signals;
    if (int64_t(signals.size()) < chip.issueQueueDepth)
      signals.push_back(signal);
    return true;
  });
  if (numHeld)
    releaseHeld();
}

void Core::waitFlag(PipePair pair, int64_t id) {
  if (pair.from == pair.to || inProgramOrder || !checkId(id))
    return;
  --getFlag(pair, id).balance;
  submit(pair.to, [this, pair, id] {
    auto &signals = getFlag(pair, id).signals;
    if (signals.empty()) {
      awaited[pair.to] = {pair, id};
      return !isExact();
    }
    noteSpan(pair.to, pipes.await(pair.to, signals.front()), /*isWait=*/true);
    signals.erase(signals.begin());
    return true;
  });
}

void Core::barrier(Pipe pipe) {
  if (!inProgramOrder)
    submit(pipe, [this, pipe] {
      noteSpan(pipe, pipes.barrier(pipe), /*isWait=*/true);
      return true;
    });
}

void Core::barrierAll() {
  if (numHeld)
    return reportDeadlock();
  if (!inProgramOrder)
    noteSpan(Pipe::S, pipes.barrierAll(), /*isWait=*/true);
}

//===----------------------------------------------------------------------===//
// Waits that come before their sets
//===----------------------------------------------------------------------===//

void Core::hold(Pipe pipe, llvm::unique_function<bool()> action) {
  held[pipe].push_back({std::move(action), current, pipes.getLane(Pipe::S)});
  ++numHeld;
  pipes.spend(chip.scalar.dispatch);
  // With dispatch stalled, the set can never come.
  if (pipe == Pipe::S || int64_t(held[pipe].size()) > chip.issueQueueDepth + 1)
    reportDeadlock();
}

bool Core::holdIfBlocked(const Instruction &instruction) {
  ArrayRef<Step> steps = instruction.timing->steps;
  const Step *blocked = llvm::find_if(
      steps, [&](const Step &step) { return !held[step.pipe].empty(); });
  if (blocked == steps.end())
    return false;
  if (llvm::any_of(steps, [](const Step &step) {
        return step.kind == Step::Kind::Flag && step.to == Pipe::S;
      })) {
    reportDeadlock();
    return true;
  }

  // It runs later, on the operands and in the modes of now.
  SmallVector<std::pair<Reg, Register>> operands;
  for (Reg reg : llvm::concat<const Reg>(instruction.timing->inputs,
                                         instruction.timing->symbols))
    operands.push_back({reg, registers[reg]});
  hold(blocked->pipe, [this, &instruction, operands, then = modes]() mutable {
    auto exchange = [&](auto &&range) {
      for (auto &[reg, value] : range)
        std::swap(registers[reg], value);
      std::swap(modes, then);
    };
    exchange(operands);
    issue(instruction);
    exchange(llvm::reverse(operands));
    return true;
  });
  return true;
}

void Core::releaseHeld() {
  if (std::exchange(isReleasing, true))
    return;
  const Instruction *dispatching = current;
  for (bool progress = true; progress && !isStopped();) {
    progress = false;
    for (Pipe pipe : allPipes) {
      if (held[pipe].empty())
        continue;
      // What the oldest instruction submits goes before the others.
      std::vector<Held> waiting = std::exchange(held[pipe], {});
      Held &oldest = waiting.front();
      current = oldest.instruction;
      bool isDone = false;
      pipes.withScalarLane(oldest.scalar, [&] { isDone = oldest.action(); });
      std::move(waiting.begin() + isDone, waiting.end(),
                std::back_inserter(held[pipe]));
      numHeld -= isDone;
      progress |= isDone;
    }
  }
  current = dispatching;
  isReleasing = false;
}

void Core::reportDeadlock() {
  // The wait that has been blocked longest is the cause of the others.
  std::optional<Pipe> oldest;
  for (Pipe pipe : allPipes)
    if (!held[pipe].empty() &&
        (!oldest ||
         held[pipe].front().scalar.busy < held[*oldest].front().scalar.busy))
      oldest = pipe;
  current = held[*oldest].front().instruction;
  auto [pair, id] = awaited[*oldest];
  report(FindingKind::Deadlock, getName(*oldest) + " waits for flag " +
                                    ::getName(pair, id) +
                                    ", which is never set");
  stop();
}

void Core::reportFlagsLeftSet() {
  for (Pipe from : allPipes)
    for (Pipe to : allPipes)
      for (auto [id, flag] : llvm::enumerate(flags[from][to]))
        if (flag.balance > 0) {
          current = flag.lastSet;
          report(FindingKind::FlagLeftSet,
                 "flag " + ::getName({from, to}, id) +
                     " is still set when the kernel ends");
        }
}

//===----------------------------------------------------------------------===//
// The TPipe's flags
//===----------------------------------------------------------------------===//

int64_t Core::findFreeId(PipePair pair) {
  int64_t id = llvm::countr_one(tpipe.takenIds[pair.from][pair.to]);
  if (id < std::min<int64_t>(chip.eventIds, 64))
    return id;
  if (!inProgramOrder)
    fault(FindingKind::Overflow,
          "all " + Twine(id) + " ids of flag " + getName(pair) + " are in use");
  return 0;
}

int64_t Core::takeId(PipePair pair) {
  int64_t id = findFreeId(pair);
  tpipe.takenIds[pair.from][pair.to] |= uint64_t(1) << id;
  return id;
}

void Core::releaseId(PipePair pair, int64_t id) {
  if (checkId(id) && id < 64)
    tpipe.takenIds[pair.from][pair.to] &= ~(uint64_t(1) << id);
}

static constexpr PipePair cubeFlag = {Pipe::M, Pipe::MTE1};

void Core::startTPipe() {
  if (std::exchange(tpipe.isAlive, true))
    return;
  if (environment.program.usesCube)
    for (int64_t i = 0; i < chip.tpipeCubeEventIds; ++i)
      setFlag(cubeFlag, takeId(cubeFlag));
}

void Core::retire(Queue &queue) {
  PipePair freed = {queue.flag.to, queue.flag.from};
  for (Queue::Buffer &buffer : queue.buffers)
    if (buffer.freedId) {
      waitFlag(freed, *buffer.freedId);
      releaseId(freed, *buffer.freedId);
    }
  queue = {};
}

void Core::resetTPipe() {
  for (Queue &queue : tpipe.queues)
    retire(queue);
  tpipe.usedBytes = {};
  tpipe.numBuffers = 0;
  tpipe.takenIds = {};
  if (environment.program.usesCube)
    tpipe.takenIds[cubeFlag.from][cubeFlag.to] =
        llvm::maskTrailingOnes<uint64_t>(
            std::min<int64_t>(chip.tpipeCubeEventIds, 64));
}

void Core::endTPipe() {
  if (!std::exchange(tpipe.isAlive, false))
    return;
  resetTPipe();
  tpipe.takenIds = {};
  if (environment.program.usesCube)
    for (int64_t id = 0; id < chip.tpipeCubeEventIds; ++id)
      waitFlag(cubeFlag, id);
  barrierAll();
}
