//===- Pipes.cpp - The times and the order of a core's instructions -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Pipes.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

static void learn(Clock &clock, const Clock &other) {
  for (Pipe pipe : allPipes)
    clock[pipe] = std::max(clock[pipe], other[pipe]);
}

Pipes::Pipes(const Chip &chip) : chip(chip) {}

void Pipes::noteScalarWork(Interval interval) {
  if (scalarWork.empty() || scalarWork.back().end < interval.start)
    scalarWork.push_back(interval);
  else
    scalarWork.back().end = std::max(scalarWork.back().end, interval.end);
}

Time Pipes::dispatch(Pipe pipe) {
  spend(chip.scalar.dispatch);
  Time &now = lanes[Pipe::S].free;
  if (pipe == Pipe::S)
    return now;

  IssueQueue &queue = queues[pipe];
  if (int64_t(queue.departures.size()) < chip.issueQueueDepth)
    return queue.departures.emplace_back(std::max(now, lanes[pipe].free));
  Time &entry = queue.departures[queue.oldest];
  if (++queue.oldest == queue.departures.size())
    queue.oldest = 0;
  now = std::max(now, entry);
  return entry = std::max(now, lanes[pipe].free);
}

Interval Pipes::work(Pipe pipe, Time cycles, Time latency) {
  Lane &lane = lanes[pipe];
  Time start = pipe == Pipe::S ? lane.free : dispatch(pipe);
  lane.free = start + cycles;
  lane.complete = std::max(lane.complete, lane.free + latency);
  lane.busy += cycles;
  ++lane.issued;
  return {start, lane.free};
}

Signal Pipes::signal(Pipe pipe) {
  Lane &lane = lanes[pipe];
  lane.free = dispatch(pipe);
  Signal signal{getKnown(pipe),
                std::max(lane.free, lane.complete) + chip.flagLatency};
  signal.clock[pipe] = lane.issued;
  return signal;
}

Interval Pipes::await(Pipe pipe, const Signal &signal) {
  Lane &lane = lanes[pipe];
  Time start = dispatch(pipe);
  lane.free = std::max(start, signal.time);
  learn(lane.known, signal.clock);
  return {start, lane.free};
}

Interval Pipes::barrier(Pipe pipe) {
  Lane &lane = lanes[pipe];
  Time start = dispatch(pipe);
  lane.free = std::max(start, lane.complete) + chip.barrierCycles;
  lane.known[pipe] = lane.issued;
  return {start, lane.free};
}

Interval Pipes::barrierAll() {
  dispatch(Pipe::S);
  return drain(getEnd() + chip.barrierCycles);
}

Interval Pipes::drain(Time time) {
  Lane &scalar = lanes[Pipe::S];
  Interval held{scalar.free, std::max(time, getEnd())};
  scalar.free = held.end;
  for (Pipe pipe : allPipes)
    scalar.known[pipe] = lanes[pipe].issued;
  return held;
}

Clock Pipes::getKnown(Pipe pipe) const {
  // Dispatch passes on what the scalar unit has waited for, but not its own
  // accesses: those take a flag.
  Clock known = lanes[pipe].known;
  learn(known, lanes[Pipe::S].known);
  return known;
}

Time Pipes::getEnd() const {
  Time end = 0;
  for (const Lane &lane : lanes)
    end = std::max({end, lane.free, lane.complete});
  return end;
}

void Pipes::withScalarLane(Lane then, function_ref<void()> replay) {
  std::swap(lanes[Pipe::S], then);
  replay();
  std::swap(lanes[Pipe::S], then);
}
