//===- Instruction.h - The scalar ops that have an instruction ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_INSTRUCTION_H
#define ASCEND_LIB_CONVERSION_INSTRUCTION_H

#include "ascend/Dialect/AscendC/AscendCEnums.h"
#include "mlir/IR/Operation.h"

namespace mlir {
class RewriterBase;
} // namespace mlir

namespace mlir::ascend::tiles {

enum class Opcode : uint8_t {
  // These take operands that are broadcast along rows or columns.
  Copy,
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  // These do not.
  And,
  Or,
  Not,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  Abs,
  Exp,
  Ln,
  Sqrt,
  Cast,
  Compare,
  Select,
};

struct Instruction {
  Opcode opcode = Opcode::Copy;
  ascendc::RoundMode rounding = ascendc::RoundMode::CAST_NONE;
  ascendc::CMPMODE predicate = ascendc::CMPMODE::EQ;

  bool broadcastsOperands() const { return opcode <= Opcode::Min; }
  bool isShift() const {
    return opcode >= Opcode::ShiftLeft && opcode <= Opcode::ShiftRightUnsigned;
  }
  /// Whether the operand at `position` may be a scalar of `type`.
  bool takesScalar(unsigned position, Type type) const;
};

/// Whether tensors of `type` can be loaded and stored.
bool isStorable(Type type);
inline bool isMask(Type type) { return type.isInteger(1); }

/// The instruction that does `op` to each element, if there is one.
std::optional<Instruction> selectInstruction(Operation *op);

/// Rewrites the ops of `body` into ones that have an instruction, as far as
/// that is possible.
void legalizeScalars(Block &body);

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_INSTRUCTION_H
