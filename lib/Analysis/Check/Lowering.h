//===- Lowering.h - The walk that turns a kernel into a program -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_LOWERING_H
#define ASCEND_LIB_ANALYSIS_CHECK_LOWERING_H

#include "Program.h"
#include "ascend/Dialect/AscendC/AscendCEnums.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "ascend/Interfaces/Behavior.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::ascend::check {

/// A tensor or a pointer: `offset` bytes into the buffer at `base`.
struct Tensor {
  const Space *space = nullptr;
  Term base, offset;
  /// The part of `offset` that is known to be in order. The rest may be
  /// anything, but must not be negative.
  Term floor;
  /// The size of the buffer. Global memory has none.
  std::optional<Term> size;
  /// The queue that it came from, and which of its slots it is.
  std::optional<unsigned> queue;
  Term slot;
  Operation *declaration = nullptr;
};

struct Object;

/// What an SSA value stands for: an object, or else a scalar.
struct Meaning {
  Term scalar;
  Object *object = nullptr;
};

/// A value that ops may change: a handle, a struct, a queue.
struct Object {
  Value origin;
  /// How many regions enclose its definition.
  unsigned depth = 0;
  /// Where it points. For a queue, its first slot.
  std::optional<Tensor> tensor;
  /// A field that maps to nothing has an unknown value.
  DenseMap<StringRef, std::optional<Meaning>> fields;
  /// Where fields that are not listed come from: another struct, or else the
  /// launch if the object has a name.
  Object *copyOf = nullptr;
  std::string inputName;
  /// The tensors that it has been handed.
  SmallVector<Tensor, 0> kept;
  /// For a queue, whether any op could give it memory.
  bool mayHaveMemory = false;
};

/// A loop's body is lowered once, on a guess about what it hands to the next
/// iteration. A wrong guess is corrected here, and the kernel lowered again.
struct Guesses {
  DenseMap<Value, Interval> carriedRanges;
  /// Carried tensors that change their offset, their size or queue, or even
  /// their space.
  DenseSet<Value> shifted, resized, untraced;
  /// The objects, and their fields, that each loop changes.
  DenseMap<Operation *, llvm::SetVector<std::pair<Value, StringRef>>> changes;
  bool wereRight = true, hasGivenUp = false;
};

class Lowering {
public:
  Lowering(Program &program, Guesses &guesses, CheckMemo &memo);
  void lowerKernel(func::FuncOp kernel);

private:
  /// A larger term gets a symbol, so that a long computation stays linear.
  static constexpr unsigned maxTermSize = 96;

  using Meanings = SmallVector<Meaning, 2>;
  /// A region that is being lowered.
  struct Scope {
    Code code;
    const Facts *context;
    /// The outer objects that it changes. A handle's field has no name.
    llvm::SetVector<std::pair<Object *, StringRef>> changes;
  };

  // LowerControl.cpp
  template <typename T>
  void emit(T instruction) {
    scopes.back().code.emplace_back(std::move(instruction));
  }
  const Facts &getContext() const { return *scopes.back().context; }
  void giveUp(Operation *op, StringRef reason) { emit(Unmodelled{op, reason}); }
  /// The context under `condition`, or null if that cannot hold here.
  const Facts *narrow(const Term &condition);
  void enter(const Facts *context) { scopes.push_back({.context = context}); }
  void enterLoop(Operation *op, const Loop &loop, const Facts *context);
  void emitLoop(Loop loop, Code exit, const Term &start = 0);
  Code leave(Operation *loop = nullptr);
  Meanings lowerRegion(Region &region);
  void lowerOp(Operation *op);
  bool lowerControl(Operation *op);
  std::optional<Meanings> lowerCall(func::CallOp call);
  Meanings lowerSwitch(scf::IndexSwitchOp op, unsigned firstCase);
  Meanings lowerChoice(Operation *op, const Term &condition,
                       function_ref<Meanings()> lowerIfTrue,
                       function_ref<Meanings()> lowerIfFalse);
  Meanings lowerFor(scf::ForOp op);
  Meanings lowerWhile(scf::WhileOp op);

  // LowerCarried.cpp
  using TermJoiner = function_ref<Term(const Term &, const Term &, bool pins)>;
  Meaning join(Value result, const Meaning &a, const Meaning &b,
               TermJoiner joinTerms);
  Term carry(Loop &loop, const Term &initial, Interval range,
             bool pins = false);
  std::optional<Term> getIncrement(scf::ForOp loop, Value argument,
                                   Value initial, Value next);
  void startLoop(Loop &loop, ValueRange arguments, ValueRange initial);
  void continueLoop(ValueRange arguments, const Meanings &next);
  Meanings exportFromLoop(ValueRange results, Meanings last, Code &exit);
  Interval guessRange(BlockArgument argument, const Term &initial);
  void checkRange(Value argument, const Term &next);
  const Atom *createSymbol(Source source, Interval range);
  const Atom *createVariable(Interval range, bool pins = false);
  bool isEnumerable(const Tensor &tensor) const;
  void assignAtOnce(SmallVector<Assign> assignments);

  // LowerScalars.cpp
  Term getScalar(Value value) { return meanings.lookup(value).scalar; }
  Meanings getMeanings(ValueRange values);
  void define(Value value, Meaning meaning);
  void define(ValueRange values, const Meanings &results);
  Term createInput(std::string name, Interval range, bool isFloat = false);
  Term choose(Source source, Type type, ArrayRef<Term> inputs = {},
              const Site *site = nullptr, Operation *op = nullptr);
  Meaning createUnknown(Value value);
  Term abbreviate(const Term &term);
  std::optional<Term> lowerScalar(Operation *op);
  std::optional<Term> lowerArithmetic(Operation *op);
  std::optional<Term> lowerCoreQuery(Operation *op);
  Term convert(const Term &value, Type to);
  Term lowerCast(Value value, Type to);
  Term getUnsigned(Value value);
  Term getQuotient(const Term &a, const Term &b);
  Term getRemainder(const Term &a, const Term &b);
  Term translate(AffineExpr expr, ArrayRef<Term> symbols);
  Term requireRemaindersNonNegative(Operation *op, const Term &term);
  static Interval getTypeRange(Type type);

  // LowerObjects.cpp
  Object &getObject(Value value) { return *meanings.lookup(value).object; }
  Object &createObject(Value value, std::optional<Tensor> tensor = {});
  Tensor getTensor(Value value);
  void noteChange(Object &object, StringRef field = "");
  void invalidate(Object &object, StringRef field);
  void point(Value handle, std::optional<Tensor> tensor);
  Term getBytes(Type tensorType, const Term &elements);
  static Term roundToBlocks(const Term &bytes);
  static std::optional<Memory> getLocalMemory(ascendc::TPosition position);
  void recordUse(Memory memory, const Term &end);
  std::optional<Tensor> getPartOfBuffer(Operation *op, Term start,
                                        Value elements);
  std::optional<Meaning> getField(Object &object, StringRef name, Type type);
  Tensor place(Operation *op, Memory memory, const Term &address,
               const Term &size);
  Tensor allocateApart(Operation *op, Memory memory, const Term &size);
  void requireCapacity(Operation *op, Memory memory, const Term &end);
  bool lowerAllocation(Operation *op);
  bool lowerHandle(Operation *op);
  bool lowerStruct(Operation *op);

  // LowerSync.cpp
  bool lowerFlagOp(Operation *op);
  bool lowerPipeOp(Operation *op);
  bool lowerQueueOp(Operation *op);
  void initBuffer(Operation *op, Value buffer, const Term &slots,
                  const Term &bytes);
  void lowerFlag(Operation *op, std::optional<PipePair> pair, bool sets);
  void requireMemory(Operation *op, const Object &queue);
  void dropMissingFlags();
  void reportOwnership();

  // LowerAccesses.cpp
  /// Gives nothing if the fault cannot happen here.
  Requirement *require(FindingKind kind, Operation *op, const Term &fault,
                       StringRef claim);
  /// A fault of every run that gets here.
  void refute(FindingKind kind, Operation *op, const Twine &message);
  /// Gives the site of the op's first read.
  const Site *lowerBehavior(Operation *op);
  Site *lowerAccess(const Access &access, ArrayRef<Term> symbols);
  void requireBounds(const Tensor &tensor, Site &site);
  void requireAlignment(Operation *op, const Tensor &tensor, const Site &site,
                        int64_t alignment);
  void requireWholeOverlap(Operation *op, const Touch &touch);
  void requireWholeBlocks(Operation *op);
  Term getSymbolValue(const Symbol &symbol);
  const Site *lowerSteps(Operation *op, const Behavior &behavior);
  /// Notes what a region that never runs would write.
  void skipRegion(Region &region);
  void lowerUnmodelled(Operation *op);
  void keep(SmallVectorImpl<Tensor> &kept, ArrayRef<Tensor> tensors);
  void lowerOpaque(Operation *op);
  Site &createSite(Operation *op, const Tensor &tensor);
  /// The tensors that `op` is handed, directly or in objects. If `lasting`,
  /// they are widened so that they mention no symbol.
  SmallVector<Tensor, 0> getReach(Operation *op, bool lasting);

  Program &program;
  Guesses &guesses;
  CheckMemo &memo;

  std::deque<Scope> scopes;
  SmallVector<Operation *> callees;
  /// The number of the first site of each enclosing loop, innermost last.
  SmallVector<unsigned> loopStarts;
  bool hidesStride = false;
  /// The regions of the enclosing ops that have been lowered.
  DenseSet<Region *> loweredRegions;
  /// What the enclosing loops carry, innermost last.
  SmallVector<const Atom *> counters;
  /// How many more ops inlining may add.
  int64_t inliningBudget = 0;

  DenseMap<Value, Meaning> meanings;
  std::deque<Object> objects;
  /// A loop's tensor arguments as each iteration starts.
  DenseMap<Value, Tensor> carriedTensors;
  llvm::StringMap<Term> coreQueries;
  /// For a remainder whose dividend may be negative: its value if it is not.
  DenseMap<const Atom *, Term> remainders;

  PerMemory<const Space *> physical;
  const Space *untracedGlobal, *untracedLocal;
  /// The tensors whose address has become a number.
  SmallVector<Tensor, 0> escaped;

  /// Where the TPipe's next buffer starts.
  PerMemory<Term> cursors;
  /// How many buffers it has surely given.
  int64_t numBuffers = 0;
  bool hasSeparateBuffers = false, wasReset = false;
  /// The uses of queues that had been given no memory by then.
  SmallVector<std::pair<const Object *, Requirement *>> earlyUses;
  /// The symbols that hold event ids from the TPipe.
  DenseSet<const Atom *> pooledIds;
  /// The first op that shows each way of owning memory and events.
  Operation *firstPipe = nullptr, *firstPipeUser = nullptr,
            *firstAddress = nullptr, *firstLiteralId = nullptr;
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_LOWERING_H
