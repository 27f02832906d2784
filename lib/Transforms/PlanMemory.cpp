//===- PlanMemory.cpp - Gives addresses, reusing bytes only as it must ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Packing.h"
#include "ascend/Analysis/Dependence.h"
#include "ascend/Analysis/Liveness.h"
#include "ascend/Support/Remarks.h"
#include "ascend/Transforms/BeginStep.h"
#include "ascend/Transforms/Buffers.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;
using Loops = Leeway::Loops;

static constexpr size_t maxListedBuffers = 24;

namespace {
/// Plans one memory.
class Planner {
public:
  Planner(const Liveness &liveness, Memory memory, ArrayRef<Storage *> buffers,
          int64_t capacity)
      : liveness(liveness), memory(memory), buffers(buffers),
        capacity(capacity) {}

  /// On success each buffer's `Storage` has its address.
  bool run();
  DiagnosedSilenceableFailure reportOverflow() const;

private:
  bool tryWith(Leeway shared, Leeway lone);
  SmallVector<Leeway> getLeeways(Loops loops) const;

  const Liveness &liveness;
  Memory memory;
  ArrayRef<Storage *> buffers;
  int64_t capacity;
};
} // namespace

bool Planner::tryWith(Leeway shared, Leeway lone) {
  if (*llvm::max_element(liveness.getProfile(buffers, shared, lone)) > capacity)
    return false;
  auto tenants = llvm::map_to_vector(buffers, [&](Storage *buffer) {
    return Tenant{buffer->getBytes(),
                  liveness.getLifetime(
                      *buffer, liveness.crossesPipes(*buffer) ? shared : lone)};
  });
  if (failed(pack(tenants, capacity)))
    return false;
  for (auto [buffer, tenant] : llvm::zip_equal(buffers, tenants))
    buffer->address = tenant.address;
  return true;
}

/// From no reuse at all down to no ops to spare.
SmallVector<Leeway> Planner::getLeeways(Loops loops) const {
  SmallVector<Leeway> leeways;
  for (int64_t ops = liveness.getNumOps(); ops > 0; ops /= 2)
    leeways.push_back({loops, ops});
  leeways.push_back({loops, 0});
  return leeways;
}

/// Bytes reused within a pipe cost a barrier at most, so those buffers give way
/// first. The others stay as far apart as memory allows.
bool Planner::run() {
  SmallVector<Leeway> shared = getLeeways(Loops::Outermost),
                      lone = getLeeways(Loops::None);
  if (tryWith(shared.front(), lone.front()))
    return true;
  shared.push_back({Loops::Nearest, 0});
  shared.append(lone);
  const Leeway *fitting =
      llvm::find_if(shared, [&](Leeway leeway) { return tryWith(leeway, {}); });
  return fitting != shared.end() && llvm::any_of(lone, [&](Leeway leeway) {
           return tryWith(*fitting, leeway);
         });
}

DiagnosedSilenceableFailure Planner::reportOverflow() const {
  std::vector<int64_t> profile = liveness.getProfile(buffers, {}, {});
  auto peak = llvm::max_element(profile);
  Interval time = Interval::point(peak - profile.begin());
  DiagnosedSilenceableFailure refusal =
      emitSilenceableFailure(liveness.getOp(time.min));
  refusal << "overflow: " << *peak << " bytes of " << getName(memory)
          << " are live here, and " << std::max<int64_t>(capacity, 0)
          << " are available";
  if (*peak <= capacity)
    refusal << ", but no placement without gaps was found";

  auto live = llvm::filter_to_vector(buffers, [&](Storage *buffer) {
    return liveness.getLifetime(*buffer).intersects(time);
  });
  llvm::stable_sort(live, [](Storage *a, Storage *b) {
    return a->getBytes() > b->getBytes();
  });
  for (Storage *buffer : ArrayRef(live).take_front(maxListedBuffers)) {
    Diagnostic &note = refusal.attachNote(buffer->buffer.getLoc());
    note << buffer->getBytes() << " bytes";
    if (buffer->slots > 1)
      note << " (" << buffer->slots << " slots of " << buffer->stride << ")";
    note << " for the buffer at " << describeLine(buffer->buffer.getLoc());
  }
  if (live.size() > maxListedBuffers)
    refusal.attachNote() << "and " << live.size() - maxListedBuffers
                         << " more, none larger";
  return refusal;
}

/// Takes a slot from the buffers that have the most. A ring may need its own.
static bool dropOneSlot(ArrayRef<Storage *> buffers) {
  int64_t most = 1;
  for (Storage *buffer : buffers)
    most = std::max(most, buffer->isRing ? 1 : buffer->slots);
  for (Storage *buffer : buffers)
    if (most > 1 && !buffer->isRing && buffer->slots == most)
      --buffer->slots;
  return most > 1;
}

DiagnosedSilenceableFailure ascend::planMemory(RewriterBase &rewriter,
                                               func::FuncOp kernel,
                                               bool dropSlots) {
  Chip chip;
  DiagnosedSilenceableFailure allowed =
      beginStep(kernel, Stage::Sequential, "plan_memory", chip);
  if (!allowed.succeeded())
    return allowed;

  KernelAccesses accesses(kernel, chip);
  for (Storage *storage : accesses.getBuffers())
    if (!storage->isRing &&
        (storage->escapes || !getRotationLoop(storage->buffer)))
      storage->slots = 1;
  Liveness liveness(accesses);
  PerMemory<SmallVector<Storage *>> sized = getSizedBuffers(accesses);
  for (Memory memory : localMemories) {
    Planner planner(liveness, memory, sized[memory],
                    getCapacity(accesses, memory));
    while (!sized[memory].empty() && !planner.run())
      if (!dropSlots || !dropOneSlot(sized[memory]))
        return planner.reportOverflow();
  }

  for (Storage *storage : accesses.getBuffers()) {
    BufferOp buffer = storage->buffer;
    if (!buffer.getBytes()) {
      emitRemark(buffer.getLoc())
          << "this buffer's size has no static bound, so the capacity of "
          << getName(*storage->memory) << " is unproven";
      continue;
    }
    if (storage->slots < int64_t(buffer.getSlots()))
      explain(buffer,
              "this buffer is left with " + Twine(storage->slots) + " slot(s)");
    setSlots(rewriter, buffer, storage->slots);
    rewriter.modifyOpInPlace(buffer,
                             [&] { buffer.setAddress(*storage->address); });
  }
  setStage(rewriter, kernel, Stage::Planned);
  return DiagnosedSilenceableFailure::success();
}
