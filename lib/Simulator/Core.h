//===- Core.h - One core, which runs a program in program order -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Values are computed as instructions are dispatched. That is what the hardware
// computes whenever there is no race, and races are reported.

#ifndef ASCEND_LIB_SIMULATOR_CORE_H
#define ASCEND_LIB_SIMULATOR_CORE_H

#include "Simulator/History.h"
#include "Simulator/Numbers.h"
#include "Simulator/Program.h"
#include "ascend/Simulator/Simulator.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/MapVector.h"

#include <deque>

namespace mlir::ascend::sim {

/// The most that one core's local memories and unplaced buffers may hold.
inline constexpr int64_t maxCoreBytes = int64_t(256) << 20;

/// A range of addresses: a local memory, a global array or an unplaced buffer.
struct Space {
  Memory memory = Memory::GM;
  /// Of a global array.
  StringRef name;
  int64_t size = 0;
  /// Null when no values are computed.
  char *data = nullptr;
  /// Nonzero for each byte that has been written. Null if all are.
  char *defined = nullptr;
};

/// What the cores of a launch share.
struct Environment {
  const Program &program;
  const Chip &chip;
  SimulationOptions options;
  int64_t cores = 1;
  /// Space 0, the local memories, and then the launch's arrays.
  std::vector<Space> spaces;
  /// If set, each loop runs once at most and notes how often it should have.
  DenseMap<Operation *, int64_t> *tripCounts = nullptr;
  /// If set, it is asked about a core that has taken a fair part of its steps.
  std::function<bool(int64_t core)> isBoundToRunOut;

  int64_t getPhysicalCores() const {
    return program.usesCube ? chip.cubeCores : chip.vectorCores;
  }
};

struct TensorOperand {
  Reg reg = 0;
  DataType type = DataType::U8;
  Memory memory = Memory::UB;
  /// Its position among the op's operands.
  unsigned index = 0;

  int64_t getElementSize() const { return getSize(type); }
};

/// Bytes that the current instruction touches.
struct Touch {
  int64_t begin, end;
  uint32_t space;
  uint8_t operand;
  Pipe pipe;
  Use use;
  /// Whether the hardware orders it after earlier ones on its pipe.
  bool selfOrdered;
};

/// A tensor as one pipe sees it. Offsets and sizes are in bytes. Each method
/// checks and records its access, and returns null if there is nothing to
/// compute: in a timing-only run, after a fault, or for no bytes.
class View {
public:
  const char *read(int64_t offset, int64_t bytes);
  char *write(int64_t offset, int64_t bytes);
  /// Reads and writes.
  char *update(int64_t offset, int64_t bytes, Use use = Use::Write);
  /// Writes, and leaves the contents undefined.
  void clobber(int64_t offset, int64_t bytes);
  /// Reads bytes of which some may be padding that nothing has written.
  const char *peek(int64_t offset, int64_t bytes);
  /// Reads a unit that an instruction cannot take a part of. Only its first
  /// `least` bytes must be defined, as the rest may be past a ragged tail.
  const char *readWhole(int64_t offset, int64_t bytes, int64_t least);
  /// For bytes that were peeked at.
  bool isDefined(int64_t offset) const {
    const char *defined = getDefined(offset);
    return !defined || *defined;
  }
  void requireDefined(int64_t offset, int64_t bytes);
  char *getDefined(int64_t offset) const;

  bool selfOrdered = false;

private:
  friend class Core;
  View(Core &core, const TensorOperand &operand, Pipe pipe, int64_t alignment);
  char *touch(int64_t offset, int64_t bytes, Use use);
  void markDefined(int64_t offset, int64_t bytes, bool isDefined);

  Core &core;
  const Tensor &tensor;
  const TensorOperand &operand;
  Space *space = nullptr;
  Pipe pipe;
  int64_t alignment;
  /// For each use, the last touch, which the next may extend.
  EnumArray<Use, size_t, 3> last = {{SIZE_MAX, SIZE_MAX, SIZE_MAX}};
};

/// The registers that select the modes of instructions.
struct Modes {
  /// In counter mode, the low word is a number of elements.
  std::array<uint64_t, 2> mask = {~0ull, ~0ull};
  bool maskIsCount = false;
  std::array<uint64_t, 2> compareMask = {};
  enum class Atomic : uint8_t { None, Add, Max, Min } atomic = Atomic::None;
  DataType atomicType = DataType::F32;
  std::optional<uint64_t> padValue;
  /// What SetDeqScale has set: one word, or a table of them.
  Quantization dequantization = Quantization::get(1, 0, true);
  Tensor dequantizationTable;
  std::array<int64_t, 2> storeAtomicConfig = {};

  struct Cube {
    bool usesHF32 = false, tiesToZero = false;
    Quantization quantization;
    /// The number of matrices, and their strides in L0C and in global memory.
    std::optional<std::array<int64_t, 3>> matrices;
    /// Of a feature map: its height, its width, and its padding to the left,
    /// right, top and bottom.
    std::array<int64_t, 6> image = {};
    uint64_t padding = 0;
    int64_t boundary = 0;
    /// The stride, the count, and whether they go along k.
    std::array<int64_t, 3> repeats = {0, 1, 0};
  } cube;
  int64_t gatheredCount = 0;

  /// What every count form leaves behind.
  void resetMask() {
    mask = {~0ull, ~0ull};
    maskIsCount = false;
  }
};

/// A TQue, a TBuf or a TBufPool.
struct Queue {
  struct Buffer {
    Tensor tensor;
    bool isTaken = false;
    /// The flags that its EnQue and its FreeTensor have left set.
    std::optional<int64_t> enqueuedId, freedId;
  };
  SmallVector<Buffer, 2> buffers;
  /// Indices into `buffers`, the oldest first.
  SmallVector<unsigned, 2> enqueued;
  unsigned cursor = 0;
  PipePair flag = {Pipe::S, Pipe::S};
  /// The pool that its memory is from, if any, and what a pool has given out.
  const Queue *pool = nullptr;
  int64_t usedBytes = 0;
};

/// What the kernel's TPipe has given out.
struct TPipeState {
  bool isAlive = false;
  PerMemory<int64_t> usedBytes = {};
  int64_t numBuffers = 0;
  /// A bit for each id of each flag.
  PerPipe<PerPipe<uint64_t>> takenIds = {};
  /// By the number in each one's register. The first stands in for none.
  std::deque<Queue> queues = std::deque<Queue>(1);
};

/// What remains of a core when it is done.
struct CoreResult {
  int64_t cycles = 0, instructions = 0, globalBytes = 0;
  PerPipe<int64_t> busy = {};
  bool guessed = false, spansAreCut = false;
  /// Whether it ended early on a fault, a failure or the step limit.
  bool wasCutShort = false;
  std::optional<std::pair<Operation *, std::string>> failure;
  std::vector<SimulationReport::Finding> findings;
  llvm::MapVector<std::pair<Operation *, unsigned>, Time> waits;
  std::vector<SimulationReport::Span> spans;
  /// For each of the environment's spaces.
  std::vector<GlobalUses> globalUses;
  /// The space and the end of an access to global memory that did not fit.
  std::pair<uint32_t, int64_t> overrun;
};

/// Whether a core's control flow alone takes more than `maxSteps`, whatever the
/// arrays hold. That is far quicker to find out than by computing values.
bool outlastsSteps(func::FuncOp kernel, const Chip &chip, const Launch &launch,
                   int64_t core, int64_t maxSteps);

class Core {
public:
  Core(const Environment &environment, int64_t index);

  /// Runs to the end, or until all cores must meet. Returns whether it is done.
  bool run();
  /// Continues after a meeting that ended at `time`.
  void resume(Time time);
  /// A core is stranded if it waits at a meeting to which others do not come.
  CoreResult takeResult(bool isStranded = false);

  const Environment &environment;
  const Chip &chip;
  const int64_t index;
  std::vector<Register> registers;
  Modes modes;
  TPipeState tpipe;
  Pipes pipes;
  /// The indices that came with each sparse fractal in L0B, by space and
  /// address.
  DenseMap<std::pair<uint32_t, int64_t>, std::array<char, fractalBytes / 4>>
      sparseIndices;

  Register &operator[](Reg reg) { return registers[reg]; }
  /// An integer on which time or addresses depend.
  int64_t get(Reg reg) {
    result.guessed |= registers[reg].guessed;
    return registers[reg].integer;
  }
  template <size_t size>
  std::array<int64_t, size> get(const std::array<Reg, size> &regs) {
    std::array<int64_t, size> values;
    llvm::transform(regs, values.begin(), [&](Reg reg) { return get(reg); });
    return values;
  }
  /// Whether the run so far is what the hardware would do.
  bool isExact() const { return detail >= Detail::Hazards && !result.guessed; }
  /// Counts work against the step limit, and returns whether it is kept.
  bool count(int64_t work) {
    return (steps += work) <= stepsAllowed || allowMoreSteps();
  }
  bool hasValues() const { return detail == Detail::Values; }

  //===--- Control (Core.cpp) ---------------------------------------------===//

  void jump(uint32_t target) { next = target; }
  /// Copies registers as if all at once.
  void move(ArrayRef<Reg> from, ArrayRef<Reg> to);
  void meetOtherCores();
  /// Whether the current instruction should give up.
  bool isStopped() const { return state != State::Running; }

  /// Records a finding at the current op, unless the same one is there already.
  /// `other` is a second op that is involved. A fault also ends the run.
  SimulationReport::Finding *report(FindingKind kind, const Twine &message,
                                    const Instruction *other = nullptr,
                                    const Twine &note = "");
  void fault(FindingKind kind, const Twine &message);
  /// Ends the run for a reason that is not a kind of finding.
  void fail(const Twine &message);

  //===--- Memory (Memories.cpp) ------------------------------------------===//

  /// The address must be a multiple of `alignment`, unless it is global.
  View view(const TensorOperand &operand, Pipe pipe,
            int64_t alignment = blockBytes) {
    return View(*this, operand, pipe, alignment);
  }
  /// The tensor at an address of a local memory, which must be large enough.
  Tensor place(Memory memory, int64_t address, int64_t bytes);
  /// A tensor with addresses of its own, which `previous` may lend.
  Tensor allocate(Memory memory, int64_t bytes, const Tensor &previous);
  /// The number by which the kernel knows where a local tensor starts.
  int64_t takeAddress(const TensorOperand &operand);
  /// Points `operand` at such a number, or at one past it, and gives it the
  /// type of that tensor. Fails the run for any other number.
  void locate(TensorOperand &operand, int64_t address);
  /// Makes the contents of `tensor` undefined when it is next used, and again
  /// whenever it is used with another generation. `slots` lifetimes are
  /// reserved, unless `previous` has them.
  void renew(Tensor &tensor, const Tensor &previous, int64_t slots = 1);

  //===--- Flags and barriers (Flags.cpp) ---------------------------------===//

  void setFlag(PipePair pair, int64_t id);
  void waitFlag(PipePair pair, int64_t id);
  void barrier(Pipe pipe);
  void barrierAll();
  /// The lowest id that the TPipe has not given out.
  int64_t findFreeId(PipePair pair);
  int64_t takeId(PipePair pair);
  void releaseId(PipePair pair, int64_t id);
  void startTPipe();
  /// Awaits the flags of its freed buffers, and takes them away.
  void retire(Queue &queue);
  /// Retires every queue, and takes all memory and ids back.
  void resetTPipe();
  void endTPipe();

private:
  friend class View;

  void execute(const Instruction &instruction);
  void issue(const Instruction &instruction);
  void work(Pipe pipe, Time cycles, Time latency, bool isFirst, bool isLast);
  void noteSpan(Pipe pipe, Interval interval, bool isWait);
  void finish();
  void stop();
  bool allowMoreSteps();

  void mergeTouches();
  void findRaces(Pipe pipe);
  void reportRace(const Touch &touch, const Stamp &earlier, int64_t begin,
                  int64_t end);
  void recordTouches(Pipe pipe);
  void verifyModel(const Timing &timing);
  std::string describe(uint32_t space, int64_t begin, int64_t end) const;
  Space *getBacked(uint32_t space);

  /// Runs `action` now, or after what already waits on `pipe`. It returns false
  /// while it cannot proceed.
  template <typename Action>
  void submit(Pipe pipe, Action action) {
    if ((numHeld && !held[pipe].empty()) || !action())
      hold(pipe, std::move(action));
  }
  void hold(Pipe pipe, llvm::unique_function<bool()> action);
  bool holdIfBlocked(const Instruction &instruction);
  void releaseHeld();
  void reportDeadlock();
  bool checkId(int64_t id);
  void reportFlagsLeftSet();

  const Detail detail;
  const bool inProgramOrder, findsRaces;
  enum class State : uint8_t { Running, SkippingOp, Meeting, Done };
  State state = State::Running;
  uint32_t next = 0, phase = 0;
  const Instruction *current = nullptr;
  int64_t steps = 0, stepsAllowed;
  CoreResult result;
  DenseSet<std::tuple<unsigned, Operation *, Operation *>> reported;
  SmallVector<Register, 4> moving;

  struct Storage {
    Space space;
    History history;
    std::unique_ptr<char[]> bytes;
    /// Few kernels read their outputs, so what they write there is only marked
    /// as defined once someone looks.
    std::vector<std::pair<int64_t, int64_t>> unmarked;
    void mark();
  };
  std::deque<Storage> storages;
  int64_t allocatedBytes = 0;
  /// The generation that each lifetime's storage holds. Index 0 is unused.
  std::vector<std::optional<int64_t>> lifetimes = {std::nullopt};
  SmallVector<Touch, 8> touches;
  /// The tensors whose addresses have been taken, by those addresses.
  std::map<int64_t, std::pair<Tensor, DataType>> addressed;
  /// Where the spaces of buffers with no address are said to start.
  DenseMap<uint32_t, int64_t> madeUpStarts;

  struct Flag {
    /// Sets less waits, in program order.
    int64_t balance = 0;
    const Instruction *lastSet = nullptr;
    SmallVector<Signal, 1> signals;
  };
  PerPipe<PerPipe<std::vector<Flag>>> flags;
  Flag &getFlag(PipePair pair, int64_t id);

  /// An instruction that stands behind a wait whose set is yet to come.
  struct Held {
    llvm::unique_function<bool()> action;
    const Instruction *instruction;
    Pipes::Lane scalar;
  };
  PerPipe<std::vector<Held>> held;
  /// The flag for which each blocked pipe waits.
  PerPipe<std::pair<PipePair, int64_t>> awaited = {};
  size_t numHeld = 0;
  bool isReleasing = false;
};

} // namespace mlir::ascend::sim

#endif // ASCEND_LIB_SIMULATOR_CORE_H
