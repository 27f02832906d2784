//===- Fixpipe.cpp - The copies of a product out of L0C -------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Common.h"
#include "ascend/Hardware/Limits.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

using ascendc::QuantMode;

static constexpr int64_t resultBytes = 4;

namespace {
/// What a `QuantMode` does.
struct Conversion {
  DataType from, to;
  enum class Scale : uint8_t { None, Whole, ByColumn } scale = Scale::None;
};

/// One execution of Fixpipe, or of the DataCopy that it is made of.
struct Store {
  Route route;
  /// A word of quantization for each column.
  std::optional<TensorOperand> scales;
  int64_t columns, rows, srcStride, dstStride, mode;
  bool rectifies, splits, isRowMajor, hasUnitFlag;

  void run(Core &core) const;
  bool checkColumns(Core &core) const;
  void convertRow(const char *from, char *to,
                  ArrayRef<Quantization> byColumn) const;
  void deliverColumns(Core &core, View &dst, int64_t start, int64_t first,
                      const char *data) const;
};
} // namespace

static std::optional<Conversion> getConversion(QuantMode mode,
                                               DataType source) {
  using enum DataType;
  using enum Conversion::Scale;
  switch (mode) {
  case QuantMode::NoQuant:
    return Conversion{source, source};
  case QuantMode::F322F16:
    return Conversion{F32, F16};
  case QuantMode::F322BF16:
    return Conversion{F32, BF16};
  case QuantMode::DEQF16:
    return Conversion{I32, F16, Whole};
  case QuantMode::VDEQF16:
    return Conversion{I32, F16, ByColumn};
  case QuantMode::REQ8:
    return Conversion{I32, I8, Whole};
  case QuantMode::VREQ8:
    return Conversion{I32, I8, ByColumn};
  case QuantMode::QF322B8_PRE:
    return Conversion{F32, I8, Whole};
  case QuantMode::VQF322B8_PRE:
    return Conversion{F32, I8, ByColumn};
  default:
    return std::nullopt;
  }
}

/// Rows may end anywhere, though the manual's page on Fixpipe asks for whole
/// fractals too: Ascend C's own check does so only where the result keeps them.
bool Store::checkColumns(Core &core) const {
  int64_t unit = isRowMajor ? 1 : splits ? fractalRows / 2 : fractalRows;
  if (columns > maxFixpipeColumns)
    core.fault(FindingKind::OutOfBounds, "nSize is " + Twine(columns) +
                                             ", but at most " +
                                             Twine(maxFixpipeColumns));
  else if (columns % unit)
    core.fault(FindingKind::Misaligned,
               "nSize is " + Twine(columns) +
                   ", but a result in fractals needs a multiple of " +
                   Twine(unit));
  return !core.isStopped();
}

/// Converts one row of a fractal.
void Store::convertRow(const char *from, char *to,
                       ArrayRef<Quantization> byColumn) const {
  DataType source = route.src.type, target = route.dst.type;
  for (int64_t i = 0, size = getSize(target); i < fractalRows; ++i) {
    double value = loadReal(source, from + i * resultBytes);
    value = rectifies && value < 0 ? 0 : value;
    if (size == 1) {
      to[i] = byColumn[i].apply(value);
      continue;
    }
    value *= byColumn.empty() ? 1 : byColumn[i].getScale();
    storeReal(target, source == target ? value : roundTo(target, value),
              to + i * size);
  }
}

/// Stores the 16 columns from `first` on, of the matrix at byte `start`.
void Store::deliverColumns(Core &core, View &dst, int64_t start, int64_t first,
                           const char *data) const {
  int64_t size = route.dst.getElementSize();
  // A split halves the fractals of floats, and those of bytes are joined in
  // pairs.
  int64_t width = splits      ? fractalRows / 2
                  : size == 1 ? 2 * fractalRows
                              : fractalRows;
  int64_t piece = isRowMajor ? fractalRows : std::min(width, fractalRows);
  for (int64_t at = first; at < std::min(first + fractalRows, columns);
       at += piece) {
    int64_t offset =
        isRowMajor ? start + at * size
                   : at / width * dstStride * blockBytes + at % width * size;
    int64_t pitch =
        isRowMajor ? dstStride : std::min(width, columns - at / width * width);
    for (int64_t row = 0; row < rows; ++row)
      deliver(core, route, dst, offset + row * pitch * size,
              data ? data + (row * fractalRows + at - first) * size : nullptr,
              std::min(piece, columns - at) * size);
  }
}

void Store::run(Core &core) const {
  DataType from = route.src.type, to = route.dst.type;
  std::optional<Conversion> conversion =
      getConversion(static_cast<QuantMode>(mode), from);
  if (!conversion || conversion->from != from ||
      conversion->to != (to == DataType::U8 ? DataType::I8 : to))
    return core.fail("quantPre " + Twine(mode) + " does not convert " +
                     getName(from) + " to " + getName(to));
  if ((conversion->scale == Conversion::Scale::ByColumn) != scales.has_value())
    return core.fail(
        "a tensor of scales goes with a quantPre that has one for each column");
  if (splits && (isRowMajor || to != DataType::F32))
    return core.fail("a channel split is for floats that stay in fractals");
  if (hasUnitFlag || (isRowMajor && !core.modes.cube.matrices))
    return core.fail("the simulator cannot run this with a unit flag, or into "
                     "rows before any Fixpipe has set their matrices");
  if (!checkColumns(core))
    return;

  std::vector<Quantization> byColumn;
  if (conversion->scale != Conversion::Scale::None)
    byColumn.assign(columns + fractalRows,
                    scales ? Quantization() : core.modes.cube.quantization);
  if (scales)
    if (const char *words = core.view(*scales, route.pipe)
                                .read(0, columns * sizeof(Quantization)))
      std::memcpy(byColumn.data(), words, columns * sizeof(Quantization));
  if (from == DataType::I32 &&
      llvm::any_of(byColumn, [](Quantization word) { return word.shifts(); }))
    return core.fail(
        "the simulator cannot run a quantization that shifts first");

  auto [matrices, srcMatrix, dstMatrix] =
      isRowMajor ? *core.modes.cube.matrices : std::array<int64_t, 3>{1};
  constexpr int64_t rowBytes = fractalRows * resultBytes;
  int64_t size = getSize(to);
  View dst = core.view(route.dst, route.pipe),
       src = core.view(route.src, route.pipe);
  std::vector<char> converted(core.hasValues() ? rows * rowBytes : 0);
  for (int64_t matrix = 0; matrix < matrices; ++matrix)
    for (int64_t first = 0; first < columns && rows && !core.isStopped();
         first += fractalRows) {
      const char *data = src.read(
          (matrix * srcMatrix * fractalRows + first / fractalRows * srcStride) *
              rowBytes,
          rows * rowBytes);
      for (int64_t row = 0; data && row < rows; ++row)
        convertRow(data + row * rowBytes, &converted[row * fractalRows * size],
                   ArrayRef(byColumn).drop_front(byColumn.empty() ? 0 : first));
      deliverColumns(core, dst, matrix * dstMatrix * size, first,
                     data ? converted.data() : nullptr);
    }
}

static Route takeResultRoute(Compiler &c) {
  Route route = takeRoute(c);
  c.require(route.src.memory == Memory::L0C &&
                route.src.getElementSize() == resultBytes,
            "it does not read 32-bit results from L0C");
  return route;
}

/// It sets the registers that the DataCopy needs, and leaves them so.
static void compileFixpipe(Compiler &c) {
  Route route = takeResultRoute(c);
  std::optional<TensorOperand> scales;
  if (c.nextIsTensor())
    scales = c.takeTensor(Memory::L1);
  auto fields = takeFields(c, "nSize", "mSize", "srcStride", "dstStride",
                           "quantPre", "reluEn", "isChannelSplit", "unitFlag",
                           "deqScalar", "ndNum", "srcNdStride", "dstNdStride");
  Reg format = c.takeStruct()["format"];
  c.emitAccess([=](Core &core) {
    auto [n, m, srcStride, dstStride, mode, relu, splits, unitFlag, word,
          matrices, srcMatrix, dstMatrix] = core.get(fields);
    bool isRowMajor = core.get(format) != 0;
    if (isRowMajor)
      core.modes.cube.matrices = {matrices, srcMatrix, dstMatrix};
    if (auto conversion =
            getConversion(static_cast<QuantMode>(mode), route.src.type);
        conversion && conversion->scale == Conversion::Scale::Whole)
      core.modes.cube.quantization.word = word;
    Store{route, scales,    n,           m,          srcStride,    dstStride,
          mode,  relu != 0, splits != 0, isRowMajor, unitFlag != 0}
        .run(core);
  });
}

static void compileResultCopy(Compiler &c) {
  Route route = takeResultRoute(c);
  auto fields =
      takeFields(c, "nSize", "mSize", "srcStride", "dstStride", "quantPre",
                 "reluPre", "channelSplit", "nz2ndEn", "unitFlag");
  c.emitAccess([=](Core &core) {
    auto [n, m, srcStride, dstStride, mode, relu, splits, isRowMajor,
          unitFlag] = core.get(fields);
    Store{route,        std::nullopt, n,         m,           srcStride,
          dstStride,    mode,         relu != 0, splits != 0, isRowMajor != 0,
          unitFlag != 0}
        .run(core);
  });
}

void sim::addFixpipeOps(OpTable &table) {
  table.startFamily("Storing products");
  table.add("fixpipe fixpipe_with_workspace", compileFixpipe);
  table.add("data_copy_co12dst", compileResultCopy);
  table.add("set_fixpipe_pre_quant_flag", [](Compiler &c) {
    c.emit([word = c.takeInteger()](Core &core) {
      core.modes.cube.quantization.word = core[word].integer;
    });
  });
}
