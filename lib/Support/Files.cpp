//===- Files.cpp - Reading and writing users' files -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Support/Files.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

LogicalResult ascend::writeFile(StringRef path, StringRef contents,
                                EmitErrorFn emitError) {
  llvm::Error error = llvm::writeToOutput(path, [&](raw_ostream &os) {
    os << contents;
    os.flush();
    return llvm::Error::success();
  });
  if (error)
    return emitError() << "cannot write " << toString(std::move(error));
  return success();
}

FailureOr<llvm::json::Value> ascend::readJSON(StringRef path,
                                              EmitErrorFn emitError) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return emitError() << "cannot read '" << path
                       << "': " << file.getError().message();
  StringRef text = (*file)->getBuffer();
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return emitError() << "'" << path << "' is UTF-16; save it as UTF-8";
  text.consume_front("\xEF\xBB\xBF");
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value)
    return emitError() << "'" << path << "' is not valid JSON: "
                       << toString(value.takeError());
  return std::move(*value);
}
