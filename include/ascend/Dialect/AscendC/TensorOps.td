//===- TensorOps.td - Making, viewing and querying tensors ----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_TENSOROPS_TD
#define ASCEND_DIALECT_ASCENDC_TENSOROPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

// Declarations

def AscendC_GlobalTensorOp
    : AscendC_Object<"global_tensor", "A global tensor that points nowhere", (outs Global:$tensor)>;
def AscendC_LocalTensorOp
    : AscendC_Object<"local_tensor", "A local tensor that points nowhere", (outs Local:$tensor)>;
def AscendC_LocalTensorV2Op : AscendC_Op<"local_tensor_v2", "{result:type}({...})",
    "A local tensor of `tileSize` elements at a byte address",
    (ins AscendC_TPositionAttr:$pos, UI32:$addr, UI32:$tileSize), (outs Local:$result)> {
  let syntax = "$pos `,` $addr `,` $tileSize attr-dict `:` qualified(type($result))";
}
def AscendC_LocalTensorAutoOp : AscendC_Op<"local_tensor_auto", "",
    "A local tensor that the compiler places and synchronizes",
    (ins UnitAttr:$input, UnitAttr:$output, Variadic<I64>:$dynamicShape), (outs Local:$result)> {
  let syntax = [{
    `(` $dynamicShape `)` (`input` $input^)? (`output` $output^)? attr-dict `:` type($result)
  }];
  let hasVerifier = 1;
}

def AscendC_LocalMemAllocatorOp : AscendC_Op<"local_mem_allocator", "",
    "A bump allocator of one memory", (ins I64:$hardware),
    (outs AscendC_LocalMemAllocator:$allocator)> {
  let syntax = "$hardware attr-dict `:` type($hardware) `,` qualified(type($allocator))";
}
class Alloc<string mnemonic, string api, string text>
    : AscendC_Method<"local_mem_allocator." # mnemonic, api, text,
        (ins AscendC_LocalMemAllocator:$allocator, AscendC_TPositionAttr:$pos, TypeAttr:$dtype,
             I32:$tileSize),
        (outs Local:$result)> {
  let syntax = [{
    $allocator `,` $pos `,` $tileSize `,` $dtype attr-dict
    `:` qualified(type($allocator)) `,` type($tileSize) `,` type($result)
  }];
}
def AscendC_LocalMemAllocatorAllocOp
    : Alloc<"alloc", "Alloc<{pos}, {dtype}, {tileSize}>", "Allocates a tensor of constant size">;
def AscendC_LocalMemAllocatorAllocDynamicOp
    : Alloc<"alloc_dynamic", "Alloc<{pos}, {dtype}>", "Allocates a tensor of any size">;
def AscendC_LocalMemAllocatorGetCurAddrOp : AscendC_Method<"local_mem_allocator.get_cur_addr",
    "GetCurAddr", "The next free address", (ins AscendC_LocalMemAllocator:$allocator),
    (outs UI32:$result)> {
  let beforeResult = ",";
}

// What local and global tensors share

class View<string mnemonic, Type type, string open, string close, string text>
    : AscendC_Op<mnemonic, "{tensor}" # open # "{index}" # close, text,
                 (ins type:$tensor, Signless:$index), (outs type:$result)> {
  let syntax = "$tensor `" # open # "` $index `" # close # [{` attr-dict
    `:` qualified(type($tensor)) `,` type($index) `,` qualified(type($result))
  }];
  let hasVerifier = 1;
}

class Getter<string mnemonic, string api, string text, dag args, dag res>
    : AscendC_Method<mnemonic, api, text, args, res> {
  let beforeResult = ",";
}

multiclass TensorMethods<string prefix, Type type, Type offsetType, Type addressType> {
  def SubindexOp : View<prefix # ".subindex", type, "[", "]", "The tensor from an element on">;
  def BracketOp : View<prefix # ".bracket", type, "(", ")", "The tensor's call operator">;
  def GetShapeInfoOp : Getter<prefix # ".get_shape_info", "GetShapeInfo", "The recorded shape",
      (ins type:$tensor), (outs AscendC_ShapeInfo:$result)>;
  def SetShapeInfoOp : AscendC_Method<prefix # ".set_shape_info", "SetShapeInfo", "Records a shape",
      (ins type:$tensor, AscendC_ShapeInfo:$shapeInfo)>;
  def GetPhyAddrOp : AscendC_Method<prefix # ".get_phy_addr", "GetPhyAddr",
      "The address of an element", (ins type:$tensor, Optional<offsetType>:$offset),
      (outs addressType:$result)> {
    let syntax = [{
      $tensor attr-dict (`,` $offset^)?
      `:` qualified(type($tensor)) `,` qualified(type($result)) (`,` type($offset)^)?
    }];
  }
}

// Global tensors

defm AscendC_GlobalTensor : TensorMethods<"global_tensor", Global, UI64, Pointer>;

class GlobalMethod<string mnemonic, string api, string text, dag args, dag res = (outs)>
    : AscendC_Method<"global_tensor." # mnemonic, api, text, !con((ins Global:$tensor), args), res>;
def AscendC_GlobalTensorSetGlobalBufferOp : GlobalMethod<"set_global_buffer", "SetGlobalBuffer",
    "Points the tensor at global memory", (ins Pointer:$buffer, Optional<AnyInteger>:$size)> {
  let syntax = [{
    $tensor `,` $buffer attr-dict (`,` $size^)?
    `:` qualified(type($tensor)) `,` qualified(type($buffer)) (`,` type($size)^)?
  }];
}
def AscendC_GlobalTensorGetValueOp : Getter<"global_tensor.get_value", "GetValue",
    "Reads an element", (ins Global:$tensor, Int:$offset), (outs Scalar:$value)>;
def AscendC_GlobalTensorSetValueOp
    : GlobalMethod<"set_value", "SetValue", "Writes an element", (ins UI64:$offset, Scalar:$value)>;
def AscendC_GlobalTensorGetSizeOp
    : GlobalMethod<"get_size", "GetSize", "The number of elements", (ins), (outs UI64:$value)>;
def AscendC_GlobalTensorSetL2CacheHintOp : GlobalMethod<"set_l2_cache_hint",
    "SetL2CacheHint<{rwMode}>", "Says whether accesses use the L2 cache",
    (ins AscendC_CacheModeAttr:$mode, AscendC_CacheRwModeAttr:$rwMode)>;
def AscendC_GlobalTensorSetShapeInfoV2Op : AscendC_Op<"global_tensor.set_shape_info_v2",
    "{tensor}.SetShapeInfo(AscendC::ShapeInfo({dims:count}, {dims}))",
    "Records a shape, given by its extents", (ins Global:$tensor, Variadic<AnyInteger>:$dims)>;

// Local tensors

defm AscendC_LocalTensor : TensorMethods<"local_tensor", Local, UI32, AnyTypeOf<[Int, Pointer]>>;

def AscendC_ReinterpretCastOp : AscendC_Method<"reinterpret_cast", "ReinterpretCast<{out:element}>",
    "The same bytes with another element type", (ins Local:$in), (outs Local:$out)> {
  let syntax = "$in attr-dict `:` qualified(type($in)) `to` qualified(type($out))";
  let hasFolder = 1;
}

class LocalGetter<string mnemonic, string api, string text, Type type>
    : Getter<"local_tensor." # mnemonic, api, text, (ins Local:$tensor), (outs type:$result)>;
def AscendC_LocalTensorGetLengthOp
    : LocalGetter<"get_length", "GetLength", "The number of bytes", UI32>;
def AscendC_LocalTensorGetSizeOp
    : LocalGetter<"get_size", "GetSize", "The number of elements", Signless>;
def AscendC_LocalTensorGetPositionOp
    : LocalGetter<"get_position", "GetPosition", "The number of its position", I32>;
def AscendC_LocalTensorGetUserTagOp
    : LocalGetter<"get_user_tag", "GetUserTag", "The user's tag", Signless>;
def AscendC_LocalTensorGetValueOp : Getter<"local_tensor.get_value", "GetValue",
    "Reads an element", (ins Local:$tensor, Int:$index), (outs Scalar:$value)>;

class LocalMethod<string mnemonic, string api, string text, dag args>
    : AscendC_Method<"local_tensor." # mnemonic, api, text, !con((ins Local:$tensor), args)>;
def AscendC_LocalTensorSetValueOp
    : LocalMethod<"set_value", "SetValue", "Writes an element", (ins Int:$index, Scalar:$value)>;
def AscendC_LocalTensorSetSizeOp
    : LocalMethod<"set_size", "SetSize", "Sets the number of elements", (ins UI32:$size)>;
def AscendC_LocalTensorSetBufferLenOp : LocalMethod<"set_buffer_len", "SetBufferLen",
    "Sets the number of bytes", (ins UI32:$dataLen)>;
def AscendC_LocalTensorSetUserTagOp
    : LocalMethod<"set_user_tag", "SetUserTag", "Sets the user's tag", (ins I32:$tag)>;
def AscendC_LocalTensorSetAddrWithOffsetOp : LocalMethod<"set_addr_with_offset",
    "SetAddrWithOffset", "Points the tensor into another", (ins Local:$src, UI32:$offset)>;
def AscendC_LocalTensorPrintOp : LocalMethod<"print", "Print",
    "Prints elements, when debugging on a CPU", (ins Optional<UI32>:$len)>;
def AscendC_LocalTensorToFileOp : AscendC_Op<"local_tensor.to_file", "{tensor}.ToFile({fileName})",
    "Saves the tensor, when debugging on a CPU", (ins Local:$tensor, StrAttr:$fileName)>;

// Recorded shapes

class Extent<string mnemonic, string member, string text>
    : AscendC_Op<"shape_info." # mnemonic, "{base}." # member # "[{dim}]", text,
                 (ins AscendC_ShapeInfo:$base, Signless:$dim), (outs Signless:$result)> {
  let syntax = "$base `,` $dim attr-dict type($dim) `,` type($result)";
}
def AscendC_ShapeInfoShapeOp : Extent<"shape", "shape", "One extent of a shape">;
def AscendC_ShapeInfoOriginalShapeOp
    : Extent<"original_shape", "originalShape", "One extent of a shape before padding">;
def AscendC_GetShapeSizeOp : AscendC_Call<"get_shape_size", "GetShapeSize",
    "The product of a shape's extents", (ins AscendC_ShapeInfo:$shapeInfo),
    (outs Signless:$result)> {
  let beforeResult = "->";
}

// Lists of tensors that the host passes as one argument

defvar OfList = (ins AscendC_ListTensorDesc:$tensor);
defvar ListData = (ins Pointer:$data, UI32:$length, UI32:$shapeSize);
def AscendC_ListTensorDescOp : AscendC_Object<"list_tensor_desc", "An empty list of tensors",
    (outs AscendC_ListTensorDesc:$result)>;
def AscendC_ListTensorDescV2Op : AscendC_Call<"list_tensor_desc_v2", "ListTensorDesc",
    "The list of tensors at an address", ListData, (outs AscendC_ListTensorDesc:$result)> {
  let syntax = "operands attr-dict `:` qualified(type($result)) `,` type(operands)";
}
def AscendC_ListTensorDescInitOp : AscendC_Method<"list_tensor_desc_init", "Init",
    "Reads the list at an address", !con(OfList, ListData)>;
def AscendC_ListTensorDescGetSizeOp : AscendC_Method<"list_tensor_desc_get_size", "GetSize",
    "The number of tensors", OfList, (outs UI32:$result)>;
def AscendC_ListTensorDescGetDescOp : AscendC_Method<"list_tensor_desc_get_desc", "GetDesc",
    "Reads the description of one tensor",
    !con(OfList, (ins AscendC_TensorDesc:$desc, UI32:$index))>;
def AscendC_ListTensorDescGetDataPtrOp : AscendC_Method<"list_tensor_desc_get_data_ptr",
    "GetDataPtr<{dtype}>", "The address of one tensor",
    !con(OfList, (ins UI32:$index, TypeAttr:$dtype)), (outs Pointer:$result)> {
  let syntax = "$tensor `,` $index attr-dict `:` qualified(type($result))";
}

defvar OfDesc = (ins AscendC_TensorDesc:$tensorDesc);
def AscendC_TensorDescOp : AscendC_Call<"tensor_desc", "TensorDesc<{elementType}>",
    "An empty description of a tensor", (ins TypeAttr:$elementType),
    (outs AscendC_TensorDesc:$tensorDesc)> {
  let syntax = "$elementType attr-dict `:` qualified(type($tensorDesc))";
}
def AscendC_TensorDescGetDataObjOp : AscendC_Method<"tensor_desc_get_data_obj", "GetDataObj",
    "The described tensor", OfDesc, (outs Global:$result)> {
  let syntax = "$tensorDesc attr-dict `:` qualified(type($tensorDesc)) `,` type($result)";
}
def AscendC_TensorDescGetDataPtrOp : Getter<"tensor_desc_get_data_ptr", "GetDataPtr",
    "The tensor's address", OfDesc, (outs Pointer:$result)>;
def AscendC_TensorDescGetDimOp
    : Getter<"tensor_desc_get_dim", "GetDim", "The tensor's rank", OfDesc, (outs UI64:$result)>;
def AscendC_TensorDescGetIndexOp : Getter<"tensor_desc_get_index", "GetIndex",
    "The tensor's place in its list", OfDesc, (outs UI64:$result)>;
def AscendC_TensorDescGetShapeOp : AscendC_Method<"tensor_desc_get_shape", "GetShape",
    "One extent of the tensor", !con(OfDesc, (ins Signless:$offset)), (outs Signless:$result)> {
  let syntax = [{
    $tensorDesc `,` $offset attr-dict
    `:` qualified(type($tensorDesc)) `,` type($result) `,` type($offset)
  }];
}
def AscendC_TensorDescSetShapeAddrOp : AscendC_Op<"tensor_desc_set_shape_addr",
    "{tensorDesc}.SetShapeAddr((uint64_t* ){shapePtr})", "Says where to keep the tensor's shape",
    !con(OfDesc, (ins UI64:$shapePtr))>;

#endif // ASCEND_DIALECT_ASCENDC_TENSOROPS_TD
