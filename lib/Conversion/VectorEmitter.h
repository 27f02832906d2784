//===- VectorEmitter.h - Vector instructions for whole tiles --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Rows of a local tile are padded to the same number of elements whatever their
// type, and the padding always holds defined values. An elementwise op can then
// treat a tile as one run of elements; only reductions and stores need masks.

#ifndef ASCEND_LIB_CONVERSION_VECTOREMITTER_H
#define ASCEND_LIB_CONVERSION_VECTOREMITTER_H

#include "Instruction.h"
#include "KernelBuilder.h"
#include "ascend/Hardware/Machine.h"

namespace mlir::ascend::tiles {

/// In rows of up to this many repeats, an instruction repeats down the rows.
inline constexpr int64_t maxStripsDown = 4;

/// An operand of an elementwise op.
struct Source {
  enum class Shape : uint8_t {
    /// The same as the result's.
    Full,
    /// One row, which stands for all rows.
    Row,
    /// One element for each row.
    Column,
    /// A tile of one element.
    Single,
    /// A scalar of the kernel.
    Scalar
  };
  Value value;
  Shape shape;
};

class VectorEmitter {
public:
  /// `pitchUnit` elements of the kernel's narrowest type fill a block.
  VectorEmitter(KernelBuilder &builder, int64_t pitchUnit)
      : b(builder), pitchUnit(pitchUnit) {}

  Index getPitch(const Index &columns) { return roundUp(columns, pitchUnit); }
  /// Room for `count` elements of type `element`, which may be i1.
  Value allocate(Type element, int64_t count);

  void load(const Tile &local, const Tile &global);
  void store(const Tile &global, const Tile &local);

  /// Only an instruction that broadcasts its operands takes other shapes than
  /// Full and Scalar.
  void map(Instruction instruction, const Tile &result,
           ArrayRef<Source> sources);

  /// Combines each row of `input` into one element of `result`. If
  /// `isIdentity`, what `result` holds so far makes no difference.
  void reduceRows(Opcode opcode, Value result, const Tile &input,
                  bool isIdentity);
  /// Combines all rows of `input` into the one row of `result`.
  void reduceColumns(Opcode opcode, Value result, const Tile &input);
  /// The same into a new tile.
  Tile reduceToOneRow(Opcode opcode, const Tile &input);

private:
  /// The most repeats after which one result for each is still block-aligned.
  static constexpr int64_t repeatsPerPiece =
      maxRepeats / blocksPerRepeat * blocksPerRepeat;

  /// An operand of instructions that step through a tile.
  struct Strided {
    Value tensor;
    Index pitch;
    /// Whether one block stands for a whole row.
    bool isSpread = false;
  };
  /// What one instruction covers: `mask` lanes, repeated along a row or down
  /// the rows.
  struct Strip {
    Index row, column, mask, repeats;
    bool goesDown;
  };

  void forEachStrip(const Tile &tile, function_ref<void(const Strip &)> body);
  /// An op that broadcasts its operands, on exactly the columns of `result`.
  void mapStrided(Opcode opcode, const Tile &result, ArrayRef<Strided> sources);
  void mapFlat(Instruction instruction, Value result, ArrayRef<Value> sources,
               const Index &count);
  void compare(Instruction instruction, Value result, ArrayRef<Value> sources,
               const Index &count);
  /// Makes a block of each of the first `count` elements.
  Value spread(Value tensor, const Index &count);
  Value getOne(Value tensor);

  void reduceRepeats(Opcode opcode, Value result, const Tile &input);
  Tile reduceBlocks(Opcode opcode, const Tile &input);
  Tile foldToOneBlock(Opcode opcode, Tile tile);
  Value reduceIntegerRows(Opcode opcode, const Tile &input);

  KernelBuilder &b;
  int64_t pitchUnit;
};

} // namespace mlir::ascend::tiles

#endif // ASCEND_LIB_CONVERSION_VECTOREMITTER_H
