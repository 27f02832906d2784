//===- LowerControl.cpp - Lowers kernels, calls, branches and loops -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/Ascend/Hints.h"
#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Dialect/AscendC/SyncOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Support/Limits.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// Regions and calls together.
static constexpr unsigned maxNesting = maxNestingDepth + maxCallDepth;

std::unique_ptr<Program> check::lower(func::FuncOp kernel, const Chip &chip,
                                      CheckMemo &memo) {
  // One wrong guess can hide the next, so in the end nothing is guessed.
  constexpr unsigned roundsOfGuessing = 4;
  Guesses guesses;
  for (unsigned round = 1;; ++round) {
    auto program = std::make_unique<Program>(chip);
    guesses.wereRight = true;
    guesses.hasGivenUp = round > roundsOfGuessing;
    Lowering(*program, guesses, memo).lowerKernel(kernel);
    if (guesses.wereRight)
      return program;
  }
}

Lowering::Lowering(Program &program, Guesses &guesses, CheckMemo &memo)
    : program(program), guesses(guesses), memo(memo),
      inliningBudget(maxKernelOps) {
  scopes.push_back({.context = &program.contexts.emplace_back()});
  for (Memory memory : localMemories)
    physical[memory] = &program.createSpace(memory, getName(memory).str());
  auto createUntraced = [&](Memory memory) {
    Space &space = program.createSpace(memory, getName(memory).str());
    space.untraced = true;
    return &space;
  };
  untracedGlobal = createUntraced(Memory::GM);
  untracedLocal = createUntraced(Memory::UB);
}

static std::string getArgumentName(BlockArgument argument) {
  if (auto named = dyn_cast<NameLoc>(argument.getLoc()))
    return named.getName().str();
  return "argument " + std::to_string(argument.getArgNumber());
}

void Lowering::lowerKernel(func::FuncOp kernel) {
  Stage stage = getStage(kernel);
  program.runsInOrder = stage == Stage::Sequential || stage == Stage::Planned;
  program.hasVirtualIds = stage != Stage::None;

  const Space *shared = kernel->hasAttr(mayAliasAttrName)
                            ? &program.createSpace(Memory::GM, "GM")
                            : nullptr;
  for (BlockArgument argument : kernel.getArguments()) {
    std::string name = getArgumentName(argument);
    Type type = argument.getType();
    if (type.isIntOrIndexOrFloat()) {
      define(argument,
             {createInput(name, getTypeRange(type), !type.isIntOrIndex())});
      continue;
    }
    Object &object = createObject(argument);
    object.inputName = name;
    if (!isa<BaseMemRefType, ascendc::GlobalTensorType>(type))
      continue;
    if (shared) {
      object.tensor = {shared, createInput("the address of " + name, {0})};
      continue;
    }
    Space *own = &program.createSpace(Memory::GM, name);
    own->mayBeInPlace = !kernel->hasAttr(noAliasAttrName);
    object.tensor = {own};
  }

  callees.push_back(kernel);
  lowerRegion(kernel.getBody());
  if (firstPipe)
    emit(Call{Call::Kind::Close, firstPipe});
  dropMissingFlags();
  reportOwnership();
  // In a loop, an InitBuffer that comes later in the text may run first.
  for (auto [queue, use] : earlyUses)
    use->isExact = !queue->mayHaveMemory;
  program.code = std::move(scopes.back().code);
  for (const Site &site : program.sites)
    if (site.writes)
      program.writtenSpaces.insert(site.space);
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

const Facts *Lowering::narrow(const Term &condition) {
  if (std::optional<int64_t> constant = condition.getConstant())
    return *constant ? &getContext() : nullptr;
  SmallVector<Facts, 1> cases = getContext().assume(condition);
  if (cases.empty())
    return nullptr;
  for (const Facts &other : llvm::drop_begin(cases))
    cases[0] = cases[0].join(other);
  return &program.contexts.emplace_back(std::move(cases[0]));
}

Code Lowering::leave(Operation *loop) {
  Scope scope = std::move(scopes.back());
  scopes.pop_back();
  for (auto [object, field] : scope.changes) {
    invalidate(*object, field);
    noteChange(*object, field);
    if (loop && guesses.changes[loop].insert({object->origin, field}))
      guesses.wereRight = false;
  }
  return std::move(scope.code);
}

/// Gives what its terminator hands on.
Lowering::Meanings Lowering::lowerRegion(Region &region) {
  loweredRegions.insert(&region);
  if (region.empty())
    return {};
  for (Operation &op : region.front().without_terminator())
    lowerOp(&op);
  Operation *terminator = &region.front().back();
  if (!region.hasOneBlock())
    giveUp(terminator, "its control flow is not structured");
  return getMeanings(terminator->getOperands());
}

void Lowering::lowerOp(Operation *op) {
  inliningBudget -= callees.size() > 1;
  if (op->getNumResults() == 1 && op->getNumRegions() == 0 &&
      op->getResult(0).getType().isIntOrIndexOrFloat())
    if (std::optional<Term> value = lowerScalar(op))
      return define(op->getResult(0), {*value});
  if (lowerControl(op) || lowerFlagOp(op))
    return;

  const Site *read = lowerBehavior(op);
  if (lowerHandle(op) || lowerStruct(op) || lowerQueueOp(op) ||
      lowerAllocation(op) || lowerPipeOp(op))
    return;
  for (Value result : op->getResults()) {
    if (read && result.getType().isIntOrIndexOrFloat()) {
      define(result, {choose(Source::Data, result.getType(),
                             read->extent.offset, read, op)});
      continue;
    }
    Meaning unknown = createUnknown(result);
    if (unknown.object)
      unknown.object->kept = getReach(op, /*lasting=*/true);
    define(result, unknown);
  }
}

/// Whether `branch` only takes or gives back the ids of events that the other
/// kind of core lacks. Such flags do nothing there, whatever their ids are.
static bool guardsEventIds(scf::IfOp branch) {
  Operation *test = branch.getCondition().getDefiningOp();
  if (!isa_and_present<ascendc::AscendIsAicOp, ascendc::AscendIsAivOp>(test) ||
      branch.thenBlock()->without_terminator().empty() ||
      (branch.elseBlock() && !llvm::hasSingleElement(*branch.elseBlock())))
    return false;
  auto isOnOther =
      isa<ascendc::AscendIsAicOp>(test) ? isOnVectorCore : isOnCubeCore;
  return llvm::all_of(
      branch.thenBlock()->without_terminator(), [&](Operation &op) {
        if (!isa<ascendc::PipeAllocEventIdOp, ascendc::PipeReleaseEventIdOp>(
                op))
          return false;
        std::optional<PipePair> pair = getPipePair(
            op.getAttrOfType<ascendc::HardEventAttr>("event").getValue());
        return pair && !(isOnOther(pair->from) && isOnOther(pair->to));
      });
}

bool Lowering::lowerControl(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  if (!call && op->getNumRegions() == 0 && !isa<arith::SelectOp>(op))
    return false;

  std::optional<Meanings> results;
  bool hasOneBlock = llvm::all_of(op->getRegions(), [](Region &region) {
    return region.empty() || region.hasOneBlock();
  });
  if (scopes.size() + callees.size() > maxNesting) {
    giveUp(op, "it is nested too deeply");
  } else if (call) {
    results = lowerCall(call);
  } else if (auto choice = dyn_cast<arith::SelectOp>(op)) {
    results = lowerChoice(
        op, getScalar(choice.getCondition()),
        [&] { return getMeanings(choice.getTrueValue()); },
        [&] { return getMeanings(choice.getFalseValue()); });
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    results = lowerChoice(
        op, guardsEventIds(branch) ? Term(1) : getScalar(branch.getCondition()),
        [&] { return lowerRegion(branch.getThenRegion()); },
        [&] { return lowerRegion(branch.getElseRegion()); });
  } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
    results = lowerFor(loop);
  } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
    results = lowerWhile(loop);
  } else if (auto cases = dyn_cast<scf::IndexSwitchOp>(op);
             cases && cases.getNumCases() < maxNesting) {
    results = lowerSwitch(cases, 0);
  } else if (isa<scf::ExecuteRegionOp>(op) && hasOneBlock) {
    results = lowerRegion(op->getRegion(0));
  } else {
    giveUp(op, "its control flow is not modelled");
  }
  for (Region &region : op->getRegions())
    if (!loweredRegions.erase(&region))
      skipRegion(region);
  define(op->getResults(), results.value_or(Meanings()));
  return true;
}

std::optional<Lowering::Meanings> Lowering::lowerCall(func::CallOp call) {
  auto callee = memo.symbolTables.lookupNearestSymbolFrom<func::FuncOp>(
      call, call.getCalleeAttr());
  if (!callee || callee.isExternal()) {
    lowerOpaque(call);
  } else if (llvm::is_contained(callees, callee)) {
    giveUp(call, "it is recursive");
  } else if (!callee.getBody().hasOneBlock()) {
    giveUp(call, "the helper's control flow is not structured");
  } else if (inliningBudget < 0) {
    giveUp(call, "the kernel's helpers add up to over a million ops");
  } else {
    define(callee.getArguments(), getMeanings(call.getOperands()));
    callees.push_back(callee);
    Meanings results = lowerRegion(callee.getBody());
    callees.pop_back();
    return results;
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

Lowering::Meanings Lowering::lowerSwitch(scf::IndexSwitchOp op,
                                         unsigned firstCase) {
  if (firstCase == op.getNumCases())
    return lowerRegion(op.getDefaultRegion());
  return lowerChoice(
      op, isEqual(getScalar(op.getArg()), op.getCases()[firstCase]),
      [&] { return lowerRegion(op.getCaseRegions()[firstCase]); },
      [&] { return lowerSwitch(op, firstCase + 1); });
}

Lowering::Meanings
Lowering::lowerChoice(Operation *op, const Term &condition,
                      function_ref<Meanings()> lowerIfTrue,
                      function_ref<Meanings()> lowerIfFalse) {
  // A side that is always taken stays in this scope, so what it does to
  // objects stays known.
  const Facts *ifFalse = narrow(negate(condition));
  if (!ifFalse)
    return lowerIfTrue();
  const Facts *ifTrue = narrow(condition);
  if (!ifTrue)
    return lowerIfFalse();

  Branch branch{condition};
  PerMemory<Term> cursorsIfTrue = cursors;
  enter(ifTrue);
  Meanings first = lowerIfTrue();
  branch.ifTrue = leave();
  std::swap(cursors, cursorsIfTrue);
  enter(ifFalse);
  Meanings second = lowerIfFalse();
  branch.ifFalse = leave();

  bool isPure = branch.ifTrue.empty() && branch.ifFalse.empty();
  auto joinTerms = [&](const Term &a, const Term &b, bool pins) {
    if (a == b || (isPure && !pins && a.getSize() + b.getSize() <= maxTermSize))
      return select(condition, a, b);
    const Atom *result =
        createVariable(ifTrue->getRange(a).hull(ifFalse->getRange(b)), pins);
    branch.ifTrue.emplace_back(Assign{result, a});
    branch.ifFalse.emplace_back(Assign{result, b});
    return Term(result);
  };
  for (auto [result, a, b] : llvm::zip(op->getResults(), first, second))
    a = join(result, a, b, joinTerms);
  for (Memory memory : localMemories)
    cursors[memory] = joinTerms(cursorsIfTrue[memory], cursors[memory], false);
  if (!branch.ifTrue.empty() || !branch.ifFalse.empty())
    emit(std::move(branch));
  return first;
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// The test comes before the loop and again after each iteration. So the state
/// at the head always knows that an iteration follows, and the one at the exit
/// that it has just run the last.
Lowering::Meanings Lowering::lowerFor(scf::ForOp op) {
  auto getBound = [&](Value bound) {
    return op.getUnsignedCmp() ? getUnsigned(bound) : getScalar(bound);
  };
  Term lower = getBound(op.getLowerBound());
  Term upper = getBound(op.getUpperBound()), step = getBound(op.getStep());
  if (step.getRange().hi <= 0) {
    giveUp(op, "its step is not positive");
    return getMeanings(op.getInitArgs());
  }
  Term runs = bitAnd(isLess(lower, upper), isAtLeast(step, 1));

  auto lowerIterations = [&] {
    Term lastCount = floorDiv(upper - lower - 1, step);
    int64_t last =
        -findLowerBound(getContext(), -lastCount, Interval::infinity);
    Loop loop;
    if (last > 0)
      loop.lastCount = lastCount;
    llvm::SaveAndRestore hides(
        hidesStride, hidesStride || (last <= 0 && !lastCount.getConstant()));
    Term count = last > 0 ? carry(loop, 0, {0, last}) : 0;
    // The other arguments are carried.
    SmallVector<Value> arguments, initial, yielded;
    for (auto [argument, first, next] : llvm::zip(
             op.getRegionIterArgs(), op.getInitArgs(), op.getYieldedValues())) {
      if (std::optional<Term> increment =
              getIncrement(op, argument, first, next)) {
        define(argument, {getScalar(first) + *increment * count});
        continue;
      }
      arguments.push_back(argument);
      initial.push_back(first);
      yielded.push_back(next);
    }
    startLoop(loop, arguments, initial);
    Term value = lower + step * count;
    if (last > 0)
      loop.remaining = upper - value;
    const Facts *context = narrow(isLess(value, upper));
    enterLoop(op, loop, context ? context : &getContext());
    define(op.getInductionVar(), {value});
    Meanings next = lowerRegion(op.getRegion());

    loop.condition = last > 0 ? isLess(value + step, upper) : 0;
    enter(&getContext());
    continueLoop(arguments, getMeanings(yielded));
    if (last > 0)
      emit(Assign{count.getAtom(), count + 1});
    loop.latch = leave();
    Code exit;
    next = exportFromLoop(op.getResults(), next, exit);
    loop.body = leave(op);
    emitLoop(std::move(loop), std::move(exit), lower);
    return next;
  };
  return lowerChoice(op, runs, lowerIterations,
                     [&] { return getMeanings(op.getInitArgs()); });
}

Lowering::Meanings Lowering::lowerWhile(scf::WhileOp op) {
  Loop loop;
  startLoop(loop, op.getBeforeArguments(), op.getInits());
  enterLoop(op, loop, &getContext());
  Meanings passed = lowerRegion(op.getBefore());
  loop.condition = passed.front().scalar;
  passed.erase(passed.begin());

  Code exit;
  Meanings results = exportFromLoop(op.getResults(), passed, exit);
  if (const Facts *context = narrow(loop.condition)) {
    enter(context);
    define(op.getAfterArguments(), passed);
    continueLoop(op.getBeforeArguments(), lowerRegion(op.getAfter()));
    loop.latch = leave();
  } else {
    loop.condition = 0;
  }
  loop.body = leave(op);
  emitLoop(std::move(loop), std::move(exit));
  return results;
}

void Lowering::enterLoop(Operation *op, const Loop &loop,
                         const Facts *context) {
  llvm::append_range(counters, loop.carried);
  loopStarts.push_back(program.sites.size());
  for (auto [origin, field] : guesses.changes.lookup(op))
    if (Object *object = meanings.lookup(origin).object)
      invalidate(*object, field);
  enter(context);
}

void Lowering::emitLoop(Loop loop, Code exit, const Term &start) {
  Interval sites = {loopStarts.pop_back_val(),
                    int64_t(program.sites.size()) - 1};
  for (const Atom *symbol : loop.carried)
    program.carriers[symbol] = {sites, start};
  counters.pop_back_n(loop.carried.size());
  emit(std::move(loop));
  llvm::append_range(scopes.back().code, exit);
}
