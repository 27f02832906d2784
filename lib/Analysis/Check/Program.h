//===- Program.h - A kernel, reduced to what can go wrong in it -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Helpers are inlined, scalar arithmetic and views have become terms, and what
// is left is accesses, synchronization and the control flow around them. The
// prover covers all executions of a program, and the runner carries out one.

#ifndef ASCEND_LIB_ANALYSIS_CHECK_PROGRAM_H
#define ASCEND_LIB_ANALYSIS_CHECK_PROGRAM_H

#include "Facts.h"
#include "Floats.h"
#include "ascend/Analysis/Checker.h"
#include "llvm/ADT/BitVector.h"

#include <variant>

namespace mlir::ascend::check {

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

/// Addresses of different spaces never meet, unless one is `untraced`: that
/// stands for all global memory, or for all local memories.
struct Space {
  /// Its position in the program.
  unsigned number;
  Memory memory;
  /// What a message calls it.
  std::string name;
  bool untraced = false;
  /// Whether it is an argument that may be the same buffer as another.
  bool mayBeInPlace = false;
  /// Whether it stands for two such arguments in a launch where they are.
  bool isInPlace = false;

  bool isGlobal() const { return memory == Memory::GM; }
};

/// `bytes` bytes at `offset`, repeated by each of `repeats`, innermost first.
struct Extent {
  struct Repeat {
    Term count, stride;
  };
  Term offset, bytes;
  SmallVector<Repeat, 0> repeats;

  /// From the first byte to the last, if there are any.
  Term getSpan() const;
  /// The condition that there are any.
  Term isOccupied() const;
  void forEachTerm(function_ref<void(const Term &)> callback) const;
  Extent
  replace(function_ref<std::optional<Term>(const Atom *)> replacement) const;
};

/// A set of pipes. The bit after the last pipe's stands for opaque ops.
using PipeMask = uint8_t;
inline PipeMask getMask(std::optional<Pipe> pipe) {
  return 1 << (pipe ? static_cast<unsigned>(*pipe) : numPipes);
}

struct Requirement;

/// One access in the program's text.
struct Site {
  Operation *op = nullptr;
  const Space *space = nullptr;
  /// Counts the sites in the order of the text.
  unsigned number = 0;
  /// If `space` is in place, the argument that the access goes through.
  const Space *argument = nullptr;
  Extent extent;
  /// Bytes that hold `extent` unless a requirement is broken. Synchronization
  /// is proven for the launches that break none.
  std::optional<Extent> limit;
  const Requirement *bounds = nullptr;
  /// An opaque op has none.
  std::optional<Pipe> pipe;
  bool reads = false, writes = false, isScratch = false;
  /// Whether its op reads no tensor, so that what it writes is not data.
  bool writesOwnValues = false;
  /// Whether every byte of `extent` is touched.
  bool exact = false;
  /// Positive if the hardware orders it after an earlier one of its kind.
  Term selfOrdering;
  /// The condition under which a write that `reads` does not.
  Term overwrites;
  /// The conditions and loop bounds around it.
  const Facts *context = nullptr;
  /// The number of the first site of the outermost loop around it, or its own.
  /// No site with a lower horizon is reached after it.
  unsigned horizon = 0;
  bool isInLoop = false;
  /// Whether a loop around it was found to run once by the conditions around
  /// that, so that `extent` does not show how it would move.
  bool hidesStride = false;
  /// What the loops around it carry. `findRegions` keeps the symbols on which
  /// some access in its region depends.
  SmallVector<const Atom *, 2> counters;

  // Sites of different regions never meet, unless one is untraced.
  unsigned region = 0;
  /// Subtracted from the offsets of a space before they are compared.
  Term origin;
  /// The pipes that may later make a conflicting access, and the last horizon
  /// at which one does.
  PipeMask watchers = 0;
  unsigned watchedUntil = 0;
  /// Whether it may conflict with any access, earlier or later.
  bool isContested = false;
  /// Whether some access in its region changes from iteration to iteration.
  bool isAmongMoving = false;

  /// Those of `extent` and `limit`.
  void forEachTerm(function_ref<void(const Term &)> callback) const;
};

/// Whether the hardware orders the two if `later.selfOrdering` is positive.
inline bool mayOrderItself(const Site &earlier, const Site &later) {
  return earlier.writes && later.writes && earlier.pipe == later.pipe &&
         later.selfOrdering != 0;
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

struct Instruction;
using Code = std::vector<Instruction>;

/// The accesses of one machine instruction.
struct Touch {
  SmallVector<Site *, 3> sites;
};

/// An opaque op. A run takes it for a full barrier and the prover for none, so
/// that neither claims too much.
struct Fence {
  /// Whether it is C++ that may even set and await flags.
  bool isForeign;
};

struct Flag {
  Operation *op;
  PipePair pair;
  bool sets;
  Term id;
};

struct Barrier {
  /// PIPE_ALL has none.
  std::optional<Pipe> pipe;
};

/// A call that goes through the TPipe.
struct Call {
  enum class Kind : uint8_t {
    Open,
    Reset,
    Close,
    InitQueue,
    Alloc,
    EnQue,
    DeQue,
    Free,
    FetchId,
    AllocId,
    ReleaseId,
    /// A library's own set and wait.
    Handshake,
  };
  Kind kind;
  Operation *op;
  PipePair pair = {};
  unsigned queue = 0;
  /// The slot of the queue or the event id, that it takes or gives.
  Term operand;
  const Atom *result = nullptr;
};

struct Assign {
  const Atom *symbol;
  /// If it mentions `symbol`, it is `symbol` or its negation plus the rest.
  Term value;
};

/// Gives a symbol of `Source::Data` or `Source::Unknown` a new value, of which
/// the prover knows nothing. For a run, data is either what `site` reads at the
/// one input, or what `op` computes from the inputs.
struct Choose {
  const Atom *symbol;
  SmallVector<Term, 0> inputs;
  const Site *site = nullptr;
  Operation *op = nullptr;
};

/// The value of a symbol will not be used again.
struct Forget {
  const Atom *symbol;
};

/// A limit that could not be proven from the conditions around it.
struct Requirement {
  FindingKind kind;
  Operation *op;
  /// The condition under which it is broken.
  Term fault;
  /// The conditions and loop bounds around it.
  const Facts *context;
  /// What a proof would have shown, to follow "that". If it is empty, the lack
  /// of one is not worth a warning.
  StringRef claim;
  /// What is wrong, with `{}` for each of `values`.
  std::string message;
  SmallVector<Term, 0> values;
  StringRef advice;
  /// The op that declares the buffer concerned.
  Operation *declaration = nullptr;
  /// If not, `fault` is only necessary for one.
  bool isExact = true;

  void describe(const Twine &text, ArrayRef<Term> numbers) {
    message = text.str();
    values.assign(numbers);
  }
};

struct Require {
  const Requirement *requirement;
};

/// Nothing is known about what follows.
struct Unmodelled {
  Operation *op;
  StringRef reason;
};

struct Branch {
  Term condition;
  Code ifTrue, ifFalse;
};

/// Runs `body`, and for as long as `condition` then holds, `latch` and `body`.
struct Loop {
  Code body;
  Term condition;
  Code latch;
  /// The symbols that `latch` hands to the next iteration.
  SmallVector<const Atom *, 2> carried;
  /// If the first of them counts from 0, the value at which it stops.
  std::optional<Term> lastCount;
  /// Positive in every iteration.
  Term remaining = 1;
};

struct Instruction
    : std::variant<Touch, Fence, Flag, Barrier, Call, Assign, Choose, Forget,
                   Require, Unmodelled, Branch, Loop> {
  using variant::variant;
  /// Without `noexcept`, a growing vector would copy all nested code.
  Instruction(Instruction &&) noexcept = default;
  Instruction(const Instruction &) = default;
  Instruction &operator=(Instruction &&) noexcept = default;
  Instruction &operator=(const Instruction &) = default;

  /// Calls `visitor` with the alternative that it holds.
  template <typename Visitor>
  decltype(auto) visit(Visitor &&visitor) const {
    return std::visit(visitor, static_cast<const variant &>(*this));
  }
  /// The terms that it reads itself, and the code that it holds.
  void forEachTerm(function_ref<void(const Term &)> callback) const;
  SmallVector<Code *, 2> getNestedCode();
  void forEachUsed(function_ref<void(const Atom *)> callback) const;
  /// The symbol that it gives a value, if any.
  const Atom *getDefined() const;
};

/// Calls `callback` for each instruction, before those nested in it.
void walk(Code &code, function_ref<void(Instruction &)> callback);

//===----------------------------------------------------------------------===//
// Program
//===----------------------------------------------------------------------===//

struct QueueSpec {
  unsigned slots;
  /// How many slots may be queued at once.
  unsigned depth;
};

struct Input {
  const Atom *symbol;
  std::string name;
  bool isFloat = false;
  /// Whether it tells the cores of a launch apart.
  bool isOfCore = false;
};

struct LoopScope {
  /// The numbers of the sites in the loop.
  Interval sites;
  /// The first value of its induction variable.
  Term start;
};

struct Program {
  explicit Program(const Chip &chip) : chip(chip) {}

  Space &createSpace(Memory memory, std::string name) {
    return spaces.emplace_back(spaces.size(), memory, std::move(name));
  }
  bool isPinned(const Atom *symbol) const {
    return symbol->index < pinned.size() && pinned[symbol->index];
  }

  const Chip &chip;
  Algebra algebra;
  Code code;
  /// The number of instructions, nested ones included.
  size_t size = 0;

  std::deque<Space> spaces;
  std::deque<Site> sites;
  std::deque<Facts> contexts;
  std::deque<Requirement> requirements;
  SmallVector<QueueSpec> queues;
  /// Those that matter, and a condition that they meet in every launch.
  SmallVector<Input> inputs;
  Term launchCondition = 1;

  /// The symbols that get a value more than once.
  DenseSet<const Atom *> changing;
  /// The loop that carries each symbol.
  DenseMap<const Atom *, LoopScope> carriers;
  /// Those that some op writes, even if it never runs.
  DenseSet<const Space *> writtenSpaces;
  /// The symbols that the prover keeps concrete, because they name a flag or a
  /// queue's slot.
  llvm::BitVector pinned;

  /// Whether it has not been synchronized yet.
  bool runsInOrder = false;
  /// Whether some access needs that kind of core.
  bool isOnCubeCore = false, isOnVectorCore = false;
  /// Whether its written-out event ids will be mapped to ones from the TPipe.
  bool hasVirtualIds = false;

  /// What could be seen without following any execution.
  CheckReport report;
};

/// Builds the program of a kernel.
std::unique_ptr<Program> lower(func::FuncOp kernel, const Chip &chip,
                               CheckMemo &memo);

/// Repeats each access that an in-place launch may affect, in a space that
/// `isInPlace`.
void addInPlaceSites(Program &program);

/// Whether one site reads and the other writes, at offsets that differ only by
/// whole accesses and by loops that are around just one of the two. No other
/// sites of a space that `isInPlace` meet.
bool areInStep(const Program &program, const Site &a, const Site &b);

/// "if x and y are one buffer", for two sites that are in step.
std::string describeInPlace(const Site &a, const Site &b);

/// Works out which sites may conflict.
void findRegions(Program &program);

/// The bytes that `extent` may lie in, counted from `origin`.
Interval getHull(const Extent &extent, const Term &origin);

/// Removes what cannot lead to a finding, and pins symbols.
void slice(Program &program);

/// Puts a `Forget` after the last use of each symbol.
void insertForgets(Program &program);

/// Has the prover unroll the loops of a few iterations. False if there are
/// none.
bool pinShortLoops(Program &program);

/// The name of an op without its dialect.
StringRef getShortName(Operation *op);

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_PROGRAM_H
