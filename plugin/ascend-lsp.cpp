//===- ascend-lsp.cpp - Upstream's language server, with our ops ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Registration.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;

int main(int argc, char **argv) {
  if (std::string mismatch = ascend::findHostMismatch(); !mismatch.empty()) {
    llvm::errs() << "ascend-lsp: error: " << mismatch << "\n";
    return EXIT_FAILURE;
  }
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  ascend::registerDialects(registry);
  return failed(MlirLspServerMain(argc, argv, registry));
}
