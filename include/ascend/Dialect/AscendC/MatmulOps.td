//===- MatmulOps.td - The Matmul library and its message server -----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_MATMULOPS_TD
#define ASCEND_DIALECT_ASCENDC_MATMULOPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

defvar OfMatmul = (ins AscendC_Matmul:$matmul);
// pyasc calls the object `aux` in some ops.
defvar OfAux = (ins AscendC_Matmul:$aux);

class MatmulMethod<string mnemonic, string api, string text, dag args = (ins), dag res = (outs),
                   dag object = OfMatmul>
    : AscendC_Method<"matmul." # mnemonic, api, text, !con(object, args), res>;
class AuxMethod<string mnemonic, string api, string text, dag args = (ins), dag res = (outs)>
    : MatmulMethod<mnemonic, api, text, args, res, OfAux>;

// Setting up

def AscendC_RegistMatmulObjOp : AscendC_Op<"regist_matmul_obj",
    "using namespace AscendC;\\nREGIST_MATMUL_OBJ({pipe:address}, {...}, {tiling:address})",
    "Connects a Matmul object to the cube cores",
    (ins AscendC_Pipe:$pipe, Pointer:$workspace, AscendC_Matmul:$matmul,
         Optional<AscendC_CubeTiling>:$tiling)>;
def AscendC_MatmulInitOp : AscendC_Op<"matmul.init",
    "{matmul}.Init({cubeTiling:address}, {pipe:address})", "Gives the object its tiling and memory",
    !con(OfMatmul, (ins AscendC_CubeTiling:$cubeTiling, Optional<AscendC_Pipe>:$pipe))>;
def AscendC_MatmulEndOp : MatmulMethod<"end", "End", "Frees the object's resources">;
def AscendC_GetMatmulApiTilingOp : AscendC_Op<"get_matmul_api_tiling",
    "GetMatmulApiTiling<{matmulType:matrices}>({...})", "A tiling computed at compile time",
    (ins AscendC_MatmulConfig:$mmCFG, Int:$l1Size, TypeAttrOf<AscendC_Matmul>:$matmulType),
    (outs AscendC_MatmulApiStaticTiling:$result)>;

def AscendC_MatmulSetOrgShapeOp : MatmulMethod<"set_org_shape", "SetOrgShape",
    "Sets the shape of the whole product",
    (ins Int:$orgm, Int:$orgn, Int:$orgka, Optional<Int>:$orgkb, Optional<Int>:$orgkc)>;
def AscendC_MatmulSetSingleShapeOp : MatmulMethod<"set_single_shape", "SetSingleShape",
    "Sets the shape of this core's part", (ins Int:$singlem, Int:$singlen, Int:$singlek)>;
def AscendC_MatmulSetTailOp : AuxMethod<"set_tail", "SetTail",
    "Sets the shape of a last, smaller part", (ins Int:$tailM, Int:$tailN, Int:$tailK)>;
def AscendC_MatmulSetBatchNumOp : AuxMethod<"set_batch_num", "SetBatchNum",
    "Sets the sizes of the batches", (ins Int:$batchA, Int:$batchB)>;
def AscendC_MatmulSetHf32Op : AuxMethod<"set_hf32", "SetHF32", "Rounds f32 operands to HF32",
    (ins Int:$enableHF32, Int:$transMode)>;
def AscendC_MatmulSetWorkspaceOp : AuxMethod<"set_workspace", "SetWorkspace",
    "Gives asynchronous results a place",
    (ins AnyTypeOf<[Global, Pointer]>:$tensor, Optional<Int>:$size)>;
def AscendC_MatmulSetSelfDefineDataOp : AscendC_Op<"matmul.set_self_define_data",
    "{matmul}.SetSelfDefineData(reinterpret_cast<uint64_t>({dataPtr}))",
    "Passes data to the callbacks", !con(OfMatmul, (ins AnyTypeOf<[Int, Pointer]>:$dataPtr))>;
def AscendC_MatmulSetUserDefInfoOp : AscendC_Op<"matmul.set_user_def_info",
    "{matmul}.SetUserDefInfo(reinterpret_cast<uint64_t>({tilingPtr}))",
    "Passes a tiling to the callbacks", !con(OfMatmul, (ins AnyMemRef:$tilingPtr))>;

// Operands

defvar Matrix = (ins LocalOrGlobal:$tensor);
def AscendC_MatmulSetTensorAOp : MatmulMethod<"set_tensor_a", "SetTensorA", "Sets the left matrix",
    !con(Matrix, (ins Int:$transpose))>;
def AscendC_MatmulSetTensorBOp : MatmulMethod<"set_tensor_b", "SetTensorB", "Sets the right matrix",
    !con(Matrix, (ins Int:$transpose))>;
def AscendC_MatmulSetTensorAScalarOp : MatmulMethod<"set_tensor_a_scalar", "SetTensorA",
    "Sets the left matrix to a scalar", (ins Scalar:$aScalar)>;
def AscendC_MatmulSetTensorBScalarOp : MatmulMethod<"set_tensor_b_scalar", "SetTensorB",
    "Sets the right matrix to a scalar", (ins Scalar:$bScalar)>;
def AscendC_MatmulSetBiasOp : MatmulMethod<"set_bias", "SetBias", "Sets the bias", Matrix>;
def AscendC_MatmulDisableBiasOp : MatmulMethod<"disable_bias", "DisableBias", "Drops the bias">;
def AscendC_MatmulSetQuantScalarOp : MatmulMethod<"set_quant_scalar", "SetQuantScalar",
    "Quantizes the product by one scale", (ins Scalar:$quantscalar)>;
def AscendC_MatmulSetQuantVectorOp : MatmulMethod<"set_quant_vector", "SetQuantVector",
    "Quantizes the product by a scale for each column", (ins Global:$quantvector)>;
def AscendC_MatmulSetSparseIndexOp : MatmulMethod<"set_sparse_index", "SetSparseIndex",
    "Sets the index of a sparse right matrix", (ins Global:$indexGlobal)>;

// Multiplying

def AscendC_MatmulIterateOp : MatmulMethod<"iterate", "Iterate<{sync}>",
    "Computes the next tile; false when there is none",
    (ins Int:$partialsum, Optional<Local>:$localCmaxtrix, Int:$sync), (outs Int:$result)> {
  let syntax = [{
    $matmul `,` $partialsum `,` $sync attr-dict (`,` $localCmaxtrix^)?
    `:` qualified(type($matmul)) `,` type($partialsum) `,` type($sync) `,`
    custom<IterateTypes>(ref($localCmaxtrix), type($localCmaxtrix), type($result))
  }];
}
def AscendC_MatmulIterateAllOp : MatmulMethod<"iterate_all", "IterateAll<{sync}>",
    "Computes this core's whole part",
    !con(Matrix, (ins Optional<Int>:$enAtomic, Optional<Int>:$enSenquentialWrite,
                      Optional<Int>:$waitIterateAll, Optional<Int>:$fakeMsg, Int:$sync))>;

defvar BatchStrides = (ins Int:$maxtrixStrideA, Int:$maxtrixStrideB, Int:$maxtrixStrideC);
def AscendC_MatmulIterateBatchOp : MatmulMethod<"iterate_batch",
    "IterateBatch<{sync}, {waitIterateBatch}>", "Computes a batch of products",
    !con(Matrix, (ins Int:$batchA, Int:$batchB, Int:$enSenquentialWrite), BatchStrides,
         (ins Optional<Int>:$enPartialSum, Optional<Int>:$enAtomic, Int:$sync,
              Optional<Int>:$waitIterateBatch))>;
def AscendC_MatmulIterateBatchCubeOnlyOp : MatmulMethod<"iterate_batch_cube_only", "IterateBatch",
    "Computes a batch of products, with no vector core",
    !con(Matrix, (ins Int:$enPartialSum, Int:$enAtomic, Int:$enSenquentialWrite), BatchStrides)>;
def AscendC_MatmulIterateNBatchOp : AuxMethod<"iterate_n_batch",
    "IterateNBatch<{sync}, {waitIterateBatch}>", "Computes several batches",
    (ins Int:$batchLoop, Int:$batchA, Int:$batchB, Int:$enSequentialWrite, Int:$matrixStrideA,
         Int:$matrixStrideB, Int:$matrixStrideC, Int:$sync, Int:$waitIterateBatch)>;
def AscendC_MatmulWaitIterateAllOp
    : MatmulMethod<"wait_iterate_all", "WaitIterateAll", "Waits for iterate_all">;
def AscendC_MatmulWaitIterateBatchOp
    : MatmulMethod<"wait_iterate_batch", "WaitIterateBatch", "Waits for a batch">;

// Results

defvar TileOptions = (ins Int:$atomic, Int:$sequentialwrite, Int:$sync);
defvar BatchOptions = (ins Int:$batchA, Int:$batchB, Int:$sequentialwrite, Int:$sync);
def AscendC_MatmulGetTensorCOp : MatmulMethod<"get_tensor_c", "GetTensorC<{sync}>",
    "Stores the last tile", !con(Matrix, (ins Optional<LocalOrGlobal>:$tensor2), TileOptions)>;
def AscendC_MatmulGetBatchTensorCLocalMemOp : MatmulMethod<"get_batch_tensor_c_local_mem",
    "GetBatchTensorC<{sync}>", "Stores the last batch", !con((ins Local:$c), BatchOptions)>;
let beforeResult = "," in {
def AscendC_MatmulGetTensorCReturnOp : MatmulMethod<"get_tensor_c_return", "GetTensorC<{sync}>",
    "The last tile, in the workspace", TileOptions, (outs Global:$result)>;
def AscendC_MatmulGetBatchTensorCOp : MatmulMethod<"get_batch_tensor_c", "GetBatchTensorC<{sync}>",
    "The last batch, in the workspace", BatchOptions, (outs Global:$result)>;
}
def AscendC_MatmulAsyncGetTensorCOp : AuxMethod<"async_get_tensor_c", "AsyncGetTensorC",
    "Starts to store the last tile", (ins Local:$tensor)>;
def AscendC_MatmulWaitGetTensorCOp
    : AuxMethod<"wait_get_tensor_c", "WaitGetTensorC", "Waits for a tile to be stored">;
def AscendC_MatmulGetOffsetCOp : AuxMethod<"get_offset_c", "GetOffsetC",
    "Where the last tile lies in the product", (ins), (outs AscendC_MatrixOffset:$result)>;

// The loop in which a cube core serves the vector cores

defvar OfServer = (ins AscendC_KfcServer:$server);
def AscendC_KfcServerInitOp : AscendC_Method<"kfc_server.init", "Init",
    "Gives the server its mailbox", !con(OfServer, (ins Pointer:$workspace))>;
def AscendC_KfcServerInitObjOp : AscendC_Op<"kfc_server.init_obj",
    "{server}.InitObj({pipe:address}, {ops:list})", "Names the objects to serve",
    !con(OfServer, (ins AscendC_Pipe:$pipe, Variadic<AnyType>:$ops))>;
def AscendC_KfcServerIsRunOp : AscendC_Method<"kfc_server.is_run", "isRun",
    "Whether a client is left", OfServer, (outs Int:$value)> {
  let syntax = "$server attr-dict `:` type($value)";
}
def AscendC_KfcServerRunOp
    : AscendC_Method<"kfc_server.run", "Run", "Serves waiting requests", !con(OfServer, OfMatmul)>;
def AscendC_KfcServerQuitOp : AscendC_Method<"kfc_server.quit", "Quit", "Stops serving", OfServer>;

#endif // ASCEND_DIALECT_ASCENDC_MATMULOPS_TD
