//===- TimingCommand.cpp - Times Ascend C with a user's command -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Tuning/TimingCommand.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::ascend;
using llvm::createStringError;
namespace fs = llvm::sys::fs;

static std::string readLastLine(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  StringRef text = file ? (*file)->getBuffer().rtrim() : "";
  return text.substr(text.rfind('\n') + 1).trim().str();
}

llvm::Expected<double> TimingCommand::time(StringRef source) {
  if (auto found = known.find(source); found != known.end())
    return found->second;

  SmallString<128> folder;
  if (std::error_code error = fs::createUniqueDirectory("ascend-tune", folder))
    return createStringError("cannot make a temporary folder: " +
                             error.message());
  llvm::scope_exit cleanUp([&] { (void)fs::remove_directories(folder); });
  std::string sourcePath = (folder + "/kernel.cpp").str(),
              outPath = (folder + "/stdout").str(),
              errPath = (folder + "/stderr").str();
  if (llvm::Error error = llvm::writeToOutput(sourcePath, [&](raw_ostream &os) {
        os << source;
        return llvm::Error::success();
      }))
    return error;

  // As positional parameters, the paths are never read as shell text.
  std::string script = command + " \"$@\"", why;
  int status = llvm::sys::ExecuteAndWait(
      "/bin/sh", {"sh", "-c", script, "sh", sourcePath, launchPath},
      /*Env=*/std::nullopt, {StringRef(), outPath, errPath}, timeoutSeconds,
      /*MemoryLimit=*/0, &why);
  if (status != 0) {
    std::string said = readLastLine(errPath);
    return createStringError("the command failed (" +
                             (status < 0 ? StringRef(why).rtrim(": ").str()
                                         : "status " + std::to_string(status)) +
                             ")" + (said.empty() ? "" : ": ") + said);
  }

  std::string answer = readLastLine(outPath);
  double time = 0;
  if (StringRef(answer).getAsDouble(time) || !std::isfinite(time) || time <= 0)
    return createStringError("the command's last line is '" + answer +
                             "', not a positive number");
  return known[source] = time;
}
