//===- System.cpp - Models of flags, registers and scalar functions -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Describer.h"

using namespace mlir;
using namespace mlir::ascend;

static auto usesState(State reads, State writes) {
  return [=](Describer &d) {
    d.scalar(d.chip.scalar.op);
    d.behavior.readsState = reads;
    d.behavior.writesState = writes;
  };
}

void ascend::addSystemModels(ModelTable &table) {
  using enum State;
  // Those who check or time a kernel know what these mean.
  table.add("pipe_barrier set_flag wait_flag",
            {[](Describer &) {}, Nature::Ordered});

  table.add("ascend_is_aic ascend_is_aiv count_bits_cnt_same_as_sign_bit "
            "get_block_idx get_block_num get_data_block_size_in_bytes "
            "get_sort_len get_sort_offset get_sub_block_idx get_sub_block_num "
            "get_task_ratio scalar_cast scalar_count_leading_zero "
            "scalar_get_count_of_value scalar_get_sff_value",
            {usesState(None, None), Nature::Value});
  table.add(":emitc.constant", {[](Describer &) {}, Nature::Value});
  table.add(":emitc.include", {[](Describer &) {}, Nature::Ordered});
  // A pointer that is cast could not be traced.
  table.add(":emitc.cast",
            {[](Describer &d) {
               d.scalar(d.chip.scalar.op);
               d.require(d.op->getOperand(0).getType().isIntOrIndexOrFloat());
             },
             Nature::Value});
  table.add("icache_preload noop", {usesState(None, None), Nature::Ordered});

  // Setting part of a register keeps the rest, so it reads the register too.
  table.add("reset_mask set_mask_norm set_vector_mask_l0 set_vector_mask_l1",
            {usesState(Mask, Mask)});
  table.add("set_mask_count",
            {.describe = usesState(Mask, Mask), .changedModes = Mask});
  table.add("set_atomic_none set_atomic_type", {usesState(Atomic, Atomic)});
  table.add("set_atomic_add set_atomic_max set_atomic_min",
            {.describe = usesState(Atomic, Atomic), .changedModes = Atomic});
  table.add("set_deq_scale set_fixpipe_pre_quant_flag "
            "set_hf32_mode set_hf32_trans_mode set_load_data_boundary "
            "set_load_data_padding_value set_load_data_repeat "
            "set_mm_layout_transform set_pad_value",
            {usesState(Control, Control)});
  table.add("get_gather_mask_remain_count get_store_atomic_config "
            "get_sys_workspace_ptr",
            {usesState(Control, None)});
  table.add("set_ffts_base_addr", {usesState(None, Control)});
  table.add("init_soc_state", {usesState(None, Mask | Atomic | Control)});
  // No two readings are alike.
  table.add("get_icache_preload_status get_program_counter get_system_cycle",
            {usesState(Control, Control), Nature::Ordered});
}
