//===- Loader.h - Loads the extensions that a command line names ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SCRIPTING_LOADER_H
#define ASCEND_SCRIPTING_LOADER_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::ascend {

/// Adds `--ascend-extension`, and makes the contexts that use `registry` run
/// every extension's initializer as they load the Transform dialect. Call it
/// after all else is registered, so that names already taken are seen to be.
void registerExtensionLoader(DialectRegistry &registry);

/// `initializer` defines ops and types in a context. If it emits an error, the
/// tool stops; `origin` is the file to blame.
void addExtensionInitializer(StringRef origin,
                             std::function<void(MLIRContext *)> initializer);

/// Ends the tool with an error and no output file. mlir-opt gives an option or
/// a dialect extension no other way to fail.
[[noreturn]] void failToLoadExtension(StringRef origin, const Twine &reason);

} // namespace mlir::ascend

#endif // ASCEND_SCRIPTING_LOADER_H
