//===- Scalars.cpp - Scalar arithmetic, and the core's own registers ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Common.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include <cmath>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

Register sim::castScalar(const Register &value, DataType from, DataType to) {
  Register result{.guessed = value.guessed};
  if (to == DataType::Bool) {
    result.integer = isFloat(from) ? value.real != 0 : value.integer != 0;
  } else if (isFloat(to)) {
    result.real = isFloat(from) ? roundTo(to, value.real)
                                : roundIntegerTo(to, value.integer,
                                                 from == DataType::U64);
  } else if (isFloat(from)) {
    char bits[8];
    storeReal(to, roundTo(to, value.real, Rounding::Zero), bits);
    load(to, bits, &result.integer, 1);
  } else {
    result.integer = wrapTo(to, value.integer);
  }
  return result;
}

uint64_t sim::getBits(const Register &value, DataType from, DataType type) {
  Register converted = castScalar(value, from, type);
  uint64_t bits = 0;
  if (isFloat(type))
    storeReal(type, converted.real, reinterpret_cast<char *>(&bits));
  else
    store(type, &converted.integer, reinterpret_cast<char *>(&bits), 1);
  return bits;
}

Register sim::loadScalar(DataType type, const void *bytes) {
  Register value;
  if (isFloat(type))
    value.real = loadReal(type, static_cast<const char *>(bytes));
  else
    load(type, static_cast<const char *>(bytes), &value.integer, 1);
  return value;
}

std::optional<Register> sim::getConstant(Attribute value, DataType type) {
  if (auto real = dyn_cast_if_present<FloatAttr>(value))
    return castScalar({.real = real.getValueAsDouble()}, DataType::F64, type);
  auto integer = dyn_cast_if_present<IntegerAttr>(value);
  if (!integer || integer.getValue().getBitWidth() > 64)
    return std::nullopt;
  APInt bits = integer.getValue();
  bool isUnsigned = integer.getType().isUnsignedInteger();
  return castScalar({.integer = isUnsigned ? int64_t(bits.getZExtValue())
                                           : bits.getSExtValue()},
                    isUnsigned ? DataType::U64 : DataType::I64, type);
}

Rounding sim::getRounding(Compiler &c) {
  switch (static_cast<ascendc::RoundMode>(c.getAttribute("roundMode"))) {
  case ascendc::RoundMode::CAST_FLOOR:
    return Rounding::Down;
  case ascendc::RoundMode::CAST_CEIL:
    return Rounding::Up;
  case ascendc::RoundMode::CAST_ROUND:
    return Rounding::NearestAway;
  case ascendc::RoundMode::CAST_TRUNC:
    return Rounding::Zero;
  case ascendc::RoundMode::CAST_ODD:
    return Rounding::Odd;
  default:
    return Rounding::NearestEven;
  }
}

namespace {
/// An integer operand, which an op may read with either sign.
struct Bits {
  int64_t value;
  unsigned width;

  int64_t s() const { return llvm::SignExtend64(value, width); }
  uint64_t u() const { return value & llvm::maskTrailingOnes<uint64_t>(width); }
};
} // namespace

static unsigned getBitWidth(DataType type) {
  return type == DataType::Bool ? 1 : 8 * getSize(type);
}

template <bool divides = false, typename Function>
static OpTable::Handler onIntegers(Function function) {
  return [=](Compiler &c) {
    ScalarOperand a = c.takeScalar();
    Reg b = c.takeInteger();
    ScalarOperand result = c.defineScalar();
    unsigned width = getBitWidth(a.type);
    c.emit(c.chip.scalar.op, [=](Core &core) {
      int64_t right = core[b].integer;
      if (divides && right == 0) {
        right = 1;
        if (core.isExact() && !core[b].guessed)
          core.fail("division by zero");
      }
      core[result.reg].integer =
          wrapTo(result.type, function(Bits{core[a.reg].integer, width},
                                       Bits{right, width}));
      core[result.reg].guessed = core[a.reg].guessed || core[b].guessed;
    });
  };
}

/// The least integer divided by -1 wraps around.
template <typename Function>
static OpTable::Handler onSignedDivision(Function function) {
  return onIntegers<true>([=](Bits a, Bits b) {
    return b.s() == -1 ? int64_t(-a.u()) : int64_t(function(a.s(), b.s()));
  });
}

template <typename Function>
static OpTable::Handler onReals(Function function) {
  return [=](Compiler &c) {
    Reg a = c.takeScalar().reg, b = c.getNumLeft() ? c.takeScalar().reg : a;
    ScalarOperand result = c.defineScalar();
    c.emit(c.chip.scalar.op, [=](Core &core) {
      core[result.reg].real =
          roundTo(result.type, function(core[a].real, core[b].real));
      core[result.reg].guessed = core[a].guessed || core[b].guessed;
    });
  };
}

/// An op with one scalar operand. `function` is also given both types.
template <typename Function>
static OpTable::Handler onScalar(Function function) {
  return [=](Compiler &c) {
    ScalarOperand from = c.takeScalar(), to = c.defineScalar();
    c.emit(c.chip.scalar.op, [=](Core &core) {
      core[to.reg] = function(core[from.reg], from.type, to.type);
      core[to.reg].guessed = core[from.reg].guessed;
    });
  };
}

/// An `i1` is emitted as a C++ bool, so true is 1 and all but 0 is true.
static OpTable::Handler onExtension(bool isSigned) {
  return onScalar([=](const Register &value, DataType from, DataType to) {
    Bits bits{value.integer, getBitWidth(from)};
    bool keepsSign = isSigned && from != DataType::Bool;
    return castScalar({keepsSign ? bits.s() : int64_t(bits.u())},
                      keepsSign ? DataType::I64 : DataType::U64, to);
  });
}

static void compileConstant(Compiler &c) {
  ScalarOperand result = c.defineScalar();
  // Poison has no number, and may be any.
  Attribute value = c.op->getAttr("value");
  std::optional<Register> constant = getConstant(value, result.type);
  c.require(constant || c.op->getName().getStringRef() == "ub.poison",
            "its value is not a number");
  c.program.registers[result.reg] = constant.value_or(Register());
}

static void compileIntegerComparison(Compiler &c) {
  arith::CmpIPredicate predicate = cast<arith::CmpIOp>(c.op).getPredicate();
  onIntegers([=](Bits a, Bits b) {
    return arith::applyCmpPredicate(predicate, APInt(a.width, a.u()),
                                    APInt(b.width, b.u()));
  })(c);
}

static void compileRealComparison(Compiler &c) {
  arith::CmpFPredicate predicate = cast<arith::CmpFOp>(c.op).getPredicate();
  // It is emitted as `!=`, which is also what pyasc's front end means by it.
  if (predicate == arith::CmpFPredicate::ONE)
    predicate = arith::CmpFPredicate::UNE;
  Reg a = c.takeScalar().reg, b = c.takeScalar().reg, result = c.defineResult();
  c.emit(c.chip.scalar.op, [=](Core &core) {
    core[result].integer = arith::applyCmpPredicate(
        predicate, APFloat(core[a].real), APFloat(core[b].real));
    core[result].guessed = core[a].guessed || core[b].guessed;
  });
}

static void compileSelect(Compiler &c) {
  Reg condition = c.takeInteger();
  Reg a = c.get(c.takeValue()), b = c.get(c.takeValue());
  Reg result = c.defineResult(c.getMemory(a));
  unsigned width = c.getWidth(c.op->getResult(0).getType());
  c.emit(c.chip.scalar.op, [=](Core &core) {
    for (unsigned i = 0; i < width; ++i) {
      core[result + i] = core[(core[condition].integer ? a : b) + i];
      core[result + i].guessed |= core[condition].guessed;
    }
  });
}

static void compileAffine(Compiler &c) {
  ArrayRef<Reg> operands = c.getAll(c.op->getOperands());
  AffineMap map = c.op->getAttrOfType<AffineMapAttr>("map").getValue();
  SmallVector<AffineExpr> all(map.getNumInputs());
  bindSymbolsList(map.getContext(), MutableArrayRef(all));
  ArrayRef<AffineExpr> symbols = all;
  map = map.replaceDimsAndSymbols(symbols.take_front(map.getNumDims()),
                                  symbols.drop_front(map.getNumDims()), 0,
                                  symbols.size());
  bool takesLargest = c.op->getName().getStringRef() == "affine.max";
  Reg result = c.defineResult();
  c.emit(c.chip.scalar.op, [=](Core &core) {
    auto values =
        llvm::map_to_vector(operands, [&](Reg reg) { return core.get(reg); });
    int64_t best = takesLargest ? INT64_MIN : INT64_MAX;
    for (AffineExpr expr : map.getResults()) {
      std::optional<int64_t> value = evaluate(expr, values);
      if (!value)
        return core.fail("division by zero, or overflow");
      best = takesLargest ? std::max(best, *value) : std::min(best, *value);
    }
    core[result].integer = best;
  });
}

static void addIntegerOps(OpTable &table) {
  auto add = [&](StringRef names, const OpTable::Handler &handler) {
    table.add("arith", names, handler);
  };
  add("addi", onIntegers([](Bits a, Bits b) { return a.u() + b.u(); }));
  add("subi", onIntegers([](Bits a, Bits b) { return a.u() - b.u(); }));
  add("muli", onIntegers([](Bits a, Bits b) { return a.u() * b.u(); }));
  add("andi", onIntegers([](Bits a, Bits b) { return a.u() & b.u(); }));
  add("ori", onIntegers([](Bits a, Bits b) { return a.u() | b.u(); }));
  add("xori", onIntegers([](Bits a, Bits b) { return a.u() ^ b.u(); }));
  add("shli", onIntegers([](Bits a, Bits b) { return a.u() << b.u() % 64; }));
  add("shrui", onIntegers([](Bits a, Bits b) { return a.u() >> b.u() % 64; }));
  add("shrsi", onIntegers([](Bits a, Bits b) { return a.s() >> b.u() % 64; }));
  add("minsi",
      onIntegers([](Bits a, Bits b) { return std::min(a.s(), b.s()); }));
  add("maxsi",
      onIntegers([](Bits a, Bits b) { return std::max(a.s(), b.s()); }));
  add("minui",
      onIntegers([](Bits a, Bits b) { return std::min(a.u(), b.u()); }));
  add("maxui",
      onIntegers([](Bits a, Bits b) { return std::max(a.u(), b.u()); }));
  add("divsi", onSignedDivision(std::divides()));
  // As it is emitted, which is only the ceiling for a > -b and b > 0.
  add("ceildivsi", onSignedDivision([](int64_t a, int64_t b) {
        return int64_t(uint64_t(a) + b - 1) / b;
      }));
  add("floordivsi", onSignedDivision([](int64_t a, int64_t b) {
        return llvm::divideFloorSigned(a, b);
      }));
  add("remsi", onIntegers<true>([](Bits a, Bits b) {
        return b.s() == -1 ? 0 : a.s() % b.s();
      }));
  add("divui", onIntegers<true>([](Bits a, Bits b) { return a.u() / b.u(); }));
  add("remui", onIntegers<true>([](Bits a, Bits b) { return a.u() % b.u(); }));
  add("ceildivui", onIntegers<true>([](Bits a, Bits b) {
        return llvm::divideCeil(a.u(), b.u());
      }));
  add("cmpi", compileIntegerComparison);
  add("extsi trunci index_cast sitofp", onExtension(/*isSigned=*/true));
  add("extui index_castui uitofp", onExtension(/*isSigned=*/false));
}

static void addRealOps(OpTable &table) {
  auto add = [&](StringRef names, const OpTable::Handler &handler) {
    table.add("arith", names, handler);
  };
  auto onAPFloats = [](APFloat (*function)(const APFloat &, const APFloat &)) {
    return onReals([=](double a, double b) {
      return function(APFloat(a), APFloat(b)).convertToDouble();
    });
  };
  add("addf", onReals(std::plus()));
  add("subf", onReals(std::minus()));
  add("mulf", onReals(std::multiplies()));
  add("divf", onReals(std::divides()));
  add("remf", onReals([](double a, double b) { return std::fmod(a, b); }));
  add("negf", onReals([](double a, double) { return -a; }));
  add("maximumf", onAPFloats(llvm::maximum));
  add("minimumf", onAPFloats(llvm::minimum));
  add("maxnumf", onAPFloats(llvm::maxnum));
  add("minnumf", onAPFloats(llvm::minnum));
  add("cmpf", compileRealComparison);
  add("fptoui", onScalar([](const Register &value, DataType from, DataType to) {
        return castScalar(castScalar(value, from, DataType::U64), DataType::U64,
                          to);
      }));
  add("bitcast",
      onScalar([](const Register &value, DataType from, DataType to) {
        uint64_t bits = getBits(value, from, from);
        return loadScalar(to, &bits);
      }));
}

/// An op that reports a number of the core's.
static OpTable::Handler query(int64_t (*function)(Core &)) {
  return [=](Compiler &c) {
    ScalarOperand result = c.defineScalar();
    c.emit([=](Core &core) {
      core[result.reg] =
          castScalar({.integer = function(core)}, DataType::I64, result.type);
    });
  };
}

static void compileScalarCast(Compiler &c) {
  ScalarOperand from = c.takeScalar(), to = c.defineScalar();
  Rounding rounding = getRounding(c);
  c.emit([=](Core &core) {
    Register value = castScalar(core[from.reg], from.type, DataType::F64);
    value.real = roundTo(to.type, value.real, rounding);
    core[to.reg] = castScalar(value, DataType::F64, to.type);
  });
}

static void addSystemOps(OpTable &table) {
  table.add("get_block_idx", query([](Core &core) { return core.index; }));
  table.add("get_block_num",
            query([](Core &core) { return core.environment.cores; }));
  table.add("get_sub_block_idx", query([](Core &) { return int64_t(0); }));
  table.add("get_sub_block_num get_task_ratio",
            query([](Core &) { return int64_t(1); }));
  table.add("get_data_block_size_in_bytes",
            query([](Core &) { return blockBytes; }));
  table.add("get_system_cycle", query([](Core &core) -> int64_t {
              return core.pipes.getLane(Pipe::S).free;
            }));
  table.add("ascend_is_aic", query([](Core &core) -> int64_t {
              return core.environment.program.usesCube;
            }));
  table.add("ascend_is_aiv", query([](Core &core) -> int64_t {
              return !core.environment.program.usesCube;
            }));
  table.add("get_gather_mask_remain_count",
            query([](Core &core) { return core.modes.gatheredCount; }));

  table.add("scalar_cast", compileScalarCast);
  table.add("scalar_count_leading_zero",
            onScalar([](const Register &value, DataType, DataType) {
              return Register{llvm::countl_zero(uint64_t(value.integer))};
            }));
  table.add("count_bits_cnt_same_as_sign_bit",
            onScalar([](const Register &value, DataType, DataType) {
              uint64_t bits =
                  value.integer < 0 ? ~value.integer : value.integer;
              return Register{bits ? llvm::countl_zero(bits) - 1 : -1};
            }));
  table.add("scalar_get_count_of_value", onIntegers([](Bits bits, Bits value) {
              return llvm::popcount(value.value ? bits.u() : ~bits.u());
            }));
  table.add("scalar_get_sff_value", onIntegers([](Bits bits, Bits value) {
              uint64_t found = value.value ? bits.u() : ~bits.u();
              return found ? llvm::countr_zero(found) : -1;
            }));
}

void sim::addScalarOps(OpTable &table) {
  table.startFamily("Scalar arithmetic");
  addIntegerOps(table);
  addRealOps(table);
  table.add("arith", "constant", compileConstant);
  table.add("emitc", "constant", compileConstant);
  table.add("ub", "poison", compileConstant);
  table.add("arith", "select", compileSelect);
  table.add("affine", "apply min max", compileAffine);
  OpTable::Handler cast =
      onScalar([](auto... arguments) { return castScalar(arguments...); });
  table.add("arith", "extf truncf fptosi", cast);
  table.add("emitc", "cast", cast);
  table.add("builtin", "unrealized_conversion_cast", cast);

  table.startFamily("The core's registers and scalar functions");
  addSystemOps(table);

  table.startFamily("Hints and debugging aids, which only take time");
  table.add("data_cache_clean_invalid_global "
            "data_cache_clean_invalid_global_nodccidst data_cache_preload "
            "dump_acc_chk_point dump_tensor global_tensor.set_l2_cache_hint "
            "icache_preload local_tensor.print metrics_prof_start "
            "metrics_prof_stop noop print_time_stamp printf set_ffts_base_addr",
            [](Compiler &c) { c.emit([](Core &) {}); });
  table.add("emitasc", "declare_py_struct", [](Compiler &) {});
  table.add("emitc", "include", [](Compiler &) {});
}
