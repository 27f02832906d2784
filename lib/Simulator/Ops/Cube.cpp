//===- Cube.cpp - LoadData, Mmad and Fixpipe ------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A fractal is 16 rows of one block each. Fractals are moved whole, padding and
// all, so undefined bytes travel with them and count only if Mmad uses them.

#include "Simulator/Ops/Common.h"
#include "ascend/Hardware/Limits.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

//===----------------------------------------------------------------------===//
// Loads
//===----------------------------------------------------------------------===//

/// Transposes a square of elements. It is one fractal of 16-bit elements, two
/// stacked ones of 8-bit elements, or two of 32-bit elements side by side.
template <typename T>
static void transposeSquare(const char *from, std::array<char *, 2> to) {
  constexpr int64_t perRow = blockBytes / sizeof(T);
  constexpr int64_t side = std::max(perRow, fractalRows);
  auto getOffset = [](int64_t row, int64_t column) {
    return (row / fractalRows + column / perRow) * fractalBytes +
           row % fractalRows * blockBytes + column % perRow * sizeof(T);
  };
  for (int64_t row = 0; row < side; ++row)
    for (int64_t column = 0; column < side; ++column) {
      int64_t offset = getOffset(column, row);
      std::memcpy(to[offset / fractalBytes] + offset % fractalBytes,
                  from + getOffset(row, column), sizeof(T));
    }
}

namespace {
/// Offsets and strides are in bytes.
struct FractalMove {
  int64_t repeats, start, srcStride, dstStride;
  bool transposes;
  int64_t fractals = 1, fractalStride = 0;
};
} // namespace

static void moveFractals(Core &core, const Route &route, FractalMove move) {
  View dst = core.view(route.dst, route.pipe,
                       core.chip.memories[route.dst.memory].align);
  View src = core.view(route.src, route.pipe);
  int64_t size = route.src.getElementSize();
  auto arrange = [&](const char *from, std::array<char *, 2> to) {
    if (!move.transposes)
      std::memmove(to[0], from, fractalBytes);
    else
      (size == 1   ? transposeSquare<uint8_t>
       : size == 2 ? transposeSquare<uint16_t>
                   : transposeSquare<uint32_t>)(from, to);
  };
  for (int64_t i = 0; i < move.repeats; ++i) {
    int64_t offset = move.start + i * move.srcStride;
    int64_t bytes = move.fractals * fractalBytes;
    const char *from = src.peek(offset, bytes);
    std::array<char *, 2> to = {}, toDefined = {};
    for (int64_t part = 0; part < move.fractals; ++part) {
      int64_t at = i * move.dstStride + part * move.fractalStride;
      if ((to[part] = dst.write(at, fractalBytes)))
        toDefined[part] = dst.getDefined(at);
    }
    if (!from || core.isStopped())
      continue;
    arrange(from, to);
    if (const char *defined = src.getDefined(offset);
        defined && std::memchr(defined, 0, bytes))
      arrange(defined, toDefined);
  }
}

static Route takeLoadRoute(Compiler &c) {
  Route route = takeRoute(c);
  c.require(route.dst.memory > Memory::UB && route.src.getElementSize() <= 4,
            "it does not load fractals for the cube");
  return route;
}

static void compileLoad(Compiler &c) {
  Route route = takeLoadRoute(c);
  auto fields = takeFields(c, "startIndex", "repeatTimes", "srcStride",
                           "dstGap", "ifTranspose");
  c.emitAccess([=](Core &core) {
    auto [start, repeats, srcStride, dstGap, transposes] = core.get(fields);
    if (transposes && route.src.getElementSize() != 2)
      return core.fail("LoadData can transpose 16-bit elements only");
    moveFractals(core, route,
                 {repeats, start * fractalBytes, srcStride * fractalBytes,
                  (dstGap + 1) * fractalBytes, transposes != 0});
  });
}

static void compileLoadWithTranspose(Compiler &c) {
  Route route = takeLoadRoute(c);
  auto fields = takeFields(c, "startIndex", "repeatTimes", "srcStride",
                           "dstGap", "dstFracGap", "addrMode");
  c.emitAccess([=](Core &core) {
    auto [start, repeats, srcStride, dstGap, fractalGap, descends] =
        core.get(fields);
    int64_t fractals = route.src.getElementSize() == 2 ? 1 : 2;
    int64_t square = fractals * fractalBytes;
    moveFractals(core, route,
                 {repeats, start * square,
                  (descends ? -srcStride : srcStride) * square,
                  (dstGap + 1) * fractalBytes, /*transposes=*/true, fractals,
                  (fractalGap + 1) * fractalBytes});
  });
}

static void compileInitConstant(Compiler &c) {
  TensorOperand dst = c.takeTensor();
  Pipe pipe = dst.memory == Memory::L1 ? Pipe::MTE2 : Pipe::MTE1;
  c.require(dst.memory > Memory::UB, "it does not fill a memory of the cube's");
  c.program.usesCube = true;
  auto fields = takeFields(c, "repeatTimes", "blockNum", "dstGap", "initValue");
  c.emitAccess([=](Core &core) {
    auto [repeats, blocks, gap, bits] = core.get(fields);
    int64_t unit = dst.memory == Memory::L1 ? blockBytes : fractalBytes;
    View view = core.view(dst, pipe, unit);
    for (int64_t i = 0; i < repeats; ++i)
      if (char *to = view.write(i * (blocks + gap) * unit, blocks * unit))
        fill(to, blocks * unit, bits, dst.getElementSize());
  });
}

//===----------------------------------------------------------------------===//
// Mmad
//===----------------------------------------------------------------------===//

namespace {
/// Both factors hold, in each row of a fractal, a block of elements that are
/// consecutive along k.
struct Factor {
  /// The extent that is not k, and the bytes between fractals along each.
  int64_t rows, rowStride, depthStride;
  int64_t bytes;
};

struct Product {
  TensorOperand dst, left, right;
  std::optional<TensorOperand> bias;
  int64_t m, n, k;
  Factor leftLayout, rightLayout;
  bool accumulates;
};
} // namespace

/// Reads a factor into `values`, with k the faster index.
template <typename T>
static bool unpack(Core &core, const TensorOperand &operand, Factor factor,
                   int64_t k, std::vector<T> &values) {
  View view = core.view(operand, Pipe::M, fractalBytes);
  const char *data = view.peek(0, factor.bytes);
  if (!data)
    return false;
  bool isDefined = !std::memchr(view.getDefined(0), 0, factor.bytes);
  int64_t size = operand.getElementSize(), perBlock = blockBytes / size;
  values.resize(factor.rows * k);
  for (int64_t row = 0; row < factor.rows; ++row)
    for (int64_t i = 0; i < k; i += perBlock) {
      int64_t count = std::min(perBlock, k - i);
      int64_t offset = row / fractalRows * factor.rowStride +
                       i / perBlock * factor.depthStride +
                       row % fractalRows * blockBytes;
      if (!isDefined)
        view.requireDefined(offset, count * size);
      load(operand.type, data + offset, &values[row * k + i], count);
    }
  return true;
}

/// Sums in the order of k, rounding each product and each sum.
template <typename T>
static void multiply(Core &core, const Product &product) {
  auto [m, n, k] = std::tuple(product.m, product.n, product.k);
  std::vector<T> left, right;
  bool hasValues = unpack(core, product.left, product.leftLayout, k, left);
  hasValues &= unpack(core, product.right, product.rightLayout, k, right);
  int64_t size = product.dst.getElementSize(), rowBytes = fractalRows * size;
  const char *bias = product.bias
                         ? core.view(*product.bias, Pipe::M).read(0, n * size)
                         : nullptr;

  int64_t columnBytes = llvm::alignTo(m, fractalRows) * rowBytes;
  int64_t bytes = llvm::divideCeil(n, fractalRows) * columnBytes;
  View dst = core.view(product.dst, Pipe::M, mmadResultAlignment);
  dst.selfOrdered =
      m / fractalRows * (n / fractalRows) >= core.chip.mmadSelfOrderingFractals;
  char *result =
      product.accumulates ? dst.update(0, bytes) : dst.write(0, bytes);
  if (!result || !hasValues || core.isStopped())
    return;
  core.count(m * n * k / (fractalRows * fractalRows * fractalRows));
  if (!product.accumulates)
    std::memset(result, 0, bytes);

  using Row = std::array<T, fractalRows>;
  std::vector<Row> panel(k);
  for (int64_t first = 0; first < n; first += fractalRows) {
    int64_t width = std::min(fractalRows, n - first);
    for (int64_t i = 0; i < k; ++i)
      for (int64_t j = 0; j < fractalRows; ++j)
        panel[i][j] = j < width ? right[(first + j) * k + i] : 0;
    for (int64_t row = 0; row < m; ++row) {
      char *at = result + first / fractalRows * columnBytes + row * rowBytes;
      Row start = {};
      load(product.dst.type, bias ? bias + first * size : at, start.data(),
           width);
      Row sums = start;
      for (int64_t i = 0; i < k; ++i)
        for (int64_t j = 0; j < fractalRows; ++j)
          sums[j] += left[row * k + i] * panel[i][j];
      start = sums;
      store(product.dst.type, start.data(), at, fractalRows);
    }
  }
}

static void compileMmad(Compiler &c) {
  Product operands{c.takeTensor(Memory::L0C), c.takeTensor(Memory::L0A),
                   c.takeTensor(Memory::L0B)};
  if (c.nextIsTensor())
    operands.bias = c.takeTensor(Memory::BT);
  DataType type = operands.left.type;
  c.require(type == operands.right.type &&
                (type == DataType::I8
                     ? operands.dst.type == DataType::I32
                     : isFloat(type) && type != DataType::F64 &&
                           operands.dst.type == DataType::F32),
            "the cube multiplies f16, bf16 or f32 into f32, or i8 into i32");
  c.program.usesCube = true;
  auto fields = takeFields(c, "m", "n", "k", "unitFlag", "cmatrixSource",
                           "cmatrixInitVal", "isBias", "kDirectionAlign");
  c.emitAccess([=](Core &core) {
    auto [m, n, k, unitFlag, fromTable, overwrites, isBias, alignsK] =
        core.get(fields);
    if (unitFlag || (fromTable && !operands.bias))
      return core.fail("the simulator cannot run Mmad with a unit flag, or "
                       "with a bias that it does not name");
    if (!m || !n || !k)
      return;
    Product product = operands;
    std::tie(product.m, product.n, product.k) = std::tuple(m, n, k);
    // With a bias tensor, the sum starts from it unless it starts from zero.
    if (overwrites)
      product.bias.reset();
    product.accumulates = !operands.bias && (!overwrites || isBias);

    int64_t size = getSize(type);
    int64_t depth = llvm::divideCeil(k * size, blockBytes);
    int64_t band =
        (alignsK && size == 4 ? llvm::alignTo(depth, 2) : depth) * fractalBytes;
    int64_t rows = llvm::divideCeil(m, fractalRows);
    int64_t layer = llvm::divideCeil(n, fractalRows) * fractalBytes;
    // The hardware reads a single row as a plain vector.
    product.leftLayout = m == 1 ? Factor{1, 0, blockBytes, depth * blockBytes}
                                : Factor{m, band, fractalBytes, rows * band};
    product.rightLayout = {n, fractalBytes, layer, depth * layer};
    (isFloat(type) ? multiply<float> : multiply<int64_t>)(core, product);
  });
}

//===----------------------------------------------------------------------===//
// Fixpipe
//===----------------------------------------------------------------------===//

/// The conversion that `mode` asks for, if it is one that can be run.
static std::optional<std::pair<DataType, DataType>>
getConversion(ascendc::QuantMode mode, DataType source) {
  switch (mode) {
  case ascendc::QuantMode::NoQuant:
    return std::pair(source, source);
  case ascendc::QuantMode::F322F16:
    return std::pair(DataType::F32, DataType::F16);
  case ascendc::QuantMode::F322BF16:
    return std::pair(DataType::F32, DataType::BF16);
  case ascendc::QuantMode::DEQF16:
    return std::pair(DataType::I32, DataType::F16);
  default:
    return std::nullopt;
  }
}

static void compileFixpipe(Compiler &c) {
  Route route = takeRoute(c);
  c.require(route.src.memory == Memory::L0C && route.src.getElementSize() == 4,
            "it does not read 32-bit results from L0C");
  auto fields =
      takeFields(c, "nSize", "mSize", "srcStride", "dstStride", "reluEn",
                 "quantPre", "deqScalar", "ndNum", "srcNdStride", "dstNdStride",
                 "unitFlag", "isChannelSplit");
  Reg format = c.takeStruct()["format"];
  c.emitAccess([=](Core &core) {
    auto [n, m, srcStride, dstStride, relu, quant, scaleBits, matrices,
          srcMatrix, dstMatrix, unitFlag, splits] = core.get(fields);
    DataType from = route.src.type, to = route.dst.type;
    auto mode = static_cast<ascendc::QuantMode>(quant);
    if (getConversion(mode, from) != std::pair(from, to) || unitFlag || splits)
      return core.fail("the simulator cannot run Fixpipe from " +
                       getName(from) + " to " + getName(to) +
                       " with quantPre " + Twine(quant) +
                       ", a unit flag or a channel split");
    // The hardware uses the top 19 bits of the scale.
    float scale = llvm::bit_cast<float>(uint32_t(scaleBits) & 0xffffe000);
    bool isRowMajor = core.get(format) != 0;
    int64_t size = getSize(to), rowBytes = fractalRows * getSize(from);

    View dst = core.view(route.dst, route.pipe),
         src = core.view(route.src, route.pipe);
    std::vector<char> converted(core.hasValues() ? m * fractalRows * 4 : 0);
    for (int64_t matrix = 0; matrix < (isRowMajor ? matrices : 1); ++matrix)
      for (int64_t first = 0; first < n && m && !core.isStopped();
           first += fractalRows) {
        int64_t column = first / fractalRows;
        const char *data = src.read(
            (matrix * srcMatrix * fractalRows + column * srcStride) * rowBytes,
            m * rowBytes);
        for (int64_t i = 0; data && i < m * fractalRows; ++i) {
          double value = loadReal(from, data + 4 * i);
          value *= mode == ascendc::QuantMode::DEQF16 ? scale : 1;
          value = relu && value < 0 ? 0 : value;
          storeReal(to, from == to ? value : roundTo(to, value),
                    &converted[i * size]);
        }
        auto getRow = [&](int64_t row) {
          return data ? &converted[row * fractalRows * size] : nullptr;
        };
        if (!isRowMajor) {
          deliver(core, route, dst, column * dstStride * blockBytes, getRow(0),
                  m * fractalRows * size);
          continue;
        }
        for (int64_t row = 0; row < m; ++row)
          deliver(core, route, dst,
                  (matrix * dstMatrix + row * dstStride + first) * size,
                  getRow(row), std::min(fractalRows, n - first) * size);
      }
  });
}

void sim::addCubeOps(OpTable &table) {
  table.startFamily("The cube");
  table.add("load_data load_data_g2l load_data_l0", compileLoad);
  table.add("load_data_with_transpose", compileLoadWithTranspose);
  table.add("init_const_value", compileInitConstant);
  table.add("mmad mmad_with_bias", compileMmad);
  table.add("fixpipe", compileFixpipe);
}
