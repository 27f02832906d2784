//===- Instruction.cpp - The scalar ops that have an instruction ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Instruction.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using ascendc::CMPMODE;
using ascendc::RoundMode;

bool Instruction::takesScalar(unsigned position, Type type) const {
  if (broadcastsOperands())
    return true;
  if (opcode == Opcode::Select)
    return position == 2 && isa<FloatType>(type);
  return position == 1 &&
         (isShift() || opcode == Opcode::Compare || opcode == Opcode::Not);
}

bool tiles::isStorable(Type type) {
  return type.isF16() || type.isBF16() || type.isF32() ||
         type.isSignlessInteger(32);
}

/// NE goes unused: on the chip it is false for NaN, unlike C's `!=`.
static std::optional<CMPMODE> getMode(arith::CmpFPredicate predicate) {
  switch (predicate) {
  case arith::CmpFPredicate::OLT:
    return CMPMODE::LT;
  case arith::CmpFPredicate::OGT:
    return CMPMODE::GT;
  case arith::CmpFPredicate::OEQ:
    return CMPMODE::EQ;
  case arith::CmpFPredicate::OLE:
    return CMPMODE::LE;
  case arith::CmpFPredicate::OGE:
    return CMPMODE::GE;
  default:
    return std::nullopt;
  }
}

std::optional<Instruction> tiles::selectInstruction(Operation *op) {
  if (op->getNumOperands() == 0 || op->getNumResults() != 1)
    return std::nullopt;
  Type from = op->getOperands().back().getType();
  Type to = op->getResult(0).getType();
  bool isFloat = from.isF16() || from.isF32();
  bool isInteger = from.isSignlessInteger(32);

  using Result = std::optional<Instruction>;
  auto only = [](bool condition, Opcode opcode,
                 RoundMode rounding = RoundMode::CAST_NONE) {
    return [=](Operation *) {
      return condition ? Result({opcode, rounding}) : std::nullopt;
    };
  };
  auto rounds = [&](RoundMode mode) {
    return only(from.isF32(), Opcode::Cast, mode);
  };
  bool isNumber = isFloat || isInteger;
  return TypeSwitch<Operation *, Result>(op)
      .Case<arith::AddFOp, arith::AddIOp>(only(isNumber, Opcode::Add))
      .Case<arith::SubFOp, arith::SubIOp>(only(isNumber, Opcode::Sub))
      .Case<arith::MulFOp, arith::MulIOp>(only(isNumber, Opcode::Mul))
      .Case<arith::DivFOp>(only(isFloat, Opcode::Div))
      .Case<arith::MaximumFOp, arith::MaxSIOp>(only(isNumber, Opcode::Max))
      .Case<arith::MinimumFOp, arith::MinSIOp>(only(isNumber, Opcode::Min))
      .Case<arith::AndIOp>(only(isInteger || isMask(from), Opcode::And))
      .Case<arith::OrIOp>(only(isInteger || isMask(from), Opcode::Or))
      .Case<arith::XOrIOp>(
          only(isMask(from) && matchPattern(op->getOperands().back(), m_One()),
               Opcode::Not))
      .Case<arith::ShLIOp>(only(isInteger, Opcode::ShiftLeft))
      .Case<arith::ShRSIOp>(only(isInteger, Opcode::ShiftRight))
      .Case<arith::ShRUIOp>(only(isInteger, Opcode::ShiftRightUnsigned))
      .Case<math::AbsFOp>(only(isFloat, Opcode::Abs))
      .Case<math::ExpOp>(only(isFloat, Opcode::Exp))
      .Case<math::LogOp>(only(isFloat, Opcode::Ln))
      .Case<math::SqrtOp>(only(isFloat, Opcode::Sqrt))
      .Case<math::FloorOp>(rounds(RoundMode::CAST_FLOOR))
      .Case<math::CeilOp>(rounds(RoundMode::CAST_CEIL))
      .Case<math::RoundOp>(rounds(RoundMode::CAST_ROUND))
      .Case<math::RoundEvenOp>(rounds(RoundMode::CAST_RINT))
      .Case<math::TruncOp>(rounds(RoundMode::CAST_TRUNC))
      .Case<arith::ExtFOp>(only(isStorable(from) && to.isF32(), Opcode::Cast))
      .Case([&](arith::TruncFOp cast) {
        return only(from.isF32() && isStorable(to) && !cast.getRoundingmode(),
                    Opcode::Cast, RoundMode::CAST_RINT)(op);
      })
      .Case<arith::SIToFPOp>(
          only(isInteger && to.isF32(), Opcode::Cast, RoundMode::CAST_RINT))
      .Case<arith::FPToSIOp>(only(isFloat && to.isSignlessInteger(32),
                                  Opcode::Cast, RoundMode::CAST_TRUNC))
      .Case<arith::BitcastOp>(
          only(isStorable(from) && isStorable(to), Opcode::Copy))
      .Case([&](arith::CmpFOp compare) -> Result {
        std::optional<CMPMODE> mode = getMode(compare.getPredicate());
        if (!isFloat || !mode)
          return std::nullopt;
        return Instruction{Opcode::Compare, RoundMode::CAST_NONE, *mode};
      })
      .Case([&](arith::CmpIOp compare) {
        return only(isInteger &&
                        compare.getPredicate() == arith::CmpIPredicate::eq,
                    Opcode::Compare)(op);
      })
      .Case<arith::SelectOp>(only(isNumber, Opcode::Select))
      .Default(Result());
}
