//===- AscendCAttrs.td - Attributes of ascendc ----------------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_DIALECT_ASCENDC_ASCENDCATTRS_TD
#define ASCEND_DIALECT_ASCENDC_ASCENDCATTRS_TD

include "ascend/Dialect/AscendC/AscendCDialect.td"
include "mlir/IR/AttrTypeBase.td"

class AscendC_Attr<string name, string keyword, string text> : AttrDef<AscendC_Dialect, name> {
  let mnemonic = keyword;
  let summary = text;
  let assemblyFormat = "`<` struct(params) `>`";
}

def AscendC_ApiAttr : AscendC_Attr<"Api", "api", "Description of a library call"> {
  defvar Text = OptionalParameter<"::mlir::StringAttr">;
  let parameters = (ins Text:$group, "::mlir::StringAttr":$name, Text:$pipe_in, Text:$pipe_out,
                        OptionalParameter<"::mlir::ArrayAttr">:$args);
}

// The fields are in the order of the C++ struct.
def AscendC_MatmulConfigAttr
    : AscendC_Attr<"MatmulConfig", "matmul_config", "Compile-time options of a Matmul object"> {
  defvar Switch = OptionalParameter<"::mlir::BoolAttr">;
  defvar Number = OptionalParameter<"::mlir::IntegerAttr">;
  let parameters = (ins
    Switch:$do_norm, Switch:$do_basic_block, Switch:$do_multi_data_load, Number:$basic_m,
    Number:$basic_n, Number:$basic_k, Switch:$intrinsics_check, Switch:$is_n_batch,
    Switch:$en_vec_nd2nz, Switch:$do_special_basic_block, Number:$do_mte2_preload,
    Number:$single_core_m, Number:$single_core_n, Number:$single_core_k, Number:$step_m,
    Number:$step_n, Number:$base_mn, Number:$single_core_mn, Switch:$en_unit_flag,
    Switch:$is_per_tensor, Switch:$has_anti_quant_offset, Switch:$do_ib_share_norm,
    Switch:$do_special_mdl, Switch:$enable_init, Number:$batch_mode, Switch:$enable_end,
    Switch:$enable_get_tensor_c, Switch:$enable_set_org_shape, Switch:$enable_set_bias,
    Switch:$enable_set_tail, Switch:$enable_quant_vector, Switch:$enable_set_define_data,
    Number:$iterate_mode, Switch:$enable_reuse, Switch:$enable_ub_reuse,
    Switch:$enable_l1_cache_ub, Switch:$intra_block_part_sum, Number:$iterate_order,
    Number:$schedule_type, Switch:$enable_double_cache, Switch:$is_bias_batch,
    Switch:$enable_static_pad_zeros, Switch:$is_partial_output, Switch:$enable_mix_dual_master,
    Switch:$is_a2b2_shared, Switch:$is_enable_channel_split, Switch:$enable_kdim_reorder_load,
    Switch:$is_co1_shared, Number:$shared_co1_buffer_size, Number:$batch_out_mode);
}

def AscendC_SampleAttr : AscendC_Attr<"Sample", "sample", "A number"> {
  let parameters = (ins "::mlir::IntegerAttr":$number);
  let assemblyFormat = "`<` $number `>`";
}

#endif // ASCEND_DIALECT_ASCENDC_ASCENDCATTRS_TD
