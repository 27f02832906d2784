//===- VectorPlanning.cpp - Choosing the tiles of elementwise ops and reductions
//-===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A tile has at most two dimensions: the axis that is contiguous in global
// memory gives its columns, and one other its rows. The remaining axes are
// tiled by 1. Tiles of the axes that nothing reduces are shared among the
// cores. A reduced axis that does not fit is streamed: each reduction over it
// becomes a pass, a loop that recomputes its operand from the inputs.

#include "TilePlanning.h"

#include "ascend/Conversion/FromLinalg.h"
#include "llvm/ADT/IntEqClasses.h"

#include <map>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

/// Scalar ops for one iteration of a tile loop, and for each instruction.
static constexpr int64_t scalarOpsPerTile = 40, scalarOpsPerInstruction = 3;
/// The slots that `ascend-auto-schedule` gives a tile at most.
static constexpr int64_t maxSlots = 4;
static constexpr int64_t wordBytes = 4,
                         wordsPerRepeat = repeatBytes / wordBytes;

namespace {
/// A buffer that one iteration of a pass needs.
struct Storage {
  Dims axes;
  int64_t bits;
  enum class Role : uint8_t { Loaded, Stored, Temporary } role;
};

/// What one loop does, or what is done outside all loops.
struct Phase {
  SmallVector<const Primitive *> primitives;
  SmallVector<Storage> storage;
  /// The streamed axes that it loops over.
  llvm::SmallSetVector<unsigned, 2> loops;
};

struct Schedule {
  SmallVector<Phase, 2> phases;
  bool readsInputsAgain = false;
  /// A reduction that would be repeated for each tile of its consumer.
  const Primitive *repeated = nullptr;
};

struct Work {
  double load = 0, vector = 0, store = 0, scalar = 0;
};

/// Plans the primitives whose axes are connected with one another.
class Planner {
public:
  Planner(const Axes &axes, SmallVector<const Primitive *> primitives,
          const Chip &chip, int64_t cores, int64_t capacity);
  LogicalResult run(Refusal &refuse);

private:
  bool isSplit(unsigned axis) const {
    return tile[axis] != axes.getExtent(axis);
  }
  bool isStreamed(unsigned axis) const {
    return reduced[axis] && isSplit(axis);
  }
  int64_t getCount(unsigned axis) const {
    return llvm::divideCeil(extents[axis], tile[axis]);
  }
  Dims getStreamed(const Dims &some) const {
    return llvm::filter_to_vector<4>(
        some, [&](unsigned axis) { return isStreamed(axis); });
  }
  bool isInvariant(const Dims &some) const {
    return llvm::none_of(some, [&](unsigned axis) { return isSplit(axis); });
  }
  /// The axes that `primitive` gets a loop of its own for.
  Dims getOwnLoops(const Primitive &primitive) const;
  /// The rows and the padded columns of a tile.
  std::pair<int64_t, int64_t> getShape(const Dims &some) const;

  SmallVector<std::optional<unsigned>> getRowAxes() const;
  Schedule makeSchedule() const;
  void findStorage(Phase &phase) const;
  /// Returns the bytes of scratch memory that it needs.
  int64_t addWork(const Primitive &primitive, Work &work) const;
  /// The estimated cycles of the busiest core, if the tiles fit.
  std::optional<double> estimate(const Schedule &schedule) const;

  const Axes &axes;
  SmallVector<const Primitive *> primitives;
  const Chip &chip;
  int64_t cores, capacity, pitchUnit = blockBytes / wordBytes;
  DenseMap<Value, const Primitive *> producers;
  /// The axes of each input and each result.
  SmallVector<Dims> globals;
  SetVector<unsigned> own;
  /// For each axis. Dynamic extents are replaced by assumed ones.
  SmallVector<int64_t> extents, tile;
  SmallVector<bool> reduced;
  unsigned columns = 0;
};
} // namespace

Planner::Planner(const Axes &axes, SmallVector<const Primitive *> members,
                 const Chip &chip, int64_t cores, int64_t capacity)
    : axes(axes), primitives(std::move(members)), chip(chip), cores(cores),
      capacity(capacity), extents(axes.size(), 1), tile(axes.size(), 1),
      reduced(axes.size()) {
  for (const Primitive *primitive : primitives) {
    Dims kept = axes.of(*primitive, primitive->result);
    for (unsigned axis : axes.of(*primitive)) {
      own.insert(axis);
      reduced[axis] |= !llvm::is_contained(kept, axis);
    }
    for (const Indexed &operand : primitive->operands) {
      if (!producers.contains(operand.value) && !operand.dims.empty())
        globals.push_back(axes.of(*primitive, operand));
      if (operand.getElementType().getIntOrFloatBitWidth() == 16)
        pitchUnit = blockBytes / 2;
    }
    if (isSink(*primitive) && !kept.empty())
      globals.push_back(kept);
    producers[primitive->op->getResult(0)] = primitive;
  }

  // Dynamic sizes are planned for as if each core had one memory's worth.
  int64_t missing = cores * chip.memories[Memory::UB].bytes / wordBytes;
  for (unsigned axis : own)
    if (ShapedType::isStatic(axes.getExtent(axis)))
      missing /= extents[axis] = axes.getExtent(axis);
  for (unsigned axis : llvm::reverse(own))
    if (ShapedType::isDynamic(axes.getExtent(axis)))
      extents[axis] = std::max(std::exchange(missing, 0), 4 * cores);

  auto getElements = [&](const Dims &some) {
    double elements = 1;
    for (unsigned axis : some)
      elements *= extents[axis];
    return elements;
  };
  const Dims *largest = llvm::max_element(globals, [&](auto &a, auto &b) {
    return getElements(a) < getElements(b);
  });
  columns = globals.empty() ? own.back() : largest->back();
}

Dims Planner::getOwnLoops(const Primitive &primitive) const {
  Dims loops = getStreamed(axes.of(primitive));
  if (!isSink(primitive))
    for (unsigned axis : axes.of(primitive, primitive.result))
      llvm::erase(loops, axis);
  return loops;
}

std::pair<int64_t, int64_t> Planner::getShape(const Dims &some) const {
  int64_t rows = 1, last = 1;
  for (unsigned axis : some)
    if (tile[axis] != 1)
      rows *= std::exchange(last, tile[axis]);
  return {rows, llvm::alignTo(last, pitchUnit)};
}

/// A copy moves runs of consecutive elements, so a tensor that has the rows but
/// not the columns must end with the rows.
SmallVector<std::optional<unsigned>> Planner::getRowAxes() const {
  SmallVector<std::optional<unsigned>> choices;
  for (unsigned rows : llvm::reverse(own))
    if (rows != columns && llvm::all_of(globals, [&](const Dims &global) {
          return !llvm::is_contained(global, rows) || global.back() == rows ||
                 global.back() == columns;
        }))
      choices.push_back(rows);
  choices.push_back(std::nullopt);
  return choices;
}

Schedule Planner::makeSchedule() const {
  // Passes that wait for equally many others become one loop.
  Schedule schedule;
  DenseMap<const Primitive *, unsigned> waits;
  std::map<unsigned, SmallVector<const Primitive *>> passes;
  for (const Primitive *primitive : primitives) {
    unsigned earlier = 0;
    for (Value operand : primitive->op->getOperands()) {
      const Primitive *producer = producers.lookup(operand);
      if (!producer)
        continue;
      bool isPass = !getOwnLoops(*producer).empty();
      earlier = std::max(earlier, waits.lookup(producer) + isPass);
    }
    waits[primitive] = earlier;
    if (!getOwnLoops(*primitive).empty())
      passes[earlier].push_back(primitive);
  }

  DenseSet<const Primitive *> inLoops;
  for (auto &[position, ends] : passes) {
    Phase &phase = schedule.phases.emplace_back();
    SetVector<const Primitive *> members(llvm::from_range, ends);
    for (const Primitive *end : ends)
      phase.loops.insert_range(getStreamed(axes.of(*end)));
    for (size_t next = 0; next < members.size(); ++next) {
      const Primitive *member = members[next];
      for (const Indexed &operand : member->operands) {
        const Primitive *producer = producers.lookup(operand.value);
        Dims streamed = getStreamed(axes.of(*member, operand));
        if (!producer || streamed.empty())
          continue;
        members.insert(producer);
        if (!getOwnLoops(*producer).empty() &&
            streamed.front() != getStreamed(axes.of(*member)).front())
          schedule.repeated = producer;
      }
    }
    phase.primitives = llvm::filter_to_vector(
        primitives, [&](const Primitive *op) { return members.contains(op); });
    inLoops.insert_range(members);
  }
  schedule.readsInputsAgain = passes.size() > 1;
  schedule.phases.emplace_back().primitives = llvm::filter_to_vector(
      primitives, [&](const Primitive *op) { return !inLoops.contains(op); });
  for (Phase &phase : schedule.phases)
    findStorage(phase);
  return schedule;
}

void Planner::findStorage(Phase &phase) const {
  auto members = llvm::map_to_vector<0>(
      phase.primitives, [](const Primitive *primitive) { return *primitive; });
  auto reused = findReusableTiles(members, [&](Operation *op) {
    const Primitive *primitive = producers.at(op->getResult(0));
    return isInvariant(axes.of(*primitive)) ||
           llvm::any_of(op->getUsers(), [&](Operation *user) {
             const Primitive *reader = producers.lookup(user->getResult(0));
             return reader && isSink(*reader);
           });
  });

  DenseMap<Value, size_t> homes;
  auto add = [&](const Primitive &primitive, const Indexed &tensor,
                 Storage::Role role) {
    phase.storage.push_back({axes.of(primitive, tensor),
                             tensor.getElementType().getIntOrFloatBitWidth(),
                             role});
    return phase.storage.size() - 1;
  };
  for (const Primitive &primitive : members) {
    for (const Indexed &operand : primitive.operands)
      if (!operand.isScalar() && !producers.contains(operand.value) &&
          !homes.contains(operand.value))
        homes[operand.value] = add(primitive, operand, Storage::Role::Loaded);
    size_t home;
    auto source = homes.find(primitive.operands[0].value);
    if (Operation *dead = reused.lookup(primitive.op);
        dead && !isSink(primitive))
      home = homes.at(dead->getResult(0));
    else if (!isSink(primitive))
      home = add(primitive, primitive.result, Storage::Role::Temporary);
    else if (source != homes.end() &&
             phase.storage[source->second].role == Storage::Role::Temporary)
      phase.storage[home = source->second].role = Storage::Role::Stored;
    else
      home = add(primitive, primitive.result, Storage::Role::Stored);
    homes[primitive.op->getResult(0)] = home;
  }
}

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
    work.vector += repeats * spec.getCyclesPerRepeat(bytes) + spec.latency;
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
      if (!llvm::is_contained(some, columns)) {
        run(VectorClass::Unary, llvm::divideCeil(rows, blocksPerRepeat));
        scratch += llvm::alignTo(rows * blockBytes, repeatBytes);
      }
    }
    if (isFlat)
      run(getClass(primitive), flat);
    else
      run(getClass(primitive), rows * perRow, 2 * std::min(rows, perRow));
    return scratch;
  }

  Dims kept = axes.of(primitive, primitive.result);
  if (llvm::is_contained(kept, columns) ||
      getShape(kept) == std::pair(rows, pitch)) {
    for (int64_t left = rows; left > 0; left /= 2)
      run(VectorClass::Binary, llvm::divideCeil(flat * left, 2 * rows));
    return rows / 2 * pitch * bytes;
  }
  if (primitive.result.getElementType().isInteger()) {
    for (int64_t left = pitch * blocksPerRepeat; left > 1; left /= 2)
      run(VectorClass::Binary,
          rows * llvm::divideCeil(left, 2 * blocksPerRepeat * wordsPerRepeat));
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
  int64_t fixedBytes = 0, slotBytes = 0;
  Work once;
  SmallVector<Work, 4> works(schedule.phases.size());
  for (auto [phase, work] : llvm::zip_equal(schedule.phases, works)) {
    for (const Storage &storage : phase.storage) {
      auto [rows, pitch] = getShape(storage.axes);
      int64_t bytes = rows * pitch * storage.bits / 8;
      bool isOnce = isInvariant(storage.axes);
      (isOnce || storage.role == Storage::Role::Temporary ? fixedBytes
                                                          : slotBytes) +=
          llvm::alignTo(bytes, 2 * repeatBytes);
      if (storage.role == Storage::Role::Loaded)
        (isOnce ? once : work).load += getTransferCycles(in, bytes);
      if (storage.role == Storage::Role::Stored)
        (isOnce ? once : work).store += getTransferCycles(out, bytes);
    }
    if (fixedBytes + slotBytes > capacity)
      return std::nullopt;
    for (const Primitive *primitive : phase.primitives)
      if (!isSink(*primitive))
        fixedBytes +=
            addWork(*primitive, isInvariant(axes.of(*primitive)) ? once : work);
  }
  if (fixedBytes + slotBytes > capacity)
    return std::nullopt;
  int64_t slots = std::min(maxSlots, (capacity - fixedBytes) /
                                         std::max<int64_t>(slotBytes, 1));

  double tiles = 1;
  for (unsigned axis : own)
    tiles *= reduced[axis] ? 1 : getCount(axis);
  tiles = std::ceil(tiles / cores);

  double cycles = once.load + once.vector + once.store;
  for (auto [phase, work] : llvm::zip_equal(schedule.phases, works)) {
    double trips = 1;
    for (unsigned axis : phase.loops)
      trips *= getCount(axis);
    // A slot is taken from the start of a load to the end of the computation,
    // or from there to the end of a store.
    double loading = work.load ? work.load + in.latency : 0,
           storing = work.store ? work.store + out.latency : 0;
    double step = std::max({work.load, work.vector, work.store,
                            work.scalar + scalarOpsPerTile * chip.scalar.op,
                            (loading + work.vector) / slots,
                            (work.vector + storing) / slots});
    double ramp = std::max(loading + work.vector + storing - step, 0.0);
    cycles += tiles * trips * step + ramp * (phase.loops.empty() ? 1 : tiles);
  }
  return cycles;
}

LogicalResult Planner::run(Refusal &refuse) {
  auto getSizes = [&](unsigned axis, int64_t unit) {
    return getCandidateSizes(extents[axis], unit, capacity / 2, cores);
  };
  // Whole repeats are best, but narrow columns can still be shared out.
  SmallVector<int64_t> widths = getSizes(columns, 2 * wordsPerRepeat);
  for (int64_t width : getSizes(columns, pitchUnit))
    if (width < std::min(2 * wordsPerRepeat, extents[columns]))
      widths.push_back(width);

  // Reading each input once comes before speed.
  std::pair<bool, double> least{true, INFINITY};
  SmallVector<int64_t> best;
  const Primitive *obstacle = primitives.back();
  for (std::optional<unsigned> rows : getRowAxes()) {
    std::map<std::pair<bool, bool>, Schedule> schedules;
    for (int64_t height : rows ? getSizes(*rows, 1) : SmallVector<int64_t>{1}) {
      for (int64_t width : widths) {
        tile.assign(axes.size(), 1);
        tile[rows.value_or(columns)] = height;
        tile[columns] = width;
        auto [entry, isNew] =
            schedules.try_emplace({rows && isSplit(*rows), isSplit(columns)});
        Schedule &schedule = entry->second;
        if (isNew)
          schedule = makeSchedule();
        if (schedule.repeated) {
          obstacle = schedule.repeated;
          continue;
        }
        std::optional<double> cycles = estimate(schedule);
        if (cycles && std::pair(schedule.readsInputsAgain, *cycles) < least) {
          least = {schedule.readsInputsAgain, *cycles};
          best = tile;
        }
      }
    }
  }
  if (best.empty())
    return refuse.needsGlobalMemory(
        obstacle->op->getLoc(),
        "what it must keep does not fit in local memory with any tile size");

  tile = best;
  for (const Primitive *primitive : primitives) {
    Dims loops = getOwnLoops(*primitive);
    setTile(axes, *primitive, loopTileAttrName, [&](unsigned axis) {
      return llvm::is_contained(loops, axis) ? tile[axis] : 0;
    });
    if (isSink(*primitive))
      setTile(axes, *primitive, coreTileAttrName,
              [&](unsigned axis) { return reduced[axis] ? 0 : tile[axis]; });
  }
  return success();
}

LogicalResult tiles::planVectorTiles(const Axes &axes, const Chip &chip,
                                     int64_t cores, Refusal &refuse) {
  llvm::IntEqClasses connected(axes.size());
  for (const Primitive &primitive : axes.getPrimitives())
    for (unsigned axis : axes.of(primitive))
      connected.join(axis, axes.of(primitive).front());
  connected.compress();

  // Ops on single numbers have no axis, and any group may depend on them.
  int64_t groups = connected.getNumClasses();
  for (unsigned group = 0; group < groups; ++group) {
    SmallVector<const Primitive *> members;
    for (const Primitive &primitive : axes.getPrimitives())
      if (axes.of(primitive).empty() ||
          connected[axes.of(primitive).front()] == group)
        members.push_back(&primitive);
    int64_t capacity = chip.memories[Memory::UB].getUsableBytes() / groups;
    if (failed(Planner(axes, members, chip, cores, capacity).run(refuse)))
      return failure();
  }
  return success();
}
