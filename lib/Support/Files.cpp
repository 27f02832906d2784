//===- Files.cpp - Reading and writing users' files -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Support/Files.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace fs = llvm::sys::fs;

/// A stream that still has an error when it closes ends the process.
static std::error_code put(llvm::raw_fd_ostream &os, StringRef contents) {
  (os << contents).flush();
  std::error_code error = os.error();
  os.clear_error();
  return error;
}

static std::error_code writeInPlace(StringRef path, StringRef contents) {
  std::error_code error;
  llvm::raw_fd_ostream os(path, error);
  return error ? error : put(os, contents);
}

std::error_code
ascend::StagedFiles::stage(StringRef target, StringRef contents,
                           std::optional<fs::perms> permissions) {
  llvm::Expected<fs::TempFile> file =
      fs::TempFile::create(target + ".temp-%%%%%%");
  if (!file)
    return llvm::errorToErrorCode(file.takeError());
  int descriptor = staged.emplace_back(target, std::move(*file)).second.FD;
  llvm::raw_fd_ostream os(descriptor, /*shouldClose=*/false);
  std::error_code error = put(os, contents);
  return error || !permissions ? error
                               : fs::setPermissions(descriptor, *permissions);
}

/// A rename would put a new file in the place of a link, a pipe or a device.
std::error_code ascend::StagedFiles::write(StringRef path, StringRef contents) {
  fs::file_status old, standardOutput;
  bool exists = !fs::status(path, old);
  if (path == "-" || (exists && !fs::status(fileno(stdout), standardOutput) &&
                      fs::equivalent(old, standardOutput)))
    return put(llvm::outs(), contents);
  if (exists ? !fs::is_regular_file(old) : fs::is_symlink_file(path))
    return writeInPlace(path, contents);
  if (!exists)
    return stage(path, contents, std::nullopt);

  SmallString<128> target;
  std::error_code error = fs::access(path, fs::AccessMode::Write);
  if (!error)
    error = fs::real_path(path, target);
  return error ? error : stage(target, contents, old.permissions());
}

LogicalResult ascend::StagedFiles::report(StringRef path,
                                          std::error_code error) {
  if (error)
    return emitError() << "cannot write '" << path << "': " << error.message();
  return success();
}

LogicalResult ascend::StagedFiles::add(StringRef path, StringRef contents) {
  return report(path, write(path, contents));
}

LogicalResult ascend::StagedFiles::commit() {
  while (!staged.empty()) {
    auto [target, file] = std::move(staged.back());
    staged.pop_back();
    if (failed(report(target, llvm::errorToErrorCode(file.keep(target)))))
      return failure();
  }
  return success();
}

ascend::StagedFiles::~StagedFiles() {
  for (fs::TempFile &file : llvm::make_second_range(staged))
    llvm::consumeError(file.discard());
}

LogicalResult ascend::writeFile(StringRef path, StringRef contents,
                                EmitErrorFn emitError) {
  StagedFiles files(emitError);
  return success(succeeded(files.add(path, contents)) &&
                 succeeded(files.commit()));
}

/// LLVM's parser recurses on brackets.
static constexpr int maxBracketDepth = 256;

static bool isNestedTooDeeply(StringRef text) {
  int depth = 0;
  bool inString = false;
  for (size_t index = 0; index < text.size(); ++index) {
    char next = text[index];
    index += next == '\\';
    inString ^= next == '"';
    if (!inString)
      depth += (next == '[' || next == '{') - (next == ']' || next == '}');
    if (depth > maxBracketDepth)
      return true;
  }
  return false;
}

FailureOr<std::string> ascend::readText(StringRef path, EmitErrorFn emitError) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return emitError() << "cannot read '" << path
                       << "': " << file.getError().message();
  StringRef text = (*file)->getBuffer();
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return emitError() << "'" << path << "' is UTF-16; save it as UTF-8";
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

FailureOr<llvm::json::Value> ascend::readJSON(StringRef path,
                                              EmitErrorFn emitError) {
  FailureOr<std::string> text = readText(path, emitError);
  if (failed(text))
    return failure();
  if (isNestedTooDeeply(*text))
    return emitError() << "'" << path << "' is nested more than "
                       << maxBracketDepth << " deep";
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(*text);
  if (!value)
    return emitError() << "'" << path << "' is not valid JSON: "
                       << toString(value.takeError());
  return std::move(*value);
}
