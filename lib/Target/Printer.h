//===- Printer.h - The state that the parts of the printer share ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_TARGET_PRINTER_H
#define ASCEND_LIB_TARGET_PRINTER_H

#include "ascend/Dialect/AscendC/AscendCTypes.h"
#include "mlir/Support/IndentedOstream.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::ascend {

/// Writes C++ one op at a time. The spelling is pyasc's, to the byte, wherever
/// pyasc's is right.
///
/// The first refusal is kept and ends the translation after the current op, so
/// the functions that spell things return plain strings.
class Printer {
public:
  explicit Printer(raw_ostream &stream) : os(stream) {}

  /// Prints `op` and a line end, with a semicolon between them if asked.
  void print(Operation *op, bool semicolon);
  /// Prints the ops of `block` but for its terminator.
  void printBody(Block &block);

  /// Refuses the op being printed; the reason is streamed into the result.
  Diagnostic &refuse();
  std::optional<Diagnostic> takeRefusal() { return std::move(refusal); }

  /// Gives `value` a name: a fresh one, but that equal constants share theirs.
  std::string define(Value value);
  /// The name of a value that has been defined.
  std::string name(Value value);
  /// The names of `values`, separated by commas.
  std::string names(ValueRange values);
  /// The name of `value`, cast to `type` if it has another.
  std::string convert(Value value, Type type);
  /// Notes that the current C++ block declares `name`; false if it already did.
  bool reserve(StringRef name) { return claimed[name]++ == 0; }
  /// `wanted`, with a suffix if the current C++ block already declares it.
  std::string claim(const Twine &wanted);

  /// 0, 1, 2... for the ops of one kind.
  unsigned takeOrdinal(Operation *op) { return ordinals[op->getName()]++; }

  /// `T name`, for a value that is defined here.
  std::string declare(Value value);
  /// Prints `T name = ` if `op` has a result.
  void printResultPrefix(Operation *op);

  /// Prints `{`, the indented `body` and `}`. The body may reuse names.
  void printBraced(function_ref<void()> body);
  /// Lets what follows reuse the names of this function.
  void endFunction() {
    numValues = 0;
    claimed.clear();
    variables.clear();
  }

  // Identifiers.cpp. Each returns `text`, and refuses it if C++ would.
  StringRef identifier(StringRef text);
  /// Gives the name to a function or a struct, which `owner` stands for.
  StringRef declareGlobal(StringRef text, const void *owner);
  StringRef useGlobal(StringRef text);
  Diagnostic &refuseName(StringRef text);

  // Types.cpp
  std::string type(Type type, bool asUnsigned = false);
  /// The qualifier of a pointer into the memory of `pointer`, and a space.
  std::string addressSpace(BaseMemRefType pointer);
  /// The four `MatmulType`s of `type`, separated by commas.
  std::string matrices(ascendc::MatmulType type);
  std::string literal(Attribute value);

  raw_indented_ostream os;
  /// Whether functions are printed without their bodies.
  bool onlyPrototypes = false;
  /// Whether the header that has the namespace `matmul` has been included.
  bool includesMatmul = false;

private:
  std::string matmul(ascendc::MatmulType type);
  std::string ascendcType(Type type);

  Operation *current = nullptr;
  std::optional<Diagnostic> refusal, laterRefusal;
  DenseMap<Value, std::string> valueNames;
  /// Those of the current function.
  llvm::StringSet<> variables;
  llvm::StringMap<const void *> globalOwners;
  /// The names that the current C++ block declares, and how often each was
  /// wanted.
  llvm::StringMap<unsigned> claimed;
  DenseMap<OperationName, unsigned> ordinals;
  unsigned numValues = 0;
};

/// Each prints an op without its semicolon, or returns false if it is not one
/// of its ops.
bool printCall(Printer &printer, Operation *op);
bool printControlFlow(Printer &printer, Operation *op);
bool printPlainCpp(Printer &printer, Operation *op);
bool printScalarOp(Printer &printer, Operation *op);

void printConstruct(Printer &printer, Operation *construct);

/// The name of an integer, cast if C++ would read it with the other sign.
std::string readInteger(Printer &printer, Value value, bool asUnsigned);

inline bool isIdentifierChar(char c) { return llvm::isAlnum(c) || c == '_'; }

/// Whether some ascendc type has this name in C++.
bool isLibraryClass(StringRef name);

/// The C++ name of case `value` of the ascendc enum called `enumName`.
std::string spellEnum(StringRef enumName, uint64_t value);

/// Replaces `$0`, `$1`... in `format` by `arguments`. Any other `$` stays.
std::string substitute(StringRef format, ArrayRef<std::string> arguments);

} // namespace mlir::ascend

#endif // ASCEND_LIB_TARGET_PRINTER_H
