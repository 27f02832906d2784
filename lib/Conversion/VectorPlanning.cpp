//===- VectorPlanning.cpp - Choosing the tiles of a vector kernel ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A tile has at most two dimensions: the axis that is contiguous in global
// memory gives its columns, and one other its rows. The remaining axes are
// tiled by 1. Tiles of the axes that nothing reduces are shared among the
// cores. A reduced axis that does not fit is streamed: each reduction over it
// becomes a pass, a loop that recomputes its operand from the inputs.

#include "VectorPlanner.h"

#include "ascend/Conversion/FromLinalg.h"
#include "llvm/ADT/IntEqClasses.h"

#include <map>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::tiles;
using namespace mlir::ascend::tiles::planning;

/// Each pass repeats the work of those before it.
static constexpr size_t maxPasses = 32;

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

  if (passes.size() > maxPasses) {
    schedule.repeated = passes.rbegin()->second.front();
    return schedule;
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
  size_t position = 0;
  auto add = [&](const Primitive &primitive, const Indexed &tensor,
                 Storage::Role role) {
    phase.storage.push_back({axes.of(primitive, tensor),
                             tensor.getElementType().getIntOrFloatBitWidth(),
                             role, position, members.size()});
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
    ++position;
  }

  DenseMap<Operation *, size_t> positions;
  for (auto [index, primitive] : llvm::enumerate(members))
    positions[primitive.op] = index;
  // Of the values that share a home, the last one decides.
  for (const Primitive &primitive : members) {
    Storage &storage = phase.storage[homes.at(primitive.op->getResult(0))];
    storage.last = storage.first;
    for (Operation *user : primitive.op->getUsers())
      storage.last =
          std::max(storage.last, positions.lookup_or(user, members.size()));
  }
}

SmallVector<int64_t> Planner::search(const Primitive *&obstacle) {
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
  return best;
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
  const Primitive *obstacle = primitives.back();
  SmallVector<int64_t> best = search(obstacle);
  if (best.empty()) {
    reusesBytes = true;
    best = search(obstacle);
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
