//===- Common.cpp - What every transform op shares ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/Common.h"

#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Transforms/Inline.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::ascend;
using transform::MappedValue;
using transform::TransformState;

void ascend::getQueryEffects(Operation *op, EffectList &effects) {
  transform::onlyReadsHandle(op->getOpOperands(), effects);
  transform::producesHandle(op->getOpResults(), effects);
  transform::onlyReadsPayload(effects);
}

void ascend::getInPlaceEffects(Operation *op, EffectList &effects) {
  transform::onlyReadsHandle(op->getOpOperands(), effects);
  transform::producesHandle(op->getOpResults(), effects);
  transform::modifiesPayload(effects);
}

void ascend::getConsumingEffects(Operation *op, EffectList &effects) {
  // The verifier asks for effects before it has counted the operands.
  size_t consumed = std::min(op->getNumOperands(), 1u);
  transform::consumesHandle(op->getOpOperands().take_front(consumed), effects);
  transform::onlyReadsHandle(op->getOpOperands().drop_front(consumed), effects);
  transform::producesHandle(op->getOpResults(), effects);
  transform::modifiesPayload(effects);
}

template <typename T, typename Range>
static SmallVector<T> withoutRepeats(Range &&range) {
  return SetVector<T>(range.begin(), range.end()).takeVector();
}

SmallVector<Operation *> ascend::getDistinctOps(const TransformState &state,
                                                Value handle) {
  return withoutRepeats<Operation *>(state.getPayloadOps(handle));
}

SmallVector<Value> ascend::getDistinctValues(const TransformState &state,
                                             Value handle) {
  return withoutRepeats<Value>(state.getPayloadValues(handle));
}

static SmallVector<MappedValue> getEntries(const TransformState &state,
                                           Value handle) {
  if (isa<transform::TransformValueHandleTypeInterface>(handle.getType()))
    return llvm::to_vector_of<MappedValue>(state.getPayloadValues(handle));
  return llvm::to_vector_of<MappedValue>(state.getPayloadOps(handle));
}

SmallVector<func::FuncOp> ascend::getKernelsOf(const TransformState &state,
                                               Value handle) {
  SetVector<func::FuncOp> kernels;
  for (MappedValue entry :
       withoutRepeats<MappedValue>(getEntries(state, handle))) {
    auto *op = dyn_cast<Operation *>(entry);
    if (!op)
      op = cast<Value>(entry).getParentBlock()->getParentOp();
    if (auto function = op->getParentOfType<func::FuncOp>())
      op = function;
    kernels.insert_range(getKernels(op));
  }
  return kernels.takeVector();
}

std::optional<int64_t> ascend::getAsCount(Attribute value, int64_t least) {
  auto integer = dyn_cast_if_present<IntegerAttr>(value);
  if (!integer)
    return std::nullopt;
  APInt bits = integer.getValue();
  if (bits.ult(least) || !bits.isIntN(31) ||
      (bits.isNegative() && !integer.getType().isUnsignedInteger()))
    return std::nullopt;
  return bits.getZExtValue();
}

DiagnosedSilenceableFailure ascend::getCounts(const TransformState &state,
                                              Operation *op, Value target,
                                              Value param, IntegerAttr literal,
                                              SmallVectorImpl<int64_t> &counts,
                                              int64_t least) {
  if (!param == !literal)
    return emitDefiniteFailure(op, "expected a literal count or a parameter");
  SmallVector<MappedValue> entries = getEntries(state, target);
  SmallVector<Attribute> values{literal};
  if (param)
    values = llvm::to_vector(state.getParams(param));
  if (values.size() != 1 && values.size() != entries.size())
    return emitSilenceableFailure(op)
           << "expected one count, or one for each of the handle's "
           << entries.size() << " entries, but the parameter holds "
           << values.size();
  for (Attribute value : values)
    if (!getAsCount(value, least))
      return emitSilenceableFailure(op)
             << "a count is a positive 32-bit integer, but this one is "
             << value;

  DenseMap<MappedValue, int64_t> seen;
  for (auto [index, entry] : llvm::enumerate(entries)) {
    int64_t count = *getAsCount(values[values.size() == 1 ? 0 : index], least);
    auto [it, isNew] = seen.try_emplace(entry, count);
    if (isNew)
      counts.push_back(count);
    else if (it->second != count)
      return emitSilenceableFailure(op)
             << "a repeated entry of the handle is given two counts, "
             << it->second << " and " << count;
  }
  return DiagnosedSilenceableFailure::success();
}

namespace {
/// Copies of some kernels, which can be put back.
class Checkpoint : TransformState::Extension {
public:
  Checkpoint(TransformState &state, ArrayRef<func::FuncOp> kernels)
      : Extension(state) {
    for (func::FuncOp kernel : kernels)
      copies.emplace_back(kernel, cast<func::FuncOp>(kernel->clone(toCopy)));
  }

  void restore(RewriterBase &rewriter) {
    for (auto &[kernel, copy] : copies) {
      moveHandlesToCopy(kernel);
      replaceContents(rewriter, kernel, *copy);
    }
  }

private:
  /// Both calls fail, harmlessly, for what no handle holds.
  void moveHandlesToCopy(func::FuncOp kernel) {
    auto moveValues = [&](ValueRange values) {
      for (Value value : values)
        if (Value copy = toCopy.lookupOrNull(value))
          (void)replacePayloadValue(value, copy);
    };
    kernel.walk([&](Block *block) {
      moveValues(block->getArguments());
      for (Operation &op : *block) {
        moveValues(op.getResults());
        if (Operation *copy = toCopy.lookupOrNull(&op))
          (void)replacePayloadOp(&op, copy);
      }
    });
  }

  IRMapping toCopy;
  SmallVector<std::pair<func::FuncOp, OwningOpRef<func::FuncOp>>> copies;
};
} // namespace

static DiagnosedSilenceableFailure
applyAllOrNone(RewriterBase &rewriter, TransformState &state,
               ArrayRef<func::FuncOp> kernels, size_t numSteps,
               function_ref<DiagnosedSilenceableFailure(size_t)> step) {
  Checkpoint checkpoint(state, numSteps > 1 ? kernels : kernels.take_front(0));
  for (size_t index = 0; index < numSteps; ++index) {
    DiagnosedSilenceableFailure result = step(index);
    if (result.succeeded())
      continue;
    if (index > 0)
      checkpoint.restore(rewriter);
    return result;
  }
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure
ascend::applyToEach(transform::TransformRewriter &rewriter,
                    TransformState &state, Value target,
                    function_ref<DiagnosedSilenceableFailure(size_t)> step) {
  return applyAllOrNone(
      rewriter, state, getKernelsOf(state, target),
      withoutRepeats<MappedValue>(getEntries(state, target)).size(), step);
}

DiagnosedSilenceableFailure ascend::applyToKernels(
    transform::TransformRewriter &rewriter, TransformState &state, Value target,
    function_ref<DiagnosedSilenceableFailure(func::FuncOp)> step) {
  SmallVector<func::FuncOp> kernels = getKernelsOf(state, target);
  return applyAllOrNone(rewriter, state, kernels, kernels.size(),
                        [&](size_t index) { return step(kernels[index]); });
}
