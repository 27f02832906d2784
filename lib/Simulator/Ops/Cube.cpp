//===- Cube.cpp - LoadData and Mmad ---------------------------------------===//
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
                           "dstGap", "ifTranspose", "addrMode");
  c.emitAccess([=](Core &core) {
    auto [start, repeats, srcStride, dstGap, transposes, descends] =
        core.get(fields);
    if (descends && route.src.memory == Memory::GM &&
        route.dst.memory == Memory::L1)
      srcStride = -srcStride;
    if (transposes && route.src.getElementSize() != 2)
      return core.fail("LoadData can transpose 16-bit elements only");
    moveFractals(core, route,
                 {repeats, start * fractalBytes, srcStride * fractalBytes,
                  (dstGap + 1) * fractalBytes, transposes != 0});
  });
}

/// The 910B ignores its `addrMode`.
static void compileLoadWithTranspose(Compiler &c) {
  Route route = takeLoadRoute(c);
  auto fields = takeFields(c, "startIndex", "repeatTimes", "srcStride",
                           "dstGap", "dstFracGap");
  c.emitAccess([=](Core &core) {
    auto [start, repeats, srcStride, dstGap, fractalGap] = core.get(fields);
    int64_t fractals = route.src.getElementSize() == 2 ? 1 : 2;
    int64_t square = fractals * fractalBytes;
    moveFractals(core, route,
                 {repeats, start * square, srcStride * square,
                  (dstGap + 1) * fractalBytes, /*transposes=*/true, fractals,
                  (fractalGap + 1) * fractalBytes});
  });
}

/// Each fractal brings two bits for each of its elements.
static void compileSparseLoad(Compiler &c) {
  Route route = takeLoadRoute(c);
  TensorOperand indices = c.takeTensor(Memory::L1);
  auto fields = takeFields(c, "startIndex", "repeatTimes");
  c.emitAccess([=](Core &core) {
    auto [start, repeats] = core.get(fields);
    moveFractals(
        core, route,
        {repeats, start * fractalBytes, fractalBytes, fractalBytes, false});
    constexpr int64_t bytes = fractalBytes / 4;
    const char *from =
        core.view(indices, route.pipe).read(start * bytes, repeats * bytes);
    const Tensor &dst = core[route.dst.reg].tensor;
    for (int64_t i = 0; from && i < repeats; ++i)
      std::memcpy(
          core.sparseIndices[{dst.space, dst.address + i * fractalBytes}]
              .data(),
          from + i * bytes, bytes);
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
  bool accumulates, isSparse;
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

/// A sparse factor has two elements of each four, and two bits that place each:
/// the first among the first three, the second among the last three.
template <typename T>
static void expandSparse(Core &core, const Product &product,
                         std::vector<T> &values) {
  const Tensor &tensor = core[product.right.reg].tensor;
  const Factor &layout = product.rightLayout;
  int64_t kept = values.size() / product.n;
  std::vector<T> all(product.n * product.k);
  for (int64_t row = 0; row < product.n; ++row)
    for (int64_t i = 0; i < kept; ++i) {
      auto found = core.sparseIndices.find(
          {tensor.space, tensor.address + row / fractalRows * layout.rowStride +
                             i / blockBytes * layout.depthStride});
      if (found == core.sparseIndices.end())
        return core.fault(FindingKind::Uninitialized,
                          "the right factor was not loaded with its indices");
      int64_t element = row % fractalRows * blockBytes + i % blockBytes;
      int64_t place = i / 2 * 4 + i % 2 +
                      (found->second[element / 4] >> element % 4 * 2 & 3);
      if (place < product.k)
        all[row * product.k + place] += values[row * kept + i];
    }
  values = std::move(all);
}

/// HF32 keeps 11 bits of a float's fraction.
static void roundToHF32(MutableArrayRef<float> values, bool tiesToZero) {
  constexpr uint32_t unit = 1 << 12;
  for (float &value : values) {
    uint32_t bits = llvm::bit_cast<uint32_t>(value);
    bits += unit / 2 - 1 + (!tiesToZero && bits & unit);
    if (!std::isnan(value))
      value = llvm::bit_cast<float>(bits & -unit);
  }
}

/// Sums in the order of k, rounding each product and each sum.
template <typename T>
static void multiply(Core &core, const Product &product) {
  auto [m, n, k] = std::tuple(product.m, product.n, product.k);
  std::vector<T> left, right;
  bool hasValues = unpack(core, product.left, product.leftLayout, k, left);
  hasValues &= unpack(core, product.right, product.rightLayout,
                      product.isSparse ? llvm::divideCeil(k, 4) * 2 : k, right);
  if (hasValues && product.isSparse)
    expandSparse(core, product, right);
  if constexpr (std::is_same_v<T, float>)
    if (core.modes.cube.usesHF32 && product.left.type == DataType::F32)
      for (std::vector<T> *factor : {&left, &right})
        roundToHF32(*factor, core.modes.cube.tiesToZero);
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

static void compileMmad(Compiler &c, bool isSparse) {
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
  c.require(!isSparse || type == DataType::I8, "a sparse product is of i8");
  operands.isSparse = isSparse;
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
    product.leftLayout = m == 1 && !isSparse
                             ? Factor{1, 0, blockBytes, depth * blockBytes}
                             : Factor{m, band, fractalBytes, rows * band};
    product.rightLayout = {n, fractalBytes, layer,
                           (isSparse ? (depth + 1) / 2 : depth) * layer};
    (isFloat(type) ? multiply<float> : multiply<int64_t>)(core, product);
  });
}

static OpTable::Handler setsMode(bool Modes::Cube::*mode) {
  return [=](Compiler &c) {
    c.emit([=, value = c.takeInteger()](Core &core) {
      core.modes.cube.*mode = core.get(value);
    });
  };
}

void sim::addCubeOps(OpTable &table) {
  table.startFamily("The cube");
  table.add("load_data load_data_g2l load_data_l0", compileLoad);
  table.add("load_data_with_transpose", compileLoadWithTranspose);
  table.add("init_const_value", compileInitConstant);
  table.add("load_data_with_sparse", compileSparseLoad);
  table.add("mmad mmad_with_bias",
            [](Compiler &c) { compileMmad(c, /*isSparse=*/false); });
  table.add("mmad_with_sparse",
            [](Compiler &c) { compileMmad(c, /*isSparse=*/true); });
  table.add("set_hf32_mode", setsMode(&Modes::Cube::usesHF32));
  table.add("set_hf32_trans_mode", setsMode(&Modes::Cube::tiesToZero));
  // The order in which Mmad walks its result changes no value.
  table.add("set_mm_layout_transform",
            [](Compiler &c) { c.emit([](Core &) {}); });
}
