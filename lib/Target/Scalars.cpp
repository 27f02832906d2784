//===- Scalars.cpp - The C++ of arith and math ops ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/Printer.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::ascend;

namespace {
/// How an op reads its integer operands.
enum Sign { Either, Signed, Unsigned };

/// `$0`, `$1`... are the operands, and the next number is the result's type.
struct Formula {
  StringRef text;
  Sign sign = Either;
  /// What `text` must be for NaN to come out right, if that differs.
  StringRef withNaN;
};
} // namespace

static std::optional<Formula> findFormula(StringRef key) {
  constexpr StringLiteral larger = "(($0 > $1) ? ($0) : ($1))";
  constexpr StringLiteral smaller = "(($0 < $1) ? ($0) : ($1))";
  constexpr StringLiteral cast = "static_cast<$1>($0)";
  static const llvm::StringMap<Formula> formulas = {
      {"arith.addi", {"$0 + $1"}},
      {"arith.subi", {"$0 - $1"}},
      {"arith.muli", {"$0 * $1"}},
      {"arith.divsi", {"$0 / $1", Signed}},
      {"arith.divui", {"$0 / $1", Unsigned}},
      {"arith.remsi", {"$0 % $1", Signed}},
      {"arith.remui", {"$0 % $1", Unsigned}},
      {"arith.ceildivsi", {"($0 + $1 - 1) / $1", Signed}},
      {"arith.ceildivui", {"$0 / $1 + ($0 % $1 != 0)", Unsigned}},
      {"arith.floordivsi",
       {"$0 / $1 - ($0 % $1 != 0 && ($0 < 0) != ($1 < 0))", Signed}},
      {"arith.andi", {"$0 & $1"}},
      {"arith.ori", {"$0 | $1"}},
      {"arith.xori", {"$0 ^ $1"}},
      {"arith.shli", {"$0 << $1"}},
      {"arith.shrsi", {"$0 >> $1", Signed}},
      {"arith.shrui", {"$0 >> $1", Unsigned}},
      {"arith.maxsi", {larger, Signed}},
      {"arith.maxui", {larger, Unsigned}},
      {"arith.minsi", {smaller, Signed}},
      {"arith.minui", {smaller, Unsigned}},
      {"arith.select", {"$0 ? $1 : $2"}},

      {"arith.cmpi eq", {"$0 == $1"}},
      {"arith.cmpi ne", {"$0 != $1"}},
      {"arith.cmpi slt", {"$0 < $1", Signed}},
      {"arith.cmpi sle", {"$0 <= $1", Signed}},
      {"arith.cmpi sgt", {"$0 > $1", Signed}},
      {"arith.cmpi sge", {"$0 >= $1", Signed}},
      {"arith.cmpi ult", {"$0 < $1", Unsigned}},
      {"arith.cmpi ule", {"$0 <= $1", Unsigned}},
      {"arith.cmpi ugt", {"$0 > $1", Unsigned}},
      {"arith.cmpi uge", {"$0 >= $1", Unsigned}},

      {"arith.addf", {"$0 + $1"}},
      {"arith.subf", {"$0 - $1"}},
      {"arith.mulf", {"$0 * $1"}},
      {"arith.divf", {"$0 / $1"}},
      {"arith.negf", {"-$0"}},
      {"arith.maximumf", {larger, Either, "($0 > $1 || $0 != $0) ? $0 : $1"}},
      {"arith.maxnumf", {larger, Either, "($0 > $1 || $1 != $1) ? $0 : $1"}},
      {"arith.minimumf", {smaller, Either, "($0 < $1 || $0 != $0) ? $0 : $1"}},
      {"arith.minnumf", {smaller, Either, "($0 < $1 || $1 != $1) ? $0 : $1"}},

      {"arith.cmpf false", {"false"}},
      {"arith.cmpf true", {"true"}},
      {"arith.cmpf ord", {"$0 == $0 && $1 == $1"}},
      {"arith.cmpf uno", {"$0 != $0 || $1 != $1"}},
      {"arith.cmpf oeq", {"$0 == $1"}},
      // pyasc's front end writes Python's `!=` as `one`.
      {"arith.cmpf one", {"$0 != $1"}},
      {"arith.cmpf olt", {"$0 < $1"}},
      {"arith.cmpf ole", {"$0 <= $1"}},
      {"arith.cmpf ogt", {"$0 > $1"}},
      {"arith.cmpf oge", {"$0 >= $1"}},
      {"arith.cmpf ueq", {"$0 == $1", Either, "!($0 < $1 || $0 > $1)"}},
      {"arith.cmpf une", {"$0 != $1"}},
      {"arith.cmpf ult", {"$0 < $1", Either, "!($0 >= $1)"}},
      {"arith.cmpf ule", {"$0 <= $1", Either, "!($0 > $1)"}},
      {"arith.cmpf ugt", {"$0 > $1", Either, "!($0 <= $1)"}},
      {"arith.cmpf uge", {"$0 >= $1", Either, "!($0 < $1)"}},

      {"arith.extsi", {cast}},
      {"arith.extui", {cast, Unsigned}},
      {"arith.trunci", {cast}},
      {"arith.index_cast", {cast}},
      {"arith.index_castui", {cast, Unsigned}},
      {"arith.extf", {cast}},
      {"arith.truncf", {cast}},
      {"arith.sitofp", {cast}},
      {"arith.uitofp", {cast, Unsigned}},
      {"arith.fptosi", {cast}},
      {"arith.fptoui", {cast}},
      {"arith.bitcast", {"*reinterpret_cast<$1*>(&$0)"}},

      {"math.absf", {"($0 > static_cast<$1>(0)) ? $0 : -$0"}},
      {"math.copysign",
       {"(($0 < 0 && $1 > 0) || ($0 > 0 && $1 < 0)) ? -$0 : $0"}},
      {"math.fma", {"$0 * $1 + $2"}},
      {"math.sqrt", {"sqrt($0)"}},
      {"math.atan2", {"AscendC::Atan2($0, $1)"}},
      {"math.ceil", {"AscendC::Ceil($0)"}},
      {"math.cos", {"AscendC::Cos($0)"}},
      {"math.erf", {"AscendC::Erf($0)"}},
      {"math.exp", {"AscendC::Exp($0)"}},
      {"math.exp2", {"AscendC::Exp($0 * Log(2))"}},
      {"math.floor", {"AscendC::Floor($0)"}},
      {"math.log", {"AscendC::Log($0)"}},
      {"math.log2", {"AscendC::Log2($0)"}},
      {"math.round", {"AscendC::Round($0)"}},
      {"math.rsqrt", {"AscendC::Rsqrt($0)"}},
      {"math.sin", {"AscendC::Sin($0)"}},
  };
  auto found = formulas.find(key);
  if (found == formulas.end())
    return std::nullopt;
  return found->second;
}

static std::optional<Formula> findFormula(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return findFormula(
        (name + " " + stringifyEnum(compare.getPredicate())).str());
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    return findFormula(
        (name + " " + stringifyEnum(compare.getPredicate())).str());
  // The scalar unit has no casts of bf16; the library has, to and from float.
  if ((isa<arith::ExtFOp>(op) && op->getOperand(0).getType().isBF16()) ||
      (isa<arith::TruncFOp>(op) && op->getOperand(0).getType().isF32() &&
       op->getResult(0).getType().isBF16()))
    return Formula{"AscendC::Cast($0)"};
  return findFormula(name);
}

std::string ascend::readInteger(Printer &printer, Value value,
                                bool asUnsigned) {
  // In C++ an index is unsigned, and every other integer of arith is signed.
  Type type = value.getType();
  if (!type.isIntOrIndex() || type.isInteger(1) || type.isIndex() == asUnsigned)
    return printer.name(value);
  return "static_cast<" +
         (asUnsigned ? printer.type(type, asUnsigned) : "int32_t") + ">(" +
         printer.name(value) + ")";
}

static void printFormula(Printer &printer, OpResult result, Formula formula) {
  // pyasc ignores signs and NaN. Its spelling is kept only where that cannot
  // matter: for a result that nothing reads.
  if (result.use_empty())
    formula = {formula.text};

  Operation *op = result.getOwner();
  SmallVector<std::string> arguments;
  for (Value operand : op->getOperands())
    arguments.push_back(
        formula.sign == Either
            ? printer.name(operand)
            : readInteger(printer, operand, formula.sign == Unsigned));
  arguments.push_back(printer.type(result.getType(), isa<arith::FPToUIOp>(op)));
  printer.os << printer.declare(result) << " = "
             << substitute(formula.withNaN.empty() ? formula.text
                                                   : formula.withNaN,
                           arguments);
}

static void printWideProduct(Printer &printer, arith::MulUIExtendedOp op) {
  Type type = op.getLow().getType();
  if (!type.isInteger(16) && !type.isInteger(32)) {
    printer.refuse() << "is translated only for i16 and i32";
    return;
  }
  printFormula(printer, op->getResult(0), {"$0 * $1", Unsigned});
  printer.os << ";\n";
  printFormula(
      printer, op->getResult(1),
      {type.isInteger(16)
           ? "(static_cast<uint32_t>($0) * static_cast<uint32_t>($1)) >> 16"
           : "(static_cast<uint64_t>($0) * static_cast<uint64_t>($1)) >> 32",
       Unsigned});
}

bool ascend::printScalarOp(Printer &printer, Operation *op) {
  if (auto product = dyn_cast<arith::MulUIExtendedOp>(op)) {
    printWideProduct(printer, product);
    return true;
  }
  std::optional<Formula> formula = findFormula(op);
  if (!formula)
    return false;
  auto narrow = dyn_cast<arith::TruncFOp>(op);
  if (narrow &&
      narrow.getRoundingmode().value_or(arith::RoundingMode::to_nearest_even) !=
          arith::RoundingMode::to_nearest_even)
    printer.refuse() << "has a rounding mode that a C++ cast does not have";
  // A constant cannot be read through a pointer to a mutable type.
  if (isa<arith::BitcastOp>(op) &&
      matchPattern(op->getOperand(0), m_Constant()))
    formula->text = "*reinterpret_cast<const $1*>(&$0)";
  printFormula(printer, op->getResult(0), *formula);
  return true;
}
