//===- AscendC.cpp - What goes into a file of Ascend C --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Target/AscendC.h"

#include "Target/Printer.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Support/Limits.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::ascend;

/// A Transform script may share a file with its payload.
static bool isScript(Operation *op) {
  return isa_and_present<transform::TransformDialect>(op->getDialect());
}

/// The ops of `module` and of the modules within it, in order.
static void flatten(ModuleOp module, SmallVectorImpl<Operation *> &ops) {
  for (Operation &op : module) {
    if (auto inner = dyn_cast<ModuleOp>(op))
      flatten(inner, ops);
    else if (!isScript(&op))
      ops.push_back(&op);
  }
}

static SmallVector<Operation *> getCallees(Operation *op,
                                           SymbolTableCollection &symbols) {
  SmallVector<Operation *> callees;
  op->walk([&](func::CallOp call) {
    if (Operation *callee = call.resolveCallableInTable(&symbols))
      callees.push_back(callee);
  });
  return callees;
}

/// The top-level ops of the file for `roots`, in order.
static SmallVector<Operation *> selectOps(ArrayRef<Operation *> roots,
                                          SymbolTableCollection &symbols) {
  SmallVector<Operation *> ops;
  if (auto module = dyn_cast<ModuleOp>(roots.front())) {
    flatten(module, ops);
    return ops;
  }
  auto module = dyn_cast_if_present<ModuleOp>(roots.front()->getParentOp());
  if (!module)
    return llvm::to_vector(roots);

  SetVector<Operation *> needed(roots.begin(), roots.end());
  for (size_t i = 0; i < needed.size(); ++i)
    needed.insert_range(getCallees(needed[i], symbols));
  flatten(module, ops);
  llvm::erase_if(ops, [&](Operation *op) {
    return isa<func::FuncOp>(op) && !needed.contains(op);
  });
  return ops;
}

static DiagnosedSilenceableFailure checkFinished(func::FuncOp function) {
  Stage stage = getStage(function);
  if (stage == Stage::None)
    return DiagnosedSilenceableFailure::success();
  return emitSilenceableFailure(function)
         << "'" << function.getName() << "' is not finished; it still needs "
         << (stage == Stage::Sequential ? "plan_memory, insert_sync and "
             : stage == Stage::Planned  ? "insert_sync and "
                                        : "")
         << "finalize";
}

DiagnosedSilenceableFailure ascend::printAscendC(ArrayRef<Operation *> roots,
                                                 std::string &code) {
  SymbolTableCollection symbols;
  std::string text;
  llvm::raw_string_ostream stream(text);
  Printer printer(stream);
  DenseSet<Operation *> declared;
  llvm::StringMap<Operation *> functions;
  for (Operation *op : selectOps(roots, symbols)) {
    if (auto status = requireWithinLimits(op); !status.succeeded())
      return status;
    auto function = dyn_cast<func::FuncOp>(op);
    if (function) {
      if (auto status = checkFinished(function); !status.succeeded())
        return status;
      if (!functions.try_emplace(function.getName(), op).second)
        return emitSilenceableFailure(op)
               << "two modules define '" << function.getName()
               << "', and one file of C++ cannot";
      declared.insert(op);
      printer.onlyPrototypes = true;
      for (Operation *callee : getCallees(op, symbols))
        if (declared.insert(callee).second)
          printer.print(callee, /*semicolon=*/false);
      printer.onlyPrototypes = false;
    }
    printer.print(op, /*semicolon=*/false);
  }
  if (std::optional<Diagnostic> refusal = printer.takeRefusal())
    return DiagnosedSilenceableFailure::silenceableFailure(std::move(*refusal));
  code = text + "\n";
  return DiagnosedSilenceableFailure::success();
}

LogicalResult ascend::translateToAscendC(Operation *moduleOrFunction,
                                         raw_ostream &os) {
  std::string code;
  if (failed(printAscendC(moduleOrFunction, code).checkAndReport()))
    return failure();
  os << code;
  return success();
}
