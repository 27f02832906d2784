//===- LibraryOps.td - Vector routines of the high-level library ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_LIBRARYOPS_TD
#define ASCEND_DIALECT_ASCENDC_LIBRARYOPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

// A routine without this operand takes its scratch space from the end of the unified buffer.
defvar Scratch = (ins Optional<Local>:$sharedTmpBuffer);
defvar InAndOut = (ins Local:$dst, Local:$src);

// Mathematics

class Math<string mnemonic, string api, string text, dag operands>
    : AscendC_Call<mnemonic, api # "<{dst:element}, {isReuseSource}>", text,
                   !con(operands, (ins Int:$isReuseSource))>;
class UnaryMath<string mnemonic, string api>
    : Math<mnemonic, api, "dst = " # mnemonic # "(src)",
           !con(InAndOut, Scratch, (ins Optional<Int>:$calCount))>;
class BinaryMath<string mnemonic, string api>
    : Math<mnemonic, api, "dst = " # mnemonic # "(src0, src1)",
           !con((ins Local:$dst, Local:$src0, Local:$src1), Scratch,
                (ins Optional<Int>:$calCount))>;
class Clamp<string mnemonic, string api, string text>
    : Math<mnemonic, api, text, !con(InAndOut, Scratch, (ins Scalar:$scalar, Int:$calCount))>;

foreach api = ["Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Ceil", "Cos", "Cosh", "Digamma",
               "Erf", "Erfc", "Floor", "Frac", "Lgamma", "Log", "Round", "Sign", "Sin", "Sinh",
               "Tan", "Tanh", "Trunc"] in
  def AscendC_ # api # Op : UnaryMath<!tolower(api), api>;

def AscendC_PowerOp : BinaryMath<"power", "Power">;
def AscendC_XorOp : BinaryMath<"xor", "Xor">;
def AscendC_ClampMaxOp : Clamp<"clamp_max", "ClampMax", "dst = min(src, scalar)">;
def AscendC_ClampMinOp : Clamp<"clamp_min", "ClampMin", "dst = max(src, scalar)">;

def AscendC_ExpOp : AscendC_Op<"exp",
    "AscendC::Exp<{dst:element}, {taylorExpandLevel}, {isReuseSource}>({...}, {calCount})",
    "dst = exp(src), by a Taylor series",
    !con(InAndOut, (ins Int:$calCount, Int:$taylorExpandLevel), Scratch, (ins Int:$isReuseSource))>;
def AscendC_AxpyOp : AscendC_Call<"axpy", "Axpy<{dst:element}, {src:element}, {isReuseSource}>",
    "dst += src * scalar",
    !con(InAndOut, (ins Scalar:$scalar), Scratch, (ins Int:$calCount, Int:$isReuseSource))>;
def AscendC_CumsumOp : AscendC_Op<"cumsum",
    "AscendC::CumSum({...}, AscendC::CumSumInfo({lastAxis}, {reuseSource}, {outputLastRow}))",
    "Running sums along an axis",
    !con((ins Local:$dst, Local:$lastRow, Local:$src), Scratch,
         (ins Int:$lastAxis, Int:$reuseSource, Int:$outputLastRow))>;

// Layers

class Softmax<string mnemonic, string api, string text>
    : AscendC_Call<mnemonic, api # "<{dst:element}, {reuseSource}, {basicBlock}, {dataFormatNZ}>",
        text,
        !con((ins UnitAttr:$reuseSource, UnitAttr:$basicBlock, UnitAttr:$dataFormatNZ, Local:$dst,
                  Local:$sumTensor, Local:$maxTensor, Local:$src),
             Scratch,
             (ins AscendC_SoftmaxTiling:$tiling,
                  Optional<AscendC_SoftmaxShapeInfo>:$softmaxShapeInfo))>;
def AscendC_SoftmaxOp : Softmax<"softmax", "SoftMax", "Softmax of each row, its sum and maximum">;
def AscendC_SimpleSoftmaxOp
    : Softmax<"simple_softmax", "SimpleSoftMax", "Softmax of each row, given its sum and maximum">;

def AscendC_RmsnormOp : AscendC_Op<"rmsnorm",
    "AscendC::RmsNorm<{dst:element}, {basicBlock}>({...}, {epsilon}, {tiling})",
    "Divides each row by its root mean square",
    !con((ins UnitAttr:$basicBlock), InAndOut,
         (ins Local:$gamma, Scalar:$epsilon, AscendC_RmsnormTiling:$tiling), Scratch)>;
def AscendC_QuantOp : AscendC_Op<"quant",
    "AscendC::AscendQuant<{srcTensor:element}, {isReuseSource}, {config}>"
    "({...}, {scale}, {offset}, {calCount})",
    "dst = round(srcTensor * scale + offset)",
    !con((ins UnitAttr:$isReuseSource, Local:$dst, Local:$srcTensor, AnyFloat:$scale,
              AnyFloat:$offset, AnyInteger:$calCount),
         Scratch, (ins Optional<AscendC_AscendQuantConfig>:$config))>;

// Sorting

def AscendC_ConcatOp : AscendC_Call<"concat", "Concat", "Lays scores out for sorting",
    !con(InAndOut, (ins Local:$tmp, Int:$repeatTime))>;
def AscendC_SortOp : AscendC_Call<"sort", "Sort<{dst:element}, {isFullSort}>",
    "Sorts scores and their indices",
    (ins Local:$dst, Local:$concat, Local:$index, Local:$tmp, Int:$repeatTime,
         UnitAttr:$isFullSort)>;
def AscendC_ExtractOp : AscendC_Call<"extract", "Extract", "Splits sorted pairs",
    (ins Local:$dstValue, Local:$dstIndex, Local:$src, Int:$repeatTime)>;
def AscendC_GetSortLenOp : AscendC_Call<"get_sort_len", "GetSortLen<float>",
    "The length of so many sorted pairs", (ins UI32:$elemCount), (outs UI32:$result)>;
def AscendC_GetSortOffsetOp : AscendC_Call<"get_sort_offset", "GetSortOffset<float>",
    "The offset of a sorted pair", (ins UI32:$elemOffset), (outs UI32:$result)>;

#endif // ASCEND_DIALECT_ASCENDC_LIBRARYOPS_TD
