//===- Chip.cpp - Loads built-in chips and chip files ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Hardware/Chip.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;
using namespace mlir::ascend;
namespace json = llvm::json;

static constexpr StringRef baseText =
#include "Hardware/910B1.json.inc"
    ;
static constexpr StringRef variantsText =
#include "Hardware/Variants.json.inc"
    ;

namespace {
/// Reads the fields of one object over the values that a chip already has, so
/// that a file need only give what differs. Remembers the first mistake.
class Fields {
public:
  Fields(const json::Value &value, std::string path, std::string &mistake)
      : path(std::move(path)), mistake(mistake) {
    if (const json::Object *object = value.getAsObject())
      unread = *object;
    else
      complain("", "must be an object");
  }
  ~Fields() {
    if (!unread.empty())
      complain(unread.begin()->first, "is not a field of a chip");
  }

  std::optional<json::Value> take(StringRef key) {
    json::Value *found = unread.get(key);
    if (!found)
      return std::nullopt;
    json::Value value = std::move(*found);
    unread.erase(key);
    return value;
  }

  void number(StringRef key, int64_t &field, int64_t least = 1,
              int64_t most = 1 << 26) {
    std::optional<json::Value> value = take(key);
    std::optional<int64_t> number = value ? value->getAsInteger() : field;
    if (number && *number >= least && *number <= most)
      field = *number;
    else
      complain(key, llvm::formatv("must be a whole number from {0} to {1}",
                                  least, most));
  }

  void object(StringRef key, function_ref<void(Fields &)> read) {
    if (std::optional<json::Value> value = take(key)) {
      Fields fields(*value, qualify(key), mistake);
      read(fields);
    }
  }

  void complain(StringRef key, const Twine &problem) {
    if (mistake.empty())
      mistake = ("'" + qualify(key) + "' " + problem).str();
  }

private:
  std::string qualify(StringRef key) const {
    return (path + (path.empty() || key.empty() ? "" : ".") + key).str();
  }

  json::Object unread;
  std::string path;
  std::string &mistake;
};
} // namespace

static void readMemories(Fields &all, Chip &chip) {
  for (Memory memory : localMemories)
    all.object(getName(memory), [&](Fields &fields) {
      MemorySpec &spec = chip.memories[memory];
      fields.number("bytes", spec.bytes);
      fields.number("align", spec.align, blockBytes);
      fields.number("reserved", spec.reserved, 0, spec.bytes);
      if (!llvm::isPowerOf2_64(spec.align))
        fields.complain("align", "must be a power of two");
    });
}

static void readTransfer(Fields &fields, std::optional<TransferSpec> &spec) {
  std::optional<json::Value> name = fields.take("pipe");
  std::optional<Pipe> pipe =
      name ? parsePipe(name->getAsString().value_or("")) : std::nullopt;
  if (name ? !pipe : !spec)
    return fields.complain("pipe", "must name a pipe");
  // A script is checked on one chip and may be timed on another.
  if (spec && pipe && spec->pipe != *pipe)
    return fields.complain("pipe", "must be " + getName(spec->pipe));
  if (!spec)
    spec = TransferSpec{*pipe};
  fields.number("bytes_per_cycle", spec->bytesPerCycle);
  fields.number("min_cycles", spec->minCycles, 0);
  fields.number("latency", spec->latency, 0);
}

static void readTransfers(Fields &all, Chip &chip) {
  for (unsigned from = 0; from < numMemories; ++from)
    for (unsigned to = 0; to < numMemories; ++to)
      all.object((getName(Memory(from)) + ">" + getName(Memory(to))).str(),
                 [&](Fields &fields) {
                   readTransfer(fields,
                                chip.transfers[Memory(from)][Memory(to)]);
                 });
}

static void readVector(Fields &vector, Chip &chip) {
  static constexpr std::array<StringRef, numVectorClasses> names = {
      "unary",        "binary", "transcendental", "divide",
      "multiply_add", "reduce", "block_reduce",   "gather"};
  int64_t width = repeatBytes;
  vector.number("bytes_per_repeat", width, repeatBytes, repeatBytes);
  vector.number("min_cycles", chip.vectorMinCycles, 0);
  vector.object("classes", [&](Fields &classes) {
    for (auto [name, spec] : llvm::zip_equal(names, chip.vector))
      classes.object(name, [&](Fields &fields) {
        fields.number("cycles_per_repeat_b16", spec.cyclesPerRepeat16);
        fields.number("cycles_per_repeat_b32", spec.cyclesPerRepeat32);
        fields.number("latency", spec.latency, 0);
      });
  });
}

static void readEventIds(Fields &fields, Chip &chip) {
  fields.number("event_ids", chip.eventIds, 4, 8);
  if (std::optional<json::Value> value = fields.take("reserved_event_ids")) {
    std::vector<int64_t> ids;
    json::Path::Root root;
    if (!fromJSON(*value, ids, root))
      fields.complain("reserved_event_ids", "must be a list of ids");
    chip.usableEventIds = ids.empty() ? chip.eventIds : *llvm::min_element(ids);
  }
  chip.usableEventIds = std::min(chip.usableEventIds, chip.eventIds);
  if (chip.usableEventIds < 1)
    return fields.complain("reserved_event_ids", "must leave id 0 free");
  fields.number("tpipe_cube_event_ids", chip.tpipeCubeEventIds, 0,
                chip.usableEventIds - 1);
}

/// Returns the first mistake in `value`, or nothing.
static std::string readChip(const json::Value &value, Chip &chip) {
  std::string mistake;
  {
    Fields top(value, "", mistake);
    top.take("extends");
    if (std::optional<json::Value> name = top.take("name"))
      chip.name = name->getAsString().value_or(chip.name);
    top.number("clock_mhz", chip.clockMHz);
    top.number("cube_cores", chip.cubeCores, 1, 1024);
    top.number("vector_cores", chip.vectorCores, 1, 1024);
    top.object("memories", [&](Fields &all) { readMemories(all, chip); });
    readEventIds(top, chip);
    top.number("max_tpipe_buffers", chip.maxTPipeBuffers);
    top.number("issue_queue_depth", chip.issueQueueDepth, 1, 1024);
    top.number("mmad_self_ordering_fractals", chip.mmadSelfOrderingFractals);
    top.object("chip_bytes_per_cycle", [&](Fields &fields) {
      fields.number("HBM", chip.hbmBytesPerCycle);
      fields.number("L2", chip.l2BytesPerCycle);
    });
    top.object("transfers", [&](Fields &all) { readTransfers(all, chip); });
    top.object("vector", [&](Fields &fields) { readVector(fields, chip); });
    top.object("cube", [&](Fields &fields) {
      fields.number("cycles_per_fractal_b8", chip.cube.cyclesPerFractal8);
      fields.number("cycles_per_fractal_b16", chip.cube.cyclesPerFractal16);
      fields.number("cycles_per_fractal_b32", chip.cube.cyclesPerFractal32);
      fields.number("latency", chip.cube.latency, 0);
    });
    top.object("scalar", [&](Fields &fields) {
      fields.number("op", chip.scalar.op, 0);
      fields.number("dispatch", chip.scalar.dispatch, 0);
      fields.number("memory_access", chip.scalar.memoryAccess, 0);
      fields.number("queue_call", chip.scalar.queueCall, 0);
    });
    top.number("flag_latency", chip.flagLatency, 0);
    top.number("barrier_cycles", chip.barrierCycles, 0);
  }
  return mistake;
}

const Chip &ascend::getDefaultChip() {
  static const Chip chip = [] {
    Chip base{};
    readChip(cantFail(json::parse(baseText)), base);
    return base;
  }();
  return chip;
}

static FailureOr<Chip> loadBuiltIn(StringRef name, EmitErrorFn emitError) {
  json::Value variants = cantFail(json::parse(variantsText));
  const json::Object &byName = *variants.getAsObject();
  const json::Value *changes = byName.get(name.upper());
  if (!changes) {
    SmallVector<StringRef> names(llvm::make_first_range(byName));
    llvm::sort(names);
    return emitError() << "unknown chip '" << name
                       << "': give a chip file or one of "
                       << llvm::join(names, ", ");
  }
  Chip chip = getDefaultChip();
  chip.name = name.upper();
  readChip(*changes, chip);
  return chip;
}

FailureOr<Chip> ascend::loadChip(StringRef nameOrPath, EmitErrorFn emitError) {
  if (!nameOrPath.ends_with(".json") &&
      !llvm::sys::fs::is_regular_file(nameOrPath))
    return loadBuiltIn(nameOrPath, emitError);

  FailureOr<json::Value> file = readJSON(nameOrPath, emitError);
  if (failed(file))
    return failure();
  FailureOr<Chip> chip = Chip(getDefaultChip());
  if (const json::Object *object = file->getAsObject())
    if (const json::Value *base = object->get("extends"))
      chip = loadBuiltIn(base->getAsString().value_or(""), emitError);
  if (failed(chip))
    return failure();
  chip->name = nameOrPath;
  if (std::string mistake = readChip(*file, *chip); !mistake.empty())
    return emitError() << "chip file '" << nameOrPath << "': " << mistake;
  return chip;
}

FailureOr<Chip> ascend::getChip(Operation *op, StringRef override) {
  auto emitError = [&] { return mlir::emitError(op->getLoc()); };
  if (!override.empty())
    return loadChip(override, emitError);
  for (Operation *scope = op; scope; scope = scope->getParentOp())
    if (auto name = scope->getAttrOfType<StringAttr>(chipAttrName))
      return loadChip(name, emitError);
  return Chip(getDefaultChip());
}
