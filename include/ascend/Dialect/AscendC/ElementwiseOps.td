//===- ElementwiseOps.td - Lane-by-lane arithmetic ------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ELEMENTWISEOPS_TD
#define ASCEND_DIALECT_ASCENDC_ELEMENTWISEOPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

// Template arguments of the masked forms, for one element type and for two.
class OneType<string api> {
  string call = api # "<{dst:element}, {isSetMask}>";
}
class TwoTypes<string api, string src> {
  string call = api # "<{dst:element}, {" # src # ":element}, {isSetMask}>";
}

defvar OneSource = (ins Local:$dst, Local:$src);
defvar TwoSources = (ins Local:$dst, Local:$src0, Local:$src1);
defvar SourceAndScalar = (ins Local:$dst, Local:$src, Scalar:$scalar);
defvar CountOrMask = (ins Int:$calCount, UnitAttr:$isSetMask);

multiclass Unary<string mnemonic, string api, string text>
    : AscendC_Masked<mnemonic, OneType<api>.call, text, OneSource, UnaryRepeats>,
      AscendC_Counted<mnemonic, api, text, OneSource>;

multiclass Binary<string mnemonic, string api, string text, string masked = OneType<api>.call>
    : AscendC_Masked<mnemonic, masked, text, TwoSources, BinaryRepeats>,
      AscendC_Counted<mnemonic, api, text, TwoSources>;

// The destination's element type may differ from the sources'.
multiclass Converting<string mnemonic, string api, string text>
    : Binary<mnemonic, api, text, TwoTypes<api, "src1">.call>;

multiclass Arithmetic<string mnemonic, string api, string sign> {
  defvar text = "dst = src0 " # sign # " src1";
  defm "" : Binary<mnemonic, api, text>;
  def L3Op : AscendC_Op<mnemonic # "_l3", "{dst} = {src0}.operator" # sign # "({src1})", text,
                        TwoSources>;
}

multiclass WithScalar<string mnemonic, string api, string text>
    : AscendC_Masked<mnemonic, OneType<api>.call, text, SourceAndScalar, UnaryRepeats>,
      AscendC_Counted<mnemonic, OneType<api>.call, text, SourceAndScalar, CountOrMask>;

// One source

defm AscendC_Abs : Unary<"abs", "Abs", "dst = abs(src)">;
defm AscendC_Exp : Unary<"exp", "Exp", "dst = exp(src)">;
defm AscendC_Ln : Unary<"ln", "Ln", "dst = ln(src)">;
defm AscendC_Not : Unary<"not", "Not", "dst = ~src">;
defm AscendC_Reciprocal : Unary<"reciprocal", "Reciprocal", "dst = 1 / src">;
defm AscendC_Relu : Unary<"relu", "Relu", "dst = max(src, 0)">;
defm AscendC_Rsqrt : Unary<"rsqrt", "Rsqrt", "dst = 1 / sqrt(src)">;
defm AscendC_Sqrt : Unary<"sqrt", "Sqrt", "dst = sqrt(src)">;
defm AscendC_Neg : AscendC_Counted<"neg", "Neg", "dst = -src", OneSource>;

// Two sources

defm AscendC_Add : Arithmetic<"add", "Add", "+">;
defm AscendC_Sub : Arithmetic<"sub", "Sub", "-">;
defm AscendC_Mul : Arithmetic<"mul", "Mul", "*">;
defm AscendC_Div : Arithmetic<"div", "Div", "/">;
defm AscendC_Max : Binary<"max", "Max", "dst = max(src0, src1)">;
defm AscendC_Min : Binary<"min", "Min", "dst = min(src0, src1)">;
defm AscendC_And : Binary<"and", "And", "dst = src0 and src1, bit by bit">;
defm AscendC_Or : Binary<"or", "Or", "dst = src0 or src1, bit by bit">;
defm AscendC_AddRelu : Binary<"add_relu", "AddRelu", "dst = relu(src0 + src1)">;
defm AscendC_SubRelu : Binary<"sub_relu", "SubRelu", "dst = relu(src0 - src1)">;
defm AscendC_FusedMulAdd : Binary<"fused_mul_add", "FusedMulAdd", "dst = src0 * dst + src1">;
defm AscendC_FusedMulAddRelu
    : Binary<"fused_mul_add_relu", "FusedMulAddRelu", "dst = relu(src0 * dst + src1)">;
defm AscendC_MulAddDst : Converting<"mul_add_dst", "MulAddDst", "dst += src0 * src1">;
defm AscendC_AddDeqRelu
    : Converting<"add_deq_relu", "AddDeqRelu", "dst = relu(dequantize(src0 + src1))">;
defm AscendC_AddReluCast
    : Converting<"add_relu_cast", "AddReluCast", "dst = cast(relu(src0 + src1))">;
defm AscendC_SubReluCast
    : Converting<"sub_relu_cast", "SubReluCast", "dst = cast(relu(src0 - src1))">;
defm AscendC_MulCast
    : AscendC_Masked<"mul_cast", "MulCast", "dst = cast(src0 * src1)", TwoSources,
                     (ins Int:$repeatTimes, AscendC_BinaryRepeatParams:$repeatParams)>,
      AscendC_Counted<"mul_cast", "MulCast", "dst = cast(src0 * src1)", TwoSources>;
defm AscendC_FusedAbsSub
    : AscendC_Counted<"fused_abs_sub", "FusedAbsSub", "dst = abs(src0 - src1)", TwoSources>;
defm AscendC_FusedExpSub
    : AscendC_Counted<"fused_exp_sub", "FusedExpSub", "dst = exp(src0 - src1)", TwoSources>;
defm AscendC_Prelu
    : AscendC_Counted<"prelu", "Prelu", "dst = src0 > 0 ? src0 : src0 * src1", TwoSources>;

// A source and a scalar

defm AscendC_Adds : WithScalar<"adds", "Adds", "dst = src + scalar">;
defm AscendC_Muls : WithScalar<"muls", "Muls", "dst = src * scalar">;
defm AscendC_Maxs : WithScalar<"maxs", "Maxs", "dst = max(src, scalar)">;
defm AscendC_Mins : WithScalar<"mins", "Mins", "dst = min(src, scalar)">;
defm AscendC_ShiftLeft : WithScalar<"shift_left", "ShiftLeft", "dst = src << scalar">;
defm AscendC_ShiftRight : WithScalar<"shift_right", "ShiftRight", "dst = src >> scalar">;
defm AscendC_LeakyRelu
    : WithScalar<"leaky_relu", "LeakyRelu", "dst = src > 0 ? src : src * scalar">;
defm AscendC_Axpy
    : AscendC_Masked<"axpy", TwoTypes<"Axpy", "src">.call, "dst += src * scalar",
                     SourceAndScalar, UnaryRepeats>,
      AscendC_Counted<"axpy", "Axpy", "dst += src * scalar", SourceAndScalar, CountOrMask>;

#endif // ASCEND_DIALECT_ASCENDC_ELEMENTWISEOPS_TD
