//===- LoopCounter.h - The count that slots and event ids rotate on -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_SYNC_LOOPCOUNTER_H
#define ASCEND_LIB_TRANSFORMS_SYNC_LOOPCOUNTER_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

#include <map>

namespace mlir::ascend::sync {

/// i32 constants, each made once at the kernel's start.
class ConstantPool {
public:
  ConstantPool(RewriterBase &rewriter, func::FuncOp kernel)
      : rewriter(rewriter), kernel(kernel) {}
  Value get(int64_t value);

private:
  RewriterBase &rewriter;
  func::FuncOp kernel;
  DenseMap<int64_t, Value> constants;
};

/// Counts executions of a loop's body, across `nestLevels` enclosing loops.
/// Until `materialize`, which may replace those loops, its values are
/// stand-ins.
class LoopCounter {
public:
  LoopCounter(RewriterBase &rewriter, ConstantPool &constants, Operation *loop,
              unsigned nestLevels)
      : rewriter(rewriter), constants(constants), loop(loop),
        nestLevels(nestLevels) {}

  Value get();
  Value getConstant(int64_t value) { return constants.get(value); }
  /// `first + (count + ahead) mod period`, computed once at the body's start.
  Value getId(int first, int ahead, int period);
  /// The same for the final count, computed at the insertion point.
  Value getIdAfterLoop(int first, int ahead, int period);

  Operation *getOutermostLoop() const;
  /// The op after which the final count is known.
  Operation *getEnd();

  void materialize();

private:
  Value createId(Value count, int first, int ahead, int period);
  Value createStandIn();

  RewriterBase &rewriter;
  ConstantPool &constants;
  Operation *loop;
  unsigned nestLevels;
  Value current, last;
  /// The latest op of the arithmetic at the body's start.
  Operation *preamble = nullptr;
  std::map<std::tuple<int, int, int>, Value> ids;
};

} // namespace mlir::ascend::sync

#endif // ASCEND_LIB_TRANSFORMS_SYNC_LOOPCOUNTER_H
