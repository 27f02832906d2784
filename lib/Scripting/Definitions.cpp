//===- Definitions.cpp - The ops and types that extensions define ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scripting/Definitions.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ascend;

Definitions &Definitions::getOrCreate(MLIRContext *context) {
  return TransformDialectTables::getDefinitions(
      *context->getOrLoadDialect<transform::TransformDialect>());
}

const Definitions &Definitions::get(Dialect &transformDialect) {
  return cast<transform::TransformDialect>(transformDialect)
      .getExtraData<Definitions>();
}

InFlightDiagnostic ascend::emitCannotDefine(MLIRContext *context,
                                            StringRef name) {
  return emitError(UnknownLoc::get(context))
         << "cannot define '" << name << "': ";
}

static bool isWord(StringRef word) {
  return !word.empty() && !llvm::isDigit(word.front()) &&
         llvm::all_of(word,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

LogicalResult ascend::verifyExtensionName(MLIRContext *context,
                                          StringRef name) {
  if (!name.starts_with("transform."))
    return emitCannotDefine(context, name)
           << "the name must start with 'transform.'";
  if (name.starts_with("transform.ascend."))
    return emitCannotDefine(context, name)
           << "names under 'transform.ascend' are reserved";
  if (!llvm::all_of(llvm::split(name, '.'), isWord))
    return emitCannotDefine(context, name)
           << "the name must be identifiers joined by dots";
  return success();
}
