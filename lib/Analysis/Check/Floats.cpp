//===- Floats.cpp - Floats as integers that are ordered like them ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Floats.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

std::optional<int64_t> check::getRank(APFloat value) {
  bool isInexact = false;
  value.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven,
                &isInexact);
  if (value.isNaN())
    return firstNaN;
  int64_t magnitude = abs(value).bitcastToAPInt().getZExtValue();
  if (isInexact)
    return std::nullopt;
  return value.isNegative() ? -magnitude : magnitude;
}

int64_t check::getRankToTry(int64_t value) {
  constexpr int64_t firstNormal = 1 << 23;
  return std::abs(value) < firstNormal ? *getRank(APFloat(float(value)))
                                       : value;
}

static double getNumber(int64_t value, Type type) {
  if (type.isIntOrIndex())
    return value;
  return std::abs(value) >= firstNaN
             ? NAN
             : std::copysign(std::bit_cast<float>(uint32_t(std::abs(value))),
                             value);
}

static std::optional<double> compute(StringRef name, double a, double b) {
  return llvm::StringSwitch<std::optional<double>>(name)
      .Cases({"cast", "fptosi", "sitofp", "truncf"}, a)
      .Cases({"fptoui", "uitofp"}, a >= 0 ? std::optional(a) : std::nullopt)
      .Case("addf", a + b)
      .Case("subf", a - b)
      .Case("mulf", a * b)
      // A rank does not tell the two zeros apart, as a division would.
      .Case("divf", b != 0 ? std::optional(a / b) : std::nullopt)
      .Case("negf", -a)
      .Case("absf", std::abs(a))
      .Case("sqrt", std::sqrt(a))
      .Case("maxnumf", std::fmax(a, b))
      .Case("minnumf", std::fmin(a, b))
      .Case("maximumf", a > b || std::isnan(a) ? a : b)
      .Case("minimumf", a < b || std::isnan(a) ? a : b)
      .Default(std::nullopt);
}

std::optional<int64_t> check::computeWithFloats(Operation *op,
                                                ArrayRef<int64_t> operands) {
  std::optional<double> result =
      compute(op->getName().stripDialect(),
              getNumber(operands.front(), op->getOperand(0).getType()),
              getNumber(operands.back(), op->getOperands().back().getType()));
  if (!result)
    return std::nullopt;
  auto type = dyn_cast<FloatType>(op->getResult(0).getType());
  if (!type)
    return std::abs(*result) <= INT32_MAX ? std::optional(int64_t(*result))
                                          : std::nullopt;
  APFloat rounded(*result);
  bool isInexact = false;
  rounded.convert(type.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                  &isInexact);
  return getRank(rounded);
}
