//===- Loader.cpp - Loads the extensions that a command line names --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Scripting/Loader.h"

#include "ascend-c/Extension.h"
#include "mlir/CAPI/IR.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

#include <dlfcn.h>

using namespace mlir;
using namespace mlir::ascend;

namespace {
struct Extension {
  std::string origin;
  std::function<void(MLIRContext *)> initialize;
};
} // namespace

/// Filled while the command line is read, and only read afterwards.
static std::vector<Extension> &getExtensions() {
  static std::vector<Extension> extensions;
  return extensions;
}

void ascend::addExtensionInitializer(
    StringRef origin, std::function<void(MLIRContext *)> initializer) {
  getExtensions().push_back({origin.str(), std::move(initializer)});
}

void ascend::failToLoadExtension(StringRef origin, const Twine &reason) {
  std::fflush(nullptr);
  llvm::outs().flush();
  llvm::errs() << "error: cannot load '" << origin << "': " << reason << "\n";
  llvm::sys::RunInterruptHandlers();
  std::_Exit(1);
}

static void loadLibrary(const std::string &path) {
  // dlopen would not look for a bare file name in the current directory.
  SmallString<256> realPath;
  if (std::error_code error = llvm::sys::fs::real_path(path, realPath))
    failToLoadExtension(path, error.message());
  // Binding now reports a misspelt function here and not at its first call,
  // and every library has an entry point of the same name: hence dlopen.
  void *library = dlopen(realPath.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    failToLoadExtension(path, dlerror());
  auto *initialize = reinterpret_cast<decltype(&ascendExtensionInit)>(
      dlsym(library, "ascendExtensionInit"));
  if (!initialize)
    failToLoadExtension(path, "it does not define ascendExtensionInit");
  addExtensionInitializer(
      path, [initialize](MLIRContext *context) { initialize(wrap(context)); });
}

static void initializeExtensions(MLIRContext *context,
                                 transform::TransformDialect *) {
  for (const Extension &extension : getExtensions()) {
    ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
        failToLoadExtension(extension.origin, diagnostic.str());
      return failure();
    });
    extension.initialize(context);
  }
}

void ascend::registerExtensionLoader(DialectRegistry &registry) {
  static llvm::cl::list<std::string> libraries(
      "ascend-extension", llvm::cl::value_desc("library"),
      llvm::cl::desc("Load transform ops and types from a C library"),
      llvm::cl::callback([](const std::string &path) { loadLibrary(path); }));
  registry.addExtension(initializeExtensions);
}
