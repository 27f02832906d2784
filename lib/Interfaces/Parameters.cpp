//===- Parameters.cpp - The fields of Ascend C's parameter structs --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Interfaces/Parameters.h"

#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace mlir::ascend;

// From Ascend C's kernel_struct_*.h, as compiled for dav-c220.
// clang-format off
static const llvm::StringMap<std::vector<Field>> &getStructs() {
  static const llvm::StringMap<std::vector<Field>> structs = {
    {"binary_repeat_params",
     {{"dstBlkStride", 8, 1}, {"src0BlkStride", 8, 1}, {"src1BlkStride", 8, 1},
      {"dstRepStride", 8, 8}, {"src0RepStride", 8, 8}, {"src1RepStride", 8, 8}}},
    {"brcb_repeat_params", {{"dstBlkStride", 16, 1}, {"dstRepStride", 16, 8}}},
    {"copy_repeat_params",
     {{"dstStride", 16}, {"srcStride", 16}, {"dstRepeatSize", 16, 8},
      {"srcRepeatSize", 16, 8}}},
    {"data_copy_ext_params",
     {{"blockCount", 16, 1}, {"blockLen", 32}, {"srcStride", 32},
      {"dstStride", 32}, {"rsv", 32}}},
    {"data_copy_pad_ext_params",
     {{"isPad", 1}, {"leftPadding", 8}, {"rightPadding", 8},
      {"paddingValue", 0}}},
    {"data_copy_pad_params",
     {{"isPad", 1}, {"leftPadding", 8}, {"rightPadding", 8},
      {"paddingValue", 64}}},
    {"data_copy_params",
     {{"blockCount", 16, 1}, {"blockLen", 16}, {"srcStride", 16},
      {"dstStride", 16}}},
    {"fixpipe_config", {{"format", 8}}},
    {"fixpipe_params_v220",
     {{"nSize", 16}, {"mSize", 16}, {"srcStride", 16}, {"dstStride", 32},
      {"reluEn", 1}, {"quantPre", 32}, {"deqScalar", 64}, {"ndNum", 16, 1},
      {"srcNdStride", 16}, {"dstNdStride", 16}, {"unitFlag", 8},
      {"isChannelSplit", 1}}},
    {"gather_mask_params",
     {{"src0BlockStride", 8, 1}, {"repeatTimes", 16},
      {"src0RepeatStride", 16, 8}, {"src1RepeatStride", 8, 8}}},
    {"gather_repeat_params", {{"dstBlkStride", 8, 1}, {"dstRepStride", 8, 8}}},
    {"init_const_value_params",
     {{"repeatTimes", 16}, {"blockNum", 16}, {"dstGap", 16}, {"initValue", 0}}},
    {"load_data_2d_params",
     {{"startIndex", 16}, {"repeatTimes", 8}, {"srcStride", 16}, {"sid", 8},
      {"dstGap", 16}, {"ifTranspose", 1}, {"addrMode", 8}}},
    {"load_data_2d_transpose_params",
     {{"startIndex", 16}, {"repeatTimes", 8}, {"srcStride", 16}, {"dstGap", 16},
      {"dstFracGap", 16}, {"addrMode", 8}}},
    {"mmad_params",
     {{"m", 16}, {"n", 16}, {"k", 16}, {"unitFlag", 8}, {"cmatrixSource", 1},
      {"cmatrixInitVal", 1, 1},
      // Set by the older constructor of eight arguments.
      {"isBias", 1}, {"fmOffset", 32}, {"enSsparse", 1}, {"enWinogradA", 1},
      {"enWinogradB", 1},
      // Set by neither.
      {"kDirectionAlign", 1}}},
    {"nd2nz_params",
     {{"ndNum", 16}, {"nValue", 16}, {"dValue", 16}, {"srcNdMatrixStride", 16},
      {"srcDValue", 16}, {"dstNzC0Stride", 16}, {"dstNzNStride", 16},
      {"dstNzMatrixStride", 16}}},
    {"nz2nd_params_full",
     {{"ndNum", 16, 1}, {"nValue", 16}, {"dValue", 16},
      {"srcNdMatrixStride", 16, 1}, {"srcNStride", 16}, {"dstDStride", 16},
      {"dstNdMatrixStride", 16, 1}}},
    {"trans_data_to_5hd_params",
     {{"dstHighHalf", 1}, {"srcHighHalf", 1}, {"repeatTimes", 8, 1},
      {"dstRepStride", 16}, {"srcRepStride", 16}}},
    {"unary_repeat_params",
     {{"dstBlkStride", 16, 1}, {"srcBlkStride", 16, 1}, {"dstRepStride", 8, 8},
      {"srcRepStride", 8, 8}, {"halfBlock", 1}}},
  };
  return structs;
}
// clang-format on

static StringRef getMnemonic(Type type) {
  StringRef name = type.getAbstractType().getName();
  return name.consume_front("ascendc.") ? name : "";
}

int64_t Field::convert(int64_t value) const {
  if (bits == 1)
    return value != 0;
  return bits ? value & llvm::maskTrailingOnes<uint64_t>(bits) : value;
}

ArrayRef<Field> ascend::getFields(Type type) {
  auto found = getStructs().find(getMnemonic(type));
  if (found == getStructs().end())
    return {};
  return found->second;
}

std::optional<unsigned> ascend::findField(Type type, StringRef name) {
  for (auto [position, field] : llvm::enumerate(getFields(type)))
    if (field.name == name)
      return position;
  return std::nullopt;
}

std::optional<unsigned> ascend::getArgumentFor(Type type, unsigned position,
                                               unsigned numArguments) {
  // Two constructors leave out fields from the middle.
  auto skip = [&](unsigned first, unsigned end) -> std::optional<unsigned> {
    if (position < first)
      return position;
    unsigned argument = position - (end - first);
    if (position < end || argument >= numArguments)
      return std::nullopt;
    return argument;
  };
  if (numArguments == 8 && getMnemonic(type) == "mmad_params")
    return skip(3, 6);
  if (numArguments == 2 && getMnemonic(type) == "init_const_value_params")
    return skip(1, 3);
  return position < numArguments ? std::optional(position) : std::nullopt;
}
