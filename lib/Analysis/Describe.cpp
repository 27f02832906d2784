//===- Describe.cpp - Shows what the models say of a kernel's ops ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Analysis/Describe.h"

#include "ascend/Analysis/Origins.h"
#include "ascend/Interfaces/MachineOpInterface.h"
#include "ascend/Interfaces/Parameters.h"

using namespace mlir;
using namespace mlir::ascend;

static void print(raw_ostream &os, const Step &step) {
  if (step.kind == Step::Kind::Barrier) {
    os << "barrier " << getName(step.pipe);
  } else if (step.kind == Step::Kind::Flag) {
    os << "flag " << getName(PipePair{step.pipe, step.to});
    if (step.work)
      os << " if " << step.work << " > 0";
  } else {
    AffineExpr cycles = step.work.ceilDiv(step.workPerCycle);
    os << getName(step.pipe) << " for ";
    if (auto constant = dyn_cast<AffineConstantExpr>(cycles))
      os << std::max(constant.getValue(), step.minCycles);
    else
      os << '(' << cycles << ')';
    if (step.latency)
      os << " + " << step.latency;
    os << " cycles";
  }
}

static void print(raw_ostream &os, const Access &access) {
  os << getName(access.pipe) << ' '
     << (access.scratch                  ? "clobbers"
         : access.reads && access.writes ? "updates"
         : access.writes                 ? "writes"
                                         : "reads")
     << " #" << access.operand->getOperandNumber() << ": ";
  if (!access.footprint) {
    os << "any bytes";
    return;
  }
  auto printSize = [&](AffineExpr size) {
    if (isa<AffineBinaryOpExpr>(size))
      os << '(' << size << ')';
    else
      os << size;
  };
  const Footprint &footprint = *access.footprint;
  os << (footprint.exact ? "" : "up to ");
  printSize(footprint.bytes);
  os << " B";
  for (const Repetition &repetition : footprint.repetitions) {
    os << " x ";
    printSize(repetition.count);
    os << " every ";
    printSize(repetition.stride);
  }
  if (footprint.offset != 0) {
    os << " at ";
    printSize(footprint.offset);
  }
}

/// Every use of a global tensor reads `Objects`, which is not worth showing.
static SmallVector<StringRef> getRegisters(State state) {
  SmallVector<StringRef> names;
  for (auto [bit, name] : {std::pair{State::Mask, "the mask"},
                           {State::Atomic, "the atomic mode"},
                           {State::CompareMask, "the comparison register"},
                           {State::Control, "control registers"}})
    if ((state & bit) != State::None)
      names.push_back(name);
  return names;
}

static void print(raw_ostream &os, const Behavior &behavior) {
  llvm::ListSeparator separator("; ");
  if (behavior.opaque)
    os << separator << "opaque";
  for (auto [index, step] : llvm::enumerate(behavior.steps)) {
    print(os << separator, step);
    for (const Access &access : behavior.accesses)
      if (access.step == index)
        print(os << separator, access);
  }
  for (auto [verb, state] : {std::pair{"uses ", behavior.readsState},
                             {"sets ", behavior.writesState}})
    if (auto names = getRegisters(state); !names.empty() && !behavior.opaque)
      os << separator << verb << llvm::join(names, " and ");
  if (behavior.selfOrdering && behavior.symbols.empty() &&
      evaluate(behavior.selfOrdering, {}) > 0)
    os << separator << "orders itself";
  if (behavior.stackBytes)
    os << separator << "takes " << behavior.stackBytes << " B of stack";
  if (behavior.needsTPipe)
    os << separator << "needs a TPipe";
}

static void describe(MachineOpInterface op, const BehaviorQuery &query) {
  Behavior behavior = op.getBehavior(query);
  if (behavior.accesses.empty() &&
      getRegisters(behavior.readsState | behavior.writesState).empty())
    return;
  std::string text;
  llvm::raw_string_ostream os(text);
  print(os, behavior);
  if (std::optional<Elementwise> parts = op.asElementwise())
    os << (parts->mayBeInPlace ? "; elementwise, may be in place"
                               : "; elementwise");
  InFlightDiagnostic remark = emitRemark(op.getLoc());
  remark << op->getName().stripDialect() << ": " << text;
  for (auto [index, symbol] : llvm::enumerate(behavior.symbols)) {
    Diagnostic &note = remark.attachNote(symbol.value.getLoc());
    note << "s" << index << " is ";
    if (symbol.field)
      note << getFields(symbol.value.getType())[*symbol.field].name << " of ";
    note << "this value";
  }
}

namespace {
/// What the ops of one function are described with.
struct Scope {
  Scope(func::FuncOp function, Chip chip)
      : chip(std::move(chip)), origins(function, indices) {}
  Chip chip;
  IndexAnalysis indices;
  OriginAnalysis origins;
  BehaviorMemo memo;
};
} // namespace

LogicalResult ascend::describeOps(ArrayRef<Operation *> roots,
                                  StringRef chipName) {
  DenseMap<Operation *, std::unique_ptr<Scope>> scopes;
  auto visit = [&](MachineOpInterface op) {
    auto function = op->getParentOfType<func::FuncOp>();
    if (!function)
      return WalkResult::advance();
    std::unique_ptr<Scope> &scope = scopes[function];
    if (!scope) {
      FailureOr<Chip> chip = getChip(function, chipName);
      if (failed(chip))
        return WalkResult::interrupt();
      scope = std::make_unique<Scope>(function, std::move(*chip));
    }
    auto getMemory = [&](Value at) { return scope->origins.getMemory(at); };
    describe(op, {scope->chip, getMemory, &scope->memo});
    return WalkResult::advance();
  };
  return failure(llvm::any_of(roots, [&](Operation *root) {
    return root->walk(visit).wasInterrupted();
  }));
}
