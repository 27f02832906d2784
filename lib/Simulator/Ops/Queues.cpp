//===- Queues.cpp - TPipe, with its queues and buffers --------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Queues behave as in Ascend C's source: which flags they set depends on their
// position alone, and not on the pipes that use their buffers.

#include "Simulator/Ops/Common.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "ascend/Hardware/Mapping.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using ascendc::TPosition;

namespace {
/// The register of a queue holds the index of its state.
struct QueueOperand {
  Reg reg = 0;
  TPosition position = TPosition::VECCALC;
  Memory memory = Memory::UB;
  PipePair flag = {Pipe::V, Pipe::V};
  int64_t depth = 0;

  Queue &get(Core &core) const {
    size_t index = core[reg].integer;
    return core.tpipe.queues[index < core.tpipe.queues.size() ? index : 0];
  }
};
} // namespace

static PipePair reverse(PipePair pair) { return {pair.to, pair.from}; }

static QueueOperand takeQueue(Compiler &c) {
  QueueOperand queue;
  Type type = c.peekType();
  queue.reg = c.get(c.takeValue());
  if (auto plain = dyn_cast_if_present<ascendc::QueueType>(type)) {
    queue.position = plain.getPosition();
    queue.flag = getQueueFlag(queue.position);
    queue.depth = plain.getDepth();
  } else if (auto bound = dyn_cast_if_present<ascendc::QueBindType>(type)) {
    // Its buffers lie at its destination, unless they leave for global memory.
    TPosition source = bound.getSrcPosition(), dest = bound.getDstPosition();
    queue.position = getMemory(dest) == Memory::GM ? source : dest;
    queue.flag = getQueueFlag(source, dest);
    queue.depth = bound.getDepth();
  } else if (auto buffer = dyn_cast_if_present<ascendc::TbufType>(type)) {
    queue.position = buffer.getPosition();
  } else if (auto pool = dyn_cast_if_present<ascendc::TbufPoolType>(type)) {
    queue.position = pool.getPosition();
  } else {
    c.require(false, "an operand is not a queue or a buffer");
  }
  queue.memory = getLocalMemory(c, queue.position);
  return queue;
}

/// A queue that is declared in a loop is a new one each time.
static void compileDeclaration(Compiler &c) {
  Reg result = c.defineResult();
  c.emit(0, [=](Core &core) {
    std::deque<Queue> &queues = core.tpipe.queues;
    if (core[result].integer && queues[core[result].integer].buffers.empty())
      return;
    core[result].integer = queues.size();
    queues.emplace_back();
  });
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

/// Takes the next `bytes` of `pool`, or else of the TPipe.
static Tensor carve(Core &core, const std::optional<QueueOperand> &pool,
                    const QueueOperand &queue, int64_t bytes) {
  bytes = bytes > 0 ? llvm::alignTo(getOffset(bytes, 1), blockBytes) : bytes;
  Tensor whole;
  if (pool && !pool->get(core).buffers.empty())
    whole = pool->get(core).buffers.front().tensor;
  int64_t &used =
      pool ? pool->get(core).usedBytes : core.tpipe.usedBytes[queue.memory];
  if (pool && used + bytes > whole.length) {
    core.fault(FindingKind::Overflow,
               "the pool has " + Twine(whole.length - used) +
                   " bytes left, and not " + Twine(bytes));
    return {};
  }
  Tensor tensor = core.place(queue.memory, whole.address + used, bytes);
  tensor.position = uint8_t(queue.position);
  used += tensor.length;
  return tensor;
}

/// Takes the first operand, which is the TPipe or a pool.
static std::optional<QueueOperand> takeOwner(Compiler &c) {
  if (isa<ascendc::TbufPoolType>(c.peekType()))
    return takeQueue(c);
  c.takeValue();
  return std::nullopt;
}

static void compileInitBuffer(Compiler &c) {
  std::optional<QueueOperand> pool = takeOwner(c);
  QueueOperand queue = takeQueue(c);
  Reg count = c.getNumLeft() > 1 ? c.takeInteger() : 0, bytes = c.takeInteger();
  c.emit([=](Core &core) {
    Queue state{.flag = queue.flag, .pool = pool ? &pool->get(core) : nullptr};
    int64_t buffers = count ? uint8_t(core.get(count)) : 1;
    if (!pool && (core.tpipe.numBuffers += buffers) > core.chip.maxTPipeBuffers)
      core.report(FindingKind::Overflow, "a TPipe has at most " +
                                             Twine(core.chip.maxTPipeBuffers) +
                                             " buffers");
    for (int64_t i = 0; i < buffers; ++i)
      state.buffers.push_back({carve(core, pool, queue, core.get(bytes))});
    queue.get(core) = std::move(state);
  });
}

static void compileInitPool(Compiler &c) {
  std::optional<QueueOperand> parent = takeOwner(c);
  QueueOperand pool = takeQueue(c);
  Reg bytes = c.takeInteger();
  std::optional<QueueOperand> shared;
  if (c.getNumLeft())
    shared = takeQueue(c);
  Reg result = c.defineResult();
  c.emit([=](Core &core) {
    Tensor tensor;
    if (!shared)
      tensor = carve(core, parent, pool, core.get(bytes));
    else if (!shared->get(core).buffers.empty())
      tensor = shared->get(core).buffers.front().tensor;
    pool.get(core) = {.buffers = {{tensor}}};
    core[result].integer = 1;
  });
}

static void compileResetPool(Compiler &c) {
  c.emit([pool = takeQueue(c)](Core &core) {
    for (Queue &queue : core.tpipe.queues)
      if (queue.pool == &pool.get(core))
        core.retire(queue);
    pool.get(core).usedBytes = 0;
  });
}

static void compileGetTensor(Compiler &c) {
  QueueOperand buffer = takeQueue(c);
  Reg count = c.getNumLeft() ? c.takeInteger() : 0;
  Reg offset = c.getNumLeft() ? c.takeInteger() : 0;
  Reg result = c.defineResult(buffer.memory);
  int64_t size = getElementSize(c, c.op->getResult(0));
  c.emit([=](Core &core) {
    Queue &state = buffer.get(core);
    Tensor tensor = state.buffers.empty() ? Tensor() : state.buffers[0].tensor;
    if (count && tensor.space) {
      int64_t start = offset ? getOffset(core.get(offset), 1) : 0;
      int64_t bytes = getOffset(core.get(count), size);
      if (start < 0 || bytes < 0 || start + bytes > tensor.length)
        return core.fault(FindingKind::OutOfBounds,
                          "the tensor takes bytes [" + Twine(start) + ", " +
                              Twine(start + bytes) + ") of a buffer of " +
                              Twine(tensor.length));
      tensor.address = tensor.begin += start;
      tensor.length = bytes;
      tensor.end = std::min<int64_t>(
          tensor.end, tensor.begin + llvm::alignTo(bytes, blockBytes));
    }
    core[result].tensor = tensor;
  });
}

//===----------------------------------------------------------------------===//
// Queue calls
//===----------------------------------------------------------------------===//

/// The tensor that a call yields, or that it is given to fill in.
static Reg takeTarget(Compiler &c, const QueueOperand &queue) {
  Reg target = c.getNumLeft() ? c.takeHandle() : c.defineResult();
  c.getMemory(target) = queue.memory;
  return target;
}

/// The flag of EnQue and DeQue, whose positions the op may override.
static PipePair getEnqueueFlag(Compiler &c, const QueueOperand &queue) {
  if (!c.op->hasAttr("srcUserPos"))
    return queue.flag;
  return getQueueFlag(static_cast<TPosition>(c.getAttribute("srcUserPos")),
                      static_cast<TPosition>(c.getAttribute("dstUserPos")));
}

static Queue::Buffer *findBuffer(Core &core, Queue &queue, Reg reg) {
  const Tensor &tensor = core[reg].tensor;
  for (Queue::Buffer &buffer : queue.buffers)
    if (buffer.tensor.space == tensor.space &&
        buffer.tensor.begin == tensor.begin)
      return &buffer;
  core.fault(FindingKind::OutOfBounds, "the tensor is not one of the queue's");
  return nullptr;
}

static void setPooledFlag(Core &core, PipePair flag,
                          std::optional<int64_t> &id) {
  id = flag.from == flag.to ? 0 : core.takeId(flag);
  core.setFlag(flag, *id);
}

static void waitPooledFlag(Core &core, PipePair flag,
                           std::optional<int64_t> &id) {
  if (!id)
    return;
  core.waitFlag(flag, *id);
  core.releaseId(flag, *id);
  id.reset();
}

static void compileAlloc(Compiler &c) {
  QueueOperand queue = takeQueue(c);
  Reg target = takeTarget(c, queue);
  c.emit([=](Core &core) {
    Queue &state = queue.get(core);
    for (size_t tries = 0; tries < state.buffers.size(); ++tries) {
      Queue::Buffer &buffer = state.buffers[state.cursor];
      state.cursor = (state.cursor + 1) % state.buffers.size();
      if (std::exchange(buffer.isTaken, true))
        continue;
      waitPooledFlag(core, reverse(queue.flag), buffer.freedId);
      core[target].tensor = buffer.tensor;
      return;
    }
    core.fault(FindingKind::Deadlock,
               "none of the queue's " + Twine(state.buffers.size()) +
                   " buffers is free, so AllocTensor spins for ever");
  });
}

static void compileEnqueue(Compiler &c) {
  QueueOperand queue = takeQueue(c);
  Reg tensor = c.takeHandle();
  c.emit([=, flag = getEnqueueFlag(c, queue)](Core &core) {
    Queue &state = queue.get(core);
    Queue::Buffer *buffer = findBuffer(core, state, tensor);
    if (!buffer)
      return;
    if (queue.depth > 0 && int64_t(state.enqueued.size()) >= queue.depth) {
      core.report(FindingKind::Overflow,
                  "the queue already holds its depth of " + Twine(queue.depth) +
                      " tensors");
      state.enqueued.erase(state.enqueued.begin());
    }
    if (queue.depth > 0)
      state.enqueued.push_back(buffer - state.buffers.data());
    setPooledFlag(core, flag, buffer->enqueuedId);
  });
}

static void compileDequeue(Compiler &c) {
  QueueOperand queue = takeQueue(c);
  bool isInPlace = c.getNumLeft();
  Reg target = takeTarget(c, queue);
  c.emit([=, flag = getEnqueueFlag(c, queue)](Core &core) {
    Queue &state = queue.get(core);
    Queue::Buffer *buffer = nullptr;
    if (!state.enqueued.empty()) {
      buffer = &state.buffers[state.enqueued.front()];
      state.enqueued.erase(state.enqueued.begin());
    } else if (isInPlace && queue.depth == 0) {
      buffer = findBuffer(core, state, target);
    }
    if (!buffer || (queue.depth == 0 && !buffer->enqueuedId))
      return core.fault(FindingKind::Deadlock, "DeQue finds the queue empty");
    waitPooledFlag(core, flag, buffer->enqueuedId);
    core[target].tensor = buffer->tensor;
  });
}

static void compileFree(Compiler &c) {
  QueueOperand queue = takeQueue(c);
  Reg tensor = c.takeHandle();
  c.emit([=](Core &core) {
    if (Queue::Buffer *buffer = findBuffer(core, queue.get(core), tensor)) {
      buffer->isTaken = false;
      setPooledFlag(core, reverse(queue.flag), buffer->freedId);
    }
  });
}

static OpTable::Handler query(int64_t (*get)(const Queue &, int64_t depth)) {
  return [=](Compiler &c) {
    QueueOperand queue = takeQueue(c);
    Reg result = c.defineResult();
    c.emit([=](Core &core) {
      core[result].integer = get(queue.get(core), queue.depth);
    });
  };
}

void sim::addQueueOps(OpTable &table) {
  table.startFamily("TPipe, queues and buffers");
  table.add("pipe", [](Compiler &c) {
    c.defineResult();
    c.emit([](Core &core) { core.startTPipe(); });
  });
  table.add("pipe.init",
            [](Compiler &c) { c.emit([](Core &core) { core.startTPipe(); }); });
  table.add("pipe.destroy",
            [](Compiler &c) { c.emit([](Core &core) { core.endTPipe(); }); });
  table.add("pipe.reset", [](Compiler &c) {
    c.emit([](Core &core) {
      core.resetTPipe();
      core.modes = {};
    });
  });
  table.add("queue que_bind tbuf tBufPool", compileDeclaration);
  table.add("to_que_bind",
            [](Compiler &c) { c.alias(c.op->getResult(0), takeQueue(c).reg); });
  table.add("pipe.init_buffer pipe.init_queue tbuf_pool.init_buffer "
            "tbuf_pool.init_queue",
            compileInitBuffer);
  table.add("pipe.init_buf_pool tbuf_pool.init_buf_pool", compileInitPool);
  table.add("tbuf_pool.reset", compileResetPool);
  table.add("tbuf.get_tensor tbuf.get_with_offset", compileGetTensor);

  table.add("que_bind.alloc_tensor que_bind.alloc_tensor_in_place",
            compileAlloc);
  table.add("que_bind.enque_tensor que_bind.enque_tensor_pos", compileEnqueue);
  table.add("que_bind.deque_tensor que_bind.deque_tensor_pos "
            "que_bind.deque_tensor_in_place",
            compileDequeue);
  table.add("que_bind.free_tensor", compileFree);
  table.add("que_bind.get_tensor_count_in_que",
            query([](const Queue &queue, int64_t) -> int64_t {
              return queue.enqueued.size();
            }));
  table.add("que_bind.has_tensor_in_que",
            query([](const Queue &queue, int64_t) -> int64_t {
              return !queue.enqueued.empty();
            }));
  table.add("que_bind.vacant_in_que",
            query([](const Queue &queue, int64_t depth) -> int64_t {
              return int64_t(queue.enqueued.size()) < depth;
            }));
  table.add("que_bind.has_idle_buffer",
            query([](const Queue &queue, int64_t) -> int64_t {
              return !llvm::all_of(queue.buffers,
                                   [](auto &buffer) { return buffer.isTaken; });
            }));
}
