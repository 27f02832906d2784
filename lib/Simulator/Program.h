//===- Program.h - A kernel as a flat list of instructions ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SIMULATOR_PROGRAM_H
#define ASCEND_LIB_SIMULATOR_PROGRAM_H

#include "ascend/Interfaces/Behavior.h"
#include "ascend/Simulator/HostArray.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Transform/Utils/DiagnosedSilenceableFailure.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Allocator.h"

namespace mlir::ascend::sim {

class Core;

/// The index of a register. A struct takes one register for each field.
using Reg = uint32_t;

/// A tensor or a pointer. It may touch the bytes [begin, end) of its space.
struct Tensor {
  int64_t address = 0, begin = 0, end = 0;
  /// An index into the core's spaces. Zero has no memory.
  uint32_t space = 0;
  /// Set for storage that is handed out afresh: an index into the core's
  /// lifetimes, and which use of that storage this tensor belongs to.
  uint32_t lifetime = 0;
  int64_t generation = 0;
  /// What the tensor's methods report. None of it changes what it may touch.
  int32_t length = 0, tag = 0, rows = 0, columns = 0;
  uint8_t position = 0;

  /// A pointer to a scalar variable or a struct counts registers, not bytes.
  static constexpr uint32_t registerSpace = -1;
};

struct Register {
  /// An integer is extended as its type's sign requires, and `i1` is 0 or 1.
  int64_t integer = 0;
  double real = 0;
  /// Whether it depends on memory that a timing-only run does not have.
  bool guessed = false;
  Tensor tensor;
};

/// What stands in for a value that a timing-only run cannot know.
inline constexpr Register guessedValue = {4, 1, true};
inline constexpr int64_t guessedWhileTrips = 4;
/// What an op with no model is taken to cost.
inline constexpr int64_t opaqueCycles = 100;

/// The cost of an op that touches memory or uses a pipe.
struct Timing {
  ArrayRef<Step> steps;
  /// The registers of the symbols in `steps`.
  ArrayRef<Reg> symbols;
  /// The first register of each operand, and all of them.
  ArrayRef<Reg> operands, inputs;
  /// Kept only to verify the models.
  const Behavior *declared = nullptr;
};

struct Instruction {
  function_ref<void(Core &)> run;
  Operation *op = nullptr;
  /// The scalar unit's time, if there is no `timing`.
  int64_t cycles = 0;
  const Timing *timing = nullptr;
};

/// How much of a kernel's behaviour a run follows.
enum class Detail : uint8_t {
  /// Control flow and time. Every op can be run, if only at a fixed cost.
  Time,
  /// Also the bytes that ops touch. Every op can be run.
  Extents,
  /// Also races, which auto-sync turns into time.
  Hazards,
  Values,
};

struct Program {
  func::FuncOp kernel;
  Detail detail = Detail::Values;
  bool verifiesModels = false;

  std::vector<Instruction> instructions;
  /// As they are at the start: constants and arguments are in place.
  std::vector<Register> registers;
  /// The first register of each of the kernel's arguments.
  SmallVector<Reg> arguments;

  /// The ops whose values are known, but not their cost.
  llvm::SetVector<OperationName> unmodelled;
  bool usesCube = false, usesUB = false, usesAtomics = false;
  /// Whether it still awaits synchronization, and so runs in program order.
  bool isSequential = false;

  llvm::BumpPtrAllocator allocator;
  llvm::SpecificBumpPtrAllocator<Behavior> behaviors;
};

/// Fills in `program`, of which the first three fields must be set.
DiagnosedSilenceableFailure compile(Program &program, const Chip &chip);

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_PROGRAM_H
