//===- VectorEmitter.cpp - Copies and elementwise ops of a vector core ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "VectorEmitter.h"

#include "ascend/Dialect/AscendC/CopyOps.h"
#include "ascend/Dialect/AscendC/ElementwiseOps.h"
#include "ascend/Dialect/AscendC/VectorOps.h"
#include "ascend/Hardware/Limits.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using namespace mlir::ascendc;

/// Compare works on whole repeats; this many lanes are that in any type.
static constexpr int64_t compareLanes = repeatBytes / 2;

Value VectorEmitter::allocate(Type element, int64_t count) {
  count = llvm::alignTo(std::max<int64_t>(count, 1), compareLanes);
  if (!isMask(element))
    return b.allocate(TPosition::VECCALC, element, count);
  return b.allocate(TPosition::VECCALC, b.getIntegerType(8, /*isSigned=*/false),
                    llvm::alignTo(count / 8, blockBytes));
}

static bool isDense(const Tile &tile) { return tile.pitch == tile.columns; }

/// Bytes from the end of one row to the start of the next.
static Index getGap(const Tile &global) {
  return (global.pitch - global.columns).knownAtLeast(0) *
         getElementBytes(global.tensor);
}

void VectorEmitter::load(const Tile &local, const Tile &global) {
  if (isDense(local) && isDense(global))
    return b.emit<DataCopyL2Op>(
        {local.tensor, global.tensor, local.rows * local.columns});

  // The copy goes on to the end of the block in which its padding ends.
  Type element = getElementType(local.tensor);
  Index padding = min((local.pitch - local.columns).knownAtLeast(0),
                      getBlockLanes(local.tensor));
  Value zeros = b.construct(
      b.getType<DataCopyPadExtParamsType>(element),
      {b.getFlag(true), 0, padding, b.getConstant(b.getZeroAttr(element))});
  b.forEachPiece(local.rows, maxCopyRows, [&](Index row, Index rows) {
    b.emit<DataCopyPadL0ExtOp>(
        {b.at(local.tensor, row * local.pitch),
         b.at(global.tensor, row * global.pitch),
         b.construct<DataCopyExtParamsType>(
             {rows, local.columns * getElementBytes(local.tensor),
              getGap(global), 0, 0}),
         zeros});
  });
}

void VectorEmitter::store(const Tile &global, const Tile &local) {
  if (isDense(local) && isDense(global))
    return b.emit<DataCopyL2Op>(
        {global.tensor, local.tensor, local.rows * local.columns});

  Index spareBlocks = local.rows == 1
                          ? 0
                          : (local.pitch - local.columns).knownAtLeast(0) /
                                getBlockLanes(local.tensor);
  b.forEachPiece(local.rows, maxCopyRows, [&](Index row, Index rows) {
    b.emit<DataCopyPadL2ExtOp>(
        {b.at(global.tensor, row * global.pitch),
         b.at(local.tensor, row * local.pitch),
         b.construct<DataCopyExtParamsType>(
             {rows, local.columns * getElementBytes(local.tensor), spareBlocks,
              getGap(global), 0})});
  });
}

namespace {
/// The names of an op's forms; those that it lacks are empty.
struct Forms {
  StringRef counted, masked, withScalar;
};
} // namespace

template <typename... Ops>
static Forms forms() {
  return {Ops::getOperationName()...};
}

static Forms getForms(Opcode opcode) {
  switch (opcode) {
  case Opcode::Copy:
    return forms<MulsL2Op, MulsL0Op, MulsL2Op>();
  case Opcode::Add:
    return forms<AddL2Op, AddL0Op, AddsL2Op>();
  case Opcode::Sub:
    return forms<SubL2Op, SubL0Op>();
  case Opcode::Mul:
    return forms<MulL2Op, MulL0Op, MulsL2Op>();
  case Opcode::Div:
    return forms<DivL2Op, DivL0Op>();
  case Opcode::Max:
    return forms<MaxL2Op, MaxL0Op, MaxsL2Op>();
  case Opcode::Min:
    return forms<MinL2Op, MinL0Op, MinsL2Op>();
  case Opcode::And:
    return forms<AndL2Op>();
  case Opcode::Or:
    return forms<OrL2Op>();
  case Opcode::Not:
    return forms<NotL2Op>();
  case Opcode::ShiftLeft:
    return {{}, {}, ShiftLeftL2Op::getOperationName()};
  case Opcode::ShiftRight:
  case Opcode::ShiftRightUnsigned:
    return {{}, {}, ShiftRightL2Op::getOperationName()};
  case Opcode::Abs:
    return forms<AbsL2Op>();
  case Opcode::Exp:
    return forms<ExpL2Op>();
  case Opcode::Ln:
    return forms<LnL2Op>();
  case Opcode::Sqrt:
    return forms<SqrtL2Op>();
  case Opcode::Cast:
    return forms<CastL2Op>();
  case Opcode::Compare:
  case Opcode::Select:
    return {};
  }
  llvm_unreachable("unknown opcode");
}

static bool isScalar(Value value) { return value.getType().isIntOrFloat(); }

static NamedAttribute setsMask(Builder &builder) {
  return {"isSetMask", builder.getUnitAttr()};
}

Value VectorEmitter::getOne(Value tensor) {
  return b.getConstant(b.getOneAttr(getElementType(tensor)));
}

void VectorEmitter::compare(Instruction instruction, Value result,
                            ArrayRef<Value> sources, const Index &count) {
  Index whole = roundUp(count, compareLanes),
        spare = (whole - count).knownAtLeast(0);
  b.ifPositive(spare, [&] {
    for (Value source : sources.take_front(sources[0] == sources[1] ? 1 : 2))
      if (!isScalar(source))
        b.emit<DuplicateL2Op>({b.at(source, count), getOne(source), spare});
  });
  if (isScalar(sources[1]))
    CompareScalarL2Op::create(b, result, sources[0], sources[1],
                              instruction.predicate, b.get(whole));
  else
    CompareL2Op::create(b, result, sources[0], sources[1],
                        instruction.predicate, b.get(whole));
}

void VectorEmitter::mapFlat(Instruction instruction, Value result,
                            ArrayRef<Value> sources, const Index &count) {
  SmallVector<Argument> operands{result};
  llvm::append_range(operands, sources);
  // Some instructions exist for one type only, but do not care about it.
  auto treatAs = [&](Type element) {
    for (Argument &operand : operands)
      if (!isScalar(operand.value))
        operand = b.reinterpret(operand.value, element);
  };

  Index lanes = count;
  switch (instruction.opcode) {
  case Opcode::Compare:
    return compare(instruction, result, sources, count);
  case Opcode::Cast:
    CastL2Op::create(b, result, sources[0], instruction.rounding, b.get(count));
    return;
  case Opcode::Select: {
    auto view = [&](Value tensor) {
      return getElementType(tensor).isInteger()
                 ? b.reinterpret(tensor, b.getF32Type())
                 : tensor;
    };
    Value to = view(result), ifTrue = view(sources[1]);
    if (isScalar(sources[2]))
      SelectScalarL2Op::create(b, to, sources[0], ifTrue, sources[2],
                               SELMODE::VSEL_TENSOR_SCALAR_MODE, b.get(count));
    else
      SelectL2Op::create(b, to, sources[0], ifTrue, view(sources[2]),
                         SELMODE::VSEL_TENSOR_TENSOR_MODE, b.get(count));
    return;
  }
  case Opcode::Copy:
    operands.push_back(getOne(result));
    break;
  case Opcode::Not:
    operands.pop_back();
    [[fallthrough]];
  case Opcode::And:
  case Opcode::Or:
    // The tile is a mask, or of i32.
    lanes = getElementBytes(result) == 1 ? roundUp(count, compareLanes) / 16
                                         : count * 2;
    treatAs(b.getI16Type());
    break;
  // On a signed type, a shift to the left would keep the sign bit.
  case Opcode::ShiftLeft:
  case Opcode::ShiftRightUnsigned:
    treatAs(b.getIntegerType(32, /*isSigned=*/false));
    break;
  default:
    break;
  }
  Forms names = getForms(instruction.opcode);
  bool hasScalar = isScalar(operands.back().value);
  operands.push_back(lanes);
  if (hasScalar)
    return b.emit(names.withScalar, operands, setsMask(b));
  b.emit(names.counted, operands);
}

/// Each repeat stride is a byte.
static bool canGoDown(const Tile &tile) {
  return tile.pitch.getMost() / getBlockLanes(tile.tensor) <= maxRepeatStride;
}

/// Instructions that cover just a few repeats would wait for their dispatch.
static bool shouldGoDown(const Tile &tile) {

  int64_t repeats = llvm::divideCeil(
      tile.columns.getMost() * getElementBytes(tile.tensor), repeatBytes);
  return canGoDown(tile) && repeats <= maxStripsDown &&
         repeats < tile.rows.getMost();
}

void VectorEmitter::forEachStrip(const Tile &tile,
                                 function_ref<void(const Strip &)> body) {
  int64_t lanes = repeatBytes / getElementBytes(tile.tensor);
  auto goDown = [&](const Index &column, const Index &mask) {
    b.forEachPiece(tile.rows, repeatsPerPiece, [&](Index row, Index rows) {
      body({row, column, mask, rows, /*goesDown=*/true});
    });
  };
  if (shouldGoDown(tile))
    return b.forEachPiece(tile.columns, lanes, goDown);

  Index repeats = tile.columns / lanes, rest = tile.columns % lanes;
  b.ifPositive(repeats, [&] {
    b.repeat(tile.rows, [&](Index row) {
      b.forEachPiece(repeats, repeatsPerPiece, [&](Index first, Index count) {
        body({row, first * lanes, lanes, count, /*goesDown=*/false});
      });
    });
  });
  b.ifPositive(rest, [&] {
    if (canGoDown(tile))
      return goDown(repeats * lanes, rest);
    b.repeat(tile.rows, [&](Index row) {
      body({row, repeats * lanes, rest, 1, /*goesDown=*/false});
    });
  });
}

void VectorEmitter::mapStrided(Opcode opcode, const Tile &result,
                               ArrayRef<Strided> sources) {
  SmallVector<Strided> all{{result.tensor, result.pitch}};
  llvm::append_range(all, sources);
  Tile widest = result;
  for (const Strided &source : sources)
    if (source.pitch.getMost() > widest.pitch.getMost())
      widest.pitch = source.pitch;

  if (!shouldGoDown(widest) &&
      llvm::none_of(sources, [](const Strided &in) { return in.isSpread; }))
    return b.repeat(result.rows, [&](Index row) {
      auto rows = llvm::map_to_vector(all, [&](const Strided &operand) {
        return b.at(operand.tensor, row * operand.pitch);
      });
      mapFlat({opcode}, rows[0], ArrayRef(rows).drop_front(), result.columns);
    });

  forEachStrip(widest, [&](const Strip &strip) {
    SmallVector<Argument> operands, strides, repeatStrides;
    for (const Strided &operand : all) {
      int64_t moves = !operand.isSpread;
      operands.push_back(b.at(operand.tensor, strip.row * operand.pitch +
                                                  strip.column * moves));
      strides.push_back(moves);
      repeatStrides.push_back(strip.goesDown ? operand.pitch /
                                                   getBlockLanes(operand.tensor)
                                             : moves * blocksPerRepeat);
    }
    llvm::append_range(strides, repeatStrides);
    if (opcode == Opcode::Copy)
      operands.push_back(getOne(result.tensor));
    operands.append({strip.mask, strip.repeats,
                     opcode == Opcode::Copy
                         ? b.construct<UnaryRepeatParamsType>(strides)
                         : b.construct<BinaryRepeatParamsType>(strides)});
    b.emit(getForms(opcode).masked, operands, setsMask(b));
  });
}

Value VectorEmitter::spread(Value tensor, const Index &count) {
  Index repeats = ceilDiv(count, blocksPerRepeat);
  int64_t lanes = blocksPerRepeat * getBlockLanes(tensor);
  Value blocks = allocate(getElementType(tensor), repeats.getMost() * lanes);
  b.forEachPiece(repeats, repeatsPerPiece, [&](Index first, Index length) {
    b.emit<BrcbL0Op>({b.at(blocks, first * lanes),
                      b.at(tensor, first * blocksPerRepeat), length,
                      b.construct<BrcbRepeatParamsType>({1, blocksPerRepeat})});
  });
  return blocks;
}

void VectorEmitter::map(Instruction instruction, const Tile &tile,
                        ArrayRef<Source> given) {
  using enum Source::Shape;
  Opcode opcode = instruction.opcode;
  Tile result{tile.tensor, tile.rows, tile.pitch, tile.pitch};
  Index count = result.rows * result.pitch;
  SmallVector<Source> sources(given);
  if (opcode == Opcode::Copy) {
    Value &source = sources[0].value;
    if (isScalar(source))
      return b.emit<DuplicateL2Op>(
          {b.reinterpret(result.tensor, source.getType()), source, count});
    // A copy multiplies by 1, which bf16 and a bitcast must do as integers.
    if (Type element = getElementType(source);
        element.isBF16() || element != getElementType(result.tensor)) {
      Type integer = b.getIntegerType(element.getIntOrFloatBitWidth());
      source = b.reinterpret(source, integer);
      result.tensor = b.reinterpret(result.tensor, integer);
    }
  }

  bool takesScalar =
      !instruction.broadcastsOperands() || !getForms(opcode).withScalar.empty();
  if (llvm::all_of(llvm::enumerate(sources), [&](auto source) {
        return source.value().shape == Full ||
               (source.value().shape == Scalar && source.index() &&
                takesScalar);
      }))
    return mapFlat(
        instruction, result.tensor,
        llvm::map_to_vector(sources, [](Source in) { return in.value; }),
        count);

  if (llvm::none_of(sources, [](Source in) {
        return in.shape == Row || in.shape == Column;
      }))
    result = {result.tensor, 1, count, count};
  int64_t lanes = getBlockLanes(result.tensor);
  auto prepare = [&](Source source) -> Strided {
    switch (source.shape) {
    case Full:
      return {source.value, result.pitch};
    case Row:
      return {source.value, 0};
    case Column:
      return {spread(source.value, result.rows), lanes, /*isSpread=*/true};
    case Single:
      return {spread(source.value, 1), 0, /*isSpread=*/true};
    case Scalar:
      break;
    }
    Value block = allocate(source.value.getType(), lanes);
    b.emit<DuplicateL2Op>({block, source.value, lanes});
    return {block, 0, /*isSpread=*/true};
  };
  mapStrided(opcode, result, llvm::map_to_vector(sources, prepare));
}
