//===- CubeOps.td - Instructions of the cube unit -------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_CUBEOPS_TD
#define ASCEND_DIALECT_ASCENDC_CUBEOPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

// Loading operands

class Load<string mnemonic, string text, Type params, string api = "LoadData">
    : AscendC_Call<mnemonic, api, text,
                   (ins LocalOrGlobal:$dst, LocalOrGlobal:$src, params:$loadDataParams)>;

def AscendC_LoadDataL0Op : Load<"load_data_l0", "Loads fractals", AscendC_LoadData2dParams>;
def AscendC_LoadDataL0V2Op : Load<"load_data_l0_v2", "Loads fractals", AscendC_LoadData2dParamsV2>;
def AscendC_LoadDataG2lOp
    : Load<"load_data_g2l", "Loads fractals from global memory", AscendC_LoadData2dParams>;
def AscendC_LoadDataG2lV2Op
    : Load<"load_data_g2l_v2", "Loads fractals from global memory", AscendC_LoadData2dParamsV2>;
def AscendC_LoadData3dL0V1Op
    : Load<"load_data_3d_l0_v1", "Unfolds a feature map", AscendC_LoadData3dParamsV1>;
def AscendC_LoadData3dL0V2Op
    : Load<"load_data_3d_l0_v2", "Unfolds a feature map", AscendC_LoadData3dParamsV2>;
def AscendC_LoadData3dL0V2proOp
    : Load<"load_data_3d_l0_v2pro", "Unfolds a feature map", AscendC_LoadData3dParamsV2Pro>;
def AscendC_LoadDataWithTransposeOp : Load<"load_data_with_transpose",
    "Loads and transposes squares", AscendC_LoadData2dTransposeParams, "LoadDataWithTranspose">;
def AscendC_LoadDataWithTransposeV2Op : Load<"load_data_with_transpose_v2",
    "Loads and transposes squares", AscendC_LoadData2dTransposeParamsV2, "LoadDataWithTranspose">;

def AnyLoadParams : AnyTypeOf<[AscendC_LoadData2dParams, AscendC_LoadData2dParamsV2,
                               AscendC_LoadData3dParamsV1, AscendC_LoadData3dParamsV2,
                               AscendC_LoadData3dParamsV2Pro], "parameters of LoadData">;
def AscendC_LoadDataOp : AscendC_Call<"load_data", "LoadData", "Loads as its parameters say",
    (ins Local:$dst, Local:$src, AnyLoadParams:$loadDataParams)>;
def AscendC_LoadDataWithSparseOp : AscendC_Call<"load_data_with_sparse", "LoadDataWithSparse",
    "Loads a sparse matrix and its index",
    (ins Local:$dst, Local:$src, Local:$idx, AscendC_LoadData2dParams:$loadDataParam)>;
def AscendC_InitConstValueOp : AscendC_Call<"init_const_value", "InitConstValue",
    "Fills L1 or L0 with a constant",
    (ins Local:$dst, AscendC_InitConstValueParams:$initConstValueParams)>;

def AscendC_SetFmatrixOp : AscendC_Call<"set_fmatrix", "SetFmatrix", "Describes the feature map",
    (ins Signless:$l1H, Signless:$l1W, Pointer:$padList, AscendC_FmatrixMode:$fmatrixMode)>;
def AscendC_SetLoadDataBoundaryOp : AscendC_Call<"set_load_data_boundary", "SetLoadDataBoundary",
    "Sets where unfolding wraps around in L1", (ins Signless:$value)>;
def AscendC_SetLoadDataPaddingValueOp : AscendC_Call<"set_load_data_padding_value",
    "SetLoadDataPaddingValue", "Sets the value that unfolding pads with", (ins Scalar:$padValue)>;
def AscendC_SetLoadDataRepeatOp : AscendC_Call<"set_load_data_repeat", "SetLoadDataRepeat",
    "Sets how unfolding repeats", (ins AscendC_LoadDataRepeatParam:$repeatParams)>;

// Images

def AscendC_SetAippFunctionsOp : AscendC_Call<"set_aipp_functions", "SetAippFunctions",
    "Names an image and how to preprocess it",
    (ins Global:$src0, Optional<Global>:$src1, AscendC_AippInputFormatAttr:$format,
         AscendC_AippParams:$config)> {
  let syntax = [{
    $src0 `,` custom<AippOperands>($src1, $config) `format` `=` $format attr-dict
    `:` functional-type(operands, results)
  }];
}
def AscendC_LoadImageToLocalOp : AscendC_Call<"load_image_to_local", "LoadImageToLocal",
    "Loads and preprocesses the image",
    (ins Local:$dst, AscendC_LoadImageToLocalParams:$loadDataParams)>;

// Multiplying

class Mmad<string mnemonic, string api, string text, dag bias = (ins)>
    : AscendC_Call<mnemonic, api, text,
        !con((ins Local:$dst, Local:$fm, Local:$filter), bias,
             (ins AscendC_MmadParams:$mmadParams))>;
def AscendC_MmadOp : Mmad<"mmad", "Mmad", "dst = fm x filter, or adds that to dst">;
def AscendC_MmadWithBiasOp
    : Mmad<"mmad_with_bias", "Mmad", "dst = fm x filter + bias", (ins Local:$bias)>;
def AscendC_MmadWithSparseOp : Mmad<"mmad_with_sparse", "MmadWithSparse", "A sparse mmad">;

def AscendC_SetHf32ModeOp
    : AscendC_Call<"set_hf32_mode", "SetHF32Mode", "Rounds f32 operands to HF32", (ins I1:$mode)>;
def AscendC_SetHf32TransModeOp : AscendC_Call<"set_hf32_trans_mode", "SetHF32TransMode",
    "Chooses the rounding to HF32", (ins I1:$trans_mode)>;
def AscendC_SetMmLayoutTransformOp : AscendC_Call<"set_mm_layout_transform",
    "SetMMLayoutTransform", "Chooses the axis that mmad walks first", (ins I1:$mm_layout_mode)>;

// Storing products

class Fixpipe<string mnemonic, string text, dag workspace = (ins)>
    : AscendC_Call<mnemonic, "Fixpipe<{dst:element}, {src:element}, {fixpipeConfig:config}>", text,
        !con((ins Global:$dst, Local:$src), workspace,
             (ins AscendC_FixpipeParamsV220:$intriParams, AscendC_FixpipeConfig:$fixpipeConfig))>;
def AscendC_FixpipeOp : Fixpipe<"fixpipe", "Converts a product and stores it">;
def AscendC_FixpipeWithWorkspaceOp : Fixpipe<"fixpipe_with_workspace",
    "Quantizes a product by a tensor of scales and stores it", (ins Local:$cbufWorkspace)>;
def AscendC_SetFixpipePreQuantFlagOp : AscendC_Call<"set_fixpipe_pre_quant_flag",
    "SetFixpipePreQuantFlag", "Sets the scale that products are quantized by", (ins Int:$config)>;

#endif // ASCEND_DIALECT_ASCENDC_CUBEOPS_TD
