//===- Files.h - Reading and writing users' files -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SUPPORT_FILES_H
#define ASCEND_SUPPORT_FILES_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/JSON.h"

namespace mlir::ascend {

using EmitErrorFn = function_ref<InFlightDiagnostic()>;

/// Replaces `path` with `contents` in one step, so that a failure leaves an
/// existing file as it was. "-" is standard output.
LogicalResult writeFile(StringRef path, StringRef contents,
                        EmitErrorFn emitError);

/// The text of a UTF-8 file, without a byte order mark.
FailureOr<std::string> readText(StringRef path, EmitErrorFn emitError);

/// Parses a UTF-8 JSON file.
FailureOr<llvm::json::Value> readJSON(StringRef path, EmitErrorFn emitError);

} // namespace mlir::ascend

#endif // ASCEND_SUPPORT_FILES_H
