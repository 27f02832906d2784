//===- QueryOps.cpp - Finding kernels, loops, buffers and ops -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/QueryOps.h"

#include "TransformOps/Extension.h"
#include "ascend/Analysis/Accesses.h"
#include "ascend/Analysis/OpPlacement.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/Transforms/BeginStep.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;
using transform::TransformResults;
using transform::TransformRewriter;
using transform::TransformState;

/// A missing or unknown word is the verifier's to report.
static ParseResult parseWord(OpAsmParser &parser, StringAttr &word) {
  if (StringRef keyword; succeeded(parser.parseOptionalKeyword(&keyword)))
    word = parser.getBuilder().getStringAttr(keyword);
  return success();
}

static void printWord(OpAsmPrinter &printer, Operation *, StringAttr word) {
  if (word)
    printer << word.getValue();
}

#define GET_OP_CLASSES
#include "ascend/TransformOps/QueryOps.cpp.inc"

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

DiagnosedSilenceableFailure GetKernelsOp::apply(TransformRewriter &,
                                                TransformResults &results,
                                                TransformState &state) {
  SmallVector<Operation *> kernels;
  for (func::FuncOp kernel : getKernelsOf(state, getTarget()))
    if (!getNamed() || kernel.getName() == *getNamed())
      kernels.push_back(kernel);
  if (getNamed() && kernels.empty())
    return emitSilenceableError() << "there is no kernel @" << *getNamed();
  results.set(cast<OpResult>(getResult()), kernels);
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure GetLoopsOp::apply(TransformRewriter &,
                                              TransformResults &results,
                                              TransformState &state) {
  bool outermost = getWhich() == "outermost";
  SetVector<Operation *> loops;
  DenseSet<Operation *> enclosing;
  for (Operation *target : getDistinctOps(state, getTarget()))
    target->walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
      if (loop == target)
        return WalkResult::advance();
      loops.insert(loop);
      enclosing.insert(loop->getParentOfType<scf::ForOp>());
      return outermost ? WalkResult::skip() : WalkResult::advance();
    });
  if (getWhich() == "innermost")
    loops.remove_if([&](Operation *loop) { return enclosing.contains(loop); });
  results.set(cast<OpResult>(getResult()), loops);
  return DiagnosedSilenceableFailure::success();
}

/// Calls `visit` for each kernel of `handle`, all of which must have buffers.
static DiagnosedSilenceableFailure
forEachAnalysis(Operation *query, const TransformState &state, Value handle,
                function_ref<void(KernelAccesses &)> visit) {
  for (func::FuncOp kernel : getKernelsOf(state, handle)) {
    Chip chip;
    DiagnosedSilenceableFailure allowed =
        beginStep(kernel, std::max(getStage(kernel), Stage::Sequential),
                  query->getName().getStringRef().rsplit('.').second, chip);
    if (!allowed.succeeded())
      return allowed;
    KernelAccesses accesses(kernel, chip);
    visit(accesses);
  }
  return DiagnosedSilenceableFailure::success();
}

static SmallVector<Value> getRootsOfOperands(Operation *op,
                                             KernelAccesses &accesses) {
  SmallVector<Value> roots;
  for (Value operand : op->getOperands())
    if (isa<ascendc::LocalTensorType>(operand.getType()))
      llvm::append_range(roots, accesses.getRoots(operand));
  return roots;
}

DiagnosedSilenceableFailure GetBuffersOp::apply(TransformRewriter &,
                                                TransformResults &results,
                                                TransformState &state) {
  auto targets = state.getPayloadOps(getTarget());
  DenseSet<Operation *> scopes(targets.begin(), targets.end());
  auto isInScope = [&](Operation *op) {
    while (op && !scopes.contains(op))
      op = op->getParentOp();
    return op != nullptr;
  };
  auto typed = dyn_cast<BufferHandleType>(getType());
  std::optional<Memory> memory = typed ? typed.getMemory() : std::nullopt;

  // What a whole kernel uses it also declares, which needs no analysis.
  DenseSet<Value> used;
  SmallVector<func::FuncOp> kernels = getKernelsOf(state, getTarget());
  if (!llvm::all_of(kernels, [&](func::FuncOp kernel) {
        return isInScope(kernel) && getStage(kernel) != Stage::None;
      })) {
    DiagnosedSilenceableFailure result = forEachAnalysis(
        *this, state, getTarget(), [&](KernelAccesses &accesses) {
          accesses.getKernel().walk([&](Operation *op) {
            if (isInScope(op))
              used.insert_range(getRootsOfOperands(op, accesses));
          });
        });
    if (!result.succeeded())
      return result;
  }
  SmallVector<Value> buffers;
  for (func::FuncOp kernel : kernels)
    kernel.walk([&](BufferOp buffer) {
      if ((!memory || getMemory(buffer) == memory) &&
          (!getRings() || buffer.isRing()) &&
          (used.contains(buffer) || isInScope(buffer)))
        buffers.push_back(buffer);
    });
  results.setValues(cast<OpResult>(getResult()), buffers);
  return DiagnosedSilenceableFailure::success();
}

static DiagnosedSilenceableFailure findAccessors(Operation *query,
                                                 bool ByteAccess::*how,
                                                 TransformResults &results,
                                                 const TransformState &state) {
  Value handle = query->getOperand(0);
  DenseSet<Value> buffers;
  for (Value buffer : state.getPayloadValues(handle)) {
    if (!buffer.getDefiningOp<BufferOp>())
      return emitSilenceableFailure(buffer.getLoc())
             << "this is not a buffer; find those with "
                "transform.ascend.get_buffers";
    buffers.insert(buffer);
  }
  auto onPipe = dyn_cast<PipeHandleType>(query->getResult(0).getType());
  auto isWanted = [&](const ByteAccess &access) {
    return access.*how && buffers.contains(access.storage->root) &&
           (!onPipe || access.pipe == onPipe.getPipe());
  };

  SmallVector<Operation *> ops;
  DiagnosedSilenceableFailure result =
      forEachAnalysis(query, state, handle, [&](KernelAccesses &accesses) {
        accesses.getKernel().walk([&](Operation *op) {
          const OpEffects *effects = accesses.getEffects(op);
          if (!effects)
            return;
          if (effects->isFence
                  ? !onPipe && llvm::any_of(getRootsOfOperands(op, accesses),
                                            [&](Value root) {
                                              return buffers.contains(root);
                                            })
                  : llvm::any_of(effects->accesses, isWanted))
            ops.push_back(op);
        });
      });
  results.set(query->getResult(0), ops);
  return result;
}

DiagnosedSilenceableFailure GetReadersOp::apply(TransformRewriter &,
                                                TransformResults &results,
                                                TransformState &state) {
  return findAccessors(*this, &ByteAccess::reads, results, state);
}

DiagnosedSilenceableFailure GetWritersOp::apply(TransformRewriter &,
                                                TransformResults &results,
                                                TransformState &state) {
  return findAccessors(*this, &ByteAccess::writes, results, state);
}

//===----------------------------------------------------------------------===//
// Matchers
//===----------------------------------------------------------------------===//

static DiagnosedSilenceableFailure
matchAll(Operation *matcher, const TransformState &state,
         function_ref<bool(Operation *)> matches, const Twine &complaint) {
  for (Operation *op : state.getPayloadOps(matcher->getOperand(0))) {
    if (matches(op))
      continue;
    DiagnosedSilenceableFailure mismatch = emitSilenceableFailure(matcher)
                                           << "this '" << op->getName() << "' "
                                           << complaint;
    mismatch.attachNote(op->getLoc()) << "the payload is here";
    return mismatch;
  }
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure MatchPipeOp::apply(TransformRewriter &,
                                               TransformResults &,
                                               TransformState &state) {
  Pipe pipe = *parsePipe(getPipe());
  return matchAll(
      *this, state, [&](Operation *op) { return isOnPipe(op, pipe); },
      "does no work on " + getName(pipe));
}

DiagnosedSilenceableFailure MatchCopyOp::apply(TransformRewriter &,
                                               TransformResults &,
                                               TransformState &state) {
  auto matches = [&](Operation *op) {
    std::optional<std::pair<Memory, Memory>> direction = getCopyDirection(op);
    return direction &&
           (!getFrom() || parseMemory(*getFrom()) == direction->first) &&
           (!getTo() || parseMemory(*getTo()) == direction->second);
  };
  return matchAll(*this, state, matches, "is not a copy in that direction");
}

DiagnosedSilenceableFailure MatchMemoryOp::apply(TransformRewriter &,
                                                 TransformResults &,
                                                 TransformState &state) {
  Memory memory = *parseMemory(getMemory());
  auto matches = [&](Operation *op) {
    bool reads = readsMemory(op, memory), writes = writesMemory(op, memory);
    return (reads || writes) && (reads || !getReads()) &&
           (writes || !getWrites());
  };
  return matchAll(*this, state, matches,
                  "makes no such access to " + getName(memory));
}

void ascend::registerQueryOps(DialectRegistry &registry) {
  addTransformOps<
#define GET_OP_LIST
#include "ascend/TransformOps/QueryOps.cpp.inc"
      >(registry);
}
