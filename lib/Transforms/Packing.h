//===- Packing.h - Places blocks with lifetimes in a range of addresses ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TRANSFORMS_PACKING_H
#define ASCEND_LIB_TRANSFORMS_PACKING_H

#include "ascend/Analysis/Polynomial.h"

namespace mlir::ascend {

struct Tenant {
  int64_t bytes;
  Interval lifetime;
  int64_t address = 0;
};

/// Sets addresses below `capacity` so that tenants that are live together do
/// not overlap. Addresses are sums of sizes, and so as aligned as all sizes
/// are. This is a heuristic: it may fail where a placement exists.
LogicalResult pack(MutableArrayRef<Tenant> tenants, int64_t capacity);

} // namespace mlir::ascend

#endif // ASCEND_LIB_TRANSFORMS_PACKING_H
