//===- TimingCommand.h - Times Ascend C with a user's command -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TUNING_TIMINGCOMMAND_H
#define ASCEND_TUNING_TIMINGCOMMAND_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace mlir::ascend {

/// A shell command that is given two more arguments, a file of Ascend C and the
/// launch file, and prints a time as its last line.
class TimingCommand {
public:
  TimingCommand(StringRef command, StringRef launchPath,
                unsigned timeoutSeconds)
      : command(command), launchPath(launchPath),
        timeoutSeconds(timeoutSeconds) {}

  /// Equal sources are timed once. Not for use from several threads: they would
  /// share the device.
  llvm::Expected<double> time(StringRef source);

private:
  std::string command, launchPath;
  unsigned timeoutSeconds;
  llvm::StringMap<double> known;
};

} // namespace mlir::ascend

#endif // ASCEND_TUNING_TIMINGCOMMAND_H
