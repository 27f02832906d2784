//===- Parameters.h - The fields of Ascend C's parameter structs ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_INTERFACES_PARAMETERS_H
#define ASCEND_INTERFACES_PARAMETERS_H

#include "mlir/IR/Types.h"

namespace mlir::ascend {

struct Field {
  /// As in Ascend C, and so as in `emitasc.member`.
  StringRef name;
  /// An unsigned integer of this width; 1 is a bool. A field of the tensor's
  /// element type has 0.
  unsigned bits;
  /// What it holds when the constructor does not set it.
  int64_t initial = 0;

  /// What it holds after `value` is assigned to it.
  int64_t convert(int64_t value) const;
};

/// The fields of a parameter struct, in the order of its constructor's
/// arguments. Empty for any other type.
ArrayRef<Field> getFields(Type type);

/// The position in `getFields(type)` of the field called `name`.
std::optional<unsigned> findField(Type type, StringRef name);

/// Which of a constructor's `numArguments` arguments sets the field at
/// `position`, if any does.
std::optional<unsigned> getArgumentFor(Type type, unsigned position,
                                       unsigned numArguments);

} // namespace mlir::ascend

#endif // ASCEND_INTERFACES_PARAMETERS_H
