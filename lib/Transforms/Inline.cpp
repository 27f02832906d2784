//===- Inline.cpp - Making a kernel one function --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/Inline.h"

#include "ascend/Support/Limits.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
class Inliner {
public:
  Inliner(ModuleOp module, SymbolTableCollection &symbols)
      : module(module), symbols(symbols) {}

  /// Checks that all calls below `function` can be inlined.
  DiagnosedSilenceableFailure check(func::FuncOp function, unsigned depth = 0);
  void inlineInto(RewriterBase &rewriter, func::FuncOp kernel);

private:
  func::FuncOp lookup(func::CallOp call) {
    if (!module)
      return nullptr;
    return symbols.lookupSymbolIn<func::FuncOp>(module, call.getCalleeAttr());
  }

  ModuleOp module;
  SymbolTableCollection &symbols;
  /// How many ops each function has once inlined; none while it is checked.
  DenseMap<Operation *, std::optional<int64_t>> sizes;
};
} // namespace

DiagnosedSilenceableFailure Inliner::check(func::FuncOp function,
                                           unsigned depth) {
  if (!function.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(function.front().back()))
    return emitSilenceableFailure(function)
           << "@" << function.getName()
           << " has unstructured control flow; use scf.for, scf.if and "
              "scf.while";
  sizes[function] = std::nullopt;
  int64_t size = 0;
  SmallVector<func::CallOp> calls;
  function.walk([&](Operation *op) {
    ++size;
    if (auto call = dyn_cast<func::CallOp>(op))
      calls.push_back(call);
  });

  for (func::CallOp call : calls) {
    func::FuncOp callee = lookup(call);
    if (!callee)
      return emitSilenceableFailure(call)
             << "cannot find @" << call.getCallee()
             << ": the kernel is not in a module that has it";
    if (callee.isExternal())
      continue;
    if (depth == maxCallDepth)
      return emitSilenceableFailure(call)
             << "calls are nested more than " << maxCallDepth << " deep";
    if (!sizes.contains(callee))
      if (auto result = check(callee, depth + 1); !result.succeeded())
        return result;
    if (!sizes[callee])
      return emitSilenceableFailure(call)
             << "@" << call.getCallee()
             << " is recursive and cannot be inlined";
    size += *sizes[callee];
    if (size > maxKernelOps)
      return emitSilenceableFailure(call)
             << "inlining would make more than " << maxKernelOps << " ops";
  }
  sizes[function] = size;
  return DiagnosedSilenceableFailure::success();
}

void Inliner::inlineInto(RewriterBase &rewriter, func::FuncOp kernel) {
  SmallVector<func::CallOp> calls;
  kernel.walk([&](func::CallOp call) { calls.push_back(call); });
  while (!calls.empty()) {
    func::CallOp call = calls.pop_back_val();
    func::FuncOp callee = lookup(call);
    if (callee.isExternal())
      continue;
    IRMapping mapping;
    mapping.map(callee.getArguments(), call.getOperands());
    rewriter.setInsertionPoint(call);
    for (Operation &op : callee.front().without_terminator())
      rewriter.clone(op, mapping)->walk([&](Operation *copy) {
        copy->setLoc(CallSiteLoc::get(copy->getLoc(), call.getLoc()));
        if (auto nested = dyn_cast<func::CallOp>(copy))
          calls.push_back(nested);
      });
    rewriter.replaceOp(call,
                       llvm::map_to_vector(callee.front().back().getOperands(),
                                           [&](Value result) {
                                             return mapping.lookup(result);
                                           }));
  }
}

DiagnosedSilenceableFailure
ascend::inlineCalls(RewriterBase &rewriter, func::FuncOp kernel,
                    ModuleOp module, SymbolTableCollection &symbols) {
  Inliner inliner(module, symbols);
  DiagnosedSilenceableFailure result = inliner.check(kernel);
  if (!result.succeeded())
    return result;
  inliner.inlineInto(rewriter, kernel);
  return requireWithinLimits(kernel);
}

void ascend::replaceContents(RewriterBase &rewriter, func::FuncOp kernel,
                             func::FuncOp copy) {
  Region &body = kernel.getBody();
  body.dropAllReferences();
  while (!body.empty())
    rewriter.eraseBlock(&body.back());
  rewriter.inlineRegionBefore(copy.getBody(), body, body.end());
  rewriter.modifyOpInPlace(kernel, [&] {
    kernel.getProperties() = copy.getProperties();
    kernel->setDiscardableAttrs(copy->getDiscardableAttrDictionary());
  });
}

DiagnosedSilenceableFailure ascend::rewriteCopy(
    RewriterBase &rewriter, func::FuncOp kernel,
    function_ref<DiagnosedSilenceableFailure(RewriterBase &, func::FuncOp)>
        rewrite) {
  if (auto result = requireWithinLimits(kernel); !result.succeeded())
    return result;
  OwningOpRef<func::FuncOp> copy = cast<func::FuncOp>(kernel->clone());
  IRRewriter untracked(kernel.getContext());
  DiagnosedSilenceableFailure result = rewrite(untracked, *copy);
  if (result.succeeded())
    replaceContents(rewriter, kernel, *copy);
  return result;
}
