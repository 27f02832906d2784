//===- Launch.cpp - Launch files, with their inputs and outputs -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Simulator/Launch.h"

#include "Simulator/Numbers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <cmath>

using namespace mlir;
using namespace mlir::ascend;
namespace json = llvm::json;
using Kind = LaunchArgument::Kind;

/// NumPy's own limit.
static constexpr size_t maxRank = 64;

namespace {
/// One JSON object of a launch, whose errors name the field.
struct Fields {
  const json::Object &object;
  std::string prefix;
  EmitErrorFn emitError;

  InFlightDiagnostic fail(StringRef key) const {
    return emitError() << "field '" << prefix << key << "' "
                       << (object.get(key) ? "" : "is missing; it ");
  }
};
} // namespace

std::optional<double> ascend::parseNumber(const json::Value &value) {
  return llvm::StringSwitch<std::optional<double>>(
             value.getAsString().value_or(""))
      .Case("inf", INFINITY)
      .Case("-inf", -INFINITY)
      .Case("nan", NAN)
      .Default(value.getAsNumber());
}

static LogicalResult parseShape(const Fields &fields, HostArray &array) {
  const json::Array *shape = fields.object.getArray("shape");
  auto isExtent = [](const json::Value &extent) {
    return extent.getAsInteger().value_or(-1) >= 0;
  };
  if (!shape || shape->size() > maxRank || !llvm::all_of(*shape, isExtent))
    return fields.fail("shape") << "must be a list of at most " << maxRank
                                << " integers that are not negative";
  for (const json::Value &extent : *shape)
    array.shape.push_back(*extent.getAsInteger());
  return success();
}

static LogicalResult parseRange(const Fields &fields,
                                LaunchArgument &argument) {
  if (!fields.object.get("range"))
    return success();
  const json::Array *range = fields.object.getArray("range");
  DataType type = argument.array.type;
  auto getEnd = [&](unsigned index) {
    return range && range->size() == 2
               ? (*range)[index].getAsNumber().value_or(NAN)
               : NAN;
  };
  double low = getEnd(0), high = getEnd(1);
  if (!(low <= high))
    return fields.fail("range") << "must be two numbers, the lower one first";
  auto fits = [&](double end, double slack) {
    double rounded = sim::roundTo(type, end);
    return isFloat(type) ? std::isfinite(rounded)
                         : std::abs(rounded - end) <= slack;
  };
  // The upper end is left out, so it may be one more than the type holds.
  if (!fits(low, 0.5) || !fits(high, 1))
    return fields.fail("range") << "does not fit " << getName(type);
  argument.range = {low, high};
  return success();
}

static LogicalResult parseArgument(const Fields &fields,
                                   LaunchArgument &argument) {
  // The name becomes a file name, so it must not be a path.
  StringRef name = fields.object.getString("name").value_or("");
  if (name.empty() || !llvm::all_of(name, [](char c) {
        return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c);
      }))
    return fields.fail("name") << "must be made of letters, digits and '_'";
  argument.name = name;

  auto kind = llvm::StringSwitch<std::optional<Kind>>(
                  fields.object.getString("kind").value_or(""))
                  .Case("in", Kind::In)
                  .Case("out", Kind::Out)
                  .Case("inout", Kind::InOut)
                  .Case("scalar", Kind::Scalar)
                  .Case("struct", Kind::Struct)
                  .Default(std::nullopt);
  if (!kind)
    return fields.fail("kind") << "must be in, out, inout, scalar or struct";
  argument.kind = *kind;

  if (const json::Value *value = fields.object.get("value"))
    argument.value = *value;
  if (kind == Kind::Struct) {
    if (!argument.value.getAsObject())
      return fields.fail("value") << "must be an object of the struct's fields";
    return success();
  }

  auto type = parseDataType(fields.object.getString("dtype").value_or(""));
  if (!type)
    return fields.fail("dtype")
           << "must name a NumPy type, such as float32 or int16, or bfloat16";
  argument.array.type = *type;
  if (kind == Kind::Scalar) {
    if (!parseNumber(argument.value) && !argument.value.getAsBoolean())
      return fields.fail("value") << "must be a number";
    return success();
  }
  if (fields.object.get("value"))
    return fields.fail("value") << "is for scalars and structs; to fill an "
                                   "array with v, give it the range [v, v]";
  return failure(failed(parseShape(fields, argument.array)) ||
                 failed(parseRange(fields, argument)));
}

static LogicalResult parseArguments(const Fields &top, Launch &launch) {
  const json::Array *list = top.object.getArray("args");
  if (!list)
    return top.fail("args") << "must be a list";
  llvm::StringMap<unsigned> positions;
  for (auto [index, entry] : llvm::enumerate(*list)) {
    std::string path = ("args[" + Twine(index) + "]").str();
    if (!entry.getAsObject())
      return top.emitError() << "field '" << path << "' must be an object";
    Fields fields{*entry.getAsObject(), path + ".", top.emitError};
    LaunchArgument &argument = launch.arguments.emplace_back();
    if (failed(parseArgument(fields, argument)))
      return failure();

    if (fields.object.get("same_as")) {
      auto it = positions.find(fields.object.getString("same_as").value_or(""));
      const LaunchArgument *owner =
          it == positions.end() ? nullptr : &launch.arguments[it->second];
      if (!owner || !owner->isInput() || owner->sameAs ||
          argument.kind != Kind::Out ||
          owner->array.type != argument.array.type ||
          owner->array.shape != argument.array.shape)
        return fields.fail("same_as")
               << "must stand in an 'out' argument and name an earlier input "
                  "of the same dtype and shape";
      argument.sameAs = it->second;
    }
    if (!positions.try_emplace(argument.name, index).second)
      return fields.fail("name") << "repeats '" << argument.name << "'";
  }
  return success();
}

static LogicalResult parseTolerance(const Fields &top, Launch &launch) {
  if (!top.object.get("tolerance"))
    return success();
  const json::Object *object = top.object.getObject("tolerance");
  if (!object)
    return top.fail("tolerance") << "must be an object with rtol and atol";
  Fields fields{*object, "tolerance.", top.emitError};
  Tolerance &tolerance = launch.tolerance.emplace();
  for (auto [key, number] : {std::pair("rtol", &tolerance.rtol),
                             std::pair("atol", &tolerance.atol)}) {
    *number = object->get(key) ? object->getNumber(key).value_or(-1) : 0;
    if (*number < 0)
      return fields.fail(key) << "must be a number that is not negative";
  }
  return success();
}

FailureOr<Launch> ascend::parseLaunch(const json::Value &json,
                                      EmitErrorFn emitError) {
  if (!json.getAsObject())
    return emitError() << "a launch must be a JSON object";
  Fields top{*json.getAsObject(), "", emitError};
  Launch launch;
  if (top.object.get("kernel") && !top.object.getString("kernel"))
    return top.fail("kernel") << "must be a string";
  launch.kernel = top.object.getString("kernel").value_or("");
  launch.cores = top.object.getInteger("cores").value_or(0);
  if (launch.cores < 1 || launch.cores > maxLaunchCores)
    return top.fail("cores")
           << "must be an integer from 1 to " << maxLaunchCores;
  if (failed(parseArguments(top, launch)) ||
      failed(parseTolerance(top, launch)))
    return failure();
  return launch;
}

FailureOr<Launch> ascend::readLaunch(StringRef path, EmitErrorFn emitError) {
  FailureOr<json::Value> json = readJSON(path, emitError);
  if (failed(json))
    return failure();
  return parseLaunch(*json,
                     [&] { return emitError() << "'" << path << "': "; });
}

LogicalResult ascend::checkLaunchSize(const Launch &launch,
                                      EmitErrorFn emitError) {
  int64_t total = 0;
  for (auto [index, argument] : llvm::enumerate(launch.arguments)) {
    if (argument.isArray() && !argument.sameAs)
      total += argument.array.getNumBytes();
    if (total > maxLaunchBytes)
      return emitError() << "field 'args[" << index << "].shape' takes the "
                         << "launch's arrays past the limit of "
                         << (maxLaunchBytes >> 20)
                         << " MiB; a timing-only run has no such limit";
  }
  return success();
}

/// A number in [0, 1) from SplitMix64, which is the same on every platform.
static double drawFraction(uint64_t &state) {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return int64_t((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static void fillRandomly(LaunchArgument &argument, uint64_t seed) {
  HostArray &array = argument.array;
  DataType type = array.type;
  auto [low, high] = argument.range.value_or(
      isFloat(type) ? std::pair(-1.0, 1.0)
                    : std::pair(0.0, type == DataType::Bool ? 2.0 : 5.0));
  if (!isFloat(type))
    low = std::ceil(low);
  uint64_t state = llvm::xxh3_64bits(argument.name) ^ seed * 0xda942042e4dd58b5;
  auto draw = [&] { return low + (high - low) * drawFraction(state); };

  array.allocate();
  int64_t size = getSize(type), count = array.getNumElements();
  if (!isFloat(type) || type == DataType::F64) {
    for (int64_t i = 0; i < count; ++i)
      sim::storeReal(type, sim::roundTo(type, draw(), sim::Rounding::Down),
                     &array.bytes[i * size]);
    return;
  }
  std::array<float, 256> chunk;
  for (int64_t i = 0; i < count; i += chunk.size()) {
    std::generate(chunk.begin(), chunk.end(), draw);
    sim::store(type, chunk.data(), &array.bytes[i * size],
               std::min<int64_t>(chunk.size(), count - i));
  }
}

LogicalResult ascend::fillInputs(Launch &launch, uint64_t seed,
                                 EmitErrorFn emitError) {
  if (failed(checkLaunchSize(launch, emitError)))
    return failure();
  for (LaunchArgument &argument : launch.arguments)
    if (argument.isInput() && argument.array.bytes.empty())
      fillRandomly(argument, seed);
  return success();
}

static SmallString<128> getPath(StringRef directory,
                                const LaunchArgument &argument) {
  SmallString<128> path = directory;
  llvm::sys::path::append(path, argument.name + ".npy");
  return path;
}

LogicalResult ascend::loadInputs(Launch &launch, StringRef directory,
                                 EmitErrorFn emitError) {
  if (failed(checkLaunchSize(launch, emitError)))
    return failure();
  for (LaunchArgument &argument : launch.arguments)
    if (argument.isInput() &&
        failed(readNpy(getPath(directory, argument), argument.array, [&] {
          return emitError() << "input '" << argument.name << "': ";
        })))
      return failure();
  return success();
}

LogicalResult ascend::saveOutputs(const Launch &launch, StringRef directory,
                                  EmitErrorFn emitError) {
  if (std::error_code error = llvm::sys::fs::create_directories(directory))
    return emitError() << "cannot make the directory '" << directory
                       << "': " << error.message();
  StagedFiles files(emitError);
  for (const LaunchArgument &argument : launch.arguments)
    if (argument.isOutput() &&
        failed(files.add(getPath(directory, argument),
                         toNpy(launch.getArray(argument)))))
      return failure();
  return files.commit();
}
