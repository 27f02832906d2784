//===- AscendCTypes.td - Types of ascendc ---------------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ASCENDCTYPES_TD
#define ASCEND_DIALECT_ASCENDC_ASCENDCTYPES_TD

include "ascend/Dialect/AscendC/AscendCDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"

// `cppName` is the C++ class or class template; a type without one cannot be emitted.
class AscendC_Type<string keyword, string cppName, string text, list<Trait> traits = [],
                   string base = "::mlir::Type">
    : TypeDef<AscendC_Dialect, !subst("AscendC_", "", NAME),
              traits # [MemRefElementTypeInterface], base> {
  let mnemonic = keyword;
  let summary = text;
  string cpp = cppName;
}

// A struct, class or enum that has no parameters.
class AscendC_Plain<string keyword, string cppName> : AscendC_Type<keyword, cppName, cppName>;

// A class template over an element type.
class AscendC_OfElement<string keyword, string cppName> : AscendC_Plain<keyword, cppName> {
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
}

// Tensors

class AscendC_TensorType<string keyword, string cppName, string text>
    : AscendC_Type<keyword, cppName, text, [ShapedTypeInterface],
                   "::mlir::ascendc::BaseTensorType"> {
  let description = "Written `<8x?xf16>`, or `<*xf16>` when the shape is not known.";
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, "::mlir::Type":$elementType);
  let assemblyFormat = "`<` custom<TensorShape>($shape) `` $elementType `>`";
  let genVerifyDecl = 1;
  let builders = [
    TypeBuilderWithInferredContext<(ins "::llvm::ArrayRef<int64_t>":$shape,
                                        "::mlir::Type":$elementType), [{
      return $_get(elementType.getContext(), shape, elementType);
    }]>,
    TypeBuilderWithInferredContext<(ins "::mlir::Type":$elementType), [{
      return $_get(elementType.getContext(), ::llvm::ArrayRef<int64_t>(), elementType);
    }]>
  ];
  let extraClassDeclaration = [{
    bool hasRank() const { return !getShape().empty(); }
    ::mlir::ShapedType cloneWith(std::optional<::llvm::ArrayRef<int64_t>> shape,
                                 ::mlir::Type elementType) const;
  }];
  let extraClassDefinition = [{
    ::mlir::ShapedType $cppClass::cloneWith(std::optional<::llvm::ArrayRef<int64_t>> shape,
                                            ::mlir::Type elementType) const {
      return get(shape.value_or(getShape()), elementType);
    }
    ::llvm::LogicalResult $cppClass::verify(
        ::llvm::function_ref<::mlir::InFlightDiagnostic()> emitError,
        ::llvm::ArrayRef<int64_t> shape, ::mlir::Type elementType) {
      return verifyTensor(emitError, shape, elementType);
    }
  }];
}

def AscendC_LocalTensor
    : AscendC_TensorType<"local_tensor", "AscendC::LocalTensor", "local tensor">;
def AscendC_GlobalTensor
    : AscendC_TensorType<"global_tensor", "AscendC::GlobalTensor", "global tensor">;
def AscendC_BaseLocalTensor
    : AscendC_TensorType<"base_local_tensor", "AscendC::BaseLocalTensor", "base of local tensors">;
def AscendC_BaseGlobalTensor : AscendC_TensorType<"base_global_tensor",
    "AscendC::BaseGlobalTensor", "base of global tensors">;

// Queues and pools

defvar Position = "::mlir::ascendc::TPosition";

class AscendC_QueueType<string keyword, string cppName, string text>
    : AscendC_Type<keyword, cppName, text, [], "::mlir::ascendc::BaseQueueType">;

def AscendC_Queue : AscendC_QueueType<"queue", "AscendC::TQue", "queue"> {
  let parameters = (ins Position:$position, "int64_t":$depth);
  let assemblyFormat = "`<` $position `,` $depth `>`";
}
def AscendC_QueBind
    : AscendC_QueueType<"que_bind", "AscendC::TQueBind", "queue between two positions"> {
  let parameters = (ins Position:$srcPosition, Position:$dstPosition, "int64_t":$depth);
  let assemblyFormat = "`<` $srcPosition `,` $dstPosition `,` $depth `>`";
}
def AscendC_Tbuf : AscendC_QueueType<"tbuf", "AscendC::TBuf", "scratch buffer"> {
  let parameters = (ins Position:$position);
  let assemblyFormat = "`<` $position `>`";
}
def AscendC_TbufPool : AscendC_Type<"tbuf_pool", "AscendC::TBufPool", "pool of buffers"> {
  let parameters = (ins Position:$position, "uint32_t":$bufIDSize);
  let assemblyFormat = "`<` $position `,` $bufIDSize `>`";
}
def AscendC_LocalMemAllocator
    : AscendC_Type<"local_mem_allocator", "AscendC::LocalMemAllocator", "bump allocator"> {
  let description = "The parameter is the number of a `Hardware` memory.";
  let parameters = (ins "uint64_t":$hardware);
  let assemblyFormat = "`<` $hardware `>`";
  let genVerifyDecl = 1;
}

// Other types with parameters

def AscendC_DataCopyPadExtParams
    : AscendC_OfElement<"data_copy_pad_ext_params", "AscendC::DataCopyPadExtParams">;
def AscendC_FixpipeParams : AscendC_OfElement<"fixpipe_params", "AscendC::FixpipeParams">;
def AscendC_MrgSortSrcList : AscendC_OfElement<"mrg_sort_src_list", "AscendC::MrgSortSrcList">;

def AscendC_Matmul : AscendC_Type<"matmul", "matmul::Matmul", "Matmul object"> {
  defvar Format = "::mlir::ascendc::CubeFormatAttr";
  defvar Layout = "::mlir::ascendc::LayoutModeAttr";
  defvar Element = "::mlir::Type";
  let parameters = (ins
    Position:$positionA, Format:$formatA, Element:$typeA, "bool":$isTransA, Layout:$layoutA,
    Position:$positionB, Format:$formatB, Element:$typeB, "bool":$isTransB, Layout:$layoutB,
    Position:$positionC, Format:$formatC, Element:$typeC, "bool":$isTransC, Layout:$layoutC,
    Position:$positionBias, Format:$formatBias, Element:$typeBias,
    "::mlir::ascendc::MatmulConfigAttr":$config);
  let assemblyFormat = "`<` params `>`";
}

def AscendC_Mask : AscendC_Type<"mask", "", "vector mask">;

// Pipes and addresses

def AscendC_BufAddr : AscendC_Plain<"buf_addr", "AscendC::TBuffAddr">;
def AscendC_CheckLocalMemoryIaParam
    : AscendC_Plain<"check_local_memory_ia_param", "AscendC::CheckLocalMemoryIAParam">;
def AscendC_DataFormat : AscendC_Plain<"data_format", "AscendC::DataFormat">;
def AscendC_KfcServer : AscendC_Plain<"kfc_server", "AscendC::KfcServer">;
def AscendC_ListTensorDesc : AscendC_Plain<"list_tensor_desc", "AscendC::ListTensorDesc">;
def AscendC_Pipe : AscendC_Plain<"pipe", "AscendC::TPipe">;
def AscendC_ShapeInfo : AscendC_Plain<"shape_info", "AscendC::ShapeInfo">;
def AscendC_TensorDesc : AscendC_Plain<"tensor_desc", "AscendC::TensorDesc">;

// Images

def AscendC_AippCpaddingParams
    : AscendC_Plain<"aipp_cpadding_params", "AscendC::AippChannelPaddingParams">;
def AscendC_AippCscParams : AscendC_Plain<"aipp_csc_params", "AscendC::AippColorSpaceConvParams">;
def AscendC_AippDtcParams : AscendC_Plain<"aipp_dtc_params", "AscendC::AippDataTypeConvParams">;
def AscendC_AippInputFormat : AscendC_Plain<"aipp_input_format", "AscendC::AippInputFormat">;
def AscendC_AippPaddingParams : AscendC_Plain<"aipp_padding_params", "AscendC::AippPaddingParams">;
def AscendC_AippParams : AscendC_Plain<"aipp_params", "AscendC::AippParams">;
def AscendC_AippSingleLineParams
    : AscendC_Plain<"aipp_single_line_params", "AscendC::AippSingleLineParams">;
def AscendC_AippSwapParams : AscendC_Plain<"aipp_swap_params", "AscendC::AippSwapParams">;
def AscendC_LoadImageToLocalParams
    : AscendC_Plain<"load_image_to_local_params", "AscendC::LoadImageToLocalParams">;

// Vector instructions

def AscendC_BinaryRepeatParams
    : AscendC_Plain<"binary_repeat_params", "AscendC::BinaryRepeatParams">;
def AscendC_BrcbRepeatParams : AscendC_Plain<"brcb_repeat_params", "AscendC::BrcbRepeatParams">;
def AscendC_CopyRepeatParams : AscendC_Plain<"copy_repeat_params", "AscendC::CopyRepeatParams">;
def AscendC_GatherMaskParams : AscendC_Plain<"gather_mask_params", "AscendC::GatherMaskParams">;
def AscendC_GatherRepeatParams
    : AscendC_Plain<"gather_repeat_params", "AscendC::GatherRepeatParams">;
def AscendC_MaskMode : AscendC_Plain<"mask_mode", "AscendC::MaskMode">;
def AscendC_MrgSort4Info : AscendC_Plain<"mrg_sort4_info", "AscendC::MrgSort4Info">;
def AscendC_ReduceOrder : AscendC_Plain<"reduce_order", "AscendC::ReduceOrder">;
def AscendC_TransDataTo5hdParams
    : AscendC_Plain<"trans_data_to_5hd_params", "AscendC::TransDataTo5HDParams">;
def AscendC_TransposeParamsExt
    : AscendC_Plain<"transpose_params_ext", "AscendC::TransposeParamsExt">;
def AscendC_TransposeType : AscendC_Plain<"transpose_type", "AscendC::TransposeType">;
def AscendC_UnaryRepeatParams : AscendC_Plain<"unary_repeat_params", "AscendC::UnaryRepeatParams">;
def AscendC_VdeqInfo : AscendC_Plain<"vdeq_info", "AscendC::VdeqInfo">;

// Copies

def AscendC_BlockMode : AscendC_Plain<"block_mode", "AscendC::BlockMode">;
def AscendC_DataCopyCo12dstParams
    : AscendC_Plain<"data_copy_co12dst_params", "AscendC::DataCopyCO12DstParams">;
def AscendC_DataCopyEnhancedParams
    : AscendC_Plain<"data_copy_enhanced_params", "AscendC::DataCopyEnhancedParams">;
def AscendC_DataCopyExtParams : AscendC_Plain<"data_copy_ext_params", "AscendC::DataCopyExtParams">;
def AscendC_DataCopyPadParams : AscendC_Plain<"data_copy_pad_params", "AscendC::DataCopyPadParams">;
def AscendC_DataCopyParams : AscendC_Plain<"data_copy_params", "AscendC::DataCopyParams">;
def AscendC_DeqScale : AscendC_Plain<"deq_scale", "AscendC::DeqScale">;
def AscendC_Nd2nzParams : AscendC_Plain<"nd2nz_params", "AscendC::Nd2NzParams">;
def AscendC_Nz2ndParams : AscendC_Plain<"nz2nd_params", "AscendC::Nz2NdParams">;
def AscendC_Nz2ndParamsFull : AscendC_Plain<"nz2nd_params_full", "AscendC::Nz2NdParamsFull">;
def AscendC_PadT : AscendC_Plain<"pad_t", "AscendC::pad_t">;
def AscendC_SliceInfo : AscendC_Plain<"slice_info", "AscendC::SliceInfo">;

// The cube unit

def AscendC_Co2Layout : AscendC_Plain<"co2_layout", "AscendC::CO2Layout">;
def AscendC_FixpipeConfig : AscendC_Plain<"fixpipe_config", "AscendC::FixpipeConfig">;
def AscendC_FixpipeParamsV220 : AscendC_Plain<"fixpipe_params_v220", "AscendC::FixpipeParamsV220">;
def AscendC_FmatrixMode : AscendC_Plain<"fmatrix_mode", "AscendC::FmatrixMode">;
def AscendC_InitConstValueParams
    : AscendC_Plain<"init_const_value_params", "AscendC::InitConstValueParams">;
def AscendC_IsResetLoad3dConfig
    : AscendC_Plain<"is_reset_load_3d_config", "AscendC::IsResetLoad3dConfig">;
def AscendC_LoadData2dParams : AscendC_Plain<"load_data_2d_params", "AscendC::LoadData2DParams">;
def AscendC_LoadData2dParamsV2
    : AscendC_Plain<"load_data_2d_params_v2", "AscendC::LoadData2DParamsV2">;
def AscendC_LoadData2dTransposeParams
    : AscendC_Plain<"load_data_2d_transpose_params", "AscendC::LoadData2dTransposeParams">;
def AscendC_LoadData2dTransposeParamsV2
    : AscendC_Plain<"load_data_2d_transpose_params_v2", "AscendC::LoadData2dTransposeParamsV2">;
def AscendC_LoadData3dParamsV1
    : AscendC_Plain<"load_data_3d_params_v1", "AscendC::LoadData3DParamsV1">;
def AscendC_LoadData3dParamsV2
    : AscendC_Plain<"load_data_3d_params_v2", "AscendC::LoadData3DParamsV2">;
def AscendC_LoadData3dParamsV2Pro
    : AscendC_Plain<"load_data_3d_params_v2_pro", "AscendC::LoadData3DParamsV2Pro">;
def AscendC_LoadDataRepeatParam
    : AscendC_Plain<"load_data_repeat_param", "AscendC::LoadDataRepeatParam">;
def AscendC_MmadParams : AscendC_Plain<"mmad_params", "AscendC::MmadParams">;
def AscendC_QuantModeT : AscendC_Plain<"quant_mode_t", "QuantMode_t">;
def AscendC_QuantParams : AscendC_Plain<"quant_params", "AscendC::QuantParams">;

// The libraries

def AscendC_AscendQuantConfig : AscendC_Plain<"ascend_quant_config", "AscendC::AscendQuantConfig">;
def AscendC_BatchMode : AscendC_Plain<"batch_mode", "BatchMode">;
def AscendC_BatchOutMode : AscendC_Plain<"batch_out_mode", "BatchOutMode">;
def AscendC_CubeTiling : AscendC_Plain<"cube_tiling", "TCubeTiling">;
def AscendC_IterateMode : AscendC_Plain<"iterate_mode", "IterateMode">;
def AscendC_IterateOrder : AscendC_Plain<"iterate_order", "IterateOrder">;
def AscendC_MatmulApiStaticTiling
    : AscendC_Plain<"matmul_api_static_tiling", "MatmulApiStaticTiling">;
def AscendC_MatmulConfig : AscendC_Plain<"matmul_config", "MatmulConfig">;
def AscendC_MatrixOffset : AscendC_Plain<"matrix_offset", "MatrixOffset">;
def AscendC_RmsnormTiling : AscendC_Plain<"rmsnorm_tiling", "RmsNormTiling">;
def AscendC_ScheduleType : AscendC_Plain<"schedule_type", "ScheduleType">;
def AscendC_SoftmaxShapeInfo : AscendC_Plain<"softmax_shape_info", "AscendC::SoftMaxShapeInfo">;
def AscendC_SoftmaxTiling : AscendC_Plain<"softmax_tiling", "SoftMaxTiling">;

#endif // ASCEND_DIALECT_ASCENDC_ASCENDCTYPES_TD
