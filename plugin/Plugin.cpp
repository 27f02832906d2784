//===- Plugin.cpp - The entry points that mlir-opt looks for --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Registration.h"
#include "ascend/Scripting/Loader.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  // mlir-opt ignores a plugin that fails to load and exits with success.
  if (std::string mismatch = ascend::findHostMismatch(); !mismatch.empty()) {
    llvm::errs() << "error: cannot load Ascend Transform: " << mismatch << "\n";
    std::_Exit(1);
  }
  return {MLIR_PLUGIN_API_VERSION, "AscendTransform", ASCEND_VERSION,
          [](DialectRegistry *registry) {
            ascend::registerDialects(*registry);
            ascend::registerPasses();
            ascend::registerExtensionLoader(*registry);
          }};
}
