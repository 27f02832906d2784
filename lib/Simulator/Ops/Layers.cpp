//===- Layers.cpp - The library's routines on the rows of a matrix --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Ops/Lanes.h"

#include <cmath>
#include <numeric>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;

namespace {
/// Rows of `length` elements, whose starts are `pitch` elements apart.
class Rows {
public:
  Rows(Core &core, const TensorOperand &tensor, int64_t pitch, int64_t length)
      : view(core.view(tensor, Pipe::V)), type(tensor.type),
        pitch(pitch * getSize(type)), length(length) {}

  /// Empty if there is nothing to compute.
  std::vector<float> read(int64_t row) {
    const char *from = view.read(getOffset(row, pitch), length * getSize(type));
    std::vector<float> values(from ? length : 0);
    load(type, from, values.data(), values.size());
    return values;
  }

  /// Pads `values` with `rest`.
  void write(int64_t row, std::vector<float> values, float rest = 0) {
    if (char *to = view.write(getOffset(row, pitch), length * getSize(type))) {
      values.resize(length, rest);
      store(type, values.data(), to, length);
    }
  }

private:
  View view;
  DataType type;
  int64_t pitch, length;
};
} // namespace

/// Each row's sum and maximum fill a block. SimpleSoftMax is given them.
static void compileSoftmax(Compiler &c, bool isGiven) {
  TensorOperand dst = c.takeVector(), sumTensor = c.takeVector();
  TensorOperand maxTensor = c.takeVector(), src = c.takeVector();
  std::optional<TensorOperand> scratch = takeScratch(c);
  c.takeValue();
  std::array<Reg, 3> shape = {};
  if (c.getNumLeft())
    shape = takeFields(c, "srcM", "srcK", "oriSrcK");
  c.require(!c.op->hasAttr("dataFormatNZ"), "its data is in the NZ format");
  c.emitAccess([=](Core &core) {
    auto [rows, pitch, columns] = core.get(shape);
    if (!shape[0] || !rows || !pitch) {
      rows = core[src.reg].tensor.rows;
      pitch = columns = core[src.reg].tensor.columns;
    }
    if (rows <= 0 || columns <= 0)
      return core.fail("SoftMax is given no shape");
    int64_t perBlock = blockBytes / sumTensor.getElementSize();
    Rows from(core, src, pitch, columns), to(core, dst, pitch, columns);
    Rows sums(core, sumTensor, perBlock, isGiven ? 1 : perBlock);
    Rows maxima(core, maxTensor, perBlock, isGiven ? 1 : perBlock);
    for (int64_t row = 0; row < rows && !core.isStopped(); ++row) {
      std::vector<float> values = from.read(row);
      std::vector<float> given = isGiven ? maxima.read(row) : values;
      float largest = given.empty() ? 0 : *llvm::max_element(given);
      for (float &value : values)
        value = std::exp(value - largest);
      given = isGiven ? sums.read(row) : values;
      float sum = std::accumulate(given.begin(), given.end(), 0.0);
      for (float &value : values)
        value /= sum;
      to.write(row, values);
      if (!isGiven) {
        sums.write(row, {}, sum);
        maxima.write(row, {}, largest);
      }
    }
    clobberScratch(core, scratch);
  });
}

static void compileRmsNorm(Compiler &c) {
  TensorOperand dst = c.takeVector(), src = c.takeVector(),
                gamma = c.takeVector();
  ScalarOperand epsilon = c.takeScalar();
  auto fields =
      takeFields(c, "bLength", "sLength", "hLength", "originalHLength");
  std::optional<TensorOperand> scratch = takeScratch(c);
  c.emitAccess([=](Core &core) {
    auto [batches, sequence, pitch, columns] = core.get(fields);
    if (!columns || !pitch)
      return core.fail("RmsNorm's tiling gives no shape");
    double bias = castScalar(core[epsilon.reg], epsilon.type, src.type).real;
    Rows from(core, src, pitch, columns), to(core, dst, pitch, columns);
    std::vector<float> weights = Rows(core, gamma, 0, columns).read(0);
    for (int64_t row = 0;
         row < getOffset(batches, sequence) && !core.isStopped(); ++row) {
      std::vector<float> values = from.read(row);
      double squares =
          std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
      float scale = 1 / std::sqrt(squares / columns + bias);
      for (auto [value, weight] : llvm::zip(values, weights))
        value = value * scale * weight;
      to.write(row, values);
    }
    clobberScratch(core, scratch);
  });
}

void sim::addLayerOps(OpTable &table) {
  table.startFamily("Layers");
  table.add("softmax", [](Compiler &c) { compileSoftmax(c, false); });
  table.add("simple_softmax", [](Compiler &c) { compileSoftmax(c, true); });
  table.add("rmsnorm", compileRmsNorm);
}
