//===- SystemOps.td - Scalars, registers, caches and debugging ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_SYSTEMOPS_TD
#define ASCEND_DIALECT_ASCENDC_SYSTEMOPS_TD

include "ascend/Dialect/AscendC/OpBase.td"

def AscendC_ConstructOp : AscendC_Op<"construct", "",
    "A struct or an enum from its fields, each first cast to its entry of `types`",
    (ins Variadic<AnyType>:$operands, OptionalAttr<TypeArrayAttr>:$types, UnitAttr:$isConstexpr,
         UnitAttr:$isStatic),
    (outs AnyType:$result)> {
  let syntax = [{
    type($result) `(` ($operands^)? `)` ($types^)? (`constexpr` $isConstexpr^)?
    (`static` $isStatic^)? attr-dict (`:` type($operands)^)?
  }];
  let hasVerifier = 1;
}

def AscendC_NoopOp : AscendC_Op<"noop", "", "Does nothing"> {
  let syntax = "attr-dict";
}

// Registers

class Read<string mnemonic, string pattern, string text, dag res>
    : AscendC_Op<mnemonic, pattern, text, (ins), res> {
  let syntax = "attr-dict `:` type(results)";
}
class Register<string mnemonic, string api, string text, Type type = Signless>
    : Read<mnemonic, "AscendC::" # api # "()", text, (outs type:$value)>;

def AscendC_GetBlockIdxOp : Read<"get_block_idx",
    "static_cast<{value:type}>(AscendC::GetBlockIdx())", "This core's number",
    (outs Signless:$value)>;
def AscendC_GetBlockNumOp : Read<"get_block_num",
    "static_cast<{value:type}>(AscendC::GetBlockNum())", "How many cores were launched",
    (outs Signless:$value)>;
def AscendC_GetSubBlockIdxOp
    : Register<"get_sub_block_idx", "GetSubBlockIdx", "This vector core's place in its group", I64>;
def AscendC_GetSubBlockNumOp
    : Register<"get_sub_block_num", "GetSubBlockNum", "How many vector cores a group has", UI64>;
def AscendC_GetTaskRatioOp
    : Register<"get_task_ratio", "GetTaskRatio", "Vector cores launched for each cube core", I64>;
def AscendC_GetDataBlockSizeInBytesOp
    : Register<"get_data_block_size_in_bytes", "GetDataBlockSizeInBytes", "The size of a block">;
def AscendC_GetProgramCounterOp
    : Register<"get_program_counter", "GetProgramCounter", "The program counter">;
def AscendC_GetSystemCycleOp : Register<"get_system_cycle", "GetSystemCycle", "The cycle counter">;
def AscendC_AscendIsAicOp : Read<"ascend_is_aic", "g_coreType == AscendC::AIC",
    "Whether this is a cube core", (outs Int:$result)>;
def AscendC_AscendIsAivOp : Read<"ascend_is_aiv", "g_coreType == AscendC::AIV",
    "Whether this is a vector core", (outs Int:$result)>;
def AscendC_GetArchVersionOp : AscendC_Call<"get_arch_version", "GetArchVersion",
    "Stores the version of the core in its operand", (ins Int:$coreVersion)>;

// Workspaces

def AscendC_GetSysWorkspacePtrOp : Read<"get_sys_workspace_ptr",
    "{value:unsigned} {value:name} = GetSysWorkSpacePtr()", "The library's workspace",
    (outs Pointer:$value)>;
def AscendC_SetSysWorkspaceOp : AscendC_Op<"set_sys_workspace",
    "AscendC::SetSysWorkspace(reinterpret_cast<{workspace:unsigned}>({workspace}))",
    "Gives the library its workspace", (ins Pointer:$workspace)>;
def AscendC_GetHcclContextOp : AscendC_Call<"get_hccl_context", "GetHcclContext<{index}>",
    "The context of a communication group", (ins Int:$index), (outs AnyType:$context)> {
  let beforeResult = ",";
}
def AscendC_SetHcclContextOp : AscendC_Call<"set_hccl_context", "SetHcclContext<{index}>",
    "Sets the context of a communication group", (ins Int:$index, AnyType:$context)>;

// Scalar arithmetic

let beforeResult = "->" in {
def AscendC_CountBitsCntSameAsSignBitOp : AscendC_Call<"count_bits_cnt_same_as_sign_bit",
    "CountBitsCntSameAsSignBit", "Counts the leading copies of the sign bit", (ins I64:$valueIn),
    (outs I64:$count)>;
def AscendC_ScalarCountLeadingZeroOp : AscendC_Call<"scalar_count_leading_zero",
    "ScalarCountLeadingZero", "Counts leading zeros", (ins UI64:$valueIn), (outs I64:$count)>;
def AscendC_ScalarGetCountOfValueOp : AscendC_Call<"scalar_get_count_of_value",
    "ScalarGetCountOfValue<{countValue}>", "Counts zeros or ones",
    (ins UI64:$valueIn, I32:$countValue), (outs I64:$count)>;
def AscendC_ScalarGetSffValueOp : AscendC_Call<"scalar_get_sff_value",
    "ScalarGetSFFValue<{countValue}>", "Finds the lowest zero or one",
    (ins UI64:$valueIn, AnyInteger:$countValue), (outs Signless:$position)>;
def AscendC_ScalarCastOp : AscendC_Call<"scalar_cast",
    "ScalarCast<{valueIn:unsigned}, {dtype}, {roundMode}>", "Converts a scalar",
    (ins Scalar:$valueIn, TypeAttr:$dtype, AscendC_RoundModeAttr:$roundMode),
    (outs Scalar:$valueOut)>;
}

// Caches

def AscendC_DataCacheCleanInvalidGlobalOp : AscendC_Call<"data_cache_clean_invalid_global",
    "DataCacheCleanAndInvalid<{dst:element}, {entireType}, {dcciDst}>", "Flushes the data cache",
    (ins Global:$dst, AscendC_CacheLineAttr:$entireType, AscendC_DcciDstAttr:$dcciDst)>;
def AscendC_DataCacheCleanInvalidGlobalNodccidstOp
    : AscendC_Call<"data_cache_clean_invalid_global_nodccidst",
        "DataCacheCleanAndInvalid<{dst:element}, {entireType}>", "Flushes the data cache",
        (ins Global:$dst, AscendC_CacheLineAttr:$entireType)>;
def AscendC_DataCachePreloadOp : AscendC_Call<"data_cache_preload", "DataCachePreload",
    "Fetches a line into the data cache", (ins Global:$src, AnyInteger:$cacheOffset)>;
def AscendC_IcachePreloadOp : AscendC_Call<"icache_preload", "ICachePreLoad",
    "Fetches instructions ahead", (ins I64:$preFetchLen)>;
def AscendC_GetIcachePreloadStatusOp : AscendC_Call<"get_icache_preload_status",
    "GetICachePreloadStatus", "Whether instructions are being fetched", (ins), (outs I64:$status)> {
  let syntax = "attr-dict `:` custom<StatusType>(type($status))";
}

// Debugging and control

def AscendC_PrintfOp : AscendC_Op<"printf", "AscendC::printf({desc}, {vars:list})",
    "Prints formatted text", (ins StrAttr:$desc, Variadic<AnyType>:$vars)>;
def AscendC_PrintTimeStampOp
    : AscendC_Call<"print_time_stamp", "PrintTimeStamp", "Prints the time", (ins Int:$descId)>;
def AscendC_DumpTensorOp : AscendC_Call<"dump_tensor", "DumpTensor", "Prints a tensor",
    (ins LocalOrGlobal:$tensor, Int:$desc, Int:$dumpSize, Optional<AscendC_ShapeInfo>:$shapeInfo)>;
def AscendC_DumpAccChkPointOp : AscendC_Call<"dump_acc_chk_point", "DumpAccChkPoint",
    "Prints part of a tensor",
    (ins LocalOrGlobal:$tensor, Int:$index, Int:$countOff, Int:$dumpSize)>;
def AscendC_CheckLocalMemoryIaOp : AscendC_Call<"check_local_memory_ia", "CheckLocalMemoryIA",
    "Watches a range of the unified buffer", (ins AscendC_CheckLocalMemoryIaParam:$param)>;

let syntax = "attr-dict" in {
def AscendC_InitSocStateOp
    : AscendC_Call<"init_soc_state", "InitSocState", "Resets the core's modes">;
def AscendC_MetricsProfStartOp
    : AscendC_Call<"metrics_prof_start", "MetricsProfStart", "Starts profiling">;
def AscendC_MetricsProfStopOp
    : AscendC_Call<"metrics_prof_stop", "MetricsProfStop", "Stops profiling">;
def AscendC_TrapOp : AscendC_Call<"trap", "Trap", "Aborts the kernel">;
}

#endif // ASCEND_DIALECT_ASCENDC_SYSTEMOPS_TD
