//===- Script.cpp - Loading, verifying and running a Transform script -----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Schedules/Script.h"

#include "ascend/Hardware/Chip.h"
#include "ascend/Schedules/HandleChecks.h"
#include "ascend/Support/Limits.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::ascend;
using transform::NamedSequenceOp;

/// The interpreter casts each op of a sequence without looking.
static LogicalResult verifyOnlyTransformOps(ModuleOp module) {
  WalkResult result = module.walk([](transform::YieldOp yield) -> WalkResult {
    for (Operation &op : *yield->getBlock())
      if (&op != yield && !isa<transform::TransformOpInterface>(op))
        return op.emitError() << "'" << op.getName()
                              << "' is not a transform op, so a script cannot "
                                 "run it";
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

namespace {
/// Finds recursion, also through matchers and actions, and chains of calls that
/// would overflow the interpreter's stack.
class CallDepthVerifier {
public:
  LogicalResult verify(ModuleOp module) {
    WalkResult result = module.walk([&](NamedSequenceOp sequence) {
      return WalkResult(LogicalResult(getHeight(sequence, /*depth=*/0)));
    });
    return failure(result.wasInterrupted());
  }

private:
  static constexpr int maxDepth = 100, inProgress = -1;

  /// The length of the longest chain of calls from `sequence`.
  FailureOr<int> getHeight(NamedSequenceOp sequence, int depth) {
    auto [known, isNew] = heights.try_emplace(sequence, inProgress);
    if (!isNew && known->second == inProgress)
      return sequence.emitError("this sequence calls itself, directly or not");
    if (depth + std::max(known->second, 0) > maxDepth)
      return sequence.emitError("sequences call one another more than ")
             << maxDepth << " deep";
    if (!isNew)
      return known->second;

    int height = 0;
    auto uses = SymbolTable::getSymbolUses(&sequence.getBody());
    if (!uses)
      return sequence.emitError("this sequence holds an unknown op");
    for (const SymbolTable::SymbolUse &use : *uses) {
      auto callee = symbols.lookupNearestSymbolFrom<NamedSequenceOp>(
          use.getUser(), use.getSymbolRef());
      if (!callee)
        continue;
      FailureOr<int> below = getHeight(callee, depth + 1);
      if (failed(below))
        return failure();
      height = std::max(height, *below + 1);
    }
    return heights[sequence] = height;
  }

  SymbolTableCollection symbols;
  DenseMap<Operation *, int> heights;
};
} // namespace

static LogicalResult verifyScript(ModuleOp module) {
  return success(succeeded(verifyOnlyTransformOps(module)) &&
                 succeeded(CallDepthVerifier().verify(module)));
}

/// `alternatives` replaces its scope, which crashes if that is the payload
/// root, or the detached copy of another `alternatives`. What a handle holds is
/// known only when it runs, so a cast and a query for its parent check then.
static LogicalResult guardAlternatives(ModuleOp module, Value root) {
  WalkResult result = module.walk([&](transform::AlternativesOp op) {
    if (!op.getScope() || op.getScope() == root)
      return WalkResult(op.emitError("the scope of alternatives cannot be the "
                                     "whole payload; give it kernels"));
    if (op->getParentOfType<transform::AlternativesOp>())
      return WalkResult(op.emitError("alternatives cannot be nested; use "
                                     "transform.ascend.choose for either"));
    OpBuilder builder(op);
    transform::CastOp::create(builder, op.getLoc(),
                              builder.getType<transform::OperationType>(
                                  func::FuncOp::getOperationName()),
                              op.getScope());
    transform::GetParentOp::create(
        builder, op.getLoc(), builder.getType<transform::AnyOpType>(),
        op.getScope(), /*isolated_from_above=*/false,
        /*allow_empty_results=*/false, /*op_name=*/nullptr,
        /*deduplicate=*/false);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

FailureOr<Script> Script::parse(StringRef text, StringRef name,
                                MLIRContext *context) {
  // The lexer needs a null after the text.
  OwningOpRef<ModuleOp> module =
      parseSourceString<ModuleOp>(text.str(), ParserConfig(context), name);
  if (!module || failed(verifyScript(*module)))
    return failure();
  return Script(std::move(module));
}

FailureOr<Script> Script::load(StringRef path, MLIRContext *context,
                               EmitErrorFn emitError) {
  FailureOr<std::string> text = readText(path, emitError);
  if (failed(text))
    return failure();
  return parse(*text, path, context);
}

FailureOr<Script> Script::copyOf(ModuleOp module) {
  if (failed(verifyScript(module)))
    return failure();
  return Script(module.clone());
}

LogicalResult Script::run(Operation *payload, ArrayRef<Attribute> parameters,
                          StringRef entry) const {
  // Through a pass, a script can run another, or itself.
  static thread_local int nesting = 0;
  llvm::SaveAndRestore enter(nesting, nesting + 1);
  if (constexpr int maxNesting = 16; nesting > maxNesting)
    return emitError(getModule().getLoc(), "scripts run one another more than ")
           << maxNesting << " deep";

  if (failed(requireWithinLimits(payload).checkAndReport()))
    return failure();

  Script guarded = clone();
  NamedSequenceOp sequence;
  guarded.getModule().walk([&](NamedSequenceOp candidate) {
    if (!sequence && candidate.getSymName() == entry && !candidate.isExternal())
      sequence = candidate;
  });
  if (!sequence)
    return emitError(getModule().getLoc(), "the script defines no sequence @")
           << entry;
  if (sequence.getNumArguments() != parameters.size() + 1)
    return emitError(sequence.getLoc(), "expected the sequence to take the "
                                        "payload and ")
           << parameters.size() << " parameters, but it has "
           << sequence.getNumArguments() << " arguments";
  if (failed(guardAlternatives(guarded.getModule(), sequence.getArgument(0))))
    return failure();

  insertHandleChecks(guarded.getModule());

  RaggedArray<transform::MappedValue> bindings;
  for (Attribute parameter : parameters)
    bindings.push_back(ArrayRef<transform::MappedValue>{parameter});
  return transform::applyTransforms(
      payload, sequence, bindings,
      transform::TransformOptions().enableExpensiveChecks(false),
      /*enforceToplevelTransformOp=*/false);
}

LogicalResult ascend::selectChip(ModuleOp module, StringRef chip) {
  if (failed(getChip(module, chip)))
    return failure();
  if (!chip.empty())
    module->setAttr(chipAttrName, StringAttr::get(module.getContext(), chip));
  return success();
}

void ascend::getScriptDialects(DialectRegistry &registry) {
  registry.insert<transform::TransformDialect, pdl::PDLDialect,
                  pdl_interp::PDLInterpDialect>();
}
