//===- Limits.cpp - How large a kernel may be -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Support/Limits.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

using namespace mlir;
using namespace mlir::ascend;

static DiagnosedSilenceableFailure
measure(Operation *parent, int64_t &ops, unsigned depth,
        function_ref<StringRef(Operation *)> findFault) {
  if (depth > maxNestingDepth)
    return emitSilenceableFailure(parent)
           << "loops and branches are nested more than " << maxNestingDepth
           << " deep";
  for (Region &region : parent->getRegions())
    for (Operation &op : region.getOps()) {
      if (++ops > maxKernelOps)
        return emitSilenceableFailure(&op)
               << "the kernel has more than " << maxKernelOps << " ops";
      if (StringRef fault = findFault ? findFault(&op) : ""; !fault.empty())
        return emitSilenceableFailure(&op)
               << "'" << op.getName() << "' " << fault;
      if (op.getNumRegions() == 0)
        continue;
      DiagnosedSilenceableFailure result =
          isa<ModuleOp>(parent) && isa<func::FuncOp>(op)
              ? requireWithinLimits(&op, findFault)
              : measure(&op, ops, depth + 1, findFault);
      if (!result.succeeded())
        return result;
    }
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure
ascend::requireWithinLimits(Operation *root,
                            function_ref<StringRef(Operation *)> findFault) {
  int64_t ops = 0;
  return measure(root, ops, /*depth=*/0, findFault);
}
