//===- EmitAsc.td - Plain C++ that a kernel needs -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_EMITASC_EMITASC_TD
#define ASCEND_DIALECT_EMITASC_EMITASC_TD

include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def EmitAsc_Dialect : Dialect {
  let name = "emitasc";
  let cppNamespace = "::mlir::emitasc";
  let summary = "Plain C++ that a kernel needs";
  let description = [{
    Structs, pointers, variables and verbatim code, in the text format of pyasc.
    A memref stands for a pointer.
  }];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

def EmitAsc_KernelArgument : I32EnumAttr<"KernelArgument", "origin of a kernel argument", [
    I32EnumAttrCase<"Explicit", 0, "explicit">, I32EnumAttrCase<"FftsAddr", 1, "ffts_addr">]> {
  let cppNamespace = "::mlir::emitasc";
  let genSpecializedAttr = 0;
}
def EmitAsc_KernelArgumentAttr : EnumAttr<EmitAsc_Dialect, EmitAsc_KernelArgument, "kernel_arg"> {
  let summary = "Whether the user or the launcher passes an argument";
}

def EmitAsc_PyStruct : TypeDef<EmitAsc_Dialect, "PyStruct", [MemRefElementTypeInterface]> {
  let mnemonic = "py_struct";
  let summary = "struct declared in Python";
  let parameters = (ins "::mlir::StringAttr":$nameAttr, "::mlir::ArrayAttr":$typesAttr,
                        "::mlir::ArrayAttr":$namesAttr);
  let assemblyFormat = "`<` $nameAttr `,` $typesAttr `,` $namesAttr `>`";
  let genVerifyDecl = 1;
}

class EmitAsc_Op<string mnemonic, string text, dag args, dag res, string syntax>
    : Op<EmitAsc_Dialect, mnemonic> {
  let summary = text;
  let arguments = args;
  let results = res;
  let assemblyFormat = syntax;
}

// An op whose syntax is `head`, then the types of its base and its result.
class EmitAsc_BaseOp<string mnemonic, string text, dag args, Type result, string head = "$base">
    : EmitAsc_Op<mnemonic, text, args, (outs result:$result),
                 head # " attr-dict `:` type($base) `,` type($result)">;

// Structs

def EmitAsc_DeclarePyStructOp : EmitAsc_Op<"declare_py_struct", "Defines a struct",
    (ins TypeAttrOf<EmitAsc_PyStruct>:$pystruct), (outs), "$pystruct attr-dict">;
def EmitAsc_CopyStructOp : EmitAsc_BaseOp<"copy_struct", "A copy of the struct at a pointer",
    (ins AnyMemRef:$base), AnyType>;
def EmitAsc_MemberOp : EmitAsc_BaseOp<"member", "Reads a field",
    (ins AnyType:$base, StrAttr:$field), AnyType, "$base $field">;
def EmitAsc_SetMemberOp : EmitAsc_Op<"set_member", "Writes a field",
    (ins AnyType:$base, StrAttr:$field, AnyType:$value), (outs),
    "$base $field `,` $value attr-dict `:` type($base) `,` type($value)">;

class EmitAsc_FieldOp<string mnemonic, string text, Type type>
    : EmitAsc_BaseOp<mnemonic, text,
                     (ins AnyMemRef:$base, IndexAttr:$index, OptionalAttr<StrAttr>:$field),
                     type, "$base `[` $index `]` ($field^)?">;
def EmitAsc_MemberPtrOp : EmitAsc_FieldOp<"member_ptr", "A pointer to a field", AnyMemRef>;
def EmitAsc_MemberRefOp : EmitAsc_FieldOp<"member_ref", "A reference to a field", AnyType>;

// Pointers and variables

def EmitAsc_DereferenceOp : EmitAsc_BaseOp<"dereference", "A reference to what a pointer points at",
    (ins AnyMemRef:$base), AnyType>;
def EmitAsc_PtrOffsetOp : EmitAsc_BaseOp<"ptr_offset", "A pointer moved by so many elements",
    (ins AnyMemRef:$base, OptionalAttr<IndexAttr>:$staticOffset, Optional<Index>:$dynamicOffset),
    AnyMemRef, "$base `[` ($dynamicOffset^):(`` $staticOffset)? `]`"> {
  let hasFolder = 1;
  let hasVerifier = 1;
}
def EmitAsc_ReinterpretCastOp : EmitAsc_Op<"reinterpret_cast", "C++'s reinterpret_cast",
    (ins AnyType:$source), (outs AnyType:$result),
    "$source attr-dict `:` type($source) `to` type($result)">;
def EmitAsc_VariableOp : EmitAsc_Op<"variable", "A mutable array; its first element is given",
    (ins OptionalAttr<TypedAttrInterface>:$staticInit, Optional<AnyType>:$dynamicInit),
    (outs AnyNon0RankedMemRef:$result),
    "attr-dict ($dynamicInit^ `:` type($dynamicInit)):($staticInit)? `,` type($result)"> {
  let hasVerifier = 1;
}

// Foreign code

def EmitAsc_CallOpaqueOp : EmitAsc_Op<"call_opaque", "Calls a C++ function by name",
    (ins StrAttr:$callee, Variadic<AnyType>:$callee_operands), (outs Optional<AnyType>:$result),
    "$callee `(` $callee_operands `)` attr-dict `:` functional-type($callee_operands, $result)">;
def EmitAsc_VerbatimOp : EmitAsc_Op<"verbatim", "C++ as written; `$0` names the first operand",
    (ins StrAttr:$value, Variadic<AnyType>:$args), (outs),
    "$value ($args^ `:` type($args))? attr-dict">;

#endif // ASCEND_DIALECT_EMITASC_EMITASC_TD
