//===- Opaque.cpp - The ops that are declared not to be understood --------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Describer.h"

using namespace mlir;
using namespace mlir::ascend;

void ascend::addOpaqueModels(ModelTable &table) {
  Model onTheList{.describe = [](Describer &) {},
                  .nature = Nature::Ordered,
                  .opaque = true};
  Model withTPipe = onTheList;
  withTPipe.describe = [](Describer &d) { d.behavior.needsTPipe = true; };

  // C++ that we cannot see may do anything.
  Model foreign = withTPipe;
  foreign.changedModes = State::Mask | State::Atomic;
  table.add(":emitasc.call_opaque :emitasc.verbatim :emitc.call_opaque "
            ":emitc.verbatim",
            foreign);

  // High-level Matmul keeps its operands, and has a protocol of its own.
  table.add("kfc_server.init kfc_server.init_obj kfc_server.is_run "
            "kfc_server.quit kfc_server.run matmul.async_get_tensor_c "
            "matmul.disable_bias matmul.end matmul.get_batch_tensor_c "
            "matmul.get_batch_tensor_c_local_mem matmul.get_offset_c "
            "matmul.get_tensor_c matmul.get_tensor_c_return matmul.init "
            "matmul.iterate matmul.iterate_all matmul.iterate_batch "
            "matmul.iterate_batch_cube_only matmul.iterate_n_batch "
            "matmul.set_batch_num matmul.set_bias matmul.set_hf32 "
            "matmul.set_org_shape matmul.set_quant_scalar "
            "matmul.set_quant_vector matmul.set_self_define_data "
            "matmul.set_single_shape matmul.set_sparse_index matmul.set_tail "
            "matmul.set_tensor_a matmul.set_tensor_a_scalar "
            "matmul.set_tensor_b matmul.set_tensor_b_scalar "
            "matmul.set_user_def_info matmul.set_workspace "
            "matmul.wait_get_tensor_c matmul.wait_iterate_all "
            "matmul.wait_iterate_batch regist_matmul_obj",
            withTPipe);

  // These involve other cores. UB reaches L1 only by way of the cube core.
  table.add("cross_core_set_flag cross_core_wait_flag ffts_cross_core_sync",
            onTheList);
  table.add("data_copy_pad_nd2nz data_copy_pad_nd2nz_ext get_hccl_context "
            "ib_set ib_wait notify_next_block set_hccl_context "
            "set_sys_workspace sync_all_hard sync_all_soft wait_pre_block",
            withTPipe);

  // These manage memory by hand, or reach into a queue's records.
  table.add("local_tensor.get_user_tag local_tensor.set_user_tag pipe.destroy "
            "pipe.get_base_addr pipe.init pipe.init_buf_pool pipe.reset "
            "pop_stack_buffer que_bind.destroy que_bind.init_buf_handle "
            "que_bind.init_start_buf_handle tBufPool tbuf_pool.init_buf_pool "
            "tbuf_pool.init_buffer tbuf_pool.init_queue tbuf_pool.reset "
            "to_que_bind",
            withTPipe);
  table.add("local_mem_allocator local_mem_allocator.alloc "
            "local_mem_allocator.alloc_dynamic "
            "local_mem_allocator.get_cur_addr",
            onTheList);

  // These change a local tensor's handle, or turn an address into something
  // that cannot be traced.
  table.add("local_tensor.get_phy_addr local_tensor.set_addr_with_offset "
            "local_tensor.set_buffer_len local_tensor.set_shape_info "
            "local_tensor.set_size list_tensor_desc "
            "list_tensor_desc_get_data_ptr list_tensor_desc_get_desc "
            "list_tensor_desc_get_size list_tensor_desc_init "
            "list_tensor_desc_v2 tensor_desc tensor_desc_get_data_obj "
            "tensor_desc_get_data_ptr tensor_desc_get_dim "
            "tensor_desc_get_index tensor_desc_get_shape "
            "tensor_desc_set_shape_addr :emitasc.dereference "
            ":emitasc.member_ptr :emitasc.member_ref",
            onTheList);

  // These order or publish accesses behind the pipes' backs.
  table.add("check_local_memory_ia data_cache_clean_invalid_global "
            "data_cache_clean_invalid_global_nodccidst data_cache_preload "
            "data_sync_barrier get_arch_version set_store_atomic_config trap",
            onTheList);

  // Debugging.
  table.add("dump_acc_chk_point dump_tensor local_tensor.print "
            "local_tensor.to_file metrics_prof_start metrics_prof_stop "
            "print_time_stamp printf",
            withTPipe);

  // Their bytes depend on registers, on lists of addresses or on a handle's
  // shape.
  table.add("bilinearInterpolation_l0 bilinearInterpolation_l1 "
            "data_copy_co12dst data_copy_slice fixpipe_with_workspace "
            "get_mrg_sort_result load_data_3d_l0_v1 load_data_3d_l0_v2 "
            "load_data_3d_l0_v2pro load_data_with_sparse load_image_to_local "
            "mmad_with_sparse mrg_sort4 mrg_sort_with_info set_aipp_functions "
            "set_fmatrix trans_data_to_5hd_uint_list",
            onTheList);
  table.add("concat cumsum extract mrg_sort set_deq_scale_l4 sort "
            "trans_data_to_5hd transpose_ext",
            withTPipe);

  // The chips that we describe do not have these.
  table.add("load_data_g2l_v2 load_data_l0_v2 load_data_with_transpose_v2 "
            "proposal_concat proposal_extract rp_sort16 scatter_l0 scatter_l1 "
            "scatter_l2",
            withTPipe);

  // The comparison register passes between vector instructions, which need
  // barriers for it.
  table.add("compare_r_l0 compare_r_l1 get_cmp_mask set_cmp_mask", onTheList);
  table.add("select_reg select_scalar_reg", withTPipe);

  // Their tiling, made on the host, says what they touch and how much scratch
  // space they take.
  table.add("rmsnorm simple_softmax softmax", withTPipe);
}
