//===- Launch.h - The cores and arguments with which a kernel is run ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_SIMULATOR_LAUNCH_H
#define ASCEND_SIMULATOR_LAUNCH_H

#include "ascend/Simulator/HostArray.h"

namespace mlir::ascend {

/// The most that the arrays of one launch may hold when values are computed.
inline constexpr int64_t maxLaunchBytes = int64_t(512) << 20;
inline constexpr int64_t maxLaunchCores = 4096;

struct LaunchArgument {
  enum class Kind : uint8_t { In, Out, InOut, Scalar, Struct };
  std::string name;
  Kind kind = Kind::In;
  /// An array's type, shape and contents. Of a scalar, only the type is used.
  HostArray array;
  /// A scalar's number, or a struct's object of fields.
  llvm::json::Value value = nullptr;
  /// Random inputs are at least the first and less than the second.
  std::optional<std::pair<double, double>> range;
  /// In an in-place launch, the earlier argument whose array this one shares.
  std::optional<unsigned> sameAs;

  bool isArray() const { return kind <= Kind::InOut; }
  bool isInput() const { return kind == Kind::In || kind == Kind::InOut; }
  bool isOutput() const { return kind == Kind::Out || kind == Kind::InOut; }
};

/// Two numbers agree if |actual - expected| <= atol + rtol * |expected|.
struct Tolerance {
  double rtol = 0, atol = 0;
};

struct Launch {
  /// May be empty where there is only one kernel.
  std::string kernel;
  int64_t cores = 1;
  /// In the kernel's order, without pyasc's trailing FFTS address.
  std::vector<LaunchArgument> arguments;
  std::optional<Tolerance> tolerance;
  /// Whether the arrays have no shapes yet, so that it can only be timed.
  bool isUnbounded = false;

  /// The array behind an argument, which it may share with another.
  const HostArray &getArray(const LaunchArgument &argument) const {
    return argument.sameAs ? arguments[*argument.sameAs].array : argument.array;
  }
};

/// A JSON number, or one of the strings "inf", "-inf" and "nan".
std::optional<double> parseNumber(const llvm::json::Value &value);

/// Errors name the field. The arrays are left empty.
FailureOr<Launch> parseLaunch(const llvm::json::Value &json,
                              EmitErrorFn emitError);
FailureOr<Launch> readLaunch(StringRef path, EmitErrorFn emitError);

/// Fails if the arrays would take more than `maxLaunchBytes`.
LogicalResult checkLaunchSize(const Launch &launch, EmitErrorFn emitError);

/// Fills the inputs that are still empty with random numbers, which depend only
/// on the seed and on the argument's name.
LogicalResult fillInputs(Launch &launch, uint64_t seed, EmitErrorFn emitError);

/// A directory holds NAME.npy for each input, or for each output.
LogicalResult loadInputs(Launch &launch, StringRef directory,
                         EmitErrorFn emitError);
LogicalResult saveOutputs(const Launch &launch, StringRef directory,
                          EmitErrorFn emitError);

} // namespace mlir::ascend

#endif // ASCEND_SIMULATOR_LAUNCH_H
