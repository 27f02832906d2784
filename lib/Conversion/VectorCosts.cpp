//===- VectorCosts.cpp - The memory and the cycles that a tiling takes ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "VectorPlanner.h"

#include <numeric>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using namespace mlir::ascend::tiles::planning;

/// Scalar ops for one iteration of a tile loop, and for each instruction.
static constexpr int64_t scalarOpsPerTile = 40, scalarOpsPerInstruction = 3;
/// Copies of whole rows are kinder to the memory system than the chip's data
/// shows, so rows are cut only for a gain of more than this factor.
static constexpr double cutRowsPenalty = 1.1;
/// Buffers that reuse bytes leave gaps between them.
static constexpr int64_t packingSlack = 2;

static VectorClass getClass(const Primitive &primitive) {
  Opcode opcode = primitive.instruction.opcode;
  if (opcode == Opcode::Div)
    return VectorClass::Divide;
  if (opcode == Opcode::Exp || opcode == Opcode::Ln || opcode == Opcode::Sqrt)
    return VectorClass::Transcendental;
  return primitive.operands.size() > 1 && !primitive.operands.back().isScalar()
             ? VectorClass::Binary
             : VectorClass::Unary;
}

int64_t Planner::addWork(const Primitive &primitive, Work &work) const {
  auto [rows, pitch] = getShape(axes.of(primitive));
  int64_t bytes = 0, scratch = 0;
  for (const Indexed &tensor : {primitive.operands.back(), primitive.result})
    bytes = std::max<int64_t>(
        bytes,
        llvm::divideCeil(tensor.getElementType().getIntOrFloatBitWidth(), 8));
  auto run = [&](VectorClass kind, int64_t repeats, int64_t instructions = 1) {
    const VectorSpec &spec = chip.vector[kind];
    double busy = repeats * spec.getCyclesPerRepeat(bytes);
    // Interleaved ops share a barrier. About half of them do better, and wait
    // for their own operands while the others run.
    for (auto [others, cycles] : llvm::enumerate(work.vector)) {
      double copies = others + 1;
      cycles += (busy + spec.latency / copies +
                 std::max(busy, (busy + spec.latency) / copies)) /
                2;
    }
    work.scalar += instructions * scalarOpsPerInstruction * chip.scalar.op;
  };
  int64_t flat = llvm::divideCeil(rows * pitch * bytes, repeatBytes),
          perRow = llvm::divideCeil(pitch * bytes, repeatBytes);

  if (primitive.kind == Primitive::Kind::Elementwise) {
    bool isFlat = true;
    for (const Indexed &operand : primitive.operands) {
      Dims some = axes.of(primitive, operand);
      if (operand.isScalar() || getShape(some) == std::pair(rows, pitch))
        continue;
      isFlat = false;
      if (!hasColumns(some)) {
        run(VectorClass::Unary, llvm::divideCeil(rows, blocksPerRepeat));
        scratch += llvm::alignTo(rows * blockBytes, repeatBytes);
      }
    }
    if (isFlat) {
      run(getClass(primitive), flat);
      return scratch;
    }
    run(getClass(primitive), rows * perRow, 2 * std::min(rows, perRow));
    work.hasInnerLoop |= rows > 1 && perRow > maxStripsDown &&
                         (rows > maxUnrolled || hasTail(axes.of(primitive)));
    return scratch;
  }

  Dims kept = axes.of(primitive, primitive.result);
  if (hasColumns(kept) || getShape(kept) == std::pair(rows, pitch)) {
    for (int64_t left = rows; left > 0; left /= 2)
      run(VectorClass::Binary, llvm::divideCeil(flat * left, 2 * rows));
    return rows / 2 * pitch * bytes;
  }
  if (primitive.result.getElementType().isInteger()) {
    for (int64_t left = pitch * blocksPerRepeat; left > 1; left /= 2)
      run(VectorClass::Binary,
          rows * llvm::divideCeil(left, 2 * blocksPerRepeat * wordsPerRepeat));
    constexpr int stepsToPickLanes = 12;
    run(VectorClass::Unary, flat);
    for (int step = 0; step < stepsToPickLanes; ++step)
      run(VectorClass::Binary, rows);
    return rows * (pitch * bytes + repeatBytes + 4 * blockBytes);
  }
  for (int64_t left = pitch; left > wordsPerRepeat;) {
    run(VectorClass::BlockReduce,
        rows * llvm::divideCeil(left, wordsPerRepeat));
    left =
        llvm::alignTo(llvm::divideCeil(left, blocksPerRepeat), blocksPerRepeat);
    scratch += rows * left * bytes;
  }
  run(VectorClass::Reduce, rows);
  return scratch + llvm::alignTo(rows * bytes, repeatBytes);
}

std::optional<double> Planner::estimate(const Schedule &schedule) const {
  const TransferSpec &in = *chip.transfers[Memory::GM][Memory::UB],
                     &out = *chip.transfers[Memory::UB][Memory::GM];
  int64_t room = capacity, temporaryBytes = 0, slotBytes = 0;
  Work once;
  SmallVector<Work, 4> works(schedule.phases.size());
  for (auto [phase, work] : llvm::zip_equal(schedule.phases, works)) {
    // By how much the bytes that can be reused change at each primitive.
    SmallVector<int64_t> changes(reusesBytes ? phase.primitives.size() + 1 : 0);
    auto addTemporary = [&](int64_t bytes, size_t first, size_t last) {
      if (last + 1 >= changes.size()) {
        temporaryBytes += bytes;
        return;
      }
      changes[first] += bytes;
      changes[last + 1] -= bytes;
    };
    for (const Storage &storage : phase.storage) {
      auto [rows, pitch] = getShape(storage.axes);
      int64_t bytes = rows * pitch * storage.bits / 8,
              taken = llvm::alignTo(bytes, 2 * repeatBytes);
      bool isOnce = isInvariant(storage.axes);
      if (isOnce)
        room -= taken;
      else if (storage.role == Storage::Role::Temporary)
        addTemporary(taken, storage.first, storage.last);
      else
        slotBytes += taken;
      if (storage.role == Storage::Role::Loaded)
        (isOnce ? once : work).load += getTransferCycles(in, bytes);
      if (storage.role == Storage::Role::Stored)
        (isOnce ? once : work).store += getTransferCycles(out, bytes);
    }
    if (temporaryBytes + slotBytes > room)
      return std::nullopt;
    for (auto [position, primitive] : llvm::enumerate(phase.primitives)) {
      if (isSink(*primitive))
        continue;
      if (isInvariant(axes.of(*primitive)))
        room -= addWork(*primitive, once);
      else
        addTemporary(addWork(*primitive, work), position, position);
    }
    std::partial_sum(changes.begin(), changes.end(), changes.begin());
    if (reusesBytes)
      temporaryBytes += packingSlack * *llvm::max_element(changes);
  }

  double tiles = 1;
  for (unsigned axis : own)
    tiles *= reduced[axis] ? 1 : getCount(axis);
  tiles = std::ceil(tiles / cores);

  std::optional<double> least;
  for (int64_t copies = 1; copies <= maxInterleaved &&
                           copies * (temporaryBytes + slotBytes) <= room;
       ++copies) {
    int64_t slots = std::min(maxSlots, (room / copies - temporaryBytes) /
                                           std::max<int64_t>(slotBytes, 1));
    double cycles = once.load + once.vector[0] + once.store;
    for (auto [phase, work] : llvm::zip_equal(schedule.phases, works)) {
      double trips = 1;
      for (unsigned axis : phase.loops)
        trips *= getCount(axis);
      // The iterations of a pass wait for one another's partial results.
      int64_t together =
          schedule.phases.size() == 1 && !work.hasInnerLoop ? copies : 1;
      if (phase.loops.empty())
        cycles += estimateLoop(work, tiles, together, slots);
      else
        cycles += tiles * estimateLoop(work, trips, together, slots);
    }
    if (!isInvariant(columns))
      cycles *= cutRowsPenalty;
    least = std::min(cycles, least.value_or(cycles));
  }
  return least;
}

double Planner::estimateLoop(const Work &work, double trips, int64_t together,
                             int64_t slots) const {
  // A slot is taken from the start of a load to the end of the computation, or
  // from there to the end of a store.
  double loading =
             work.load
                 ? work.load + chip.transfers[Memory::GM][Memory::UB]->latency
                 : 0,
         storing =
             work.store
                 ? work.store + chip.transfers[Memory::UB][Memory::GM]->latency
                 : 0;
  auto getStep = [&](int64_t copies) {
    double vector = work.vector[copies - 1], computing = vector * copies;
    return std::max(
        {work.load, vector, work.store,
         work.scalar + scalarOpsPerTile * chip.scalar.op,
         (std::max(loading, storing) + computing) /
             std::min(slots * copies, std::max(maxSlots, 2 * copies))});
  };
  double alone = std::fmod(trips, together), step = getStep(together);
  // The first group is loaded, and the last one stored, with nothing to hide
  // it.
  double others = std::min<double>(together, trips) - 1;
  double ramp =
      loading + work.vector[together - 1] + storing - step +
      others * (work.load + work.vector[together - 1] + work.store - step) / 2;
  return (trips - alone) * step + alone * getStep(1) + std::max(ramp, 0.0);
}
