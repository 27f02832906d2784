//===- Hints.h - What a kernel's maker can tell its schedule --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// These are attributes of the kernel. `finalize` keeps what the checker needs.

#ifndef ASCEND_DIALECT_ASCEND_HINTS_H
#define ASCEND_DIALECT_ASCEND_HINTS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::ascend {

/// A unit attribute: accesses through different pointer arguments need no order
/// beyond what the flow of data gives them.
inline constexpr llvm::StringLiteral noAliasAttrName = "ascend.no_alias";

/// A positive integer: the number of cores that schedules are compared on.
inline constexpr llvm::StringLiteral coresAttrName = "ascend.cores";

} // namespace mlir::ascend

#endif // ASCEND_DIALECT_ASCEND_HINTS_H
