//===- CacheHints.cpp - Lets global accesses bypass the L2 cache ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Transforms/CacheHints.h"

#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Support/Remarks.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascendc;

/// Whether the address moves on with the core and with every loop around it.
static bool streams(IndexAnalysis &indices, const ByteAccess &access,
                    const DenseSet<Atom> &cores) {
  if (access.pipe == ascend::Pipe::S ||
      !access.offset.hasAtom([&](Atom atom) { return cores.contains(atom); }))
    return false;
  for (auto loop = access.op->getParentOfType<scf::ForOp>(); loop;
       loop = loop->getParentOfType<scf::ForOp>())
    if (access.offset.getCofactor(indices.getIteration(loop)) == 0)
      return false;
  return true;
}

SmallVector<int64_t> ascend::findStreamedArguments(KernelAccesses &kernel) {
  IndexAnalysis &indices = kernel.getIndices();
  DenseSet<Atom> cores;
  kernel.getKernel().walk([&](GetBlockIdxOp op) {
    Polynomial core = indices.get(op->getResult(0));
    for (const Polynomial::Term &term : core.getTerms())
      cores.insert(term.atoms[0]);
  });

  SmallVector<int64_t> streamed;
  for (BlockArgument argument : kernel.getKernel().getArguments()) {
    if (!isTensorOrPointer(argument.getType()))
      continue;
    ArrayRef<const ByteAccess *> accesses =
        kernel.getStorage(argument).accesses;
    // A second loop, or a load after a store, may come back to the same bytes.
    bool stored = false;
    auto isFirstVisit = [&](const ByteAccess *access) {
      stored |= access->writes;
      return streams(indices, *access, cores) && !(stored && access->reads) &&
             access->op->getParentOfType<scf::ForOp>() ==
                 accesses.front()->op->getParentOfType<scf::ForOp>();
    };
    if (!accesses.empty() && llvm::all_of(accesses, isFirstVisit))
      streamed.push_back(argument.getArgNumber());
  }
  return streamed;
}

DiagnosedSilenceableFailure ascend::setCacheHint(RewriterBase &rewriter,
                                                 KernelAccesses &kernel,
                                                 ArrayRef<int64_t> arguments,
                                                 CacheMode mode) {
  func::FuncOp function = kernel.getKernel();
  DenseMap<Value, SmallVector<GlobalTensorSetGlobalBufferOp>> binders;
  function.walk([&](GlobalTensorSetGlobalBufferOp binder) {
    for (Value root : kernel.getRoots(binder.getBuffer()))
      binders[root].push_back(binder);
  });
  SetVector<GlobalTensorSetGlobalBufferOp> hinted;
  for (int64_t number : arguments) {
    if (number < 0 || number >= function.getNumArguments() ||
        !binders.contains(function.getArgument(number)))
      return emitSilenceableFailure(function)
             << "no global tensor is bound to an argument numbered " << number;
    hinted.insert_range(binders[function.getArgument(number)]);
  }

  for (GlobalTensorSetGlobalBufferOp binder : hinted)
    for (Operation *user :
         llvm::make_early_inc_range(binder.getTensor().getUsers()))
      if (isa<GlobalTensorSetL2CacheHintOp>(user))
        rewriter.eraseOp(user);
  OpBuilder::InsertionGuard guard(rewriter);
  for (GlobalTensorSetGlobalBufferOp binder : hinted) {
    rewriter.setInsertionPointAfter(binder);
    GlobalTensorSetL2CacheHintOp::create(
        rewriter, binder.getLoc(), binder.getTensor(), mode, CacheRwMode::RW);
    explain(binder, mode == CacheMode::CACHE_MODE_DISABLE
                        ? "this tensor bypasses the L2 cache"
                        : "this tensor uses the L2 cache");
  }
  return DiagnosedSilenceableFailure::success();
}
