//===- TPipe.cpp - What each call to a TPipe does -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TPipe.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

/// Virtual ids will not collide with the TPipe's, so those come after them.
static int64_t getFirstPooledId(const Program &program) {
  return program.hasVirtualIds ? program.chip.eventIds : 0;
}

bool check::isEventId(const Program &program, int64_t id) {
  return id >= 0 && id < getFirstPooledId(program) + program.chip.eventIds;
}

class TPipe::Performer {
public:
  Performer(TPipe &pipe, const Program &program, const Call &call)
      : pipe(pipe), program(program), call(call),
        firstId(getFirstPooledId(program)) {}
  Outcome perform(int64_t operand);

private:
  void fail(FindingKind kind, StringRef why, StringRef advice = "") {
    outcome.advice = advice;
    outcome.kind = kind;
    outcome.fault = why;
  }
  MutableArrayRef<Slot> getSlots();
  int8_t findId(PipePair pair);
  int8_t takeId(PipePair pair);
  void releaseId(PipePair pair, int64_t id);
  void set(Event &event, PipePair pair);
  void await(Event &event);

  void open();
  void reset();
  void close();
  void initQueue();
  void alloc();
  void enque(unsigned slot);
  void deque();

  static constexpr PipePair cubePair = {Pipe::M, Pipe::MTE1};
  TPipe &pipe;
  const Program &program;
  const Call &call;
  int64_t firstId;
  Outcome outcome;
};

//===----------------------------------------------------------------------===//
// Event ids
//===----------------------------------------------------------------------===//

int8_t TPipe::Performer::findId(PipePair pair) {
  int8_t id = llvm::countr_one(pipe.taken[pair.from][pair.to]);
  if (id < program.chip.eventIds)
    return id;
  fail(FindingKind::Overflow, "the TPipe has no event id left for it");
  return 0;
}

int8_t TPipe::Performer::takeId(PipePair pair) {
  int8_t id = findId(pair);
  pipe.taken[pair.from][pair.to] |= 1 << id;
  return id;
}

void TPipe::Performer::releaseId(PipePair pair, int64_t id) {
  if (id >= 0 && id < 16)
    pipe.taken[pair.from][pair.to] &= ~(1 << id);
}

void TPipe::Performer::set(Event &event, PipePair pair) {
  event = {pair, takeId(pair)};
  outcome.signals.push_back({pair, firstId + event.id, /*sets=*/true});
}

void TPipe::Performer::await(Event &event) {
  if (event.id < 0)
    return;
  outcome.signals.push_back({event.pair, firstId + event.id, /*sets=*/false});
  releaseId(event.pair, event.id);
  event = {};
}

//===----------------------------------------------------------------------===//
// The pipe
//===----------------------------------------------------------------------===//

void TPipe::Performer::open() {
  if (std::exchange(pipe.isOpen, true) || !program.isOnCubeCore)
    return;
  for (Event event;
       outcome.signals.size() < size_t(program.chip.tpipeCubeEventIds);)
    set(event, cubePair);
}

void TPipe::Performer::reset() {
  for (Slot &slot : pipe.slots)
    if (slot.isFree)
      await(slot.freed);
  pipe.slots.clear();
  pipe.queued.clear();
}

void TPipe::Performer::close() {
  reset();
  outcome.drains = true;
  if (!std::exchange(pipe.isOpen, false) || !program.isOnCubeCore)
    return;
  for (int8_t id = 0; id < program.chip.tpipeCubeEventIds; ++id) {
    Event event{cubePair, id};
    await(event);
  }
}

//===----------------------------------------------------------------------===//
// Queues
//===----------------------------------------------------------------------===//

MutableArrayRef<TPipe::Slot> TPipe::Performer::getSlots() {
  auto range =
      std::ranges::equal_range(pipe.slots, call.queue, {}, &Slot::queue);
  return {range.begin(), range.end()};
}

void TPipe::Performer::initQueue() {
  if (pipe.slots.size() + program.queues[call.queue].slots >
      size_t(program.chip.maxTPipeBuffers))
    return fail(FindingKind::Overflow, "the TPipe has no more buffers to give");
  // A queue that is declared in a loop leaves its old slots behind.
  for (Slot &slot : getSlots())
    slot.queue = program.queues.size();
  for (unsigned index = 0; index < program.queues[call.queue].slots; ++index)
    pipe.slots.push_back({.queue = call.queue, .isNext = index == 0});
  std::ranges::stable_sort(pipe.slots, {}, &Slot::queue);
}

void TPipe::Performer::alloc() {
  MutableArrayRef<Slot> slots = getSlots();
  size_t next =
      llvm::find_if(slots, std::mem_fn(&Slot::isNext)) - slots.begin();
  for (size_t tried = 0; tried < slots.size(); ++tried) {
    size_t index = (next + tried) % slots.size();
    if (!std::exchange(slots[index].isFree, false))
      continue;
    slots[next].isNext = false;
    slots[(index + 1) % slots.size()].isNext = true;
    outcome.result = index;
    return await(slots[index].freed);
  }
  fail(FindingKind::Deadlock,
       "AllocTensor spins for ever, because every buffer of its queue is in "
       "use",
       "a FreeTensor is missing");
}

void TPipe::Performer::enque(unsigned slot) {
  auto waiting = std::ranges::equal_range(
      pipe.queued, call.queue, {}, &std::pair<unsigned, unsigned>::first);
  if (waiting.size() >= program.queues[call.queue].depth)
    return fail(FindingKind::Overflow,
                "EnQue finds as many tensors queued as the queue's depth");
  pipe.queued.insert(waiting.end(), {call.queue, slot});
  set(getSlots()[slot].queued, call.pair);
}

void TPipe::Performer::deque() {
  auto *oldest = llvm::find_if(
      pipe.queued, [&](auto entry) { return entry.first == call.queue; });
  if (oldest == pipe.queued.end())
    return fail(FindingKind::Deadlock, "DeQue finds its queue empty",
                "an EnQue is missing");
  outcome.result = oldest->second;
  pipe.queued.erase(oldest);
  await(getSlots()[outcome.result].queued);
}

TPipe::Outcome TPipe::Performer::perform(int64_t operand) {
  using enum Call::Kind;
  if ((call.kind == EnQue || call.kind == Free) &&
      size_t(operand) >= getSlots().size()) {
    fail(FindingKind::Uninitialized, "its queue has no memory at this point");
    return outcome;
  }
  switch (call.kind) {
  case Open:
    open();
    break;
  case Reset:
    reset();
    open();
    break;
  case Close:
    close();
    break;
  case InitQueue:
    initQueue();
    break;
  case Alloc:
    alloc();
    break;
  case EnQue:
    enque(operand);
    break;
  case DeQue:
    deque();
    break;
  case Free:
    getSlots()[operand].isFree = true;
    set(getSlots()[operand].freed, {call.pair.to, call.pair.from});
    break;
  case FetchId:
    outcome.result = firstId + findId(call.pair);
    break;
  case AllocId:
    outcome.result = firstId + takeId(call.pair);
    break;
  case ReleaseId:
    releaseId(call.pair, operand - firstId);
    break;
  case Handshake:
    for (bool sets : {true, false})
      outcome.signals.push_back({call.pair, firstId + findId(call.pair), sets});
    break;
  }
  return outcome;
}

TPipe::Outcome TPipe::perform(const Program &program, const Call &call,
                              int64_t operand) {
  return Performer(*this, program, call).perform(operand);
}
