//===- Describer.h - The vocabulary in which models are written -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_MODELS_DESCRIBER_H
#define ASCEND_LIB_MODELS_DESCRIBER_H

#include "Model.h"
#include "Size.h"
#include "mlir/IR/Operation.h"

namespace mlir::ascend {

/// The size of one element of a tensor or of what a pointer points at, if that
/// is a whole number of bytes.
std::optional<int64_t> getElementBytes(Type type);

/// Builds the Behavior of one op. Operands are named by position. A question
/// with no answer (a size that is no integer, a struct without that field)
/// makes the op opaque and returns something harmless, so models need no error
/// handling.
class Describer {
public:
  /// Runs `model` on `op`. With no memo in `query` it does not look beyond the
  /// op itself, and assumes the worst.
  Describer(Operation *op, const Model &model, const BehaviorQuery &query);

  Operation *const op;
  const Chip &chip;
  Behavior behavior;
  /// Set by the models of elementwise ops in count form.
  std::optional<Elementwise> elementwise;

  // Questions.

  unsigned last() const { return op->getNumOperands() - 1; }
  /// An operand that is passed as an unsigned integer of this width. Counts,
  /// which have 32 bits, keep their sign: a negative one touches nothing.
  Size integer(unsigned operand, unsigned bits = 32);
  /// The same for a bool.
  Size boolean(unsigned operand) { return integer(operand, 1); }
  /// A field of the parameter struct that is this operand.
  Size field(unsigned operand, StringRef name);
  int64_t elementBytes(unsigned operand);
  std::optional<Memory> memory(unsigned operand) const;
  /// Whether the register may be out of its default mode.
  bool mayBeInMode(State mode);

  // Steps.

  void scalar(int64_t cycles);
  void work(Pipe pipe, Size work, int64_t perCycle, int64_t minCycles,
            int64_t latency);
  void vector(VectorClass kind, Size repeats, int64_t elementBytes);
  void transfer(Memory from, Memory to, Size bytes);
  void barrier(Pipe pipe);
  /// A flag that is used only when `condition` is positive.
  void flag(Pipe from, Pipe to, Size condition = 1);

  // Accesses, made by the latest step. With no bytes given, any from the
  // tensor's start on may be touched.

  Access &read(unsigned operand, const std::optional<Bytes> &bytes);
  Access &write(unsigned operand, const std::optional<Bytes> &bytes);
  Access &scratch(unsigned operand, const std::optional<Bytes> &bytes);

  /// Makes the op opaque unless `condition` holds.
  void require(bool condition) { behavior.opaque |= !condition; }
  /// Makes the op opaque if the operand is known to lie elsewhere.
  void requireIn(unsigned operand, Memory expected) {
    require(memory(operand).value_or(expected) == expected);
  }

private:
  Size convert(Value value, unsigned bits);
  Size getSymbol(Symbol symbol);
  Mutation getMutationOf(Value object);
  Access &access(unsigned operand, const std::optional<Bytes> &bytes);

  const BehaviorQuery &query;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_MODELS_DESCRIBER_H
