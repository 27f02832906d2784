//===- Payload.h - What handles hold, in C and in C++ ---------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_SCRIPTING_PAYLOAD_H
#define ASCEND_LIB_SCRIPTING_PAYLOAD_H

#include "ascend-c/Extension.h"
#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

namespace mlir::ascend {

/// The kind of a handle or parameter type, or nothing for any other type.
inline std::optional<AscendHandleKind> getHandleKind(Type type) {
  if (isa<transform::TransformHandleTypeInterface>(type))
    return AscendHandleKindOps;
  if (isa<transform::TransformValueHandleTypeInterface>(type))
    return AscendHandleKindValues;
  if (isa<transform::TransformParamTypeInterface>(type))
    return AscendHandleKindParams;
  return std::nullopt;
}

inline StringRef getName(AscendHandleKind kind) {
  constexpr StringLiteral names[] = {"ops", "values", "params"};
  return names[kind];
}

inline AscendPayloadItem wrapItem(transform::MappedValue item) {
  return {wrap(dyn_cast<Operation *>(item)), wrap(dyn_cast<Value>(item)),
          wrap(dyn_cast<Attribute>(item))};
}

/// The member of that kind, which is null if `item` is of another.
inline transform::MappedValue unwrapItem(AscendPayloadItem item,
                                         AscendHandleKind kind) {
  if (kind == AscendHandleKindOps)
    return unwrap(item.op);
  if (kind == AscendHandleKindValues)
    return unwrap(item.value);
  return unwrap(item.param);
}

/// A copy of what `handle` holds, which rewriting cannot disturb.
inline SmallVector<transform::MappedValue>
getPayload(const transform::TransformState &state, Value handle) {
  SmallVector<SmallVector<transform::MappedValue>, 1> payloads;
  transform::detail::prepareValueMappings(payloads, handle, state);
  return std::move(payloads.front());
}

} // namespace mlir::ascend

#endif // ASCEND_LIB_SCRIPTING_PAYLOAD_H
