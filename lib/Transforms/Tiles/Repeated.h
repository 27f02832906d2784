//===- Repeated.h - Many executions of an op as a few instructions --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_TILES_REPEATED_H
#define ASCEND_LIB_TRANSFORMS_TILES_REPEATED_H

#include "ascend/Analysis/Accesses.h"
#include "mlir/IR/Builders.h"

#include <variant>

namespace mlir::ascend {

struct RepeatRequest {
  Operation *op;
  /// By operand number: how many bytes a tensor moves with each execution.
  SmallVector<int64_t, 4> strides;
  /// The most executions that there can be.
  int64_t times;
  /// The value of an integer, if it is one constant in all executions.
  function_ref<std::optional<int64_t>(Value)> getConstant;
  /// Whether an operand that is no tensor is the same in all executions.
  function_ref<bool(Value)> isUniform;
};

/// The instructions that stand for the executions: a longer count, repeats
/// under a mask (once for each column of 256 bytes), bursts or fractals.
class Repeated {
public:
  /// The caller has shown that the executions do not depend on one another.
  static std::optional<Repeated> plan(KernelAccesses &kernel,
                                      const RepeatRequest &request);

  int64_t getNumInstructions() const { return instructions.size(); }

  /// `operands` are those of the first execution. `times` is an i32 from one.
  void emit(OpBuilder &builder, ValueRange operands, OpFoldResult times) const;

  /// An operand of the op. A tensor may be moved by some bytes.
  struct Kept {
    unsigned operand;
    int64_t shift = 0;
  };
  /// `base + perTime * times`.
  struct Number {
    int64_t base = 0, perTime = 0;
    unsigned bits = 32;
  };
  struct Struct {
    Type type;
    SmallVector<Number, 7> fields;
  };
  struct Instruction {
    OperationName name;
    SmallVector<std::variant<Kept, Number, Struct>, 0> operands;
  };

private:
  Repeated(Operation *op, SmallVector<Instruction, 1> instructions)
      : op(op), instructions(std::move(instructions)) {}

  Operation *op;
  SmallVector<Instruction, 1> instructions;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_TILES_REPEATED_H
