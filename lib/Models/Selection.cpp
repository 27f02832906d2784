//===- Selection.cpp - Models of Compare and Select -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"
#include "ascend/Dialect/AscendC/AscendCEnums.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr int64_t bitsPerByte = 8;

/// Compares whole repeats into packed bits. It ignores its mask, and silently
/// rounds its count down.
static void describeCompare(Describer &d, bool withScalar, bool counted) {
  int64_t size = d.elementBytes(1), perRepeat = repeatBytes / size;
  Size repeats = counted ? d.integer(d.last()).floorDiv(perRepeat)
                         : d.integer(d.last() - 1, 8);
  Lanes lanes = Lanes::unmasked(d, repeats, size);
  auto read = [&](unsigned operand, StringRef prefix) {
    d.read(operand,
           lanes.getBytes(size, counted ? Strides()
                                        : getStrides(d, d.last(), prefix)));
  };
  d.vector(withScalar ? VectorClass::Unary : VectorClass::Binary, repeats,
           size);
  d.write(0, lanes.getGroupBytes(bitsPerByte, 1, perRepeat / bitsPerByte));
  read(1, withScalar ? "src" : "src0");
  if (!withScalar)
    read(2, "src1");
}

/// Its operands are dst, selMask, src0 and src1, which may be a scalar.
/// Whatever its `isSetMask` says, it is emitted as a call that sets the mask.
static void describeSelect(Describer &d, bool withScalar, bool counted) {
  int64_t size = d.elementBytes(0),
          selectorBytes = repeatBytes / size / bitsPerByte;
  Lanes lanes = counted ? Lanes::counted(d, d.integer(d.last()), size)
                        : Lanes::masked(d, 4, d.last() - 1,
                                        d.integer(d.last() - 1, 8), size,
                                        /*setsMask=*/true);
  auto getBytes = [&](StringRef prefix) {
    return lanes.getBytes(size, counted ? Strides()
                                        : getStrides(d, d.last(), prefix));
  };
  ascendc::SELMODE mode =
      d.op->getAttrOfType<ascendc::SELMODEAttr>("selMode").getValue();
  d.require(withScalar == (mode == ascendc::SELMODE::VSEL_TENSOR_SCALAR_MODE));

  // It first loads the comparison register: with the selector itself, which
  // then serves every repeat, or else by way of reserved scratch space.
  bool loadsSelector = mode == ascendc::SELMODE::VSEL_CMPMASK_SPR;
  Sequence(d)
      .add(VectorClass::Unary, loadsSelector ? 1 : 2, 1, size)
      .add(VectorClass::Binary, 1, lanes.getRepeats(), size)
      .finish();
  d.write(0, getBytes("dst"));
  d.read(1, loadsSelector ? Bytes(selectorBytes).atMost()
                          : lanes.getGroupBytes(bitsPerByte, 1, selectorBytes));
  d.read(2, getBytes("src0"));
  if (!withScalar)
    d.read(3, getBytes("src1"));
  d.behavior.writesState |= State::CompareMask;
  d.behavior.needsTPipe = true;
}

void ascend::addSelectionModels(ModelTable &table) {
  for (StringRef form : {"_l0", "_l1", "_l2"}) {
    bool counted = form == "_l2";
    auto add = [&](StringRef name, auto describe, bool withScalar) {
      table.add(name, {[=](Describer &d) { describe(d, withScalar, counted); }},
                form);
    };
    add("compare", describeCompare, /*withScalar=*/false);
    add("compare_scalar", describeCompare, /*withScalar=*/true);
    add("select", describeSelect, /*withScalar=*/false);
    add("select_scalar", describeSelect, /*withScalar=*/true);
  }
}
