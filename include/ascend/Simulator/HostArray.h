//===- HostArray.h - The arrays of a launch, and NumPy's file format ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SIMULATOR_HOSTARRAY_H
#define ASCEND_SIMULATOR_HOSTARRAY_H

#include "ascend/Support/Files.h"

#include <vector>

namespace mlir::ascend {

enum class DataType : uint8_t {
  Bool,
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  BF16,
  F32,
  F64
};

inline bool isFloat(DataType type) { return type >= DataType::F16; }
inline bool isSigned(DataType type) {
  return type == DataType::I8 || type == DataType::I16 ||
         type == DataType::I32 || type == DataType::I64;
}
inline int64_t getSize(DataType type) {
  static constexpr int8_t sizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
  return sizes[static_cast<unsigned>(type)];
}

/// Names are NumPy's, plus "bfloat16".
StringRef getName(DataType type);
std::optional<DataType> parseDataType(StringRef name);
/// Signless integers are signed, as in the emitted C++.
std::optional<DataType> getDataType(Type type);

/// A dense row-major array.
struct HostArray {
  DataType type = DataType::F32;
  SmallVector<int64_t, 4> shape;
  /// Empty until the array is filled or loaded.
  std::vector<char> bytes;

  /// Saturates, so that an absurd shape is merely too large.
  int64_t getNumElements() const;
  int64_t getNumBytes() const;
  /// Sets every byte that the shape needs.
  void allocate(char byte = 0);
  double getElement(int64_t index) const;
  /// As in "[3, 17]".
  std::string formatIndex(int64_t index) const;
};

/// Loads a file that must have the type and shape that `array` declares. NumPy
/// has no bfloat16, so such arrays travel as float32 (or as raw 16-bit words).
LogicalResult readNpy(StringRef path, HostArray &array, EmitErrorFn emitError);
std::string toNpy(const HostArray &array);

} // namespace mlir::ascend

#endif // ASCEND_SIMULATOR_HOSTARRAY_H
