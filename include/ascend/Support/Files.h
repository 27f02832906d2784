//===- Files.h - Reading and writing users' files -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SUPPORT_FILES_H
#define ASCEND_SUPPORT_FILES_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

namespace mlir::ascend {

using EmitErrorFn = function_ref<InFlightDiagnostic()>;

/// Replaces `path` with `contents` in one step, so that a failure leaves an
/// existing file as it was. "-" is standard output.
LogicalResult writeFile(StringRef path, StringRef contents,
                        EmitErrorFn emitError);

/// Files that replace the old ones together, once all are written.
class StagedFiles {
public:
  explicit StagedFiles(EmitErrorFn emitError) : emitError(emitError) {}
  ~StagedFiles();

  LogicalResult add(StringRef path, StringRef contents);
  LogicalResult commit();

private:
  std::error_code write(StringRef path, StringRef contents);
  std::error_code stage(StringRef target, StringRef contents,
                        std::optional<llvm::sys::fs::perms> permissions);
  LogicalResult report(StringRef path, std::error_code error);

  EmitErrorFn emitError;
  std::vector<std::pair<std::string, llvm::sys::fs::TempFile>> staged;
};

/// The text of a UTF-8 file, without a byte order mark.
FailureOr<std::string> readText(StringRef path, EmitErrorFn emitError);

/// Parses a UTF-8 JSON file.
FailureOr<llvm::json::Value> readJSON(StringRef path, EmitErrorFn emitError);

} // namespace mlir::ascend

#endif // ASCEND_SUPPORT_FILES_H
