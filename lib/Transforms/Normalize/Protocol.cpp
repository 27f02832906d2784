//===- Protocol.cpp - Drops a kernel's own flags and TPipe ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Normalize/Steps.h"
#include "Transforms/Pipes.h"
#include "ascend/Dialect/AscendC/QueueOps.h"
#include "ascend/Dialect/AscendC/SyncOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "llvm/Support/Regex.h"

#include <map>

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::normalization;
using namespace mlir::ascendc;

SmallVector<Operation *> normalization::findForeignCode(Draft &draft) {
  return draft.collect<emitasc::VerbatimOp, emitasc::CallOpaqueOp,
                       emitc::VerbatimOp, emitc::CallOpaqueOp, func::CallOp>();
}

/// Whether some C++ names a call that sets or awaits a flag, or is given an id.
static bool handlesFlags(Operation *foreign) {
  static const llvm::Regex flagCall(
      "(^|[^A-Za-z0-9_])((Set|Wait)Flag|(set|wait)_flag)($|[^A-Za-z0-9_])");
  WalkResult found = foreign->getAttrDictionary().walk([](StringAttr text) {
    return flagCall.match(text.getValue()) ? WalkResult::interrupt()
                                           : WalkResult::advance();
  });
  return found.wasInterrupted() ||
         llvm::any_of(foreign->getOperands(), [](Value operand) {
           return isa_and_present<PipeAllocEventIdOp, PipeFetchEventIdOp>(
               operand.getDefiningOp());
         });
}

/// A flag that is only ever set, or only ever awaited.
static Operation *findOneSidedFlag(ArrayRef<Operation *> flags) {
  std::map<HardEvent, std::pair<Operation *, Operation *>> sides;
  for (Operation *op : flags) {
    if (auto set = dyn_cast<SetFlagOp>(op))
      sides[set.getEvent()].first = op;
    else
      sides[cast<WaitFlagOp>(op).getEvent()].second = op;
  }
  for (auto [set, wait] : llvm::make_second_range(sides))
    if (!set || !wait)
      return set ? set : wait;
  return nullptr;
}

DiagnosedSilenceableFailure normalization::dropSynchronization(Draft &draft) {
  SmallVector<Operation *> foreign = findForeignCode(draft);
  SmallVector<Operation *> flags = draft.collect<SetFlagOp, WaitFlagOp>();
  auto *sharer = llvm::find_if(foreign, handlesFlags);
  if (sharer != foreign.end())
    return emitSilenceableFailure(*sharer)
           << "this C++ sets or awaits flags, which new ones could collide "
              "with; finish the kernel with `finalize keep_sync`";
  if (Operation *flag = foreign.empty() ? nullptr : findOneSidedFlag(flags)) {
    DiagnosedSilenceableFailure refusal =
        emitSilenceableFailure(flag)
        << "the other half of this flag may be in C++ that is not understood; "
           "finish the kernel with `finalize keep_sync`";
    refusal.attachNote(foreign.front()->getLoc()) << "such as this";
    return refusal;
  }

  RewriterBase &rewriter = draft.rewriter;
  llvm::append_range(flags,
                     draft.collect<PipeBarrierOp, PipeReleaseEventIdOp>());
  for (Operation *op : flags)
    rewriter.eraseOp(op);
  for (Operation *op :
       draft.collect<PipeAllocEventIdOp, PipeFetchEventIdOp>()) {
    rewriter.setInsertionPoint(op);
    rewriter.replaceOp(op, createInteger(rewriter, op->getLoc(), 0,
                                         op->getResult(0).getType()));
  }
  return DiagnosedSilenceableFailure::success();
}

/// Pools only divide up memory, so they go once nothing takes any from them.
static void dropPools(Draft &draft) {
  SmallVector<Operation *> pools = draft.collect<TBufPoolOp>();
  SetVector<Operation *> users;
  for (Operation *pool : pools)
    users.insert_range(pool->getUsers());
  if (!llvm::all_of(users,
                    llvm::IsaPred<PipeInitBufPoolOp, TbufPoolInitBufPoolOp,
                                  TbufPoolResetOp>))
    return;
  RewriterBase &rewriter = draft.rewriter;
  for (Operation *user : users) {
    rewriter.setInsertionPoint(user);
    for (Value succeeded : user->getResults())
      rewriter.replaceAllUsesWith(
          succeeded,
          createInteger(rewriter, user->getLoc(), 1, succeeded.getType()));
    rewriter.eraseOp(user);
  }
  for (Operation *pool : pools)
    rewriter.eraseOp(pool);
}

/// Whether `op` takes back all that the TPipe has given out.
static bool restartsPipe(Operation *op) {
  return isa<PipeResetOp, PipeDestroyOp, PipeInitOp>(op) ||
         (isa<PipeOp>(op) && op->getParentOfType<LoopLikeOpInterface>());
}

DiagnosedSilenceableFailure normalization::dropPipes(Draft &draft) {
  RewriterBase &rewriter = draft.rewriter;
  dropPools(draft);
  SmallVector<Operation *> ops =
      draft.collect<PipeOp, PipeResetOp, PipeDestroyOp, PipeInitOp>();
  Operation *dependent = nullptr;
  for (PipeOp pipe : findPipes(draft.kernel))
    for (Operation *user : pipe->getUsers())
      if (!restartsPipe(user))
        dependent = user;
  if (dependent) {
    auto *restart = llvm::find_if(ops, restartsPipe);
    if (restart == ops.end()) {
      unifyPipes(rewriter, draft.kernel);
      return DiagnosedSilenceableFailure::success();
    }
    DiagnosedSilenceableFailure refusal =
        emitSilenceableFailure(*restart)
        << "this would take back the memory and event ids of the scheduled "
           "kernel; finish the kernel with `finalize keep_sync`";
    refusal.attachNote(dependent->getLoc())
        << "it must stay for the sake of this op";
    return refusal;
  }

  for (Operation *op : llvm::reverse(ops)) {
    rewriter.setInsertionPoint(op);
    // These also put the mask and the atomic mode back.
    if (restartsPipe(op) && isa<PipeResetOp, PipeOp>(op))
      InitSocStateOp::create(rewriter, op->getLoc());
    rewriter.eraseOp(op);
  }
  return DiagnosedSilenceableFailure::success();
}
