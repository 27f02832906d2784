//===- Common.h - What the handlers of several families share -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SIMULATOR_OPS_COMMON_H
#define ASCEND_LIB_SIMULATOR_OPS_COMMON_H

#include "Simulator/Compiler.h"
#include "ascend/Dialect/AscendC/AscendCEnums.h"

namespace mlir::ascend::sim {

inline constexpr int64_t halvesPerBlock = blockBytes / 2;

/// `index * size`, saturated so far from overflow that a few may be added.
inline int64_t getOffset(int64_t index, int64_t size) {
  constexpr int64_t limit = int64_t(1) << 56;
  int64_t product;
  if (llvm::MulOverflow(index, size, product))
    return limit;
  return std::clamp(product, -limit, limit);
}

/// The registers of some fields of the next operand.
template <typename... Names>
std::array<Reg, sizeof...(Names)> takeFields(Compiler &c, Names... names) {
  StructOperand params = c.takeStruct();
  std::array<Reg, sizeof...(Names)> fields = {params[names]...};
  c.require(!llvm::is_contained(fields, 0u),
            "it does not know its kind of parameters");
  return fields;
}

// Scalars.cpp

/// Converts a scalar as C++ does.
Register castScalar(const Register &value, DataType from, DataType to);
/// The bits of a scalar once it is converted to `type`.
uint64_t getBits(const Register &value, DataType from, DataType type);
Register loadScalar(DataType type, const void *bytes);
std::optional<Register> getConstant(Attribute value, DataType type);
/// That of the op's `roundMode`.
Rounding getRounding(Compiler &c);

// Structs.cpp

/// Whether a pointer is to variables or structs, and not into a memory.
bool pointsAtRegisters(Type type);

/// The first `count` variables that a pointer points at; none, and a fault, if
/// it has fewer.
ArrayRef<Register> getVariables(Core &core, Reg pointer, int64_t count);

// Tensors.cpp

/// In bytes, or in registers for a pointer to them.
int64_t getElementSize(Compiler &c, Value tensor);
Memory getLocalMemory(Compiler &c, ascendc::TPosition position);
void compileGetValue(Compiler &c);
void emitSetValue(Compiler &c, TensorOperand tensor, Reg index,
                  ScalarOperand value);

// Copies.cpp

/// The two ends of a copy, and the pipe between them.
struct Route {
  TensorOperand dst, src;
  Pipe pipe;
};
Route takeRoute(Compiler &c);
/// Writes the bytes at `from`, if there are any, atomically if that is the
/// mode.
void deliver(Core &core, const Route &route, View &dst, int64_t offset,
             const char *from, int64_t bytes);
/// Repeats the element in the low bytes of `bits`.
void fill(char *to, int64_t bytes, uint64_t bits, int64_t elementSize);

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_OPS_COMMON_H
