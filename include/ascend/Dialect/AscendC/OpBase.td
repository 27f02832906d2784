//===- OpBase.td - What all ascendc ops share -----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_OPBASE_TD
#define ASCEND_DIALECT_ASCENDC_OPBASE_TD

include "ascend/Dialect/AscendC/AscendCEnums.td"
include "ascend/Dialect/AscendC/AscendCTypes.td"
include "mlir/IR/OpBase.td"

// Operand constraints. Where pyasc takes any type, these say what Ascend C takes.

defvar Local = AscendC_LocalTensor;
defvar Global = AscendC_GlobalTensor;
def LocalOrGlobal : Type<CPred<"::llvm::isa<::mlir::ascendc::BaseTensorType>($_self)">,
                         "local or global tensor", "::mlir::ascendc::BaseTensorType">;
def AnyQueue : Type<CPred<"::llvm::isa<::mlir::ascendc::BaseQueueType>($_self)">,
                    "queue or scratch buffer", "::mlir::ascendc::BaseQueueType">;
def Int : Type<CPred<"$_self.isIntOrIndex()">, "integer">;
def Scalar : Type<CPred<"$_self.isIntOrIndexOrFloat()">, "scalar">;
defvar Signless = AnySignlessIntegerOrIndex;
defvar Pointer = AnyRankedOrUnrankedMemRef;

// What follows from an op's operands: their types in an assembly format, and the op's traits.
class Operands<dag args> {
  defvar constraints = !foreach(i, !range(!size(args)), !getdagarg<Constraint>(args, i));
  defvar operands = !filter(i, !range(constraints), !not(!isa<Attr>(constraints[i])));
  defvar groups = !filter(c, constraints, !or(!isa<Optional>(c), !isa<Variadic>(c)));
  string types = !interleave(
      !foreach(i, operands, "qualified(type($" # !getdagname(args, i) # "))"), " `,` ");
  list<Trait> traits = !if(!gt(!size(groups), 1), [AttrSizedOperandSegments], []<Trait>);
}

// Tells the printer an op's arguments, one word each: the name, then `*` if variadic, `?` if an
// optional integer, `~` if otherwise optional, or `=` and any enum's name if an attribute.
class Signature<dag args> {
  defvar marks = !foreach(c, !foreach(i, !range(!size(args)), !getdagarg<Constraint>(args, i)),
      !if(!isa<EnumInfo>(c), "=" # !cast<EnumInfo>(c).className,
      !if(!isa<Attr>(c), "=",
      !if(!isa<Variadic>(c), "*",
      !if(!isa<Optional>(c), !if(!eq(!cast<Optional>(c).baseType, Int), "?", "~"), "")))));
  string text = !interleave(!foreach(i, !range(marks), !getdagname(args, i) # marks[i]), " ");
}

// `pattern` is the op's C++; it initializes the result, unless it declares that itself. In it:
//   {x}       is the operand or attribute x. An absent one takes its comma with it.
//   {x:how}   is something of x: its `type`, its `element` type, its `address`, and so on; see
//             lib/Target/Calls.cpp.
//   {...}     is every operand and enum that is not passed elsewhere, in order. A variadic operand
//             is passed as an array.
// An empty pattern declares the result and leaves it default-constructed.
class AscendC_Op<string mnemonic, string pattern, string text, dag args = (ins), dag res = (outs)>
    : Op<AscendC_Dialect, mnemonic, Operands<args>.traits> {
  let summary = text;
  let arguments = args;
  let results = res;
  string cpp = pattern;
  string signature = Signature<args>.text;
  string resultSignature = Signature<res>.text;

  // Most ops are written `operands attr-dict : types`; those without results share one parser and
  // one printer. Set `beforeResult` to append that token and the result's type, or set `syntax` to
  // a whole assembly format.
  string beforeResult = "";
  string syntax = !if(!empty(res), "",
      "operands attr-dict `:` " # Operands<args>.types #
      !if(!empty(beforeResult), "", " `" # beforeResult # "` qualified(type(results))"));
  let assemblyFormat = !if(!empty(syntax), ?, syntax);
  let hasCustomAssemblyFormat = !empty(syntax);
  let extraClassDefinition = !if(!empty(syntax), [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser,
                                         ::mlir::OperationState &state) {
      return detail::parseOperandsAndTypes(parser, state);
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) {
      detail::printOperandsAndTypes(printer, *this);
    }
  }], "");
}

// A call of a function in the AscendC namespace. `api` includes any template arguments.
class AscendC_Call<string mnemonic, string api, string text, dag args = (ins), dag res = (outs)>
    : AscendC_Op<mnemonic, "AscendC::" # api # "({...})", text, args, res>;

// A call of a method of the first operand.
class AscendC_Method<string mnemonic, string api, string text, dag args, dag res = (outs)>
    : AscendC_Op<mnemonic, "{" # !getdagname(args, 0) # "}." # api # "({...})", text, args, res>;

// A default-constructed object.
class AscendC_Object<string mnemonic, string text, dag res>
    : AscendC_Op<mnemonic, "", text, (ins), res> {
  let syntax = "attr-dict `:` qualified(type($" # !getdagname(res, 0) # "))";
}

// The `_l0` and `_l1` forms of a vector instruction, which differ only in the mask between `head`
// and `tail`.
multiclass AscendC_Masked<string mnemonic, string api, string text, dag head, dag tail,
                          Type word = UI64> {
  def L0Op : AscendC_Call<mnemonic # "_l0", api, text, !con(head, (ins Int:$mask), tail)>;
  def L1Op
      : AscendC_Call<mnemonic # "_l1", api, text, !con(head, (ins Variadic<word>:$mask), tail)>;
}

// The `_l2` form.
multiclass AscendC_Counted<string mnemonic, string api, string text, dag head,
                           dag tail = (ins Int:$calCount)> {
  def L2Op : AscendC_Call<mnemonic # "_l2", api, text, !con(head, tail)>;
}

// Without `isSetMask`, an instruction ignores its mask operand and uses the mask register.
defvar UnaryRepeats
    = (ins Int:$repeatTimes, AscendC_UnaryRepeatParams:$repeatParams, UnitAttr:$isSetMask);
defvar BinaryRepeats
    = (ins Int:$repeatTimes, AscendC_BinaryRepeatParams:$repeatParams, UnitAttr:$isSetMask);

#endif // ASCEND_DIALECT_ASCENDC_OPBASE_TD
