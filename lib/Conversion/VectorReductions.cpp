//===- VectorReductions.cpp - Reductions of a vector core -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Ascend C's ReduceSum and its like cost seven cycles for each repeat, and stop
// the scalar unit until they are done. These use neither.

#include "VectorEmitter.h"

#include "ascend/Dialect/AscendC/VectorOps.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using namespace mlir::ascendc;

/// Reductions are of f32 or i32.
static constexpr int64_t wordsPerBlock = blockBytes / 4,
                         wordsPerRepeat = repeatBytes / 4;

/// Each block of `input` becomes one element.
Tile VectorEmitter::reduceBlocks(Opcode opcode, const Tile &input) {
  Index columns = ceilDiv(input.columns, wordsPerBlock),
        pitch = roundUp(columns, wordsPerBlock);
  Value output =
      allocate(b.getF32Type(), input.rows.getMost() * pitch.getMost());
  StringRef name =
      opcode == Opcode::Add   ? BlockReduceSumL0Op::getOperationName()
      : opcode == Opcode::Max ? BlockReduceMaxL0Op::getOperationName()
                              : BlockReduceMinL0Op::getOperationName();
  Tile strips = input;
  if (input.pitch == input.columns && input.columns % wordsPerRepeat == 0) {
    Index count = input.rows * input.columns;
    strips = {input.tensor, 1, count, count};
  }
  forEachStrip(strips, [&](const Strip &strip) {
    b.emit(name,
           {b.at(output, strip.row * pitch + strip.column / wordsPerBlock),
            b.at(input.tensor, strip.row * input.pitch + strip.column),
            strip.repeats, strip.mask,
            strip.goesDown ? pitch / wordsPerBlock : 1, 1,
            strip.goesDown ? input.pitch / wordsPerBlock : blocksPerRepeat});
  });
  return {output, input.rows, columns, pitch};
}

/// Each row of `input`, which is at most one repeat, becomes one element.
void VectorEmitter::reduceRepeats(Opcode opcode, Value result,
                                  const Tile &input) {
  StringRef name =
      opcode == Opcode::Add   ? WholeReduceSumL0Op::getOperationName()
      : opcode == Opcode::Max ? WholeReduceMaxL0Op::getOperationName()
                              : WholeReduceMinL0Op::getOperationName();
  SmallVector<NamedAttribute> attributes{{"isSetMask", b.getUnitAttr()}};
  if (opcode != Opcode::Add)
    attributes.emplace_back(
        "order",
        ReduceOrderAttr::get(b.getContext(), ReduceOrder::ORDER_ONLY_VALUE));
  b.forEachPiece(input.rows, repeatsPerPiece, [&](Index row, Index rows) {
    b.emit(name,
           {b.at(result, row), b.at(input.tensor, row * input.pitch),
            input.columns, rows, 1, 1, input.pitch / wordsPerBlock},
           attributes);
  });
}

/// Combines the right half of each row into the left, in place, until one block
/// is left. Returns those blocks side by side, with defined padding.
Tile VectorEmitter::foldToOneBlock(Opcode opcode, Tile tile) {
  while (tile.columns.getMost() > wordsPerBlock) {
    Index half = roundUp(ceilDiv(tile.columns, 2), wordsPerBlock),
          rest = tile.columns - half;
    b.ifPositive(rest, [&] {
      mapStrided(
          opcode,
          {tile.tensor, tile.rows, min(rest.knownAtLeast(1), half), tile.pitch},
          {{tile.tensor, tile.pitch}, {b.at(tile.tensor, half), tile.pitch}});
    });
    tile.columns = min(tile.columns, half);
  }
  Value blocks = allocate(b.getI32Type(), tile.rows.getMost() * wordsPerBlock);
  mapStrided(Opcode::Copy, {blocks, tile.rows, wordsPerBlock, wordsPerBlock},
             {{tile.tensor, tile.pitch}});
  return {blocks, tile.rows, tile.columns, wordsPerBlock};
}

/// No instruction combines the integers within a block.
Value VectorEmitter::reduceIntegerRows(Opcode opcode, const Tile &input) {
  Tile copy = input;
  Index count = input.rows * input.pitch;
  copy.tensor = allocate(b.getI32Type(), count.getMost());
  mapFlat({Opcode::Copy}, copy.tensor, input.tensor, count);
  Tile lanes = foldToOneBlock(opcode, copy);

  // With a block for each lane, a second fold combines those too.
  count = input.rows * wordsPerBlock;
  Value blocks =
      foldToOneBlock(opcode, {spread(lanes.tensor, count), input.rows,
                              lanes.columns * wordsPerBlock, wordsPerRepeat})
          .tensor;

  // Only a reduction of floats picks one lane of each block. An i32 is the sum
  // of two of those: itself rounded towards zero, and what that leaves.
  Value floats = allocate(b.getF32Type(), count.getMost());
  auto pick = [&] {
    Value picked = allocate(b.getF32Type(), input.rows.getMost()),
          part = allocate(b.getI32Type(), input.rows.getMost());
    Instruction cast{Opcode::Cast, RoundMode::CAST_TRUNC};
    mapFlat(cast, floats, blocks, count);
    reduceRepeats(Opcode::Max, picked, {floats, input.rows, 1, wordsPerBlock});
    mapFlat(cast, part, picked, input.rows);
    return part;
  };
  Value high = pick();
  mapFlat({Opcode::Cast, RoundMode::CAST_TRUNC}, lanes.tensor, floats, count);
  mapFlat({Opcode::Sub}, blocks, {blocks, lanes.tensor}, count);
  mapFlat({Opcode::Add}, high, {high, pick()}, input.rows);
  return high;
}

void VectorEmitter::reduceRows(Opcode opcode, Value result, const Tile &input,
                               bool isIdentity) {
  Value partial;
  if (getElementType(result).isInteger()) {
    partial = reduceIntegerRows(opcode, input);
  } else {
    Tile tile = input;
    while (tile.columns.getMost() > wordsPerRepeat)
      tile = reduceBlocks(opcode, tile);
    if (isIdentity)
      return reduceRepeats(opcode, result, tile);
    partial = allocate(b.getF32Type(), input.rows.getMost());
    reduceRepeats(opcode, partial, tile);
  }
  mapFlat({opcode}, result, {result, partial}, input.rows);
}

void VectorEmitter::reduceColumns(Opcode opcode, Value result,
                                  const Tile &input) {
  // Each round halves the rows; an odd one out goes straight to the result.
  Value rows = input.tensor,
        halves = allocate(getElementType(result),
                          input.rows.getMost() / 2 * input.pitch.getMost());
  for (Index count = input.rows; count.getMost() > 0; rows = halves) {
    Index odd = count % 2;
    count = count / 2;
    Index half = count * input.pitch;
    b.ifPositive(odd, [&] {
      mapFlat({opcode}, result, {result, b.at(rows, half * 2)}, input.pitch);
    });
    b.ifPositive(count, [&] {
      mapFlat({opcode}, halves, {rows, b.at(rows, half)}, half);
    });
  }
}

Tile VectorEmitter::reduceToOneRow(Opcode opcode, const Tile &input) {
  Value row = allocate(getElementType(input.tensor), input.pitch.getMost());
  mapFlat({Opcode::Copy}, row, input.tensor, input.pitch);
  reduceColumns(opcode, row,
                {b.at(input.tensor, input.pitch),
                 (input.rows - 1).knownAtLeast(0), input.columns, input.pitch});
  return {row, 1, input.columns, input.pitch};
}
