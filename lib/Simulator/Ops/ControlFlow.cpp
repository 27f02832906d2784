//===- ControlFlow.cpp - Loops, branches and calls ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Common.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

/// Gives each of `values` registers of its own.
static void defineAll(Compiler &c, ValueRange values) {
  for (Value value : values)
    c.define(value);
}

static void aliasAll(Compiler &c, ValueRange values, ValueRange sources) {
  for (auto [value, source] : llvm::zip(values, sources))
    c.alias(value, c.get(source));
}

/// Copies values along an edge of the control flow, at no cost.
static void emitMove(Compiler &c, ValueRange sources, ValueRange targets) {
  if (sources.empty())
    return;
  for (auto [source, target] : llvm::zip(sources, targets))
    if (std::optional<Memory> memory = c.getMemory(c.get(source)))
      c.getMemory(c.get(target)) = memory;
  ArrayRef<Reg> from = c.getAll(sources), to = c.getAll(targets);
  c.emit(0, [=](Core &core) { core.move(from, to); });
}

static void emitJump(Compiler &c, Label target) {
  c.emit(0, [=](Core &core) { core.jump(*target); });
}

/// Compiles a region that yields `results`.
static void compileYielding(Compiler &c, Region &region, ValueRange results) {
  if (Operation *yield = region.empty() ? nullptr : c.compileBody(region))
    emitMove(c, yield->getOperands(), results);
}

static void compileFor(Compiler &c) {
  auto loop = cast<scf::ForOp>(c.op);
  ScalarOperand lower = c.takeScalar();
  Reg upper = c.takeInteger(), step = c.takeInteger();
  Reg counter = c.define(loop.getInductionVar()), tripsLeft = c.allocate();
  defineAll(c, loop.getRegionIterArgs());
  aliasAll(c, loop.getResults(), loop.getRegionIterArgs());
  emitMove(c, loop.getInitArgs(), loop.getRegionIterArgs());

  uint32_t *body = c.makeLabel(), *exit = c.makeLabel();
  // Sign extension keeps the unsigned order of numbers too.
  bool isUnsigned = loop.getUnsignedCmp();
  uint64_t mask = llvm::maskTrailingOnes<uint64_t>(8 * getSize(lower.type));
  c.emit(0, [=, op = c.op](Core &core) {
    int64_t from = core.get(lower.reg), to = core.get(upper),
            by = core.get(step);
    uint64_t trips = 0;
    if (isUnsigned ? uint64_t(from) < uint64_t(to) : from < to) {
      if (by == 0 || (by < 0 && !isUnsigned))
        return core.fail("the loop's step is " + Twine(by) +
                         ", so it never ends");
      trips = llvm::divideCeil((uint64_t(to) - from) & mask, by & mask);
    }
    if (auto *counts = core.environment.tripCounts) {
      (*counts)[op] = std::min<uint64_t>(trips, INT32_MAX);
      trips = std::min<uint64_t>(trips, 1);
    }
    core[counter].integer = from;
    core[tripsLeft].integer = trips;
    if (!trips)
      core.jump(*exit);
  });
  c.bind(body);
  compileYielding(c, loop.getRegion(), loop.getRegionIterArgs());
  c.emit(c.chip.scalar.op, [=](Core &core) {
    int64_t &index = core[counter].integer, &left = core[tripsLeft].integer;
    index = wrapTo(lower.type, uint64_t(index) + core[step].integer);
    if ((left = uint64_t(left) - 1))
      core.jump(*body);
  });
  c.bind(exit);
}

static void compileIf(Compiler &c) {
  auto branch = cast<scf::IfOp>(c.op);
  Reg condition = c.takeInteger();
  defineAll(c, branch.getResults());
  uint32_t *otherwise = c.makeLabel(), *exit = c.makeLabel();
  // On a guess, it takes the side that has something to do.
  bool guess = !branch.thenBlock()->without_terminator().empty();
  c.emit(c.chip.scalar.op, [=](Core &core) {
    bool isTrue = core.get(condition);
    if (!(core[condition].guessed ? guess : isTrue))
      core.jump(*otherwise);
  });
  compileYielding(c, branch.getThenRegion(), branch.getResults());
  if (branch.elseBlock())
    emitJump(c, exit);
  c.bind(otherwise);
  compileYielding(c, branch.getElseRegion(), branch.getResults());
  c.bind(exit);
}

static void compileSwitch(Compiler &c) {
  auto branch = cast<scf::IndexSwitchOp>(c.op);
  Reg selector = c.takeInteger();
  defineAll(c, branch.getResults());
  uint32_t *exit = c.makeLabel();
  for (auto [key, region] :
       llvm::zip(branch.getCases(), branch.getCaseRegions())) {
    uint32_t *otherwise = c.makeLabel();
    c.emit(c.chip.scalar.op, [=, key = key](Core &core) {
      if (core.get(selector) != key)
        core.jump(*otherwise);
    });
    compileYielding(c, region, branch.getResults());
    emitJump(c, exit);
    c.bind(otherwise);
  }
  compileYielding(c, branch.getDefaultRegion(), branch.getResults());
  c.bind(exit);
}

static void compileWhile(Compiler &c) {
  auto loop = cast<scf::WhileOp>(c.op);
  defineAll(c, loop.getBeforeArguments());
  defineAll(c, loop.getResults());
  aliasAll(c, loop.getAfterArguments(), loop.getResults());
  emitMove(c, loop.getInits(), loop.getBeforeArguments());
  Reg trips = c.allocate();
  c.emit(0, [=](Core &core) { core[trips].integer = 0; });

  uint32_t *start = c.makeLabel(), *exit = c.makeLabel();
  c.bind(start);
  if (!c.compileBody(loop.getBefore()))
    return;
  scf::ConditionOp test = loop.getConditionOp();
  emitMove(c, test.getArgs(), loop.getResults());
  c.emit(c.chip.scalar.op,
         [=, condition = c.get(test.getCondition())](Core &core) {
           bool goesOn = core.get(condition);
           if (core[condition].guessed || core.environment.tripCounts)
             goesOn = core[trips].integer < guessedWhileTrips &&
                      (goesOn || core[condition].guessed);
           ++core[trips].integer;
           if (!goesOn)
             core.jump(*exit);
         });
  compileYielding(c, loop.getAfter(), loop.getBeforeArguments());
  emitJump(c, start);
  c.bind(exit);
}

static void compileInline(Compiler &c, Region &body) {
  if (Operation *end = c.compileBody(body))
    aliasAll(c, c.op->getResults(), end->getOperands());
}

/// pyasc inlines every call, so arguments are passed by reference.
static void compileCall(Compiler &c) {
  auto call = cast<func::CallOp>(c.op);
  auto callee = c.symbolTables.lookupNearestSymbolFrom<func::FuncOp>(
      call, call.getCalleeAttr());
  bool hasBody = callee && !callee.isExternal();
  c.require(hasBody, "the function has no body");
  c.require(!llvm::is_contained(c.callers, callee), "the call is recursive");
  if (!hasBody)
    return;
  aliasAll(c, callee.getArguments(), call.getOperands());
  c.callers.push_back(callee);
  compileInline(c, callee.getBody());
  c.callers.pop_back();
}

void sim::addControlFlowOps(OpTable &table) {
  table.startFamily("Control flow");
  table.add("scf", "for", compileFor);
  table.add("scf", "if", compileIf);
  table.add("scf", "index_switch", compileSwitch);
  table.add("scf", "while", compileWhile);
  table.add("scf", "execute_region",
            [](Compiler &c) { compileInline(c, c.op->getRegion(0)); });
  table.add("func", "call", compileCall);
  table.add("trap", [](Compiler &c) {
    c.emit([](Core &core) {
      if (core.isExact())
        core.fail("the kernel traps");
    });
  });
}
