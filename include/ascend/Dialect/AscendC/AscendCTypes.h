//===- AscendCTypes.h - Types of ascendc ----------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ASCENDCTYPES_H
#define ASCEND_DIALECT_ASCENDC_ASCENDCTYPES_H

#include "ascend/Dialect/AscendC/AscendCAttrs.h"
#include "ascend/Dialect/AscendC/AscendCEnums.h"
#include "mlir/IR/BuiltinTypes.h"

namespace mlir::ascendc {

/// A local or a global tensor. An empty shape means that it is not known.
class BaseTensorType : public Type {
public:
  using Type::Type;

  ArrayRef<int64_t> getShape() const;
  Type getElementType() const;

  static bool classof(Type type);
};

/// What a pipe gives memory to: a queue, a `que_bind` or a `tbuf`.
class BaseQueueType : public Type {
public:
  using Type::Type;

  static bool classof(Type type);
};

} // namespace mlir::ascendc

#define GET_TYPEDEF_CLASSES
#include "ascend/Dialect/AscendC/AscendCTypes.h.inc"

#endif // ASCEND_DIALECT_ASCENDC_ASCENDCTYPES_H
