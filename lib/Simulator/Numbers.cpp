//===- Numbers.cpp - Exact conversions between the element types ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Numbers.h"

#include <bit>
#include <cmath>
#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using std::bit_cast;

// The 16-bit conversions have no branches, so that their loops vectorize.

static float widenHalf(uint16_t half) {
  uint32_t magnitude = uint32_t(half & 0x7fff) << 13;
  uint32_t normal = magnitude + (112u << 23);
  uint32_t special = magnitude | 0x7f800000;
  uint32_t subnormal =
      bit_cast<uint32_t>(bit_cast<float>(normal + (1u << 23)) - 0x1p-14f);
  uint32_t bits = magnitude >= 0x0f800000  ? special
                  : magnitude < 0x00800000 ? subnormal
                                           : normal;
  return bit_cast<float>(bits | uint32_t(half & 0x8000) << 16);
}

static uint16_t narrowToHalf(float value) {
  uint32_t bits = bit_cast<uint32_t>(value);
  int32_t magnitude = bits & 0x7fffffff;
  uint32_t normal =
      (magnitude - (112u << 23) + 0xfff + ((magnitude >> 13) & 1)) >> 13;
  // Adding one half lets the hardware round at a subnormal's last place.
  uint32_t subnormal =
      bit_cast<uint32_t>(bit_cast<float>(magnitude) + 0.5f) - (126u << 23);
  uint32_t special = magnitude > 0x7f800000 ? 0x7e00 : 0x7c00;
  uint32_t half = magnitude >= (143 << 23)  ? special
                  : magnitude < (113 << 23) ? subnormal
                                            : normal;
  return half | (bits >> 16 & 0x8000);
}

static float widenBFloat(uint16_t bits) {
  return bit_cast<float>(uint32_t(bits) << 16);
}

static uint16_t narrowToBFloat(float value) {
  uint32_t bits = bit_cast<uint32_t>(value);
  return (std::isnan(value) ? bits | 0x400000
                            : bits + 0x7fff + (bits >> 16 & 1)) >>
         16;
}

/// Calls `function` with a value of the C++ type that stores `type`.
template <typename Function>
static void withStorageType(DataType type, Function function) {
  switch (type) {
  case DataType::I8:
    return function(int8_t());
  case DataType::Bool:
  case DataType::U8:
    return function(uint8_t());
  case DataType::I16:
    return function(int16_t());
  case DataType::U16:
  case DataType::F16:
  case DataType::BF16:
    return function(uint16_t());
  case DataType::I32:
    return function(int32_t());
  case DataType::U32:
    return function(uint32_t());
  case DataType::I64:
    return function(int64_t());
  case DataType::U64:
    return function(uint64_t());
  case DataType::F32:
    return function(float());
  case DataType::F64:
    return function(double());
  }
}

/// Maps elements between places that need not be aligned.
template <typename From, typename To, typename Function>
static void mapElements(const void *from, void *to, int64_t count,
                        Function function) {
  for (int64_t i = 0; i < count; ++i) {
    From source;
    std::memcpy(&source, static_cast<const char *>(from) + i * sizeof(From),
                sizeof(From));
    To result = static_cast<To>(function(source));
    std::memcpy(static_cast<char *>(to) + i * sizeof(To), &result, sizeof(To));
  }
}

template <typename To>
static void loadAs(DataType type, const char *from, To *to, int64_t count) {
  if constexpr (std::is_floating_point_v<To>) {
    if (type == DataType::F16)
      return mapElements<uint16_t, To>(from, to, count,
                                       [](uint16_t x) { return widenHalf(x); });
    if (type == DataType::BF16)
      return mapElements<uint16_t, To>(
          from, to, count, [](uint16_t x) { return widenBFloat(x); });
  }
  withStorageType(type, [&]<typename T>(T) {
    mapElements<T, To>(from, to, count, std::identity());
  });
}

void sim::load(DataType type, const char *from, float *to, int64_t count) {
  loadAs(type, from, to, count);
}

void sim::load(DataType type, const char *from, int64_t *to, int64_t count) {
  loadAs(type, from, to, count);
}

double sim::loadReal(DataType type, const char *from) {
  double value;
  loadAs(type, from, &value, 1);
  return value;
}

void sim::store(DataType type, const float *from, char *to, int64_t count) {
  if (type == DataType::F16)
    return mapElements<float, uint16_t>(
        from, to, count, [](float x) { return narrowToHalf(x); });
  if (type == DataType::BF16)
    return mapElements<float, uint16_t>(
        from, to, count, [](float x) { return narrowToBFloat(x); });
  if (type == DataType::F32)
    return mapElements<float, float>(from, to, count, std::identity());
  for (int64_t i = 0; i < count; ++i)
    storeReal(type, roundTo(type, from[i]), to + i * getSize(type));
}

void sim::store(DataType type, const int64_t *from, char *to, int64_t count) {
  withStorageType(type, [&]<typename T>(T) {
    mapElements<int64_t, T>(from, to, count, std::identity());
  });
}

void sim::storeReal(DataType type, double value, char *to) {
  if (type == DataType::F16 || type == DataType::BF16) {
    float single = value;
    return store(type, &single, to, 1);
  }
  withStorageType(type, [&]<typename T>(T) {
    // The largest 64-bit integers round up, out of range, as doubles.
    constexpr T largest = std::numeric_limits<T>::max();
    T stored = std::is_integral_v<T> && value >= double(largest)
                   ? largest
                   : static_cast<T>(value);
    std::memcpy(to, &stored, sizeof(T));
  });
}

template <typename Real>
static Real roundReal(Real value, Rounding rounding) {
  switch (rounding) {
  case Rounding::NearestEven:
    return std::rint(value);
  case Rounding::Down:
    return std::floor(value);
  case Rounding::Up:
    return std::ceil(value);
  case Rounding::NearestAway:
    return std::round(value);
  case Rounding::Zero:
    return std::trunc(value);
  case Rounding::Odd:
    Real below = std::floor(value);
    return std::fmod(below, 2) != 0 ? below : std::ceil(value);
  }
  llvm_unreachable("covered switch");
}

double sim::roundToWhole(double value, Rounding rounding) {
  return roundReal(value, rounding) + 0.0;
}

template <typename Real>
static double roundToFloat(DataType type, Real value, Rounding rounding) {
  if (value == 0 || !std::isfinite(value) || type == DataType::F64)
    return value;
  int precision = type == DataType::F16 ? 11 : type == DataType::BF16 ? 8 : 24;
  int maxExponent = type == DataType::F16 ? 15 : 127;
  int lastPlace = std::max(std::ilogb(value), 1 - maxExponent) - precision + 1;
  Real rounded =
      std::ldexp(roundReal(std::ldexp(value, -lastPlace), rounding), lastPlace);
  double largest = std::ldexp(2 - std::ldexp(1.0, 1 - precision), maxExponent);
  if (std::abs(rounded) <= largest)
    return rounded;
  bool staysFinite = rounding == Rounding::Zero || rounding == Rounding::Odd ||
                     rounding == (value > 0 ? Rounding::Down : Rounding::Up);
  return std::copysign(staysFinite ? largest : HUGE_VAL, double(value));
}

static std::pair<int64_t, uint64_t> getLimits(DataType type) {
  unsigned bits = type == DataType::Bool ? 1 : 8 * getSize(type);
  if (isSigned(type))
    return {llvm::minIntN(bits), llvm::maxIntN(bits)};
  return {0, llvm::maxUIntN(bits)};
}

double sim::roundTo(DataType type, double value, Rounding rounding) {
  if (type == DataType::F32 && rounding == Rounding::NearestEven)
    return static_cast<float>(value);
  if (isFloat(type))
    return roundToFloat(type, value, rounding);
  auto [least, most] = getLimits(type);
  return std::isnan(value)
             ? 0
             : std::clamp<double>(roundReal(value, rounding), least, most);
}

double sim::roundIntegerTo(DataType type, int64_t value, bool isUnsigned,
                           Rounding rounding) {
  if (llvm::isInt<53>(value) && (value >= 0 || !isUnsigned))
    return roundTo(type, value, rounding);
  using Wide = long double;
  return roundToFloat(type, isUnsigned ? Wide(uint64_t(value)) : Wide(value),
                      rounding);
}

static constexpr unsigned offsetPlace = 37, offsetBits = 9, signPlace = 46;

Quantization Quantization::get(float scale, int64_t offset, bool isSigned) {
  return {bit_cast<uint32_t>(scale) |
          (offset & llvm::maskTrailingOnes<uint64_t>(offsetBits))
              << offsetPlace |
          uint64_t(isSigned) << signPlace};
}

float Quantization::getScale() const {
  return bit_cast<float>(uint32_t(word) & 0xffffe000);
}

char Quantization::apply(float value) const {
  double scaled =
      std::clamp<double>(roundTo(DataType::I16, value * getScale()),
                         llvm::minIntN(offsetBits), llvm::maxIntN(offsetBits));
  return int(
      roundTo(word >> signPlace & 1 ? DataType::I8 : DataType::U8,
              scaled + llvm::SignExtend64<offsetBits>(word >> offsetPlace)));
}

static void convertOne(DataType fromType, const char *from, DataType toType,
                       char *to, Rounding rounding) {
  if (isFloat(fromType))
    return storeReal(toType,
                     roundTo(toType, loadReal(fromType, from), rounding), to);
  int64_t value;
  load(fromType, from, &value, 1);
  if (isFloat(toType))
    return storeReal(
        toType,
        roundIntegerTo(toType, value, fromType == DataType::U64, rounding), to);
  auto [least, most] = getLimits(toType);
  value = value < 0 && isSigned(fromType) ? std::max(value, least)
                                          : std::min<uint64_t>(value, most);
  store(toType, &value, to, 1);
}

void sim::convert(DataType fromType, const char *from, DataType toType,
                  char *to, int64_t count, Rounding rounding) {
  int64_t fromSize = getSize(fromType), toSize = getSize(toType);
  bool fitsFloat = fromSize <= 2 || fromType == DataType::F32;
  if (!fitsFloat || !isFloat(toType) || rounding != Rounding::NearestEven) {
    for (int64_t i = 0; i < count; ++i)
      convertOne(fromType, from + i * fromSize, toType, to + i * toSize,
                 rounding);
    return;
  }
  constexpr int64_t chunk = 256;
  float values[chunk];
  for (int64_t i = 0; i < count; i += chunk) {
    int64_t length = std::min(chunk, count - i);
    load(fromType, from + i * fromSize, values, length);
    store(toType, values, to + i * toSize, length);
  }
}
