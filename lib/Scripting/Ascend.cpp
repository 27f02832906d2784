//===- Ascend.cpp - Contexts, scripts and tensor types, for C -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend-c/Ascend.h"

#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "ascend/Registration.h"
#include "ascend/Schedules/Script.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassRegistry.h"

#include <mutex>

using namespace mlir;
using namespace mlir::ascend;

MlirContext ascendContextCreate(MlirStringCallback onMismatch, void *userData) {
  if (std::string mismatch = findHostMismatch(); !mismatch.empty()) {
    onMismatch(wrap(StringRef(mismatch)), userData);
    return {};
  }
  static std::once_flag once;
  std::call_once(once, [] {
    // Inside mlir-opt they are all there, and a pipeline may not come twice.
    if (PassInfo::lookup("canonicalize"))
      return;
    registerAllPasses();
    ascend::registerPasses();
  });
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerDialects(registry);
  return wrap(new MLIRContext(registry));
}

MlirLogicalResult ascendApplyScript(MlirOperation payload, MlirModule script,
                                    MlirStringRef entry, intptr_t numParams,
                                    const MlirAttribute *params) {
  FailureOr<Script> checked = Script::copyOf(unwrap(script));
  if (failed(checked))
    return wrap(failure());
  DialectRegistry needed;
  getScriptDialects(needed);
  MLIRContext *context = unwrap(payload)->getContext();
  for (StringRef name : needed.getDialectNames())
    context->getOrLoadDialect(name);
  SmallVector<Attribute> storage;
  return wrap(checked->run(
      unwrap(payload), unwrapList(numParams, params, storage), unwrap(entry)));
}

MlirOperation ascendOperationGetPrevInBlock(MlirOperation op) {
  return wrap(unwrap(op)->getBlock() ? unwrap(op)->getPrevNode() : nullptr);
}

template <typename TensorType>
static MlirType getTensorType(ArrayRef<int64_t> shape, Type elementType) {
  MLIRContext *context = elementType.getContext();
  context->getOrLoadDialect<ascendc::AscendCDialect>();
  auto emitError = [&] { return mlir::emitError(UnknownLoc::get(context)); };
  if (failed(TensorType::verify(emitError, shape, elementType)))
    return {};
  return wrap(TensorType::get(shape, elementType));
}

bool ascendTypeIsALocalTensor(MlirType type) {
  return isa<ascendc::LocalTensorType>(unwrap(type));
}

bool ascendTypeIsAGlobalTensor(MlirType type) {
  return isa<ascendc::GlobalTensorType>(unwrap(type));
}

MlirType ascendLocalTensorTypeGet(intptr_t rank, const int64_t *shape,
                                  MlirType elementType) {
  return getTensorType<ascendc::LocalTensorType>(ArrayRef(shape, rank),
                                                 unwrap(elementType));
}

MlirType ascendGlobalTensorTypeGet(intptr_t rank, const int64_t *shape,
                                   MlirType elementType) {
  return getTensorType<ascendc::GlobalTensorType>(ArrayRef(shape, rank),
                                                  unwrap(elementType));
}
