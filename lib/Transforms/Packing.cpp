//===- Packing.cpp - Places blocks with lifetimes in a range of addresses -===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Packing.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <queue>

using namespace mlir;
using namespace mlir::ascend;

/// Placing by size compares every two tenants.
static constexpr size_t maxPlacedBySize = 2048;

/// First fit in order of time, in time nearly linear.
static bool sweep(MutableArrayRef<Tenant *> order, int64_t capacity) {
  llvm::stable_sort(order, [](Tenant *a, Tenant *b) {
    return std::pair(a->lifetime.min, -a->lifetime.max) <
           std::pair(b->lifetime.min, -b->lifetime.max);
  });
  // From the end of each free range to its start.
  std::map<int64_t, int64_t> free = {{capacity, 0}};
  auto endsLater = [](Tenant *a, Tenant *b) {
    return a->lifetime.max > b->lifetime.max;
  };
  std::priority_queue<Tenant *, std::vector<Tenant *>, decltype(endsLater)>
      live;
  for (Tenant *tenant : order) {
    for (; !live.empty() && live.top()->lifetime.max < tenant->lifetime.min;
         live.pop()) {
      int64_t begin = live.top()->address, end = begin + live.top()->bytes;
      if (auto below = free.extract(begin))
        begin = below.mapped();
      auto above = free.upper_bound(end);
      free[above != free.end() && above->second == end ? above->first : end] =
          begin;
    }
    auto hole = llvm::find_if(free, [&](auto &range) {
      return range.first - range.second >= tenant->bytes;
    });
    if (hole == free.end())
      return false;
    tenant->address = hole->second;
    if ((hole->second += tenant->bytes) == hole->first)
      free.erase(hole);
    live.push(tenant);
  }
  return true;
}

/// The lowest address for each in turn, which leaves fewer holes.
static bool placeInOrder(ArrayRef<Tenant *> order, int64_t capacity) {
  std::vector<Tenant *> byAddress;
  for (Tenant *tenant : order) {
    tenant->address = 0;
    for (Tenant *other : byAddress)
      if (other->lifetime.intersects(tenant->lifetime) &&
          other->address < tenant->address + tenant->bytes)
        tenant->address =
            std::max(tenant->address, other->address + other->bytes);
    if (tenant->address + tenant->bytes > capacity)
      return false;
    byAddress.insert(llvm::upper_bound(byAddress, tenant,
                                       [](Tenant *a, Tenant *b) {
                                         return a->address < b->address;
                                       }),
                     tenant);
  }
  return true;
}

LogicalResult ascend::pack(MutableArrayRef<Tenant> tenants, int64_t capacity) {
  SmallVector<Tenant *> order(llvm::make_pointer_range(tenants));
  if (sweep(order, capacity))
    return success();
  if (order.size() > maxPlacedBySize)
    return failure();
  llvm::stable_sort(order,
                    [](Tenant *a, Tenant *b) { return a->bytes > b->bytes; });
  if (placeInOrder(order, capacity))
    return success();
  auto length = [](Tenant *tenant) {
    return tenant->lifetime.max - tenant->lifetime.min;
  };
  llvm::stable_sort(
      order, [&](Tenant *a, Tenant *b) { return length(a) > length(b); });
  return success(placeInOrder(order, capacity));
}
