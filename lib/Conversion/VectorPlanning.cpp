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
#include "VectorEmitter.h"

#include "ascend/Conversion/FromLinalg.h"
#include "llvm/ADT/IntEqClasses.h"

#include <map>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;

/// Scalar ops for one iteration of a tile loop, and for each instruction.
static constexpr int64_t scalarOpsPerTile = 40, scalarOpsPerInstruction = 3;
/// Copies of whole rows are kinder to the memory system than the chip's data
/// shows, so rows are cut only for a gain of more than this factor.
static constexpr double cutRowsPenalty = 1.1;
/// The iterations that `ascend-auto-schedule` interleaves at most.
static constexpr int64_t maxInterleaved = 4;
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
  double load = 0, store = 0, scalar = 0;
  /// Entry i holds if i + 1 iterations are interleaved, which hides latency.
  std::array<double, maxInterleaved> vector{};
  /// An inner loop keeps iterations from being interleaved.
  bool hasInnerLoop = false;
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
  bool hasColumns(ArrayRef<unsigned> some) const {
    return llvm::any_of(
        some, [&](unsigned axis) { return llvm::is_contained(columns, axis); });
  }
  bool hasTail(const Dims &some) const {
    return llvm::any_of(some, [&](unsigned axis) {
      return tile[axis] != 1 && (ShapedType::isDynamic(axes.getExtent(axis)) ||
                                 extents[axis] % tile[axis] != 0);
    });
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

  double estimateLoop(const Work &work, double trips, int64_t together,
                      int64_t slots) const;

  const Axes &axes;
  SmallVector<const Primitive *> primitives;
  const Chip &chip;
  int64_t cores, capacity, pitchUnit = blockBytes / wordBytes;
  DenseMap<Value, const Primitive *> producers;
  /// The axes of the inputs and results, without repeats.
  SmallVector<Dims> globals;
  SetVector<unsigned> own;
  /// For each axis. Dynamic extents are replaced by assumed ones.
  SmallVector<int64_t> extents, tile;
  SmallVector<bool> reduced;
  /// No primitive has two of these.
  Dims columns;
};
} // namespace

Planner::Planner(const Axes &axes, SmallVector<const Primitive *> members,
                 const Chip &chip, int64_t cores, int64_t capacity)
    : axes(axes), primitives(std::move(members)), chip(chip), cores(cores),
      capacity(capacity), extents(axes.size(), 1), tile(axes.size(), 1),
      reduced(axes.size()) {
  auto addGlobal = [&](const Dims &global) {
    if (!llvm::is_contained(globals, global))
      globals.push_back(global);
  };
  for (const Primitive *primitive : primitives) {
    Dims kept = axes.of(*primitive, primitive->result);
    for (unsigned axis : axes.of(*primitive)) {
      own.insert(axis);
      reduced[axis] |= !llvm::is_contained(kept, axis);
    }
    for (const Indexed &operand : primitive->operands) {
      if (!producers.contains(operand.value) && !operand.dims.empty())
        addGlobal(axes.of(*primitive, operand));
      if (operand.getElementType().getIntOrFloatBitWidth() == 16)
        pitchUnit = blockBytes / 2;
    }
    if (isSink(*primitive) && !kept.empty())
      addGlobal(kept);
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
  llvm::stable_sort(globals, [&](const Dims &a, const Dims &b) {
    return getElements(a) > getElements(b);
  });
  auto isAlwaysLast = [&](unsigned axis) {
    return llvm::none_of(globals, [&](const Dims &global) {
      return llvm::is_contained(ArrayRef(global).drop_back(), axis);
    });
  };
  for (const Dims &global : globals)
    if (isAlwaysLast(global.back()) &&
        llvm::none_of(primitives, [&](const Primitive *primitive) {
          return hasColumns(axes.of(*primitive)) &&
                 llvm::is_contained(axes.of(*primitive), global.back());
        }))
      columns.push_back(global.back());
  if (globals.empty())
    columns.push_back(own.back());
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
    if (!hasColumns(rows) && llvm::all_of(globals, [&](const Dims &global) {
          return !llvm::is_contained(global, rows) || global.back() == rows ||
                 hasColumns(global.back());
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
  schedule.readsInputsAgain =
      passes.size() > 1 || llvm::any_of(globals, [&](const Dims &global) {
        return hasColumns(global.back()) && isSplit(global.back()) &&
               llvm::any_of(own, [&](unsigned axis) {
                 return isSplit(axis) && !hasColumns(axis) &&
                        !llvm::is_contained(global, axis);
               });
      });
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
    for (const Storage &storage : phase.storage) {
      auto [rows, pitch] = getShape(storage.axes);
      int64_t bytes = rows * pitch * storage.bits / 8,
              taken = llvm::alignTo(bytes, 2 * repeatBytes);
      bool isOnce = isInvariant(storage.axes);
      if (isOnce)
        room -= taken;
      else
        (storage.role == Storage::Role::Temporary ? temporaryBytes
                                                  : slotBytes) += taken;
      if (storage.role == Storage::Role::Loaded)
        (isOnce ? once : work).load += getTransferCycles(in, bytes);
      if (storage.role == Storage::Role::Stored)
        (isOnce ? once : work).store += getTransferCycles(out, bytes);
    }
    if (temporaryBytes + slotBytes > room)
      return std::nullopt;
    for (const Primitive *primitive : phase.primitives) {
      if (isSink(*primitive))
        continue;
      if (isInvariant(axes.of(*primitive)))
        room -= addWork(*primitive, once);
      else
        temporaryBytes += addWork(*primitive, work);
    }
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

LogicalResult Planner::run(Refusal &refuse) {
  if (columns.empty()) {
    auto *transposing = llvm::find_if(primitives, [](const Primitive *op) {
      return llvm::any_of(op->operands, [](const Indexed &operand) {
        return !llvm::is_sorted(operand.dims);
      });
    });
    return refuse(
        (transposing == primitives.end() ? primitives.back() : *transposing)
            ->op->getLoc(),
        "the vector unit cannot transpose the last dimension");
  }
  auto getSizes = [&](unsigned axis, int64_t unit) {
    return getCandidateSizes(extents[axis], unit, capacity / 2, cores);
  };
  // Whole repeats are best, but narrow columns can still be shared out.
  unsigned longest = *llvm::max_element(
      columns, [&](unsigned a, unsigned b) { return extents[a] < extents[b]; });
  SmallVector<int64_t> widths = getSizes(longest, 2 * wordsPerRepeat);
  for (int64_t width : getSizes(longest, pitchUnit))
    if (width < std::min(2 * wordsPerRepeat, extents[longest]))
      widths.push_back(width);

  // Reading each input once comes before speed.
  std::pair<bool, double> least{true, INFINITY};
  SmallVector<int64_t> best;
  const Primitive *obstacle = primitives.back();
  for (std::optional<unsigned> rows : getRowAxes()) {
    std::map<Dims, Schedule> schedules;
    for (int64_t height : rows ? getSizes(*rows, 1) : SmallVector<int64_t>{1}) {
      for (int64_t width : widths) {
        tile.assign(axes.size(), 1);
        if (rows)
          tile[*rows] = height;
        for (unsigned axis : columns)
          tile[axis] = std::min(width, extents[axis]);
        auto [entry, isNew] = schedules.try_emplace(llvm::filter_to_vector<4>(
            own, [&](unsigned axis) { return isSplit(axis); }));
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
