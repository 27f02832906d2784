//===- AscendCEnums.td - Enums of Ascend C --------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ASCENDCENUMS_TD
#define ASCEND_DIALECT_ASCENDC_ASCENDCENUMS_TD

include "mlir/IR/EnumAttr.td"

// Cases numbered from `first`, spelled in the IR as given or in lower case.
class Cases<list<string> symbols, int first = 0> {
  list<I32EnumAttrCase> exact = !foreach(i, !range(symbols),
      I32EnumAttrCase<symbols[i], !add(first, i)>);
  list<I32EnumAttrCase> lower = !foreach(i, !range(symbols),
      I32EnumAttrCase<symbols[i], !add(first, i), !tolower(symbols[i])>);
}

// All are stored as plain integer attributes.
class AscendC_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases>;

let cppNamespace = "::mlir::ascendc" in {

// Memories

def AscendC_AddressSpaceAttr : AscendC_Enum<"AddressSpace", "memory space of a pointer",
    Cases<["Default"]>.exact # Cases<["gm", "ca", "cb", "cc", "ubuf", "cbuf", "fbuf"], 22>.exact>;
def AscendC_TPositionAttr : AscendC_Enum<"TPosition", "logical place of a tensor",
    Cases<["GM", "A1", "A2", "B1", "B2", "C1", "C2", "CO1", "CO2", "VECIN", "VECOUT", "VECCALC",
           "MAX"]>.lower>;
def AscendC_HardwareAttr : AscendC_Enum<"Hardware", "physical memory",
    Cases<["GM", "UB", "L1", "L0A", "L0B", "L0C", "BIAS", "FIXBUF", "MAX"]>.lower>;
def AscendC_CopyDirectionAttr : AscendC_Enum<"CopyDirection", "source and target of a copy",
    Cases<["Unknown", "gm_ubuf", "ubuf_gm", "ubuf_ubuf", "gm_gm"]>.exact>;
def AscendC_CacheLineAttr : AscendC_Enum<"CacheLine", "extent of a cache flush",
    Cases<["SINGLE_CACHE_LINE", "ENTIRE_DATA_CACHE"]>.lower>;
def AscendC_CacheModeAttr : AscendC_Enum<"CacheMode", "use of the L2 cache",
    Cases<["CACHE_MODE_DISABLE", "CACHE_MODE_NORMAL"]>.exact>;
def AscendC_CacheRwModeAttr : AscendC_Enum<"CacheRwMode", "accesses that a cache hint covers",
    Cases<["READ", "WRITE", "RW"], 1>.exact>;
def AscendC_DcciDstAttr : AscendC_Enum<"DcciDst", "memory that a cache flush agrees with",
    Cases<["CACHELINE_ALL", "CACHELINE_UB", "CACHELINE_OUT", "CACHELINE_ATOMIC"]>.lower>;
def AscendC_AtomicDtypeAttr : AscendC_Enum<"AtomicDtype", "element type of atomic stores",
    Cases<["ATOMIC_NONE", "ATOMIC_F32", "ATOMIC_F16", "ATOMIC_S16", "ATOMIC_S32", "ATOMIC_S8",
           "ATOMIC_BF16"]>.lower>;
def AscendC_AtomicOpAttr : AscendC_Enum<"AtomicOp", "operation of atomic stores",
    Cases<["ATOMIC_SUM"]>.lower>;

// Synchronization

def AscendC_PipeAttr : AscendC_Enum<"Pipe", "instruction pipe",
    Cases<["PIPE_S", "PIPE_V", "PIPE_M", "PIPE_MTE1", "PIPE_MTE2", "PIPE_MTE3", "PIPE_ALL",
           "PIPE_MTE4", "PIPE_MTE5", "PIPE_V2", "PIPE_FIX"]>.lower>;
def AscendC_HardEventAttr : AscendC_Enum<"HardEvent", "pipes that set and await a flag",
    Cases<["MTE2_MTE1", "MTE1_MTE2", "MTE1_M", "M_MTE1", "MTE2_V", "V_MTE2", "MTE3_V", "V_MTE3",
           "M_V", "V_M", "V_V", "MTE3_MTE1", "MTE1_MTE3", "MTE1_V", "MTE2_M", "M_MTE2", "V_MTE1",
           "M_FIX", "FIX_M", "MTE3_MTE2", "MTE2_MTE3", "S_V", "V_S", "S_MTE2", "MTE2_S", "S_MTE3",
           "MTE3_S", "MTE2_FIX", "FIX_MTE2", "FIX_S", "M_S", "FIX_MTE3", "MTE1_FIX", "FIX_MTE1",
           "FIX_FIX", "MAX"]>.lower>;
def AscendC_MemDsbTAttr : AscendC_Enum<"MemDsbT", "accesses that a data barrier awaits",
    Cases<["ALL", "DDR", "UB", "SEQ"]>.lower>;

// Vector unit

def AscendC_CMPMODEAttr : I64EnumAttr<"CMPMODE", "comparison", [
    I64EnumAttrCase<"LT", 0>, I64EnumAttrCase<"GT", 1>, I64EnumAttrCase<"EQ", 2>,
    I64EnumAttrCase<"LE", 3>, I64EnumAttrCase<"GE", 4>, I64EnumAttrCase<"NE", 5>]>;
def AscendC_SELMODEAttr : AscendC_Enum<"SELMODE", "way to read a selection mask",
    Cases<["VSEL_CMPMASK_SPR", "VSEL_TENSOR_SCALAR_MODE", "VSEL_TENSOR_TENSOR_MODE"]>.exact>;
def AscendC_MaskModeAttr : AscendC_Enum<"MaskMode", "meaning of the vector mask",
    Cases<["NORMAL", "COUNTER"]>.exact>;
def AscendC_GatherMaskModeAttr : AscendC_Enum<"GatherMaskMode", "variant of GatherMask",
    Cases<["DEFAULT"]>.lower>;
def AscendC_RoundModeAttr : AscendC_Enum<"RoundMode", "rounding of a cast",
    Cases<["CAST_NONE", "CAST_RINT", "CAST_FLOOR", "CAST_CEIL", "CAST_ROUND", "CAST_TRUNC",
           "CAST_ODD"]>.exact>;
def AscendC_ReduceOrderAttr : AscendC_Enum<"ReduceOrder", "layout of a value and its index",
    Cases<["ORDER_VALUE_INDEX", "ORDER_INDEX_VALUE", "ORDER_ONLY_VALUE",
           "ORDER_ONLY_INDEX"]>.lower>;
def AscendC_TransposeTypeAttr : AscendC_Enum<"TransposeType", "kind of transposition",
    Cases<["TRANSPOSE_TYPE_NONE", "TRANSPOSE_NZ2ND_0213", "TRANSPOSE_NZ2NZ_0213",
           "TRANSPOSE_NZ2NZ_012_WITH_N", "TRANSPOSE_NZ2ND_012_WITH_N",
           "TRANSPOSE_NZ2ND_012_WITHOUT_N", "TRANSPOSE_NZ2NZ_012_WITHOUT_N",
           "TRANSPOSE_ND2ND_ONLY", "TRANSPOSE_ND_UB_GM", "TRANSPOSE_GRAD_ND_UB_GM",
           "TRANSPOSE_ND2ND_B16", "TRANSPOSE_NCHW2NHWC", "TRANSPOSE_NHWC2NCHW"]>.exact>;

// Cube unit

def AscendC_AippInputFormatAttr : AscendC_Enum<"AippInputFormat", "pixel format of an image",
    Cases<["YUV420SP_U8", "XRGB8888_U8"]>.exact # Cases<["RGB888_U8"], 4>.exact #
    Cases<["YUV400_U8"], 9>.exact>;
def AscendC_CO2LayoutAttr : AscendC_Enum<"CO2Layout", "layout that Fixpipe writes",
    Cases<["NZ", "ROW_MAJOR", "COLUMN_MAJOR"]>.exact>;
def AscendC_FmatrixModeAttr : AscendC_Enum<"FmatrixMode", "side of a feature map",
    Cases<["FMATRIX_LEFT", "FMATRIX_RIGHT"]>.lower>;
def AscendC_QuantModeAttr : AscendC_Enum<"QuantMode", "conversion that Fixpipe applies",
    [I32EnumAttrCase<"NoQuant", 0, "no_quant">] #
    Cases<["F322F16", "VQF322HIF8_PRE", "QF322HIF8_PRE", "VQF322HIF8_PRE_HYBRID",
           "QF322HIF8_PRE_HYBRID", "AttachF16Mul"], 1>.lower #
    Cases<["VREQ8", "REQ8", "VDEQF16", "DEQF16", "VQF322FP8_PRE", "QF322FP8_PRE", "VQF322F32_PRE",
           "QF322F32_PRE", "F322BF16", "VQF162B8_PRE", "QF162B8_PRE", "VQF162S4_PRE",
           "QF162S4_PRE", "VREQ4", "REQ4", "VQF322B8_PRE", "QF322B8_PRE", "VQF322S4_PRE",
           "QF322S4_PRE", "VDEQS16", "DEQS16", "VQF162S16_PRE", "QF162S16_PRE", "VQF322F16_PRE",
           "QF322F16_PRE", "VQF322BF16_PRE", "QF322BF16_PRE", "VQS322BF16_PRE",
           "QS322BF16_PRE"], 8>.lower>;

// The Matmul library

def AscendC_CubeFormatAttr : AscendC_Enum<"CubeFormat", "storage format of a matrix",
    Cases<["ND", "NZ", "ZN", "ZZ", "NN", "ND_ALIGN", "SCALAR", "VECTOR"]>.lower>;
def AscendC_LayoutModeAttr : AscendC_Enum<"LayoutMode", "axis order of a batch of matrices",
    Cases<["NONE", "NORMAL", "BSNGD", "SBNGD", "BNGS1S2"]>.lower>;
def AscendC_BatchModeAttr : AscendC_Enum<"BatchMode", "size of a batch against L1",
    Cases<["NONE", "BATCH_LESS_THAN_L1", "BATCH_LARGE_THAN_L1", "SINGLE_LARGE_THAN_L1"]>.exact>;
def AscendC_BatchOutModeAttr : AscendC_Enum<"BatchOutMode", "batches written at a time",
    Cases<["SINGLE_BATCH", "MULTI_BATCH", "DYNAMIC"]>.exact>;
def AscendC_IterateModeAttr : AscendC_Enum<"IterateMode", "Iterate calls that a kernel uses",
    Cases<["ITERATE_MODE_NORMAL", "ITERATE_MODE_ALL"], 1>.exact #
    Cases<["ITERATE_MODE_BATCH"], 4>.exact # Cases<["ITERATE_MODE_N_BATCH"], 8>.exact #
    Cases<["ITERATE_MODE_DEFAULT"], 255>.exact>;
def AscendC_IterateOrderAttr : AscendC_Enum<"IterateOrder", "axis walked first",
    Cases<["ORDER_M", "ORDER_N", "UNDEF"]>.exact>;
def AscendC_ScheduleTypeAttr : AscendC_Enum<"ScheduleType", "loop order of a product",
    Cases<["INNER_PRODUCT", "OUTER_PRODUCT"]>.exact>;

} // cppNamespace

#endif // ASCEND_DIALECT_ASCENDC_ASCENDCENUMS_TD
