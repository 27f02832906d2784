//===- Lanes.cpp - The elements that a vector instruction works on --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"

#include "mlir/IR/BuiltinTypeInterfaces.h"

using namespace mlir;
using namespace mlir::ascend;

Lanes Lanes::counted(Describer &d, Size count, int64_t widest, bool setsMask) {
  (setsMask ? d.behavior.writesState : d.behavior.readsState) |= State::Mask;
  return {setsMask ? Extent::Counted : Extent::Unknown, count,
          count.ceilDiv(repeatBytes / widest)};
}

Lanes Lanes::unmasked(Describer &d, Size repeats, int64_t widest) {
  // In counter mode, the register holds a count and the repeats are ignored.
  if (!d.mayBeInMode(State::Mask))
    return {Extent::Masked, repeatBytes / widest, repeats};
  d.behavior.readsState |= State::Mask;
  return {Extent::Unknown, 0, repeats};
}

Lanes Lanes::masked(Describer &d, unsigned first, unsigned end, Size repeats,
                    int64_t widest, bool setsMask) {
  (setsMask ? d.behavior.writesState : d.behavior.readsState) |= State::Mask;
  if (Lanes all = unmasked(d, repeats, widest); all.extent == Extent::Unknown)
    return all;
  int64_t lanes = repeatBytes / widest;
  if (!setsMask)
    return {Extent::Bounded, lanes, repeats};

  if (end == first + 1) {
    Size count = d.integer(first);
    if (std::optional<int64_t> constant = count.getConstant())
      count = int64_t(std::min<uint64_t>(*constant, lanes));
    return {Extent::Masked, count, repeats};
  }

  d.require(end == first + 2);
  if (end == first + 2) {
    std::optional<int64_t> low = d.integer(first, 64).getConstant();
    std::optional<int64_t> high = d.integer(first + 1, 64).getConstant();
    if (low && high && lanes <= 128) {
      APInt set = APInt(128, {uint64_t(*low), uint64_t(*high)}).trunc(lanes);
      return {set.isZero() || set.isMask() ? Extent::Masked : Extent::Bounded,
              set.getActiveBits(), repeats};
    }
  }
  return {Extent::Bounded, lanes, repeats};
}

std::optional<Bytes> Lanes::getBytes(int64_t elementBytes,
                                     const Strides &strides) const {
  if (extent == Extent::Unknown)
    return std::nullopt;
  Size size = count * elementBytes;
  Bytes bytes(size);
  if (extent == Extent::Counted)
    return bytes;
  if (Size blocks = size.ceilDiv(blockBytes);
      !strides.block.is(1) && !blocks.is(1))
    bytes = Bytes(blockBytes)
                .times(blocks, strides.block * blockBytes)
                .exactIf(size.isMultipleOf(blockBytes));
  return bytes.times(repeats, strides.repeat * blockBytes)
      .exactIf(extent == Extent::Masked);
}

std::optional<Bytes> Lanes::getGroupBytes(int64_t group, int64_t bytes,
                                          Size stride) const {
  if (extent == Extent::Unknown)
    return std::nullopt;
  Bytes groups(count.ceilDiv(group) * bytes);
  if (extent == Extent::Counted)
    return groups;
  return groups.times(repeats, stride).exactIf(extent == Extent::Masked);
}

Sequence &Sequence::add(VectorClass kind, int64_t instructions, Size repeats,
                        int64_t elementBytes) {
  if (instructions == 0)
    return *this;
  const VectorSpec &spec = d.chip.vector[kind];
  Size work = repeats * spec.getCyclesPerRepeat(elementBytes);
  if (std::optional<int64_t> constant = work.getConstant())
    work = std::max(*constant, d.chip.vectorMinCycles);
  cycles = cycles + (work + spec.latency + d.chip.barrierCycles) * instructions;
  lastLatency = spec.latency;
  return *this;
}

void Sequence::finish() {
  d.work(Pipe::V, cycles - (lastLatency + d.chip.barrierCycles), 1,
         d.chip.vectorMinCycles, lastLatency);
}

int64_t ascend::getStaticElements(Describer &d, unsigned operand) {
  auto type = dyn_cast<ShapedType>(d.op->getOperand(operand).getType());
  return type && type.hasStaticShape() ? type.getNumElements() : 1;
}

bool ascend::setsMask(Operation *op) {
  // An op that cannot have the attribute always does.
  constexpr StringRef name = "isSetMask";
  return !llvm::is_contained(op->getName().getAttributeNames(), name) ||
         op->hasAttr(name);
}

Strides ascend::getStrides(Describer &d, unsigned params, StringRef prefix) {
  return {d.field(params, SmallString<16>({prefix, "BlkStride"})),
          d.field(params, SmallString<16>({prefix, "RepStride"}))};
}
