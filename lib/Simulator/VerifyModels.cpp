//===- VerifyModels.cpp - Compares declared bytes with touched ones -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Simulator/Core.h"

#include "llvm/ADT/AddressRanges.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::sim;
using llvm::AddressRange;
using llvm::AddressRanges;

/// Keeps offsets before a tensor's start positive.
static constexpr int64_t origin = int64_t(1) << 48;

static void addBytes(AddressRanges &ranges, int64_t offset, int64_t bytes,
                     ArrayRef<std::pair<int64_t, int64_t>> repetitions) {
  if (repetitions.empty()) {
    if (bytes > 0)
      ranges.insert(AddressRange(origin + offset, origin + offset + bytes));
    return;
  }
  auto [count, stride] = repetitions.back();
  for (int64_t i = 0; i < count; ++i)
    addBytes(ranges, offset + i * stride, bytes, repetitions.drop_back());
}

static AddressRanges getDeclaredBytes(const Access &access,
                                      ArrayRef<int64_t> symbols) {
  AddressRanges ranges;
  auto get = [&](AffineExpr expr) {
    return evaluate(expr, symbols).value_or(0);
  };
  if (access.condition && get(access.condition) <= 0)
    return ranges;
  if (!access.footprint) {
    addBytes(ranges, 0, origin, {});
    return ranges;
  }
  SmallVector<std::pair<int64_t, int64_t>> repetitions;
  for (const Repetition &repetition : access.footprint->repetitions)
    repetitions.push_back({get(repetition.count), get(repetition.stride)});
  addBytes(ranges, get(access.footprint->offset), get(access.footprint->bytes),
           repetitions);
  return ranges;
}

void Core::verifyModel(const Timing &timing) {
  SmallVector<int64_t> symbols;
  for (Reg reg : timing.symbols)
    symbols.push_back(get(reg));

  // By operand, pipe and whether they are written.
  struct Bytes {
    AddressRanges touched, allowed, promised;
  };
  std::map<std::tuple<unsigned, Pipe, bool>, Bytes> all;
  for (const Touch &touch : touches) {
    int64_t start = registers[timing.operands[touch.operand]].tensor.address;
    addBytes(all[{touch.operand, touch.pipe, touch.use != Use::Read}].touched,
             touch.begin - start, touch.end - touch.begin, {});
  }
  for (const Access &access : timing.declared->accesses) {
    Bytes &bytes = all[{access.operand->getOperandNumber(), access.pipe,
                        access.writes || access.scratch}];
    for (AddressRange range : getDeclaredBytes(access, symbols)) {
      bytes.allowed.insert(range);
      if (access.footprint && access.footprint->exact && !access.scratch)
        bytes.promised.insert(range);
    }
  }

  for (auto &[key, bytes] : all) {
    auto check = [&](const AddressRanges &inner, const AddressRanges &outer,
                     StringRef complaint) {
      for (AddressRange range : inner)
        if (!outer.contains(range))
          fail(llvm::formatv(
              "'{0}' {1} of bytes [{2}, {3}) of operand {4} on {5}, {6}",
              current->op->getName(),
              std::get<2>(key) ? "has a write" : "has a read",
              int64_t(range.start()) - origin, int64_t(range.end()) - origin,
              std::get<0>(key), getName(std::get<1>(key)), complaint));
    };
    check(bytes.touched, bytes.allowed, "which its model does not declare");
    check(bytes.promised, bytes.touched, "but only in its model");
  }
}
