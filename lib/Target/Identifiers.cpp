//===- Identifiers.cpp - The names of functions, structs and fields -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Target/Printer.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ascend;

// Each list starts and ends with a space.

static constexpr StringLiteral keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char char16_t char32_t class compl const const_cast constexpr continue "
    "decltype default delete do double dynamic_cast else enum explicit "
    "export extern false float for friend goto if inline int long mutable "
    "namespace new noexcept not not_eq nullptr operator or or_eq private "
    "protected public register reinterpret_cast return short signed sizeof "
    "static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename union unsigned "
    "using virtual void volatile wchar_t while xor xor_eq ";

/// Ascend C's qualifiers and macros, which are taken in every scope.
static constexpr StringLiteral extensions =
    " __aicore__ __attribute__ __ca__ __cb__ __cbuf__ __cc__ __fbuf__ "
    "__global__ __gm__ __inline__ __ubuf__ ASCEND_IS_AIC ASCEND_IS_AIV GM_ADDR "
    "NULL ";

/// What C++ and Ascend C's headers have outside any namespace, besides the
/// classes of the dialect.
static constexpr StringLiteral globals =
    " main std AscendC half bfloat16_t int8_t int16_t int32_t int64_t uint8_t "
    "uint16_t uint32_t uint64_t size_t event_t pipe_t CubeFormat LayoutMode "
    "PIPE_ALL PIPE_FIX PIPE_M PIPE_MTE1 PIPE_MTE2 PIPE_MTE3 PIPE_S PIPE_V "
    "ascendc_assert assert ffts_cross_core_sync likely pipe_barrier "
    "set_ffts_base_addr set_flag sqrt unlikely wait_flag ";

static bool isIn(StringRef list, StringRef name) {
  return list.contains((" " + name + " ").str());
}

Diagnostic &Printer::refuseName(StringRef text) {
  return refuse() << "uses the name "
                  << StringAttr::get(current->getContext(), text) << ", which ";
}

StringRef Printer::identifier(StringRef text) {
  if (text.empty() || llvm::isDigit(text.front()) ||
      !llvm::all_of(text, isIdentifierChar) || isIn(keywords, text) ||
      isIn(extensions, text))
    refuseName(text) << "is not a C++ identifier";
  return text;
}

StringRef Printer::declareGlobal(StringRef text, const void *owner) {
  identifier(text);
  if (isIn(globals, text) || isLibraryClass(text) ||
      (includesMatmul && text == "matmul"))
    refuseName(text) << "C++ or Ascend C has taken; rename it";
  else if (globalOwners.try_emplace(text, owner).first->second != owner)
    refuseName(text) << "another function or struct of the file has";
  return text;
}

StringRef Printer::useGlobal(StringRef text) {
  if (variables.contains(text))
    refuseName(text) << "a variable here hides; rename it";
  return identifier(text);
}
