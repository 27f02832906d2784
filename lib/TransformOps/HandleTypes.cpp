//===- HandleTypes.cpp - Handle types that check their payload ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/TransformOps/HandleTypes.h"

#include "ascend/Analysis/OpPlacement.h"
#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Hardware/Mapping.h"
#include "ascend/TransformOps/Common.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ascend;

// The transform dialect dispatches on mnemonics itself.
[[maybe_unused]] static OptionalParseResult
generatedTypeParser(AsmParser &parser, StringRef *mnemonic, Type &value);
[[maybe_unused]] static LogicalResult generatedTypePrinter(Type def,
                                                           AsmPrinter &printer);

#define GET_TYPEDEF_CLASSES
#include "ascend/TransformOps/HandleTypes.cpp.inc"

/// Parses the name of one of `cases`, and the `>` after it.
template <typename Enum>
static std::optional<Enum> parseCase(AsmParser &parser, ArrayRef<Enum> cases) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  if (parser.parseKeyword(&keyword) || parser.parseGreater())
    return std::nullopt;
  for (Enum candidate : cases)
    if (keyword.equals_insensitive(getName(candidate)))
      return candidate;
  InFlightDiagnostic error = parser.emitError(loc, "expected one of ");
  llvm::interleaveComma(cases, error,
                        [&](Enum known) { error << getName(known).lower(); });
  return std::nullopt;
}

Type PipeHandleType::parse(AsmParser &parser) {
  if (parser.parseLess())
    return {};
  std::optional<Pipe> pipe = parseCase<Pipe>(parser, allPipes);
  return pipe ? get(parser.getContext(), *pipe) : Type();
}

void PipeHandleType::print(AsmPrinter &printer) const {
  printer << '<' << ascend::getName(getPipe()).lower() << '>';
}

Type BufferHandleType::parse(AsmParser &parser) {
  if (failed(parser.parseOptionalLess()))
    return get(parser.getContext(), std::nullopt);
  std::optional<Memory> memory = parseCase<Memory>(parser, localMemories);
  return memory ? get(parser.getContext(), memory) : Type();
}

void BufferHandleType::print(AsmPrinter &printer) const {
  if (std::optional<Memory> memory = getMemory())
    printer << '<' << ascend::getName(*memory).lower() << '>';
}

static DiagnosedSilenceableFailure refusePayload(Location loc, Type handleType,
                                                 Location payloadLoc,
                                                 const Twine &why) {
  DiagnosedSilenceableFailure refusal = emitSilenceableFailure(loc)
                                        << handleType << " cannot hold " << why;
  refusal.attachNote(payloadLoc) << "the payload is here";
  return refusal;
}

DiagnosedSilenceableFailure
KernelHandleType::checkPayload(Location loc,
                               ArrayRef<Operation *> payload) const {
  for (Operation *op : payload)
    if (!isKernel(op))
      return refusePayload(loc, *this, op->getLoc(),
                           "this '" + op->getName().getStringRef() +
                               "', which is not a kernel");
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure
PipeHandleType::checkPayload(Location loc,
                             ArrayRef<Operation *> payload) const {
  for (Operation *op : payload)
    if (!isOnPipe(op, getPipe()))
      return refusePayload(loc, *this, op->getLoc(),
                           "this '" + op->getName().getStringRef() +
                               "', which does no work on that pipe");
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure
BufferHandleType::checkPayload(Location loc, ArrayRef<Value> payload) const {
  for (Value value : payload) {
    auto buffer = value.getDefiningOp<BufferOp>();
    if (!buffer)
      return refusePayload(loc, *this, value.getLoc(),
                           "a value that is not a buffer");
    Memory memory = ascend::getMemory(buffer);
    if (getMemory().value_or(memory) != memory)
      return refusePayload(loc, *this, value.getLoc(),
                           "a buffer in " + ascend::getName(memory));
  }
  return DiagnosedSilenceableFailure::success();
}

DiagnosedSilenceableFailure
CountParamType::checkPayload(Location loc, ArrayRef<Attribute> payload) const {
  for (Attribute value : payload)
    if (!getAsCount(value))
      return emitSilenceableFailure(loc)
             << *this << " cannot hold " << value
             << ", which is not a positive 32-bit integer";
  return DiagnosedSilenceableFailure::success();
}

namespace {
struct HandleTypesExtension
    : transform::TransformDialectExtension<HandleTypesExtension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HandleTypesExtension)

  void init() {
    registerTypes<
#define GET_TYPEDEF_LIST
#include "ascend/TransformOps/HandleTypes.cpp.inc"
        >();
  }
};
} // namespace

void ascend::registerHandleTypes(DialectRegistry &registry) {
  registry.addExtensions<HandleTypesExtension>();
}
