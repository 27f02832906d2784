//===- FromLinalg.cpp - The built-in script that lowers linalg ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Schedules/FromLinalg.h"

#include "Conversion/Refusal.h"
#include "ascend/Conversion/FromLinalg.h"
#include "ascend/Schedules/Script.h"
#include "ascend/TransformOps/LinalgOps.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::ascend;

StringRef ascend::getFromLinalgScript() {
  return
#include "Schedules/FromLinalg.mlir.inc"
      ;
}

DiagnosedSilenceableFailure
ascend::runFromLinalg(RewriterBase &rewriter, ArrayRef<Operation *> roots,
                      std::optional<int64_t> cores,
                      SetVector<func::FuncOp> &kernels) {
  if (auto status = findTensorFunctions(roots, kernels); !status.succeeded())
    return status;
  MLIRContext *context = rewriter.getContext();
  FailureOr<Script> script =
      Script::parse(getFromLinalgScript(), "FromLinalg.mlir", context);
  if (failed(script))
    return DiagnosedSilenceableFailure::definiteFailure();
  script->getModule().walk([&](PlanTilesOp plan) { plan.setCores(cores); });

  auto run = [&](RewriterBase &, func::FuncOp copy, tiles::Refusal &refuse) {
    // An error of the script becomes a refusal, which the caller may silence.
    ScopedDiagnosticHandler handler(
        context, [&, thread = llvm::get_threadid()](Diagnostic &error) {
          if (error.getSeverity() != DiagnosticSeverity::Error ||
              llvm::get_threadid() != thread)
            return failure();
          (void)refuse(error.getLocation(), error.str());
          return success();
        });
    // The script consumes the function, which must not be its root for that.
    OwningOpRef<ModuleOp> holder = ModuleOp::create(copy.getLoc());
    holder->push_back(copy);
    LogicalResult result = script->run(*holder);
    copy->remove();
    return result;
  };
  return tiles::rewriteAllOrNone(rewriter, kernels.getArrayRef(), run);
}

DiagnosedSilenceableFailure
FromLinalgOp::apply(transform::TransformRewriter &rewriter,
                    transform::TransformResults &results,
                    transform::TransformState &state) {
  SetVector<func::FuncOp> kernels;
  auto status = runFromLinalg(rewriter, getDistinctOps(state, getTarget()),
                              getCores(), kernels);
  if (status.succeeded())
    results.set(cast<OpResult>(getKernels()), kernels);
  return status;
}
