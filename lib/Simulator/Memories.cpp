//===- Memories.cpp - Accesses: bounds, undefined bytes and races ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Core.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using llvm::formatv;

static constexpr size_t maxTouches = 1 << 20;

std::string Core::describe(uint32_t index, int64_t begin, int64_t end) const {
  const Space &space = storages[index].space;
  if (space.memory == Memory::GM)
    return formatv("bytes [{0}, {1}) of '{2}'", begin, end, space.name);
  return formatv(index < numMemories ? "{2} bytes [{0}, {1})"
                                     : "bytes [{0}, {1}) of a buffer in {2}",
                 begin, end, getName(space.memory));
}

//===----------------------------------------------------------------------===//
// Storage
//===----------------------------------------------------------------------===//

Tensor Core::place(Memory memory, int64_t address, int64_t bytes) {
  int64_t capacity = chip.memories[memory].bytes;
  if (address < 0 || bytes < 0 || bytes > capacity - address) {
    fault(FindingKind::Overflow,
          formatv("{0} bytes at address {1} do not fit {2}, which has {3}",
                  bytes, address, getName(memory), capacity));
    return {};
  }
  int64_t end = address + llvm::alignTo(bytes, blockBytes);
  return {.address = address,
          .begin = address,
          .end = std::min(end, capacity),
          .space = static_cast<uint32_t>(memory),
          .length = int32_t(bytes)};
}

Tensor Core::allocate(Memory memory, int64_t bytes, const Tensor &previous) {
  if (bytes < 0 || bytes > maxCoreBytes || detail == Detail::Time)
    return place(memory, 0, bytes);
  Tensor tensor{.end = int64_t(llvm::alignTo(bytes, blockBytes)),
                .space = previous.space,
                .length = int32_t(bytes)};
  if (!tensor.space) {
    tensor.space = storages.size();
    storages.push_back({{.memory = memory}});
  }
  Storage &storage = storages[tensor.space];
  if (tensor.end > storage.space.size) {
    allocatedBytes -= storage.bytes ? storage.space.size : 0;
    storage.bytes.reset();
    storage.space = {.memory = memory, .size = tensor.end};
  }
  return tensor;
}

void Core::renew(Tensor &tensor, const Tensor &previous, int64_t slots) {
  if (!hasValues())
    return;
  tensor.lifetime = previous.lifetime;
  if (!tensor.lifetime) {
    tensor.lifetime = lifetimes.size();
    lifetimes.resize(lifetimes.size() + slots);
  }
  std::fill_n(lifetimes.begin() + tensor.lifetime, slots, std::nullopt);
}

int64_t Core::takeAddress(const TensorOperand &operand) {
  // A buffer that is not placed yet gets addresses that no other has.
  constexpr int64_t apart = 1 << 20;
  const Tensor &tensor = registers[operand.reg].tensor;
  int64_t address = tensor.address;
  if (tensor.space >= numMemories)
    address += madeUpStarts
                   .try_emplace(tensor.space, (madeUpStarts.size() + 1) * apart)
                   .first->second;
  if (operand.memory == Memory::UB)
    addressed[address] = {tensor, operand.type};
  return address;
}

void Core::locate(TensorOperand &operand, int64_t address) {
  auto next = addressed.upper_bound(address);
  Tensor &tensor = registers[operand.reg].tensor = {};
  if (next == addressed.begin() ||
      address - std::prev(next)->first > maxCoreBytes) {
    if (isExact())
      fail("address " + Twine(address) +
           " is not from local_tensor.get_phy_addr");
    return;
  }
  std::tie(tensor, operand.type) = std::prev(next)->second;
  tensor.address += address - std::prev(next)->first;
}

/// Local memory is only allocated when it is first used.
Space *Core::getBacked(uint32_t index) {
  Storage &storage = storages[index];
  Space &space = storage.space;
  if (!hasValues() || space.memory == Memory::GM || storage.bytes)
    return &space;
  if ((allocatedBytes += space.size) > maxCoreBytes) {
    fail("the core's buffers take more than the limit of " +
         Twine(maxCoreBytes >> 20) + " MiB");
    return nullptr;
  }
  storage.bytes = std::make_unique_for_overwrite<char[]>(2 * space.size);
  space.data = storage.bytes.get();
  space.defined = space.data + space.size;
  std::memset(space.defined, 0, space.size);
  return &space;
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

View::View(Core &core, const TensorOperand &operand, Pipe pipe,
           int64_t alignment)
    : core(core), tensor(core[operand.reg].tensor), operand(operand),
      pipe(pipe), alignment(operand.memory == Memory::GM ? 1 : alignment) {
  if (!tensor.space || tensor.space == Tensor::registerSpace)
    return;
  space = core.getBacked(tensor.space);
  if (space && space->memory != operand.memory) {
    core.fail(formatv("operand {0} lies in {1}, but here it must lie in {2}",
                      operand.index, getName(space->memory),
                      getName(operand.memory)));
    space = nullptr;
  }
  if (space && tensor.lifetime &&
      std::exchange(core.lifetimes[tensor.lifetime], tensor.generation) !=
          tensor.generation)
    std::memset(space->defined + tensor.begin, 0, tensor.end - tensor.begin);
}

char *View::touch(int64_t offset, int64_t bytes, Use use) {
  if (bytes <= 0 || core.isStopped())
    return nullptr;
  if (!space) {
    core.fault(FindingKind::OutOfBounds,
               "operand " + Twine(operand.index) + " has been given no memory");
    return nullptr;
  }
  int64_t begin = tensor.address + offset, end = begin + bytes;
  if (begin < tensor.begin || end > tensor.end) {
    if (space->memory == Memory::GM && core.isExact())
      core.result.overrun = {tensor.space, end};
    core.fault(FindingKind::OutOfBounds,
               formatv("{0} {1} {2}, but its {3} is bytes [{4}, {5})",
                       getName(pipe), getVerb(use),
                       core.describe(tensor.space, begin, end),
                       space->memory == Memory::GM ? "array" : "buffer",
                       tensor.begin, tensor.end));
    return nullptr;
  }
  if (int64_t required = std::exchange(alignment, 1);
      required > 1 && tensor.address % required)
    core.report(FindingKind::Misaligned,
                formatv("operand {0} starts at byte {1} of {2}{3}, which is "
                        "not a multiple of {4}",
                        operand.index, tensor.address,
                        tensor.space < numMemories ? "" : "a buffer in ",
                        getName(space->memory), required));

  // One instruction can touch billions of pieces, so it counts against the
  // limit as it goes.
  core.steps += core.hasValues() ? bytes / repeatBytes : 0;
  size_t &previous = last[use];
  if (previous != SIZE_MAX && core.touches[previous].end == begin) {
    core.touches[previous].end = end;
  } else {
    previous = core.touches.size();
    core.touches.push_back({begin, end, tensor.space, uint8_t(operand.index),
                            pipe, use, selfOrdered});
    if (core.touches.size() > maxTouches)
      core.fail("the op touches more than " + Twine(maxTouches) +
                " separate pieces of memory");
    core.steps += core.touches.size() > 8;
  }
  if (space->memory == Memory::GM)
    core.result.globalBytes += bytes;
  return space->data ? space->data + begin : nullptr;
}

void Core::Storage::mark() {
  for (auto [begin, end] : unmarked)
    std::memset(space.defined + begin, true, end - begin);
  unmarked.clear();
}

char *View::getDefined(int64_t offset) const {
  if (space->memory == Memory::GM)
    core.storages[tensor.space].mark();
  return space->defined ? space->defined + tensor.address + offset : nullptr;
}

void View::markDefined(int64_t offset, int64_t bytes, bool isDefined) {
  int64_t begin = tensor.address + offset;
  if (space->memory != Memory::GM) {
    std::memset(space->defined + begin, isDefined, bytes);
  } else if (space->defined) {
    Core::Storage &storage = core.storages[tensor.space];
    storage.unmarked.push_back({begin, begin + bytes});
    if (storage.unmarked.size() == maxTouches)
      storage.mark();
  }
}

void View::requireDefined(int64_t offset, int64_t bytes) {
  char *defined = getDefined(offset);
  auto *hole =
      defined ? static_cast<char *>(std::memchr(defined, 0, bytes)) : nullptr;
  if (!hole)
    return;
  char *end = defined + bytes;
  core.report(FindingKind::Uninitialized,
              formatv("{0} reads {1}, which nothing has written", getName(pipe),
                      core.describe(tensor.space, hole - space->defined,
                                    std::find(hole, end, 1) - space->defined)));
  // All ones is NaN, and makes the run repeatable. Outputs start that way.
  if (space->memory != Memory::GM)
    for (; hole < end; ++hole)
      if (!*hole)
        space->data[hole - space->defined] = -1;
}

const char *View::peek(int64_t offset, int64_t bytes) {
  return touch(offset, bytes, Use::Read);
}

const char *View::readWhole(int64_t offset, int64_t bytes, int64_t least) {
  const char *data = peek(offset, bytes);
  if (data)
    requireDefined(offset, least);
  return data;
}

const char *View::read(int64_t offset, int64_t bytes) {
  return readWhole(offset, bytes, bytes);
}

char *View::write(int64_t offset, int64_t bytes) {
  char *data = touch(offset, bytes, Use::Write);
  if (data)
    markDefined(offset, bytes, true);
  return data;
}

char *View::update(int64_t offset, int64_t bytes, Use use) {
  char *data = touch(offset, bytes, use);
  if (data) {
    requireDefined(offset, bytes);
    markDefined(offset, bytes, true);
  }
  return data;
}

void View::clobber(int64_t offset, int64_t bytes) {
  if (touch(offset, bytes, Use::Write))
    markDefined(offset, bytes, false);
}

//===----------------------------------------------------------------------===//
// Races
//===----------------------------------------------------------------------===//

void Core::mergeTouches() {
  if (touches.size() <= 4)
    return;
  auto getKey = [](const Touch &touch) {
    return std::tuple(touch.operand, touch.space, touch.use, touch.pipe);
  };
  // Most come in the order of their addresses, for which merging is quick.
  llvm::stable_sort(touches, [&](const Touch &a, const Touch &b) {
    return std::pair(getKey(a), a.begin) < std::pair(getKey(b), b.begin);
  });
  Touch *last = touches.begin();
  for (const Touch &touch : llvm::drop_begin(touches))
    if (getKey(touch) == getKey(*last) && touch.begin <= last->end)
      last->end = std::max(last->end, touch.end);
    else
      *++last = touch;
  touches.erase(last + 1, touches.end());
}

void Core::findRaces(Pipe pipe) {
  for (const Touch &touch : touches) {
    if (touch.pipe != pipe)
      continue;
    Clock known = pipes.getKnown(pipe);
    if (pipe == Pipe::S || touch.selfOrdered)
      known[pipe] = UINT32_MAX;
    storages[touch.space].history.findUnordered(
        touch.begin, touch.end, touch.use, known,
        [&](const Stamp &earlier, int64_t begin, int64_t end) {
          // Auto-sync may have ordered it since the search began.
          if (earlier.number > pipes.getKnown(pipe)[earlier.pipe])
            reportRace(touch, earlier, begin, end);
        });
  }
}

/// The vendor's compiler orders vector instructions, and GetValue and SetValue
/// with the other pipes, on vector cores only.
static bool isCoveredByAutoSync(PipePair pair, const Instruction &earlier,
                                const Instruction &later) {
  if (pair.from == Pipe::V && pair.to == Pipe::V)
    return true;
  if (pair.from != Pipe::S && pair.to != Pipe::S)
    return false;
  StringRef scalar =
      (pair.from == Pipe::S ? earlier : later).op->getName().stripDialect();
  // SetDeqScale fills its table with SetValue.
  return scalar.ends_with(".get_value") || scalar.ends_with(".set_value") ||
         scalar == "set_deq_scale_l4";
}

void Core::reportRace(const Touch &touch, const Stamp &earlier, int64_t begin,
                      int64_t end) {
  PipePair pair{earlier.pipe, touch.pipe};
  bool isCovered = environment.options.autoSync &&
                   !environment.program.usesCube &&
                   isCoveredByAutoSync(pair, *earlier.instruction, *current);
  if (isCovered)
    noteSpan(pair.to,
             pair.from == pair.to
                 ? pipes.barrier(pair.to)
                 : pipes.await(pair.to, pipes.signal(pair.from)),
             /*isWait=*/true);
  if (reported.contains({static_cast<unsigned>(FindingKind::Race), current->op,
                         earlier.instruction->op}))
    return;

  std::string remedy =
      pair.from == pair.to
          ? formatv("a PIPE_{0} barrier", getName(pair.to)).str()
          : formatv("flag {0}", getName(pair)).str();
  SimulationReport::Finding *finding = report(
      FindingKind::Race,
      formatv("{0} {1} {2}, which an earlier op on {3} {4}; {5} would order "
              "them{6}",
              getName(pair.to), getVerb(touch.use),
              describe(touch.space, begin, end), getName(pair.from),
              getVerb(earlier.use), remedy,
              isCovered ? ", and auto-sync adds it" : ""),
      earlier.instruction, "the earlier op");
  if (finding)
    finding->isError = !isCovered || environment.options.strict;
}

void Core::recordTouches(Pipe pipe) {
  // Reads go first, so that an op in place leaves only its write.
  for (bool isRead : {true, false})
    for (const Touch &touch : touches) {
      if (touch.pipe != pipe || (touch.use == Use::Read) != isRead)
        continue;
      Storage &storage = storages[touch.space];
      if (findsRaces)
        storage.history.record(
            touch.begin, touch.end,
            {current, pipes.getLane(pipe).issued, pipe, touch.use});
      if (storage.space.memory == Memory::GM)
        result.globalUses[touch.space].add({touch.begin, touch.end, current,
                                            phase, uint16_t(index), touch.use});
    }
}
