//===- Numbers.h - Exact conversions between the element types ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SIMULATOR_NUMBERS_H
#define ASCEND_LIB_SIMULATOR_NUMBERS_H

#include "ascend/Simulator/HostArray.h"

#include <cmath>

namespace mlir::ascend::sim {

enum class Rounding : uint8_t { NearestEven, Down, Up, NearestAway, Zero, Odd };

/// As the vector unit does it, which gives +0 for -0.
double roundToWhole(double value, Rounding rounding);
/// Rounds to a value of `type`. Integers saturate, and NaN becomes zero.
double roundTo(DataType type, double value,
               Rounding rounding = Rounding::NearestEven);
/// The same from a 64-bit integer, which a double may not hold.
double roundIntegerTo(DataType type, int64_t value, bool isUnsigned,
                      Rounding rounding = Rounding::NearestEven);

/// Keeps the low bits of `value`, extended as `type`'s sign requires.
inline int64_t wrapTo(DataType type, int64_t value) {
  unsigned bits = type == DataType::Bool ? 1 : 8 * getSize(type);
  return isSigned(type) ? llvm::SignExtend64(value, bits)
                        : value & llvm::maskTrailingOnes<uint64_t>(bits);
}

/// Elements to and from the types in which they are computed. Floats round to
/// nearest even and saturate into integers; integers wrap around.
void load(DataType type, const char *from, float *to, int64_t count);
void load(DataType type, const char *from, int64_t *to, int64_t count);
void store(DataType type, const float *from, char *to, int64_t count);
void store(DataType type, const int64_t *from, char *to, int64_t count);

double loadReal(DataType type, const char *from);
/// `value` must be one that `type` can hold.
void storeReal(DataType type, double value, char *to);

/// Of two numbers, as the vector unit picks them: NaN wins, and -0 is below +0.
inline constexpr auto larger = [](auto a, auto b) {
  return a > b || std::isnan(a) || (a == b && std::signbit(b)) ? a : b;
};
inline constexpr auto smaller = [](auto a, auto b) {
  return a < b || std::isnan(a) || (a == b && std::signbit(a)) ? a : b;
};

/// How a number is scaled and stored as a byte: one word of a register or a
/// table.
struct Quantization {
  uint64_t word = 0;

  static Quantization get(float scale, int64_t offset, bool isSigned);
  /// The hardware uses the top 19 bits of a float.
  float getScale() const;
  /// Whether an integer is shifted to the right first.
  bool shifts() const { return word >> 36 & 1; }
  char apply(float value) const;
};

/// Converts elements as the Cast instruction does.
void convert(DataType fromType, const char *from, DataType toType, char *to,
             int64_t count, Rounding rounding = Rounding::NearestEven);

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_NUMBERS_H
