//===- Machine.cpp - Names of pipes and memories, and who has which -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Hardware/Machine.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace mlir;
using namespace mlir::ascend;

static constexpr std::array<StringRef, numPipes> pipeNames = {
    "S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"};
static constexpr std::array<StringRef, numMemories> memoryNames = {
    "GM", "UB", "L1", "L0A", "L0B", "L0C", "BT", "FB"};

template <typename Enum>
static std::optional<Enum> findName(ArrayRef<StringRef> names, StringRef name) {
  for (auto [index, candidate] : llvm::enumerate(names))
    if (candidate.equals_insensitive(name))
      return Enum(index);
  return std::nullopt;
}

StringRef ascend::getName(Pipe pipe) { return pipeNames[unsigned(pipe)]; }

StringRef ascend::getName(Memory memory) {
  return memoryNames[unsigned(memory)];
}

std::string ascend::getName(PipePair pair) {
  return (getName(pair.from) + "_" + getName(pair.to)).str();
}

std::optional<Pipe> ascend::parsePipe(StringRef name) {
  return findName<Pipe>(pipeNames, name);
}

std::optional<Memory> ascend::parseMemory(StringRef name) {
  return findName<Memory>(memoryNames, name);
}

bool ascend::isOnCubeCore(Pipe pipe) { return pipe != Pipe::V; }

bool ascend::isOnVectorCore(Pipe pipe) {
  return llvm::is_contained({Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3}, pipe);
}
