//===- VectorOps.td - Other instructions of the vector unit ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_VECTOROPS_TD
#define ASCEND_DIALECT_ASCENDC_VECTOROPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

defvar DstAndSrc = (ins Local:$dst, Local:$src);

// An instruction whose three forms take the same leading operands and template arguments.
multiclass AllForms<string mnemonic, string api, string text, dag head, dag repeats>
    : AscendC_Masked<mnemonic, api, text, head, repeats>,
      AscendC_Counted<mnemonic, api, text, head>;

// The mask register

def AscendC_SetVectorMaskL0Op : AscendC_Call<"set_vector_mask_l0",
    "SetVectorMask<{dtype:unsigned}, {mode}>", "Sets the mask to a count of elements",
    (ins Int:$len, TypeAttr:$dtype, AscendC_MaskModeAttr:$mode)>;
def AscendC_SetVectorMaskL1Op : AscendC_Call<"set_vector_mask_l1",
    "SetVectorMask<{dtype:unsigned}, {mode}>", "Sets both words of the mask",
    (ins Int:$maskHigh, Int:$maskLow, TypeAttr:$dtype, AscendC_MaskModeAttr:$mode)>;
let syntax = "attr-dict" in {
def AscendC_ResetMaskOp : AscendC_Call<"reset_mask", "ResetMask", "Enables every lane">;
def AscendC_SetMaskCountOp
    : AscendC_Call<"set_mask_count", "SetMaskCount", "Makes the mask a count of elements">;
def AscendC_SetMaskNormOp
    : AscendC_Call<"set_mask_norm", "SetMaskNorm", "Makes the mask a set of lanes">;
}

// Filling

defvar Fill = (ins Local:$dst, Scalar:$scalar);
defm AscendC_Duplicate
    : AscendC_Masked<"duplicate", "Duplicate<{dst:element}, {isSetMask}>", "dst = scalar", Fill,
        (ins Int:$repeatTimes, Int:$dstBlockStride, Int:$dstRepeatStride, UnitAttr:$isSetMask)>,
      AscendC_Counted<"duplicate", "Duplicate", "dst = scalar", Fill>;
def AscendC_BrcbL0Op : AscendC_Call<"brcb_l0", "Brcb", "Fills a block of dst with each element",
    (ins Local:$dst, Local:$src0, Int:$repeatTimes, AscendC_BrcbRepeatParams:$repeatParams)>;

// Conversion

defvar Rounded = !con(DstAndSrc, (ins AscendC_RoundModeAttr:$roundMode));
defm AscendC_Cast
    : AscendC_Masked<"cast", "Cast<{dst:element}, {src:element}, {isSetMask}>", "dst = cast(src)",
                     Rounded, UnaryRepeats>,
      AscendC_Counted<"cast", "Cast<{dst:element}, {src:element}>", "dst = cast(src)", Rounded>;

defvar DeqOptions = (ins UnitAttr:$isVecDeq, UnitAttr:$halfBlock);
defm AscendC_CastDeq
    : AscendC_Masked<"cast_deq",
        "CastDeq<{dst:element}, {src:element}, {isSetMask}, {isVecDeq}, {halfBlock}>",
        "dst = cast(dequantize(src))", DstAndSrc, !con(UnaryRepeats, DeqOptions)>,
      AscendC_Counted<"cast_deq", "CastDeq<{dst:element}, {src:element}, {isVecDeq}, {halfBlock}>",
        "dst = cast(dequantize(src))", DstAndSrc, !con((ins Int:$calCount), DeqOptions)>;
def AscendC_SetDeqScaleOp : AscendC_Call<"set_deq_scale", "SetDeqScale",
    "Sets the scale of dequantization",
    (ins Scalar:$scale, Optional<I16>:$offset, Optional<Int>:$signMode)> {
  let syntax = [{
    $scale attr-dict (`,` $offset^)? (`,` $signMode^)?
    `:` type($scale) (`,` type($offset)^)? (`,` type($signMode)^)?
  }];
  let hasVerifier = 1;
}
def AscendC_SetDeqScaleL4Op : AscendC_Call<"set_deq_scale_l4", "SetDeqScale",
    "Sets a scale of dequantization for each lane", (ins Local:$vdeq, AscendC_VdeqInfo:$vdeqInfo)>;

// Comparison and selection

defm AscendC_Compare : AllForms<"compare", "Compare", "One bit of dst for each comparison",
    (ins Local:$dst, Local:$src0, Local:$src1, AscendC_CMPMODEAttr:$cmpMode), BinaryRepeats>;
defm AscendC_CompareScalar : AllForms<"compare_scalar", "CompareScalar",
    "One bit of dst for each comparison with a scalar",
    (ins Local:$dst, Local:$src0, Scalar:$src1Scalar, AscendC_CMPMODEAttr:$cmpMode), UnaryRepeats>;
defm AscendC_CompareR : AscendC_Masked<"compare_r", "Compare",
    "Compares into the comparison register",
    (ins Local:$src0, Local:$src1, AscendC_CMPMODEAttr:$cmpMode),
    (ins AscendC_BinaryRepeatParams:$repeatParams, UnitAttr:$isSetMask)>;
def AscendC_GetCmpMaskOp : AscendC_Call<"get_cmp_mask", "GetCmpMask",
    "Stores the comparison register", (ins Local:$dst)>;
def AscendC_SetCmpMaskOp : AscendC_Call<"set_cmp_mask", "SetCmpMask",
    "Loads the comparison register", (ins Local:$src)>;

multiclass Select<string mnemonic, Type other>
    : AllForms<mnemonic, "Select", "dst = selMask ? src0 : src1",
        (ins Local:$dst, Local:$selMask, Local:$src0, other:$src1, AscendC_SELMODEAttr:$selMode),
        BinaryRepeats>;
defm AscendC_Select : Select<"select", Local>;
defm AscendC_SelectScalar : Select<"select_scalar", Scalar>;
def AscendC_SelectRegOp : AscendC_Call<"select_reg", "Select{selMode:template}",
    "Selects by the comparison register",
    (ins Local:$dst, Local:$src0, Local:$src1, Int:$repeatTimes,
         AscendC_BinaryRepeatParams:$repeatParams, AscendC_SELMODEAttr:$selMode)>;
def AscendC_SelectScalarRegOp : AscendC_Call<"select_scalar_reg", "Select",
    "Selects between src0 and a scalar in the comparison register",
    (ins Local:$dst, Local:$selMask, Local:$src0, Int:$repeatTimes,
         AscendC_BinaryRepeatParams:$repeatParams)>;

// Reduction

defvar ReduceStrides = (ins Int:$dstRepStride, Int:$srcBlkStride, Int:$srcRepStride);

multiclass BlockReduce<string mnemonic, string api, string text, dag options = (ins)>
    : AscendC_Masked<mnemonic, api, text, !con(DstAndSrc, (ins Int:$repeatTime)),
                     !con(ReduceStrides, options)>;
defm AscendC_BlockReduceMax
    : BlockReduce<"block_reduce_max", "BlockReduceMax", "The maximum of each block">;
defm AscendC_BlockReduceMin
    : BlockReduce<"block_reduce_min", "BlockReduceMin", "The minimum of each block">;
defm AscendC_BlockReduceSum
    : BlockReduce<"block_reduce_sum", "BlockReduceSum", "The sum of each block">;
defm AscendC_PairReduceSum : BlockReduce<"pair_reduce_sum", "PairReduceSum",
    "The sum of each pair of neighbours", (ins UnitAttr:$isSetMask)>;

multiclass WholeReduce<string mnemonic, string api, string text, dag options = (ins)>
    : AscendC_Masked<mnemonic, api, text, DstAndSrc,
        !con((ins Int:$repeatTime), ReduceStrides, options, (ins UnitAttr:$isSetMask))>;
defm AscendC_WholeReduceMax : WholeReduce<"whole_reduce_max", "WholeReduceMax",
    "The maximum of each repeat, and its index", (ins AscendC_ReduceOrderAttr:$order)>;
defm AscendC_WholeReduceMin : WholeReduce<"whole_reduce_min", "WholeReduceMin",
    "The minimum of each repeat, and its index", (ins AscendC_ReduceOrderAttr:$order)>;
defm AscendC_WholeReduceSum
    : WholeReduce<"whole_reduce_sum", "WholeReduceSum", "The sum of each repeat">;
def AscendC_RepeatReduceSumL0Op : AscendC_Call<"repeat_reduce_sum_l0", "RepeatReduceSum",
    "The sum of each repeat",
    (ins Local:$dst, Local:$src, Int:$repeatTime, Int:$mask, Int:$dstBlkStride, Int:$srcBlkStride,
         Int:$dstRepStride, Int:$srcRepStride, UnitAttr:$isSetMask)>;

defvar WithScratch = !con(DstAndSrc, (ins Local:$sharedTmpBuffer));
multiclass Reduce<string mnemonic, string api, string text, dag options = (ins)>
    : AscendC_Masked<mnemonic, api, text, WithScratch,
                     !con((ins Int:$repeatTime, Int:$srcRepStride), options), Int>,
      AscendC_Counted<mnemonic, api, text, WithScratch, !con((ins Int:$count), options)>;
defm AscendC_ReduceMax
    : Reduce<"reduce_max", "ReduceMax", "The maximum of src, and its index", (ins Int:$calIndex)>;
defm AscendC_ReduceMin
    : Reduce<"reduce_min", "ReduceMin", "The minimum of src, and its index", (ins Int:$calIndex)>;
defm AscendC_ReduceSum : Reduce<"reduce_sum", "ReduceSum", "The sum of src">;

// Gathering and scattering

defvar Scattered = !con(DstAndSrc, (ins Local:$dstOffset, Int:$dstBase));
defvar ScatterRepeats = (ins Int:$repeatTimes, Int:$srcRepStride);
defm AscendC_Scatter
    : AscendC_Masked<"scatter", "Scatter", "Writes elements at byte offsets", Scattered,
                     ScatterRepeats, Int>,
      AscendC_Counted<"scatter", "Scatter", "Writes elements at byte offsets", Scattered,
                      (ins Int:$count)>;

class Gather<string mnemonic, dag args>
    : AscendC_Call<mnemonic, "Gather", "Reads elements at byte offsets", args>;
defvar Gathered = !con(DstAndSrc, (ins Local:$srcOffset, Int:$srcBaseAddr));
def AscendC_GatherL0Op
    : Gather<"gather_l0", !con(Gathered, (ins Int:$mask, Int:$repeatTimes, Int:$dstRepStride))>;
// pyasc names these operands after scatter's; they mean what they do in gather_l0.
def AscendC_GatherL1Op
    : Gather<"gather_l1", !con(Scattered, (ins Variadic<Int>:$mask), ScatterRepeats)>;
def AscendC_GatherL2Op : Gather<"gather_l2", !con(Gathered, (ins Int:$count))>;
def AscendC_GatherbL0Op : AscendC_Call<"gatherb_l0", "Gatherb", "Reads blocks at byte offsets",
    (ins Local:$dst, Local:$src0, Local:$offset, Int:$repeatTimes,
         AscendC_GatherRepeatParams:$repeatParams)>;

def AscendC_GatherMaskOp : AscendC_Op<"gather_mask",
    "uint64_t {rsvdCnt:name};\\n"
    "AscendC::GatherMask<{dst:element}, {src1Pattern:element}, {gatherMaskMode}>({...}, {rsvdCnt})",
    "Packs the elements that a pattern keeps, and counts them",
    (ins Local:$dst, Local:$src0, AnyTypeOf<[Local, Int]>:$src1Pattern, Int:$reduceMode, Int:$mask,
         AscendC_GatherMaskParams:$params, AscendC_GatherMaskModeAttr:$gatherMaskMode),
    (outs Int:$rsvdCnt)> {
  let syntax = [{
    $dst `,` $src0 `,` $src1Pattern `,` $reduceMode `,` $mask `,` $params `,` $gatherMaskMode
    attr-dict `:` qualified(type($dst)) `,` qualified(type($src0)) `,` type($src1Pattern) `,`
    type($reduceMode) `,` type($mask) `,` type($params) `->` type($rsvdCnt)
  }];
}
def AscendC_GetGatherMaskRemainCountOp : AscendC_Call<"get_gather_mask_remain_count",
    "GetGatherMaskRemainCount", "How many elements the last gather_mask kept", (ins),
    (outs Int:$result)> {
  let syntax = "attr-dict `:` type($result)";
}

defm AscendC_BilinearInterpolation : AscendC_Masked<"bilinearInterpolation",
    "BilinearInterpolation", "Weighted sums of gathered blocks",
    (ins Local:$dst, Local:$src0, Local:$src0Offset, Local:$src1),
    (ins Int:$hRepeat, Int:$repeatMode, Int:$dstBlkStride, Int:$vROffset, Int:$vRepeat,
         Local:$sharedTmpBuffer)>;

// Transposition

def AscendC_TransposeOp
    : AscendC_Call<"transpose", "Transpose", "Transposes a 16x16 matrix", DstAndSrc>;
def AscendC_TransposeExtOp : AscendC_Call<"transpose_ext", "Transpose", "Permutes the axes of src",
    !con(WithScratch, (ins AscendC_TransposeParamsExt:$params))>;

class TransData<string suffix, string given, string element, dag blocks>
    : AscendC_Call<"trans_data_to_5hd" # suffix, "TransDataTo5HD<" # element # ">",
                   "Transposes 16 blocks, given as " # given,
                   !con(blocks, (ins AscendC_TransDataTo5hdParams:$params))>;
def AscendC_TransDataTo5hdOp : TransData<"", "a tensor of addresses", "{dst:addressed}", DstAndSrc>;
def AscendC_TransDataTo5hdTensorListOp : TransData<"_tensor_list", "tensors", "{dstList:element}",
    (ins Variadic<Local>:$dstList, Variadic<Local>:$srcList)>;
def AscendC_TransDataTo5hdUintListOp : TransData<"_uint_list", "addresses", "{dstList:addressed}",
    (ins Variadic<AnyUnsignedInteger>:$dstList, Variadic<AnyUnsignedInteger>:$srcList)>;

// Sorting

def AscendC_ProposalConcatOp : AscendC_Call<"proposal_concat", "ProposalConcat",
    "Writes one field of each region proposal",
    !con(DstAndSrc, (ins Int:$repeatTime, Int:$modeNumber))>;
def AscendC_ProposalExtractOp : AscendC_Call<"proposal_extract", "ProposalExtract",
    "Reads one field of each region proposal",
    !con(DstAndSrc, (ins Int:$repeatTime, Int:$modeNumber))>;
def AscendC_RpSort16Op : AscendC_Call<"rp_sort16", "RpSort16",
    "Sorts region proposals in groups of 16", !con(DstAndSrc, (ins Int:$repeatTime))>;
def AscendC_Sort32Op : AscendC_Call<"sort32", "Sort32", "Sorts scores and indices in groups of 32",
    (ins Local:$dst, Local:$src0, Local:$src1, Int:$repeatTime)>;

def AscendC_MrgSortSrcListOp : AscendC_Object<"mrg_sort_src_list", "An empty list of sorted runs",
    (outs AscendC_MrgSortSrcList:$params)>;
defvar Merge = (ins Local:$dst, AscendC_MrgSortSrcList:$src, AscendC_MrgSort4Info:$params);
def AscendC_MrgSort4Op
    : AscendC_Call<"mrg_sort4", "MrgSort4", "Merges up to four runs of region proposals", Merge>;
def AscendC_MrgSortWithInfoOp
    : AscendC_Call<"mrg_sort_with_info", "MrgSort", "Merges up to four sorted runs", Merge>;
def AscendC_MrgSortOp : AscendC_Call<"mrg_sort", "MrgSort<{dst:element}, {isExhaustedSuspension}>",
    "Merges up to four sorted runs",
    (ins Local:$dst, AscendC_MrgSortSrcList:$sortList, Variadic<UI16>:$elementCountList,
         Variadic<UI32>:$sortedNum, Int:$validBit, Int:$repeatTime,
         UnitAttr:$isExhaustedSuspension)>;
def AscendC_GetMrgSortResultOp : AscendC_Op<"get_mrg_sort_result",
    "uint16_t {mrgSortList1:name};\\nuint16_t {mrgSortList2:name};\\n"
    "uint16_t {mrgSortList3:name};\\nuint16_t {mrgSortList4:name};\\n"
    "AscendC::GetMrgSortResult({mrgSortList1}, {mrgSortList2}, {mrgSortList3}, {mrgSortList4})",
    "How much of each run the last merge took", (ins),
    (outs Int:$mrgSortList1, Int:$mrgSortList2, Int:$mrgSortList3, Int:$mrgSortList4)> {
  let syntax = [{
    attr-dict `:` type($mrgSortList1) `,` type($mrgSortList2) `,` type($mrgSortList3) `,`
    type($mrgSortList4)
  }];
}

#endif // ASCEND_DIALECT_ASCENDC_VECTOROPS_TD
