//===- Boilerplate.cpp - What pyasc expects around a kernel ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transforms/Finalize/Steps.h"
#include "ascend/Dialect/AscendC/MatmulOps.h"
#include "ascend/Dialect/AscendC/SyncOps.h"
#include "ascend/Dialect/AscendC/SystemOps.h"
#include "ascend/Dialect/AscendC/TensorOps.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Transforms/Finalize.h"
#include "ascend/Transforms/Scalars.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::finalization;
using namespace mlir::ascendc;

/// Module attributes: the kernel runs on cube and vector cores together, on
/// cube cores alone though it uses Matmul, or prints something.
static constexpr StringLiteral mixAttrName = "asc.compile_mix";
static constexpr StringLiteral cubeOnlyAttrName = "asc.matmul_cube_only";
static constexpr StringLiteral debugAttrName = "asc.enable_debug";

/// The message by which a cube core tells its vector cores that the workspace
/// is ready. REGIST_MATMUL_OBJ waits for it on those.
static constexpr int64_t workspaceReadyMessage = 0xf21;

void finalization::addLaunchArguments(RewriterBase &rewriter,
                                      func::FuncOp kernel, ModuleOp module) {
  using emitasc::KernelArgument;
  auto getRole = [&](KernelArgument role) {
    return rewriter.getAttr<emitasc::KernelArgumentAttr>(role);
  };
  unsigned count = kernel.getNumArguments();
  if (count && kernel.getArgAttr(count - 1, emitasc::kKernelArgAttrName) ==
                   getRole(KernelArgument::FftsAddr)) {
    Operation *start = &kernel.front().front();
    for (Operation *user : kernel.getArguments().back().getUsers())
      if (isa<SetFftsBaseAddrOp>(user) && user != start)
        rewriter.moveOpBefore(user, start);
    return;
  }

  Location loc = kernel.getLoc();
  auto pointer = MemRefType::get(
      ShapedType::kDynamic, rewriter.getIntegerType(64, /*isSigned=*/false),
      AffineMap(),
      rewriter.getI64IntegerAttr(std::to_underlying(AddressSpace::gm)));
  rewriter.modifyOpInPlace(kernel, [&] {
    (void)kernel.insertArgument(
        count, pointer, /*argAttrs=*/nullptr,
        NameLoc::get(rewriter.getStringAttr("ffts_addr")));
    for (unsigned index = 0; index <= count; ++index)
      kernel.setArgAttr(index, emitasc::kKernelArgAttrName,
                        getRole(index < count ? KernelArgument::Explicit
                                              : KernelArgument::FftsAddr));
  });
  rewriter.setInsertionPointToStart(&kernel.front());
  SetFftsBaseAddrOp::create(rewriter, loc, kernel.getArguments().back());
  if (!contains<RegistMatmulObjOp>(kernel) || module->hasAttr(cubeOnlyAttrName))
    return;
  Value isCube = AscendIsAicOp::create(rewriter, loc, rewriter.getI1Type());
  auto onCube =
      scf::IfOp::create(rewriter, loc, isCube, /*withElseRegion=*/false);
  rewriter.setInsertionPointToStart(onCube.thenBlock());
  FftsCrossCoreSyncOp::create(rewriter, loc, ascendc::Pipe::PIPE_MTE3,
                              createInteger(rewriter, loc,
                                            workspaceReadyMessage,
                                            rewriter.getI64Type()));
}

static void eraseUnusedHelpers(RewriterBase &rewriter, ModuleOp module) {

  auto isHelper = [](Operation &op) {
    return isa<func::FuncOp>(op) && op.hasAttr(kAiCoreAttrName) &&
           !op.hasAttr(kGlobalAttrName);
  };
  if (llvm::none_of(*module.getBody(), isHelper))
    return;
  SymbolTable symbols(module);
  SetVector<Operation *> used;
  for (Operation &op : *module.getBody())
    if (!isHelper(op))
      used.insert(&op);
  for (size_t next = 0; next < used.size(); ++next) {
    auto uses = SymbolTable::getSymbolUses(used[next]);
    if (!uses)
      return;
    for (const SymbolTable::SymbolUse &use : *uses)
      if (Operation *symbol =
              symbols.lookup(use.getSymbolRef().getRootReference()))
        used.insert(symbol);
  }
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (!used.contains(&op))
      rewriter.eraseOp(&op);
}

/// Every struct after those that it holds.
static SetVector<Type> findStructs(ArrayRef<func::FuncOp> kernels) {
  SetVector<Type> structs;
  AttrTypeWalker walker;
  walker.addWalk([&](emitasc::PyStructType type) { structs.insert(type); });
  for (func::FuncOp kernel : kernels)
    kernel.walk([&](Block *block) {
      for (Type type : block->getArgumentTypes())
        walker.walk(type);
      for (Operation &op : *block)
        for (Type type : op.getResultTypes())
          walker.walk(type);
    });
  return structs;
}

void ascend::finalizeModule(RewriterBase &rewriter, ModuleOp module,
                            ArrayRef<func::FuncOp> kernels) {
  eraseUnusedHelpers(rewriter, module);

  bool hasMatmul = contains<RegistMatmulObjOp>(kernels);
  rewriter.modifyOpInPlace(module, [&] {
    if (hasMatmul)
      module->setAttr(mixAttrName, rewriter.getUnitAttr());
    if (contains<PrintfOp, DumpTensorOp>(kernels))
      module->setAttr(debugAttrName, rewriter.getUnitAttr());
  });

  SetVector<StringRef> headers;
  headers.insert("kernel_operator.h");
  if (contains<ListTensorDescOp, ListTensorDescV2Op, TensorDescOp>(kernels))
    headers.insert("kernel_operator_list_tensor_intf.h");
  if (hasMatmul)
    headers.insert("lib/matmul_intf.h");
  SetVector<Type> structs = findStructs(kernels);
  for (auto include : module.getOps<emitc::IncludeOp>())
    headers.remove(include.getInclude());
  for (auto declaration : module.getOps<emitasc::DeclarePyStructOp>())
    structs.remove(declaration.getPystruct());

  // Macros that configure the headers stay before them.
  Block *body = module.getBody();
  auto skip = [&](auto predicate) {
    rewriter.setInsertionPoint(body, llvm::find_if_not(*body, predicate));
  };
  skip([](Operation &op) {
    auto verbatim = dyn_cast<emitc::VerbatimOp>(op);
    return isa<emitc::IncludeOp>(op) ||
           (verbatim && verbatim.getValue().starts_with("#"));
  });
  for (StringRef header : headers)
    emitc::IncludeOp::create(rewriter, module.getLoc(), header);
  skip(llvm::IsaPred<emitc::IncludeOp, emitc::VerbatimOp,
                     emitasc::DeclarePyStructOp>);
  for (Type type : structs)
    emitasc::DeclarePyStructOp::create(rewriter, module.getLoc(),
                                       cast<emitasc::PyStructType>(type));
}
