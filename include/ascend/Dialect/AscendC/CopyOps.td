//===- CopyOps.td - Moving data between memories --------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_COPYOPS_TD
#define ASCEND_DIALECT_ASCENDC_COPYOPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

class Transfer<string mnemonic, string api, string text, dag params>
    : AscendC_Call<mnemonic, api, text, !con((ins LocalOrGlobal:$dst, LocalOrGlobal:$src), params)>;

// Whole blocks

class DataCopy<string form, string text, dag params>
    : Transfer<"data_copy_" # form, "DataCopy", text, params>;
def AscendC_DataCopyL0Op
    : DataCopy<"l0", "Copies strided runs of blocks", (ins AscendC_DataCopyParams:$repeatParams)>;
def AscendC_DataCopyL2Op : DataCopy<"l2", "Copies contiguous elements", (ins Int:$calCount)>;
def AscendC_DataCopyEnhancedOp : DataCopy<"enhanced", "Copies and converts on the way",
    (ins AscendC_DataCopyParams:$intriParams, AscendC_DataCopyEnhancedParams:$enhancedParams)>;
def AscendC_DataCopyNd2nzOp
    : DataCopy<"nd2nz", "Copies rows into fractals", (ins AscendC_Nd2nzParams:$intriParams)>;
def AscendC_DataCopyNz2ndOp
    : DataCopy<"nz2nd", "Copies fractals into rows", (ins AscendC_Nz2ndParamsFull:$intriParams)>;
def AscendC_DataCopyCo12dstOp : DataCopy<"co12dst", "Copies a product out of L0C",
    (ins AscendC_DataCopyCo12dstParams:$intriParams)>;
def AscendC_DataCopySliceOp : DataCopy<"slice", "Copies a slice of each axis",
    (ins Variadic<AscendC_SliceInfo>:$dstSliceInfo, Variadic<AscendC_SliceInfo>:$srcSliceInfo,
         Optional<UI32>:$dimValue)>;
def AscendC_SliceInfoSubindexOp : AscendC_Op<"slice_info.subindex", "{sliceInfo}[{index}]",
    "One axis of a slice", (ins AscendC_SliceInfo:$sliceInfo, Signless:$index),
    (outs AscendC_SliceInfo:$result)> {
  let syntax = [{
    $sliceInfo `[` $index `]` attr-dict
    `:` qualified(type($sliceInfo)) `,` type($index) `,` qualified(type($result))
  }];
}

// Any number of bytes. The `_ext` forms have wider fields.

multiclass DataCopyPad<string form, string text, dag rest = (ins), dag extRest = rest> {
  def Op : Transfer<"data_copy_pad_" # form, "DataCopyPad", text,
                    !con((ins AscendC_DataCopyParams:$dataCopyParams), rest)>;
  def ExtOp : Transfer<"data_copy_pad_" # form # "_ext", "DataCopyPad", text,
                       !con((ins AscendC_DataCopyExtParams:$dataCopyParams), extRest)>;
}
defm AscendC_DataCopyPadL0 : DataCopyPad<"l0", "Loads runs of bytes and pads each to a block",
    (ins AscendC_DataCopyPadParams:$padParams), (ins AscendC_DataCopyPadExtParams:$padParams)>;
defm AscendC_DataCopyPadL2 : DataCopyPad<"l2", "Stores runs of bytes">;
defm AscendC_DataCopyPadNd2nz : DataCopyPad<"nd2nz", "Copies runs of bytes into fractals",
    (ins AscendC_Nd2nzParams:$nd2nzParams)>;
def AscendC_DataCopyPadExtParamsOp : AscendC_Object<"data_copy_pad_ext_params", "No padding",
    (outs AscendC_DataCopyPadExtParams:$params)>;
def AscendC_SetPadValueOp : AscendC_Call<"set_pad_value", "SetPadValue<{paddingValue:type}, {pos}>",
    "Sets the value that copies pad with", (ins Scalar:$paddingValue, AscendC_TPositionAttr:$pos)>;

// Within the unified buffer. Here it is `_l0` that takes the mask as words.

class Copy<string mnemonic, dag mask>
    : AscendC_Call<mnemonic, "Copy<{dst:element}, {isSetMask}>", "Copies on the vector unit",
        !con((ins Local:$dst, Local:$src), mask,
             (ins AnyInteger:$repeatTime, AscendC_CopyRepeatParams:$repeatParams,
                  AnyInteger:$isSetMask))>;
def AscendC_CopyL0Op : Copy<"copy_l0", (ins Variadic<AnyInteger>:$mask)>;
def AscendC_CopyL1Op : Copy<"copy_l1", (ins AnyInteger:$mask)>;

// Atomic stores to global memory

class SetAtomic<string mnemonic, string api, string text>
    : AscendC_Call<mnemonic, api # "<{dtype}>", text, (ins TypeAttr:$dtype)>;
def AscendC_SetAtomicAddOp : SetAtomic<"set_atomic_add", "SetAtomicAdd", "Makes stores add">;
def AscendC_SetAtomicMaxOp
    : SetAtomic<"set_atomic_max", "SetAtomicMax", "Makes stores keep the maximum">;
def AscendC_SetAtomicMinOp
    : SetAtomic<"set_atomic_min", "SetAtomicMin", "Makes stores keep the minimum">;
def AscendC_SetAtomicTypeOp
    : SetAtomic<"set_atomic_type", "SetAtomicType", "Sets the element type of atomic stores">;
def AscendC_SetAtomicNoneOp
    : AscendC_Call<"set_atomic_none", "SetAtomicNone", "Makes stores overwrite">;
def AscendC_SetStoreAtomicConfigOp : AscendC_Call<"set_store_atomic_config",
    "SetStoreAtomicConfig<{atomicType}, {atomicOp}>", "Sets the mode of atomic scalar stores",
    (ins AscendC_AtomicDtypeAttr:$atomicType, AscendC_AtomicOpAttr:$atomicOp)> {
  let syntax = "$atomicType `,` $atomicOp attr-dict";
}
def AscendC_GetStoreAtomicConfigOp : AscendC_Op<"get_store_atomic_config",
    "uint16_t {atomicType:name};\\nuint16_t {atomicOp:name};\\n"
    "AscendC::GetStoreAtomicConfig({atomicType}, {atomicOp})", "The mode of atomic scalar stores",
    (ins), (outs Int:$atomicType, Int:$atomicOp)> {
  let syntax = "attr-dict `:` type($atomicType) `,` type($atomicOp)";
}

#endif // ASCEND_DIALECT_ASCENDC_COPYOPS_TD
