//===- ControlFlow.cpp - The C++ of functions, loops and branches ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/Printer.h"

#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;

static void declareResults(Printer &printer, Operation *op) {
  for (Value result : op->getResults())
    printer.os << printer.declare(result) << ";\n";
}

static void initialize(Printer &printer, ValueRange variables,
                       ValueRange values) {
  for (auto [variable, value] : llvm::zip_equal(variables, values))
    printer.os << printer.declare(variable) << " = " << printer.name(value)
               << ";\n";
}

/// Assigns all at once: a variable that is read after it has been overwritten
/// is saved first.
static void assign(Printer &printer, ValueRange variables, ValueRange values) {
  DenseSet<Value> overwritten;
  SmallVector<std::string> sources;
  for (auto [variable, value] : llvm::zip_equal(variables, values)) {
    std::string source = printer.name(value);
    if (overwritten.contains(value)) {
      std::string saved = printer.claim(source + "_old");
      printer.os << printer.type(value.getType()) << " " << saved << " = "
                 << source << ";\n";
      source = saved;
    }
    sources.push_back(source);
    if (variable != value)
      overwritten.insert(variable);
  }
  for (auto [variable, source] : llvm::zip_equal(variables, sources))
    printer.os << printer.name(variable) << " = " << source << ";\n";
}

/// Prints `block` in braces, and stores what it yields in `variables`.
static void printYielding(Printer &printer, Block &block,
                          ValueRange variables) {
  printer.printBraced([&] {
    printer.printBody(block);
    assign(printer, variables, block.getTerminator()->getOperands());
  });
}

static void printOp(Printer &printer, scf::ForOp loop) {
  declareResults(printer, loop);
  initialize(printer, loop.getRegionIterArgs(), loop.getInitArgs());
  Value counter = loop.getInductionVar();
  std::string declaration = printer.declare(counter);
  bool asUnsigned = loop.getUnsignedCmp();
  printer.os << "for (" << declaration << " = "
             << printer.name(loop.getLowerBound()) << "; "
             << readInteger(printer, counter, asUnsigned) << " < "
             << readInteger(printer, loop.getUpperBound(), asUnsigned) << "; "
             << printer.name(counter) << " += " << printer.name(loop.getStep())
             << ") ";
  printYielding(printer, *loop.getBody(), loop.getRegionIterArgs());
  for (auto [result, last] :
       llvm::zip_equal(loop.getResults(), loop.getRegionIterArgs()))
    printer.os << "\n"
               << printer.name(result) << " = " << printer.name(last) << ";";
}

static void printOp(Printer &printer, scf::WhileOp loop) {
  declareResults(printer, loop);
  initialize(printer, loop.getBeforeArguments(), loop.getInits());
  printer.os << "while (true) ";
  printer.printBraced([&] {
    scf::ConditionOp test = loop.getConditionOp();
    printer.printBody(*loop.getBeforeBody());
    printer.os << "if (!" << printer.name(test.getCondition()) << ") ";
    printer.printBraced([&] {
      assign(printer, loop.getResults(), test.getArgs());
      printer.os << "break;\n";
    });
    printer.os << ";\n";
    initialize(printer, loop.getAfterArguments(), test.getArgs());
    printer.printBody(*loop.getAfterBody());
    assign(printer, loop.getBeforeArguments(), loop.getYieldOp().getOperands());
  });
}

static void printOp(Printer &printer, scf::IfOp branch) {
  declareResults(printer, branch);
  printer.os << "if (" << printer.name(branch.getCondition()) << ") ";
  printYielding(printer, *branch.thenBlock(), branch.getResults());
  if (Block *otherwise = branch.elseBlock()) {
    printer.os << " else ";
    printYielding(printer, *otherwise, branch.getResults());
  }
}

static void printOp(Printer &printer, scf::IndexSwitchOp choice) {
  declareResults(printer, choice);
  bool hasNegativeCase =
      llvm::any_of(choice.getCases(), [](int64_t value) { return value < 0; });
  printer.os << "switch("
             << readInteger(printer, choice.getArg(), !hasNegativeCase)
             << ") {\n";
  for (auto [index, value] : llvm::enumerate(choice.getCases())) {
    printer.os << "case "
               << printer.literal(Builder(choice).getIndexAttr(value)) << ": ";
    printYielding(printer, choice.getCaseBlock(index), choice.getResults());
    printer.os << " break;\n";
  }
  printer.os << "default: ";
  printYielding(printer, choice.getDefaultBlock(), choice.getResults());
  printer.os << "\n}";
}

static bool hasOneBlock(Printer &printer, Region &region) {
  if (!region.hasOneBlock())
    printer.refuse() << "has several blocks; only scf's control flow is "
                        "translated";
  return region.hasOneBlock();
}

static void printOp(Printer &printer, scf::ExecuteRegionOp op) {
  if (!hasOneBlock(printer, op.getRegion()))
    return;
  Block &body = op.getRegion().front();
  if (!isa<scf::YieldOp>(body.back()))
    return printer.print(&body.back(), /*semicolon=*/true);
  declareResults(printer, op);
  printYielding(printer, body, op.getResults());
}

static void printSignature(Printer &printer, func::FuncOp function,
                           bool withNames) {
  if (function->hasAttr(ascendc::kGlobalAttrName))
    printer.os << "extern \"C\"  __global__ ";
  else if (!function.isExternal())
    printer.os << "__inline__ __attribute__((always_inline)) ";
  ArrayRef<Type> results = function.getResultTypes();
  if (results.size() > 1)
    printer.refuse() << "returns several values; inline it first";
  printer.os << "__aicore__ "
             << (results.empty() ? "void" : printer.type(results.front()))
             << " " << printer.declareGlobal(function.getName(), function)
             << "(";
  llvm::ListSeparator comma;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    printer.os << comma
               << (withNames ? printer.declare(function.getArgument(index))
                             : printer.type(type));
  printer.os << ")";
}

static void printOp(Printer &printer, func::FuncOp function) {
  bool isDefinition = !function.isExternal() && !printer.onlyPrototypes;
  printSignature(printer, function, isDefinition);
  printer.os << (isDefinition ? " " : ";");
  if (isDefinition && hasOneBlock(printer, function.getBody()))
    printer.printBraced([&] {
      printer.printBody(function.front());
      printer.print(function.front().getTerminator(), /*semicolon=*/true);
    });
  printer.endFunction();
}

static void printOp(Printer &printer, func::CallOp call) {
  printer.printResultPrefix(call);
  printer.os << printer.useGlobal(call.getCallee()) << "("
             << printer.names(call.getOperands()) << ")";
}

static void printOp(Printer &printer, func::ReturnOp op) {
  printer.os << (op.getNumOperands() ? "return " : "return")
             << printer.names(op.getOperands());
}

bool ascend::printControlFlow(Printer &printer, Operation *op) {
  return TypeSwitch<Operation *, bool>(op)
      .Case<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp,
            scf::ExecuteRegionOp, func::FuncOp, func::CallOp, func::ReturnOp>(
          [&](auto known) {
            printOp(printer, known);
            return true;
          })
      .Default(false);
}
