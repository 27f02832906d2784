//===- Compiler.h - Turns ops into instructions ---------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Each op has a handler, which takes the op's operands in order and emits a
// closure over their registers. Helper functions are inlined.

#ifndef ASCEND_LIB_SIMULATOR_COMPILER_H
#define ASCEND_LIB_SIMULATOR_COMPILER_H

#include "Simulator/Core.h"
#include "Simulator/Numbers.h"
#include "ascend/Interfaces/Parameters.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::ascend::sim {

struct ScalarOperand {
  Reg reg = 0;
  DataType type = DataType::I64;
};

/// A parameter struct, whose fields are found by name.
struct StructOperand {
  Reg reg = 0;
  Type type;
  Reg operator[](StringRef field) const;
};

/// The fields of a struct of Ascend C's that the simulator understands.
ArrayRef<Field> getKnownFields(Type type);
/// Whether it is such a struct, a tiling, or one declared in Python.
bool isStruct(Type type);

/// The position of an instruction, which may be yet to come.
using Label = const uint32_t *;

class Compiler {
public:
  Compiler(Program &program, const Chip &chip);
  DiagnosedSilenceableFailure compileKernel();

  Program &program;
  const Chip &chip;
  /// The op that is being compiled.
  Operation *op = nullptr;

  //===--- Operands, in order ---------------------------------------------===//
  // One that is missing or of the wrong type makes the op be refused.

  unsigned getNumLeft() const { return op->getNumOperands() - cursor; }
  Type peekType() const;
  bool nextIsTensor() const;
  Value takeValue();
  Reg takeInteger();
  ScalarOperand takeScalar();
  /// A tensor or a pointer, wherever it lies and whatever it holds.
  Reg takeHandle();
  /// A tensor of numbers in a known memory, or else in `memory`.
  TensorOperand takeTensor(std::optional<Memory> memory = std::nullopt);
  TensorOperand takeVector() { return takeTensor(Memory::UB); }
  StructOperand takeStruct();

  /// An enum or integer attribute.
  int64_t getAttribute(StringRef name, int64_t absent = 0) const;
  DataType getType(Type type);
  void require(bool condition, const Twine &reason);

  //===--- Registers ------------------------------------------------------===//

  Reg get(Value value) const { return regs.lookup(value); }
  /// Every register of `values`.
  ArrayRef<Reg> getAll(ValueRange values);
  unsigned getWidth(Type type);
  Reg allocate(int64_t count = 1);
  Reg define(Value value);
  void alias(Value value, Reg reg) { regs[value] = reg; }
  /// Defines the op's only result, which lies in `memory` if it is a tensor.
  Reg defineResult(std::optional<Memory> memory = std::nullopt);
  ScalarOperand defineScalar();
  std::optional<Memory> &getMemory(Reg reg) { return memories[reg]; }

  //===--- Instructions ---------------------------------------------------===//

  /// Scalar work, at the cost that the op's model gives.
  template <typename Action>
  void emit(Action action) {
    append(keep(action), getScalarCycles());
  }
  template <typename Action>
  void emit(int64_t cycles, Action action) {
    append(keep(action), cycles);
  }
  /// An op that touches memory through `Core::view`.
  template <typename Action>
  void emitAccess(Action action) {
    appendTimed(keep(action));
  }

  uint32_t *makeLabel() { return new (program.allocator) uint32_t(); }
  void bind(uint32_t *label) { *label = program.instructions.size(); }
  /// Compiles all but the terminator, which it returns.
  Operation *compileBody(Region &region);

  template <typename T>
  ArrayRef<T> copy(ArrayRef<T> values) {
    return values.copy(program.allocator);
  }

  /// The functions that are being inlined.
  SmallVector<Operation *> callers;
  SymbolTableCollection symbolTables;

private:
  template <typename Action>
  function_ref<void(Core &)> keep(Action action) {
    static_assert(std::is_trivially_destructible_v<Action>);
    return *new (program.allocator) Action(action);
  }
  void append(function_ref<void(Core &)> action, int64_t cycles,
              const Timing *timing = nullptr);
  void appendTimed(function_ref<void(Core &)> action);
  std::optional<Behavior> getBehavior();
  int64_t getScalarCycles();
  void compileOp();
  void compileUnknown();

  DenseMap<Value, Reg> regs;
  DenseMap<Type, unsigned> widths;
  std::vector<std::optional<Memory>> memories;
  BehaviorMemo memo;
  unsigned cursor = 0, depth = 0;
  int64_t numOps = 0;
  Operation *vectorOp = nullptr;
  /// The first op that cannot be run, and why.
  Operation *refused = nullptr;
  std::string reason;
  bool isTooLarge = false;
};

/// The handler of each op that can be run.
class OpTable {
public:
  using Handler = std::function<void(Compiler &)>;
  struct Entry {
    Handler handler;
    StringRef family;
  };

  /// Starts a row of the coverage table.
  void startFamily(StringRef name) { families.push_back(name); }
  /// `names` are separated by spaces, and each is followed by `suffix`.
  void add(StringRef dialect, StringRef names, const Handler &handler,
           StringRef suffix = "");
  void add(StringRef names, const Handler &handler) {
    add("ascendc", names, handler);
  }

  static const OpTable &get();

  llvm::StringMap<Entry> entries;
  SmallVector<StringRef> families;
};

void addScalarOps(OpTable &table);
void addControlFlowOps(OpTable &table);
void addStructOps(OpTable &table);
void addTensorOps(OpTable &table);
void addQueueOps(OpTable &table);
void addSyncOps(OpTable &table);
void addCopyOps(OpTable &table);
void addCubeOps(OpTable &table);
void addFixpipeOps(OpTable &table);
void addUnfoldingOps(OpTable &table);
void addMaskOps(OpTable &table);
void addElementwiseOps(OpTable &table);
void addConversionOps(OpTable &table);
void addSelectionOps(OpTable &table);
void addReductionOps(OpTable &table);
void addPermutationOps(OpTable &table);
void addTransposeOps(OpTable &table);
void addLayerOps(OpTable &table);

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_COMPILER_H
