//===- ChipName.cpp - A user's plugin, built against an install -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Hardware/Chip.h"
#include "ascend/Interfaces/MachineOpInterface.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

#define GET_OP_CLASSES
#include "ChipNameOps.h.inc"
#define GET_OP_CLASSES
#include "ChipNameOps.cpp.inc"

using namespace mlir;
using namespace mlir::transform;

DiagnosedSilenceableFailure
ChipNameOp::apply(TransformRewriter &, TransformResults &, TransformState &) {
  emitRemark() << ascend::getDefaultChip().name;
  return DiagnosedSilenceableFailure::success();
}

namespace {
struct Extension : TransformDialectExtension<Extension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Extension)
  void init() { registerTransformOps<ChipNameOp>(); }
};
} // namespace

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "ChipName", "1",
      [](DialectRegistry *registry) { registry->addExtensions<Extension>(); }};
}
