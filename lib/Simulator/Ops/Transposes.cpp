//===- Transposes.cpp - Transposes on the vector unit ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Lanes.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

/// Swaps the two axes of each of `batches` matrices.
static void transpose(Core &core, const TensorOperand &dst,
                      const TensorOperand &src, int64_t batches, int64_t rows,
                      int64_t columns) {
  int64_t size = src.getElementSize(), matrix = rows * columns * size;
  int64_t bytes = getOffset(batches, matrix);
  const char *from = core.view(src, Pipe::V).read(0, bytes);
  char *to = core.view(dst, Pipe::V).write(0, bytes);
  if (!to)
    return;
  std::vector<char> copy(from, from + bytes);
  for (int64_t start = 0; start < bytes; start += matrix)
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t column = 0; column < columns; ++column)
        std::memcpy(to + start + (column * rows + row) * size,
                    &copy[start + (row * columns + column) * size], size);
}

static void compileTranspose(Compiler &c) {
  TensorOperand dst = c.takeVector(), src = c.takeVector();
  c.require(src.getElementSize() == 2, "its elements are not of 16 bits");
  c.emitAccess([=](Core &core) {
    transpose(core, dst, src, 1, fractalRows, fractalRows);
  });
}

static void compileLayoutChange(Compiler &c) {
  TensorOperand dst = c.takeVector(), src = c.takeVector(),
                scratch = c.takeVector();
  auto fields =
      takeFields(c, "nSize", "cSize", "hSize", "wSize", "transposeType");
  c.emitAccess([=](Core &core) {
    auto [n, channels, h, w, kind] = core.get(fields);
    switch (static_cast<ascendc::TransposeType>(kind)) {
    case ascendc::TransposeType::TRANSPOSE_ND2ND_B16:
      return transpose(core, dst, src, 1, fractalRows, fractalRows);
    case ascendc::TransposeType::TRANSPOSE_NCHW2NHWC:
      transpose(core, dst, src, n, channels, h * w);
      return clobberScratch(core, scratch);
    case ascendc::TransposeType::TRANSPOSE_NHWC2NCHW:
      transpose(core, dst, src, n, h * w, channels);
      return clobberScratch(core, scratch);
    default:
      return core.fail("the simulator cannot run transpose type " +
                       Twine(kind));
    }
  });
}

namespace {
/// TransDataTo5HD transposes one block of each of 16 tensors into 16 others. Of
/// a block of bytes, it uses one half.
struct ListTranspose {
  /// The destinations, then the sources.
  std::array<TensorOperand, 2 * fractalRows> tensors;
  std::array<Reg, 5> fields;

  void takeParameters(Compiler &c) {
    c.require(c.getNumLeft() == 1, "its lists are not of 16 tensors");
    fields = takeFields(c, "dstHighHalf", "srcHighHalf", "repeatTimes",
                        "dstRepStride", "srcRepStride");
  }
  void operator()(Core &core) const;
};
} // namespace

void ListTranspose::operator()(Core &core) const {
  auto [dstHigh, srcHigh, repeats, dstStride, srcStride] = core.get(fields);
  int64_t size = tensors[0].getElementSize();
  if (size > 4)
    return core.fail("TransDataTo5HD cannot move elements of 64 bits");
  int64_t bytes = size == 1 ? blockBytes / 2 : blockBytes;
  for (int64_t i = 0; i < repeats; ++i) {
    // A single repeat starts one stride in.
    auto getStart = [&](int64_t stride, bool isHigh) {
      return (repeats == 1 ? 1 : i) * stride * blockBytes +
             (isHigh ? blockBytes - bytes : 0);
    };
    char transposed[fractalBytes] = {};
    for (int64_t row = 0; row < fractalRows; ++row)
      if (const char *from = core.view(tensors[fractalRows + row], Pipe::V)
                                 .read(getStart(srcStride, srcHigh), bytes))
        for (int64_t at = 0; at < bytes; at += size)
          std::memcpy(transposed + at * fractalRows + row * size, from + at,
                      size);
    for (int64_t row = 0; row < fractalRows; ++row)
      if (char *to = core.view(tensors[row], Pipe::V)
                         .write(getStart(dstStride, dstHigh), bytes))
        std::memcpy(to, transposed + row * bytes, bytes);
  }
}

static void compileTensorLists(Compiler &c) {
  ListTranspose op;
  for (TensorOperand &tensor : op.tensors)
    tensor = c.takeVector();
  op.takeParameters(c);
  c.emitAccess(op);
}

/// `getAddress` gives that of each tensor, unless the run has no values.
template <typename Function>
static void emitByAddress(Compiler &c, Function getAddress) {
  ListTranspose op;
  for (TensorOperand &tensor : op.tensors)
    tensor.reg = c.allocate();
  op.takeParameters(c);
  c.emitAccess([=](Core &core) {
    ListTranspose located = op;
    bool isKnown = true;
    for (auto [position, tensor] : llvm::enumerate(located.tensors)) {
      std::optional<int64_t> address = getAddress(core, position);
      isKnown &= address.has_value();
      if (address)
        core.locate(tensor, *address);
    }
    if (isKnown)
      located(core);
  });
}

static void compileAddressLists(Compiler &c) {
  std::array<Reg, 2 * fractalRows> addresses;
  llvm::for_each(addresses, [&](Reg &address) { address = c.takeInteger(); });
  emitByAddress(c, [=](Core &core, size_t position) {
    return core.get(addresses[position]);
  });
}

static void compileAddressTensors(Compiler &c) {
  std::array lists = {c.takeVector(), c.takeVector()};
  emitByAddress(c, [=](Core &core, size_t position) -> std::optional<int64_t> {
    constexpr int64_t size = sizeof(uint64_t);
    const char *word = core.view(lists[position / fractalRows], Pipe::V)
                           .read(position % fractalRows * size, size);
    if (!word)
      return std::nullopt;
    return loadScalar(DataType::I64, word).integer;
  });
}

void sim::addTransposeOps(OpTable &table) {
  table.startFamily("Transposes");
  table.add("transpose", compileTranspose);
  table.add("transpose_ext", compileLayoutChange);
  table.add("trans_data_to_5hd_tensor_list", compileTensorLists);
  table.add("trans_data_to_5hd_uint_list", compileAddressLists);
  table.add("trans_data_to_5hd", compileAddressTensors);
}
