//===- Flags.cpp - Flags, their ids, and barriers -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Common.h"
#include "ascend/Hardware/Mapping.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

static PipePair getFlag(Compiler &c) {
  std::optional<PipePair> pair =
      getPipePair(static_cast<ascendc::HardEvent>(c.getAttribute("event")));
  c.require(pair.has_value(), "the chip has no such flag");
  return pair.value_or(PipePair());
}

/// A flag does nothing on a core that lacks one of its pipes.
static bool exists(const Program &program, PipePair pair) {
  auto has = program.usesCube ? isOnCubeCore : isOnVectorCore;
  return program.usesCube == program.usesUB || (has(pair.from) && has(pair.to));
}

/// An op whose last operand is the id of a flag.
static OpTable::Handler onId(void (Core::*method)(PipePair, int64_t),
                             bool isDispatched) {
  return [=](Compiler &c) {
    if (c.getNumLeft() > 1)
      c.takeValue();
    auto action = [=, pair = getFlag(c), id = c.takeInteger()](Core &core) {
      if (!isDispatched || exists(core.environment.program, pair))
        (core.*method)(pair, core.get(id));
    };
    isDispatched ? c.emit(0, action) : c.emit(action);
  };
}

static OpTable::Handler makesId(int64_t (Core::*method)(PipePair)) {
  return [=](Compiler &c) {
    c.emit([=, pair = getFlag(c), result = c.defineResult()](Core &core) {
      core[result].integer = (core.*method)(pair);
    });
  };
}

static void compileBarrier(Compiler &c) {
  auto named = static_cast<ascendc::Pipe>(c.getAttribute("pipe"));
  if (named == ascendc::Pipe::PIPE_ALL)
    return c.emit(0, [](Core &core) { core.barrierAll(); });
  std::optional<Pipe> pipe = getPipe(named);
  c.require(pipe && pipe != Pipe::S, "the chip has no such barrier");
  c.emit(0, [=](Core &core) { core.barrier(*pipe); });
}

void sim::addSyncOps(OpTable &table) {
  table.startFamily("Flags and barriers");
  table.add("set_flag", onId(&Core::setFlag, /*isDispatched=*/true));
  table.add("wait_flag", onId(&Core::waitFlag, /*isDispatched=*/true));
  table.add("pipe.release_event_id",
            onId(&Core::releaseId, /*isDispatched=*/false));
  table.add("pipe.alloc_event_id", makesId(&Core::takeId));
  table.add("pipe.fetch_event_id", makesId(&Core::findFreeId));
  table.add("pipe_barrier", compileBarrier);
  table.add("sync_all_hard", [](Compiler &c) {
    c.emit(0, [](Core &core) { core.meetOtherCores(); });
  });
}
