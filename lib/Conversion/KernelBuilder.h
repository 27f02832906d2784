//===- KernelBuilder.h - Writing scalar code, loops and buffers -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_CONVERSION_KERNELBUILDER_H
#define ASCEND_LIB_CONVERSION_KERNELBUILDER_H

#include "ascend/Dialect/AscendC/AscendCEnums.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/DenseMap.h"

namespace mlir::ascend::tiles {

class KernelBuilder;

/// Loops over rows or fractals are unrolled up to this many iterations.
inline constexpr int64_t maxUnrolled = 16;

/// An i32 of the kernel. Arithmetic on it emits code only for what is not known
/// at compile time, so one routine serves whole tiles and tails alike.
class Index {
public:
  /*implicit*/ Index(int64_t constant = 0)
      : least(constant), most(constant), factor(std::abs(constant)) {}
  /// `value` lies from `least` to `most`, and is a multiple of `factor`.
  Index(KernelBuilder &builder, Value value, int64_t least = INT32_MIN,
        int64_t most = INT32_MAX, int64_t factor = 1);

  int64_t getLeast() const { return least; }
  int64_t getMost() const { return most; }
  bool isConstant() const { return least == most; }
  /// The same number, which the caller knows not to be below `bound`.
  Index knownAtLeast(int64_t bound) const;

  /// True only if the two are known to be equal.
  friend bool operator==(const Index &a, const Index &b);
  friend Index operator+(const Index &a, const Index &b);
  friend Index operator-(const Index &a, const Index &b);
  friend Index operator*(const Index &a, const Index &b);
  /// These round down. The divisor is positive.
  friend Index operator/(const Index &a, const Index &b);
  friend Index operator%(const Index &a, const Index &b);
  friend Index min(const Index &a, const Index &b);
  friend Index max(const Index &a, const Index &b);

private:
  friend class KernelBuilder;
  template <typename Op>
  static Index compute(const Index &a, const Index &b, int64_t least,
                       int64_t most, int64_t factor);

  KernelBuilder *builder = nullptr;
  Value value;
  int64_t least, most, factor;
};

Index ceilDiv(const Index &a, const Index &b);
Index roundUp(const Index &a, int64_t unit);

/// An operand of an instruction, or a field of its parameters.
struct Argument {
  /*implicit*/ Argument(Value value) : value(value) {}
  /*implicit*/ Argument(Index number) : number(number) {}
  /*implicit*/ Argument(int64_t number) : number(number) {}

  Value value;
  Index number;
};

/// Rows of consecutive elements, in global or in local memory.
struct Tile {
  Value tensor;
  Index rows, columns;
  /// Elements from the start of one row to the start of the next.
  Index pitch;
};

Type getElementType(Value tensor);
int64_t getElementBytes(Value tensor);
/// How many elements of `tensor` fill a block.
int64_t getBlockLanes(Value tensor);

class KernelBuilder : public ImplicitLocOpBuilder {
public:
  /// Inserts at the end of `entry`, and constants at its start.
  KernelBuilder(Location loc, Block *entry);

  Value get(const Argument &argument);
  Value getConstant(TypedAttr constant);
  Value getFlag(bool flag) { return getConstant(getBoolAttr(flag)); }
  /// Whether some constant did not fit in an i32.
  bool hasOverflowed() const { return overflowed; }

  void emit(StringRef name, ArrayRef<Argument> operands,
            ArrayRef<NamedAttribute> attributes = {});
  template <typename Op>
  void emit(ArrayRef<Argument> operands,
            ArrayRef<NamedAttribute> attributes = {}) {
    emit(Op::getOperationName(), operands, attributes);
  }
  /// A parameter struct. `enumField` is the type of its enum, if it has one.
  Value construct(Type type, ArrayRef<Argument> fields,
                  std::pair<StringRef, Type> enumField = {});
  template <typename Struct>
  Value construct(ArrayRef<Argument> fields) {
    return construct(getType<Struct>(), fields);
  }

  Value allocate(ascendc::TPosition position, Type element, int64_t count);
  /// The local or global tensor that starts `offset` elements into `tensor`.
  Value at(Value tensor, const Index &offset);
  Value reinterpret(Value tensor, Type element);

  void loop(const Index &first, const Index &end, const Index &step,
            function_ref<void(Index)> body);
  /// The same from 0 in steps of 1, and unrolled if it is short.
  void repeat(const Index &count, function_ref<void(Index)> body);
  /// Covers `total` by pieces of at most `limit`, given as a start and a
  /// length.
  void forEachPiece(const Index &total, int64_t limit,
                    function_ref<void(Index, Index)> body);
  void ifPositive(const Index &number, function_ref<void()> body);
  void ifElse(Value condition, function_ref<void()> ifTrue,
              function_ref<void()> ifFalse = nullptr);
  /// Whether all loops between `block` and here are in their first iteration.
  Value isFirstIteration(Block *block);

private:
  Block *entry;
  DenseMap<Attribute, Value> constants;
  bool overflowed = false;
};

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_KERNELBUILDER_H
